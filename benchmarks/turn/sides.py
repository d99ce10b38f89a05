"""The memories that run in this process: claimledger, and the floor.

A side can `remember` a turn, and `ask` a question, which gives the ids of the turns that it found.
"""

import json
import re
import sqlite3

from locomo import as_message
from speed.workload import timed

import claimledger


class Side:
    def run(self, call, items):
        """What the method named `call` gives for each item, and the time that they all took."""
        results, method = [], getattr(self, call)
        return results, timed(lambda: results.extend(map(method, items)))


class Audited(Side):
    """claimledger, with a receipt for each context."""

    def __init__(self, ledger):
        self.ledger = ledger

    @classmethod
    def inside(cls, folder):
        return cls(claimledger.open(folder / "ledger.db"))

    def remember(self, turn):
        self.ledger.remember([as_message(turn)], thread=turn["thread"])

    def ask(self, question):
        context = self.ledger.as_of(receipts=True).context(question)
        assert context.receipt is not None
        shown = context.items + context.profile + context.turns
        return [item.citation.source.partition("#id:")[2] for item in shown]

    def close(self):
        self.ledger.close()


class Floor(Side):
    """SQLite's full-text index, as durable as a ledger, with one row logged for each question."""

    def __init__(self, folder):
        self._db = sqlite3.connect(folder / "floor.db", isolation_level=None)
        self._db.executescript("""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            CREATE VIRTUAL TABLE turns USING fts5(id UNINDEXED, text, tokenize = porter);
            CREATE TABLE reads (question, found);
        """)

    def remember(self, turn):
        said = f"{turn['speaker']}: {turn['text']}"
        self._db.execute("INSERT INTO turns VALUES (?, ?)", (turn["id"], said))

    def ask(self, question):
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        best = "SELECT id, text FROM turns WHERE turns MATCH ? ORDER BY rank LIMIT 10"
        found = [key for key, _ in self._db.execute(best, (words,))]
        self._db.execute("INSERT INTO reads VALUES (?, ?)", (question, json.dumps(found)))
        return found

    def close(self):
        self._db.close()

"""A bare sqlite3 table: no hashes, no checks, no history of what was known, and no conflicts."""

import sqlite3

from workload import TODAY

_INSERT = "INSERT INTO claims VALUES (?, ?, ?, ?)"
_LATEST = """SELECT value FROM claims WHERE subject = ? AND predicate = ? AND start <= ?
             ORDER BY start DESC LIMIT 1"""


class Baseline:
    def __init__(self, path):
        self._db = sqlite3.connect(path, isolation_level=None)
        self._db.executescript("""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            CREATE TABLE IF NOT EXISTS claims (subject, predicate, value, start);
            CREATE INDEX IF NOT EXISTS by_slot ON claims (subject, predicate, start);
        """)

    def load(self, claims):
        self._db.execute("BEGIN")
        self._db.executemany(_INSERT, claims)
        self._db.execute("COMMIT")

    def claim(self, *claim):
        self._db.execute(_INSERT, claim)

    def get(self, subject, predicate):
        return self._db.execute(_LATEST, (subject, predicate, TODAY)).fetchone()

    def close(self):
        self._db.close()

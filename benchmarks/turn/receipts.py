"""The bytes that a receipt adds to a SQLite ledger's file, with its index rows."""

from datetime import date, timedelta
from itertools import groupby

from locomo import as_message
from sides import Audited
from speed.workload import print_table

import claimledger

CHANGES = 5000
REQUIRES = 20


def main(talks, scratch, options):
    rows = [
        ["A `context`", f"{_of_context(talks[0], scratch):,.0f}"],
        [f"A `require` on a value that changed {CHANGES:,} times", f"{_of_require(scratch):,.0f}"],
    ]
    print_table(["Receipt", "Bytes stored"], rows)


def _of_context(talk, scratch):
    def fill(ledger):
        for thread, turns in groupby(talk.turns, lambda turn: turn["thread"]):
            ledger.remember(map(as_message, turns), thread=thread)

    def read(ledger):
        for asked in talk.questions:
            Audited(ledger).ask(asked["question"])

    return _growth(scratch, fill, read) / len(talk.questions)


def _of_require(scratch):
    def fill(ledger):
        ledger.define("tariff", cardinality="one")
        starts = (str(date(2000, 1, 1) + timedelta(day)) for day in range(CHANGES))
        rows = (
            {"subject": "Kelpworks", "predicate": "tariff", "value": f"T{n}", "valid_from": start}
            for n, start in enumerate(starts)
        )
        ledger.claim_many(rows, source="registry")

    def read(ledger):
        for _ in range(REQUIRES):
            ledger.as_of(receipts=True).require("Kelpworks", "tariff")

    return _growth(scratch, fill, read) / REQUIRES


def _growth(scratch, *steps):
    """How much the second step adds to the file that the first made. A closed ledger has no WAL."""
    sizes = []
    with scratch() as folder:
        for step in steps:
            with claimledger.open(folder / "ledger.db") as ledger:
                step(ledger)
            sizes.append((folder / "ledger.db").stat().st_size)
    return sizes[1] - sizes[0]

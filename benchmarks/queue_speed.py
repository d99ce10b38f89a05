"""CPU time of the queue's first page, and of settling it in bulk.

    python benchmarks/queue_speed.py [FLIGHTS_CSV]

It makes a ledger of 50,000 claims on 10,000 firms, with 3,000 short texts. Given the flights data's
claims.csv, it times that instead.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import claimledger
from claimledger.english import lexicon

FIRMS, TEXTS = 10_000, 3_000
_Result = TypeVar("_Result")


def firms(ledger: claimledger.Ledger) -> None:
    chance = random.Random(1)
    given, words = sorted(lexicon.words("female_names")), sorted(lexicon.words("common_words"))

    def made_up() -> str:
        syllables = (chance.choice("bcdfghklmnprstvwz") + chance.choice("aeiou") for _ in range(4))
        return "".join(syllables).title()

    def person() -> str:
        return f"{chance.choice(given).title()} {made_up()}"

    names = [f"{made_up()} {chance.choice(['Foods', 'Marine', 'Steel'])} Ltd" for _ in range(FIRMS)]
    rows = []
    for number, firm in enumerate(names):
        facts = [("ceo", person()), ("staff", chance.randrange(900)), ("rating", "good")]
        facts += [("founded", chance.randrange(1900, 2020))]
        facts += [("ceo", person()) if number % 3 == 0 else ("branches", chance.randrange(9))]
        rows += [
            {"subject": firm, "predicate": name, "value": value, "source": f"register {place}"}
            for place, (name, value) in enumerate(facts)
        ]
    ledger.claim_many(rows)
    with ledger.transaction():
        for number in range(TEXTS):
            firm = chance.choice(names)
            news = chance.choice(["is looking for a new boss", "opened a depot", "held a fair"])
            terms = f"Deliveries from {firm} arrive within {chance.choice([2, 2, 5])} working days."
            prose = (" ".join(chance.sample(words, 12)).capitalize() + "." for _ in range(4))
            ledger.ingest(" ".join([f"{firm} {news}.", terms, *prose]), f"note {number}")


def flights(ledger: claimledger.Ledger, path: str) -> None:
    ledger.import_table(path, rename={"flight": "subject", "attribute": "predicate"})
    for gap in ledger.as_of().queue().gaps:
        if isinstance(gap, claimledger.PredicateGap):
            ledger.define(gap.predicate)


def timed(what: str, call: Callable[[], _Result]) -> _Result:
    start = time.process_time()
    result = call()
    print(f"{time.process_time() - start:7.2f} s  {what}", flush=True)
    return result


def measure(ledger: claimledger.Ledger) -> None:
    def page() -> claimledger.Queue:
        return ledger.as_of().queue()

    timed("conflicts alone, first read", lambda: ledger.as_of().queue(kind="conflict"))
    first = timed("all kinds, first read", page)
    print(f"           {dict(first.totals)}")
    conflict = ledger.as_of().queue(kind="conflict")[0]
    timed("a note", lambda: ledger.note(conflict, "asked"))
    timed("all kinds, after a note", page)
    ledger.ingest("The depot was busy all week.", "a last note")
    timed("all kinds, after a text that gives no claim", page)
    ledger.remember("I moved to Leeds in March 2025.", user="Ana Roe")
    timed("all kinds, after a new text and claim", page)
    sheet = timed("the sheet", lambda: ledger.as_of().queue(kind="conflict", limit=None).to_csv())
    filled = sheet.replace('"","","","","A to', '"A","checked","","","A to').encode()
    report = timed("loading it", lambda: ledger.decide_many(filled))
    print(f"           {len(report.settled):,} settled, {len(report.refused):,} refused")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with claimledger.open(Path(folder) / "queue.db", actor="ana") as made:
            if len(sys.argv) > 1:
                flights(made, sys.argv[1])
            else:
                firms(made)
        with claimledger.open(Path(folder) / "queue.db", actor="ana") as opened:
            measure(opened)

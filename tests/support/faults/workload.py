"""Made-up sources to ingest, and what a ledger holds of them."""

from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

import claimledger
from support.files import jsonl

PEOPLE = [
    f"{given} {start}{end}"
    for given, start, end in product(["Ana", "Lev"], ["Zorv", "Quil", "Brax"], ["ath", "enne"])
]
_CITIES = ["Cork", "Oslo", "Leeds", "Bristol", "Lisbon"]


def notes(count, start=0):
    """Each gives several claims, and many of them contradict or succeed one another."""
    return [
        {
            "id": f"note-{number}",
            "text": f"{PEOPLE[number % len(PEOPLE)]} moved to {_CITIES[number % 5]} in "
            f"{1990 + number % 31}. {PEOPLE[number * 5 % len(PEOPLE)]} is the CEO of "
            f"Kelp{number % 17} Ltd. Kelp{number % 17} Ltd was founded in {1900 + number % 7}.",
            "time": f"2024-01-{1 + number % 28:02}",
        }
        for number in range(start, start + count)
    ]


def write_notes(path, count, start=0):
    Path(path).write_text(jsonl(*notes(count, start)), "utf-8")
    return path


@cache
def warm_up():
    """Load the rules and the migrations once, so that no child has to."""
    with claimledger.open(":memory:") as ledger:
        assert len(ledger.ingest(notes(1)[0]["text"], "note").claims) > 1
        ledger.verify()


def claims_by_source(view):
    entries = [entry for entry in view.log(limit=None) if not entry.erased]
    cited = defaultdict(set)
    for entry in entries:
        if entry.kind == "claim":
            cited[entry.body["source"]].add(entry.id)
    return {entry.body["name"]: cited[entry.number] for entry in entries if entry.kind == "source"}


def sound_digest(db):
    with claimledger.open(db, read_only=True) as ledger:
        ledger.verify()
        return str(ledger.as_of().digest())

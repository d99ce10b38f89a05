"""What erasure and expiry cost in a ledger, and in one ten times its size.

    python benchmarks/erasure.py [--scopes N] [--db URL] [--keep FOLDER]

Each customer has a scope with six turns and two receipts. With "many receipts" the unrestricted
ledger and each scope have logged twenty more for each customer; "unscoped" has the same turns
with no scopes; with "one name" every customer is called "user".

A figure is the median of several erasures, in this process's CPU time for SQLite
and by the clock for a server. The scrub of a SQLite file is put off, and timed apart.
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from uuid import uuid4

import claimledger
from claimledger import Ledger

TRIES = 7
TOWNS = ["Cork", "Oslo", "Riga", "Leeds", "Porto", "Ghent", "Turin"]
GOODS = ["kettle", "bicycle", "lamp", "printer", "tent", "violin", "sofa", "camera"]
Figures = dict[str, float]


def person(number: int) -> str:
    letters = "".join(chr(ord("a") + int(digit)) for digit in f"{number:05}")
    return f"Ana Ro{letters}"


def talk(writer: Ledger, number: int, retention: str | None, user: str | None = None) -> None:
    chance = random.Random(number)
    town, item = chance.choice(TOWNS), chance.choice(GOODS)
    said = [
        f"I live in {town}, and my {item} has not come.",
        f"I am sorry. Order {number:06} left our depot on Monday.",
        f"My email is ana{number}@example.org.",
        "Thank you. I will write to you there.",
        f"I would like a refund for the {item}.",
        "The refund will be paid within five days.",
    ]
    turns = [{"role": ("user", "assistant")[n % 2], "content": it} for n, it in enumerate(said)]
    writer.remember(turns, user=user or person(number), thread=f"t{number}", retention=retention)


def fill(ledger: Ledger, size: int, shape: str) -> None:
    """Every erasure that is timed has customers of its own, spread evenly over the log."""
    ledger.ingest("Refunds will be paid within five days of a return.", "policy")
    for number in range(size):
        step = number // (size // TRIES)
        retention = f"class {step}" if number % (size // TRIES) == 3 else None
        with ledger.transaction():
            writer = ledger if shape == "unscoped" else ledger.within(f"user/{number}")
            user = "user" if shape == "one name" else person(number)
            talk(writer, number, retention, user)
            writer.get(user, "residence")
            writer.search(f"order {number:06}", limit=3)
            for _ in range(10 if shape == "many receipts" else 0):
                ledger.get(person(number), "email")
                writer.as_of(receipts=True).digest()


def timed(call: Callable[[], object]) -> float:
    started = CLOCK()
    call()
    return (CLOCK() - started) * 1000


def costs(ledger: Ledger, size: int, shape: str) -> Figures:
    starts = [step * (size // TRIES) for step in range(TRIES)]

    def erase(**target: str) -> None:
        assert ledger.erase(**target, reason="asked", scrub=False).claims

    def expire(step: int) -> float:
        ledger.retain(f"class {step}", at_most=0)
        return timed(lambda: ledger.expire(scrub=False).claims[0])

    found = {"a source": median(timed(lambda n=n: erase(source=f"t{n + 1}#1")) for n in starts)}
    if shape != "unscoped":
        found["a scope"] = median(timed(lambda n=n: erase(scope=f"user/{n + 2}")) for n in starts)
    if shape == "one name":  # the worst case, where the stored history is made again
        found["the oldest scope"] = median(
            timed(lambda n=n: erase(scope=f"user/{n}")) for n in (0, 4, 5)
        )
    found["expire, 6 turns due"] = median(map(expire, range(TRIES)))
    found["the scrub"] = timed(ledger.scrub)
    found["expire, nothing due"] = median(timed(ledger.expire) for _ in range(TRIES))
    return found


def held_costs(ledger: Ledger, turns: int, kind: str) -> Figures:
    """Some turns are due but held: by one hold on their speaker or scope, or each by its own."""
    writer = ledger.within("user/held")
    said = [f"Parcel {number} has not come." for number in range(turns)]
    ledger.retain("brief", at_most=0)
    names = writer.remember(said, user="Lev Marsh", thread="t", retention="brief").sources
    on = {"entity": ["Lev Marsh"], "scope": ["user/held"], "source": names}[kind]
    with ledger.transaction():
        for name in on:
            ledger.hold(**{kind: name}, reason="audit")
    expiries, erasures = [], []
    for number in range(TRIES):
        talk(ledger.within(f"user/{number}"), number, None)
        scope = f"user/{number}"
        erasures.append(timed(lambda it=scope: ledger.erase(scope=it, reason="asked", scrub=False)))
        talk(ledger.within(scope), number, "brief")
        expiries.append(timed(lambda: ledger.expire(scrub=False).kept[turns - 1]))
    return {"another scope": median(erasures), "expire, 6 turns free": median(expiries)}


@contextmanager
def opened(given: argparse.Namespace, name: str, prepare: Callable[[Ledger], None]) -> Iterator:
    """A ledger that `prepare` has filled. With --keep, a SQLite file is filled only once."""
    if given.db:
        with claimledger.open(given.db, f"erasure-{uuid4().hex}") as ledger:
            prepare(ledger)
            yield ledger
        return
    with tempfile.TemporaryDirectory() as folder:
        kept = Path(given.keep or folder, f"{name}.db")
        if not kept.exists():
            with claimledger.open(kept) as ledger:
                prepare(ledger)
        with claimledger.open(shutil.copy(kept, Path(folder, "copy.db"))) as ledger:
            yield ledger


def report(title: str, small: Figures, large: Figures) -> None:
    for name, cost in small.items():
        cells = f"{cost:.1f} | {large[name]:.1f} | {large[name] / cost:.2f}"
        print(f"| {title} | {name} | {cells} |", flush=True)


def main(given: argparse.Namespace) -> None:
    print("| Ledger | What | 1x, ms | 10x, ms | Ratio |\n| --- | --- | --- | --- | --- |")
    for shape in ("scopes", "many receipts", "one name", "unscoped"):
        figures = []
        for size in (given.scopes, 10 * given.scopes):
            with opened(given, f"{shape} {size}", partial(fill, size=size, shape=shape)) as ledger:
                figures.append(costs(ledger, size, shape))
        report(shape, *figures)
    for kind in ("scope", "entity", "source"):
        figures = []
        for turns in (100, 1000):
            with opened(given, "empty", lambda _: None) as ledger:
                figures.append(held_costs(ledger, turns, kind))
        report(f"100 turns held by {kind}", *figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scopes", type=int, default=200, help="customers in the smaller ledger")
    parser.add_argument("--db", help="a PostgreSQL URL, in which it leaves its ledgers")
    parser.add_argument("--keep", help="a folder in which to keep the SQLite ledgers")
    arguments = parser.parse_args()
    CLOCK = time.perf_counter if arguments.db else time.process_time
    main(arguments)

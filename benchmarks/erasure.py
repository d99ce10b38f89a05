"""What erasure and expiry cost in a ledger, and in one ten times its size.

    python benchmarks/erasure.py [--scopes N] [--shape SHAPE] [--db URL] [--keep FOLDER]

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
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from uuid import uuid4

import claimledger
from claimledger import Ledger

TRIES = 7
TOWNS = ["Cork", "Oslo", "Riga", "Leeds", "Porto", "Ghent", "Turin"]
GOODS = ["kettle", "bicycle", "lamp", "printer", "tent", "violin", "sofa", "camera"]
SHAPES = ("scopes", "many receipts", "one name", "unscoped")
Calls = Iterator[tuple[str, Callable[[], object]]]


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


def costs(ledger: Ledger, size: int, shape: str) -> Calls:
    erase = partial(ledger.erase, reason="asked", scrub=False)
    for step in range(TRIES):
        first = step * (size // TRIES)
        yield "a source", lambda n=first + 1: erase(source=f"t{n}#1").claims[0]
        if shape != "unscoped":
            yield "a scope", lambda n=first + 2: erase(scope=f"user/{n}").claims[0]
        ledger.retain(f"class {step}", at_most=0)
        yield "expire, 6 turns due", lambda: ledger.expire(scrub=False).claims[0]
    # The worst case, in which a crowded slot's stored history is made again.
    for number in (0, 4, 5) if shape == "one name" else ():
        yield "one of the first scopes", lambda n=number: erase(scope=f"user/{n}").claims[0]
    yield "the scrub", ledger.scrub
    yield from [("expire, nothing due", ledger.expire)] * TRIES


def held_costs(ledger: Ledger, turns: int, kind: str) -> Calls:
    """Some turns are due but held: by one hold on their speaker or scope, or each by its own."""
    writer = ledger.within("user/held")
    said = [f"Parcel {number} has not come." for number in range(turns)]
    ledger.retain("brief", at_most=0)
    names = writer.remember(said, user="Lev Marsh", thread="t", retention="brief").sources
    on = {"entity": ["Lev Marsh"], "scope": ["user/held"], "source": names}[kind]
    with ledger.transaction():
        for name in on:
            ledger.hold(**{kind: name}, reason="audit")
    for number in range(TRIES):
        scope = f"user/{number}"
        talk(ledger.within(scope), number, None)
        yield "another scope", partial(ledger.erase, scope=scope, reason="asked", scrub=False)
        talk(ledger.within(scope), number, "brief")
        yield "expire, 6 turns free", lambda: ledger.expire(scrub=False).kept[turns - 1]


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


def compare(title: str, small: Calls, large: Calls, clock: Callable[[], float]) -> None:
    """Time the two ledgers' calls in turn, so that a busy machine slows both alike."""
    times = defaultdict(lambda: ([], []))
    for pair in zip(small, large, strict=True):
        for side, (name, call) in enumerate(pair):
            started = clock()
            call()
            times[name][side].append((clock() - started) * 1000)
    for name, sides in times.items():
        one, ten = map(median, sides)
        print(f"| {title} | {name} | {one:.1f} | {ten:.1f} | {ten / one:.2f} |", flush=True)


def main(given: argparse.Namespace) -> None:
    clock = time.perf_counter if given.db else time.process_time
    print("| Ledger | What | 1x, ms | 10x, ms | Ratio |\n| --- | --- | --- | --- | --- |")
    for shape in given.shape or SHAPES:
        with ExitStack() as stack:
            calls = []
            for size in (given.scopes, 10 * given.scopes):
                filled = opened(given, f"{shape} {size}", partial(fill, size=size, shape=shape))
                calls.append(costs(stack.enter_context(filled), size, shape))
            compare(shape, *calls, clock)
    empty = partial(opened, given, "empty", lambda _: None)
    for kind in ("scope", "entity", "source"):
        with empty() as small, empty() as large:
            calls = [held_costs(small, 100, kind), held_costs(large, 1000, kind)]
            compare(f"100 turns held by {kind}", *calls, clock)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scopes", type=int, default=100, help="customers at 1x, 42 or more")
    parser.add_argument("--shape", choices=SHAPES, action="append", help="by default, all")
    parser.add_argument("--db", help="a PostgreSQL URL, in which it leaves its ledgers")
    parser.add_argument("--keep", help="a folder in which to keep the SQLite ledgers")
    main(parser.parse_args())

"""What should not grow with a ledger or a slot, measured at one size and at ten times that.

    python benchmarks/growth.py [--postgres URL] [PART ...]

The parts are reads, writes and surveys. Times are the median CPU time of this process, and
the two sizes take turns, so that they share any noise. With a server they are wall times instead.
"""

import argparse
import itertools
import multiprocessing
import random
import statistics
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from queue_speed import firms
from speed.workload import PREDICATES, as_rows, claims, print_table, timed

import claimledger

TURNS = 15
SCOPES = {"unrestricted": None, "in a scope": "user/1"}


def day(number):
    return str(date(2000, 1, 1) + timedelta(number))


def sighting(n):
    return {"value": f"${1000 + n}", "source": "bank", "seen_at": day(n)}


def rival(n):
    return {"value": f"Value {n}", "source": f"Source {n}"}


def term(n):
    return {"source": f"Source {n}", "valid_from": day(n), "valid_to": day(n + 2000)}


# The larger size, the predicate's definition, the nth claim, and whether they come in order.
WRITES = {
    "One more sighting of a sampled balance": (365, {"sampled": True}, sighting, True),
    "The same, for ten years": (3650, {"sampled": True}, sighting, True),
    "The same, not sampled": (365, {}, sighting, True),
    "One more among rivals": (500, {}, rival, False),
    "One more among sources with their own ends": (1000, {}, term, False),
}


def spent(url, work):
    return timed(work).wall if url else timed(work).cpu


def compared(url, small, large):
    """The time of each piece of work, and their ratio, as a cell of a table."""
    turns = [(spent(url, small), spent(url, large)) for _ in range(TURNS)]
    first, second = map(statistics.median, zip(*turns, strict=True))
    return f"{second / first:.1f}x ({first * 1e3:.2f} ms, {second * 1e3:.2f} ms)"


@contextmanager
def ledgers(url):
    """Gives a function that opens a new ledger, within a scope if it is given one."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:

        def new(definitions, scope):
            name = uuid.uuid4().hex
            opened = claimledger.open(url or Path(folder, name), name, actor="benchmark")
            ledger = stack.enter_context(opened)
            for predicate, options in definitions.items():
                ledger.define(predicate, **options)
            return ledger.within(scope) if scope else ledger

        yield new


def reads(url):
    def grown(new, scope, size):
        ledger = new({name: {} for name in PREDICATES}, scope)
        own = partial(ledger.claim, "Ana Roe", PREDICATES[0], source="form")
        since = own("Leeds", valid_from="2020-01-01").position
        number = ledger.get("Ana Roe", PREDICATES[0], reference="case").receipt
        ledger.claim_many(as_rows(claims(size)), source="registry")
        for n in range(size // 200):
            ledger.link(f"Subject {2 * n}", f"Subject {2 * n + 1}", reason="renamed")
        own("York", valid_from="2022-01-01")
        return lambda: ledger.as_of().diff(since, "Ana Roe"), partial(ledger.replay, number)

    columns = []
    for scope in SCOPES.values():
        with ledgers(url) as new:
            pairs = zip(grown(new, scope, 3000), grown(new, scope, 30_000), strict=True)
            columns.append([compared(url, *pair) for pair in pairs])
    names = ["One subject's `diff`", "The `replay` of one old `get`"]
    print_table(["3,000 and 30,000 claims", *SCOPES], zip(names, *columns, strict=True))


def writes(url):
    def one_more(new, scope, size, options, claim_of, is_in_order):
        numbers = list(range(size + TURNS))
        if not is_in_order:
            random.Random(1).shuffle(numbers)
        plain = {"subject": "Subject", "predicate": "p", "value": "Value"}
        rows = (plain | claim_of(n) for n in numbers)
        ledger = new({"p": options}, scope)
        ledger.claim_many(itertools.islice(rows, size))
        return lambda: ledger.claim(**next(rows))

    table = []
    for name, (size, *shape) in WRITES.items():
        with ledgers(url) as new:
            cells = [
                compared(url, *(one_more(new, scope, n, *shape) for n in (size // 10, size)))
                for scope in SCOPES.values()
            ]
        table.append([f"{name}: {size // 10:,} and {size:,}", *cells])
    print_table(["Write", *SCOPES], table)


def successions(ledger):
    for name in PREDICATES:
        ledger.define(name)
    ledger.claim_many(as_rows(claims(50_000)), source="registry")


def survey(url, place, name, read, scope):
    with claimledger.open(place, name, actor="benchmark") as whole:
        ledger = whole.within(scope) if scope else whole
        ledger.claim("Kelpworks Ltd", "ceo", "Ana Roe", source="filing")  # which opens the scope
        first = spent(url, getattr(ledger.as_of(), read))
        ledger.claim(f"Tarn {read} Foods Ltd", "ceo", "Ana Roe", source="filing")
        return first, spent(url, getattr(ledger.as_of(), read))


def surveys(url):
    table = []
    for fill in (successions, firms):
        with tempfile.TemporaryDirectory() as folder:
            place, name = url or Path(folder, "ledger.db"), uuid.uuid4().hex
            with claimledger.open(place, name, actor="benchmark") as ledger:
                fill(ledger)
            for scope, read in itertools.product(SCOPES.values(), ("gaps", "stats")):
                with multiprocessing.get_context("spawn").Pool(1) as new_process:
                    times = new_process.apply(survey, (url, place, name, read, scope))
                title = f"`{read}`, {fill.__name__}{', in a scope' * bool(scope)}"
                table.append([title, *(f"{it:.2f} s" for it in times)])
    print_table(["50,000 claims", "A process's first read", "After a new claim"], table)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (reads, writes, surveys)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=parts)
    parser.add_argument("--postgres", metavar="URL")
    arguments = parser.parse_args()
    for chosen in arguments.parts:
        parts[chosen](arguments.postgres)

"""The hard shapes. Each is loaded at half size and at full size, to show how its CPU time grows."""

import random
import tempfile
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from workload import median, print_table, timed

import claimledger

_SINGLES = 20


def _day(number):
    return str(date(1850, 1, 1) + timedelta(number))


def _value(number):
    return {"value": f"Value {number}"}


# Each shape has a size, a cardinality, and the claim that it makes of each number.
SHAPES = {
    "successive values": (50_000, "one", lambda n: _value(n) | {"valid_from": _day(n)}),
    "successive closed terms": (
        50_000,
        "one",
        lambda n: _value(n % 3) | {"valid_from": _day(n), "valid_to": _day(n + 1)},
    ),
    "sources on one value": (1000, "one", lambda n: {"source": f"Source {n}", "seen_at": _day(n)}),
    "sources on one value, each with its own end": (
        1000,
        "one",
        lambda n: {"source": f"Source {n}", "valid_from": _day(n), "valid_to": _day(n + 2000)},
    ),
    "rival values": (500, "one", lambda n: _value(n) | {"source": f"Source {n}"}),
    "claims on an entity, one predicate": (
        100_000,
        "many",
        lambda n: _value(n) | {"valid_from": _day(n % 60_000)[: 7 if n % 2 else 10]},
    ),
    "claims on an entity, 1,000 predicates": (
        100_000,
        "one",
        lambda n: _value(n) | {"predicate": f"p{n % 1000}", "valid_from": _day(n // 2)},
    ),
}


def _measure(path, size, cardinality, claim_of):
    plain = {"subject": "Subject", "predicate": "p0", "value": "Value", "source": "registry"}
    rows = [plain | claim_of(n) for n in random.Random(1).sample(range(size), size)]
    with claimledger.open(path, actor="benchmark") as ledger:
        for predicate in sorted({row["predicate"] for row in rows}):
            ledger.define(predicate, cardinality=cardinality)
        load = timed(partial(ledger.claim_many, rows[_SINGLES:]))
        claim = median(timed(partial(ledger.claim, **row)) for row in rows[:_SINGLES])
        get = timed(partial(ledger.as_of().get, "Subject", "p0"))
        return load, claim, get, timed(ledger.verify)


def main(parent, scale):
    rows = []
    for name, (size, *shape) in SHAPES.items():
        size = max(int(size * scale), 4 * _SINGLES)
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            half, full = (_measure(Path(folder, f"{n}.db"), n, *shape) for n in (size // 2, size))
        cells = [
            f"{b.cpu * 1e3:,.1f} ms (x{b.cpu / a.cpu:.1f})" for a, b in zip(half, full, strict=True)
        ]
        rows.append([f"{size:,} {name}", *cells])
    print_table(["Shape", "`claim_many`", "One more `claim`", "`get`", "`verify`"], rows)

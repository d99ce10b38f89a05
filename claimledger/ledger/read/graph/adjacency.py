"""Finds which names are joined by claims, using only the index.

A hub (a name with very many claims) is counted up to a limit and read in pages, so it stays cheap.
"""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from sqlalchemy import and_, bindparam, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from claimledger.algebra.inference.bounds import Bounds
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, Prefix, batched, indexed, live, ours, written
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import claims
from claimledger.ledger.tables.claims import LIVE


class _Bytewise(FunctionElement[str]):
    """Text in the order of its bytes, so that a page is the same under any collation."""

    inherit_cache = True


@compiles(_Bytewise)
def _compile_bytewise(element: _Bytewise, compiler: Any, **how: Any) -> str:
    collation = ' COLLATE "C"' if compiler.dialect.name == "postgresql" else ""
    return f"{compiler.process(element.clauses, **how)}{collation}"


# The keys at the two ends of a claim. A walk reads very many, so they stay the driver's own rows.
KeyPair = tuple[str, str]
# A name with fewer claims than this is no hub.
FEW = 256
# By `forward`: the end of a claim that a walk comes from.
NEAR = {True: claims.c.subject_key, False: claims.c.value_key}
_MOST: Any = bindparam("most")

# Retracted claims count too: leaving them out would mean reading the table, not just the index.
_NUMBERS = {
    forward: select(claims.c.number)
    .where(indexed(claims), written(claims), near.in_(AMONG))
    .limit(_MOST)
    for forward, near in NEAR.items()
}
_DEGREE = {
    forward: Prepared(select(func.count()).select_from(numbers.subquery()))
    for forward, numbers in _NUMBERS.items()
}
# The `most` claims after the `skipped`, in the order of the index by value, which needs no sorting.
_PAGED = {
    forward: numbers.order_by(_Bytewise(claims.c.subject_key), claims.c.ledger_id, claims.c.number)
    .offset(bindparam("skipped"))
    .correlate(None)
    for forward, numbers in _NUMBERS.items()
}
IN_PAGE = {
    forward: and_(ours(claims), live(claims), claims.c.number.in_(numbers))
    for forward, numbers in _PAGED.items()
}
_ENDS = {forward: select(near, NEAR[not forward]) for forward, near in NEAR.items()}
_PAGE = {
    True: Prepared(_ENDS[True].where(IN_PAGE[True])),
    False: Prepared(_PAGED[False].with_only_columns(NEAR[False], NEAR[True])),
}
_PAIRS = {
    forward: Prepared(ends.where(LIVE, NEAR[forward].in_(AMONG)).limit(_MOST))
    for forward, ends in _ENDS.items()
}
_KEY: Any = bindparam("key")
_PLACED = select(*claims.c["subject_key", "predicate", "value_key", "number"]).where(LIVE)
_BETWEEN = {
    # As a range, the subject does not tempt the planner away from the index by value.
    True: Prepared(_PLACED.where(NEAR[True].between(_KEY, _KEY), NEAR[False].in_(AMONG))),
    False: Prepared(_PLACED.where(NEAR[False] == _KEY, NEAR[True].in_(AMONG))),
}


def degree(prefix: Prefix, keys: Collection[str], forward: bool, most: int) -> int:
    """How many claims have one of these keys as subject or, if not `forward`, as value.

    Retracted claims count too. Counting stops at `most`.
    """
    total = 0
    for batch in batched(sorted(keys), 500):
        if total < most:
            total += sum(
                n for (n,) in prefix.fetch_among(_DEGREE[forward], batch, most=most - total)
            )
    return total


def cheaper(*counters: Callable[[int], int]) -> int:
    """The index of the counter that counts least. Each is called with a limit to stop at.

    The work is in proportion to that least count, and a first one that is very small wins at once.
    """
    most = FEW
    while True:
        counts: list[int] = []
        for counter in counters:
            counts.append(counter(min([most, *(count + 1 for count in counts)])))
            if counts[0] < FEW // 4:  # not worth another query
                return 0
        if min(counts) < most:
            return counts.index(min(counts))
        most *= 8


def pages(prefix: Prefix, bounds: Bounds, keys: Collection[str]) -> Iterator[list[KeyPair]]:
    """Yield the neighbours of these keys in both directions, in pages of (key, neighbour's key).

    Hubs come last, and their pages may have retracted claims too. Each row is charged to `bounds`.
    """
    waiting = [(batch, way) for way in NEAR for batch in batched(sorted(keys), 500)]
    hubs = []
    for batch, forward in waiting:  # which grows
        most = FEW + 8 * len(batch)
        if degree(prefix, batch, forward, most) < most:
            yield list(pairs(prefix, bounds, batch, forward))
        elif len(batch) > 1:
            waiting += [(batch[::2], forward), (batch[1::2], forward)]
        else:
            hubs.append((batch, forward))
    skipped, most = 0, FEW // 2
    while hubs:
        for hub, forward in hubs:
            rows = prefix.fetch_among(_PAGE[forward], hub, skipped=skipped, most=most)
            bounds.spend(len(rows))
            yield rows
        skipped, most = skipped + most, 2 * most
        hubs = [(hub, way) for hub, way in hubs if degree(prefix, hub, way, skipped + 1) > skipped]


def pairs(
    prefix: Prefix, bounds: Bounds, keys: Collection[str], forward: bool
) -> Iterator[KeyPair]:
    """Yield (key, neighbour's key) for each live claim that has one of `keys` as its subject or, if
    not `forward`, as its value.

    Each is charged to `bounds`.
    """
    for batch in batched(sorted(keys), 500):
        rows = prefix.fetch_among(_PAIRS[forward], batch, most=bounds.left + 1)
        bounds.spend(len(rows))
        yield from rows


def all_from(prefix: Prefix, key: str, forward: bool) -> set[str] | None:
    """The keys of one key's neighbours by live claims, in one direction.

    Returns None if the key has `FEW // 4` claims or more in that direction.
    """
    most = FEW // 4
    if degree(prefix, [key], forward, most) == most:
        return None
    return {far for _, far in prefix.fetch_among(_PAIRS[forward], [key], most=most)}


def pairs_between(
    prefix: Prefix, bounds: Bounds, subjects: Collection[str], values: Collection[str]
) -> list[KeyPair]:
    """The (subject key, value key) of each live claim from one of `subjects` to one of `values`."""
    rows = _between(prefix, subjects, values)
    bounds.spend(len(rows) + len(subjects) * len(values) // 16)
    return [(subject, value) for subject, _, value, _ in rows]


def claims_between(
    prefix: Prefix, subjects: Collection[str], values: Collection[str]
) -> dict[SlotKey, list[int]]:
    """By slot, the entry numbers of the live claims from one of `subjects` to one of `values`."""
    found: dict[SlotKey, list[int]] = {}
    for subject, predicate, _, number in sorted(_between(prefix, subjects, values)):
        found.setdefault(SlotKey(subject, predicate), []).append(number)
    return found


def _between(prefix: Prefix, subjects: Collection[str], values: Collection[str]) -> list[Row]:
    """The subject, predicate, value and number of each live claim from `subjects` to `values`.

    It costs one look-up for each subject and value, however many claims either has.
    """
    forward = len(subjects) <= len(values)
    few, many = (subjects, values) if forward else (values, subjects)
    return [row for key in few for row in prefix.fetch_among(_BETWEEN[forward], many, key=key)]

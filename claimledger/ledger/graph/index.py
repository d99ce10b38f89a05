"""Which names the live claims join. It reads no entry, so it knows of no time or namesake."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import and_, bindparam, func, literal_column, select

from claimledger.algebra.graph.bounds import Bounds
from claimledger.algebra.names import Mark, mark_of
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.bodies import decode_body
from claimledger.ledger.bodies.sources import ClaimBody
from claimledger.ledger.prefix import AMONG, Prefix, batched, indexed, live, lookup, ours, written
from claimledger.ledger.schema import claims, entries, judgements
from claimledger.results import Entity

# What `claims.value_key` makes of a value that is no entity.
_NOT_A_NAME = re.compile("#[0-9a-f]{12}")
# A name with fewer claims than this is no hub.
FEW = 256
_MOST: Any = bindparam("most")
_OTHERS: Any = bindparam("others", expanding=True)
_LIVE = and_(indexed(claims), live(claims))
_NEAR = {True: claims.c.subject_key, False: claims.c.value_key}


def _unindexed(column: Any) -> Any:
    """The column as a filter only, so that the query keeps to the index that was chosen for it."""
    return column.concat(literal_column("''"))


def _each_way(build: Any) -> dict[bool, Any]:
    return {forward: build(near, _NEAR[not forward]) for forward, near in _NEAR.items()}


_PAIRS = _each_way(lambda near, far: select(near, far).where(_LIVE, near.in_(AMONG)).limit(_MOST))
_TOWARDS = {
    forward: query.where(_unindexed(_NEAR[not forward]).in_(_OTHERS))
    for forward, query in _PAIRS.items()
}
# Retracted claims count too: leaving them out would mean reading the table, not just the index.
_NUMBERS = _each_way(
    lambda near, _: (
        select(claims.c.number)
        .where(indexed(claims), written(claims), near.in_(AMONG))
        .limit(_MOST)
    )
)
_DEGREE = {way: select(func.count()).select_from(q.subquery()) for way, q in _NUMBERS.items()}
# In the order of the index by value, so that a page of it needs no sorting.
_IN_PAGE = {
    forward: claims.c.number.in_(
        query.order_by(claims.c.ledger_id, claims.c.number)
        .offset(bindparam("skipped"))
        .correlate(None)
    )
    for forward, query in _NUMBERS.items()
}
_PAGE = {
    forward: select(_NEAR[forward], _NEAR[not forward]).where(ours(claims), live(claims), in_page)
    for forward, in_page in _IN_PAGE.items()
}
_ANY = _each_way(lambda near, _: select(near).where(_LIVE, near.in_(AMONG)).limit(1))
_SLOT = select(claims.c.subject_key, claims.c.predicate)
_SLOTS = _each_way(lambda near, _: _SLOT.where(_LIVE, near.in_(AMONG)).distinct())
_INTO = _SLOTS[False].where(_unindexed(claims.c.predicate) == bindparam("predicate"))
_BETWEEN = _SLOT.add_columns(claims.c.value_key, claims.c.number).where(
    _LIVE, claims.c.subject_key.in_(AMONG), claims.c.value_key.in_(_OTHERS)
)
_ALL = _SLOT.where(ours(claims), live(claims)).distinct()
_SAID = _SLOT.add_columns(claims.c.number, lookup(entries.c.body, entries, claims.c.number)).where(
    ours(claims), live(claims)
)
_UNDER = _ALL.where(claims.c.predicate == bindparam("predicate"))
_USED = _SLOT.where(
    ours(claims), written(claims), claims.c.predicate == bindparam("predicate")
).limit(1)
_PREDICATES = (
    select(claims.c.predicate, func.count())
    .where(ours(claims), live(claims))
    .group_by(claims.c.predicate)
)
_BODY = lookup(entries.c.body, entries, claims.c.number)
_BODIES = _each_way(
    lambda near, _: select(near, claims.c.number, _BODY).where(_LIVE, near.in_(AMONG))
)
_FIRST_BODIES = {
    forward: select(_NEAR[forward], claims.c.number, _BODY).where(
        ours(claims), live(claims), in_page
    )
    for forward, in_page in _IN_PAGE.items()
}
_JUDGED = select(judgements.c.name_key).where(ours(judgements), written(judgements)).distinct()


def is_name_key(key: str) -> bool:
    return key[0] != "#" or not _NOT_A_NAME.fullmatch(key)


def is_named(prefix: Prefix, keys: Collection[str]) -> bool:
    return any(prefix.among(query, keys) for query in _ANY.values())


def degree(prefix: Prefix, keys: Collection[str], forward: bool, most: int) -> int:
    """How many claims lead from, or else to, these keys. Counting stops at `most`."""
    total = 0
    for batch in batched(sorted(keys), 500):
        if total < most:
            total += prefix.run(_DEGREE[forward], among=batch, most=most - total).scalar_one()
    return total


def cheaper(*counters: Callable[[int], int]) -> int:
    """Which of them counts least, given a limit. The work is in proportion to that least."""
    most = FEW
    while True:
        counts = []
        for counter in counters:
            counts.append(counter(most))
            if counts[0] < FEW // 4:  # not worth another query
                return 0
        if min(counts) < most:
            return counts.index(min(counts))
        most *= 8


def pages(prefix: Prefix, bounds: Bounds, keys: Collection[str]) -> Iterator[list[tuple[str, str]]]:
    """Each key with the names at the other end of its claims. Hubs come last, a page at a time."""
    waiting = [(batch, way) for way in _NEAR for batch in batched(sorted(keys), 500)]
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
            page = prefix.run(_PAGE[forward], among=hub, skipped=skipped, most=most)
            rows: Sequence[Any] = page.all()
            bounds.spend(len(rows))
            yield [(near, far) for near, far in rows if is_name_key(far)]
        skipped, most = skipped + most, 3 * most
        hubs = [(hub, way) for hub, way in hubs if degree(prefix, hub, way, skipped + 1) > skipped]


def pairs(
    prefix: Prefix,
    bounds: Bounds,
    keys: Collection[str],
    forward: bool,
    towards: Collection[str] | None = None,
) -> Iterator[tuple[str, str]]:
    """Each of the keys with a name at the other end of a claim; if given, one of `towards`."""
    is_listed = towards is not None and len(towards) <= 500
    query, others = (_TOWARDS, {"others": list(towards or ())}) if is_listed else (_PAIRS, {})
    for batch in batched(sorted(keys), 500):
        rows: Sequence[Any] = prefix.run(
            query[forward], among=batch, most=bounds.left + 1, **others
        ).all()
        bounds.spend(len(rows))
        for near, far in rows:
            if is_name_key(far) if towards is None else far in towards:
                yield near, far


def slots_at(prefix: Prefix, keys: Collection[str], forward: bool) -> list[SlotKey]:
    """Those with a live claim from, or else to, one of these keys."""
    return sorted(set(map(SlotKey._make, prefix.among(_SLOTS[forward], keys))))


def slots_into(prefix: Prefix, keys: Collection[str], predicate: str) -> list[SlotKey]:
    return sorted(set(map(SlotKey._make, prefix.among(_INTO, keys, predicate=predicate))))


def _between(prefix: Prefix, subjects: Collection[str], values: Collection[str]) -> list[Any]:
    """It costs one look-up for each subject and value, however many claims either has."""
    batches = batched(values, 500)
    return [row for batch in batches for row in prefix.among(_BETWEEN, subjects, others=batch)]


def pairs_between(
    prefix: Prefix, bounds: Bounds, subjects: Collection[str], values: Collection[str]
) -> list[tuple[str, str]]:
    rows = _between(prefix, subjects, values)
    bounds.spend(len(rows) + len(subjects) * len(values) // 16)
    return [(subject, value) for subject, _, value, _ in rows]


def claims_between(
    prefix: Prefix, subjects: Collection[str], values: Collection[str]
) -> dict[SlotKey, list[int]]:
    """The numbers of the live claims from one of these to one of those, by slot."""
    found: dict[SlotKey, list[int]] = {}
    for subject, predicate, _, number in sorted(_between(prefix, subjects, values)):
        found.setdefault(SlotKey(subject, predicate), []).append(number)
    return found


def live_slots(prefix: Prefix, predicate: str | None = None) -> list[SlotKey]:
    rows = prefix.run(_ALL) if predicate is None else prefix.run(_UNDER, predicate=predicate)
    return sorted(map(SlotKey._make, rows))


def slots_saying(prefix: Prefix, test: Callable[..., bool]) -> list[SlotKey]:
    """Those with a live claim whose subject, predicate, value and quote pass. It reads them all."""
    found = set()
    for subject_key, predicate, number, encoded in prefix.stream(_SAID):
        body = decode_body(encoded, ClaimBody, number)
        if test(body.subject, predicate, body.value, body.quote):
            found.add(SlotKey(subject_key, predicate))
    return sorted(found)


def is_used(prefix: Prefix, predicate: str) -> bool:
    return prefix.run(_USED, predicate=predicate).first() is not None


def predicate_counts(prefix: Prefix) -> dict[str, int]:
    return dict(sorted(map(tuple, prefix.run(_PREDICATES))))


def judged_keys(prefix: Prefix) -> set[str]:
    return set(prefix.run(_JUDGED).scalars())


def mentions(
    prefix: Prefix, keys: Collection[str], forward: bool, most: int | None = None
) -> Iterator[tuple[str, Entity]]:
    """Each time that a live claim has one of these names as its subject, or else as its value.

    With `most`, only among the first so many claims that were logged.
    """
    query, page = (_FIRST_BODIES, {"most": most, "skipped": 0}) if most else (_BODIES, {})
    for key, number, encoded in prefix.among(query[forward], keys, **page):
        body = decode_body(encoded, ClaimBody, number)
        yield (
            key,
            Entity(*((body.subject, body.subject_id) if forward else (body.value, body.value_id))),
        )


def value_marks(
    prefix: Prefix, keys: Collection[str], most: int | None = None
) -> set[tuple[str, Mark]]:
    named = set(mentions(prefix, keys, False, most))
    return {(key, mark_of(entity)) for key, entity in named}

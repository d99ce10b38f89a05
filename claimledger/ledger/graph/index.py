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
_MOST: Any = bindparam("most")
_LIVE = and_(indexed(claims), live(claims))
_NEAR = {True: claims.c.subject_key, False: claims.c.value_key}


def _unindexed(column: Any) -> Any:
    """The column as a filter only, so that the query keeps to the index that was chosen for it."""
    return column.concat(literal_column("''"))


def _each_way(build: Any) -> dict[bool, Any]:
    return {forward: build(near, _NEAR[not forward]) for forward, near in _NEAR.items()}


_PAIRS = _each_way(lambda near, far: select(near, far).where(_LIVE, near.in_(AMONG)).limit(_MOST))
_TOWARDS = {
    forward: query.where(_unindexed(_NEAR[not forward]).in_(bindparam("others", expanding=True)))
    for forward, query in _PAIRS.items()
}
# Retracted claims count too: leaving them out would mean reading the table, not just the index.
_DEGREE = _each_way(
    lambda near, _: select(func.count()).where(indexed(claims), written(claims), near.in_(AMONG))
)
_SLOT = select(claims.c.subject_key, claims.c.predicate)
_SLOTS = _each_way(lambda near, _: _SLOT.where(_LIVE, near.in_(AMONG)).distinct())
_INTO = _SLOTS[False].where(_unindexed(claims.c.predicate) == bindparam("predicate"))
_BETWEEN = _SLOTS[True].where(
    _unindexed(claims.c.value_key).in_(bindparam("others", expanding=True))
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
_BODIES = _each_way(
    lambda near, _: select(
        near, claims.c.number, lookup(entries.c.body, entries, claims.c.number)
    ).where(_LIVE, near.in_(AMONG))
)
_JUDGED = select(judgements.c.name_key).where(ours(judgements), written(judgements)).distinct()


def is_name_key(key: str) -> bool:
    return key[0] != "#" or not _NOT_A_NAME.fullmatch(key)


def degree(prefix: Prefix, keys: Collection[str], forward: bool) -> int:
    return sum(count for (count,) in prefix.among(_DEGREE[forward], keys))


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


def slots_between(
    prefix: Prefix, subjects: Collection[str], values: Collection[str]
) -> set[SlotKey]:
    return set(map(SlotKey._make, prefix.among(_BETWEEN, subjects, others=list(values))))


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


def mentions(prefix: Prefix, keys: Collection[str], forward: bool) -> Iterator[tuple[str, Entity]]:
    """Each time that a live claim has one of these names as its subject, or else as its value."""
    for key, number, encoded in prefix.among(_BODIES[forward], keys):
        body = decode_body(encoded, ClaimBody, number)
        yield (
            key,
            Entity(*((body.subject, body.subject_id) if forward else (body.value, body.value_id))),
        )


def value_marks(prefix: Prefix, keys: Collection[str]) -> set[tuple[str, Mark]]:
    return {(key, mark_of(entity)) for key, entity in mentions(prefix, keys, False)}

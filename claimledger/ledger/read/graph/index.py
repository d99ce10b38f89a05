"""Queries on the claims index for the graph: which slots, predicates and spellings are in use."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from sqlalchemy import bindparam, func, literal_column, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, Prefix, live, lookup, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, entries, judgements
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.read.graph.adjacency import IN_PAGE, NEAR
from claimledger.ledger.tables.claims import LIVE
from claimledger.model.names import Mark, mark_of
from claimledger.results import Entity

# What `claims.value_key` makes of a value that is no entity.
_NOT_A_NAME = re.compile("#[0-9a-f]{12}")


def _unindexed(column: Any) -> Any:
    """The column as a filter only, so that the query keeps to the index that was chosen for it."""
    return column.concat(literal_column("''"))


def _each_way(build: Any) -> dict[bool, Any]:
    return {forward: build(near) for forward, near in NEAR.items()}


_ANY = _each_way(lambda near: Prepared(select(near).where(LIVE, near.in_(AMONG)).limit(1)))
_SLOT = select(claims.c.subject_key, claims.c.predicate)
_SLOTS = _each_way(lambda near: _SLOT.where(LIVE, near.in_(AMONG)).distinct())
_INTO = _SLOTS[False].where(_unindexed(claims.c.predicate) == bindparam("predicate"))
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
_MENTIONS = _each_way(lambda near: select(near, claims.c.number, _BODY))
_BODIES = {way: Prepared(q.where(LIVE, NEAR[way].in_(AMONG))) for way, q in _MENTIONS.items()}
_SOME_BODIES = {way: Prepared(query.where(IN_PAGE[way])) for way, query in _MENTIONS.items()}
_JUDGED = Prepared(
    select(judgements.c.name_key).where(ours(judgements), written(judgements)).distinct()
)


def is_name_key(key: str) -> bool:
    """Whether a key is that of a name, and not of a number, date or other value."""
    return key[0] != "#" or not _NOT_A_NAME.fullmatch(key)


def is_named(prefix: Prefix, keys: Collection[str]) -> bool:
    """Whether any of these keys is the subject or value of a live claim."""
    return any(prefix.fetch_among(query, keys) for query in _ANY.values())


def slots_at(prefix: Prefix, keys: Collection[str], forward: bool) -> list[SlotKey]:
    """The slots with a live claim whose subject or, if not `forward`, value has one of these
    keys.
    """
    return sorted(set(map(SlotKey._make, prefix.among(_SLOTS[forward], keys))))


def slots_into(prefix: Prefix, keys: Collection[str], predicate: str) -> list[SlotKey]:
    """The slots of a predicate that have a live claim whose value has one of these keys."""
    return sorted(set(map(SlotKey._make, prefix.among(_INTO, keys, predicate=predicate))))


def live_slots(prefix: Prefix, predicate: str | None = None) -> list[SlotKey]:
    rows = prefix.run(_ALL) if predicate is None else prefix.run(_UNDER, predicate=predicate)
    return sorted(map(SlotKey._make, rows))


def slots_saying(prefix: Prefix, test: Callable[..., bool]) -> list[SlotKey]:
    """The slots with a live claim whose subject, predicate, value and quote pass the test.

    It reads every live claim.
    """
    found = set()
    for subject_key, predicate, number, encoded in prefix.stream(_SAID):
        body = decode_body(encoded, ClaimBody, number)
        if test(body.subject, predicate, body.value, body.quote):
            found.add(SlotKey(subject_key, predicate))
    return sorted(found)


def is_used(prefix: Prefix, predicate: str) -> bool:
    """Whether any claim, live or not, has this predicate."""
    return prefix.run(_USED, predicate=predicate).first() is not None


def predicate_counts(prefix: Prefix) -> dict[str, int]:
    return dict(sorted(map(tuple, prefix.run(_PREDICATES))))


def judged_keys(prefix: Prefix) -> set[str]:
    """The key of every name that appears in an identity judgement."""
    return {key for (key,) in prefix.fetch(_JUDGED)}


def mentions(
    prefix: Prefix, keys: Collection[str], forward: bool, most: int | None = None
) -> Iterator[tuple[str, Entity]]:
    """Yield (key, name as written) for each live claim whose subject has one of these keys.

    If not `forward`, it is the claim's value instead. With `most`, only that many claims are read,
    and always the same ones.
    """
    query, page = (_SOME_BODIES, {"most": most, "skipped": 0}) if most else (_BODIES, {})
    for key, number, encoded in prefix.fetch_among(query[forward], keys, **page):
        body = decode_body(encoded, ClaimBody, number)
        yield (
            key,
            Entity(*((body.subject, body.subject_id) if forward else (body.value, body.value_id))),
        )


def value_marks(
    prefix: Prefix, keys: Collection[str], most: int | None = None
) -> set[tuple[str, Mark]]:
    """The marks with which these names appear as values. `most` is as for `mentions`."""
    named = set(mentions(prefix, keys, False, most))
    return {(key, mark_of(entity, prefix.version)) for key, entity in named}

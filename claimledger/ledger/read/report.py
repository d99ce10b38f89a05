"""Queries for the report: the slots to show, and the writes that may have changed their answers."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, ours, written
from claimledger.ledger.db.schema import claims, conflicts, definitions, rectangles, rulings, trusts
from claimledger.ledger.log.bodies import topic_of
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.ledger.log.positions import ends_of_writes
from claimledger.ledger.tables.rectangles import Filter, is_stored, slots_in_view
from claimledger.ledger.tables.slot_history import histories

_SLOTS = (
    select(claims.c.subject_key, claims.c.predicate)
    .where(ours(claims), written(claims))
    .group_by(claims.c.subject_key, claims.c.predicate)
)
_COUNT = select(func.count()).select_from(_SLOTS.subquery())
_NEWEST = _SLOTS.order_by(func.max(claims.c.number).desc())
_SIZES = _SLOTS.add_columns(func.count(), func.min(claims.c.number)).where(
    claims.c.subject_key.in_(AMONG)
)
_EVER_IN_CONFLICT = (
    select(conflicts.c.subject_key, conflicts.c.predicate)
    .where(ours(conflicts), conflicts.c.known_from <= POSITION)
    .distinct()
)
_STAMPS = [
    select(*stamps)
    .where(ours(table), table.c.subject_key.in_(AMONG), table.c.predicate == bindparam("predicate"))
    .distinct()
    for table, stamps in (
        (rectangles, rectangles.c["known_from", "known_to"]),
        (conflicts, conflicts.c["known_from", "known_to"]),
        (rulings, rulings.c["number", "retracted"]),
    )
]
_DEFINED = select(definitions.c.number).where(
    ours(definitions),
    definitions.c.topic == topic_of(PredicateBody),
    definitions.c.name.in_(AMONG),
)
_TRUSTED = select(trusts.c.number).where(ours(trusts), trusts.c.source.in_(AMONG))


class WriteEnd(NamedTuple):
    """The position at which a write ends, and its transaction time."""

    position: int
    recorded_at: int


class SlotSize(NamedTuple):
    """How many claims a slot has been given, and the entry of the first."""

    claims: int
    first: int


def slot_sizes(prefix: Prefix, keys: Collection[SlotKey]) -> dict[SlotKey, SlotSize]:
    rows = prefix.among(_SIZES, {key.subject_key for key in keys})
    sizes = {SlotKey(*row[:2]): SlotSize(*row[2:]) for row in rows}
    return {key: size for key, size in sizes.items() if key in keys}


def slots_ever_in_conflict(prefix: Prefix) -> set[SlotKey]:
    """The slots that have a conflict, and those of the materialised view that once had one."""
    closed = () if prefix.is_restricted else prefix.run(_EVER_IN_CONFLICT)
    return {*map(SlotKey._make, closed), *slots_in_view(prefix, Filter(), in_conflict=True)}


def count_slots(prefix: Prefix) -> int:
    return int(prefix.run(_COUNT).scalar_one())


def newest_slots(prefix: Prefix, limit: int) -> list[SlotKey]:
    """The slots that were last given a claim, newest first."""
    return list(map(SlotKey._make, prefix.run(_NEWEST.limit(limit))))


def entries_bearing_on(prefix: Prefix, keys: Collection[SlotKey], sources: set[str]) -> set[int]:
    """The numbers of the entries that may have changed these slots' answers.

    They opened or closed one of the slots' rectangles or conflicts, ruled on one, defined one of
    their predicates, or set the trust in one of `sources`.
    """
    unstored = {key for key in keys if not is_stored(prefix, key)}
    found = {position for _, history in histories(prefix, unstored) for position in history.writes}
    keys = set(keys) - unstored
    predicates = {key.predicate for key in keys}
    rows = prefix.among(_DEFINED, predicates) + prefix.among(_TRUSTED, sources)
    for predicate in predicates:
        subjects = [key.subject_key for key in keys if key.predicate == predicate]
        for query in _STAMPS:
            rows += prefix.among(query, subjects, predicate=predicate)
    return found | {
        number for row in rows for number in row if number and number <= prefix.position
    }


def writes_of(prefix: Prefix, numbers: Iterable[int]) -> Iterator[WriteEnd]:
    """The position and transaction time of each write that has one of these entries, in order."""
    return map(WriteEnd._make, ends_of_writes(prefix, numbers).items())

"""Reading the materialised view: rectangles, and the conflicts among them.

A row is true over an interval of valid time, as known over an interval of positions.
"""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, Table, and_, bindparam, case, func, or_, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import POSITION, Prefix, indexed, lookup, ours
from claimledger.ledger.db.schema import conflicts, entries, rectangles

# A slot has the first of these that any of its values has.
_GRAVEST_FIRST = ("contested", "decided", "uncertain", "supported", "refuted")


def _known(table: Table) -> ColumnElement[bool]:
    still = or_(table.c.known_to.is_(None), table.c.known_to > POSITION)
    return and_(table.c.known_from <= POSITION, still)


class Filter(NamedTuple):
    """Which rectangles or stored conflicts a query wants. None stands for "any"."""

    valid_at: int | None = None
    subject_keys: Collection[str] | None = None
    predicate: str | None = None

    def narrow(self, query: Select[Any], table: Table) -> Select[Any]:
        if self.valid_at is not None:
            query = query.where(
                table.c.valid_from <= self.valid_at, table.c.valid_to > self.valid_at
            )
        if self.subject_keys is not None:
            query = query.where(table.c.subject_key.in_(self.subject_keys))
        if self.predicate is not None:
            query = query.where(table.c.predicate == self.predicate)
        return query.where(ours(table))


def slots_in_view(prefix: Prefix, wanted: Filter, *, in_conflict: bool = False) -> list[SlotKey]:
    """The slots in which something holds, or in which there is a conflict."""
    table = conflicts if in_conflict else rectangles
    query: Select[Any] = (
        select(table.c.subject_key, table.c.predicate).where(_known(table)).distinct()
    )
    return sorted(map(SlotKey._make, prefix.run(wanted.narrow(query, table))))


def status_counts(prefix: Prefix, valid_at: int) -> dict[str, int]:
    """How many slots have each status at `valid_at`. A slot counts under its gravest status."""
    rank = case({status: n for n, status in enumerate(_GRAVEST_FIRST)}, value=rectangles.c.status)
    ranks = select(func.min(rank).label("rank")).where(_known(rectangles))
    ranks = ranks.group_by(rectangles.c.subject_key, rectangles.c.predicate)
    found = Filter(valid_at).narrow(ranks, rectangles).subquery()
    rows = prefix.run(select(found.c.rank, func.count()).group_by(found.c.rank))
    return dict(sorted((_GRAVEST_FIRST[row[0]], row[-1]) for row in rows))


def slots_changed_since(prefix: Prefix, position: int) -> set[SlotKey]:
    """The slots in which a rectangle was opened or closed after `position`."""
    stamps = (rectangles.c.known_from, rectangles.c.known_to)
    changed = or_(*(and_(stamp > position, stamp <= POSITION) for stamp in stamps))
    query = select(rectangles.c.subject_key, rectangles.c.predicate).where(
        ours(rectangles), changed
    )
    return set(map(SlotKey._make, prefix.run(query.distinct())))


_HISTORY: Select[Any] = select(
    conflicts,
    lookup(entries.c.recorded_at, entries, conflicts.c.opened).label("opened_at"),
    lookup(entries.c.recorded_at, entries, conflicts.c.known_to).label("closed_at"),
).where(conflicts.c.known_from <= POSITION)
_BY_ID = _HISTORY.where(
    indexed(conflicts), conflicts.c.id.between(bindparam("least"), bindparam("most"))
).order_by(conflicts.c.known_from.desc(), conflicts.c.id)


def conflicts_by_id(prefix: Prefix, least: bytes, most: bytes) -> list[Any]:
    """The stored conflicts, open or not, with an id in this range, newest first.

    A row has the columns of `schema.conflicts` by name, and the times `opened_at` and `closed_at`.
    """
    return list(prefix.run(_BY_ID, least=least, most=most))


def closed_conflicts(prefix: Prefix, wanted: Filter, since: int = 0) -> Iterator[Any]:
    """The last row, as `conflicts_by_id` gives it, of each conflict that closed after `since`."""
    closed = and_(conflicts.c.known_to > since, conflicts.c.known_to <= POSITION)
    query = wanted.narrow(_HISTORY.where(closed, ~conflicts.c.continued), conflicts)
    rows = sorted(prefix.run(query), key=lambda row: (row.known_to, row.subject_key, row.id))
    # A conflict over a unique value has a row under each holder.
    return iter({(row.known_to, row.id): row for row in rows}.values())

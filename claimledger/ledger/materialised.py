"""The bitemporal view, materialised: rectangles, and the conflicts among them.

A row is true over an interval of valid time, as known over an interval of positions. A write closes
the rows that it makes untrue and opens new ones; it alters no other.
"""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Select,
    Table,
    and_,
    bindparam,
    case,
    func,
    or_,
    select,
    update,
)

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Rectangle
from claimledger.ledger.definitions import read_predicate
from claimledger.ledger.prefix import AMONG, POSITION, Prefix, indexed, lookup, ours
from claimledger.ledger.schema import conflicts, entries, rectangles
from claimledger.ledger.slots import by_predicate, read_slots, sharing_values, timelines_of


class _Table:
    """The statements that keep one of the two tables."""

    def __init__(self, table: Table, *closing: str) -> None:
        self.table = table
        self._key = [column.name for column in table.primary_key if column.name != "ledger_id"]
        self._open = select(table).where(
            ours(table),
            table.c.subject_key.in_(AMONG),
            table.c.predicate == bindparam("predicate"),
            table.c.known_to.is_(None),
        )
        self._close = (
            update(table)
            .where(ours(table), *(table.c[name] == bindparam(f"at_{name}") for name in self._key))
            .values(known_to=POSITION, **{name: bindparam(f"now_{name}") for name in closing})
        )

    def open_rows(self, prefix: Prefix, predicate: str, subject_keys: Collection[str]) -> list[Any]:
        return prefix.among(self._open, subject_keys, predicate=predicate)

    def close(self, prefix: Prefix, rows: Collection[Any], **closing: object) -> None:
        now = {f"now_{name}": value for name, value in closing.items()}
        keys = [{f"at_{name}": getattr(row, name) for name in self._key} | now for row in rows]
        prefix.run_each(self._close, keys)


_RECTANGLES = _Table(rectangles)
_CONFLICTS = _Table(conflicts, "continued")
# A slot has the first of these that any of its values has.
_GRAVEST_FIRST = ("contested", "decided", "uncertain", "supported", "refuted")


class _Dispute(NamedTuple):
    subject_key: str
    id: bytes
    lineage: bytes
    valid_from: int
    valid_to: int

    def follows(self, earlier: Any) -> bool:
        """Whether this is still that conflict, with other evidence or another extent."""
        overlaps = self.valid_from < earlier.valid_to and earlier.valid_from < self.valid_to
        return bool(overlaps and self.lineage == earlier.lineage)


def refresh(prefix: Prefix, keys: Collection[SlotKey]) -> None:
    """Bring these slots up to the end of the write that `prefix` ends with."""
    for predicate, subject_keys in by_predicate(_with_sharers(prefix, keys)):
        slots = read_slots(prefix, [SlotKey(key, predicate) for key in subject_keys]).values()
        names = {key for slot in slots for key in slot.subject_keys}
        timelines = timelines_of(slots)
        shapes = {(line.entity.key, shape) for line in timelines for shape in line.rectangles()}
        _keep_rectangles(prefix, predicate, names, shapes)
        disputed = {key for key, shape in shapes if shape.status in ("contested", "decided")}
        disputes = {
            _Dispute(line.entity.key, bytes.fromhex(c.id), bytes.fromhex(c.lineage), *c.interval)
            for line in timelines
            if line.entity.key in disputed
            for c in line.conflicts
        }
        _keep_conflicts(prefix, predicate, names, disputes)


def _with_sharers(prefix: Prefix, keys: Collection[SlotKey]) -> set[SlotKey]:
    """A unique value given to one subject bears on every other that has it."""
    touched = set(keys)
    for name, subject_keys in by_predicate(keys):
        if read_predicate(prefix, name).unique:
            slots = read_slots(prefix, [SlotKey(key, name) for key in subject_keys]).values()
            touched |= {SlotKey(key, name) for key in sharing_values(prefix, slots)}
    return touched


def _keep_rectangles(
    prefix: Prefix, predicate: str, names: set[str], wanted: set[tuple[str, Rectangle]]
) -> None:
    held = {
        (row.subject_key, Rectangle._make(getattr(row, name) for name in Rectangle._fields)): row
        for row in _RECTANGLES.open_rows(prefix, predicate, names)
    }
    _RECTANGLES.close(prefix, [row for shape, row in held.items() if shape not in wanted])
    opened = {"predicate": predicate, "known_from": prefix.position}
    fresh = sorted(wanted - held.keys())
    prefix.insert(rectangles, [{"subject_key": k, **opened, **s._asdict()} for k, s in fresh])


def _keep_conflicts(prefix: Prefix, predicate: str, names: set[str], wanted: set[_Dispute]) -> None:
    held = {
        _Dispute._make(getattr(row, name) for name in _Dispute._fields): row
        for row in _CONFLICTS.open_rows(prefix, predicate, names)
    }
    stale = [row for dispute, row in held.items() if dispute not in wanted]
    lineages: dict[bytes, list[Any]] = {}
    for row in stale:
        lineages.setdefault(row.lineage, []).append(row)
    continued, rows = set(), []
    for dispute in sorted(wanted - held.keys()):
        earlier = [row for row in lineages.get(dispute.lineage, ()) if dispute.follows(row)]
        continued.update(earlier)
        opened = min((row.opened for row in earlier), default=prefix.position)
        stamps = {"predicate": predicate, "known_from": prefix.position, "opened": opened}
        rows.append(dispute._asdict() | stamps | {"continued": False})
    _CONFLICTS.close(prefix, continued, continued=True)
    _CONFLICTS.close(prefix, set(stale) - continued, continued=False)
    prefix.insert(conflicts, rows)


def _known(table: Table) -> ColumnElement[bool]:
    still = or_(table.c.known_to.is_(None), table.c.known_to > POSITION)
    return and_(table.c.known_from <= POSITION, still)


class Filter(NamedTuple):
    """None stands for "any"."""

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
    """How many names' predicates have each status."""
    rank = case({status: n for n, status in enumerate(_GRAVEST_FIRST)}, value=rectangles.c.status)
    ranks = select(func.min(rank).label("rank")).where(_known(rectangles))
    ranks = ranks.group_by(rectangles.c.subject_key, rectangles.c.predicate)
    found = Filter(valid_at).narrow(ranks, rectangles).subquery()
    rows = prefix.run(select(found.c.rank, func.count()).group_by(found.c.rank))
    return dict(sorted((_GRAVEST_FIRST[rank], count) for rank, count in rows))


def slots_changed_since(prefix: Prefix, position: int) -> set[SlotKey]:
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


def conflicts_starting(prefix: Prefix, least: bytes, most: bytes) -> list[Any]:
    """The rows, open or not, with an id in this range, newest first."""
    return list(prefix.run(_BY_ID, least=least, most=most))


def closed_conflicts(prefix: Prefix, wanted: Filter, since: int = 0) -> Iterator[Any]:
    """The last row of each conflict that closed after `since`."""
    closed = and_(conflicts.c.known_to > since, conflicts.c.known_to <= POSITION)
    query = wanted.narrow(_HISTORY.where(closed, ~conflicts.c.continued), conflicts)
    rows = sorted(prefix.run(query), key=lambda row: (row.known_to, row.subject_key, row.id))
    # A conflict over a unique value has a row under each holder.
    return iter({(row.known_to, row.id): row for row in rows}.values())

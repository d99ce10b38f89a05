"""Reading the materialised view: rectangles, and the conflicts among them.

A row is true over an interval of valid time, as known over an interval of positions. The rows are
of the whole ledger, so a restricted view works out its own from the slots that it sees.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, Table, and_, bindparam, case, func, or_, select

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.prefix import POSITION, Prefix, batched, indexed, lookup, ours
from claimledger.ledger.db.schema import conflicts, entries, rectangles
from claimledger.ledger.tables.claims import slots_by, slots_written_since
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.ledger.tables.slot_history import SlotHistory, histories
from claimledger.ledger.tables.slots import read_slots, timelines_of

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

    def admits(self, subject_key: str, start: int, end: int) -> bool:
        is_then = self.valid_at is None or start <= self.valid_at < end
        return is_then and (self.subject_keys is None or subject_key in self.subject_keys)

    def candidates(self, prefix: Prefix) -> set[SlotKey]:
        """The slots that have ever had a claim, and may have a row that it wants."""
        if self.subject_keys is not None:
            keys = slots_by(
                prefix, "subject_key", judgements_reaching(prefix, self.subject_keys)[1]
            )
            return {key for key in keys if self.predicate in (None, key.predicate)}
        if self.predicate is not None:
            return slots_by(prefix, "predicate", [self.predicate])
        return slots_written_since(prefix, 0)


class ConflictRow(NamedTuple):
    """A conflict, with the positions over which it stood so. `continued` says that it then changed,
    and did not close.
    """

    subject_key: str
    predicate: str
    id: bytes
    known_from: int
    known_to: int | None
    continued: bool
    closed_at: int | None


def _derived(prefix: Prefix, wanted: Filter) -> Iterator[tuple[SlotKey, Timeline]]:
    for batch in batched(sorted(wanted.candidates(prefix)), 500):
        for line in timelines_of(read_slots(prefix, batch).values()):
            yield SlotKey(line.entity.key, line.predicate.name), line


def _statuses(prefix: Prefix, wanted: Filter) -> dict[SlotKey, set[str]]:
    """The statuses of the rectangles that a restricted view would have stored, by slot."""
    found: dict[SlotKey, set[str]] = defaultdict(set)
    for key, line in _derived(prefix, wanted):
        for shape in line.rectangles():
            if wanted.admits(key.subject_key, shape.valid_from, shape.valid_to):
                found[key].add(shape.status)
    return found


def slots_in_view(prefix: Prefix, wanted: Filter, *, in_conflict: bool = False) -> list[SlotKey]:
    """The slots in which something holds, or in which there is a conflict."""
    if prefix.is_restricted and in_conflict:
        return sorted(
            {
                key
                for key, line in _derived(prefix, wanted)
                if any(wanted.admits(key.subject_key, *it.interval) for it in line.conflicts)
            }
        )
    if prefix.is_restricted:
        return sorted(_statuses(prefix, wanted))
    table = conflicts if in_conflict else rectangles
    query: Select[Any] = (
        select(table.c.subject_key, table.c.predicate).where(_known(table)).distinct()
    )
    return sorted(map(SlotKey._make, prefix.run(wanted.narrow(query, table))))


def status_counts(prefix: Prefix, valid_at: int) -> dict[str, int]:
    """How many slots have each status at `valid_at`. A slot counts under its gravest status."""
    if prefix.is_restricted:
        each = _statuses(prefix, Filter(valid_at)).values()
        return dict(sorted(Counter(min(it, key=_GRAVEST_FIRST.index) for it in each).items()))
    rank = case({status: n for n, status in enumerate(_GRAVEST_FIRST)}, value=rectangles.c.status)
    ranks = select(func.min(rank).label("rank")).where(_known(rectangles))
    ranks = ranks.group_by(rectangles.c.subject_key, rectangles.c.predicate)
    found = Filter(valid_at).narrow(ranks, rectangles).subquery()
    rows = prefix.run(select(found.c.rank, func.count()).group_by(found.c.rank))
    return dict(sorted((_GRAVEST_FIRST[row[0]], row[-1]) for row in rows))


def slots_changed_since(prefix: Prefix, position: int, wanted: Filter) -> set[SlotKey]:
    """Of the wanted slots, at least those with a rectangle opened or closed after `position`."""
    if prefix.is_restricted:
        return wanted.candidates(prefix)
    stamps = (rectangles.c.known_from, rectangles.c.known_to)
    changed = or_(*(and_(stamp > position, stamp <= POSITION) for stamp in stamps))
    query = select(rectangles.c.subject_key, rectangles.c.predicate).where(changed).distinct()
    return set(map(SlotKey._make, prefix.run(wanted.narrow(query, rectangles))))


_HISTORY: Select[Any] = select(
    *conflicts.c[ConflictRow._fields[:-1]],
    lookup(entries.c.recorded_at, entries, conflicts.c.known_to),
).where(conflicts.c.known_from <= POSITION)
_BY_ID = _HISTORY.where(
    indexed(conflicts), conflicts.c.id.between(bindparam("least"), bindparam("most"))
)
_OPENING = (
    select(conflicts.c.opened, lookup(entries.c.recorded_at, entries, conflicts.c.opened))
    .where(indexed(conflicts), conflicts.c.id == bindparam("id"))
    .where(conflicts.c.known_from <= POSITION)
    .order_by(conflicts.c.known_from.desc())
    .limit(1)
)


def opening(prefix: Prefix, key: SlotKey, conflict_id: str) -> tuple[int, int] | None:
    """The position and the time at which a conflict in this slot opened, if a write opened it."""
    raw = bytes.fromhex(conflict_id)
    if not prefix.is_restricted:
        return next(map(tuple, prefix.run(_OPENING, id=raw)), None)
    history = SlotHistory(prefix, key)
    position = history.opening(raw)
    return (position, history.writes[position]) if position else None


def conflicts_by_id(prefix: Prefix, least: bytes, most: bytes) -> list[ConflictRow]:
    """The conflicts, open or not, with an id in this range, newest first."""
    if prefix.is_restricted:
        keys = {
            key
            for key, line in _derived(prefix, Filter())
            if any(least <= bytes.fromhex(it.id) <= most for it in line.conflicts)
        }
        # The past of every slot is read only to say what became of one that is not open.
        past = _past_conflicts(prefix, keys or Filter().candidates(prefix), Filter())
        rows = [row for row in past if least <= row.id <= most]
    else:
        rows = list(map(ConflictRow._make, prefix.run(_BY_ID, least=least, most=most)))
    return sorted(rows, key=lambda row: (-row.known_from, row.id, row.subject_key))


def closed_conflicts(prefix: Prefix, wanted: Filter, since: int = 0) -> Iterator[ConflictRow]:
    """The last row of each conflict that closed after `since`."""
    if prefix.is_restricted:
        past = _past_conflicts(prefix, wanted.candidates(prefix), wanted, since)
        rows = [row for row in past if (row.known_to or 0) > since and not row.continued]
    else:
        closed = and_(conflicts.c.known_to > since, conflicts.c.known_to <= POSITION)
        query = wanted.narrow(_HISTORY.where(closed, ~conflicts.c.continued), conflicts)
        rows = list(map(ConflictRow._make, prefix.run(query)))
    rows.sort(key=lambda row: (row.known_to, row.subject_key, row.id))
    # A conflict over a unique value has a row under each holder.
    return iter({(row.known_to, row.id): row for row in rows}.values())


def _past_conflicts(
    prefix: Prefix, keys: Collection[SlotKey], wanted: Filter, since: int = 0
) -> Iterator[ConflictRow]:
    """The rows that a restricted view would have stored, of the slots changed after `since`."""
    for predicate, history in histories(prefix, keys):
        has_changed = max(history.writes, default=0) > since
        for conflict, start, end, continued in history.tenures() if has_changed else ():
            if wanted.admits(conflict.subject_key, *conflict.interval):
                place = (conflict.subject_key, predicate, conflict.id)
                yield ConflictRow(*place, start, end, continued, history.writes.get(end or 0))

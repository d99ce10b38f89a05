"""Reading the materialised view: rectangles, and the conflicts among them.

A row is true over an interval of valid time, as known over an interval of positions. The rows are
of the whole ledger. So a restricted view works out each of its slots from the claims, as any view
does a crowded one, and is given what the rows would have said.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Executable,
    Select,
    Table,
    and_,
    bindparam,
    case,
    func,
    or_,
    select,
    text,
)

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.prefix import POSITION, Prefix, batched, indexed, lookup, ours
from claimledger.ledger.db.schema import CROWDED, IS_CROWDED, conflicts, entries, rectangles
from claimledger.ledger.tables import crowds, slot_history
from claimledger.ledger.tables.claims import slots_by, slots_written_since
from claimledger.ledger.tables.judgements import judged_among, judgements_reaching
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.model.time import Interval

# A slot has the first of these that any of its values has.
_GRAVEST_FIRST = ("contested", "decided", "uncertain", "supported", "refuted")
_MARKERS = select(rectangles.c.subject_key, rectangles.c.predicate).where(
    indexed(rectangles), text(IS_CROWDED), rectangles.c.known_from <= POSITION
)


def known(table: Table) -> ColumnElement[bool]:
    """The condition that a rectangle or a stored conflict is open at the position."""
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


class ConflictRow(NamedTuple):
    """A conflict, with the positions over which it stood so.

    `continued` says that it then changed, and did not close.
    """

    subject_key: str
    predicate: str
    id: bytes
    known_from: int
    known_to: int | None
    continued: bool
    closed_at: int | None


def slots_in_view(prefix: Prefix, wanted: Filter, *, in_conflict: bool = False) -> list[SlotKey]:
    """The slots in which something holds, or in which there is a conflict."""
    table, unstored = conflicts if in_conflict else rectangles, _unstored(prefix, wanted)
    query = select(table.c.subject_key, table.c.predicate).where(known(table)).distinct()
    found = set(map(SlotKey._make, _stored(prefix, wanted.narrow(query, table)))) - unstored
    for key, line in _timelines(prefix, unstored):
        intervals = [it.interval for it in line.conflicts] if in_conflict else line.rectangles()
        if any(wanted.admits(key.subject_key, *each[:2]) for each in intervals):
            found.add(key)
    return sorted(found)


def stored_conflicts(prefix: Prefix, wanted: Filter) -> list[tuple[SlotKey, str, int]]:
    """The slot, the id and the position of opening of each open conflict that has a row."""
    query = select(*conflicts.c["subject_key", "predicate", "id", "opened"]).where(known(conflicts))
    rows = _stored(prefix, wanted.narrow(query, conflicts))
    return [(SlotKey(subject, name), raw.hex(), opened) for subject, name, raw, opened in rows]


def status_counts(
    prefix: Prefix,
    valid_at: int,
    unstored: Collection[SlotKey],
    told: Iterable[tuple[SlotKey, str]],
) -> dict[str, int]:
    """How many slots have each status at `valid_at`. A slot counts under its gravest status.

    Of those that are not stored, it loads the `unstored`, and is `told` the statuses in the rest.
    """
    wanted = Filter(valid_at)
    rank = case({status: n for n, status in enumerate(_GRAVEST_FIRST)}, value=rectangles.c.status)
    ranks = select(func.min(rank).label("rank"))
    ranks = ranks.where(known(rectangles), rectangles.c.status != CROWDED)
    ranks = ranks.group_by(rectangles.c.subject_key, rectangles.c.predicate)
    found = wanted.narrow(ranks, rectangles).subquery()
    rows = _stored(prefix, select(found.c.rank, func.count()).group_by(found.c.rank))
    counts = Counter({_GRAVEST_FIRST[row[0]]: row[-1] for row in rows})
    statuses: dict[SlotKey, set[str]] = defaultdict(set)
    for key, status in told:
        statuses[key].add(status)
    for key, line in _timelines(prefix, unstored):
        statuses[key] |= {it.status for it in line.rectangles() if wanted.admits("", *it[:2])}
    counts.update(min(each, key=_GRAVEST_FIRST.index) for each in statuses.values() if each)
    return dict(sorted(counts.items()))


def slots_changed_since(prefix: Prefix, position: int, wanted: Filter) -> set[SlotKey]:
    """The wanted slots with a rectangle opened or closed after `position`, and maybe others.

    Of linked names it has exactly those, since they decide where a diff lists their slot.
    """
    stamps = (rectangles.c.known_from, rectangles.c.known_to)
    changed = or_(*(and_(stamp > position, stamp <= POSITION) for stamp in stamps))
    query = select(rectangles.c.subject_key, rectangles.c.predicate).where(changed).distinct()
    found = set(map(SlotKey._make, _stored(prefix, wanted.narrow(query, rectangles))))
    unstored = _unstored(prefix, wanted)
    judged = judged_among(prefix, {key.subject_key for key in unstored})
    linked = {key for key in unstored if key.subject_key in judged}
    found = (found | unstored) - linked
    for predicate, history in slot_history.histories(prefix, linked):
        found |= {SlotKey(name, predicate) for name in history.changed_since(position)}
    return found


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


class Openings:
    """Finds when the conflicts of one prefix opened, reading no slot's past twice.

    It is quickest for those that hold at `valid_at`.
    """

    def __init__(self, prefix: Prefix, valid_at: int) -> None:
        self._prefix, self._moment = prefix, Interval(valid_at, valid_at + 1)
        self._histories: dict[SlotKey, slot_history.SlotHistory] = {}

    def of(self, key: SlotKey, conflict_id: str) -> tuple[int, int] | None:
        """The position and the time at which a slot's conflict opened, if a write opened it."""
        prefix, raw = self._prefix, bytes.fromhex(conflict_id)
        if is_stored(prefix, key):
            return next(map(tuple, prefix.run(_OPENING, id=raw)), None)
        if key not in self._histories:
            self._histories[key] = slot_history.SlotHistory(prefix, key)
        position = self._histories[key].opening(raw, self._moment)
        return (position, self._histories[key].writes[position]) if position else None


def is_stored(prefix: Prefix, key: SlotKey) -> bool:
    """Whether the materialised view has a slot as this prefix sees it."""
    if not prefix.has_scopes:
        return True
    return not (prefix.is_restricted or crowds.marked(prefix, key.predicate, [key.subject_key]))


def conflicts_by_id(prefix: Prefix, least: bytes, most: bytes) -> list[ConflictRow]:
    """The conflicts, open or not, with an id in this range, newest first."""
    unstored = _unstored(prefix, Filter())
    stored = map(ConflictRow._make, _stored(prefix, _BY_ID, least=least, most=most))
    rows = [row for row in stored if row[:2] not in unstored]
    having = {
        key
        for key, line in _timelines(prefix, unstored)
        if any(least <= bytes.fromhex(it.id) <= most for it in line.conflicts)
    }
    # The past of every slot is read only to say what became of a conflict that is not open.
    keys, since = (having, prefix.position) if having or rows else (unstored, 0)
    past = _past_conflicts(prefix, keys, Filter(), since)
    rows += [row for row in past if least <= row.id <= most]
    return sorted(rows, key=lambda row: (-row.known_from, row.id, row.subject_key))


def closed_conflicts(prefix: Prefix, wanted: Filter, since: int = 0) -> Iterator[ConflictRow]:
    """The last row of each conflict that closed after `since`."""
    unstored = _unstored(prefix, wanted)
    closed = and_(conflicts.c.known_to > since, conflicts.c.known_to <= POSITION)
    query = wanted.narrow(_HISTORY.where(closed, ~conflicts.c.continued), conflicts)
    rows = [ConflictRow._make(row) for row in _stored(prefix, query) if row[:2] not in unstored]
    past = _past_conflicts(prefix, unstored, wanted, since)
    rows += [row for row in past if row.known_to and not row.continued]
    rows.sort(key=lambda row: (row.known_to, row.subject_key, row.id))
    # A conflict over a unique value has a row under each holder.
    return iter({(row.known_to, row.id): row for row in rows}.values())


def unstored_slots(prefix: Prefix) -> set[SlotKey]:
    """The slots that the materialised view does not have."""
    return _unstored(prefix, Filter())


def with_linked(prefix: Prefix, keys: set[SlotKey]) -> set[SlotKey]:
    """These slots, under each name that was ever linked to their subjects too."""
    judged = judged_among(prefix, {key.subject_key for key in keys})
    linked = {name: judgements_reaching(prefix, [name])[1] for name in judged}
    return keys | {
        SlotKey(it, predicate) for name, predicate in keys for it in linked.get(name, ())
    }


def _stored(prefix: Prefix, query: Executable, **given: object) -> list[Any]:
    return [] if prefix.is_restricted else list(prefix.run(query, **given))


def _unstored(prefix: Prefix, wanted: Filter) -> set[SlotKey]:
    """The slots that may be wanted, and that the materialised view does not have."""
    if not prefix.has_scopes:
        return set()
    names = wanted.subject_keys
    ever = None if names is None else judgements_reaching(prefix, names)[1]
    if not prefix.is_restricted:
        keys = set(map(SlotKey._make, prefix.run(_MARKERS)))
    elif ever is not None:
        keys = slots_by(prefix, "subject_key", ever)
    elif wanted.predicate is not None:
        keys = slots_by(prefix, "predicate", [wanted.predicate])
    else:
        keys = slots_written_since(prefix, 0)
    return {
        key
        for key in keys
        if wanted.predicate in (None, key.predicate) and (ever is None or key.subject_key in ever)
    }


def _timelines(prefix: Prefix, keys: Collection[SlotKey]) -> Iterator[tuple[SlotKey, Timeline]]:
    """The timelines of these slots, each with the key that its rows would have."""
    for batch in batched(sorted(keys), 500):
        for line in timelines_of(read_slots(prefix, batch).values()):
            yield SlotKey(line.entity.key, line.predicate.name), line


def _past_conflicts(
    prefix: Prefix, keys: Collection[SlotKey], wanted: Filter, since: int
) -> Iterator[ConflictRow]:
    """The rows that these slots' conflicts would have, but for those closed by `since`."""
    for predicate, history in slot_history.histories(prefix, keys):
        for conflict, start, end, continued in history.tenures(since):
            if wanted.admits(conflict.subject_key, *conflict.interval):
                place = (conflict.subject_key, predicate, conflict.id)
                yield ConflictRow(*place, start, end, continued, history.writes.get(end or 0))

"""Keeping the materialised view: a write closes the rows that it makes untrue, and opens others.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Select, Table, bindparam, or_, select

from claimledger.algebra.holdings import have_same_rules
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.algebra.successions import has_successions, rectangles_of
from claimledger.algebra.timeline import Rectangle, Timeline
from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, ours
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.tables.claim_rows import read_terms
from claimledger.ledger.tables.crowds import MARKER, crowded, marked
from claimledger.ledger.tables.slots import (
    Outline,
    by_predicate,
    read_outline,
    read_slots,
    sharing_values,
    timelines_of,
)
from claimledger.ledger.write.last_readings import Tail, read_tail
from claimledger.ledger.write.partial_refresh import is_large, read_portion
from claimledger.model.formats import FIRST


class _StoredConflict(NamedTuple):
    """A conflict as `schema.conflicts` has it, less its predicate and its history."""

    subject_key: str
    valid_from: int
    valid_to: int
    id: bytes
    lineage: bytes

    def overlaps(self, other: "_StoredConflict") -> bool:
        return self.valid_from < other.valid_to and other.valid_from < self.valid_to


class _Content(NamedTuple):
    """The rectangles and conflicts computed for some slots of one predicate.

    A shape is a subject's key, and then the fields of a `Rectangle`. It is a plain tuple, since a
    large write makes very many.
    """

    shapes: set[Row]
    conflicts: set[_StoredConflict]

    @classmethod
    def of(cls, slots: Iterable[Slot]) -> "_Content":
        return cls.of_timelines(timelines_of(slots))

    @classmethod
    def of_timelines(cls, timelines: Iterable[Timeline]) -> "_Content":
        content = cls(set(), set())
        for timeline in timelines:
            key, shapes = timeline.entity.key, timeline.rectangles()
            content.shapes.update([(key, *shape) for shape in shapes])
            if any(shape.status in ("contested", "decided") for shape in shapes):
                content.conflicts.update(
                    _StoredConflict(key, *c.interval, bytes.fromhex(c.id), bytes.fromhex(c.lineage))
                    for c in timeline.conflicts
                )
        return content

    def without(self, other: "_Content") -> "_Content":
        return _Content(self.shapes - other.shapes, self.conflicts - other.conflicts)


def _held(table: Table, *columns: str) -> Select[Any]:
    """A query for the rows that were open when the write began.

    It also finds rows that have closed since, because `verify` replays the write long afterwards.
    """
    return select(*table.c["subject_key", *columns]).where(
        ours(table),
        table.c.subject_key.in_(AMONG),
        table.c.predicate == bindparam("predicate"),
        table.c.known_from + 0 < POSITION,
        or_(table.c.known_to.is_(None), table.c.known_to >= POSITION),
    )


_SHAPES = _held(schema.rectangles, *Rectangle._fields, "known_from")
_CONFLICTS = _held(schema.conflicts, *_StoredConflict._fields[1:], "known_from", "opened")
_ALL_SHAPES, _ALL_CONFLICTS = Prepared(_SHAPES), Prepared(_CONFLICTS)
_LATE_SHAPES = Prepared(
    _SHAPES.where(
        schema.rectangles.c.valid_from >= bindparam("first"),
        schema.rectangles.c.valid_to > bindparam("since"),
    )
)
_LATE_CONFLICTS = Prepared(_CONFLICTS.where(schema.conflicts.c.valid_from >= bindparam("since")))
_ONE_SHAPE = Prepared(
    _SHAPES.where(
        *(schema.rectangles.c[name] == bindparam(name) for name in ("valid_from", "claim"))
    )
)
_ONE_CONFLICT = Prepared(
    _CONFLICTS.where(
        *(schema.conflicts.c[name] == bindparam(name) for name in ("valid_from", "id"))
    )
)


def refresh(prefix: Prefix, keys: Collection[SlotKey], grown: Mapping[SlotKey, list[int]]) -> None:
    """Update these slots' stored rectangles and conflicts, for the write that ends at `prefix`.

    `grown` maps a slot that only gained claims to their entry numbers. Such a slot can often be
    refreshed in part.
    """
    crowds = {
        SlotKey(key, name)
        for name, subject_keys in (by_predicate(keys) if prefix.has_scopes else ())
        for key in crowded(prefix, name, subject_keys)
    }
    rest = [
        key
        for key in keys
        if key in crowds or key not in grown or not _refresh_portion(prefix, key, grown[key])
    ]
    done: set[SlotKey] = set()
    for name, subject_keys in by_predicate(rest):
        outline = read_outline(prefix, name)
        if outline.predicate.unique:  # a value given to one subject bears on all that have it
            slots = read_slots(prefix, [SlotKey(key, name) for key in subject_keys]).values()
            subject_keys = sorted({*subject_keys, *sharing_values(prefix, slots)})
            crowds.update(SlotKey(key, name) for key in crowded(prefix, name, subject_keys))
        if done:
            subject_keys = [key for key in subject_keys if (key, name) not in done]
        subject_keys = [key for key in subject_keys if (key, name) not in crowds]
        if not subject_keys:
            continue
        names, wanted = _derive(prefix, outline, subject_keys)
        if outline.any_judged or outline.predicate.unique:  # then a later batch may name them too
            done.update(SlotKey(key, name) for key in names)
        shapes = prefix.fetch_among(_ALL_SHAPES, names, predicate=name)
        conflicts = prefix.fetch_among(_ALL_CONFLICTS, names, predicate=name) if shapes else []
        _update_rectangles(prefix, name, shapes, wanted.shapes)
        _update_conflicts(prefix, name, conflicts, wanted.conflicts)
    for name, subject_keys in by_predicate(crowds):
        _mark(prefix, name, subject_keys)


def _mark(prefix: Prefix, predicate: str, subject_keys: list[str]) -> None:
    """Put a marker in place of the rows of each of these crowded slots that has none yet."""
    names = set(subject_keys) - marked(prefix.at(prefix.position - 1), predicate, subject_keys)
    shapes = prefix.fetch_among(_ALL_SHAPES, names, predicate=predicate)
    _update_rectangles(prefix, predicate, shapes, {(name, *MARKER) for name in names})
    conflicts = prefix.fetch_among(_ALL_CONFLICTS, names, predicate=predicate)
    _update_conflicts(prefix, predicate, conflicts, set())


def _derive(prefix: Prefix, outline: Outline, keys: list[str]) -> tuple[set[str], _Content]:
    """Compute the rectangles and conflicts that these subjects should now have under a predicate.

    Returns the subjects' keys with those of all linked names, and then that content.
    """
    name, rest, shapes = outline.predicate.name, set(keys), []
    if has_successions(outline.predicate) and have_same_rules(prefix.version, FIRST):
        for key, terms in read_terms(prefix, name, keys, any_judged=outline.any_judged):
            if found := rectangles_of(terms):
                shapes += [(key, *shape) for shape in found]
                rest.remove(key)
    slots = read_slots(prefix, [SlotKey(key, name) for key in rest]).values()
    content = _Content.of(slots)
    content.shapes.update(shapes)
    return {*keys, *(key for slot in slots for key in slot.subject_keys)}, content


def _refresh_portion(prefix: Prefix, key: SlotKey, added: list[int]) -> bool:
    """Refresh a large slot by loading only the portion that the added claims can affect.

    Returns False, having changed nothing, if the whole slot must be refreshed.
    """
    if not is_large(prefix, key):
        return False
    outline = read_outline(prefix, key.predicate)
    if outline.predicate.sampled:
        if tail := read_tail(prefix, key, outline, added):
            _refresh_tail(prefix, key, tail)
        return tail is not None
    portion = read_portion(prefix, key, outline.predicate, added)
    if portion is None:
        return False
    before, after = _Content.of([portion.before]), _Content.of([portion.after])
    stale, fresh = before.without(after), after.without(before)
    if any(valid_to > portion.until for _, _, valid_to, *_ in stale.shapes | fresh.shapes):
        return False
    names, name = [key.subject_key], key.predicate
    shapes = [
        row
        for shape in stale.shapes
        for _, start, _, claim, *_ in [shape]
        for row in prefix.fetch_among(
            _ONE_SHAPE, names, predicate=name, valid_from=start, claim=claim
        )
        if row[:-1] == shape
    ]
    conflicts = [
        row
        for each in stale.conflicts
        for row in prefix.fetch_among(
            _ONE_CONFLICT, names, predicate=name, valid_from=each.valid_from, id=each.id
        )
    ]
    # A row that is not as the portion would have it is shaped by some claim outside.
    if (len(shapes), len(conflicts)) != (len(stale.shapes), len(stale.conflicts)):
        return False
    _update_rectangles(prefix, name, shapes, fresh.shapes)
    _update_conflicts(prefix, name, conflicts, fresh.conflicts)
    return True


def _refresh_tail(prefix: Prefix, key: SlotKey, tail: Tail) -> None:
    """Replace a slot's rows from the tail's start on. A rectangle across it keeps its own start."""
    names, name, since = [key.subject_key], key.predicate, tail.since
    shapes = prefix.fetch_among(_LATE_SHAPES, names, predicate=name, since=since, first=tail.first)
    conflicts = prefix.fetch_among(_LATE_CONFLICTS, names, predicate=name, since=since)
    began = {(claim, negated): start for _, start, _, claim, negated, *_ in shapes if start < since}
    content = _Content.of_timelines(tail.timelines)
    wanted: set[Row] = {
        (
            subject,
            began.get((claim, negated), since) if start == since else start,
            end,
            claim,
            negated,
            *how,
        )
        for subject, start, end, claim, negated, *how in content.shapes
    }
    _update_rectangles(prefix, name, shapes, wanted)
    _update_conflicts(prefix, name, conflicts, content.conflicts)


def _update_rectangles(prefix: Prefix, predicate: str, held: list[Row], wanted: set[Row]) -> None:
    """Close the `held` rectangles that are not `wanted`, and open the wanted that are not held."""
    ledger_id, now = prefix.ledger_id, prefix.position
    stale = [
        (
            ledger_id,
            key,
            predicate,
            start,
            claim,
            bool(negated),
            since,
            None,
            end,
            bool(sure),
            status,
        )
        for key, start, end, claim, negated, sure, status, since in held
        if (key, start, end, claim, negated, sure, status) not in wanted
    ]
    prefix.amend(schema.rectangles, stale, known_to=now)
    fresh = [
        (ledger_id, key, predicate, start, claim, negated, now, None, end, sure, status)
        for key, start, end, claim, negated, sure, status in wanted - {row[:-1] for row in held}
    ]
    prefix.load(schema.rectangles, sorted(fresh))


def _update_conflicts(
    prefix: Prefix, predicate: str, held: list[Row], wanted: set[_StoredConflict]
) -> None:
    """Close the `held` conflicts that are not `wanted`, and open the wanted that are not held.

    A new conflict continues a closed one that had the same sides at some of the same time.
    """
    if not held and not wanted:
        return

    def row(conflict: _StoredConflict, since: int, opened: int) -> Row:
        key, start, end, own_id, lineage = conflict
        place = (prefix.ledger_id, key, predicate, start, own_id, since)
        return (*place, None, lineage, end, opened, False)

    stamps = {_StoredConflict._make(each[:-2]): each[-2:] for each in held}
    stale = stamps.keys() - wanted
    lineages = defaultdict(list)
    for conflict in stale:
        lineages[conflict.lineage].append(conflict)
    continued, fresh = set(), []
    for conflict in sorted(wanted - stamps.keys()):
        earlier = list(filter(conflict.overlaps, lineages[conflict.lineage]))
        continued.update(earlier)
        opened = min((stamps[each][-1] for each in earlier), default=prefix.position)
        fresh.append(row(conflict, prefix.position, opened))
    for closing, goes_on in ((continued, True), (stale - continued, False)):
        rows = [row(each, *stamps[each]) for each in closing]
        prefix.amend(schema.conflicts, rows, known_to=prefix.position, continued=goes_on)
    prefix.load(schema.conflicts, fresh)

"""Keeping the materialised view: a write closes the rows that it makes untrue, and opens others.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Select, Table, bindparam, or_, select

from claimledger.algebra.holdings import have_same_rules
from claimledger.algebra.piles import PiledConflict
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.algebra.successions import Term, has_successions, rectangles_of
from claimledger.algebra.timeline import Rectangle, TimedConflict, Timeline
from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, ours
from claimledger.ledger.db.prepared import Asked, Prepared, Row
from claimledger.ledger.tables.claim_rows import ask_terms, read_terms
from claimledger.ledger.tables.crowds import MARKER, crowded, marked
from claimledger.ledger.tables.judgements import judged_among
from claimledger.ledger.tables.slots import (
    Outline,
    by_predicate,
    read_outline,
    read_slots,
    sharing_values,
    timelines_of,
)
from claimledger.ledger.write import partial_refresh
from claimledger.ledger.write.last_readings import Tail, read_sightings, read_tail
from claimledger.ledger.write.partial_refresh import Portion, read_portion
from claimledger.ledger.write.piles import Growth, grow_afresh, grow_kept
from claimledger.model.formats import FIRST


class _StoredConflict(NamedTuple):
    """A conflict as `schema.conflicts` has it, less its predicate and its history."""

    subject_key: str
    valid_from: int
    valid_to: int
    id: bytes
    lineage: bytes

    @classmethod
    def of(cls, subject_key: str, it: TimedConflict | PiledConflict) -> "_StoredConflict":
        return cls(subject_key, *it.interval, bytes.fromhex(it.id), bytes.fromhex(it.lineage))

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
                content.conflicts.update(_StoredConflict.of(key, it) for it in timeline.conflicts)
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
    most = partial_refresh.SMALL
    asked = {key: ask_terms(prefix, key, most + 1) for key in grown}
    crowds = {
        SlotKey(key, name)
        for name, subject_keys in (by_predicate(keys) if prefix.has_scopes else ())
        for key in crowded(prefix, name, subject_keys, grown)
    }
    small: dict[SlotKey, list[Term]] = {}
    refreshed = set()
    for key, terms in [(key, ask()) for key, ask in asked.items()]:
        if len(terms) <= most:
            small[key] = terms
        elif key not in crowds and _refresh_large(prefix, key, grown[key], terms):
            refreshed.add(key)
    rest = [key for key in keys if key not in refreshed]
    done: set[SlotKey] = set()
    for name, subject_keys in by_predicate(rest):
        outline = read_outline(prefix, name)
        if outline.predicate.unique:  # a value given to one subject bears on all that have it
            slots = read_slots(prefix, [SlotKey(key, name) for key in subject_keys]).values()
            subject_keys = sorted({*subject_keys, *sharing_values(prefix, slots)})
            crowds.update(SlotKey(key, name) for key in crowded(prefix, name, subject_keys, grown))
        if done:
            subject_keys = [key for key in subject_keys if (key, name) not in done]
        subject_keys = [key for key in subject_keys if (key, name) not in crowds]
        if not subject_keys:
            continue
        # Asked first, so that they share a round trip with whatever else is needed.
        held = _ask_held(prefix, name, subject_keys)
        names, wanted = _derive(prefix, outline, subject_keys, small)
        if outline.any_judged or outline.predicate.unique:  # then a later batch may name them too
            done.update(SlotKey(key, name) for key in names)
        linked = _ask_held(prefix, name, names.difference(subject_keys))
        shapes, conflicts = (own() + theirs() for own, theirs in zip(held, linked, strict=True))
        _update_rectangles(prefix, name, shapes, wanted.shapes)
        _update_conflicts(prefix, name, conflicts, wanted.conflicts)
    for name, subject_keys in by_predicate(crowds):
        _mark(prefix, name, subject_keys)


def _ask_held(prefix: Prefix, predicate: str, subject_keys: Collection[str]) -> list[Asked]:
    """Ask for the rectangles, and the conflicts, that these slots had when the write began."""
    queries = (_ALL_SHAPES, _ALL_CONFLICTS)
    return [prefix.ask_among(query, subject_keys, predicate=predicate) for query in queries]


def _mark(prefix: Prefix, predicate: str, subject_keys: list[str]) -> None:
    """Put a marker in place of the rows of each of these crowded slots that has none yet."""
    names = set(subject_keys) - marked(prefix.at(prefix.position - 1), predicate, subject_keys)
    shapes, conflicts = _ask_held(prefix, predicate, names)
    _update_rectangles(prefix, predicate, shapes(), {(name, *MARKER) for name in names})
    _update_conflicts(prefix, predicate, conflicts(), set())


def _derive(
    prefix: Prefix, outline: Outline, keys: list[str], at_hand: Mapping[SlotKey, list[Term]]
) -> tuple[set[str], _Content]:
    """Compute the rectangles and conflicts that these subjects should now have under a predicate.

    Returns the subjects' keys with those of all linked names, and then that content. The terms of
    some slots may be `at_hand`.
    """
    name, rest, shapes = outline.predicate.name, set(keys), []
    if has_successions(outline.predicate) and have_same_rules(prefix.version, FIRST):
        for key, terms in _unjudged_terms(prefix, outline, keys, at_hand).items():
            if found := rectangles_of(terms):
                shapes += [(key, *shape) for shape in found]
                rest.remove(key)
    slots = read_slots(prefix, [SlotKey(key, name) for key in rest]).values()
    content = _Content.of(slots)
    content.shapes.update(shapes)
    return {*keys, *(key for slot in slots for key in slot.subject_keys)}, content


def _unjudged_terms(
    prefix: Prefix, outline: Outline, keys: list[str], at_hand: Mapping[SlotKey, list[Term]]
) -> dict[str, list[Term]]:
    """The terms of each subject, unless it or one of its values is in an identity judgement."""
    name = outline.predicate.name
    found = {key: it for key in keys if at_hand and (it := at_hand.get(SlotKey(key, name)))}
    found |= read_terms(prefix, name, [key for key in keys if key not in found])
    if not outline.any_judged:
        return found
    names = {key: {key, *(str(term[3]) for term in terms)} for key, terms in found.items()}
    judged = judged_among(prefix, set().union(*names.values()))
    return {key: terms for key, terms in found.items() if judged.isdisjoint(names[key])}


def _refresh_large(prefix: Prefix, key: SlotKey, added: list[int], some: list[Term]) -> bool:
    """Refresh a large slot, given `some` of its terms, in just what the added claims can affect.

    Returns False, having changed nothing, if the whole slot must be refreshed.
    """
    outline = read_outline(prefix, key.predicate)
    part: Growth | Tail | None
    if outline.predicate.sampled:
        part = read_tail(prefix, key, outline, added)
    elif not (part := grow_kept(prefix, key, outline, added)):
        portion = read_portion(prefix, key, outline.predicate, added)
        if portion and _refresh_portion(prefix, key, portion):
            return True
        part = grow_afresh(prefix, key, outline, added, [term[2] for term in some])
        part = part or read_sightings(prefix, key, outline, added)
    if isinstance(part, Growth):
        _refresh_pile(prefix, key, part)
    elif part:
        _refresh_tail(prefix, key, part)
    return part is not None


def _refresh_portion(prefix: Prefix, key: SlotKey, portion: Portion) -> bool:
    before, after = _Content.of([portion.before]), _Content.of([portion.after])
    stale, fresh = before.without(after), after.without(before)
    if any(valid_to > portion.until for _, _, valid_to, *_ in stale.shapes | fresh.shapes):
        return False
    names, name = [key.subject_key], key.predicate
    asked = [
        prefix.ask_among(_ONE_CONFLICT, names, predicate=name, valid_from=it.valid_from, id=it.id)
        for it in stale.conflicts
    ]
    shapes, conflicts = _rows_of(prefix, key, stale.shapes), [it for rows in asked for it in rows()]
    # A row that is not as the portion would have it is shaped by some claim outside.
    if (len(shapes), len(conflicts)) != (len(stale.shapes), len(stale.conflicts)):
        return False
    _update_rectangles(prefix, name, shapes, fresh.shapes)
    _update_conflicts(prefix, name, conflicts, fresh.conflicts)
    return True


def _refresh_pile(prefix: Prefix, key: SlotKey, growth: Growth) -> None:
    subject, name = key
    conflicts = prefix.ask_among(_LATE_CONFLICTS, [subject], predicate=name, since=growth.since)
    before, after = (
        {(subject, *it) for it in line.rectangles()} for line in (growth.before, growth.after)
    )
    _update_rectangles(prefix, name, _rows_of(prefix, key, before - after), after - before)
    wanted = {_StoredConflict.of(subject, conflict) for conflict in growth.conflicts}
    _update_conflicts(prefix, name, conflicts(), wanted)


def _rows_of(prefix: Prefix, key: SlotKey, shapes: set[Row]) -> list[Row]:
    """The rows of those of a slot's shapes that were open when the write began."""
    names, name = [key.subject_key], key.predicate
    asked = [
        prefix.ask_among(_ONE_SHAPE, names, predicate=name, valid_from=start, claim=claim)
        for start, claim in {(start, claim) for _, start, _, claim, *_ in shapes}
    ]
    return [row for rows in asked for row in rows() if row[:-1] in shapes]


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

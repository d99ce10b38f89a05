"""Works out a slot's past from its claims, by reading it at each write that may have changed it.

The materialised view has that ready, but not for a restricted view, nor of a crowded slot.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import Text, bindparam, select, text

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, lookup, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import MARKED, claims, rulings, sources, trusts
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.ledger.log.positions import end_of_first_format, ends_of_writes
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.definitions import ever_logged
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.model.names import name_key
from claimledger.model.time import ALL_TIME, Interval

# Each step back reads the slot again, so the steps times the slot's writes are kept within this.
_MOST_WORK = 10_000

_PREDICATE = bindparam("predicate", type_=Text)
_OF_SUBJECTS = (indexed(claims), written(claims), claims.c.subject_key.in_(AMONG))
_CLAIMS = Prepared(
    select(*claims.c["number", "retracted", "value_key"])
    .add_columns(*(lookup(it, sources, claims.c.source) for it in sources.c["name", "snapshot"]))
    .where(*_OF_SUBJECTS, claims.c.predicate == _PREDICATE)
)
_MARKED = Prepared(select(*claims.c["number", "retracted"]).where(*_OF_SUBJECTS, text(MARKED)))
_RULINGS = Prepared(
    select(*rulings.c["number", "retracted"]).where(
        ours(rulings), rulings.c.subject_key.in_(AMONG), rulings.c.predicate == _PREDICATE
    )
)
_TRUSTS = Prepared(select(trusts.c.number).where(ours(trusts), trusts.c.source.in_(AMONG)))
_VERSIONS = Prepared(
    select(*sources.c["number", "retracted"]).where(indexed(sources), sources.c.name.in_(AMONG))
)


class PastConflict(NamedTuple):
    """A conflict as it stood at some position. `subject_key` is that of the entity that has it."""

    subject_key: str
    interval: Interval
    id: bytes
    lineage: bytes

    def continues(self, earlier: "PastConflict") -> bool:
        """Whether it has the sides of an earlier one, at some of the same time."""
        (start, end), (other_start, other_end) = self.interval, earlier.interval
        return self.lineage == earlier.lineage and start < other_end and other_start < end


class Tenure(NamedTuple):
    """The positions over which a conflict stood as it was. `continued` says that it then changed,
    and did not close.
    """

    conflict: PastConflict
    known_from: int
    known_to: int | None
    continued: bool


class SlotHistory:
    """The past of one slot, with those of all the names that were ever linked to its subject."""

    def __init__(self, prefix: Prefix, key: SlotKey) -> None:
        self._prefix = prefix
        _, self.names = judgements_reaching(prefix, [key.subject_key])
        keys = [SlotKey(name, key.predicate) for name in self.names]
        # The transaction time of each write that may have changed it, by position and in order.
        self.writes = ends_of_writes(prefix, _bearing_on(prefix, self.names, key.predicate))
        self._conflicts: dict[tuple[int, Interval], set[PastConflict]] = {}
        self._timelines = lru_cache(maxsize=2)(partial(_timelines, prefix, keys))

    def conflicts_at(self, position: int, during: Interval = ALL_TIME) -> set[PastConflict]:
        """The conflicts at a position that overlap an interval of valid time."""
        if position and (position, during) not in self._conflicts:
            self._conflicts[position, during] = {
                PastConflict(line.entity.key, it.interval, *map(bytes.fromhex, (it.id, it.lineage)))
                for line in self._timelines(position)
                for it in line.conflicts_during(during)
            }
        return self._conflicts.get((position, during), set())

    def changed_since(self, position: int) -> set[str]:
        """The keys of the entities that had a rectangle opened or closed after a position."""
        shapes = (
            {
                (line.entity.key, shape)
                for line in self._timelines(at)
                for shape in line.rectangles()
            }
            for at in (position, *(each for each in self.writes if each > position))
        )
        return {key for before, after in pairwise(shapes) for key, _ in before ^ after}

    def opening(self, conflict_id: bytes, likely: Interval) -> int | None:
        """The position at which an open conflict first had its sides. None if it is not open.

        A long past is walked only so far. Beyond that it is halved, which can overlook a time when
        the conflict was closed. If it overlaps `likely`, no conflict at another time is worked out.
        """
        positions = [0, *self.writes]
        place = len(positions) - 1
        for searched in (likely, ALL_TIME):
            found = self.conflicts_at(positions[place], searched)
            if forebears := {each for each in found if each.id == conflict_id}:
                break
        else:
            return None

        def near_forebears(position: int) -> set[PastConflict]:
            starts, ends = zip(searched, *(each.interval for each in forebears), strict=True)
            return self.conflicts_at(position, Interval(min(starts), max(ends)))

        for _ in range(_MOST_WORK // len(positions)):
            later, earlier = near_forebears(positions[place]), near_forebears(positions[place - 1])
            fresh = forebears - earlier
            forebears &= earlier
            forebears |= {it for it in earlier - later if any(new.continues(it) for new in fresh)}
            if not forebears:
                return positions[place]
            place -= 1

        def was_open(position: int) -> bool:
            return any(new.continues(it) for it in near_forebears(position) for new in forebears)

        return positions[bisect_left(positions, True, hi=place, key=was_open)]

    def tenures(self, after: int = 0) -> Iterator[Tenure]:
        """The conflicts that are open, and those that closed or changed after a position."""
        positions = [0, *self.writes]
        for place in range(bisect_right(positions, after), len(positions) + 1):
            end = positions[place] if place < len(positions) else None
            earlier = self.conflicts_at(positions[place - 1])
            later = self.conflicts_at(end) if end else set()
            for gone in earlier - later:
                start = place - 1
                while gone in self.conflicts_at(positions[start - 1]):
                    start -= 1
                goes_on = any(new.continues(gone) for new in later - earlier)
                yield Tenure(gone, positions[start], end, goes_on)


def _timelines(prefix: Prefix, keys: list[SlotKey], position: int) -> list[Timeline]:
    return timelines_of(read_slots(prefix.at(position), keys).values())


def histories(prefix: Prefix, keys: Iterable[SlotKey]) -> Iterator[tuple[str, SlotHistory]]:
    """The predicate and the history of each of these slots, taking linked ones only once."""
    done: set[SlotKey] = set()
    for key in sorted(keys):
        if key not in done:
            history = SlotHistory(prefix, key)
            done |= {SlotKey(name, key.predicate) for name in history.names}
            yield key.predicate, history


def _bearing_on(prefix: Prefix, names: Collection[str], predicate: str) -> set[int]:
    """The entries that may have changed these subjects' slots, from their first claim on."""
    defined = ever_logged(prefix, PredicateBody, predicate)
    own = rows = prefix.fetch_among(_CLAIMS, names, predicate=predicate)
    judged, values = judgements_reaching(prefix, {value for _, _, value, _, _ in own})
    if any(each.body.unique for each in defined):
        sharing = slots_by(prefix, "value_key", values)
        sharers = {key.subject_key for key in sharing if key.predicate == predicate}
        _, names = judgements_reaching(prefix, {*names, *sharers})
        rows = prefix.fetch_among(_CLAIMS, names, predicate=predicate)
    members = (text for each in defined for group in each.body.exclusive for _, text in group)
    linked = {*names, *(name_key(text, prefix.version) for text in members)}
    judged += judgements_reaching(prefix, linked)[0]
    asked = [
        prefix.ask_among(_MARKED, names),
        prefix.ask_among(_RULINGS, names, predicate=predicate),
        prefix.ask_among(_TRUSTS, {name for *_, name, _ in rows}),
        prefix.ask_among(_VERSIONS, {name for *_, name, snapshot in rows if snapshot}),
    ]
    stamps = [*(row[:2] for row in rows), *(row for found in asked for row in found())]
    numbers = {number for row in stamps for number in row if number}
    numbers |= {each.entry for each in judged} | {each.number for each in defined}
    first = min((row[0] for row in own), default=prefix.position + 1)
    if own and prefix.at(first).version < prefix.version:
        numbers.add(end_of_first_format(prefix))
    return {number for number in numbers if first <= number <= prefix.position}

"""Piles: slots in which no claim ends another, so that one more can be added without the rest.

This decides stored bytes: change it only as `model.formats` says.

Many claims then hold at once, and a conflict's id hashes them all. A pile keeps their ids in order,
to say what its conflicts are. For its rectangles it only picks witnesses: a few claims whose
timeline changes, when the new one joins them, just as the whole does.
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from operator import attrgetter, itemgetter
from typing import NamedTuple, Protocol

from msgspec import Raw

from claimledger.algebra.identity import Node
from claimledger.algebra.timeline import chronologically, conflict_id, lineage_of
from claimledger.algebra.updates import is_update
from claimledger.model.canonical import encode
from claimledger.model.claims import CitedClaim
from claimledger.model.predicates import Predicate
from claimledger.model.reserved import is_unreserved_extraction
from claimledger.model.time import ALWAYS, FOREVER, Interval
from claimledger.model.values import TEMPORAL_TYPES

_Key = tuple[str, ...]


class PiledConflict(NamedTuple):
    interval: Interval
    id: str
    lineage: str


class Change(NamedTuple):
    """What adding a claim does. No conflict that starts before `since` is affected."""

    witnesses: list[CitedClaim]
    since: int


class Pile(Protocol):
    def add(self, claim: CitedClaim) -> Change | None:
        """Add a stated claim that `may_pile`. None, with nothing added, if it does not fit."""

    def conflicts(self, since: int) -> Iterator[PiledConflict]:
        """The conflicts that start at this valid time or later."""


def pile_for(claim: CitedClaim, entity: Node, predicate: Predicate) -> Pile | None:
    """An empty pile of the kind that this claim may belong in, if there is one."""
    is_compared_otherwise = predicate.tolerance or predicate.value_type in TEMPORAL_TYPES
    is_special = predicate.sampled or predicate.unique or predicate.extracted_only
    if is_compared_otherwise or is_special or predicate.exclusive:
        return None
    if claim.valid_to and not predicate.timeless:
        has_begun = claim.valid_from or claim.seen_at
        return _Terms(entity, claim.value.key) if has_begun else _Endings(claim.value.key)
    return _Rivals(entity, claim, predicate.timeless) if predicate.cardinality == "one" else None


def may_pile(claim: CitedClaim) -> bool:
    """Whether a claim leaves the way in which the others are read as it is."""
    is_special = claim.in_snapshot or is_update(claim) or is_unreserved_extraction(claim.rule)
    return not (is_special or claim.value.type in TEMPORAL_TYPES)


class _Side:
    """One value's claims. `first` gives its text, and it holds from `start`."""

    def __init__(self, first: CitedClaim, start: int, entity: Node) -> None:
        self.first, self.start, self.last_start = first, start, start
        self.key = first.value.key
        self.encoded_key = Raw(encode((False, self.key, entity)))
        # The ids of its claims in order, and when each starts.
        self.ids, self.starts = [first.id], [start]

    def add(self, claim: CitedClaim, start: int) -> None:
        place = bisect_left(self.ids, claim.id)
        self.ids.insert(place, claim.id)
        self.starts.insert(place, start)
        self.first = min(self.first, claim, key=chronologically)
        self.start, self.last_start = min(self.start, start), max(self.last_start, start)

    def ids_before(self, end: int) -> list[str]:
        return [it for it, start in zip(self.ids, self.starts, strict=True) if start < end]


_START, _KEY, _IDS = attrgetter("start"), attrgetter("key"), attrgetter("ids")


class _Rivals:
    """Assertions under a predicate with one value, that state no end and no start of their own.

    Each holds for ever from when it was seen, and every value that has begun is a side.
    """

    def __init__(self, entity: Node, like: CitedClaim, is_timeless: bool) -> None:
        self._entity, self._valid_from, self._is_timeless = entity, like.valid_from, is_timeless
        self._sides: dict[_Key, _Side] = {}
        self._vaguer: set[_Key] = set()
        self._by_start: list[_Side] = []
        self._by_key: list[_Side] = []
        self._by_ids: list[_Side] = []

    def add(self, claim: CitedClaim) -> Change | None:
        value, start = claim.value, self._start_of(claim)
        is_folded = value.key in self._vaguer or not self._sides.keys().isdisjoint(value.broader)
        if start is None or claim.negated or is_folded:
            return None
        begun = bisect_right(self._by_start, start, key=_START)
        since = self._by_start[begun - 1].start if begun else start
        # The second value to begin ends the time in which the first is uncontested.
        witnesses = [side.first for side in self._by_start[:2]]
        if side := self._sides.get(value.key):
            witnesses.append(side.first)
            self._by_start.remove(side)
            self._by_ids.remove(side)
            side.add(claim, start)
        else:
            side = self._sides[value.key] = _Side(claim, start, self._entity)
            self._vaguer.update(value.broader)
            insort(self._by_key, side, key=_KEY)
        insort(self._by_start, side, key=_START)
        insort(self._by_ids, side, key=_IDS)
        return Change(witnesses, since)

    def _start_of(self, claim: CitedClaim) -> int | None:
        if self._is_timeless:
            return ALWAYS
        first = claim.valid_from or claim.seen_at
        if claim.valid_to or claim.valid_from != self._valid_from or (first and first.is_window):
            return None
        return first.earliest if first else ALWAYS

    def conflicts(self, since: int) -> Iterator[PiledConflict]:
        by_start = self._by_start
        place = max(bisect_left(by_start, since, key=_START), 1)
        while place < len(by_start):
            start = by_start[place].start
            place = bisect_right(by_start, start, key=_START)
            end = by_start[place].start if place < len(by_start) else FOREVER
            sides = [
                (False, side.ids if side.last_start < end else side.ids_before(end))
                for side in self._by_ids
                if side.start < end
            ]
            if end < FOREVER:  # a side's first id may be among those that have not begun
                sides.sort(key=itemgetter(1))
            keys = [side.encoded_key for side in self._by_key if side.start < end]
            interval = Interval(start, end)
            yield PiledConflict(interval, conflict_id(interval, sides, []), lineage_of(keys))


class _Term(NamedTuple):
    rank: tuple[int, str, int]
    reach: int
    claim: CitedClaim


class _Records:
    """The terms that reach further than every term of an earlier rank, in order."""

    def __init__(self) -> None:
        self.terms: list[_Term] = []

    def add(self, term: _Term) -> list[CitedClaim]:
        """Returns the first and last records, those that the term displaces, and its neighbours."""
        terms = self.terms
        place = bisect_left(terms, term.rank, key=attrgetter("rank"))
        stop = bisect_right(terms, term.reach, lo=place, key=attrgetter("reach"))
        around = [*terms[:1], *terms[max(place - 1, 0) : stop + 1], *terms[-1:]]
        if not place or terms[place - 1].reach < term.reach:
            terms[place:stop] = [term]
        return [each.claim for each in around]


class _Terms:
    """Assertions of one value, each from one exact time to another, with a moment in common.

    From the first end to the last, those that have ended deny what the rest still assert. At any
    time the text of each side is that of its earliest claim, so it is given by a record: for the
    assertion one that ends later than all before it, and for the denial one that ends sooner.
    """

    def __init__(self, entity: Node, key: _Key) -> None:
        self._key, self._lineage = key, lineage_of([(False, key, entity), (True, key, entity)])
        self._last_start, self._first_end, self._last_end = ALWAYS, FOREVER, ALWAYS
        self._latest, self._soonest = _Records(), _Records()
        self._ids: list[str] = []
        self._ending: dict[int, list[str]] = {}

    def add(self, claim: CitedClaim) -> Change | None:
        first, last = claim.valid_from or claim.seen_at, claim.valid_to
        if not (first and last) or first.is_window or last.is_window:
            return None
        start, end = max(self._last_start, first.earliest), last.earliest
        if claim.negated or claim.value.key != self._key or start >= min(self._first_end, end):
            return None
        self._last_start = start
        self._first_end, self._last_end = min(self._first_end, end), max(self._last_end, end)
        insort(self._ids, claim.id)
        self._ending.setdefault(end, []).append(claim.id)
        rank = chronologically(claim)
        witnesses = self._latest.add(_Term(rank, end, claim))
        return Change(witnesses + self._soonest.add(_Term(rank, -end, claim)), ALWAYS)

    def conflicts(self, since: int) -> Iterator[PiledConflict]:
        interval = Interval(self._first_end, self._last_end)
        if since <= interval.start < interval.end:
            sides = [(False, self._but(interval.start)), (True, self._but(interval.end))]
            yield PiledConflict(interval, conflict_id(interval, sides, []), self._lineage)

    def _but(self, end: int) -> list[str]:
        """The ids of the claims, in order, but for those that have this end."""
        ids = self._ids.copy()
        for each in self._ending[end]:
            del ids[bisect_left(ids, each)]
        return ids


class _Endings:
    """Assertions of one value that state only an end. None is ever certain, so none conflicts."""

    def __init__(self, key: _Key) -> None:
        self._key, self._latest = key, _Records()

    def add(self, claim: CitedClaim) -> Change | None:
        end, is_other = claim.valid_to, claim.negated or claim.value.key != self._key
        if end is None or claim.valid_from or claim.seen_at or is_other:
            return None
        return Change(self._latest.add(_Term(chronologically(claim), end.latest, claim)), FOREVER)

    def conflicts(self, since: int) -> Iterator[PiledConflict]:
        return iter(())

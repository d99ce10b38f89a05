"""What holds for one entity and predicate, moment by moment, and where its claims conflict.

This decides stored bytes: change it only as `model.formats` says.
"""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from claimledger.algebra.cohorts import cohort
from claimledger.algebra.conflicts import (
    HeldValue,
    InstantConflict,
    LoggedRuling,
    find_conflicts,
    grouped,
)
from claimledger.algebra.holdings import Holding, Snapshots, resolve
from claimledger.algebra.identity import Node
from claimledger.algebra.readings import sighted
from claimledger.model.canonical import content_id
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALL_TIME, ALWAYS, NEVER, Interval
from claimledger.results import RulingState, Status


class Standing(NamedTuple):
    """A timeline at one moment: its status, the values that may hold, and their conflicts."""

    status: Status
    values: list[HeldValue]
    conflicts: list[InstantConflict]


class TimedConflict(NamedTuple):
    """A conflict over an interval. `conflict` has every claim that takes part at any time in it."""

    interval: Interval
    conflict: InstantConflict

    @property
    def id(self) -> str:
        """A hash of the conflict's interval and claims, which are all that a ruling would weigh."""
        sides = sorted((s.negated, sorted(c.id for c in s.claims)) for s in self.conflict.sides)
        possible = sorted(claim.id for claim in self.conflict.possible)
        return conflict_id(self.interval, sides, possible)

    @property
    def lineage(self) -> str:
        """A hash of the rival values alone, which stays the same while evidence comes and goes."""
        return lineage_of(self.conflict.key)


def conflict_id(
    interval: Interval, sides: Sequence[tuple[bool, list[str]]], possible: list[str]
) -> str:
    """A conflict's id. Each side is whether it is a denial, and its claims' ids. All are sorted."""
    return content_id("conflict", [list(interval), sides, possible])


def lineage_of(side_keys: Sequence[object]) -> str:
    return content_id("rivals", side_keys)


class Rectangle(NamedTuple):
    """A longest interval over which one value keeps the same certainty and status.

    `claim` is the entry number of the claim that gives the value's text. `status` is that of the
    value together with all that could be its rivals.
    """

    valid_from: int
    valid_to: int
    claim: int
    negated: bool
    certain: bool
    status: Status


class Timeline:
    """The claims about one entity and predicate. Retracted ones are kept but never hold.

    `version` is that of the format whose time rules apply. `outsiders` pairs other entities with
    their holdings of this one's unique values.
    """

    def __init__(
        self,
        entity: Node,
        claims: Iterable[CitedClaim],
        predicate: Predicate,
        version: int,
        snapshots: Snapshots | None = None,
        rulings: Iterable[LoggedRuling] = (),
    ) -> None:
        self.entity = entity
        self.claims = sorted(claims, key=_by_reading if predicate.sampled else chronologically)
        self.version = version
        self.snapshots = snapshots
        live = [claim for claim in self.claims if claim.retraction is None]
        self.predicate, weighed = cohort(live, predicate)
        self.holdings = resolve(weighed, self.predicate, snapshots, version)
        self.rulings: list[LoggedRuling] = []
        if rulings:
            entries = {claim.entry for claim in self.claims}
            ours = (ruling for ruling in rulings if not ruling.seen.isdisjoint(entries))
            self.rulings = sorted(ours, key=lambda it: (it.record.approval or it.record).entry)
        self.outsiders: Sequence[tuple[Node, Sequence[Holding]]] = ()

    def holding_only(self, holdings: list[Holding]) -> "Timeline":
        """A copy of the timeline with these holdings in place of its own."""
        part = object.__new__(type(self))
        vars(part).update(vars(self), holdings=holdings)
        vars(part).pop("conflicts", None)
        return part

    def with_ruling(self, ruling: LoggedRuling) -> "Timeline":
        """A copy of the timeline in which this is the latest ruling."""
        copy = self.holding_only(self.holdings)
        copy.rulings = [*self.rulings, ruling]
        return copy

    def at(self, instant: int) -> Standing:
        return self._standing(
            [h for h in self.holdings if h.possible[0] <= instant < h.possible[1]], instant
        )

    @cached_property
    def conflicts(self) -> list[TimedConflict]:
        """Every conflict at any valid time, each over its longest interval, in order."""
        found = [
            timed
            for strand in self._contestable_strands()
            for timed in strand._conflicts_between(strand._coarse_bounds())
        ]
        return sorted(found, key=_by_interval)

    def conflicts_during(self, interval: Interval) -> list[TimedConflict]:
        """Those of `conflicts` that overlap an interval, found without working out the rest."""
        if interval == ALL_TIME or "conflicts" in vars(self):
            return [timed for timed in self.conflicts if timed.interval.overlaps(interval)]
        found = (it for strand in self._contestable_strands() for it in strand._around(interval))
        return sorted(found, key=_by_interval)

    def _around(self, interval: Interval) -> list[TimedConflict]:
        """Sweep ever further around an interval, until its conflicts are seen to begin and end."""
        bounds, margin = self._coarse_bounds(), 2
        first, last = bisect_right(bounds, interval.start), bisect_left(bounds, interval.end)
        while True:
            near = bounds[max(first - margin, 0) : last + margin]
            found = [it for it in self._conflicts_between(near) if it.interval.overlaps(interval)]
            cuts = {*near[:1], *near[-1:]}.difference(bounds[:1], bounds[-1:])
            if all(cuts.isdisjoint(timed.interval) for timed in found):
                return found
            margin *= 8

    def _conflicts_between(self, bounds: list[int]) -> list[TimedConflict]:
        found: list[TimedConflict] = []
        running: dict[object, TimedConflict] = {}
        for interval, standing in self._sweep(bounds):
            before, running = running, {}
            for conflict in standing.conflicts:
                timed, key = TimedConflict(interval, conflict), conflict.key
                running[key] = _joined(before.pop(key), timed) if key in before else timed
            found += before.values()
        return [*found, *running.values()]

    def rectangles(self) -> set[Rectangle]:
        runs: dict[tuple[int, bool, bool, Status], list[list[int]]] = defaultdict(list)
        for strand in self._strands():
            for (start, end), standing in strand._condensed().stretches():
                for held in standing.values:
                    run = runs[held.claims[0].entry, held.negated, held.certain, standing.status]
                    if run and run[-1][1] == start:
                        run[-1][1] = end
                    else:
                        run.append([start, end])
        return {Rectangle(start, end, *how) for how, run in runs.items() for start, end in run}

    def state_of(self, ruling: LoggedRuling) -> RulingState:
        """Whether the ruling stands, has lapsed or is moot, over the whole of its interval.

        It is pending only if an approval would make it stand.
        """
        if ruling.record.revocation:
            return "revoked"
        if not ruling.winners:
            return "abstained"
        within = [
            conflict
            for interval, standing in self.stretches()
            if ruling.interval.holds(interval.start)
            for conflict in standing.conflicts
            if self.concerns(ruling, conflict)
        ]
        if ruling.is_pending:
            if all(conflict.ruling for conflict in within):
                return "moot"
            waiting = (any(each is ruling for each in conflict.pending) for conflict in within)
            return "pending" if all(waiting) else "lapsed"
        covered = [conflict.ruling is ruling for conflict in within]
        if any(covered):
            return "standing" if all(covered) else "partly lapsed"
        return "lapsed" if within else "moot"

    def concerns(self, ruling: LoggedRuling, conflict: InstantConflict) -> bool:
        """Whether a ruling is on this conflict, or on what has become this one, at whatever time.

        A claim can be in two conflicts at once: over who holds a unique value, and over which value
        its subject holds. From the second format on, a ruling on one is not about the other.
        """
        if not any(claim.entry in ruling.seen for claim in conflict.claims):
            return False
        if self.version == FIRST or not self.predicate.unique or conflict.ruling is ruling:
            return True
        own = {claim.entry for claim in self.claims}
        is_on_holders = any(claim.entry not in own for claim in ruling.claims)
        return is_on_holders == (conflict.kind == "unique")

    def stretches(self) -> Iterator[tuple[Interval, Standing]]:
        """The intervals over which nothing changes, in order."""
        return self._sweep(self._bounds(self.holdings))

    @property
    def values_are_independent(self) -> bool:
        """Whether values of different families can never be rivals, and so can be swept apart."""
        return not self.predicate.excludes

    def _strands(self) -> Iterator["Timeline"]:
        """Split the timeline by family of value, unless different families can be rivals.

        The parts are swept separately, or the cost would be quadratic in the number of values.
        """
        if not self.values_are_independent:
            yield self
            return
        theirs = defaultdict(list)
        for entity, holdings in self.outsiders:
            for family, members in _by_family(holdings).items():
                theirs[family].append((entity, members))
        for family, members in _by_family(self.holdings).items():
            strand = self.holding_only(members)
            strand.outsiders = theirs.get(family, ())
            yield strand

    def _contestable_strands(self) -> Iterable["Timeline"]:
        may_vie = self.predicate.excludes or self.outsiders or any(h.negated for h in self.holdings)
        return self._strands() if may_vie else ()

    def _coarse_bounds(self) -> list[int]:
        """The bounds between which no value changes, though its claims may."""
        return self._bounds(self._condensed(by_claim=False).holdings)

    def _condensed(self, *, by_claim: bool = True) -> "Timeline":
        # A ruling can lapse on any claim, even one that only repeats another.
        if self.rulings or len(self.holdings) < 2:
            return self
        return self.holding_only(list(condensed(self.holdings, by_claim=by_claim)))

    def _bounds(self, bounding: Iterable[Holding]) -> list[int]:
        """The starts and ends of these holdings, the outsiders' and the rulings, in order."""
        everyone = [*bounding, *(h for _, holdings in self.outsiders for h in holdings)]
        bounds = {bound for holding in everyone for bound in holding.possible + holding.certain}
        bounds.update(*(ruling.interval for ruling in self.rulings))
        return sorted(bounds)

    def _sweep(self, bounds: list[int]) -> Iterator[tuple[Interval, Standing]]:
        """Yield each interval between two consecutive bounds, with every claim possible in it."""
        # Each with its place in `holdings`, which is the order of a value's claims.
        waiting = [(n, h) for n, h in enumerate(self.holdings) if h.possible[0] < h.possible[1]]
        waiting.sort(key=lambda pair: -pair[1].possible.start)
        active: list[tuple[int, Holding]] = []
        for start, end in pairwise(bounds):
            while waiting and waiting[-1][1].possible.start < end:
                insort(active, waiting.pop())
            active = [pair for pair in active if pair[1].possible.end > start]
            yield Interval(start, end), self._standing([pair[1] for pair in active], start)

    def _standing(self, possible: Sequence[Holding], instant: int) -> Standing:
        if len(possible) == 1 and not self.outsiders:
            [only] = possible
            held = HeldValue(self.entity, only.negated, only.certain.holds(instant), (only.claim,))
            sure: Status = "refuted" if held.negated else "supported"
            return Standing(sure if held.certain else "uncertain", [held], [])
        values = grouped(self.entity, possible, instant)
        conflicts = self._conflicts_at(values, instant) if len(values) > 1 or self.outsiders else []
        status: Status
        if conflicts:
            status = "decided" if all(conflict.ruling for conflict in conflicts) else "contested"
        elif not all(held.certain for held in values):
            status = "uncertain"
        elif not all(held.negated for held in values):
            status = "supported"
        else:
            status = "refuted" if values else "unknown"
        return Standing(status, values, conflicts)

    def _conflicts_at(self, values: list[HeldValue], instant: int) -> list[InstantConflict]:
        outsiders = [
            held
            for entity, holdings in self.outsiders
            for held in grouped(entity, [h for h in holdings if h.possible.holds(instant)], instant)
        ]
        rulings = [r for r in self.rulings if r.interval.holds(instant) and not r.record.revocation]
        return list(find_conflicts(values, outsiders, self.predicate, rulings))


def chronologically(claim: CitedClaim) -> tuple[int, str, int]:
    """A sort key for claims, by their first stated time.

    It does not depend on the order of writing, but for a claim written twice.
    """
    first = claim.valid_from or claim.seen_at or claim.valid_to
    return first.earliest if first else ALWAYS, claim.id, claim.entry


def _by_interval(timed: TimedConflict) -> tuple[Interval, object]:
    return timed.interval, timed.conflict.key


def _by_reading(claim: CitedClaim) -> tuple[int, str, int]:
    return chronologically(sighted(claim))


def _by_family(holdings: Iterable[Holding]) -> dict[object, list[Holding]]:
    families: dict[object, list[Holding]] = defaultdict(list)
    for holding in holdings:
        families[holding.value.family].append(holding)
    return families


def _joined(earlier: TimedConflict, later: TimedConflict) -> TimedConflict:
    first, second = earlier.conflict, later.conflict
    sides = [
        old._replace(claims=_distinct(old.claims, new.claims))
        for old, new in zip(first.sides, second.sides, strict=True)
    ]
    # A conflict is decided only if a ruling covers all of it.
    ruling = first.ruling if first.ruling is second.ruling else None
    conflict = InstantConflict(
        first.kind, sides, _distinct(first.possible, second.possible), ruling
    )
    return TimedConflict(Interval(earlier.interval.start, later.interval.end), conflict)


def _distinct(*runs: Sequence[CitedClaim]) -> tuple[CitedClaim, ...]:
    return tuple({claim.entry: claim for run in runs for claim in run}.values())


def condensed(holdings: Iterable[Holding], *, by_claim: bool) -> Iterator[Holding]:
    """Merge each value's holdings into pieces that do not overlap.

    A sweep then need not carry every source of a value along. Each value is possible and certain at
    the same times as before, and begins with the same claim. With `by_claim`, it also has the same
    first claim at every moment.
    """
    values = defaultdict(list)
    for holding in holdings:
        values[holding.negated, holding.value.key].append(holding)
    for members in values.values():
        if len(members) == 1:
            yield members[0]
            continue
        pieces: list[tuple[int, int, Holding, bool]] = []
        for start, end, first, is_certain in _pieces(members):
            if pieces:
                began, ended, earlier, was_certain = pieces[-1]
                if (ended, was_certain) == (start, is_certain) and (
                    earlier is first or not by_claim
                ):
                    pieces[-1] = began, end, earlier, is_certain
                    continue
            pieces.append((start, end, first, is_certain))
        for start, end, first, is_certain in pieces:
            interval = Interval(start, end)
            yield Holding(first.claim, first.negated, interval, interval if is_certain else NEVER)


def _pieces(members: Sequence[Holding]) -> Iterator[tuple[int, int, Holding, bool]]:
    """Split one value's holdings at every bound.

    Yields the start and end of each piece, the first holding that is possible in it, and whether
    any is certain.
    """
    bounds = sorted({bound for each in members for bound in each.possible + each.certain})
    coming = sorted(((each.possible.start, n) for n, each in enumerate(members)), reverse=True)
    sure = sorted((each.certain for each in members), reverse=True)
    begun: list[int] = []
    certain_to = ALWAYS
    for start, end in pairwise(bounds):
        while coming and coming[-1][0] <= start:
            heappush(begun, coming.pop()[1])
        while begun and members[begun[0]].possible.end <= start:
            heappop(begun)
        while sure and sure[-1].start <= start:
            certain_to = max(certain_to, sure.pop().end)
        if begun:
            yield start, end, members[begun[0]], start < certain_to

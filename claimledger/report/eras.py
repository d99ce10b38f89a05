"""Valid time, cut into eras: the stretches within which a timeline's answer cannot change."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from datetime import tzinfo
from itertools import accumulate
from typing import NamedTuple, TypeVar

from claimledger.algebra.answers import Reading
from claimledger.algebra.holdings import Holding
from claimledger.algebra.timeline import Timeline
from claimledger.model.time import ALWAYS, FOREVER, Interval, format_bound, local_date
from claimledger.report import bounds
from claimledger.results import wording

_T = TypeVar("_T", bound=Hashable)
# Each form that something takes over valid time, with the intervals in which it has that form.
Course = tuple[tuple[_T, tuple[Interval, ...]], ...]
# What it costs to read an era in which nothing holds, in claims weighed.
_OVERHEAD = 10


class Era(NamedTuple):
    """An interval with one answer. `readings` is None if there was no room to work it out.

    A reading knows the state of only the claims that hold in it, and of those that were watched.
    """

    interval: Interval
    readings: list[Reading] | None


class Allowance(NamedTuple):
    """What one timeline may take at one stop: eras, claims weighed, and claims under a fold."""

    eras: int
    work: int
    members: int

    @classmethod
    def shared(cls, timelines: int, stops: int) -> "Allowance":
        among = timelines or 1
        members = min(bounds.MOST_MEMBERS, bounds.MEMBERS // among)
        return cls(bounds.ERAS // among, bounds.ERA_WORK // (among * stops), members)


def edges_of(timeline: Timeline) -> set[int]:
    """The instants at which anything of the timeline starts or ends."""
    holdings = [*timeline.holdings, *(it for _, theirs in timeline.outsiders for it in theirs)]
    intervals = [it for holding in holdings for it in (holding.possible, holding.certain)]
    intervals += [ruling.interval for ruling in timeline.rulings]
    return {edge for it in intervals if it.start < it.end for edge in it}


def eras_of(readings: Sequence[Reading], watched: Set[int], allowance: Allowance) -> list[Era]:
    """All of valid time, as eras of these readings' timelines.

    If the allowance does not cover them all, it goes to the latest, and to the readings' own.
    `watched` has the entries of the claims whose state is wanted even where they do not hold.
    """
    timelines = [reading.timeline for reading in readings]
    holdings = [holding for timeline in timelines for holding in timeline.holdings]
    # A claim that never holds is still upcoming until its start.
    starts = {it.possible.start for it in holdings if it.claim.entry in watched}
    edges = sorted(starts.union([ALWAYS, FOREVER], *map(edges_of, timelines)))
    first = _first_affordable(edges, holdings, len(watched), allowance)
    kept = list(range(first, len(edges) - 1))
    if readings and (own := bisect_right(edges, readings[0].instant) - 1) < first:
        kept.insert(0, own)
    instants = [edges[index] for index in kept]
    parts = [list(_parts(timeline, instants, watched)) for timeline in timelines]
    eras, reached = [], ALWAYS
    for place, index in enumerate(kept):
        start, end = edges[index : index + 2]
        if reached < start:
            eras.append(Era(Interval(reached, start), None))
        eras.append(Era(Interval(start, end), [Reading(each[place], start) for each in parts]))
        reached = end
    return eras


def _first_affordable(
    edges: list[int], holdings: list[Holding], watched: int, allowance: Allowance
) -> int:
    """The index of the earliest era from which all the rest are within the allowance."""
    changes = [0] * len(edges)
    for start, end in (holding.possible for holding in holdings):
        if start < end:
            changes[bisect_left(edges, start)] += 1
            changes[bisect_left(edges, end)] -= 1
    costs = [_OVERHEAD + watched + holding for holding in accumulate(changes[:-1])]
    affordable = bisect_right(list(accumulate(reversed(costs))), allowance.work)
    return max(0, len(costs) - max(bounds.FEWEST_ERAS, min(allowance.eras, affordable)))


def _parts(timeline: Timeline, instants: list[int], watched: Set[int]) -> Iterator[Timeline]:
    """For each instant, the timeline without the holdings that cannot bear on it.

    Reading the whole of a long timeline in each era would take quadratic time.
    """
    bearing: list[list[Holding]] = [[] for _ in instants]
    for holding in timeline.holdings:
        start, end = (bisect_left(instants, edge) for edge in holding.possible)
        for each in bearing if holding.claim.entry in watched else bearing[start:end]:
            each.append(holding)
    return map(timeline.holding_only, bearing)


def course_of(forms: Iterable[tuple[Interval, _T]]) -> Course[_T]:
    """The course of something, from its form in each interval."""
    intervals: dict[_T, list[Interval]] = {}
    for interval, form in forms:
        intervals.setdefault(form, []).append(interval)
    return tuple((form, joined(each)) for form, each in intervals.items())


def joined(intervals: Iterable[Interval]) -> tuple[Interval, ...]:
    """The same time as the fewest intervals, in order."""
    runs: list[Interval] = []
    for start, end in sorted(it for it in intervals if it.start < it.end):
        if runs and start <= runs[-1].end:
            runs[-1] = Interval(runs[-1].start, max(end, runs[-1].end))
        else:
            runs.append(Interval(start, end))
    return tuple(runs)


def moment(instant: int, zone: tzinfo) -> str:
    """A valid time in words: its date if it is a midnight in `zone`, or else to the minute."""
    written = format_bound(instant, zone) or local_date(instant, zone).isoformat()
    return f"{written[:10]} 00:00Z" if written.endswith("T00:00:00Z") else wording.minute(written)


class Calendar:
    """Numbers the eras of a whole page, so that its script needs to know nothing of time zones.

    Era `n` starts at the `n`th edge, and era 0 has always held.
    """

    def __init__(self, edges: Iterable[int], zone: tzinfo) -> None:
        self._edges = sorted(set(edges) - {ALWAYS, FOREVER})
        self._zone = zone

    def era(self, instant: int) -> int:
        return len(self._edges) + 1 if instant == FOREVER else bisect_right(self._edges, instant)

    def day(self, instant: int) -> str:
        return local_date(instant, self._zone).isoformat()

    def starts(self) -> list[list[str]]:
        """The date of each edge and, for one that falls within a day, its time in words."""
        return [
            list(dict.fromkeys([self.day(edge), moment(edge, self._zone)])) for edge in self._edges
        ]

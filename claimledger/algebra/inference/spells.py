"""Spells, the intervals over which an edge keeps one status, and arithmetic on such intervals."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeVar

from claimledger.model.claims import CitedClaim
from claimledger.model.time import ALL_TIME, Interval
from claimledger.results import Status

_WEAKEST_FIRST: tuple[Status, ...] = ("contested", "uncertain", "decided", "supported")
FIRM: tuple[Status, ...] = ("decided", "supported")
strength = _WEAKEST_FIRST.index


class Portion(NamedTuple):
    """Bounds on a percentage."""

    least: Decimal
    most: Decimal


class Spell(NamedTuple):
    """An interval over which an edge keeps the same status, claims and rivals.

    Any one of `claims` is enough to give the edge its `status`. The claims in `possible` may hold
    but are not certain. The spell is `deniable` if a rival, were it right, would leave the subject
    with no such edge at all, rather than with an edge to another value.
    """

    interval: Interval
    status: Status
    claims: tuple[CitedClaim, ...]
    possible: tuple[CitedClaim, ...] = ()
    rivals: tuple[CitedClaim, ...] = ()
    deniable: bool = False
    share: Portion | None = None


class Period(NamedTuple):
    interval: Interval
    status: Status


class Lasting(Protocol):
    @property
    def interval(self) -> Interval: ...


class Timed(Lasting, Protocol):
    @property
    def status(self) -> Status: ...


_Lasting = TypeVar("_Lasting", bound=Lasting)


def weakest(*statuses: Status) -> Status:
    return min(statuses, key=strength)


def strongest(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=strength)


def overall(statuses: Iterable[Status]) -> Status:
    """Sum up the statuses that an edge or path has at different times.

    The result is "contested" if any is, and otherwise the strongest of them.
    """
    found = set(statuses)
    return "contested" if "contested" in found else strongest(found)


def overlap(one: Interval, other: Interval) -> Interval | None:
    start, end = max(one.start, other.start), min(one.end, other.end)
    return Interval(start, end) if start < end else None


def moment(instant: int) -> Interval:
    return Interval(instant, instant + 1)


def sweep(
    things: Sequence[_Lasting], within: Interval = ALL_TIME
) -> Iterator[tuple[Interval, list[_Lasting]]]:
    """Split `within` wherever one of `things` starts or ends.

    Yields each piece with the things that hold throughout it, which may be none.
    """
    bounds = {*within, *(b for thing in things for b in thing.interval if within.holds(b))}
    waiting = sorted(range(len(things)), key=lambda index: -things[index].interval.start)
    active: list[int] = []
    for start, end in pairwise(sorted(bounds)):
        while waiting and things[waiting[-1]].interval.start <= start:
            active.append(waiting.pop())
        active = sorted(index for index in active if things[index].interval.end > start)
        yield Interval(start, end), [things[index] for index in active]


def either(alternatives: Sequence[Timed]) -> list[Period]:
    """The union of the alternatives' intervals, each part with its strongest status.

    Neighbouring periods of one status are joined.
    """
    if len(alternatives) < 2:
        return [Period(each.interval, each.status) for each in alternatives]
    found: list[Period] = []
    for interval, holding in sweep(alternatives):
        if holding:
            status = strongest(each.status for each in holding)
            if found and (found[-1].interval.end, found[-1].status) == (interval.start, status):
                interval = Interval(found.pop().interval.start, interval.end)
            found.append(Period(interval, status))
    return found


def both(ones: Sequence[Timed], others: Sequence[Timed]) -> list[Period]:
    """The intersection of two sets of intervals, each part with the weaker of the two statuses."""
    return either(
        [
            Period(common, weakest(one.status, other.status))
            for one in ones
            for other in others
            if (common := overlap(one.interval, other.interval))
        ]
    )


def distinct(claims: Iterable[CitedClaim]) -> tuple[CitedClaim, ...]:
    return tuple({claim.entry: claim for claim in claims}.values())

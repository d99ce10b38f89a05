"""Spells: stretches of valid time over which something stands in one way."""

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
    """An interval over which an edge stands in one way.

    Any one of `claims` gives an edge its `status`. Those in `possible` only may hold. It is
    `deniable` if a rival would leave the subject with no such edge, not with another.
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


class Timed(Protocol):
    @property
    def interval(self) -> Interval: ...
    @property
    def status(self) -> Status: ...


_Timed = TypeVar("_Timed", bound=Timed)


def weakest(*statuses: Status) -> Status:
    return min(statuses, key=strength)


def strongest(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=strength)


def overall(statuses: Iterable[Status]) -> Status:
    """The status of one thing that has these at several times.

    It is contested if it ever is, and otherwise the strongest of them.
    """
    found = set(statuses)
    return "contested" if "contested" in found else strongest(found)


def overlap(one: Interval, other: Interval) -> Interval | None:
    start, end = max(one.start, other.start), min(one.end, other.end)
    return Interval(start, end) if start < end else None


def moment(instant: int) -> Interval:
    return Interval(instant, instant + 1)


def sweep(
    things: Sequence[_Timed], within: Interval = ALL_TIME
) -> Iterator[tuple[Interval, list[_Timed]]]:
    """`within`, cut wherever one of the things starts or ends, with those that hold in each."""
    bounds = {*within, *(b for thing in things for b in thing.interval if within.holds(b))}
    waiting = sorted(range(len(things)), key=lambda index: -things[index].interval.start)
    active: list[int] = []
    for start, end in pairwise(sorted(bounds)):
        while waiting and things[waiting[-1]].interval.start <= start:
            active.append(waiting.pop())
        active = sorted(index for index in active if things[index].interval.end > start)
        yield Interval(start, end), [things[index] for index in active]


def either(alternatives: Sequence[Timed]) -> list[Period]:
    """The periods in which any of them holds, each with the strongest status.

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
    """The periods in which one of each holds, with the weaker status of the two."""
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

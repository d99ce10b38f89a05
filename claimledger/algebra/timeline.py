"""What holds for one subject and predicate, moment by moment, and where its claims conflict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.holdings import Holding, Snapshots, resolve
from claimledger.algebra.predicates import Predicate
from claimledger.algebra.relations import are_rivals
from claimledger.algebra.time import ALWAYS, Interval
from claimledger.algebra.values import Value
from claimledger.results import Status


class Held(NamedTuple):
    """A value or denial at one moment. The first of its claims gives its spelling."""

    negated: bool
    certain: bool
    claims: tuple[CitedClaim, ...]

    @property
    def value(self) -> Value:
        return self.claims[0].value

    @property
    def key(self) -> tuple[bool, tuple[str, ...]]:
        return self.negated, self.value.key


class Standing(NamedTuple):
    """Everything that holds at one moment. Each of `rivalries` is a connected set of rivals."""

    status: Status
    values: list[Held]
    rivalries: list[list[Held]]


class Clash(NamedTuple):
    """A conflict: rival values, with every claim that backs them at some time in the interval."""

    interval: Interval
    sides: list[Held]


class Rectangle(NamedTuple):
    """A longest interval over which one value stands in one way, spelt by the entry `claim`."""

    valid_from: int
    valid_to: int
    claim: int
    negated: bool
    certain: bool
    status: Status


class Timeline:
    """The claims about one entity and predicate. Retracted ones are kept but never hold."""

    def __init__(
        self, claims: Iterable[CitedClaim], predicate: Predicate, snapshots: Snapshots | None = None
    ) -> None:
        self.claims = sorted(claims, key=chronologically)
        self.predicate = predicate
        live = [claim for claim in self.claims if claim.retraction is None]
        self.holdings = resolve(live, predicate, snapshots)

    def at(self, instant: int) -> Standing:
        return self._standing([h for h in self.holdings if h.possible.holds(instant)], instant)

    @cached_property
    def conflicts(self) -> list[Clash]:
        found: list[Clash] = []
        running: dict[object, Clash] = {}
        for interval, standing in self._stretches():
            before, running = running, {}
            for sides in standing.rivalries:
                rivals = tuple(side.key for side in sides)
                clash = Clash(interval, sides)
                running[rivals] = _joined(before.pop(rivals), clash) if rivals in before else clash
            found += before.values()
        found += running.values()
        return sorted(found, key=lambda clash: (clash.interval, clash.sides[0].key))

    def rectangles(self) -> set[Rectangle]:
        runs: dict[tuple[int, bool, bool, Status], list[Interval]] = defaultdict(list)
        for interval, standing in self._stretches():
            for held in standing.values:
                run = runs[held.claims[0].entry, held.negated, held.certain, standing.status]
                if run and run[-1].end == interval.start:
                    run[-1] = Interval(run[-1].start, interval.end)
                else:
                    run.append(interval)
        return {Rectangle(start, end, *how) for how, run in runs.items() for start, end in run}

    def _stretches(self) -> Iterator[tuple[Interval, Standing]]:
        """The intervals over which nothing changes, in order."""
        bounds = sorted({bound for h in self.holdings for bound in (*h.possible, *h.certain)})
        waiting = sorted(enumerate(self.holdings), key=lambda pair: -pair[1].possible.start)
        active: dict[int, Holding] = {}
        for start, end in pairwise(bounds):
            while waiting and waiting[-1][1].possible.start <= start:
                active.update([waiting.pop()])
            active = {i: h for i, h in sorted(active.items()) if h.possible.holds(start)}
            yield Interval(start, end), self._standing(active.values(), start)

    def _standing(self, possible: Iterable[Holding], instant: int) -> Standing:
        values = _folded(_grouped(possible, instant))
        rivalries = _rivalries([held for held in values if held.certain], self.predicate)
        status: Status
        if rivalries:
            status = "contested"
        elif not all(held.certain for held in values):
            status = "uncertain"
        elif not all(held.negated for held in values):
            status = "supported"
        else:
            status = "refuted" if values else "unknown"
        return Standing(status, values, rivalries)


def chronologically(claim: CitedClaim) -> tuple[int, str, int]:
    """An order that does not depend on the order of writing, but for a claim written twice."""
    first = claim.valid_from or claim.seen_at or claim.valid_to
    return first.earliest if first else ALWAYS, claim.id, claim.entry


def _grouped(possible: Iterable[Holding], instant: int) -> list[Held]:
    groups: dict[tuple[bool, tuple[str, ...]], list[Holding]] = defaultdict(list)
    for holding in possible:
        groups[holding.negated, holding.value.key].append(holding)
    return [
        Held(
            negated,
            any(holding.certain.holds(instant) for holding in group),
            tuple(holding.claim for holding in group),
        )
        for (negated, _), group in sorted(groups.items())
    ]


def _folded(values: list[Held]) -> list[Held]:
    """List a vague value under each precise one that it supports: 1984 under 1984-03-02."""
    if not any(held.value.broader for held in values):
        return values

    def supports(vague: Held, precise: Held) -> bool:
        # A value that is certain must not vanish into one that is only possible.
        return (
            not (vague.negated or precise.negated)
            and vague.value.key in precise.value.broader
            and precise.certain >= vague.certain
        )

    return [
        held._replace(
            claims=held.claims + tuple(c for v in values if supports(v, held) for c in v.claims)
        )
        for held in values
        if not any(supports(held, other) for other in values)
    ]


def _rivalries(certain: list[Held], predicate: Predicate) -> list[list[Held]]:
    if predicate.cardinality == "many" and not any(held.negated for held in certain):
        return []
    found = []
    remaining = certain
    while remaining:
        group, remaining = remaining[:1], remaining[1:]
        for member in group:  # which grows as rivals join it
            others = remaining
            remaining = []
            for other in others:
                (group if are_rivals(member, other, predicate) else remaining).append(other)
        if len(group) > 1:
            found.append(sorted(group, key=lambda held: held.key))
    return found


def _joined(earlier: Clash, later: Clash) -> Clash:
    sides = [
        old._replace(claims=tuple({c.entry: c for c in (*old.claims, *new.claims)}.values()))
        for old, new in zip(earlier.sides, later.sides, strict=True)
    ]
    return Clash(Interval(earlier.interval.start, later.interval.end), sides)

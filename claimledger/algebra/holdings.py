"""When each claim holds: the time rules of docs/time-rules.md.

Stated bounds are never altered. An unstated bound yields only to a bound that another claim, of at
least equal trust, states. Nothing derived is ever built on, so the order of claims cannot matter.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.predicates import Predicate
from claimledger.algebra.relations import agree, are_rivals
from claimledger.algebra.time import ALL_TIME, ALWAYS, DAY, FOREVER, NEVER, Interval, Time
from claimledger.algebra.values import Value

# For the name of a source that gives whole tables: the days of its snapshots, in order.
Snapshots = Mapping[str, Sequence[Time]]


class Ending(NamedTuple):
    """Where a claim stops being certain and possible. A snapshot's ending has no `cause`."""

    possible_to: int
    certain_to: int
    stated: Time | None = None
    cause: CitedClaim | None = None


OPEN = Ending(FOREVER, FOREVER)


class Holding(msgspec.Struct, frozen=True):
    """When a claim is possible and, within that, certain.

    A claim whose ending is disputed has a second holding, in which it is a denial.
    """

    claim: CitedClaim
    negated: bool
    possible: Interval
    certain: Interval
    succession: Ending | None = None

    @property
    def value(self) -> Value:
        return self.claim.value


def resolve(
    claims: Sequence[CitedClaim], predicate: Predicate, snapshots: Snapshots | None = None
) -> list[Holding]:
    """The holdings of the live claims about one subject and predicate."""
    stated = [claim for claim in claims if claim.modality == "stated"]
    if predicate.timeless:
        return [Holding(claim, claim.negated, ALL_TIME, ALL_TIME) for claim in stated]
    context = _Context(stated, predicate, snapshots or {})
    holdings = [context.holding(claim) for claim in stated]
    return [*holdings, *_disputed_endings(holdings)]


class _Context:
    """The claims that can bound one another, indexed so that none has to meet them all."""

    def __init__(self, claims: list[CitedClaim], predicate: Predicate, snapshots: Snapshots):
        self.predicate = predicate
        self.snapshots = snapshots
        self.by_start = sorted((c for c in claims if c.valid_from), key=_possible_from)
        self.ended = [claim for claim in claims if claim.valid_to]
        self.by_family: dict[object, list[CitedClaim]] = {}
        for claim in claims:
            self.by_family.setdefault(claim.value.family, []).append(claim)

    def agreeing(self, claim: CitedClaim) -> Iterator[CitedClaim]:
        return (other for other in self.by_family[claim.value.family] if agree(claim, other))

    def holding(self, claim: CitedClaim) -> Holding:
        if not (claim.valid_from or claim.seen_at):
            if claim.valid_to is None:
                return Holding(claim, claim.negated, ALL_TIME, ALL_TIME)
            possible = Interval(self.reach_back(claim, claim.valid_to), claim.valid_to.latest)
            return Holding(claim, claim.negated, possible, NEVER)
        succession = None if claim.valid_to else self.succession(claim)
        end = succession or _stated_ending(claim)
        possible = Interval(_possible_from(claim), end.possible_to)
        certain = Interval(_certain_from(claim), end.certain_to)
        return Holding(claim, claim.negated, possible, certain, succession)

    def succession(self, claim: CitedClaim) -> Ending | None:
        """The first thing that ends a claim which states no end."""
        endings = [*self.rival_starts(claim), *self.agreeing_ends(claim), *self.omission(claim)]
        if not endings:
            return None
        first = min(endings, key=lambda end: (end[:2], end.cause.id if end.cause else ""))
        return first._replace(certain_to=min(end.certain_to for end in endings))

    def rival_starts(self, claim: CitedClaim) -> Iterator[Ending]:
        horizon = FOREVER
        # Two days before a sighting is before any day that it can fall on.
        later = bisect_right(self.by_start, _possible_from(claim) - 2 * DAY, key=_possible_from)
        for index in range(later, len(self.by_start)):
            rival = self.by_start[index]
            start = rival.valid_from
            if start is None or start.earliest > horizon:
                return
            if rival.trust < claim.trust or not are_rivals(claim, rival, self.predicate):
                continue
            if claim.valid_from and not claim.valid_from.precedes(start):
                continue
            if claim.seen_at and start.is_day_of(claim.seen_at):
                ending = Ending(start.end, start.earliest, start, rival)
            elif claim.seen_at is None or claim.seen_at.precedes(start):
                ending = Ending(_certain_from(rival), start.earliest, start, rival)
            else:
                continue
            horizon = min(horizon, ending.possible_to)
            yield ending

    def agreeing_ends(self, claim: CitedClaim) -> Iterator[Ending]:
        for other in self.agreeing(claim) if self.ended else ():
            end = other.valid_to
            if end is None or other.trust < claim.trust or _is_fresh_start(claim, other):
                continue
            if claim.seen_at and end.is_day_of(claim.seen_at):
                yield Ending(end.end, end.earliest, end, other)
            elif claim.seen_at is None or claim.seen_at.earliest < end.latest:
                certain_to = max(_certain_to(claim, end), _certain_to(other, end))
                yield Ending(end.latest, certain_to, end, other)

    def omission(self, cell: CitedClaim) -> Iterator[Ending]:
        """The next snapshot of the cell's source that lacks it."""
        if not cell.in_snapshot or cell.seen_at is None:
            return
        days = self.snapshots[cell.citation.source]
        # Lacking it as it is spelt, so that each snapshot reads back exactly as it was given.
        listed = {
            other.seen_at
            for other in self.agreeing(cell)
            if other.in_snapshot
            and (other.citation.source, other.value.text) == (cell.citation.source, cell.value.text)
        }
        later = days[bisect_right(days, cell.seen_at.earliest, key=lambda day: day.earliest) :]
        if day := next((day for day in later if day not in listed), None):
            yield Ending(day.earliest, day.earliest, day)

    def reach_back(self, claim: CitedClaim, end: Time) -> int:
        """From when a claim that states only its end is possible."""
        floors = [
            rival.valid_to.earliest
            for rival in self.ended
            if rival.valid_to
            and rival.valid_to.precedes(end)
            and rival.trust >= claim.trust
            and are_rivals(claim, rival, self.predicate)
        ]
        floors += [
            attested.earliest
            for other in self.agreeing(claim)
            for attested in (other.valid_from, other.seen_at)
            if attested and attested.earliest < end.latest and other.trust >= claim.trust
        ]
        return max(floors, default=ALWAYS)


def _disputed_endings(holdings: list[Holding]) -> Iterator[Holding]:
    """An end that falls where an agreeing claim is certain denies that claim from then on."""
    assertions: dict[object, list[Holding]] = {}
    for holding in holdings:
        if not holding.negated:
            assertions.setdefault(holding.value.family, []).append(holding)
    for family in assertions.values():
        for ended in (holding.claim for holding in family):
            if ended.valid_to and (denial := _denial(ended, ended.valid_to, family)):
                yield denial


def _denial(ended: CitedClaim, end: Time, family: list[Holding]) -> Holding | None:
    agreeing = [other for other in family if agree(ended, other)]
    outlasting = [o.certain.end for o in agreeing if o.certain.start < end.latest < o.certain.end]
    if not outlasting:
        return None
    possible_to = certain_to = max(outlasting)
    for other in (holding.claim for holding in agreeing):
        if other is not ended and other.valid_from and _is_fresh_start(other, ended):
            if other.valid_from.earliest < end.latest or other.valid_from.earliest == end.earliest:
                return None  # one term runs into the next
            certain_to = min(certain_to, other.valid_from.earliest)
            possible_to = min(possible_to, _certain_from(other))
    possible = Interval(_certain_to(ended, end), possible_to)
    return Holding(ended, True, possible, Interval(end.latest, certain_to))


def _is_fresh_start(claim: CitedClaim, ended: CitedClaim) -> bool:
    """Whether `claim` starts a later spell than the one that `ended` closes.

    Where the windows overlap, "joined in 2019" and "left in 2019" are one spell, but "2010 to
    2019" and "from 2019" are two.
    """
    start, end = claim.valid_from, ended.valid_to
    if start is None or end is None or start.precedes(end):
        return False
    if end.latest <= start.earliest:
        return True
    attested = ended.valid_from or ended.seen_at
    return attested is not None and attested.precedes(start)


def _stated_ending(claim: CitedClaim) -> Ending:
    end = claim.valid_to
    return Ending(end.latest, _certain_to(claim, end)) if end else OPEN


def _possible_from(claim: CitedClaim) -> int:
    first = claim.valid_from or claim.seen_at
    return first.earliest if first else ALWAYS


def _certain_from(claim: CitedClaim) -> int:
    return min(time.latest for time in (claim.valid_from, claim.seen_at) if time)


def _certain_to(claim: CitedClaim, end: Time) -> int:
    """A sighting within a vague end keeps the claim certain through that sighting."""
    seen = claim.seen_at
    through_sighting = max(seen.end, seen.earliest + 1) if seen else ALWAYS
    return min(max(end.earliest, through_sighting), end.latest)

"""When each claim holds: the time rules of docs/time-rules.md.

This decides stored bytes: change it only as `model.formats` says.

Stated bounds are never altered. An unstated bound yields only to a bound that another claim, of at
least equal trust, states. Nothing derived is ever built on, so the order of claims cannot matter.
"""

from bisect import bisect_right, insort
from collections.abc import Callable, Iterator, Mapping, Sequence

import msgspec

from claimledger.algebra.lanes import Lane, Lanes
from claimledger.algebra.readings import Readings, sighted
from claimledger.algebra.relations import agree, are_rivals
from claimledger.algebra.updates import replaces
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST, rule_for
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALL_TIME, ALWAYS, DAY, FOREVER, NEVER, Interval, Time
from claimledger.model.values import Value

# For the `source_key` of a source that gives whole tables: the days of its snapshots, in order.
Snapshots = Mapping[str, Sequence[Time]]


class Ending(msgspec.Struct, frozen=True, gc=False):
    """The instants at which a claim stops being possible and stops being certain.

    `cause` is the other claim that ends it, if any. An ending at a snapshot has no `cause`.
    """

    possible_to: int
    certain_to: int
    stated: Time | None = None
    cause: CitedClaim | None = None


OPEN = Ending(FOREVER, FOREVER)


class Holding(msgspec.Struct, frozen=True, gc=False):
    """The interval over which a claim may be true, and the part of it over which it is certain.

    A claim whose ending is contested has a second holding, in which it is a denial.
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
    claims: Sequence[CitedClaim], predicate: Predicate, snapshots: Snapshots | None, version: int
) -> list[Holding]:
    """Work out when each stated claim holds, by the time rules of this format `version`.

    `claims` are the live claims about one subject and predicate.
    """
    return rule_for(RULES, version)(claims, predicate, snapshots)


def have_same_rules(version: int, other: int) -> bool:
    return rule_for(RULES, version) is rule_for(RULES, other)


def _resolve_1(
    claims: Sequence[CitedClaim], predicate: Predicate, snapshots: Snapshots | None
) -> list[Holding]:
    stated = [claim for claim in claims if claim.modality == "stated"]
    if predicate.timeless:
        return [Holding(claim, claim.negated, ALL_TIME, ALL_TIME) for claim in stated]
    if predicate.sampled:
        logged = {claim.entry: claim for claim in stated}
        readings = _holdings(list(map(sighted, stated)), predicate, snapshots)
        return [_as_logged(holding, logged) for holding in readings]
    if predicate.cardinality == "one" and (plain := _one_after_another(stated)) is not None:
        return plain
    return _holdings(stated, predicate, snapshots)


def _as_logged(holding: Holding, logged: Mapping[int, CitedClaim]) -> Holding:
    """The holding with its claims as the log has them, without the times that `sighted` gave."""
    ending = holding.succession
    if ending and ending.cause:
        ending = msgspec.structs.replace(ending, cause=logged[ending.cause.entry])
    claim = logged[holding.claim.entry]
    return Holding(claim, holding.negated, holding.possible, holding.certain, ending)


def _holdings(
    stated: list[CitedClaim], predicate: Predicate, snapshots: Snapshots | None
) -> list[Holding]:
    context = _Context(stated, predicate, snapshots or {})
    holdings = list(map(context.holding, stated))
    if context.has_ends:
        holdings += _contested_endings(holdings, context.lanes)
    return holdings


# By the version of the format that brought each in.
RULES = {1: _resolve_1}


def _one_after_another(claims: list[CitedClaim]) -> list[Holding] | None:
    """A fast path for claims that each state only a start, and each end the one before.

    Returns their holdings, or None if the claims are not like that.
    """
    holdings, ending = [], OPEN
    for claim in reversed(claims):
        start, later = claim.valid_from, ending.cause
        if start is None or claim.valid_to or claim.seen_at or claim.negated:
            return None
        earliest, latest = start.earliest, start.latest
        if later and not (
            earliest < ending.certain_to >= latest
            and later.trust >= claim.trust
            and later.value.family != claim.value.family
            and not later.value.is_compatible(claim.value)
        ):
            return None
        certain = Interval(latest, ending.certain_to)
        is_exact = earliest == latest and ending.possible_to == ending.certain_to
        possible = certain if is_exact else Interval(earliest, ending.possible_to)
        holdings.append(Holding(claim, False, possible, certain, ending if later else None))
        ending = Ending(latest, earliest, start, claim)
    return holdings[::-1]


class _Context:
    """Works out each claim's holding from the other claims of its subject and predicate."""

    def __init__(self, claims: list[CitedClaim], predicate: Predicate, snapshots: Snapshots):
        self.predicate = predicate
        self.snapshots = snapshots
        self.lanes = Lanes(claims, predicate)
        self.readings = Readings(claims, predicate) if predicate.sampled else None
        self.has_ends = any(claim.valid_to for claim in claims)
        self._lacking: dict[object, list[Time]] = {}

    def holding(self, claim: CitedClaim) -> Holding:
        first = claim.valid_from or claim.seen_at
        if first is None:
            if claim.valid_to is None:
                return Holding(claim, claim.negated, ALL_TIME, ALL_TIME)
            possible = Interval(self.reach_back(claim, claim.valid_to), claim.valid_to.latest)
            return Holding(claim, claim.negated, possible, NEVER)
        succession = None if claim.valid_to else self.succession(claim, first)
        end = succession or _stated_ending(claim)
        possible = Interval(first.earliest, end.possible_to)
        certain = Interval(_certain_from(claim), end.certain_to)
        return Holding(claim, claim.negated, possible, certain, succession)

    def succession(self, claim: CitedClaim, first: Time) -> Ending | None:
        """The earliest ending for a claim that states no end, or None if nothing ends it.

        It comes from a rival's start, an update, an agreeing claim's end, a snapshot that omits the
        claim, or its voice's next reading.
        """
        endings = list(self.starts(claim, self.lanes.of_rivals(claim, "valid_from"), self._rivals))
        if self.lanes.updates and not claim.negated:
            endings += self.starts(claim, [self.lanes.of_updates(claim)], replaces)
        if self.readings:
            endings += (
                Ending(moment.latest, moment.earliest, moment, reading)
                for moment, reading in self.readings.after(claim, claim.seen_at or first)
            )
        if self.has_ends:
            endings += self.agreeing_ends(claim, first)
        if claim.in_snapshot:
            endings += self.omission(claim)
        if len(endings) < 2:
            return endings[0] if endings else None
        soonest = min(
            endings, key=lambda e: (e.possible_to, e.certain_to, e.cause.id if e.cause else "")
        )
        return msgspec.structs.replace(soonest, certain_to=min(e.certain_to for e in endings))

    def _rivals(self, claim: CitedClaim, other: CitedClaim) -> bool:
        return are_rivals(claim, other, self.predicate)

    def starts(
        self, claim: CitedClaim, lanes: list[Lane], yields: Callable[[CitedClaim, CitedClaim], bool]
    ) -> Iterator[Ending]:
        """The endings that a claim takes from the later starts of those that it `yields` to."""
        began, seen, horizon = claim.valid_from, claim.seen_at, FOREVER
        for lane in lanes:
            after = max(began.latest, began.earliest + 1) if began else ALWAYS
            if seen:  # two days before it is before any day that it can fall on
                after = max(after, seen.earliest - min(lane.longest, 2 * DAY))
            for start, rival in lane.since(after, unlike=claim):
                if start.earliest > horizon:
                    break
                if not yields(claim, rival):
                    continue
                if seen and start.is_day_of(seen):
                    ending = Ending(start.end, start.earliest, start, rival)
                elif seen is None or seen.precedes(start) or _is_own_update(claim, rival, start):
                    ending = Ending(_certain_from(rival), start.earliest, start, rival)
                else:
                    continue
                horizon = min(horizon, ending.possible_to)
                yield ending

    def agreeing_ends(self, claim: CitedClaim, first: Time) -> Iterator[Ending]:
        """The endings that a claim takes from agreeing claims which state an end."""
        seen, horizon = claim.seen_at, FOREVER
        lane = self.lanes.of_kin(claim, claim.negated, "valid_to", claim.trust)
        for end, other in lane.since(first.earliest - lane.longest):
            if end.earliest > horizon:
                break
            if not agree(claim, other) or _is_fresh_start(claim, other):
                continue
            if seen and end.is_day_of(seen):
                ending = Ending(end.end, end.earliest, end, other)
            elif seen is None or seen.earliest < end.latest:
                certain_to = max(_certain_to(claim, end), _certain_to(other, end))
                ending = Ending(end.latest, certain_to, end, other)
            else:
                continue
            horizon = min(horizon, ending.possible_to)
            yield ending

    def omission(self, cell: CitedClaim) -> Iterator[Ending]:
        """Yield an ending at the first later snapshot of the table that omits this cell."""
        if cell.seen_at is None:
            return
        # Values are compared as written, so that each snapshot reads back exactly as it was given.
        spelt = (cell.source_key, cell.value.text)
        if (key := (spelt, cell.negated, cell.value.key)) not in self._lacking:
            listed = {
                other.seen_at
                for other in self.lanes.kin(cell, cell.negated)
                if other.in_snapshot
                and (other.source_key, other.value.text) == spelt
                and agree(cell, other)
            }
            self._lacking[key] = [d for d in self.snapshots[spelt[0]] if d not in listed]
        days = self._lacking[key]
        later = bisect_right(days, cell.seen_at.earliest, key=lambda day: day.earliest)
        yield from (Ending(day.earliest, day.earliest, day) for day in days[later : later + 1])

    def reach_back(self, claim: CitedClaim, end: Time) -> int:
        """The instant from which a claim that states only its end is possible."""
        floor = ALWAYS
        for lane in self.lanes.of_rivals(claim, "valid_to"):
            for ended, rival in lane.before(end.earliest, unlike=claim):
                if ended.precedes(end) and are_rivals(claim, rival, self.predicate):
                    floor = max(floor, ended.earliest)
                    break
        for bound in ("valid_from", "seen_at"):
            lane = self.lanes.of_kin(claim, claim.negated, bound, claim.trust)
            for attested, other in lane.before(end.latest):
                if agree(claim, other):
                    floor = max(floor, attested.earliest)
                    break
        return floor


def _contested_endings(holdings: list[Holding], lanes: Lanes) -> list[Holding]:
    """A denial for each claim that ends while an agreeing claim is still certain.

    The denial is the ended claim's second holding, and contradicts the other claim from then on.
    """
    asserted = [holding for holding in holdings if not holding.negated]
    ends = [(h.claim.valid_to, h.claim) for h in asserted if h.claim.valid_to]
    waiting = sorted(asserted, key=lambda holding: -holding.certain.start)
    # For each family of values, the holdings that have become certain, by when that ends.
    begun: dict[object, list[Holding]] = {}
    denials = {}
    for end, ended in sorted(ends, key=lambda pair: pair[0].latest):
        while waiting and waiting[-1].certain.start < end.latest:
            holding = waiting.pop()
            insort(begun.setdefault(holding.value.family, []), holding, key=_certain_end)
        for other in reversed(begun.get(ended.value.family, [])):
            if other.certain.end <= end.latest:
                break
            if agree(ended, other):
                denials[id(ended)] = _denial(ended, end, other.certain.end, lanes)
                break
    return [denial for _, ended in ends if (denial := denials.get(id(ended)))]


def _certain_end(holding: Holding) -> int:
    return holding.certain.end


def _denial(ended: CitedClaim, end: Time, until: int, lanes: Lanes) -> Holding | None:
    """A holding that denies `ended`'s value from its end to `until`, or until it starts again.

    None if an agreeing claim starts again with no gap.
    """
    possible_to = certain_to = until
    lane = lanes.of_kin(ended, False, "valid_from", trust=0)
    for start, other in lane.since(end.earliest - lane.longest):
        if start.earliest > possible_to:
            break
        if other is not ended and agree(ended, other) and _is_fresh_start(other, ended):
            if start.earliest < end.latest or start.earliest == end.earliest:
                return None  # one term runs into the next
            certain_to = min(certain_to, start.earliest)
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


def _is_own_update(claim: CitedClaim, rival: CitedClaim, start: Time) -> bool:
    """Whether a rival starts just when a claim was sighted, by its own speaker's later word.

    The sentences of a source share one time, and so may the turns of a thread, whose names differ
    only after a "#". A rival of the first format never does.
    """
    if rival.version == FIRST or start != claim.seen_at or not claim.speaker:
        return False
    said = [
        (it.speaker, it.citation.scope, it.citation.source.partition("#")[0])
        for it in (claim, rival)
    ]
    first, second = ((each.source_entry, each.span or (0, 0)) for each in (claim, rival))
    return said[0] == said[1] and first < second


def _stated_ending(claim: CitedClaim) -> Ending:
    end = claim.valid_to
    return Ending(end.latest, _certain_to(claim, end)) if end else OPEN


def _certain_from(claim: CitedClaim) -> int:
    start, seen = claim.valid_from, claim.seen_at
    return min(start.latest if start else FOREVER, seen.latest if seen else FOREVER)


def _certain_to(claim: CitedClaim, end: Time) -> int:
    """The instant at which a claim with this end stops being certain.

    A sighting within a vague end keeps the claim certain through that sighting.
    """
    seen = claim.seen_at
    through_sighting = max(seen.end, seen.earliest + 1) if seen else ALWAYS
    return min(max(end.earliest, through_sighting), end.latest)

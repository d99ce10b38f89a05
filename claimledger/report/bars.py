"""Claims as bars along valid time. Those that agree share one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimledger.algebra.answers import Reading
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.read.reader import HOLDING
from claimledger.model.claims import CitedClaim
from claimledger.model.time import ALL_TIME, ALWAYS, FOREVER, Interval
from claimledger.report import bounds
from claimledger.report.eras import Course, Era, course_of, joined
from claimledger.results import ViewedClaim

_VOID = ("retracted", "unconfirmed")
# Claims that share a bar show the first of these states that any of them has.
_GRAVEST_FIRST = ("contested", "upheld", "overruled", "current", "possible")


class Group(NamedTuple):
    """The claims of one bar, and those of them that the page names.

    `place` is that of their timeline among those that the subject's name may mean.
    """

    place: int
    reading: Reading
    claims: list[CitedClaim]
    named: list[CitedClaim]


class Member(NamedTuple):
    claim: ViewedClaim
    states: Course[str]


class Row(NamedTuple):
    """The bar of one claim, or of several that agree. `members` are those that the page names.

    Each of `pieces` is an interval and the style to draw it in, such as "holds" or "maybe". Later
    pieces are drawn over earlier ones.
    """

    members: tuple[Member, ...]
    claims: int
    sources: int
    states: Course[str]
    order: tuple[int, int]
    pieces: tuple[tuple[Interval, str], ...]
    seen: tuple[int, ...]

    @property
    def instants(self) -> list[int]:
        return [*(edge for interval, _ in self.pieces for edge in interval), *self.seen]


def groups_of(readings: Sequence[Reading], members: int) -> list[Group]:
    """The readings' claims by bar, each naming at most `members` of them.

    What holds comes first, so that a bound never hides a side in favour of history.
    """
    groups = []
    for place, reading in enumerate(readings):
        agreeing: dict[object, list[CitedClaim]] = {}
        for claim in sorted(reading.timeline.claims, key=lambda it: _interest(reading, it)):
            state = reading.state(claim)
            said = claim.negated, claim.value.key, tuple(claim.qualifiers.items())
            agreeing.setdefault((said, state in _VOID and state), []).append(claim)
        for claims in agreeing.values():
            bars = [claims] if len(claims) >= bounds.AGREEING else [[it] for it in claims]
            groups += [Group(place, reading, each, each[:members]) for each in bars]
    return sorted(groups, key=lambda it: _interest(it.reading, it.claims[0]))


def _interest(reading: Reading, claim: CitedClaim) -> tuple[bool, int]:
    return reading.state(claim) not in HOLDING, -claim.entry


def row_of(group: Group, eras: Sequence[Era]) -> Row:
    reading, claims = group.reading, group.claims
    answered = [(interval, each[group.place]) for interval, each in eras if each]
    members = tuple(
        Member(reading.viewed(claim), course_of((it, then.state(claim)) for it, then in answered))
        for claim in sorted(group.named, key=lambda it: (_stated(it).start, it.entry))
    )
    states, is_void = members[0].states, members[0].claim.state in _VOID
    if len(claims) > 1 and not is_void:
        entries = {claim.entry for claim in claims}
        states = course_of((it, _shared_state(then, entries)) for it, then in answered)
    if is_void:
        pieces = [(it, "void") for it in joined(map(_stated, claims))[-bounds.STRETCHES :]]
    else:
        pieces = list(_pieces(reading.timeline, claims))
    seen = sorted({claim.seen_at.earliest for claim in claims if claim.seen_at})
    return Row(
        members=members,
        claims=len(claims),
        sources=len({claim.source_key for claim in claims}),
        states=states,
        order=min((_stated(claim).start, claim.entry) for claim in claims),
        pieces=tuple(piece for piece in pieces if piece[0].start < piece[0].end),
        seen=() if reading.timeline.predicate.timeless else tuple(seen[-bounds.SIGHTINGS :]),
    )


def _stated(claim: CitedClaim) -> Interval:
    start = claim.valid_from or claim.seen_at
    end = claim.valid_to.latest if claim.valid_to else FOREVER
    return Interval(start.earliest if start else ALWAYS, end)


def _shared_state(reading: Reading, entries: set[int]) -> str:
    held = (claim for value in reading.standing.values for claim in value.claims)
    states = {reading.state(claim) for claim in held if claim.entry in entries}
    return next((state for state in _GRAVEST_FIRST if state in states), "at another time")


def _pieces(timeline: Timeline, claims: list[CitedClaim]) -> Iterator[tuple[Interval, str]]:
    entries, negated = {claim.entry for claim in claims}, claims[0].negated
    # A claim whose ending is contested has a second holding, as a denial. The first is its own.
    own = {it.claim.entry: it for it in reversed(timeline.holdings) if it.claim.entry in entries}
    certain = joined(it.certain for it in own.values())[-bounds.STRETCHES :]
    for interval in joined(it.possible for it in own.values())[-bounds.STRETCHES :]:
        if interval not in certain:
            yield interval, "maybe"
    for interval in certain:
        yield interval, "denies" if negated else "always" if interval == ALL_TIME else "holds"
    conflicts = [
        (
            timed.interval,
            held.negated == negated,
            "decided" if timed.conflict.ruling else "contested",
        )
        for timed in timeline.conflicts
        for held in timed.conflict.sides
        if any(each.entry in entries for each in held.claims)
    ]
    for (start, end), is_own, status in conflicts[-bounds.STRETCHES :]:
        for within in certain if is_own else [ALL_TIME]:
            yield Interval(max(start, within.start), min(end, within.end)), status

"""Timelines, read at one valid time and put into the shapes that callers get."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import NamedTuple

from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.time import format_bound, format_instant
from claimledger.algebra.timeline import Held, Timeline
from claimledger.results import Answer, Conflict, Entity, Side, State, ViewedClaim


class Viewpoint(NamedTuple):
    """A place on the two time axes. `known_at` is the transaction time of `position`."""

    position: int
    known_at: int
    valid_at: int
    # Some reads cover all of valid time unless the caller chose one.
    valid_at_given: bool
    zone: tzinfo


class Reading:
    """One timeline at one valid time."""

    def __init__(self, timeline: Timeline, instant: int) -> None:
        self.timeline = timeline
        self.instant = instant
        self.standing = timeline.at(instant)
        self._contested = {
            claim.entry
            for rivals in self.standing.rivalries
            for held in rivals
            for claim in held.claims
        }
        # The second holding of a disputed ending is a denial; the first is the claim's own.
        self._own = {holding.claim.entry: holding for holding in reversed(timeline.holdings)}

    def state(self, claim: CitedClaim) -> State:
        holding = self._own.get(claim.entry)
        if holding is None:
            return "retracted" if claim.retraction else "unconfirmed"
        if claim.entry in self._contested:
            return "contested"
        if holding.possible.holds(self.instant):
            return "current" if holding.certain.holds(self.instant) else "possible"
        if self.instant < holding.possible.start:
            return "upcoming"
        return "superseded" if holding.succession else "ended"

    def viewed(self, claim: CitedClaim) -> ViewedClaim:
        holding = self._own.get(claim.entry)
        ending = holding.succession if holding else None
        return ViewedClaim(
            **claim.public_fields(),
            state=self.state(claim),
            succeeded_by=ending.cause.id if ending and ending.cause else None,
            succeeded_at=ending.stated.text if ending and ending.stated else None,
            retraction=claim.retraction,
        )

    def side(self, held: Held) -> Side:
        claims = tuple(map(self.viewed, held.claims))
        return Side(held.value.text, held.negated, held.certain, claims)

    def claims_in(self, *states: State) -> list[ViewedClaim]:
        return [self.viewed(c) for c in self.timeline.claims if self.state(c) in states]


def subject_of(timeline: Timeline) -> Entity:
    """The entity as its earliest live claim spells it, preferring one that identifies it."""
    return min(timeline.claims, key=lambda c: (bool(c.retraction), not c.subject.id)).subject


def answer(
    subject: Entity,
    predicate: str,
    timelines: Sequence[Timeline],
    viewpoint: Viewpoint,
    candidates: tuple[Entity, ...] = (),
) -> Answer:
    """`timelines` are those that the name may mean. With `candidates`, it is ambiguous."""
    readings = [Reading(timeline, viewpoint.valid_at) for timeline in timelines]
    status = readings[0].standing.status if readings else "unknown"
    return Answer(
        subject=subject.name,
        subject_id=subject.id,
        predicate=predicate,
        status="ambiguous" if candidates else status,
        values=tuple(r.side(held) for r in readings for held in r.standing.values),
        preferred=None,
        superseded=tuple(c for r in readings for c in r.claims_in("superseded", "ended")),
        unconfirmed=tuple(c for r in readings for c in r.claims_in("unconfirmed")),
        candidates=candidates,
        valid_at=format_instant(viewpoint.valid_at),
        known_at=format_instant(viewpoint.known_at),
        position=viewpoint.position,
        imported=any(claim.imported for timeline in timelines for claim in timeline.claims),
    )


def conflicts(timeline: Timeline, viewpoint: Viewpoint) -> Iterator[Conflict]:
    reading = Reading(timeline, viewpoint.valid_at)
    subject = subject_of(timeline)
    for interval, sides in timeline.conflicts:
        if not viewpoint.valid_at_given or interval.holds(viewpoint.valid_at):
            yield Conflict(
                subject=subject.name,
                subject_id=subject.id,
                predicate=timeline.predicate.name,
                valid_from=format_bound(interval.start, viewpoint.zone),
                valid_to=format_bound(interval.end, viewpoint.zone),
                values=tuple(map(reading.side, sides)),
                imported=any(claim.imported for held in sides for claim in held.claims),
            )

"""Reads a timeline at one valid time, and builds the public `Answer` and `Conflict` from it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import tzinfo
from operator import attrgetter
from typing import NamedTuple

import msgspec

from claimledger.algebra.conflicts import HeldValue, InstantConflict, LoggedRuling
from claimledger.algebra.policies import Preference, label, prefer
from claimledger.algebra.rulings import RulingPresenter
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import TimedConflict, Timeline
from claimledger.algebra.voices import Reliability
from claimledger.errors import InputError
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.time import Interval, format_bound, format_instant
from claimledger.results import (
    Answer,
    Conflict,
    Entity,
    LikelyLink,
    Policy,
    Ruling,
    Side,
    State,
    Status,
    ViewedClaim,
)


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
        self._conflict_states: dict[int, State] = {}
        if self.standing.conflicts:
            self._note_conflict_states()
        holdings = timeline.holdings
        if timeline.outsiders:
            holdings = [*holdings, *(h for _, theirs in timeline.outsiders for h in theirs)]
        # The second holding of a contested ending is a denial; the first is the claim's own.
        self._own = {holding.claim.entry: holding for holding in reversed(holdings)}

    def _note_conflict_states(self) -> None:
        # Ruled conflicts first, so that a claim still contested in another one says so.
        for conflict in sorted(self.standing.conflicts, key=lambda conflict: not conflict.ruling):
            for held in sorted(conflict.sides, key=self.has_lost, reverse=True):
                ruled: State = "overruled" if self.has_lost(held) else "upheld"
                state = ruled if conflict.ruling else "contested"
                if state != "upheld" or held is conflict.winner:
                    self._conflict_states |= {claim.entry: state for claim in held.claims}

    @property
    def status(self) -> Status:
        return self.standing.status

    def has_lost(self, held: HeldValue) -> bool:
        """Whether a ruling chose a rival of this value at this time."""
        return any(_has_lost(held, conflict, self.timeline) for conflict in self.standing.conflicts)

    def is_certain(self, claim: CitedClaim) -> bool:
        return self._own[claim.entry].certain.holds(self.instant)

    def state(self, claim: CitedClaim) -> State:
        """How the claim stands at this time: current, superseded, contested and so on."""
        holding = self._own.get(claim.entry)
        if holding is None:
            return "retracted" if claim.retraction else "unconfirmed"
        if claim.entry in self._conflict_states:
            return self._conflict_states[claim.entry]
        start, end = holding.possible
        if self.instant < start:
            return "upcoming"
        if self.instant < end:
            return "current" if holding.certain.holds(self.instant) else "possible"
        return "superseded" if holding.succession else "ended"

    def viewed(self, claim: CitedClaim, state: State | None = None) -> ViewedClaim:
        """The claim as callers get it, with its state and what succeeded it."""
        holding = self._own.get(claim.entry)
        ending = holding.succession if holding else None
        succeeded_by = ending.cause.id if ending and ending.cause else None
        succeeded_at = ending.stated.text if ending and ending.stated else None
        standing = (state or self.state(claim), succeeded_by, succeeded_at, claim.retraction)
        return ViewedClaim(*claim.public_fields() + standing)

    def side(self, held: HeldValue, preferred: bool) -> Side:
        claims = tuple(map(self.viewed, held.claims))
        return Side(held.value.text, held.negated, held.certain, preferred, claims)

    def claims_in(self, *states: State) -> list[ViewedClaim]:
        return self.all_viewed(c for c in self.timeline.claims if self.state(c) in states)

    def all_viewed(self, claims: Iterable[CitedClaim]) -> list[ViewedClaim]:
        return list(map(self.viewed, claims))


def _has_lost(held: HeldValue, conflict: InstantConflict, timeline: Timeline) -> bool:
    winner = conflict.winner
    return winner is not None and conflict.opposes(winner, held, timeline.predicate)


def subject_of(timeline: Timeline) -> Entity:
    """The timeline's subject, as named in its earliest live claim.

    A live claim that gives the subject an id is preferred to one that does not.
    """
    return min(timeline.claims, key=lambda c: (bool(c.retraction), not c.subject.id)).subject


def ruling_of(timeline: Timeline, ruling: LoggedRuling) -> Ruling:
    """The ruling as callers get it, with its state in this timeline."""
    return msgspec.structs.replace(ruling.record, state=timeline.state_of(ruling))


class _Verdict(NamedTuple):
    """The fields of an `Answer` that come from its conflicts, such as the preferred value."""

    preferred: str | None
    reason: str | None
    conflicts: tuple[Conflict, ...]
    by_evidence: bool


_NO_CONFLICT = _Verdict(None, None, (), False)
_IMPORTED = attrgetter("imported")


class Presenter(NamedTuple):
    """Makes the `Answer` and `Conflict` results of one read.

    `policy` and `precedence`, if given, override the predicate's own. The callables are called only
    when their results are needed.
    """

    viewpoint: Viewpoint
    policy: Policy | None
    precedence: tuple[str, ...] | None
    reliability: Callable[[], Reliability]
    # The position and the time at which a conflict, given by its slot and its id, opened.
    opening: Callable[[SlotKey, str], tuple[int, int]]
    # Whether an erasure may have affected these claims or, if the flag is set, their weights.
    touched: Callable[[Sequence[CitedClaim], bool], bool]
    # The sides of a conflict that are likely to be one entity.
    likely_links: Callable[[InstantConflict], tuple[LikelyLink, ...]]

    def answer(
        self,
        subject: Entity,
        predicate: str,
        readings: Sequence[Reading],
        candidates: tuple[Entity, ...] = (),
        unattributed: tuple[ViewedClaim, ...] = (),
    ) -> Answer:
        """The answer for one subject and predicate.

        `readings` has one reading for each entity that the name may mean. `candidates` is given if
        the name is ambiguous, and lists those entities.
        """
        weighed: list[tuple[Reading, Preference]] = []
        claims: list[CitedClaim] = []
        superseded, unconfirmed = [], []
        for reading in readings:
            for conflict in reading.standing.conflicts:
                weighed.append((reading, self._preference(conflict, reading.timeline)))
            claims += reading.timeline.claims
            for claim in reading.timeline.claims:
                if (state := reading.state(claim)) in ("superseded", "ended"):
                    superseded.append(reading.viewed(claim, state))
                elif state == "unconfirmed":
                    unconfirmed.append(reading.viewed(claim, state))
        chosen = {preference.side.key for _, preference in weighed if preference.side}
        values = [
            reading.side(held, bool(chosen) and held.key in chosen)
            for reading in readings
            for held in reading.standing.values
        ]
        verdict = self._verdict(weighed, values, len(chosen)) if weighed else _NO_CONFLICT
        status = readings[0].standing.status if readings else "unknown"
        return Answer(
            subject=subject.name,
            subject_id=subject.id,
            predicate=predicate,
            status="ambiguous" if candidates else status,
            values=tuple(values),
            preferred=None if candidates else verdict.preferred,
            reason=verdict.reason,
            conflicts=verdict.conflicts,
            superseded=tuple(superseded),
            unconfirmed=tuple(unconfirmed),
            unattributed=unattributed,
            candidates=candidates,
            valid_at=format_instant(self.viewpoint.valid_at),
            known_at=format_instant(self.viewpoint.known_at),
            position=self.viewpoint.position,
            imported=any(map(_IMPORTED, claims)),
            erased=self.touched(claims, verdict.by_evidence),
        )

    def _verdict(
        self, weighed: list[tuple[Reading, Preference]], values: list[Side], chosen: int
    ) -> _Verdict:
        in_conflict = dict.fromkeys(reading for reading, _ in weighed)
        now = Interval(self.viewpoint.valid_at, self.viewpoint.valid_at + 1)
        liked = [side.value for side in values if side.preferred and not side.negated]
        # One value is preferred only if it came out ahead in every conflict here.
        is_clear = len(liked) == chosen == 1 and all(p.side for _, p in weighed)
        return _Verdict(
            liked[0] if is_clear else None,
            "; ".join(dict.fromkeys(p.reason for _, p in weighed)) or None,
            tuple(
                self.conflict(reading, timed)
                for reading in in_conflict
                for timed in reading.timeline.conflicts_during(now)
            ),
            any((self.policy or r.timeline.predicate.policy) == "evidence" for r in in_conflict),
        )

    def conflict(self, reading: Reading, timed: TimedConflict) -> Conflict:
        timeline, (interval, conflict) = reading.timeline, timed
        liked, reason = self._preference(conflict, timeline)
        first = conflict.sides[0].claims[0].subject
        subject = first if conflict.kind == "unique" else subject_of(timeline)
        opened_position, opened_at = self.opening(
            SlotKey(timeline.entity.key, timeline.predicate.name), timed.id
        )
        # The first format's answers were given without these, and must not change.
        is_told = timeline.rulings and timeline.version > FIRST
        pending, lapsed = self.rulings(reading).unsettled(timed) if is_told else ((), None)
        return Conflict(
            id=timed.id,
            kind=conflict.kind,
            subject=subject.name,
            subject_id=subject.id,
            predicate=timeline.predicate.name,
            status="decided" if conflict.ruling else "contested",
            valid_from=format_bound(interval.start, self.viewpoint.zone),
            valid_to=format_bound(interval.end, self.viewpoint.zone),
            values=tuple(reading.side(held, held is liked) for held in conflict.sides),
            possible=tuple(reading.all_viewed(conflict.possible)),
            preferred=label(liked, conflict) if liked else None,
            reason=reason,
            ruling=ruling_of(timeline, conflict.ruling) if conflict.ruling else None,
            opened_at=format_instant(opened_at),
            opened_position=opened_position,
            closed_at=None,
            closed_position=None,
            imported=any(claim.imported for claim in conflict.claims),
            likely_links=self.likely_links(conflict),
            pending=pending,
            lapsed=lapsed,
        )

    def rulings(self, reading: Reading) -> RulingPresenter:
        return RulingPresenter(reading.timeline, reading.all_viewed, self.viewpoint.zone)

    def _preference(self, conflict: InstantConflict, timeline: Timeline) -> Preference:
        predicate = timeline.predicate
        policy, order = self.policy or predicate.policy, self.precedence or predicate.precedence
        if policy == "precedence" and not order:
            raise InputError(f"{predicate.name} has no order of sources; give one as precedence")
        return prefer(conflict, policy, order, self.reliability)

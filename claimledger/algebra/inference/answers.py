"""Builds public results from timelines that include derived facts."""

from collections.abc import Callable, Iterable, Sequence
from datetime import tzinfo
from typing import NamedTuple

import msgspec

from claimledger.algebra.answers import Reading, Viewpoint
from claimledger.algebra.conflicts import HeldValue
from claimledger.algebra.inference.bounds import Bounds
from claimledger.algebra.inference.proofs import Hop, InferredFact, logged, premises, rules_of
from claimledger.algebra.inference.shares import along, share_of
from claimledger.algebra.inference.spells import Period, strength, strongest, weakest
from claimledger.algebra.inference.stakes import ShareConflict, StakedSpell, share_conflicts
from claimledger.algebra.inference.timeline import MergedTimeline
from claimledger.model.claims import CitedClaim
from claimledger.model.time import format_bound, format_instant
from claimledger.results import Conflict, Side, Status, ViewedClaim, graph
from claimledger.results.answers import Derivation

_MOST_DERIVATIONS = 32


class InferencePresenter(NamedTuple):
    """Turns derived facts, periods and conflicts of shares into public results.

    `viewed` turns a logged claim into a `ViewedClaim`, with its state in its own timeline.
    """

    viewed: Callable[[CitedClaim], ViewedClaim]
    zone: tzinfo
    bounds: Bounds

    def claims(self, claims: Iterable[CitedClaim]) -> tuple[ViewedClaim, ...]:
        """The claims as `ViewedClaim`s, with each derived fact replaced by its logged premises."""
        return tuple(map(self.viewed, logged(claims)))

    def periods(self, periods: Iterable[Period]) -> tuple[graph.Period, ...]:
        return tuple(
            graph.Period(format_bound(start, self.zone), format_bound(end, self.zone), status)
            for (start, end), status in periods
        )

    def derivations(self, facts: Iterable[InferredFact]) -> tuple[Derivation, ...]:
        """The ways in which the facts follow from claims, the strongest and shortest first."""
        ways = {id(proof): (fact, proof) for fact in facts for proof in fact.proofs}
        ranked = sorted(ways.values(), key=lambda way: (-strength(way[1].status), len(way[1].hops)))
        if len(ranked) > _MOST_DERIVATIONS:
            self.bounds.cuts.add("alternatives")
        return tuple(
            Derivation(
                subject=proof.subject.name,
                subject_id=proof.subject.id,
                predicate=fact.predicate,
                value=proof.value.text,
                value_id=proof.value.id,
                rules=rules_of([msgspec.structs.replace(fact, proofs=(proof,))]),
                status=proof.status,
                valid_from=format_bound(proof.interval.start, self.zone),
                valid_to=format_bound(proof.interval.end, self.zone),
                share=share_of(along(proof)) if fact.share else None,
                premises=tuple(map(self.claims, premises(proof.hops))),
                rivals=self.claims(proof.rivals),
            )
            for fact, proof in ranked[:_MOST_DERIVATIONS]
        )

    def conflict(self, conflict: ShareConflict, predicate: str, viewpoint: Viewpoint) -> Conflict:
        """A conflict of shares, as callers get it.

        No write opens it, so it is dated by the view; and no ruling or policy can settle it.
        """
        subject, value = (Hop(conflict.spell, True).end(far=far) for far in (False, True))
        sides = tuple(
            Side(
                value=value.text,
                negated=False,
                certain=True,
                preferred=False,
                claims=self.claims(
                    claim for claim in claims if not isinstance(claim, InferredFact)
                ),
                derivations=self.derivations(c for c in claims if isinstance(c, InferredFact)),
                share=share_of(portion),
            )
            for portion, claims in conflict.sides.items()
        )
        return Conflict(
            id=conflict.id,
            kind="share",
            subject=subject.text,
            subject_id=subject.id,
            predicate=predicate,
            status="contested",
            valid_from=format_bound(conflict.interval.start, self.zone),
            valid_to=format_bound(conflict.interval.end, self.zone),
            values=sides,
            possible=(),
            preferred=None,
            reason="no share is preferred; retract the claim that is wrong",
            ruling=None,
            opened_at=format_instant(viewpoint.known_at),
            opened_position=viewpoint.position,
            closed_at=None,
            closed_position=None,
            imported=any(claim.imported for claims in conflict.sides.values() for claim in claims),
        )


class InferredReading(Reading):
    """A reading of a timeline that has derived facts in it.

    Wherever a plain reading lists claims, this one lists only those that were logged.
    """

    def __init__(
        self,
        timeline: MergedTimeline,
        instant: int,
        presenter: InferencePresenter,
        staked: Sequence[list[StakedSpell]],
    ) -> None:
        super().__init__(timeline, instant)
        self.containments = timeline.containments
        self._presenter = presenter
        self._staked = [s for edge in staked for s in edge if s.spell.interval.holds(instant)]
        self.share_conflicts = [each for edge in staked for each in share_conflicts(edge)]

    @property
    def status(self) -> Status:
        """The timeline's status, but no firmer than the premises that its values rest on."""
        standing = self.standing
        if any(staked.contested for staked in self._staked):
            return "contested"
        if standing.status not in ("supported", "decided", "uncertain"):
            return standing.status
        kept = (held for held in standing.values if not self.has_lost(held))
        return weakest(standing.status, *map(self._firmness, kept))

    def _firmness(self, held: HeldValue) -> Status:
        if any(
            isinstance(c, InferredFact) and c.share and c.status == "contested" for c in held.claims
        ):
            return "contested"
        return strongest(
            c.status if isinstance(c, InferredFact) else "supported" for c in held.claims
        )

    def side(self, held: HeldValue, preferred: bool) -> Side:
        facts = [claim for claim in held.claims if isinstance(claim, InferredFact)]
        entries = {claim.entry for claim in held.claims}
        shares = [
            staked.portion
            for staked in self._staked
            if staked.stakes and any(claim.entry in entries for claim in staked.spell.claims)
        ]
        facts += [fact for inner, fact in self.containments if inner == held.value.key]
        return Side(
            held.value.text,
            held.negated,
            held.certain,
            preferred,
            tuple(self.viewed(c) for c in held.claims if not isinstance(c, InferredFact)),
            self._presenter.derivations(facts),
            share_of(shares[0]) if len(shares) == 1 else None,
        )

    def all_viewed(self, claims: Iterable[CitedClaim]) -> list[ViewedClaim]:
        return [self.viewed(claim) for claim in claims if not isinstance(claim, InferredFact)]

"""Timelines with derived facts in them, put into the shapes that callers get."""

from collections.abc import Callable, Iterable
from datetime import tzinfo
from typing import NamedTuple

import msgspec

from claimledger.algebra.answers import Reading
from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.graph.bounds import Bounds
from claimledger.algebra.graph.merging import Merged
from claimledger.algebra.graph.proofs import Inferred, logged, premises, rules_of
from claimledger.algebra.graph.shares import along, share_of
from claimledger.algebra.graph.spells import Period, strength, strongest, weakest
from claimledger.algebra.rivalries import Held
from claimledger.algebra.time import format_bound
from claimledger.results import Side, Status, ViewedClaim, graph
from claimledger.results.answers import Derivation

_MOST_DERIVATIONS = 32


class Shower(NamedTuple):
    """`viewed` says how a logged claim stands in its own timeline."""

    viewed: Callable[[CitedClaim], ViewedClaim]
    zone: tzinfo
    bounds: Bounds

    def claims(self, claims: Iterable[CitedClaim]) -> tuple[ViewedClaim, ...]:
        return tuple(map(self.viewed, logged(claims)))

    def periods(self, periods: Iterable[Period]) -> tuple[graph.Period, ...]:
        return tuple(
            graph.Period(format_bound(start, self.zone), format_bound(end, self.zone), status)
            for (start, end), status in periods
        )

    def derivations(self, facts: Iterable[Inferred]) -> tuple[Derivation, ...]:
        """The strongest and shortest first."""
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


class InferredReading(Reading):
    """Wherever a plain reading lists claims, this one lists only those that were logged."""

    def __init__(self, timeline: Merged, instant: int, shower: Shower) -> None:
        super().__init__(timeline, instant)
        self.containments = timeline.containments
        self._shower = shower

    @property
    def status(self) -> Status:
        """A value is no firmer than the premises that it rests on."""
        standing = self.standing
        if standing.status not in ("supported", "decided", "uncertain"):
            return standing.status
        kept = (held for held in standing.values if not self.has_lost(held))
        return weakest(standing.status, *map(self._firmness, kept))

    def _firmness(self, held: Held) -> Status:
        if any(
            isinstance(c, Inferred) and c.share and c.status == "contested" for c in held.claims
        ):
            return "contested"
        return strongest(c.status if isinstance(c, Inferred) else "supported" for c in held.claims)

    def side(self, held: Held, preferred: bool) -> Side:
        facts = [claim for claim in held.claims if isinstance(claim, Inferred)]
        shares = {fact.share for fact in facts if fact.share}
        facts += [fact for inner, fact in self.containments if inner == held.value.key]
        return Side(
            held.value.text,
            held.negated,
            held.certain,
            preferred,
            tuple(self.viewed(c) for c in held.claims if not isinstance(c, Inferred)),
            self._shower.derivations(facts),
            share_of(shares.pop()) if len(shares) == 1 else None,
        )

    def all_viewed(self, claims: Iterable[CitedClaim]) -> list[ViewedClaim]:
        return [self.viewed(claim) for claim in claims if not isinstance(claim, Inferred)]

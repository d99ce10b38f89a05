"""A timeline that merges an entity's own claims with those that inference rules add."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from claimledger.algebra.holdings import Holding
from claimledger.algebra.inference.proofs import InferredFact
from claimledger.algebra.inference.spells import sweep
from claimledger.algebra.timeline import Timeline, chronologically
from claimledger.model.claims import CitedClaim
from claimledger.model.time import NEVER, Interval

ValueKey = tuple[str, ...]


class MirroredClaim(CitedClaim, frozen=True, kw_only=True):
    """A claim restated for an inverse or symmetric predicate, usually with its ends swapped.

    Callers are only ever shown the `original`.
    """

    original: CitedClaim

    def public_fields(self) -> tuple[Any, ...]:
        return self.original.public_fields()


class MergedTimeline(Timeline):
    """A timeline of stated claims, with mirrored claims and derived facts added.

    The dates of mirrored claims are stated, so they bound the entity's own claims, and a mirrored
    denial contests them. A derived fact bounds nothing, and can only be a rival.

    `containments` each say that one of its values, given by its key, lies within another.
    """

    def __init__(
        self,
        stated: Timeline,
        mirrored: Sequence[MirroredClaim],
        derived: Sequence[InferredFact],
        containments: Sequence[tuple[ValueKey, InferredFact]] = (),
    ) -> None:
        self.containments = containments
        broader: dict[ValueKey, list[ValueKey]] = {}
        for inner, fact in containments:
            broader.setdefault(inner, []).append(fact.value.key)
        own = {claim.entry for claim in stated.claims}
        claims = _widened([*stated.claims, *(c for c in mirrored if c.entry not in own)], broader)
        super().__init__(
            stated.entity,
            claims,
            stated.predicate,
            stated.version,
            stated.snapshots,
            stated.rulings,
        )
        self.outsiders = stated.outsiders
        asserted = {h.value.family for h in stated.holdings if not h.negated}
        self.holdings = [
            holding
            for holding in self.holdings
            if holding.claim.entry in own or (holding.negated and holding.value.family in asserted)
        ]
        self.holdings += [
            Holding(claim, False, fact.interval, NEVER if is_uncertain else fact.interval)
            for fact, claim in zip(derived, _widened(derived, broader), strict=True)
            for is_uncertain in [fact.status == "uncertain"]
        ]
        others = {h.claim.entry: h.claim for h in self.holdings if h.claim.entry not in own}
        self.claims = [claim for claim in self.claims if claim.entry in own]
        self.claims += sorted(others.values(), key=chronologically)

    @property
    def values_are_independent(self) -> bool:
        return super().values_are_independent and not self.containments


def _widened(
    claims: Iterable[CitedClaim], broader: Mapping[ValueKey, list[ValueKey]]
) -> list[CitedClaim]:
    """The claims, with the places that contain each value added to its `broader`.

    A country becomes a vaguer way to say its city, as a year is of its days.
    """
    replace = msgspec.structs.replace
    return [
        replace(claim, value=replace(claim.value, broader=(*claim.value.broader, *more)))
        if (more := broader.get(claim.value.key))
        else claim
        for claim in claims
    ]


def eras(
    stated: Timeline,
    mirrored: Sequence[MirroredClaim],
    derived: Sequence[InferredFact],
    containments: Sequence[tuple[ValueKey, InferredFact]],
) -> Iterator[tuple[Interval, MergedTimeline]]:
    """Yield a merged timeline for each interval over which the same `containments` hold.

    There can be several, since borders move.
    """
    inner = {fact.entry: key for key, fact in containments}
    for interval, facts in sweep([fact for _, fact in containments]):
        pairs = {(inner[fact.entry], fact.value.key): fact for fact in reversed(facts)}
        # Two that each lie within the other say nothing about which is the vaguer.
        one_way = [(a, fact) for (a, b), fact in sorted(pairs.items()) if (b, a) not in pairs]
        yield interval, MergedTimeline(stated, mirrored, derived, one_way)

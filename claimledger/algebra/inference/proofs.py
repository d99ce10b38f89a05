"""Derived facts, each with the ways in which it follows from claims."""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple, TypeGuard

import msgspec

from claimledger.algebra.inference.spells import Portion, Spell, distinct, overlap, weakest
from claimledger.model.claims import CitedClaim
from claimledger.model.time import ALL_TIME, Interval
from claimledger.model.values import Value, typed_value
from claimledger.results import Entity, Status


class Hop(NamedTuple):
    """One spell of an edge, followed from subject to value or else the other way."""

    spell: Spell
    forward: bool

    def end(self, *, far: bool) -> Value:
        """Where the hop arrives if `far`, and otherwise where it starts."""
        claim = self.spell.claims[0]
        if far == self.forward:
            return typed_value(claim.value.type, claim.value.text, claim.value.id)
        return typed_value("entity", claim.subject.name, claim.subject.id)


class Proof(NamedTuple):
    """A walk whose hops all hold throughout `interval`.

    `doubts` is for a chain that must stop at its last entity, such as an ultimate owner. It has the
    doubtful claims by which the chain might go further.
    """

    interval: Interval = ALL_TIME
    status: Status = "supported"
    hops: tuple[Hop, ...] = ()
    doubts: tuple[CitedClaim, ...] = ()

    @classmethod
    def of(cls, spell: Spell, forward: bool) -> "Proof":
        return cls(spell.interval, spell.status, (Hop(spell, forward),))

    def then(self, other: "Proof") -> "Proof | None":
        """This proof followed by the other, or None if they never hold together."""
        common = overlap(self.interval, other.interval)
        status = weakest(self.status, other.status)
        return Proof(common, status, self.hops + other.hops) if common else None

    @property
    def subject(self) -> Entity:
        start = self.hops[0].end(far=False)
        return Entity(start.text, start.id)

    @property
    def value(self) -> Value:
        return self.hops[-1].end(far=True)

    @property
    def rivals(self) -> tuple[CitedClaim, ...]:
        return distinct([*(rival for hop in self.hops for rival in hop.spell.rivals), *self.doubts])


class InferredFact(CitedClaim, frozen=True, kw_only=True):
    """A derived fact, in the shape of a claim so that the rules of conflict apply to it.

    It is in no log, and its `entry` is negative. A `share` is the sum of the qualifier `summed`
    over all its `proofs`. Without one, it has one proof.
    """

    interval: Interval
    status: Status
    proofs: tuple[Proof, ...]
    share: Portion | None = None
    summed: str | None = None

    @property
    def hops(self) -> list[Hop]:
        return [hop for proof in self.proofs for hop in proof.hops]


def _restates(claim: CitedClaim) -> TypeGuard[InferredFact]:
    """Whether the claim is a derived fact that only reverses or renames a single edge."""
    return isinstance(claim, InferredFact) and claim.share is None and len(claim.hops) == 1


def singly(claims: Iterable[CitedClaim]) -> Iterator[CitedClaim]:
    """Yield the claims, splitting a fact that restates an edge into one per claim of that edge.

    They are split because the edge's claims can differ in their qualifiers.
    """
    for claim in claims:
        if _restates(claim):
            [(spell, forward)] = claim.hops
            for each in singly(spell.claims):
                hop = Hop(spell._replace(claims=(each,)), forward)
                proof = claim.proofs[0]._replace(hops=(hop,))
                yield msgspec.structs.replace(claim, proofs=(proof,))
        else:
            yield claim


def origin_of(claim: CitedClaim) -> CitedClaim:
    """The claim to read qualifiers from: the one that `claim` restates, or else `claim` itself."""
    return origin_of(claim.hops[0].spell.claims[0]) if _restates(claim) else claim


def premises(hops: Iterable[Hop]) -> Iterator[tuple[CitedClaim, ...]]:
    """Yield, for each hop, the logged claims that support it.

    A hop that has only derived facts is expanded into the hops of the first of them.
    """
    for hop in hops:
        first = hop.spell.claims[0]
        if stated := tuple(c for c in hop.spell.claims if not isinstance(c, InferredFact)):
            yield stated
        elif isinstance(first, InferredFact):
            yield from premises(first.hops)


def logged(claims: Iterable[CitedClaim]) -> tuple[CitedClaim, ...]:
    """The claims, with each derived fact replaced by all that it rests on."""
    return distinct(each for each in _beneath(claims, set()) if not isinstance(each, InferredFact))


def rules_of(claims: Iterable[CitedClaim]) -> tuple[str, ...]:
    """The rules by which these claims, and all that they rest on, were derived."""
    derived = (each for each in _beneath(claims, set()) if isinstance(each, InferredFact))
    return tuple(dict.fromkeys(str(each.rule) for each in derived))


def _beneath(claims: Iterable[CitedClaim], seen: set[int]) -> Iterator[CitedClaim]:
    for claim in claims:
        if id(claim) not in seen:
            seen.add(id(claim))
            yield claim
            for hop in claim.hops if isinstance(claim, InferredFact) else ():
                yield from _beneath(hop.spell.claims, seen)


def polynomial(spells: Iterable[Spell], most: int) -> Iterator[frozenset[str]]:
    """Yield sets of claim ids, each of which is enough to prove all the spells.

    They are the terms of the provenance polynomial. Only the first `most` are made.
    """
    factors = [list(islice(_terms(spell, most), most)) for spell in spells]
    return (frozenset().union(*choice) for choice in islice(product(*factors), most))


def _terms(spell: Spell, most: int) -> Iterator[frozenset[str]]:
    for claim in spell.claims:
        if isinstance(claim, InferredFact):
            yield from polynomial((hop.spell for hop in claim.hops), most)
        else:
            yield frozenset([claim.id])

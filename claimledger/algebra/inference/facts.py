"""What inference and joins ask of a ledger, and how a derived fact is made from its proofs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Protocol

import msgspec

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.bounds import Bounds
from claimledger.algebra.inference.edges import Edge
from claimledger.algebra.inference.proofs import InferredFact, Proof, premises
from claimledger.algebra.inference.rules import Face
from claimledger.algebra.inference.shares import across
from claimledger.algebra.inference.spells import Portion, overall, sweep
from claimledger.algebra.inference.timeline import MirroredClaim
from claimledger.algebra.inference.walks import Reached
from claimledger.algebra.requirements import confirmed_at
from claimledger.algebra.timeline import Timeline
from claimledger.model.canonical import content_id
from claimledger.model.claims import CitedClaim
from claimledger.model.predicates import Predicate
from claimledger.model.time import Interval
from claimledger.model.values import Value, typed_value
from claimledger.results import Entity


class Facts(Protocol):
    """A graph that is loaded as it is walked."""

    bounds: Bounds

    def edges(self, node: Node, face: Face) -> Sequence[Edge]:
        """The node's outgoing edges under a predicate, or its incoming ones if `face` is reversed.

        For a date or amount, the incoming edges are those to any value of its family.
        """

    def starts(self, face: Face) -> Sequence[Node]:
        """Every node for which `edges` finds something under `face`, and perhaps more, sorted."""

    def node(self, value: Value) -> Node: ...


class Stated(Facts, Protocol):
    """The graph of logged claims alone, which a ledger supplies and inference builds on."""

    def timeline(self, node: Node, predicate: Predicate) -> Timeline: ...

    def claims(self, node: Node, face: Face) -> Sequence[CitedClaim]:
        """The live claims, denials included, that have the node as their subject.

        If `face` is reversed, those that have it as their value.
        """

    def ends(self, claim: CitedClaim) -> tuple[Node, Node]: ...

    def interpreted(self, value: Value, predicate: Predicate) -> Value: ...


class FactMaker:
    """Makes derived facts from their proofs, each with a negative entry number of its own."""

    def __init__(self, stated: Stated) -> None:
        self._stated = stated
        self._entries = count(-1, -1)

    def facts(self, predicate: Predicate, rule: str, reached: Reached) -> list[InferredFact]:
        return [self.fact(predicate, rule, proof.interval, [proof]) for _, proof in reached]

    def sums(
        self, predicate: Predicate, rule: str, reached: Reached, *, complete: bool
    ) -> Iterator[InferredFact]:
        """Derived facts whose shares are summed over all the chains that reach the same node.

        There is one for each node reached and each interval over which the same chains hold.
        """
        by_end: dict[Node, list[Proof]] = {}
        for end, proof in reached:
            by_end.setdefault(end, []).append(proof)
        for proofs in by_end.values():
            for interval, chains in sweep(proofs):
                if chains:
                    self._stated.bounds.spend(len(chains))
                    share = across(chains, complete=complete)
                    yield self.fact(predicate, rule, interval, chains, share)

    def fact(
        self,
        predicate: Predicate,
        rule: str,
        interval: Interval,
        proofs: Sequence[Proof],
        share: Portion | None = None,
    ) -> InferredFact:
        """The fact that these proofs give.

        Policies need a trust and a date to weigh it by. It takes the trust of its least trusted
        step, and the date of the step that was confirmed longest ago.
        """
        steps = list(premises(hop for proof in proofs for hop in proof.hops))
        self._stated.bounds.spend(len(steps))
        used = [claim for step in steps for claim in step]
        weakest = min((max(step, key=lambda c: c.trust) for step in steps), key=lambda c: c.trust)
        value = self._stated.interpreted(proofs[0].value, predicate)
        ids = [claim.id for claim in used]
        return InferredFact(
            subject=proofs[0].subject,
            predicate=predicate.name,
            value=value,
            rule=f"{predicate.name}: {rule}",
            id=content_id("derived", [predicate.name, value.text, list(interval), ids]),
            entry=next(self._entries),
            citation=weakest.citation,
            source_entry=weakest.source_entry,
            origin=weakest.origin,
            trust=weakest.trust,
            actor=weakest.actor,
            speaker=weakest.speaker,
            recorded_at=max(claim.recorded_at for claim in used),
            write=max(claim.write for claim in used),
            source_time=min(max(map(confirmed_at, step)) for step in steps),
            imported=any(claim.imported for claim in used),
            interval=interval,
            status=overall(proof.status for proof in proofs),
            proofs=tuple(proofs),
            share=share,
            summed=predicate.share if share else None,
        )

    def containment(self, predicate: Predicate, proof: Proof, outer: Value) -> InferredFact:
        """The derived fact that a place lies within the place `outer`.

        Its value is `outer` itself, so that its key matches that of the claim `outer` came from.
        """
        fact = self.fact(predicate, "containment", proof.interval, [proof])
        return msgspec.structs.replace(fact, value=outer)

    def mirrored(
        self, predicate: Predicate, claims: Iterable[CitedClaim], forward: bool
    ) -> Iterator[MirroredClaim]:
        """The claims whose values are entities, with their ends swapped unless `forward`."""
        for claim in claims:
            if claim.value.type == "entity":
                ends = [claim.subject, Entity(claim.value.text, claim.value.id)]
                near, far = ends if forward else ends[::-1]
                value = self._stated.interpreted(typed_value("entity", far.name, far.id), predicate)
                swapped = msgspec.structs.replace(
                    claim, subject=near, value=value, in_snapshot=False
                )
                yield MirroredClaim(**msgspec.structs.asdict(swapped), original=claim)

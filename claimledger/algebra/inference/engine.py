"""The facts that rules derive, worked out from the entity that is asked about.

An entity's timeline grows in three levels, and each needs only lower ones of its own predicate:
its claims and its chain; then what says the same the other way round; then the transitive closure.
A chain's steps are other predicates, in full. `Rules.check` keeps those from going in a circle.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, partial

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.edges import Edge, edges_of
from claimledger.algebra.inference.facts import FactMaker, Stated
from claimledger.algebra.inference.proofs import InferredFact, Proof
from claimledger.algebra.inference.rules import Face, Rules
from claimledger.algebra.inference.spells import FIRM
from claimledger.algebra.inference.stakes import StakedSpell, stakes_on, with_shares
from claimledger.algebra.inference.timeline import MergedTimeline, ValueKey, eras
from claimledger.algebra.inference.walks import (
    Reached,
    Sieve,
    closure,
    extended,
    reachable,
    steps,
    while_last,
)
from claimledger.model.predicates import Predicate, Step, read_step
from claimledger.model.time import Interval
from claimledger.model.values import Value

# How many proofs of one fact at one time are kept. A sum needs them all.
_ALTERNATIVES = 16
_SUMMED = 256


class Level(IntEnum):
    """How much of a predicate's rules is applied: the three levels described above."""

    OWN = 0
    MIRRORED = 1
    CLOSED = 2


class Inference:
    """The graph of stated and derived facts for one read, worked out on demand and cached."""

    def __init__(self, stated: Stated, rules: Rules) -> None:
        self._stated, self._rules, self._make = stated, rules, FactMaker(stated)
        self.bounds = stated.bounds
        self._derived = cache(self._derive)
        self._edges = cache(self._find_edges)
        self._containers = cache(self._find_containers)

    def node(self, value: Value) -> Node:
        return self._stated.node(value)

    def edges(self, node: Node, face: Face) -> Sequence[Edge]:
        return self._edges(node, face, self._top(face.predicate))

    def starts(self, face: Face) -> Sequence[Node]:
        found: set[Node] = set()
        for each in self._rules.faces(face):
            found.update(self._stated.starts(each))
            if chain := self._chain(each):
                found.update(self.starts(Face(chain[0].predicate, chain[0].forward)))
        return sorted(found)

    def timelines(
        self, node: Node, name: str, level: Level | None = None
    ) -> list[tuple[Interval, MergedTimeline]]:
        """The node's timelines under a predicate, with the derived facts in them.

        There is one for each interval over which the same places contain one another. Nearly always
        that is one timeline, for all of time.
        """
        predicate = self._rules[name]
        stated = self._stated.timeline(node, predicate)
        mirrored = [
            claim
            for face in self._rules.faces(Face(name))[1:]
            for claim in self._make.mirrored(
                predicate, self._stated.claims(node, face), face.forward
            )
        ]
        derived = self._derived(node, name, self._top(name) if level is None else level)
        values = [c.value for c in (*stated.claims, *mirrored, *derived) if not c.retraction]
        within = list(self._containments(values)) if predicate.excludes else []
        return list(eras(stated, mirrored, derived, within))

    def staked(self, node: Node, name: str) -> list[list[StakedSpell]]:
        """How the shares change over time: one list for each outgoing edge and share qualifier."""
        timeless = self._rules[name].timeless
        return [
            list(stakes_on(edge, qualifier, timeless))
            for qualifier in self._rules.shares(name)
            for edge in self.edges(node, Face(name))
        ]

    def _top(self, name: str) -> Level:
        return Level.CLOSED if self._rules.is_transitive(name) else Level.MIRRORED

    def _chain(self, face: Face) -> list[Step]:
        chain = [read_step(step) for step in self._rules[face.predicate].chain]
        return chain if face.forward else [s._replace(forward=not s.forward) for s in chain[::-1]]

    def _find_edges(self, node: Node, face: Face, level: Level) -> list[Edge]:
        if face.forward:
            edges = edges_of(self.timelines(node, face.predicate, level), self._stated.ends)
            return [edge for edge in edges if edge.subject == node]
        return [
            edge
            for subject in sorted(self._subjects(node, face, level))
            for edge in self._edges(subject, face.flipped(), level)
            if edge.target == node or (edge.target.key == node.key and not edge.joins_entities)
        ]

    def _neighbours(self, face: Face, level: Level, node: Node) -> list[Node]:
        edges = self._edges(node, face, level)
        self.bounds.spend(len(edges))
        return [edge.far_end(face.forward) for edge in edges]

    def _subjects(self, node: Node, face: Face, level: Level) -> set[Node]:
        """Every node that may have an edge to `node`, and perhaps some that have none.

        Edges are derived from their subjects, so incoming edges are found by asking each of these.
        """
        if level == Level.CLOSED:
            return reachable([node], partial(self._neighbours, face, Level.MIRRORED))
        if level == Level.MIRRORED:
            faces = self._rules.faces(face)
            return {each for f in faces for each in self._neighbours(f, Level.OWN, node)}
        chain = self._chain(face)
        found = {node} if chain else set()
        for name, forward, repeats in chain:
            onward = partial(self._neighbours, Face(name, forward), self._top(name))
            ends = {end for each in sorted(found) for end in onward(each)}
            found = ends | reachable(ends, onward) if repeats else ends
        return found | {self._stated.ends(claim)[0] for claim in self._stated.claims(node, face)}

    def _derive(self, node: Node, name: str, level: Level) -> list[InferredFact]:
        predicate = self._rules[name]
        if level == Level.OWN:
            return self._by_chain(node, predicate) if predicate.chain else []
        found = list(self._derived(node, name, Level(level - 1)))
        if level == Level.CLOSED:
            direct = partial(self._steps, Face(name), Level.MIRRORED, None)
            walks = closure(node, direct, Sieve(self.bounds, _ALTERNATIVES))
            longer = [(end, proof) for end, proof in walks if len(proof.hops) > 1]
            return found + self._make.facts(predicate, "transitive", longer)
        for face in self._rules.faces(Face(name))[1:]:
            edges = self._edges(node, face, Level.OWN)
            others = (e for e in edges if e.joins_entities and e.subject != e.target)
            rule = "symmetric" if face.predicate == name else f"inverse of {face.predicate}"
            found += self._make.facts(predicate, rule, steps(others, face.forward))
        return found

    def _steps(self, face: Face, level: Level, share: str | None, node: Node) -> Reached:
        edges = self._edges(node, face, level)
        if share:
            timeless = self._rules[face.predicate].timeless
            edges = [with_shares(edge, share, timeless) for edge in edges]
        return steps(edges, face.forward)

    def _by_chain(self, node: Node, predicate: Predicate) -> list[InferredFact]:
        sieve = Sieve(self.bounds, _SUMMED if predicate.share else _ALTERNATIVES)
        reached: Reached = [(node, Proof())]
        for name, forward, repeats in self._chain(Face(predicate.name)):
            face = Face(name, forward)
            # A transitive step is walked here, hop by hop, so that each hop has its share.
            onward = cache(partial(self._steps, face, Level.MIRRORED, predicate.share))
            if repeats or self._rules.is_transitive(name):
                onward = cache(partial(closure, onward=onward, sieve=sieve))
            reached = extended(reached, onward, sieve)
        reached = [(end, proof) for end, proof in reached if end != node]
        if predicate.ultimate:
            reached = [
                (end, last)
                for end, proof in reached
                for last in while_last(proof, self._edges(end, face, Level.MIRRORED))
            ]
        rule = f"chain {', '.join(predicate.chain)}{', ultimate' * predicate.ultimate}"
        if predicate.share:
            return list(self._make.sums(predicate, rule, reached, complete=sieve.complete))
        return self._make.facts(predicate, rule, reached)

    def _containments(self, values: list[Value]) -> Iterator[tuple[ValueKey, InferredFact]]:
        places = {value.key: value for value in values if value.type == "entity"}
        if len(places) < 2:
            return
        at: dict[Node, list[Value]] = {}
        for value in places.values():
            at.setdefault(self.node(value), []).append(value)
        for name in self._rules.containments:
            for node, inner_values in at.items():
                for end, proof in self._containers(node, name):
                    yield from (
                        (inner.key, self._make.containment(self._rules[name], proof, outer))
                        for inner in inner_values
                        for outer in at.get(end, ())
                    )

    def _find_containers(self, node: Node, name: str) -> Reached:
        """The places that the node lies within.

        Only firm claims count: a doubtful one must not hide a conflict.
        """

        def onward(place: Node) -> Reached:
            faces = self._rules.faces(Face(name))
            found = (s for f in faces for s in steps(self._stated.edges(place, f), f.forward))
            return [(end, proof) for end, proof in found if proof.status in FIRM]

        # One proof for each time is enough, and no result lists the others.
        return closure(node, onward, Sieve(self.bounds, 1, reports=False))

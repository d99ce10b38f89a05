"""Joins over edges. A solution holds only while all of its edges do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.graph.bindings import Bound, compare, is_same, value_of_share
from claimledger.algebra.graph.edges import Edge, status_of
from claimledger.algebra.graph.facts import Facts
from claimledger.algebra.graph.patterns import Clause, Constant, Pattern, Term, Variable
from claimledger.algebra.graph.proofs import Hop, Inferred, Proof
from claimledger.algebra.graph.rules import Face, Rules
from claimledger.algebra.graph.spells import Spell, strongest, weakest
from claimledger.algebra.time import Interval
from claimledger.algebra.values import Value


class Solution(NamedTuple):
    bound: Mapping[Term, Bound]
    proof: Proof


class Join(NamedTuple):
    """`read` types the text of a qualifier."""

    facts: Facts
    rules: Rules
    read: Callable[[str], Value]

    def solutions(
        self, pattern: Pattern, constants: Mapping[Term, Bound], within: Interval
    ) -> Iterator[Solution]:
        """Depth first, so that those found before a cut are whole."""
        return self._solve(pattern, Solution(constants, Proof(within)))

    def _solve(self, pattern: Pattern, partial: Solution) -> Iterator[Solution]:
        bound, proof = partial
        ready = [c for c in pattern.comparisons if c.left in bound and c.right in bound]
        for left, sign, right in ready:
            if (outcome := compare(bound[left], sign, bound[right])) is None:
                return
            proof = proof._replace(status=weakest(proof.status, outcome))
        if not pattern.clauses:
            yield Solution(bound, proof)
            return
        # The most constrained first: a known subject is one look-up, and no known end is a scan.
        clause = max(pattern.clauses, key=lambda c: 2 * (c.subject in bound) + (c.value in bound))
        rest = Pattern(
            [each for each in pattern.clauses if each is not clause],
            [each for each in pattern.comparisons if each not in ready],
        )
        for edge in self._edges(clause, bound):
            for spell, found in self._matches(clause, edge):
                self.facts.bounds.spend(1)
                longer = proof.then(Proof.of(spell, True))
                if longer and (wider := _unified(bound, clause.terms, found)) is not None:
                    yield from self._solve(rest, Solution(wider, longer))

    def _edges(self, clause: Clause, bound: Mapping[Term, Bound]) -> Iterator[Edge]:
        face = Face(clause.predicate.text)
        if clause.subject in bound:
            yield from self.facts.edges(bound[clause.subject].node, face)
        # Amounts that agree within a tolerance are not indexed together.
        elif clause.value in bound and not self.rules[face.predicate].tolerance:
            yield from self.facts.edges(bound[clause.value].node, face.flipped())
        else:
            for node in self.facts.starts(face):
                yield from self.facts.edges(node, face)

    def _matches(self, clause: Clause, edge: Edge) -> Iterator[tuple[Spell, list[Bound]]]:
        """Each spell with what it gives for the clause's terms, split by its claims' qualifiers."""
        for spell in edge.spells:
            near = Hop(spell, True).end(far=False)
            ends = [Bound(edge.subject, near), Bound(edge.target, spell.claims[0].value)]
            if not clause.qualifiers:
                yield spell, ends
                continue
            groups: dict[object, tuple[list[Bound], list[CitedClaim]]] = {}
            for claim in self._qualified(spell.claims + spell.possible):
                given = [self._qualifier(claim, name) for name, _ in clause.qualifiers]
                if len(found := [each for each in given if each]) == len(given):
                    key = tuple(each.node for each in found)
                    groups.setdefault(key, (found, []))[1].append(claim)
            yield from ((_narrowed(spell, c), ends + found) for found, c in groups.values())

    def _qualified(self, claims: Sequence[CitedClaim]) -> Iterator[CitedClaim]:
        """A fact that is one edge read another way stands once for each claim of that edge."""
        for claim in claims:
            if isinstance(claim, Inferred) and claim.share is None and len(claim.hops) == 1:
                [(spell, forward)] = claim.hops
                for each in self._qualified(spell.claims):
                    hop = Hop(spell._replace(claims=(each,)), forward)
                    proof = claim.proofs[0]._replace(hops=(hop,))
                    yield msgspec.structs.replace(claim, proofs=(proof,))
            else:
                yield claim

    def _qualifier(self, claim: CitedClaim, name: str) -> Bound | None:
        if not isinstance(claim, Inferred):
            if name not in claim.qualifiers:
                return None
            value = self.read(claim.qualifiers[name])
            return Bound(self.facts.node(value), value)
        if claim.share and self.rules[claim.predicate].share == name:
            value = value_of_share(claim.share)
            return Bound(self.facts.node(value), value, None if value.quantity else claim.share)
        [hop, *more] = claim.hops
        return None if more or claim.share else self._qualifier(hop.spell.claims[0], name)


def _narrowed(spell: Spell, claims: list[CitedClaim]) -> Spell:
    sure = [claim for claim in claims if any(claim.entry == each.entry for each in spell.claims)]
    own = strongest(status_of(claim, bool(sure)) for claim in sure or claims)
    status = weakest(spell.status, own)
    return spell._replace(status=status, claims=tuple(sure or claims), possible=())


def _unified(
    bound: Mapping[Term, Bound], terms: Sequence[Term], found: Sequence[Bound]
) -> dict[Term, Bound] | None:
    wider = dict(bound)
    for term, each in zip(terms, found, strict=True):
        known = wider.setdefault(term, each)
        if isinstance(term, Variable) and known.node != each.node:
            return None
        if isinstance(term, Constant) and not is_same(each, known):
            return None
    return wider

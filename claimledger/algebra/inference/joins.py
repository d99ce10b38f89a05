"""Joins over edges. A solution holds only while all of its edges do."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from claimledger.algebra.inference.bindings import (
    ORDERS,
    Bound,
    compare,
    is_same,
    ranges_of,
    value_of_share,
)
from claimledger.algebra.inference.edges import Edge, status_of
from claimledger.algebra.inference.facts import Facts
from claimledger.algebra.inference.patterns import (
    Clause,
    Comparison,
    Constant,
    Pattern,
    Term,
    Variable,
)
from claimledger.algebra.inference.proofs import Hop, InferredFact, Proof, origin_of, singly
from claimledger.algebra.inference.rules import Face, Rules
from claimledger.algebra.inference.spells import Spell, distinct, overlap, strongest, weakest
from claimledger.algebra.inference.stakes import by_share
from claimledger.model.checks import shown
from claimledger.model.claims import CitedClaim
from claimledger.model.time import Interval
from claimledger.model.values import Value


class Solution(NamedTuple):
    """One match of a pattern: the value bound to each term, and the edges that prove it."""

    bound: Mapping[Term, Bound]
    proof: Proof


class Join:
    """Finds the solutions of a pattern in a graph.

    `read` parses the text of a qualifier into a typed value.
    """

    def __init__(self, facts: Facts, rules: Rules, read: Callable[[str], Value]) -> None:
        self.facts, self.rules, self.read = facts, rules, read
        # For each qualifier in the pattern, whether any claim tried so far has had it.
        self._met: dict[Constant, bool] = {}
        self._unlike: set[Comparison] = set()

    def notes(self, pattern: Pattern) -> Iterator[str]:
        """Warnings that explain missing rows: a qualifier no claim has, or mismatched units."""
        for name, is_met in self._met.items():
            if not is_met:
                yield (
                    f"{name.place}: none of the claims tried has the qualifier {shown(name.text)}; "
                    "check its spelling"
                )
        for each in filter(self._unlike.__contains__, pattern.comparisons):
            yield (
                f"{each.place}: some values of ?{each.left.name} were left out, being of another "
                "kind or unit; write the unit too, as in 25% or USD 5m"
            )

    def solutions(
        self, pattern: Pattern, constants: Mapping[Term, Bound], within: Interval
    ) -> Iterator[Solution]:
        """Yield the pattern's solutions.

        The search is depth first, so those yielded before the work limit is reached are complete.
        """
        return self._solve(pattern, Solution(constants, Proof(within)))

    def _solve(self, pattern: Pattern, partial: Solution) -> Iterator[Solution]:
        bound, proof = partial
        ready = [c for c in pattern.comparisons if c.left in bound and c.right in bound]
        for each in ready:
            left, right = bound[each.left], bound[each.right]
            if (outcome := compare(left, each.operator, right)) is None:
                if each.operator in ORDERS and not ranges_of(left, right):
                    self._unlike.add(each)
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
        """Yield each spell of the edge, with the values that it gives the clause's terms.

        A spell whose claims differ in the qualifiers asked for is yielded once for each variant.
        """
        for spell in self._spells(clause, edge):
            near = Hop(spell, True).end(far=False)
            ends = [Bound(edge.subject, near), Bound(edge.target, spell.claims[0].value)]
            if not clause.qualifiers:
                yield spell, ends
                continue
            groups: dict[object, tuple[list[Bound], list[CitedClaim]]] = {}
            for claim in singly(spell.claims + spell.possible):
                given = [self._qualifier(claim, name.text) for name, _ in clause.qualifiers]
                for (name, _), each in zip(clause.qualifiers, given, strict=True):
                    self._met[name] = self._met.get(name, False) or each is not None
                if len(found := [each for each in given if each]) == len(given):
                    key = tuple(each.node for each in found)
                    groups.setdefault(key, (found, []))[1].append(claim)
            yield from ((_narrowed(spell, c), ends + found) for found, c in groups.values())

    def _spells(self, clause: Clause, edge: Edge) -> Iterable[Spell]:
        """The edge's spells, split by each share that the clause asks for.

        A share that has been succeeded must not match, though its claim still holds.
        """
        shares = self.rules.shares(edge.predicate) if clause.qualifiers else ()
        timeless = self.rules[edge.predicate].timeless
        split: list[Sequence[Spell]] = [
            list(by_share(edge, name.text, timeless))
            for name, _ in clause.qualifiers
            if name.text in shares
        ]
        return reduce(_common, split) if split else edge.spells

    def _qualifier(self, claim: CitedClaim, name: str) -> Bound | None:
        origin = origin_of(claim)
        if isinstance(origin, InferredFact):
            if not origin.share or origin.summed != name:
                return None
            value = value_of_share(origin.share)
            return Bound(self.facts.node(value), value, None if value.quantity else origin.share)
        if name not in origin.qualifiers:
            return None
        value = self.read(origin.qualifiers[name])
        return Bound(self.facts.node(value), value)


def _common(ones: Sequence[Spell], others: Sequence[Spell]) -> Sequence[Spell]:
    """Intersect two lists of spells, keeping the times and the claims that both have."""
    return [
        one._replace(
            interval=interval,
            status=weakest(one.status, other.status),
            claims=claims,
            rivals=distinct(one.rivals + other.rivals),
        )
        for one in ones
        for other in others
        if (interval := overlap(one.interval, other.interval))
        and (claims := tuple(claim for claim in one.claims if claim in other.claims))
    ]


def _narrowed(spell: Spell, claims: list[CitedClaim]) -> Spell:
    """The spell, as it would be with only these of its claims."""
    sure = [claim for claim in claims if any(claim.entry == each.entry for each in spell.claims)]
    own = strongest(status_of(claim, bool(sure)) for claim in sure or claims)
    status = weakest(spell.status, own)
    return spell._replace(status=status, claims=tuple(sure or claims), possible=())


def _unified(
    bound: Mapping[Term, Bound], terms: Sequence[Term], found: Sequence[Bound]
) -> dict[Term, Bound] | None:
    """A copy of `bound` with each term bound to its `found` value, or None on a mismatch."""
    wider = dict(bound)
    for term, each in zip(terms, found, strict=True):
        known = wider.setdefault(term, each)
        if isinstance(term, Variable) and known.node != each.node:
            return None
        if isinstance(term, Constant) and not is_same(each, known):
            return None
    return wider

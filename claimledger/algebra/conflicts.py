"""Rival values at one moment, and the rulings that cover them.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from claimledger import results
from claimledger.algebra.holdings import Holding
from claimledger.algebra.identity import Node
from claimledger.algebra.relations import agree, are_rivals
from claimledger.model.claims import CitedClaim
from claimledger.model.predicates import Predicate
from claimledger.model.time import Interval
from claimledger.model.values import Value
from claimledger.results import ConflictKind

SideKey = tuple[bool, tuple[str, ...], Node]


class HeldValue(NamedTuple):
    """A value that one entity holds or denies at one moment, with the claims that say so.

    The value is written as the first of those claims writes it.
    """

    holder: Node
    negated: bool
    certain: bool
    claims: tuple[CitedClaim, ...]

    @property
    def value(self) -> Value:
        return self.claims[0].value

    @property
    def key(self) -> SideKey:
        return self.negated, self.value.key, self.holder

    @property
    def own_entries(self) -> frozenset[int]:
        """The entry numbers of the claims for exactly this value, leaving out vaguer ones."""
        return frozenset(c.entry for c in self.claims if c.value.key == self.value.key)


class LoggedRuling(NamedTuple):
    """A ruling, as the time rules need it.

    It applies over `interval`. `winners` are the entry numbers of the claims on the side that it
    chose, and `seen` those of all the claims that it weighed. `claims` has those of them that are
    not erased.
    """

    interval: Interval
    seen: frozenset[int]
    winners: frozenset[int]
    negated: bool
    record: results.Ruling
    claims: Sequence[CitedClaim] = ()

    @property
    def is_pending(self) -> bool:
        """Whether it needs an approval that it has not had, and so decides nothing."""
        return self.record.four_eyes and not self.record.approval


class InstantConflict(NamedTuple):
    """A conflict at one moment: a connected set of rivals that are all certain.

    `possible` has the claims of rivals that are only possible. `pending` has the rulings that would
    cover it if they were approved.
    """

    kind: ConflictKind
    sides: list[HeldValue]
    possible: tuple[CitedClaim, ...] = ()
    ruling: LoggedRuling | None = None
    pending: tuple[LoggedRuling, ...] = ()

    @property
    def key(self) -> tuple[SideKey, ...]:
        return tuple(side.key for side in self.sides)

    @property
    def claims(self) -> list[CitedClaim]:
        return [*(claim for side in self.sides for claim in side.claims), *self.possible]

    @property
    def winner(self) -> HeldValue | None:
        return winner_among(self.sides, self.ruling) if self.ruling else None

    def supporters(self, side: HeldValue) -> HeldValue:
        """A copy of `side` that also has the claims of the sides within its tolerance."""
        if not side.value.tolerance:
            return side
        close = [
            s
            for s in self.sides
            if s.holder == side.holder and s.value.tolerance and agree(s, side)
        ]
        return side._replace(claims=tuple(c for each in close or [side] for c in each.claims))

    def opposes(self, one: HeldValue, other: HeldValue, predicate: Predicate) -> bool:
        """Whether the two values cannot both be true, in a conflict of this kind."""
        if self.kind == "unique":
            return one.holder != other.holder and agree(one, other)
        return one.holder == other.holder and are_rivals(one, other, predicate)


def find_conflicts(
    values: list[HeldValue],
    outsiders: list[HeldValue],
    predicate: Predicate,
    rulings: Sequence[LoggedRuling],
) -> Iterator[InstantConflict]:
    """The conflicts among the values at one moment, each with the last ruling that covers it.

    `outsiders` are what other entities hold under a unique predicate. `rulings` apply now.
    """
    certain = [held for held in values if held.certain]
    found = [
        InstantConflict(_kind(sides, predicate), sides) for sides in _connected(certain, predicate)
    ]
    for held in certain if outsiders else ():
        if others := [other for other in outsiders if other.certain and agree(held, other)]:
            found.append(
                InstantConflict("unique", sorted([held, *others], key=lambda side: side.key))
            )
    for conflict in found:
        present = [*values, *outsiders]
        possible = [
            claim
            for held in present
            if not held.certain
            and any(conflict.opposes(held, s, predicate) for s in conflict.sides)
            for claim in held.claims
        ]
        covering = [r for r in rulings if _covers(r, conflict, present, predicate)]
        ruling = next((r for r in reversed(covering) if not r.is_pending), None)
        pending = tuple(r for r in covering if r.is_pending)
        yield conflict._replace(possible=tuple(possible), ruling=ruling, pending=pending)


def _covers(
    ruling: LoggedRuling, conflict: InstantConflict, present: list[HeldValue], predicate: Predicate
) -> bool:
    """Whether the ruling still decides the conflict.

    A ruling lapses wherever a claim that it did not see disagrees with its winner. Nor does it
    cover sides that are still rivals once the losers are set aside.
    """
    winner = winner_among(conflict.sides, ruling)
    if winner is None:
        return False
    losers = [held for held in present if conflict.opposes(winner, held, predicate)]
    left = [side for side in conflict.sides if not conflict.opposes(winner, side, predicate)]
    is_settled = not any(conflict.opposes(a, b, predicate) for a, b in combinations(left, 2))
    return is_settled and all(held.own_entries <= ruling.seen for held in losers)


def winner_among(sides: list[HeldValue], ruling: LoggedRuling) -> HeldValue | None:
    """The side that the ruling chose, if it is still one of these."""
    chosen = [s for s in sides if s.negated == ruling.negated and s.own_entries & ruling.winners]
    # Undoing a link can part the winner's claims into rivals, which the ruling never weighed.
    return chosen[0] if len(chosen) == 1 else None


def _kind(sides: list[HeldValue], predicate: Predicate) -> ConflictKind:
    asserted = [side for side in sides if not side.negated]
    if not any(are_rivals(asserted[0], other, predicate) for other in asserted[1:]):
        return "denial" if len(asserted) < len(sides) else "values"
    return "values" if predicate.cardinality == "one" else "exclusive"


def _connected(certain: list[HeldValue], predicate: Predicate) -> Iterator[list[HeldValue]]:
    """The groups of two or more values that are joined by being rivals."""
    # An assertion that no cardinality or exclusive set limits has no rival but a denial.
    denied = {held.value.key for held in certain if held.negated}
    remaining = [
        held
        for held in certain
        if predicate.cardinality == "one"
        or held.value.exclusive
        or (denied and held.value.tolerance)
        or not denied.isdisjoint((held.value.key, *held.value.broader))
    ]
    asserted = {key for h in remaining if not h.negated for key in (h.value.key, *h.value.broader)}
    remaining = [h for h in remaining if h.value.key in asserted or h.value.tolerance]
    while remaining:
        group, remaining = remaining[:1], remaining[1:]
        for member in group:  # which grows as rivals join it
            others, remaining = remaining, []
            for other in others:
                (group if are_rivals(member, other, predicate) else remaining).append(other)
        if len(group) > 1:
            yield sorted(group, key=lambda held: held.key)


def grouped(holder: Node, possible: Sequence[Holding], instant: int) -> list[HeldValue]:
    """Group one entity's holdings into a `HeldValue` for each value asserted or denied.

    A vague value is folded into each more exact one that it supports: 1984 into 1984-03-02.
    """
    groups: dict[tuple[bool, tuple[str, ...]], list[CitedClaim]] = {}
    certain = set()
    has_vaguer = False
    for holding in possible:
        value = holding.claim.value
        groups.setdefault(key := (holding.negated, value.key), []).append(holding.claim)
        has_vaguer = has_vaguer or bool(value.broader)
        if holding.certain.holds(instant):
            certain.add(key)
    values = [
        HeldValue(holder, key[0], key in certain, tuple(groups[key])) for key in sorted(groups)
    ]
    return _without_vague(values) if has_vaguer else values


def _without_vague(values: list[HeldValue]) -> list[HeldValue]:
    """The values, with each vague one folded into the more exact ones that it supports."""
    asserted = {held.value.key: held for held in values if not held.negated}
    supporting: set[SideKey] = set()
    merged = []
    for held in values:
        vaguer = [] if held.negated else sorted(asserted.keys() & held.value.broader)
        # A value that is certain must not vanish into one that is only possible.
        support = [asserted[key] for key in vaguer if held.certain >= asserted[key].certain]
        supporting.update(each.key for each in support)
        claims = held.claims + tuple(claim for each in support for claim in each.claims)
        merged.append(held._replace(claims=claims) if support else held)
    return [held for held in merged if held.key not in supporting]

"""Turns timelines into graph edges, each with the intervals (spells) over which it holds."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from claimledger.algebra.conflicts import HeldValue
from claimledger.algebra.holdings import Holding
from claimledger.algebra.identity import Node
from claimledger.algebra.inference.proofs import InferredFact
from claimledger.algebra.inference.spells import Spell, distinct, overlap, strongest, weakest
from claimledger.algebra.relations import are_rivals
from claimledger.algebra.timeline import Standing, Timeline
from claimledger.model.claims import CitedClaim
from claimledger.model.time import Interval
from claimledger.results import Status

Ends = Callable[[CitedClaim], tuple[Node, Node]]


class Edge(NamedTuple):
    """A link from a subject to one value under a predicate, with the times at which it holds.

    Its spells are in order and do not overlap. `target` is a node even if the value is no entity.
    """

    subject: Node
    predicate: str
    target: Node
    spells: Sequence[Spell]

    @property
    def key(self) -> tuple[Node, str, Node]:
        return self.subject, self.predicate, self.target

    def far_end(self, forward: bool) -> Node:
        return self.target if forward else self.subject

    @property
    def joins_entities(self) -> bool:
        return self.spells[0].claims[0].value.type == "entity"


def edges_of(eras: Sequence[tuple[Interval, Timeline]], ends: Ends) -> list[Edge]:
    """The edges that the timelines assert, sorted by subject, predicate and target.

    Each timeline is used only within the interval paired with it. A value gives no edge at the
    times when a ruling is against it.
    """
    found: dict[tuple[Node, str, Node], list[Spell]] = defaultdict(list)
    for era, timeline in eras:
        for holdings in _independent_parts(timeline):
            if _is_plain(holdings) and not timeline.outsiders:
                claim = holdings[0].claim
                if interval := overlap(holdings[0].certain, era):
                    subject, target = ends(claim)
                    spell = Spell(interval, "supported", (claim,))
                    _extend(found[subject, timeline.predicate.name, target], spell)
                continue
            part = timeline if timeline.predicate.excludes else timeline.holding_only(holdings)
            for stretch, standing in part.stretches():
                if interval := overlap(stretch, era):
                    for (subject, target), spell in _spells(part, standing, interval, ends):
                        _extend(found[subject, timeline.predicate.name, target], spell)
    return [Edge(*key, spells) for key, spells in sorted(found.items())]


def _independent_parts(timeline: Timeline) -> Iterator[list[Holding]]:
    """Split the holdings by family of value, unless different families can be rivals.

    The parts are swept separately, or the cost would be quadratic in the number of values.
    """
    if timeline.predicate.excludes:
        yield timeline.holdings
        return
    families: dict[object, list[Holding]] = defaultdict(list)
    for holding in timeline.holdings:
        families[holding.value.family].append(holding)
    yield from families.values()


def _is_plain(holdings: Sequence[Holding]) -> bool:
    """Whether the holdings are one logged assertion with exact bounds, which needs no sweep."""
    if len(holdings) != 1:
        return False
    [only] = holdings
    return (
        not (only.negated or isinstance(only.claim, InferredFact)) and only.certain == only.possible
    )


def _extend(spells: list[Spell], spell: Spell) -> None:
    """Append the spell, or lengthen the last one if this only continues it."""
    last = spells[-1] if spells else None
    if last and last.interval.end == spell.interval.start and last[1:] == spell[1:]:
        spell = spell._replace(interval=Interval(spells.pop().interval.start, spell.interval.end))
    spells.append(spell)


def _spells(
    timeline: Timeline, standing: Standing, interval: Interval, ends: Ends
) -> Iterator[tuple[tuple[Node, Node], Spell]]:
    asserted = (h for h in timeline.holdings if not h.negated)
    certain = {h.claim.entry for h in asserted if h.certain.holds(interval.start)}
    found: dict[tuple[Node, Node], list[tuple[CitedClaim, _Opposition]]] = defaultdict(list)
    for held in standing.values:
        if not held.negated and (opposition := _opposition(held, standing, timeline)):
            for claim in held.claims:
                found[ends(claim)].append((claim, opposition))
    for pair, members in found.items():
        claims = distinct(claim for claim, _ in members)
        sure = tuple(claim for claim in claims if claim.entry in certain)
        derived = [claim for claim in claims if isinstance(claim, InferredFact)]
        own = strongest(status_of(claim, bool(sure)) for claim in sure or claims)
        rivals = [rival for _, opposition in members for rival in opposition.rivals]
        rivals += [rival for claim in derived for proof in claim.proofs for rival in proof.rivals]
        denials = [opposition.deniable for _, opposition in members]
        denials += [hop.spell.deniable for claim in derived for hop in claim.hops]
        yield (
            pair,
            Spell(
                interval,
                weakest(own, *(opposition.status for _, opposition in members)),
                claims=sure or claims,
                possible=tuple(c for c in claims if sure and c.entry not in certain),
                rivals=distinct(rivals),
                deniable=any(denials),
            ),
        )


def status_of(claim: CitedClaim, is_certain: bool) -> Status:
    """The status that a claim gives its edge, before any rival is counted.

    A derived fact is no stronger than its premises.
    """
    if isinstance(claim, InferredFact):
        return claim.status
    return "supported" if is_certain else "uncertain"


class _Opposition(NamedTuple):
    """The rivals of a value at one moment, and the `status` and `deniable` they give its spell."""

    status: Status
    rivals: list[CitedClaim]
    deniable: bool


def _opposition(held: HeldValue, standing: Standing, timeline: Timeline) -> _Opposition | None:
    """The value's rivals and the status that they leave it, or None if it lost a ruling."""
    predicate = timeline.predicate
    against = [other for other in standing.values if are_rivals(held, other, predicate)]
    status: Status = "supported"
    for conflict in standing.conflicts:
        winner = conflict.winner
        if winner and conflict.opposes(winner, held, predicate):
            return None
        if any(side is held for side in conflict.sides):
            status = weakest(status, "decided" if winner else "contested")
            against += [side for side in conflict.sides if side.holder != held.holder]
    rivals = [claim for other in against for claim in other.claims]
    return _Opposition(status, rivals, any(o.negated or o.holder != held.holder for o in against))

"""The share that an edge carries over time.

An edge has one share at a time, so the shares that its claims give obey the time rules: a later
start succeeds an earlier share, claims that agree are counted once, and the rest are rivals.
"""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import msgspec

from claimledger.algebra.holdings import Snapshots, resolve
from claimledger.algebra.inference.edges import Edge
from claimledger.algebra.inference.proofs import InferredFact, origin_of, singly
from claimledger.algebra.inference.shares import NONE, WHOLE, percentage, read_share, rounds_to
from claimledger.algebra.inference.spells import FIRM, Portion, Spell, distinct, sweep, weakest
from claimledger.model.canonical import content_id
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.predicates import Predicate
from claimledger.model.time import Interval, Time
from claimledger.model.values import typed_value
from claimledger.results import Status


class Stake(NamedTuple):
    """The share that one claim states, or that one derived fact adds up to."""

    interval: Interval
    status: Status
    claim: CitedClaim
    portion: Portion

    def excludes(self, other: "Stake") -> bool:
        """Whether the two shares cannot both be right.

        A stated 33.3% is no rival of a derived 33.34%, which is only more exact.
        """
        if isinstance(self.claim, InferredFact) == isinstance(other.claim, InferredFact):
            lower, higher = sorted([self.portion, other.portion])
            return lower.most < higher.least
        derived, stated = (self, other) if isinstance(self.claim, InferredFact) else (other, self)
        return not rounds_to(derived.portion, stated.portion.least)


class StakedSpell(NamedTuple):
    """A period in which the shares claimed for an edge do not change, with those `stakes`."""

    spell: Spell
    stakes: list[Stake]

    def rivals_of(self, stakes: Iterable[Stake]) -> list[Stake]:
        certain = [stake for stake in stakes if stake.status == "supported"]
        return [
            other
            for other in self.stakes
            if other.status == "supported" and any(map(other.excludes, certain))
        ]

    @property
    def contested(self) -> list[Stake]:
        """The certain stakes that contradict another certain stake."""
        return self.rivals_of(self.stakes)

    @property
    def portion(self) -> Portion:
        """The least and most that the edge's share can be.

        It is the intersection of the stakes' ranges. If they conflict, or differ while some are
        uncertain, it spans them all. With no stakes it is 0% to 100%.
        """
        if not self.stakes:
            return Portion(NONE, WHOLE)
        leasts, mosts = zip(*(stake.portion for stake in self.stakes), strict=True)
        if self._is_settled:
            return Portion(*sorted([max(leasts), min(mosts)]))
        return Portion(min(leasts), max(mosts))

    @property
    def _is_settled(self) -> bool:
        is_certain = all(stake.status == "supported" for stake in self.stakes)
        return not self.contested and (is_certain or len(_portions(self.stakes)) == 1)

    def as_one(self) -> Spell:
        """The spell, with its `share` set to the range that its stakes allow.

        If the stakes conflict, it keeps the claims of the lowest and has the others as rivals.
        """
        spell, (least, most) = self.spell, self.portion
        if contested := self.contested:
            lowest = min(stake.portion for stake in contested)
            spell = self._resting_on([stake for stake in contested if stake.portion == lowest])
        elif self.stakes:
            status = spell.status if self._is_settled else self._doubted
            spell = self._resting_on(self.stakes)._replace(status=status)
        # An edge that is itself in doubt may carry nothing.
        return spell._replace(share=Portion(least if self.spell.status in FIRM else NONE, most))

    def apart(self) -> Iterator[Spell]:
        """Yield a copy of the spell for each distinct share, with only that share's claims."""
        for portion in _portions(self.stakes):
            yield self._resting_on([stake for stake in self.stakes if stake.portion == portion])

    @property
    def _doubted(self) -> Status:
        return weakest(self.spell.status, "uncertain")

    def _resting_on(self, stakes: Sequence[Stake]) -> Spell:
        spell, rivals = self.spell, [stake.claim for stake in self.rivals_of(stakes)]
        entries = {stake.claim.entry for stake in stakes}
        is_certain = any(stake.status == "supported" for stake in stakes)
        return spell._replace(
            status="contested" if rivals else spell.status if is_certain else self._doubted,
            claims=tuple(c for c in _claims_of(spell) if origin_of(c).entry in entries),
            possible=(),
            rivals=distinct([*spell.rivals, *rivals]),
        )


def stakes_on(edge: Edge, qualifier: str, timeless: bool) -> Iterator[StakedSpell]:
    """The edge's spells, cut wherever the shares that the qualifier gives change."""
    origins = [distinct(map(origin_of, _claims_of(spell))) for spell in edge.spells]
    stakes = list(_stakes(distinct(c for each in origins for c in each), qualifier, timeless))
    for spell, claims in zip(edge.spells, origins, strict=True):
        present = {claim.entry for claim in claims}
        ours = [stake for stake in stakes if stake.claim.entry in present]
        for interval, holding in sweep(ours, spell.interval):
            # A claim that is certain is possible too, and the certain stake comes last.
            once = {stake.claim.entry: stake for stake in holding}
            yield StakedSpell(spell._replace(interval=interval), list(once.values()))


def with_shares(edge: Edge, qualifier: str, timeless: bool) -> Edge:
    """The edge, with the bounds of its share on each spell."""
    return edge._replace(spells=[held.as_one() for held in stakes_on(edge, qualifier, timeless)])


class ShareConflict(NamedTuple):
    """A conflict between rival shares of one edge, over the longest interval that it lasts."""

    interval: Interval
    spell: Spell
    sides: dict[Portion, tuple[CitedClaim, ...]]

    @property
    def id(self) -> str:
        sides = [sorted(claim.id for claim in claims) for claims in self.sides.values()]
        shares = [list(map(percentage, portion)) for portion in self.sides]
        return content_id("conflict", [list(self.interval), sides, shares])


def share_conflicts(staked: Iterable[StakedSpell]) -> list[ShareConflict]:
    """The conflicts among the shares of one edge and qualifier, in order."""
    found: list[ShareConflict] = []
    for each in staked:
        if not (rivals := each.contested):
            continue
        interval = each.spell.interval
        sides = {p: [s.claim for s in rivals if s.portion == p] for p in _portions(rivals)}
        if found and found[-1].interval.end == interval.start and [*found[-1].sides] == [*sides]:
            last = found.pop()
            interval = Interval(last.interval.start, interval.end)
            sides = {portion: [*last.sides[portion], *sides[portion]] for portion in sides}
        found.append(
            ShareConflict(interval, each.spell, {p: distinct(c) for p, c in sides.items()})
        )
    return found


def _portions(stakes: Iterable[Stake]) -> list[Portion]:
    return sorted({stake.portion for stake in stakes})


def by_share(edge: Edge, qualifier: str, timeless: bool) -> Iterator[Spell]:
    """Split the edge's spells by share, so that the spells yielded may overlap.

    Claims whose qualifier is not a percentage come last, in spells of their own.
    """
    for staked in stakes_on(edge, qualifier, timeless):
        yield from staked.apart()
    for spell in edge.spells:
        sure, possible = (
            tuple(claim for claim in singly(claims) if _is_unread(origin_of(claim), qualifier))
            for claims in (spell.claims, spell.possible)
        )
        if sure or possible:
            status = spell.status if sure else weakest(spell.status, "uncertain")
            yield spell._replace(status=status, claims=sure or possible, possible=())


def _is_unread(claim: CitedClaim, qualifier: str) -> bool:
    return qualifier in claim.qualifiers and read_share(claim.qualifiers[qualifier]) is None


def _claims_of(spell: Spell) -> Iterator[CitedClaim]:
    return singly(spell.claims + spell.possible)


def _snapshots(claims: Iterable[CitedClaim]) -> Snapshots:
    """For each source, the days of the snapshots that these claims came from, in order.

    Snapshots that omit the edge are not needed, since they have ended the edge already.
    """
    days: dict[str, set[Time]] = {}
    for claim in claims:
        if claim.in_snapshot and claim.seen_at:
            days.setdefault(claim.source_key, set()).add(claim.seen_at)
    return {source: sorted(each, key=lambda day: day.earliest) for source, each in days.items()}


def _stakes(claims: Sequence[CitedClaim], qualifier: str, timeless: bool) -> Iterator[Stake]:
    stated: list[CitedClaim] = []
    amounts: dict[int, tuple[CitedClaim, Decimal]] = {}
    for claim in claims:
        if isinstance(claim, InferredFact):
            if claim.share and claim.summed == qualifier:
                yield Stake(claim.interval, "supported", claim, claim.share)
        elif (amount := read_share(claim.qualifiers.get(qualifier))) is not None:
            value = typed_value("number", percentage(amount))
            stated.append(msgspec.structs.replace(claim, value=value))
            amounts[claim.entry] = claim, amount
    # No share is stored, so a change of rules for shares goes by the version of the read.
    for holding in resolve(
        stated, Predicate(qualifier, "one", timeless), _snapshots(claims), FIRST
    ):
        if not holding.negated:
            claim, amount = amounts[holding.claim.entry]
            yield Stake(holding.possible, "uncertain", claim, Portion(amount, amount))
            yield Stake(holding.certain, "supported", claim, Portion(amount, amount))

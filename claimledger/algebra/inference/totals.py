"""The times at which the shares that are held in one company add up to over 100%.

Receipts hold what this gives, so a change to it needs a new version of each read that shows it.

Wherever the claims can be read in two ways, the lower total is taken, so that no alarm is false.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.algebra.identity import Identities, Node
from claimledger.algebra.inference.edges import edges_of
from claimledger.algebra.inference.figures import INDIRECT, Figure, figure_in
from claimledger.algebra.inference.shares import NONE, WHOLE, percentage, total_of
from claimledger.algebra.inference.spells import FIRM, sweep
from claimledger.algebra.inference.stakes import stakes_on
from claimledger.algebra.timeline import Timeline
from claimledger.model.claims import CitedClaim
from claimledger.model.time import ALL_TIME, Interval
from claimledger.results import Entity, FrozenMap

_CLASS = re.compile(r"class|series|security", re.IGNORECASE)
_THROUGH = re.compile(r"(?:held[ _])?(?:via|through)", re.IGNORECASE)
_NO = ("false", "no", "n", "0")
# Every pair of names is compared, so a longer list of holders is taken as it is spelt.
_MOST_COMPARED = 60


class Ownership(NamedTuple):
    """How a predicate states holdings: `forward` if the company is its subject.

    `qualifier` has the share. With none, it is found by its name, such as "stake".
    """

    forward: bool
    qualifier: str | None = None

    def parties(self, claim: CitedClaim) -> tuple[Entity, Entity]:
        """The company and the holder that a claim names."""
        value = Entity(claim.value.text, claim.value.id)
        return (claim.subject, value) if self.forward else (value, claim.subject)


class Parcel(NamedTuple):
    """A share of one class that a holder certainly has throughout an interval.

    `attested` is the last time at which a claim says that it started or was seen, if any does.
    """

    interval: Interval
    company: Node
    holder: Node
    names: tuple[Entity, Entity]
    share_class: tuple[str, ...]
    share: Decimal
    figure: Figure
    attested: int | None
    claims: tuple[CitedClaim, ...]


class Excess(NamedTuple):
    """Parcels of one company, each with another holder, that add up to over 100%."""

    interval: Interval
    parcels: Sequence[Parcel]

    @property
    def total(self) -> Decimal:
        return _total(self.parcels)


def stated_shares(
    timeline: Timeline, identities: Identities, how: Ownership
) -> Iterator[tuple[Node, Figure]]:
    """The company and share of each claim that may hold. Their sum bounds the total at any time."""
    for holding in timeline.holdings:
        is_holding = not holding.negated and _is_direct(holding.claim)
        if is_holding and (figure := figure_in(holding.claim, how.qualifier)):
            yield identities.entity_of(how.parties(holding.claim)[0]), figure


def parcels_in(
    timeline: Timeline, identities: Identities, how: Ownership, units: Mapping[Node, Decimal | None]
) -> Iterator[Parcel]:
    """The direct holdings whose shares a timeline states, unless they are in dispute.

    `units` has, by company, the percentage that a bare 1 stands for.
    """
    logged = {claim.entry: claim for claim in timeline.claims}
    direct = [it for it in timeline.holdings if it.negated or _is_direct(it.claim)]

    def ends(claim: CitedClaim) -> tuple[Node, Node]:
        company, holder = map(identities.entity_of, how.parties(claim))
        return company, holder

    def share_in(claim: CitedClaim) -> Decimal | None:
        figure = figure_in(claim, how.qualifier)
        return figure.share(units.get(ends(claim)[0])) if figure else None

    for share_class in sorted({_class_of(it.claim) for it in direct if not it.negated}):
        holdings = [
            replace(it, claim=_with_share(it.claim, share_in(it.claim)))
            for it in direct
            if it.negated or _class_of(it.claim) == share_class
        ]
        for edge in edges_of([(ALL_TIME, timeline.holding_only(holdings))], ends):
            for spell, stakes in stakes_on(edge, "share", timeline.predicate.timeless):
                if spell.status not in FIRM or all(it.status != "supported" for it in stakes):
                    continue
                least = min(stake.portion.least for stake in stakes)
                claims = tuple(logged[it.claim.entry] for it in stakes if it.portion.least == least)
                times = [it.seen_at or it.valid_from for it in claims]
                dated = [time.earliest for time in times if time]
                attested = max(dated) if len(dated) == len(times) else None
                whose = edge.subject, edge.target, how.parties(claims[0])
                figure = figure_in(claims[0], how.qualifier) or Figure(least)
                yield Parcel(spell.interval, *whose, share_class, least, figure, attested, claims)


def _is_direct(claim: CitedClaim) -> bool:
    """Whether it names an entity, and no qualifier says that the holding is through another."""
    for name, text in claim.qualifiers.items():
        is_denied = text.strip().lower() in _NO
        if INDIRECT.search(text) or (name.lower() == "direct" and is_denied):
            return False
        if (INDIRECT.fullmatch(name) or _THROUGH.fullmatch(name)) and not is_denied:
            return False
    return claim.value.type == "entity"


def _class_of(claim: CitedClaim) -> tuple[str, ...]:
    return tuple(text.casefold() for name, text in claim.qualifiers.items() if _CLASS.search(name))


def _with_share(claim: CitedClaim, share: Decimal | None) -> CitedClaim:
    """The claim with its share, however that is named, as its only qualifier."""
    return replace(
        claim, qualifiers=FrozenMap([] if share is None else [("share", percentage(share))])
    )


def excesses(
    parcels: Iterable[Parcel],
    are_one: Callable[[Entity, Entity], bool],
    owners_of: Callable[[str], Set[str]],
) -> Iterator[Excess]:
    """Each longest interval over which the same holdings of a company and class are too much.

    `are_one` says whether two names are likely to be one holder, and `owners_of` gives the keys
    of those with a stake in a holder. They are asked only where the plain sum is too much.
    """
    groups: dict[object, list[Parcel]] = defaultdict(list)
    for parcel in sorted(parcels, key=lambda it: (it.company, it.share_class, it.share, it.holder)):
        groups[parcel.company, parcel.share_class].append(parcel)
    for group in groups.values():
        found: list[Excess] = []
        for interval, held in sweep(group) if _is_too_much(group) else ():
            if not _is_too_much(held):
                continue
            counted = _not_twice(_one_for_each_holder(_not_displaced(held), are_one), owners_of)
            if not _is_too_much(counted):
                continue
            last = found[-1] if found else None
            if last and last.interval.end == interval.start and _are_alike(last.parcels, counted):
                found[-1] = last._replace(interval=Interval(last.interval.start, interval.end))
            else:
                found.append(Excess(interval, counted))
        yield from found


def _not_displaced(held: list[Parcel]) -> list[Parcel]:
    """Without those from before the latest holdings that by themselves make up the whole.

    A buyer of 100%, or a full list of holders, tells of the earlier holders' end.
    """
    lists: dict[int, dict[Node, Parcel]] = defaultdict(dict)
    for parcel in held:
        if parcel.attested is not None:
            lists[parcel.attested][parcel.holder] = parcel
    for moment in sorted(lists, reverse=True):
        if total_of([_total(lists[moment].values()), _rounding(lists[moment].values())]) >= WHOLE:
            return [it for it in held if it.attested is None or it.attested >= moment]
    return held


def _one_for_each_holder(
    held: list[Parcel], are_one: Callable[[Entity, Entity], bool]
) -> list[Parcel]:
    """The least parcel of each holder, given them in order of share."""
    kept: dict[Node, Parcel] = {}
    for parcel in held:
        others = kept.values() if len(held) <= _MOST_COMPARED else ()
        if not any(are_one(it.names[1], parcel.names[1]) for it in others):
            kept.setdefault(parcel.holder, parcel)
    return list(kept.values())


def _not_twice(held: list[Parcel], owners_of: Callable[[str], Set[str]]) -> list[Parcel]:
    """Without the holders' own owners or else without what those own, whichever leaves more.

    An owner's share may be the very one that it holds through the other.
    """
    keys = {parcel.holder.key for parcel in held}
    owners = {key: keys.intersection(owners_of(key)) - {key} for key in keys}
    above, below = set[str]().union(*owners.values()), {key for key in keys if owners[key]}
    readings = ([it for it in held if it.holder.key not in out] for out in (above, below))
    return max(readings, key=_total)


def _are_alike(one: Sequence[Parcel], other: Sequence[Parcel]) -> bool:
    return [(it.holder, it.share) for it in one] == [(it.holder, it.share) for it in other]


def _is_too_much(held: Sequence[Parcel]) -> bool:
    total = _total(held)
    return total > WHOLE and total > total_of([WHOLE, _rounding(held)])


def _total(held: Iterable[Parcel]) -> Decimal:
    return total_of(parcel.share for parcel in held)


def _rounding(held: Iterable[Parcel]) -> Decimal:
    """How far rounding may have moved the total."""
    return total_of(map(_slack, held))


def _slack(parcel: Parcel) -> Decimal:
    """A whole percentage is taken as exact, but not if it was written as 0.17."""
    places = len(percentage(parcel.share).removesuffix("%").partition(".")[2])
    is_fraction = parcel.figure.is_bare and parcel.figure.amount < parcel.share
    return Decimal(f"5e-{places + 1}") if places or is_fraction else NONE

"""Percentages on edges: multiplied along a chain, and summed across chains."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal
from functools import reduce
from typing import NamedTuple

import msgspec

from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.graph.edges import Edge
from claimledger.algebra.graph.proofs import Inferred, Proof
from claimledger.algebra.graph.spells import FIRM, Portion, Spell, distinct, sweep, weakest
from claimledger.algebra.holdings import resolve
from claimledger.algebra.predicates import Predicate
from claimledger.algebra.quantities import Quantity, read_number
from claimledger.algebra.time import Interval
from claimledger.algebra.values import typed_value
from claimledger.results import Status
from claimledger.results.answers import Share

NONE, WHOLE = Decimal(0), Decimal(100)
# The thread's own context is the host program's to change.
_EXACT = Context(prec=120)


def read_share(text: str | None) -> Decimal | None:
    """Only a plain percentage: 0.4 might be a fraction, a percentage or a count of shares."""
    found = read_number(re.sub(r"(?i)per ?cent$", "%", (text or "").strip()))
    return found.amount if found and found.unit == "%" and NONE <= found.amount <= WHOLE else None


def percentage(amount: Decimal) -> str:
    return f"{Quantity(amount, '%').digits}%"


def share_of(portion: Portion) -> Share:
    return Share(percentage(portion.least), percentage(portion.most))


def along(proof: Proof) -> Portion:
    least = most = WHOLE
    for hop in proof.hops:
        part = hop.spell.share or Portion(NONE, WHOLE)
        least = _EXACT.multiply(least, part.least).scaleb(-2, _EXACT)
        most = _EXACT.multiply(most, part.most).scaleb(-2, _EXACT)
    return Portion(NONE if proof.doubts else least, most)


def across(proofs: Iterable[Proof], *, complete: bool) -> Portion:
    """No bound but the whole is known for a sum that lacks some of its chains."""
    least, most = (reduce(_EXACT.add, each) for each in zip(*map(along, proofs), strict=True))
    return Portion(least, max(least, min(most, WHOLE) if complete else WHOLE))


class _Stake(NamedTuple):
    interval: Interval
    status: Status
    claim: CitedClaim
    portion: Portion


def with_shares(edge: Edge, qualifier: str, timeless: bool) -> Edge:
    """An edge has one share at a time, so the shares that its claims give obey the time rules.

    A later start succeeds an earlier share, and claims that agree are counted once.
    """
    claims = distinct(c for spell in edge.spells for c in _givers(spell.claims + spell.possible))
    stakes = list(_stakes(claims, qualifier, timeless))
    spells = []
    for spell in edge.spells:
        present = {claim.entry for claim in _givers(spell.claims + spell.possible)}
        ours = [stake for stake in stakes if stake.claim.entry in present]
        spells += [_shared(spell, *part) for part in sweep(ours, spell.interval)]
    return edge._replace(spells=spells)


def _givers(claims: Iterable[CitedClaim]) -> Iterator[CitedClaim]:
    """A fact that is only a claim read the other way has that claim's share."""
    for claim in claims:
        if isinstance(claim, Inferred) and claim.share is None and len(claim.hops) == 1:
            yield from _givers(claim.hops[0].spell.claims)
        else:
            yield claim


def _stakes(claims: Sequence[CitedClaim], qualifier: str, timeless: bool) -> Iterator[_Stake]:
    stated, amounts = [], {}
    for claim in claims:
        if isinstance(claim, Inferred):
            if claim.share:
                yield _Stake(claim.interval, "supported", claim, claim.share)
        elif (amount := read_share(claim.qualifiers.get(qualifier))) is not None:
            value = typed_value("number", percentage(amount))
            stated.append(msgspec.structs.replace(claim, value=value, in_snapshot=False))
            amounts[claim.entry] = claim, Portion(amount, amount)
    for holding in resolve(stated, Predicate(qualifier, "one", timeless)):
        if not holding.negated:
            yield _Stake(holding.possible, "uncertain", *amounts[holding.claim.entry])
            yield _Stake(holding.certain, "supported", *amounts[holding.claim.entry])


def _shared(spell: Spell, interval: Interval, stakes: list[_Stake]) -> Spell:
    if not stakes:
        return spell._replace(interval=interval, share=Portion(NONE, WHOLE))
    status = spell.status
    if len({stake.portion for stake in stakes}) > 1:
        certain = {stake.portion for stake in stakes if stake.status == "supported"}
        status = weakest(status, "contested" if len(certain) > 1 else "uncertain")
    least = min(stake.portion.least for stake in stakes) if spell.status in FIRM else NONE
    share = Portion(least, max(stake.portion.most for stake in stakes))
    entries = {stake.claim.entry for stake in stakes}
    held = spell.claims + spell.possible
    giving = tuple(c for c in held if any(each.entry in entries for each in _givers([c])))
    return spell._replace(interval=interval, status=status, claims=giving, possible=(), share=share)

"""Percentages on edges: multiplied along a chain, and summed across chains."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import reduce

from claimledger.algebra.inference.proofs import Proof
from claimledger.algebra.inference.spells import Portion
from claimledger.model.quantities import Quantity, read_number
from claimledger.results.answers import Share

NONE, WHOLE = Decimal(0), Decimal(100)
# The thread's own context is the host program's to change.
_EXACT = Context(prec=120)


def read_share(text: str | None) -> Decimal | None:
    """Parse a percentage from 0 to 100, such as "40%" or "40 per cent". None for anything else.

    It must be marked as one: 0.4 might be a fraction, a percentage or a count of shares.
    """
    found = read_number(re.sub(r"(?i)per ?cent$", "%", (text or "").strip()))
    return found.amount if found and found.unit == "%" and NONE <= found.amount <= WHOLE else None


def percentage(amount: Decimal) -> str:
    return f"{Quantity(amount, '%').digits}%"


def total_of(amounts: Iterable[Decimal]) -> Decimal:
    return reduce(_EXACT.add, amounts, NONE)


def share_of(portion: Portion) -> Share:
    return Share(percentage(portion.least), percentage(portion.most))


def rounds_to(portion: Portion, stated: Decimal) -> bool:
    """Whether some percentage in `portion` rounds to `stated`, at the precision of `stated`."""
    decimals = len(Quantity(stated, "%").digits.partition(".")[2])
    half = Decimal(5).scaleb(-decimals - 1, _EXACT)
    return _EXACT.subtract(portion.least, half) <= stated <= _EXACT.add(portion.most, half)


def along(proof: Proof) -> Portion:
    """The product of the shares along one chain. A hop with no share counts as 0% to 100%."""
    least = most = WHOLE
    for hop in proof.hops:
        part = hop.spell.share or Portion(NONE, WHOLE)
        least = _EXACT.multiply(least, part.least).scaleb(-2, _EXACT)
        most = _EXACT.multiply(most, part.most).scaleb(-2, _EXACT)
    return Portion(NONE if proof.doubts else least, most)


def across(proofs: Iterable[Proof], *, complete: bool) -> Portion:
    """The sum of the shares of several chains.

    Unless `complete`, some chains are missing, so the upper bound is 100%.
    """
    least, most = (reduce(_EXACT.add, each) for each in zip(*map(along, proofs), strict=True))
    return Portion(least, max(least, min(most, WHOLE) if complete else WHOLE))

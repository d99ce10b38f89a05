"""The share that a claim's qualifiers state, for adding up one company's holdings.

Receipts hold what this gives, so a change to it needs a new version of each read that shows it.
"""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from claimledger.algebra.inference.shares import NONE, WHOLE, read_share
from claimledger.model.claims import CitedClaim
from claimledger.model.quantities import EXACT, read_number

INDIRECT = re.compile(r"indirect|beneficial|ultimate", re.IGNORECASE)
_SHARE = re.compile(r"share|stake|percent|pct|holding|own|equity|interest|%", re.IGNORECASE)
_IN_PERCENT = re.compile(r"percent|pct|%", re.IGNORECASE)
_VOTES = re.compile(r"vot", re.IGNORECASE)
# Under another name, such as "shares" or "share_price", a bare number is no part of the whole.
_PART = re.compile(
    r"(?:qualifier_)?(?:(?:holding|share|stake|ownership|equity|interest|fraction|held)[ _]?)+",
    re.IGNORECASE,
)
_RATIO = re.compile(r"([0-9]{1,9}) ?/ ?([1-9][0-9]{0,8})")
_ONE = Decimal(1)


class Figure(NamedTuple):
    """A stated share. `written` is its text, unless that is a percentage.

    The `amount` is in percent, unless it `is_bare`: then the company's other figures tell its unit.
    """

    amount: Decimal
    written: str | None = None
    is_bare: bool = False

    def share(self, unit: Decimal | None) -> Decimal | None:
        """In percent, given the percentage that a bare 1 stands for, if it stands for any."""
        if not self.is_bare:
            return self.amount
        return None if unit is None else EXACT.multiply(self.amount, unit)


def figure_in(claim: CitedClaim, qualifier: str | None) -> Figure | None:
    """The share under this qualifier or, with none, under one that is named like a share."""
    unmarked = None
    for name, text in claim.qualifiers.items():
        is_unnamed = _SHARE.search(name) and not (_VOTES.search(name) or INDIRECT.search(name))
        if name == qualifier if qualifier else is_unnamed:
            share = read_share(text)
            if share is None and _IN_PERCENT.search(name):
                share = read_share(f"{text}%")
            if share is not None:
                return Figure(share)
            if qualifier or _PART.fullmatch(name):
                unmarked = unmarked or _unmarked(text.strip())
    return unmarked


def _unmarked(text: str) -> Figure | None:
    if ratio := _RATIO.fullmatch(text):
        part, whole = map(int, ratio.groups())
        # Rounded down, so that it never makes an excess.
        amount = Decimal(part * 10_000 // whole).scaleb(-2, EXACT)
        return Figure(amount, text) if part <= whole else None
    found = read_number(text)
    is_number = found and not found.unit and found.amount >= NONE
    return Figure(found.amount, text, is_bare=True) if found and is_number else None


def unit_of(figures: Collection[Figure]) -> Decimal | None:
    """The percentage that a bare 1 stands for among one company's figures; None for counts."""
    bare = [figure.amount for figure in figures if figure.is_bare]
    if any(amount > WHOLE for amount in bare):
        return None
    is_marked = any(figure.written is None for figure in figures)
    are_fractions = all(it <= _ONE for it in bare) and any(NONE < it < _ONE for it in bare)
    return WHOLE if are_fractions and not is_marked else _ONE

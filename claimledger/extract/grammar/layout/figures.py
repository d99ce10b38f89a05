"""Applies the unit that a table's header or caption states, such as "£000", to a cell's figure."""

import re
from collections.abc import Sequence

from claimledger.extract.grammar.layout.cells import Cell
from claimledger.extract.grammar.layout.entries import without_notes
from claimledger.extract.grammar.syntax.units import Dropped
from claimledger.extract.regexes import regex
from claimledger.model.quantities import CURRENCIES

PERCENT = regex(r"(\d{1,3}(?:\.\d+)?) ?%?")
COUNT = regex(r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*")
_CURRENCY = rf"(?:[A-Z]{{1,2}}\$|[$£€₹¥]|\b(?:{'|'.join(CURRENCIES)}))"
_FIGURE = regex(rf"(?P<currency>{_CURRENCY})? ?(?P<amount>\d[\d,]*(?:\.\d+)?)")
_STATED = regex(_CURRENCY)
_SCALES = {
    "thousand": re.compile(rf"(?i:\bthousands?\b)|(?<![\d,.])'?000'?s?\b|{_CURRENCY} ?[kK]\b"),
    "million": re.compile(rf"(?i:\bmillions?\b|\(mm?\))|{_CURRENCY} ?(?:m|M|mm|MM|mn)\b"),
    "billion": re.compile(rf"(?i:\bbillions?\b|\bbn\b)|{_CURRENCY} ?(?:b|B|bn)\b"),
}
_OTHER_SCALES = regex(r"\b(?:lakhs?|crores?|hundreds|trillions?|except)\b", re.IGNORECASE)


def in_full(cell: Cell, heading: str, caption: Sequence[Cell]) -> Cell:
    """A cell of its own with the figure as it would be written in prose: "£1,200 thousand".

    Any other cell is returned as it is. Raises `Dropped` if the unit is stated but unclear.
    """
    figure = _FIGURE.fullmatch(without_notes(cell).words)
    if figure is None:
        return cell
    if not figure["currency"] and ("%" in heading or "percent" in heading.lower()):
        return Cell(0, f"{figure['amount']}%")
    above = " ".join(line.text for line in caption)
    units = heading if _scales_in(heading) else f"{heading} {above}"
    scales = _scales_in(units)
    if len(scales) > 1 or (_OTHER_SCALES.search(units) and (scales or "except" not in units)):
        raise Dropped("its table states a scale that may or may not apply to it")
    own = _STATED.findall(heading)
    currency = figure["currency"] or "".join(own[:1])
    if figure["currency"] == "$":
        currency = next((it for it in (*own, *_STATED.findall(above)) if it != "$"), "$")
    if not currency and units != heading and (scales or _STATED.search(above)):
        raise Dropped("its table states a unit that may or may not apply to it")
    return Cell(0, " ".join([f"{currency}{' ' * currency.isalpha()}{figure['amount']}", *scales]))


def _scales_in(text: str) -> list[str]:
    return [name for name, pattern in _SCALES.items() if pattern.search(text)]

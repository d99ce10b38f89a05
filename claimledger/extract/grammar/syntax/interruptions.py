"""Matchers for what may stand between the parts of a clause, and leaves its meaning as it is.

Like those of `spans`, each returns every index at which such a run of units can end.
"""

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite, is_past
from claimledger.extract.grammar.syntax.units import Units

_LONGEST = 30
_UNSURE = words("modal_verbs", "negators", "supposing") | {";", ":"}


def aside(units: Units, start: int) -> list[int]:
    """The ends of a description between commas: ", who joined in 2019," or ", on its advice,"."""
    if units.symbol(start) != ",":
        return []
    opening = units.at(start + 1)
    if opening.symbol == "and" or (opening.text and units.symbol(start + 2) in (",", "and")):
        return []  # a list of names
    ends = []
    for index in range(start + 1, min(start + _LONGEST, len(units))):
        symbol = units[index].symbol
        is_verb = is_finite(symbol) and opening.symbol not in ("who", "which", "having")
        if symbol in _UNSURE or (is_verb and units.symbol(index + 1) not in ("in", "by")):
            break
        if symbol == ",":
            ends.append(index + 1)
    return ends


def deed(units: Units, start: int) -> list[int]:
    """The ends of an earlier verb of the same subject, with its "and": "grew to nine seats and"."""
    if not is_past(units.symbol(start)) or units.symbol(start) in words("reporting", "doubting"):
        return []
    ends = []
    for index in range(start + 1, min(start + _LONGEST, len(units))):
        symbol = units[index].symbol
        if symbol in _UNSURE or symbol in words("relatives", "be"):
            break
        if symbol == "and":
            ends.append(index + 1)
    return ends

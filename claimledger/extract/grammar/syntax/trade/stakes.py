"""Matchers for how much of a firm is bought or held."""

from claimledger.extract.grammar.syntax.units import Units
from claimledger.extract.regexes import regex

_DECIMAL = regex(r"\d{1,2}\.\d+")
_SECURITY = regex(
    r"(?:(?:class|series) \w+ )?(?:(?:common|ordinary|preferred|capital|voting) )*"
    r"(?:stock|shares|units)"
)
_HUNDRED = regex(r"100(?:\.0+)?(?!\d)")


def whole(units: Units, start: int) -> list[int]:
    """The end of words for all of something: "all of", "the entire" or "100% of"."""
    first = units.at(start)
    is_hundred = first.symbol == "<percent>" and _HUNDRED.match(first.text or "")
    if not (is_hundred or first.symbol in ("all", "entire")):
        return []
    return [start + 1 + (units.symbol(start + 1) == "of")]


def rounded(units: Units, start: int) -> list[int]:
    """The end of the "5.1%" of "approximately 5.1%", as a filing gives a holding that it rounds.

    A whole number is not taken, since "approximately 5%" may be far out.
    """
    is_percent = units.symbol(start + 1) in ("%", "percent")
    return [start + 2] if is_percent and _DECIMAL.fullmatch(units.symbol(start)) else []


def is_security(name: str) -> bool:
    """Whether a name is that of a class of shares, and so no firm's: "Class A Common Stock"."""
    return _SECURITY.fullmatch(name.lower()) is not None

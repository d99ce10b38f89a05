"""Reads where a firm's shares are traded: the names of exchanges, and ticker symbols."""

from claimledger.english.lexicon import words
from claimledger.extract.grammar.syntax.units import NAME, Unit, Units
from claimledger.extract.regexes import regex

# "TARN", "BRK.B", "TRN-PA", or the digits that exchanges in Asia use: "7203", "0700.HK".
_SYMBOL = regex(r"(?:[A-Z][A-Z\d]{0,9}|\d{3,6})(?:[.-][A-Z]{1,3})?")
_MARKS = (".", "–")


def exchange(units: Units, start: int) -> list[int]:
    """The end of the name of a stock exchange, or of one of its markets."""
    return [start + 1] if is_exchange(units.at(start)) else []


def is_exchange(unit: Unit) -> bool:
    if unit.symbol != NAME or not unit.text:
        return False
    first, *rest = unit.word.split()
    # "Six", "Aim" and "Hose" are exchanges only in capitals.
    is_listed = first in words("exchanges") and (len(first) > 4 or unit.text.split()[0].isupper())
    is_other = bool(rest) and rest[-1].rstrip(".") in ("index", "composite", "inc", "commission")
    is_named = any(f" {each} " in f" {unit.word} " for each in words("exchange_words"))
    return (is_listed or is_named) and not is_other


def exchange_name(written: str) -> str:
    """An exchange's name without its tier: "Nasdaq" for "Nasdaq Global Select Market"."""
    first, *rest = written.split()
    is_tier = first.lower().startswith("nasdaq") and words("nasdaq_tiers").issuperset(
        word.lower() for word in rest
    )
    return first[: len("nasdaq")] if is_tier else written


def symbol(units: Units, start: int) -> list[int]:
    """The end of what may be a ticker symbol, which the tokenizer may have split.

    Units have lost their capitals, so `is_symbol` has the last word.
    """
    first = units.at(start)
    if not first.word[:1].isalnum() or " " in first.word:
        return []
    mark, suffix = units.at(start + 1), units.at(start + 2)
    is_split = mark.symbol in _MARKS and (first.end, mark.end) == (mark.start, suffix.start)
    return [start + 3 if is_split and suffix.word.isalpha() else start + 1]


def is_symbol(written: str) -> bool:
    return bool(_SYMBOL.fullmatch(written))

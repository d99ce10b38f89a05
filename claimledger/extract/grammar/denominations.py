"""What a source says of the scale and currency of its sums: "in thousands", "$4m (CAD)"."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from claimledger.extract.grammar.amounts import CURRENCY_NAMES
from claimledger.extract.grammar.numerals import any_of
from claimledger.extract.regexes import regex
from claimledger.model.quantities import CURRENCIES

_CODES = {name.lower(): code for name, code in CURRENCY_NAMES.items() if " " in name}
_CODES |= {"canadian": "CAD", "australian": "AUD"}
_CODES |= {code.lower(): code for code in CURRENCIES if code != "TRY"}
_CODES |= {"cdn": "CAD", "c$": "CAD", "a$": "AUD", "us$": "USD", "united states dollars": "USD"}
_CODES |= {"rmb": "CNY", "renminbi": "CNY", "yuan": "CNY", "yen": "JPY", "mexican pesos": "MXN"}
# One that is not in `_CODES` is a currency all the same, and not the one that "$" would give.
_CURRENCY = (
    rf"(?P<currency>(?i:{any_of(_CODES)})(?!\w)"
    r"|(?:[A-Z][a-z]+\ ){1,2}(?i:dollars|pesos)\b|pesos\b)"
)
_SCALE = r"(?P<scale>thousand|million|billion|['’]?000['’]?)s?\b"
_SUMS = r"(?:figures|amounts|numbers|dollars|values|sums|results|data|prices|\$|£|€|usd|eur|gbp)"
_STATED = r"(?:stated|expressed|shown|presented|reported|given|denominated|quoted|rounded)"
_ARE_IN = (
    rf"(?i:(?<!\w){_SUMS}(?:\ (?:in|of)\ this\ \w+|\ herein|\ below|\ above|\ here)?,?"
    rf"(?:\ (?:are|is))?(?:\ all)?(?:\ {_STATED})?\ in"
    rf"|{_STATED}\ in|(?:^|[(\[])(?:unaudited\W+)?in)"
)
_SCALE_NOTE = regex(
    rf"""{_ARE_IN}\ (?:[$£€]\ ?|[A-Z]{{3}}\ )?{_SCALE}(?!\ of\ (?!(?:[\w.]+\ ){{0,2}}
        (?:dollars|pounds|euros|yen|francs|usd|eur|gbp|cad|aud)))
    |(?:[$£€]|usd|eur|gbp)\ ?['’]?000s?\b(?![,.][0-9])|\(['’]?000['’]?s(?:\ omitted)?\)
    |\((?:[$£€]|usd|eur|gbp)\ ?(?:k|m|mm|mn|bn|thousands?|millions?|billions?)\)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_CURRENCY_NOTE = regex(
    rf"""(?:{_ARE_IN}(?:\ (?:thousands|millions|billions)\ of)?|(?i:currency(?::|\ is)(?:\ the)?)
    |(?:\$|dollars),?["”]?\ (?:are\ to|refers?\ to|means?))\ {_CURRENCY}""",
    re.VERBOSE | re.MULTILINE,
)
_HINT = regex(r"[$£€¥]|dollar|euro|USD|EUR|GBP|thousands|millions")
_EVERYWHERE = regex(r"\b(?:all|unless|herein|throughout|this|currency|references)\b", re.I)
_OWN_CURRENCY = regex(
    rf"\ ?(?:\((?:in\ )?|,?\ ?in\ (?=\S+\ (?:\S+\ )?(?i:dollars|pesos)|[A-Z]{{3}}\b)|(?P<bare>))"
    rf"{_CURRENCY}(?(bare)(?=\.?\ ?(?:[,.;)]|$|(?:in|for|on|and)\b)))",
    re.VERBOSE,
)
_OWN_SCALE = regex(rf" ?(?:\((?:in )?|,? ?in ){_SCALE}(?! of)", re.IGNORECASE)
_PLAIN_SUM = regex(r"[^0-9]*[0-9][0-9,.]*")
_NAMES_CURRENCY = regex(
    r"[A-Z]{2}|U\.S|[A-Z]\$|[A-Z][a-z]+ [Dd]ollar(?<!(?:ion|and|red) [Dd]ollar)"
)
_SIGN = regex(r"(-?)(\$|¥|USD )(.*)")
# A note that names one of these says nothing of what "$" means.
_NO_DOLLAR = set(CURRENCIES) - set("AUD BRL CAD HKD MXN NZD SGD TWD USD".split())
# How far before and after it a note applies, if it does not say that it is of the whole source.
_BEFORE, _AFTER = 300, 3000


class _Notes(NamedTuple):
    """What a source's notes say of all of it, and the offsets of those on scale or currency."""

    is_all_scaled: bool
    codes: set[str | None]
    scales: list[int]
    foreign: list[int]


class Denominations:
    """Applies one source's notes on scale and currency to its sums of money."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _notes(self) -> _Notes:
        has_money = _HINT.search(self._text)
        scales = list(_SCALE_NOTE.finditer(self._text)) if has_money else []
        currencies = list(_CURRENCY_NOTE.finditer(self._text)) if has_money else []
        return _Notes(
            any(map(_is_general, scales)),
            {_code(note) for note in currencies if _is_general(note)} - _NO_DOLLAR,
            [note.start() for note in scales],
            [note.start() for note in currencies if _code(note) not in _NO_DOLLAR | {"USD"}],
        )

    def is_scaled(self, text: str, end: int, figure: str, offset: int) -> bool:
        """Whether a note may scale a figure that ends at `end`, and is no count of a noun."""
        is_bare = figure[-1].isdigit() and not text[end : end + 2].strip().isalpha()
        return is_bare and self._has_scale(offset + end)

    def _has_scale(self, offset: int) -> bool:
        return self._notes.is_all_scaled or _is_near(self._notes.scales, offset)

    def value(self, text: str, start: int, end: int, value: str, offset: int) -> str | None:
        """The `value` of the sum at `start` to `end` of a sentence, as the source means it.

        None if that is in doubt, as it is under "in thousands": such a note is often not meant for
        every sum. The sentence's `text` is at `offset` in its source.
        """
        if _PLAIN_SUM.fullmatch(value):
            if own := _OWN_SCALE.match(text, end):
                scale = own["scale"].lower()
                value += f" {scale}" if scale.isalpha() else " thousand"
            elif not text.startswith((" per ", " a share"), end) and self._has_scale(
                offset + start
            ):
                return None
        sign = _SIGN.fullmatch(value)
        if sign is None or _NAMES_CURRENCY.search(text, start, end):
            return value
        if own := _OWN_CURRENCY.match(text, end):
            code = _code(own)
        elif sign[2] == "¥":
            return value
        elif len(self._notes.codes) == 1 and "USD" not in self._notes.codes:
            [code] = self._notes.codes
        else:
            is_foreign = _is_near(self._notes.foreign, offset + start)
            return None if is_foreign or len(self._notes.codes) > 1 else value
        if code == "USD":
            return value
        return f"{sign[1]}{code} {sign[3]}" if code else None


def _code(found: re.Match[str]) -> str | None:
    return _CODES.get(found["currency"].lower())


def _is_general(note: re.Match[str]) -> bool:
    """Whether a note is of the whole source, and not only of the table or passage beside it."""
    before = note.string[max(0, note.start() - 80) : note.end()]
    return bool(_EVERYWHERE.search(re.split(r"(?<![A-Z])\. |\n", before)[-1]))


def _is_near(notes: list[int], offset: int) -> bool:
    index = bisect_right(notes, offset + _BEFORE)
    return index > 0 and offset - notes[index - 1] <= _AFTER

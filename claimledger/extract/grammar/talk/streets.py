"""Street addresses, with or without their capitals."""

import re
from collections.abc import Iterator
from functools import cache

from claimledger.english.lexicon import words
from claimledger.extract.grammar.numerals import any_of
from claimledger.extract.grammar.syntax.addresses import addresses
from claimledger.extract.regexes import regex

POSTCODE = r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}"
_UNIT = r"(?:(?:flat|apartment|apt\.?|unit|suite) |#)(?:[a-z]{0,2}\d\w{0,3}|[a-z])"
_HINT = regex(r"\d[a-z]?,? [a-z\d]", re.IGNORECASE)
_STREET = "|".join(sorted(words("street_words")))
_CODE = rf"{POSTCODE}|[a-z]{{2}} \d{{5}}"
# Every address has one of these, and so most figures need not wait for `_address` to compile.
_ENDING = regex(rf" (?:{_STREET}|{_CODE})\b", re.IGNORECASE)


def street_addresses(text: str) -> Iterator[tuple[int, int]]:
    """The span of each address. Where capitals show one, that reading comes first."""
    if not (_HINT.search(text) and _ENDING.search(text)):
        return
    spans = [(each.start, each.end) for each in addresses(text)]
    for found in _address().finditer(text):
        shown = next((it for it in spans if it[0] < found.end() and found.start() < it[1]), None)
        if shown and found["code"] and found.end() > shown[1]:
            spans.remove(shown)
        elif shown:
            continue
        spans.append(found.span())
    yield from spans


@cache
def _address() -> re.Pattern[str]:
    stops = any_of(words("phrase_ends", "units_of_time") - {"the"} | {"bed", "mile"})
    word = rf"(?!(?:{stops})\b)[^\W\d_][\w'-]*+"
    town = rf"{word}(?: {word}){{0,2}}?"
    return re.compile(
        rf"(?<![\w.,/$£€-])(?:{_UNIT},? )?\d{{1,5}}[a-z]?,? (?!the\b(?! \w+,))(?:"
        rf"(?:\d+\w\w )?{town}(?: {word})??(?:\.?,? {_UNIT})?(?:\.?, {town}){{0,2}},? "
        rf"(?P<code>{_CODE})\b"
        rf"|(?:(?:{word}|\d+(?:st|nd|rd|th)) ){{1,3}}(?:{_STREET})\b(?:,? {_UNIT})?"
        rf"(?:, {town}(?= *(?:[.,;!]|$)| (?:{stops})\b))?)",
        re.IGNORECASE,
    )

"""Street addresses, as they are written in English-speaking countries."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.regexes import regex

_STREETS = "|".join(sorted(words("street_words"), key=lambda word: (-len(word), word)))
_WORD = r"[A-ZÀ-Þ][\w'.-]{0,30}"
_TOWN = r"(?![A-Z]{1,2}\d)[A-ZÀ-Þ][\w'-]{1,30}(?: (?:upon |on )?[A-ZÀ-Þ][a-zß-ÿ'-]{1,30}){0,2}"
_POSTCODE = (
    r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|(?:[A-Z]{2,3} )?\d{4,5}(?:-\d{4})?"
)
_UNIT = r"(?i:flat|apartment|apt\.?|unit|suite|floor) (?!(?:at|in|on|is|to|of|near)\b)\w{1,5}"
_NUMBER = regex(r"\d[A-Za-z]?,? [A-ZÀ-Þ\d]")
_STREET_WORD = regex(rf" (?=[A-Z])(?i:{_STREETS})\b")
_ADDRESS = regex(
    rf"(?<![\w.,/-])(?:{_UNIT},? )?\d{{1,5}}[A-Za-z]?(?:-\d{{1,5}})?,? "
    rf"(?:(?:{_WORD}|\d+\w\w) ){{1,4}}"
    rf"(?=[A-Z])(?i:{_STREETS})\b(?:\.(?=,))?(?: [NS][EW]\b)?(?:,? {_UNIT})?"
    rf"(?P<towns>(?:, {_TOWN}){{0,3}}?)"
    rf"(?:,? (?:{_POSTCODE})\b(?:, {_TOWN}(?=[.;]|$))?|(?!\w|, {_TOWN}(?:[.,;]|$| [A-Z\d])))"
)
_LAST_TOWN = regex(rf", ({_TOWN})(?= (?:and|but|since|from|until|with|in|on)\b)")


class Address(NamedTuple):
    start: int
    end: int
    town: str | None


def addresses(text: str) -> Iterator[Address]:
    """Each street address in `text`, with its town if it names one."""
    if not (_NUMBER.search(text) and _STREET_WORD.search(text)):
        return
    for found in _ADDRESS.finditer(text):
        towns, end = found["towns"].split(", ")[1:], found.end()
        if last := _LAST_TOWN.match(text, end):
            towns, end = [*towns, last[1]], last.end()
        local = [town for town in towns if town.lower() not in words("countries")]
        known = [town for town in local if town.lower() in words("cities")]
        yield Address(found.start(), end, next(iter(known or local), None))

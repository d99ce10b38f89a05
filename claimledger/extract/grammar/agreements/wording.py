"""A sentence as plain words, for the patterns of an agreement's terms.

Contracts put capitals on every defined term and on whole clauses, so capitals show no names there.
Only typed values and jurisdictions are units of more than one word.
"""

import re
from collections.abc import Iterator
from datetime import UTC

from msgspec.structs import replace

from claimledger.extract.grammar.amounts import amounts
from claimledger.extract.grammar.dates import Calendar, When
from claimledger.extract.grammar.durations import durations
from claimledger.extract.grammar.jurisdictions import jurisdiction_in
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import (
    DATE,
    DURATION,
    NAME,
    NATIONALITY,
    Referent,
    Unit,
    Units,
)
from claimledger.extract.kinds import PLACE
from claimledger.extract.regexes import regex

# A ceiling is an exact term of a contract, though in prose such an amount is only a bound.
_CEILING = regex(r"\b(?:exceed(?:s|ing)?|up to|(?:excess|maximum) of|than)\b", re.IGNORECASE)
# Nor does "or more" make a period of notice any less exact.
_FLOOR = regex(r"\bor\s+(?:more|longer)\b", re.IGNORECASE)
_RECURRING = regex(
    r"\b(?:(?P<year>(?:annual|yearly)(?=\s+(?:renewal\s+)?(?:term|period)s\b)|year[\s-]to[\s-]year)"
    r"|monthly(?=\s+(?:renewal\s+)?(?:term|period)s\b)|month[\s-]to[\s-]month)",
    re.IGNORECASE,
)
_OWN_DATE = regex(
    r"\b(?:day\s+and\s+year|date)\s+(?:first\s+(?:above\s+(?:written|set\s+forth|stated)"
    r"|(?:written|set\s+(?:forth|out)|stated|appearing)\s+above)|(?:set\s+forth|written)\s+above"
    r"|hereof|of\s+this\s+(?:agreement|contract|lease))\b",
    re.IGNORECASE,
)
_QUOTES = frozenset('"“”')
_LEFT_OUT = _QUOTES | {"the", "'", "-", ":"}
# In brackets, these only lead up to a defined term.
_NAMING = frozenset("hereinafter hereafter herein referred to as called".split())
_NO_PLACES = frozenset(["the", "us", "state", "commonwealth", "province"])
_LONGEST_PLACE = 7


def plain_units(sentence: Sentence, units: Units, dated: When | None) -> Units:
    """The sentence's words in lower case, and the typed values among its `units`.

    Brackets are left out with their contents, unless they define a term. `dated` is the
    agreement's own date, for which "the date hereof" stands.
    """
    found = [*_spelt_otherwise(sentence, dated), *_typed(units)]
    lengths = [unit for unit in found if unit.symbol == DURATION]
    typed = {it.start: it for unit in found for it in _apart_from(lengths, unit, sentence)}
    plain, opened, index = Units(), list[tuple[int, int]](), 0
    while index < len(sentence.texts):
        word, start = sentence.texts[index].lower(), sentence.starts[index]
        unit = typed.get(start) or _place(sentence, index)
        unit = unit or Unit(word, word, start, sentence.ends[index])
        if word == "(":
            opened.append((len(plain), index))
        is_naming = bool(opened) and word in _NAMING
        if not (word in _LEFT_OUT or is_naming) or unit.symbol != word:
            plain.append(replace(unit, lead=len(plain)))
        if word == ")" and opened:
            at, first = opened.pop()
            if _QUOTES.isdisjoint(sentence.texts[first:index]):
                del plain[at:]
        while index < len(sentence.texts) and sentence.starts[index] < unit.end:
            index += 1
    return plain


def _spelt_otherwise(sentence: Sentence, dated: When | None) -> Iterator[Unit]:
    """The values that only a contract's wording makes exact: "up to $5", "year to year"."""
    text, offset = sentence.text, sentence.start
    if _CEILING.search(text):
        for sum_ in amounts(_blanked(_CEILING, text)):
            yield Unit(f"<{sum_.kind}>", "", offset + sum_.start, offset + sum_.end, sum_.text)
    for span in durations(_blanked(_FLOOR, text)):
        end = floor.end() if (floor := _FLOOR.match(text, span.end + 1)) else span.end
        yield Unit(DURATION, "", offset + span.start, offset + end, span.text)
    for found in _RECURRING.finditer(text):
        length = "1 year" if found["year"] else "1 month"
        yield Unit(DURATION, "", offset + found.start(), offset + found.end(), length)
    for found in _OWN_DATE.finditer(text) if dated else ():
        yield Unit(DATE, "", offset + found.start(), offset + found.end(), when=dated)


def _apart_from(lengths: list[Unit], unit: Unit, sentence: Sentence) -> list[Unit]:
    """A unit, or else, of a date such as "two years from 1 May 2024", what follows its length."""
    ends = [it.end for it in lengths if it.start < unit.end and unit.start < it.end]
    if not (unit.when and ends):
        return [unit]
    start = ends[-1]
    # The search for a range's end has to run past where this date was taken to stop.
    rest = Calendar(None, UTC).dates(sentence.between(start, sentence.ends[-1]))
    return [
        Unit(DATE, "", start + when.start, start + when.end, when=when)
        for when in rest
        if start + when.start < unit.end
    ]


def _blanked(words: re.Pattern[str], text: str) -> str:
    return words.sub(lambda found: " " * len(found[0]), text)


def _typed(units: list[Unit]) -> Iterator[Unit]:
    for unit in units:
        if unit.symbol.endswith(">") and unit.symbol not in (NAME, NATIONALITY, ">"):
            yield unit
        yield from _typed(unit.aside or [])


def _place(sentence: Sentence, index: int) -> Unit | None:
    """The longest name of a jurisdiction that starts at a token."""
    texts, start = sentence.texts, sentence.starts[index]
    is_styled = index > 1 and texts[index - 1] == "of" and texts[index - 2].lower() in _NO_PLACES
    if not (texts[index][0].isupper() or is_styled) or texts[index].lower() in _NO_PLACES:
        return None
    for end in range(min(len(texts), index + _LONGEST_PLACE), index, -1):
        is_plain = not any(it in ",()/-" for it in texts[index:end]) and texts[end - 1] != "."
        if is_plain and (name := jurisdiction_in(sentence.between(start, sentence.ends[end - 1]))):
            place = Referent(name, PLACE)
            return Unit(NAME, name.lower(), start, sentence.ends[end - 1], name, referent=place)
    return None

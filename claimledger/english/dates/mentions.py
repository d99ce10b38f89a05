"""Finds the date expressions in a text, each with the preposition before it.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from claimledger.english.dates import words
from claimledger.english.dates.context import is_a_date
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.numerals import years
from claimledger.english.dates.placement import leaned
from claimledger.english.dates.points import forms_for
from claimledger.english.dates.ranges import between, expression, skip_ending
from claimledger.english.dates.readings import UNKNOWN, Mention, Reading
from claimledger.english.dates.scanner import runs
from claimledger.english.dates.spans import months, one_day
from claimledger.model.time import MONTH_NAMES

_PREPOSITIONS = Phrases({phrase: phrase for phrase in words.PREPOSITIONS})
_LONGEST_END = 6
# With no today, relative expressions are still read, to find where they end.
_ANY_DAY = date(2000, 6, 15)
_LONGEST_CACHED = 120


def mentions(text: str, today: date | None, day_first: bool | None = None) -> Iterator[Mention]:
    """Each date expression in `text`, in order.

    If `today` is None, relative dates are resolved against a dummy day. Only the days of a reading
    whose basis is STATED can then be used.
    """
    for offset, stop in runs(text):
        read = _read_cached if stop - offset <= _LONGEST_CACHED else _read
        for it in read(text[offset:stop], today, day_first):
            start, end = offset + it.start, offset + it.end
            if is_a_date(text, start, end, it.preposition, it.reading):
                yield Mention(offset + it.lead, start, end, it.preposition, it.reading)


def _read(run: str, today: date | None, day_first: bool | None) -> tuple[Mention, ...]:
    mention = plain(run)
    return (mention,) if mention else parse(run, today, day_first)


def parse(run: str, today: date | None, day_first: bool | None) -> tuple[Mention, ...]:
    """Parse one run of date words with the full grammar, and return the dates in it."""
    c = Cursor(run, today or _ANY_DAY, day_first)
    found = []
    while c.at < c.length:
        lead = c.at
        is_led = c.words[lead] in _PREPOSITIONS.starting
        c.preposition = (is_led and c.phrase(_PREPOSITIONS)) or ""
        if c.preposition in ("until", "till"):
            skip_ending(c)
        start = c.at
        reading = _reading(c)
        if reading is None and c.preposition:
            # The preposition may be part of the date: "beginning of May", "in two days".
            own = start - 1 if c.words[start - 1] == "in" else lead
            c.at, c.preposition = own, ""
            if reading := _reading(c):
                lead = start = own
        if reading:
            end = c.end_of(c.at - 1)
            found.append(Mention(c.start_of(lead), c.start_of(start), end, c.preposition, reading))
        else:
            c.at = max(lead + 1, start + (c.words[start] not in _PREPOSITIONS.starting))
    return tuple(found)


_read_cached = lru_cache(maxsize=8192)(_read)


def _reading(c: Cursor) -> Reading | None:
    at, c.depth = c.at, 0
    is_definite = c.words[at] == "the"
    first = c.words[at + is_definite]
    is_label = is_definite and at + 2 == c.length and first.isdecimal()  # "the 1998 merger"
    if is_label or not (forms_for(first) or first == "now"):
        return None
    try:
        reading = expression(c)
        return leaned(c, reading) if reading and reading.recurring else reading
    except (ValueError, OverflowError):
        # What follows may be the other end of a range, and would mislead on its own.
        ahead = range(max(at, c.at - 1), min(c.length, c.at + _LONGEST_END))
        numbers = [index for index in ahead if c.words[index][0].isdecimal()]
        c.at = 1 + max(numbers, default=ahead.start)
        return UNKNOWN


_MONTHS = {name.title(): number for number, name in enumerate(MONTH_NAMES, 1)}
_DATE = r"(?:(?:([1-9]\d?) )?([A-Z][a-z]+) (?:([1-9]\d?), )?)?(1\d{3}|20\d\d)"
_LEAD = r"(?:([Ii]n|[Oo]n|[Ff]rom|[Ss]ince|[Uu]ntil|[Bb]y|[Ff]or|[Dd]uring|[Bb]etween) )?"
_PLAIN = re.compile(rf"{_LEAD}{_DATE}(?:( ?[–-] ?| to | and ){_DATE})?", re.ASCII)
_LABEL = re.compile(rf"{_LEAD}(?:[Tt]he|a) (1\d{{3}}|20\d\d)", re.ASCII)
_TWO_YEARS = re.compile(rf"{_LEAD}([Tt]he )?(1\d{{3}}|20\d\d)–(\d\d)( season)?", re.ASCII)


def plain(run: str) -> Mention | None:
    """Parse `run` if all of it is one simple date or range, such as "on 4 May 1901" or "1990–1995".

    This is a short cut for most dates in prose. It gives what `parse` would, in far less time, or
    None if `parse` is needed.
    """
    if found := _PLAIN.fullmatch(run):
        try:
            return _one_or_two(found)
        except (KeyError, ValueError):  # no month, no such day, or ends out of order
            return None
    if found := _LABEL.fullmatch(run):
        return Mention(found.start(2), found.start(2), len(run), "", _date("", "", "", found[2]))
    if (found := _TWO_YEARS.fullmatch(run)) and bool(found[2]) == bool(found[5]):
        first = int(found[3])
        if (last := first - first % 100 + int(found[4])) > first:
            reading = years(first, last, is_term=bool(found[5]), is_bare=not found[5])
            return Mention(0, found.end(1) + 1, len(run), (found[1] or "").lower(), reading)
    return None


def _one_or_two(found: re.Match[str]) -> Mention | None:
    parts = found.groups("")
    preposition, link = parts[0].lower(), parts[5]
    reading = _date(*parts[1:5])
    if link:
        if (link == " and " and preposition != "between") or (link, preposition) == (" to ", "in"):
            return None
        last = _date(*parts[6:])
        reading = between(reading, last, reading.doubt and last.doubt)
    return Mention(0, found.end(1) + 1, found.end(), preposition, reading)


@lru_cache(maxsize=1024)
def _date(day_before: str, month: str, day_after: str, year: str) -> Reading:
    if not month:
        return Reading("year", months(int(year)), doubt="number")
    if day := day_before + day_after:
        if day_before and day_after:
            raise ValueError("two days")
        return Reading("day", one_day(date(int(year), _MONTHS[month], int(day))))
    return Reading("month", months(int(year), _MONTHS[month], 1))

"""The date expressions of a text, each with the preposition before it."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from claimledger.english.dates import words
from claimledger.english.dates.context import is_a_date
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import leaned
from claimledger.english.dates.plain import plain
from claimledger.english.dates.points import forms_for
from claimledger.english.dates.ranges import expression, skip_ending
from claimledger.english.dates.readings import UNKNOWN, Mention, Reading
from claimledger.english.dates.scanner import runs

_PREPOSITIONS = Phrases({phrase: phrase for phrase in words.PREPOSITIONS})
_LONGEST_END = 6
# With no today, relative expressions are still read, to find where they end.
_ANY_DAY = date(2000, 6, 15)
_LONGEST_CACHED = 120


def mentions(text: str, today: date | None, day_first: bool | None = None) -> Iterator[Mention]:
    """If `today` is None, the days of a reading that is not STATED mean nothing."""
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

"""The date expressions of a text, each with the preposition before it."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from claimledger.algebra.dates import words
from claimledger.algebra.dates.context import is_a_date
from claimledger.algebra.dates.cursor import Cursor, Phrases
from claimledger.algebra.dates.placing import leaned
from claimledger.algebra.dates.plain import plain
from claimledger.algebra.dates.points import forms_for
from claimledger.algebra.dates.ranges import expression, skip_ending
from claimledger.algebra.dates.readings import UNKNOWN, Mention, Reading
from claimledger.algebra.dates.scanning import runs

_PREPOSITIONS = Phrases({phrase: phrase for phrase in words.PREPOSITIONS})
_IDLE = frozenset([*",.()-", "and", "of", "to"])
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
        if c.words[lead] in _IDLE:
            c.at += 1
            continue
        c.preposition = c.phrase(_PREPOSITIONS) or ""
        if c.preposition in ("until", "till"):
            skip_ending(c)
        start = c.at
        try:
            reading = _reading(c)
            if reading is None and c.preposition and forms_for(c.words[lead]):
                c.at, c.preposition, start = lead, "", lead  # "beginning of May", "in two days"
                reading = _reading(c)
        except (ValueError, OverflowError):
            # What follows may be the other end of a range, and would mislead on its own.
            reading, c.at = UNKNOWN, _last_of_date(c) + 1
        if reading is None:
            c.at = lead + 1
        else:
            end = c.end_of(c.at - 1)
            found.append(Mention(c.start_of(lead), c.start_of(start), end, c.preposition, reading))
    return tuple(found)


_read_cached = lru_cache(maxsize=8192)(_read)


def _reading(c: Cursor) -> Reading | None:
    c.depth = 0
    reading = expression(c)
    return leaned(c, reading) if reading and reading.recurring else reading


def _last_of_date(c: Cursor) -> int:
    numbers = (index for index in range(c.at, c.length) if c.words[index][0].isdecimal())
    return max(numbers, default=min(c.at, c.length) - 1)

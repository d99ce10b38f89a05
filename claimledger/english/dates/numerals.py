"""Expressions that state their year in figures: 23/04/2025, 2004–05, FY24, AD 79, the 1990s.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

import re
from datetime import date

from claimledger.english.dates import words
from claimledger.english.dates.cursor import YEARS, Cursor, Phrases
from claimledger.english.dates.named import (
    ALSO_VERBS,
    DAYS,
    coded,
    day_number,
    day_of_year,
    division,
    month_name,
)
from claimledger.english.dates.readings import STATED, Doubt, Reading
from claimledger.english.dates.spans import Span, months, one_day
from claimledger.model.time import MONTHS

FISCAL = Phrases(words.FISCAL)
_TERMS = Phrases(words.TERMS)
_AFTER_A_YEAR = {
    *"-/.qh",
    *"first second third fourth 1st 2nd 3rd 4th".split(),
    *MONTHS,
    *FISCAL.starting,
    *_TERMS.starting,
}
_SEPARATOR = re.compile(" ?[-/.] ?")
_DECADE = re.compile(r"(1\d|20)?(\d0)'?s")
_ERAS = Phrases(words.table({"ad|a.d.|a.d|ce": True, "bc|b.c.|b.c|bce": False}))


def full_year(short: int) -> int:
    """Expand a two-digit year as POSIX does: 69 to 99 are in the 1900s, and the rest in the 2000s.

    The cut-off is fixed, or else a date's meaning would depend on when it was read.
    """
    return short + (1900 if short >= 69 else 2000)


def numeric(c: Cursor) -> Reading | None:
    """Read a date in figures: 2025-03-04, 20250304, 23/04/2025, 4/23 and 04/2025."""
    fields = _SEPARATOR.split(word := c.word)
    if len(word) == 8 and word.isdecimal() and word.startswith(("19", "20")):
        fields = [word[:4], word[4:6], word[6:]]
    elif len(fields) == 1:
        month = c.digits(range(1, 13), 1, 2)
        is_joined = c.touches(c.at) and (c.take("/") or (len(word) == 2 and c.take("-", ".")))
        year = c.digits(YEARS, 4) if month and is_joined else None
        return Reading("month", months(year, month, 1), doubt="count") if year and month else None
    if not all(map(str.isdecimal, fields)):
        return None
    c.at += 1
    numbers = [int(field) for field in fields]
    if len(fields) == 3 and len(fields[0]) == 4:
        if numbers[0] not in YEARS or (word.isdecimal() and (numbers[1] > 12 or numbers[2] > 31)):
            return None
        return Reading("day", one_day(date(*numbers)), doubt="code" if word.isdecimal() else None)
    orders = _orders(numbers[0], numbers[1], c.day_first)
    if not orders or word == "24/7":
        return None
    if len(fields) == 2:
        return day_of_year(*orders[0], "code").but(rough=len(orders) > 1)
    is_short = len(fields[2]) == 2
    if not (is_short or numbers[2] in YEARS) or (is_short and "." in word and len(word) < 8):
        return None
    year = full_year(numbers[2]) if is_short else numbers[2]
    first, *others = (one_day(date(year, *order)) for order in orders)
    doubt: Doubt | None = "code" if is_short and "/" not in word else None
    return Reading("day", first, doubt=doubt, wider=first.joined(*others) if others else None)


def _orders(first: int, second: int, day_first: bool | None) -> list[tuple[int, int]]:
    """The valid (month, day) readings of two numbers such as 03/04, the preferred one first.

    There are two only if `day_first` is None.
    """
    orders = [(second, first), (first, second)] if day_first else [(first, second), (second, first)]
    possible = [(month, day) for month, day in orders if 1 <= month <= 12 and day in DAYS]
    return possible if day_first is None and first != second else possible[:1]


def era_year(c: Cursor) -> Reading | None:
    """Read a year with its era: AD 79, 476 CE.

    Raises ValueError for a year BC, which is a date but one that `datetime.date` cannot hold.
    """
    if c.word not in _ERAS.starting and c.words[c.at + 1] not in _ERAS.starting:
        return None
    before = c.phrase(_ERAS)
    is_capital = before and c.written(c.at - 1) != "ad"
    year = c.digits(range(1, 10_000), 1, 2, 3, 4)
    era = is_capital or c.phrase(_ERAS)
    if year is None or era is None:
        return None
    if not era:
        raise ValueError("before the common era")
    return Reading("year", months(year))


def year_first(c: Cursor) -> Reading | None:
    """Read a date that starts with its year: 2019, 2019-05, 2019-Q1, 2019 May 4, 2004–05."""
    year = c.year()
    if year is None:
        return None
    if c.word in _AFTER_A_YEAR or c.word.isdecimal():
        for form in (_two_years, _smaller_units, _kind_of_year):
            at = c.at
            if reading := form(c, year):
                return reading
            c.at = at
    return Reading("year", months(year), doubt="number")


def _two_years(c: Cursor, year: int) -> Reading | None:
    mark, is_tight = c.at, c.touches(c.at) and c.touches(c.at + 1)
    if not c.take("-", "/", "."):
        return None
    link, short = c.written(mark), c.digits(range(100), 2)
    if is_tight and year < 2000 and c.word == str(year % 10 + 1):  # 1947-8
        c.at, link, short = c.at + 1, "–", (year + 1) % 100
    last = c.digits(YEARS, 4) if short is None else year + (short - year) % 100
    if last is None or c.words[c.at + (c.word == link)] in MONTHS:
        return None
    if c.phrase(FISCAL):
        return Reading("fiscal", months(last), rough=True)
    is_term = c.phrase(_TERMS) or (link == "/" and last == year + 1)
    could_be_month = short is not None and 1 <= short <= 12 and link in "-/." and is_tight
    if short and could_be_month and not is_term and (last // 100 > year // 100 or last == year):
        return Reading("month", months(year, short, 1), doubt="count")
    is_near = last - year <= (30 if last // 100 > year // 100 else 99)
    if link == "." or not (last > year and is_near and (is_term or short is not None)):
        return None
    reading = years(year, last, is_term=bool(is_term), is_bare=c.words[c.at - 1].isdecimal())
    if short and could_be_month and not is_term:  # 2004-06 is a month, or three years
        return Reading("month", months(year, short, 1), doubt="count", wider=reading.span)
    return reading


def years(first: int, last: int, *, is_term: bool, is_bare: bool) -> Reading:
    """A reading for all of the years from `first` to `last`, both included.

    `is_term` marks a period, such as a school year, that lies somewhere within those years.
    `is_bare` marks figures that may be only numbers.
    """
    ends = Reading("year", months(first)), Reading("year", months(last))
    span = Span(ends[0].span.start, ends[1].span.end)
    return Reading(
        "term" if is_term else "range", span, doubt="number" if is_bare else None, ends=ends
    )


def _smaller_units(c: Cursor, year: int) -> Reading | None:
    is_joined = c.touches(c.at) and c.touches(c.at + 1) and c.take("-", "/", ".")
    if (part := c.attempt(coded) or c.attempt(spelled_division)) and part.recurring:
        return part.fixed(part.recurring.at(date(year, 1, 1)), STATED)
    day = c.digits(DAYS, 1, 2) if is_joined else None
    if day and not c.take("-", "/", "."):
        return None
    is_verb = c.word in ALSO_VERBS and not is_joined and c.written(c.at).islower()
    if is_verb or not (month := month_name(c)):
        return None
    if day is None and c.at < c.length:
        at = c.at
        c.at += is_joined and c.word in ("-", "/")
        if (day := day_number(c)) is None:
            c.at = at
        following = c.words[c.at + (c.word == ",")]
        if following[:1].isdecimal() and (not is_joined or len(following) == 4):
            return None  # the month has a year of its own
    if day:
        return Reading("day", one_day(date(year, month, day)))
    return Reading("month", months(year, month, 1), doubt=None if is_joined else "name")


def spelled_division(c: Cursor) -> Reading | None:
    """Read a quarter in words, as at the end of "2019 first quarter"."""
    place = c.ordinal()
    if place and place <= 4 and c.take("quarter") and c.word != "of":
        return division("quarter", 3, place)
    return None


def _kind_of_year(c: Cursor, year: int) -> Reading | None:
    if c.phrase(FISCAL):
        return Reading("fiscal", months(year), rough=True)
    if c.phrase(_TERMS) and c.words[c.at - 1] != "campaign":
        return Reading("year", months(year))
    return None


def fiscal_year(c: Cursor) -> Reading | None:
    """Read a fiscal year: FY24, fiscal 2024, FY2023/24.

    The text does not say when such a year ends, so the reading is the calendar year, marked rough.
    """
    if not c.phrase(FISCAL):
        return None
    c.take("'", "-", "of")
    if "/" in c.word and c.word.count("/") == 1:
        c.at += 1
        return Reading(
            "fiscal", months(full_year(int(c.words[c.at - 1][-2:].strip("/")))), rough=True
        )
    short = c.digits(range(100), 2) if c.words[c.at - 1] in ("fy", "'", "-", "fiscal") else None
    year = c.year() if short is None else full_year(short)
    if year is None:
        return None
    if c.word in ("-", "/") and c.words[c.at + 1] in (str(year + 1), str(year + 1)[2:]):
        c.at, year = c.at + 2, year + 1
    return Reading("fiscal", months(year), rough=True)


def decade(c: Cursor) -> Reading | None:
    """Read a decade: the 1990s, the '90s, the nineties. "In her 30s" is an age."""
    is_marked = c.take("'") or "the" in c.words[max(0, c.at - 4) : c.at]
    found = _DECADE.fullmatch(c.word)
    if found and found[1]:
        year = int(found[1] + found[2])
    elif is_marked and (found or c.word in words.DECADES):
        tens = int(found[2]) if found else words.DECADES[c.word]
        year = tens + (2000 if tens < 20 else 1900)
    else:
        return None
    c.at += 1
    wider = months(year, 1, 1200) if year % 100 == 0 and year < 2000 else None
    doubt: Doubt | None = None if found and found[1] else "rank"
    return Reading("decade", months(year, 1, 120), doubt=doubt, wider=wider)

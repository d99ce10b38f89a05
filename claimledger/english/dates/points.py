"""Parses one date or period, which may be built from others: "the end of next month".

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from collections.abc import Callable, Iterable

from claimledger.english.dates import named, numerals, parts, relative, words
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import Form, holds, inside, placed
from claimledger.english.dates.readings import (
    IMPLIED,
    RELATIVE,
    STATED,
    STORY,
    Doubt,
    Reading,
    settled,
)
from claimledger.english.dates.relative import UNITS, counted, in_a_while, stepped, unit_first
from claimledger.english.dates.spans import ONE_DAY, Span, around, weekend_by
from claimledger.model.time import MONTHS

_NAMED_DAYS = Phrases(words.NAMED_DAYS)
_ABOUT = Phrases(words.ABOUT)
# "The first Monday of the last month of next year" is three deep. A limit keeps the time linear.
_DEEPEST = 4


def point(c: Cursor) -> Reading | None:
    """Read one date or period, with the first parser in `_FORMS` that succeeds. None if all fail.

    A recurring date such as "March" has the span `UNPLACED` if nothing beside it says which one is
    meant.
    """
    start = c.at
    is_definite = c.words[start] == "the"
    c.at = opening = start + is_definite
    reading = None
    if c.depth < _DEEPEST:
        c.depth += 1
        for form in forms_for(c.words[opening]):
            if reading := form(c):
                break
            c.at = opening
        if reading and c.at < c.length and reading.basis != STATED:
            reading = _completed(c, placed(c, reading, point))
        c.depth -= 1
    if reading is None or (is_definite and _is_a_label(c, opening, reading)):
        c.at = start
        return None
    if is_definite and reading.recurring and c.words[c.at - 1] in words.WEEKDAYS:
        return settled(reading, c.today).but(basis=STORY, recurring=None)  # "on the Friday"
    return reading


def _is_a_label(c: Cursor, opening: int, reading: Reading) -> bool:
    """Whether "the" belongs to a noun after the date: "the 1998 merger", "the May 2019 vote"."""
    first = c.words[opening]
    is_plain = reading.kind in ("year", "month", "day", "range") and reading.basis != RELATIVE
    return is_plain and (first.isdecimal() or first in MONTHS) and c.words[c.at - 1] != "season"


def _completed(c: Cursor, reading: Reading) -> Reading:
    """`reading`, narrowed by any smaller unit after it: "next week on Friday", "Easter weekend"."""
    at = c.at
    if reading.kind == "day" and c.take("weekend"):
        day = settled(reading, c.today)
        span = weekend_by(day.span.start).joined(day.span)
        return Reading("weekend", span, day.basis, day.doubt)
    if reading.basis not in (STATED, IMPLIED) and at < c.length:
        c.take(",", "-", "'s")
        is_ranged = c.words[c.at + 2] in words.RANGE_LINKS  # "next week from Monday to Friday"
        c.take("on", "in") or (is_ranged and c.take("from"))
        for form in _SMALLER_UNITS:
            part = c.attempt(form)
            if part and part.recurring and holds(reading, part.recurring):
                return inside(part, part.recurring, reading)
            if part:
                break
        c.at = at
    return reading


def _day_of_month(c: Cursor) -> Reading | None:
    is_on = c.words[c.at - 1] == "on"
    c.take("the")
    day = c.ordinal() if is_on else None
    return named.day_of_month(day) if day else None


_SMALLER_UNITS: list[Form] = [
    named.weekday,
    named.day_first,
    named.month_first,
    named.coded,
    numerals.spelled_division,
    _day_of_month,
]


def _weekday(c: Cursor) -> Reading | None:
    """Read a weekday, and any date after it.

    In "Friday, 4 May" the date decides. The weekday only helps to choose the year, and makes the
    reading rough if the two disagree.
    """
    name = c.word
    day = named.weekday(c)
    at = c.at
    c.take(".")
    c.take(",")
    is_bracketed = c.take("(")
    is_next = c.word in words.WEEKDAYS or c.word in words.STEPS
    dated = None if is_next else point(c) or c.attempt(_last_number)
    if dated is None or dated.kind != "day" or dated.basis == RELATIVE or dated.doubt == "name":
        c.at = at
        return day
    c.at += is_bracketed and c.word == ")"
    if (rule := dated.recurring) is None:
        # If they disagree, one of the two is a slip, and nothing says which.
        agrees = dated.wider is not None or dated.span.start.weekday() == words.WEEKDAYS[name]
        return dated.but(doubt=None, rough=dated.rough or not agrees)
    near = rule.nearest(c.today)
    if near.start.weekday() == words.WEEKDAYS[name]:
        doubt: Doubt | None = (
            "rank" if c.words[c.at - 2] == name and c.words[c.at - 1].isdecimal() else None
        )
        return Reading("day", near, IMPLIED, doubt, rough=dated.rough)
    return dated.but(doubt=None, rough=True)


def _last_number(c: Cursor) -> Reading | None:
    """Read the 21 of "Monday 21", if that day is near and is a Monday."""
    weekday = words.WEEKDAYS.get(c.words[c.at - 1])
    number = c.digits(named.DAYS, 1, 2) if c.at + 1 == c.length else None
    day = named.day_of_month(number) if number else None
    return (
        day if day and settled(day, c.today, nearest=True).span.start.weekday() == weekday else None
    )


def _named_day(c: Cursor) -> Reading | None:
    days = c.phrase(_NAMED_DAYS)
    if days is None:
        return None
    if c.words[c.at - 1] in ("today", "tomorrow") and c.take("week"):
        days += 7
    span, at = around(c.today, "day", days), c.at
    c.take(",")
    again = c.attempt(named.day_first) or c.attempt(named.month_first)  # "tomorrow, 11 April"
    has_a_year = c.word == "," or c.word.isdecimal()
    if has_a_year or not (again and settled(again, c.today, nearest=True).span == span):
        c.at = at
    return Reading("day", span, RELATIVE)


def _about(c: Cursor) -> Reading | None:
    reading = point(c) if c.phrase(_ABOUT) else None
    if reading is None or reading.doubt in ("name", "loose", "rank"):
        return None
    return reading.but(rough=True)


def _to_date(c: Cursor) -> Reading | None:
    unit = c.one_of(words.TO_DATE)
    if unit is None:
        return None
    return Reading("stretch", Span(around(c.today, unit).start, c.today + ONE_DAY), RELATIVE)


def _with_point(form: Callable[[Cursor, Form], Reading | None]) -> Form:
    return lambda c: form(c, point)


_NUMBER_WORDS = [*words.CARDINALS, *words.ORDINALS]
# The first form that reads something wins.
_FORMS: list[tuple[Form, Iterable[str]]] = [
    (relative.same_day, relative.SAME.starting),
    (_with_point(relative.weekday_beside), [*words.WEEKDAYS, "first", "second", "third"]),
    (_named_day, _NAMED_DAYS.starting),
    (named.holiday, named.NAMED_HOLIDAYS.starting),
    (_about, _ABOUT.starting),
    (_with_point(parts.rough_part), [*parts.PARTS.starting, *parts.ENDS.starting]),
    (_with_point(parts.rest), ["rest", "remainder", "remaining"]),
    (named.month_first, MONTHS),
    (_weekday, words.WEEKDAYS),
    (named.season, words.SEASONS),
    (numerals.era_year, ["ad", "a", "0", "0000"]),
    (numerals.year_first, [*words.CARDINALS, "0000"]),
    (numerals.numeric, ["0", "0/0"]),
    (numerals.decade, ["'", "0th", *words.DECADES]),
    (named.day_first, [*_NUMBER_WORDS, "0", "0th"]),
    (named.coded, ["q", "h", "0"]),
    (_with_point(parts.ranked), [*_NUMBER_WORDS, "last", "final", "0th"]),
    (_with_point(stepped), [phrase.split()[0] for phrase in words.STEPS]),
    (_with_point(counted), [*words.CARDINALS, *words.ROUGH_COUNTS, "a", "0"]),
    (_with_point(in_a_while), ["in", "within"]),
    (numerals.fiscal_year, numerals.FISCAL.starting),
    (
        _with_point(unit_first),
        [*UNITS.starting, *numerals.FISCAL.starting, *named.WEEK_PARTS.starting, "period"],
    ),
    (_to_date, words.TO_DATE),
]
_BY_OPENING: dict[str, list[Form]] = {}
for _form, _openings in _FORMS:
    for _opening in dict.fromkeys(_openings):
        _BY_OPENING.setdefault(_opening, []).append(_form)


def forms_for(word: str) -> Iterable[Form]:
    """The parsers of dates that can start with the token `word`, in the order to try them."""
    if word in _BY_OPENING or not word[:1].isdecimal():
        return _BY_OPENING.get(word, ())
    if word.isdecimal():
        return _BY_OPENING["0000" if len(word) == 4 else "0"]
    return _BY_OPENING["0th" if word[-1].isalpha() else "0/0"]

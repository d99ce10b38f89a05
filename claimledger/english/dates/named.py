"""Parses dates that recur, as they name no year: 4 March, Friday, Q3, summer, Easter.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from datetime import date, timedelta

from claimledger.english.dates import words
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.holidays import HOLIDAYS
from claimledger.english.dates.readings import Doubt, Kind, Reading, recurring
from claimledger.english.dates.spans import Span, months, one_day, unit_in
from claimledger.model.time import MONTH_NAMES, MONTHS

NAMED_HOLIDAYS = Phrases(HOLIDAYS)
WEEK_PARTS = Phrases(words.WEEK_PARTS)
DAYS = range(1, 32)
ALSO_VERBS = ("may", "march", "mar")
_DIVISIONS: dict[str, tuple[Kind, int]] = {"q": ("quarter", 3), "h": ("half", 6)}


def day_number(c: Cursor) -> int | None:
    at = c.at
    day = c.digits(DAYS, 1, 2) or c.ordinal() or c.cardinal()
    if day is None or day not in DAYS:
        c.at = at
        return None
    return day


def month_name(c: Cursor) -> int | None:
    month = c.one_of(MONTHS)
    if month and c.word == "." and c.words[c.at - 1] not in MONTH_NAMES:
        c.at += 1
    return month


def day_of_year(month: int, day: int, doubt: Doubt | None = None) -> Reading:
    return recurring("day", "year", lambda it: one_day(date(it.year, month, day)), doubt)


def day_of_month(day: int) -> Reading:
    return recurring("day", "month", lambda it: one_day(it.replace(day=day)), "rank")


def division(kind: Kind, length: int, place: int, doubt: Doubt | None = None) -> Reading:
    """A recurring reading for the `place`-th month, quarter or half of a year, counting from 1.

    `length` is the number of months in it: Q3 has `length` 3 and `place` 3.
    """
    first = length * (place - 1) + 1
    return recurring(kind, "year", lambda it: months(it.year, first, length), doubt)


def coded(c: Cursor) -> Reading | None:
    """Read an abbreviated quarter, half or week: Q3, 3Q, H1, 1H or, after a hyphen, W12."""
    if not c.touches(c.at + 1):
        return None
    number, letter = sorted(c.words[c.at : c.at + 2])
    if not (number.isdecimal() and len(number) <= 2):
        return None
    c.at += 2
    if letter == "w" and c.words[c.at - 1] == number and c.words[c.at - 3] == "-":
        return numbered_week(int(number))
    if letter not in _DIVISIONS or (c.words[c.at - 1] == "h" and c.written(c.at - 1) == "h"):
        return None
    kind, length = _DIVISIONS[letter]
    return division(kind, length, int(number), "name") if 0 < int(number) * length <= 12 else None


def numbered_week(number: int) -> Reading | None:
    if not 1 <= number <= 53:
        return None
    return recurring("week", "year", lambda it: unit_in(months(it.year), "week", number), "loose")


def day_first(c: Cursor) -> Reading | None:
    """Read a day and then its month: 4 May, the fourth of May, 04-May."""
    is_spelled = c.word.isalpha()
    day = day_number(c)
    is_bare = c.words[c.at - 1].isdecimal()
    c.at += c.word == "day" and c.words[c.at + 1] == "of"
    is_linked = c.take("of") or (c.touches(c.at) and c.take("-", "/", "."))
    is_verb = c.word in ALSO_VERBS and c.written(c.at).islower()
    if day is None or not (month := month_name(c)):
        return None
    is_doubtful = not is_linked and (is_spelled or (is_bare and is_verb))
    return day_of_year(month, day, "code" if is_doubtful else None)


def month_first(c: Cursor) -> Reading | None:
    """Read a month, and any day after it: May, May 4, May the fourth."""
    is_verb = c.word in ALSO_VERBS and c.written(c.at).islower()
    if not (month := month_name(c)):
        return None
    at = c.at
    if c.year() is None:
        is_linked = c.touches(at) and c.touches(at + 1) and c.take("-", "/")
        is_ranked = c.take("the")
        day = c.ordinal() if is_ranked else day_number(c)
        last = c.words[c.at - 1]
        # "Mar-24" is as often a month of 2024, and in "May 4 June" the day is June's.
        if day and day in DAYS and c.word not in MONTHS and c.word not in words.UNITS:
            doubt: Doubt | None = "count" if last.isdecimal() else None
            if last.isalpha() or is_ranked:
                doubt = "code" if is_verb or last in words.CARDINALS else "rank"
            is_unsure = is_linked and last.isdecimal() and c.word not in ("-", "/", ")")
            return day_of_year(month, day, doubt).but(rough=is_unsure)
    c.at = at
    return division("month", 1, month, "name")


def season(c: Cursor) -> Reading | None:
    first = c.one_of(words.SEASONS)
    if first is None:
        return None
    return recurring("season", "year", lambda it: months(it.year, first, 3), "name")


def holiday(c: Cursor) -> Reading | None:
    rule = c.phrase(NAMED_HOLIDAYS)
    return recurring("day", "year", lambda it: one_day(rule(it.year)), "name") if rule else None


def weekday(c: Cursor) -> Reading | None:
    number = c.one_of(words.WEEKDAYS)
    if number is None:
        return None
    return recurring("day", "week", lambda it: one_day(it + timedelta(number)), "name")


def week_part(c: Cursor) -> Reading | None:
    """Read "weekend" or "working week"."""
    days = c.phrase(WEEK_PARTS)
    if days is None:
        return None
    first, end = map(timedelta, days)
    kind: Kind = "weekend" if first else "week"
    return recurring(kind, "week", lambda it: Span(it + first, it + end), "loose")

"""Calendar arithmetic. A result outside years 1 to 9999 raises ValueError or OverflowError.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from calendar import monthrange
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

Unit = Literal[
    "day", "workday", "week", "fortnight", "month", "quarter", "half", "year", "decade", "century"
]

ONE_DAY = timedelta(1)
_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}
_SATURDAY = 5


class Span(NamedTuple):
    """A run of days: `start` is the first, and `end` the day after the last."""

    start: date
    end: date

    def joined(self, other: "Span") -> "Span":
        return Span(min(self.start, other.start), max(self.end, other.end))

    def share(self, first: float, last: float) -> "Span":
        """The part of the span between two fractions of its length: (0, 0.5) is the first half.

        It is always at least one day.
        """
        days = (self.end - self.start).days
        start = self.start + timedelta(int(days * first))
        return Span(start, max(start + ONE_DAY, self.start + timedelta(int(days * last))))

    def holder(self) -> tuple[int, ...]:
        """The smallest day, month or year that contains the whole span.

        It is (year, month, day), (year, month) or (year,), or () if the span crosses into a new
        year.
        """
        first, last = self.start, self.end - ONE_DAY
        if first.year != last.year:
            return ()
        if first.month != last.month:
            return (first.year,)
        return (first.year, first.month, first.day) if first == last else (first.year, first.month)


def one_day(day: date) -> Span:
    return Span(day, day + ONE_DAY)


@lru_cache(maxsize=4096)
def months(year: int, first: int = 1, count: int = 12) -> Span:
    """The `count` months from month `first` of `year`. By default, the whole year."""
    years, month = divmod(first + count - 1, 12)
    return Span(date(year, first, 1), date(year + years, month + 1, 1))


def shifted(day: date, count: int, unit: Unit) -> date:
    """The day `count` units after `day`. A month after 31 January is the last day of February."""
    if unit in _DAYS:
        return day + timedelta(count * _DAYS[unit])
    if unit == "workday":
        return _workdays_from(day, count)
    year, month = divmod(12 * day.year + day.month - 1 + count * _MONTHS[unit], 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _workdays_from(day: date, count: int) -> date:
    if count == 0:
        return day
    weeks, rest = divmod(abs(count) - 1, 5)
    step = ONE_DAY if count > 0 else -ONE_DAY
    day += 7 * weeks * step
    for _ in range(rest + 1):
        day += step
        while day.weekday() >= _SATURDAY:
            day += step
    return day


def around(day: date, unit: Unit, step: int = 0) -> Span:
    """The calendar week, month or other `unit` that contains `day`, moved on by `step` units.

    Weeks start on Monday.
    """
    if unit in ("day", "workday"):
        return one_day(shifted(day, step, unit))
    if unit in _MONTHS:
        length = _MONTHS[unit]
        year, month = divmod(((12 * day.year + day.month - 1) // length + step) * length, 12)
        return months(year, month + 1, length)
    start = shifted(day - timedelta(day.weekday()), step, unit)
    return Span(start, shifted(start, 1, unit))


def weekday_in(whole: Span, weekday: int, place: int) -> date:
    """The `place`-th Monday (or other `weekday`) in `whole`: 1 is the first, and -1 the last.

    Raises ValueError if there are not that many.
    """
    edge, weeks = (whole.end, place) if place < 0 else (whole.start, place - 1)
    day = edge + timedelta((weekday - edge.weekday()) % 7 + 7 * weeks)
    if not whole.start <= day < whole.end:
        raise ValueError("no such weekday")
    return day


def unit_in(whole: Span, unit: Unit, place: int) -> Span:
    """The `place`-th week, month or other `unit` in `whole`: 1 is the first, and -1 the last.

    A week belongs where its Thursday does, as in ISO 8601.
    """
    if unit == "week":
        return around(weekday_in(whole, 3, place), "week")
    edge = whole.end if place < 0 else whole.start
    if unit == "workday":
        return one_day(shifted(edge if place < 0 else edge - ONE_DAY, place, unit))
    before = place if place < 0 else place - 1
    part = Span(shifted(edge, before, unit), shifted(edge, before + 1, unit))
    if whole.joined(part) != whole:
        raise ValueError("no such part")
    return part


def weekend_by(day: date) -> Span:
    """The weekend that `day` is in or, failing that, the next. A Monday gets the one just past."""
    saturday = day + timedelta((_SATURDAY - day.weekday() + 2) % 7 - 2)
    return Span(saturday, saturday + timedelta(2))

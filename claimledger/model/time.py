"""Stated times and intervals. An instant is an integer count of microseconds in UTC.

This decides stored bytes: change it only as `model.formats` says.
"""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from claimledger import lazy
from claimledger.errors import InputError
from claimledger.model.checks import check_text, shown

# The two ends of time. They fit a 64-bit column and lie beyond any date.
ALWAYS = -(2**62)
FOREVER = 2**62

SECOND = 1_000_000
DAY = 86_400 * SECOND

TimeLike = str | date | datetime
Precision = Literal["year", "month", "day", "instant"]

MONTH_NAMES = (
    "january february march april may june july august september october november december"
).split()
MONTHS = {"sept": 9} | {
    spelling: number for number, name in enumerate(MONTH_NAMES, 1) for spelling in (name, name[:3])
}

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_DAY = _EPOCH.toordinal()
_ONE_DAY = timedelta(1)
_MICROSECOND = timedelta(microseconds=1)
# A day short of what `datetime` can hold, so that any zone can show them.
_FIRST_SHOWN = datetime(1, 1, 2, tzinfo=UTC)
_LAST_SHOWN = datetime(9999, 12, 31, tzinfo=UTC)

_ISO_DAY = lazy.pattern(r"(\d{4})-(\d\d)-(\d\d)", re.ASCII)
_WITH_CLOCK = lazy.pattern(
    r"(.+?\d)(?:T|,? +)(\d\d?)(:\d\d\S*(?: ?[+-]\d\d:?\d\d)?)(?: (UTC|GMT))?", re.ASCII
)
_DAY_AND_MONTH = lazy.pattern(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", re.ASCII)
_CALENDAR_FORMS = [
    lazy.pattern(form, re.ASCII | re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})(?:-(?P<month>\d\d))?",
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?:(?P<day>\d\d?)(?:st|nd|rd|th)?[ -])?(?P<month>[a-z]+)\.?,?[ -](?P<year>\d{4})",
        r"(?P<month>[a-z]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    )
]


class Interval(NamedTuple):
    """A stretch of time, with `start` in it and `end` not. It is empty unless `start < end`."""

    start: int
    end: int

    def holds(self, instant: int) -> bool:
        return self.start <= instant < self.end

    def overlaps(self, other: "Interval") -> bool:
        return self.start < other.end and other.start < self.end


ALL_TIME = Interval(ALWAYS, FOREVER)
NEVER = Interval(0, 0)


class Time(msgspec.Struct, frozen=True, gc=False):
    """A time as a source stated it. `[earliest, end)` is the year, month or day that it names."""

    text: str
    precision: Precision
    earliest: int
    end: int

    @property
    def is_window(self) -> bool:
        """Whether it is a whole year or month, and so vague."""
        return self.precision in ("year", "month")

    @property
    def latest(self) -> int:
        """The latest instant at which it may have begun: the end of a year or month, the start of a
        day, or the instant itself.
        """
        return self.end if self.precision in ("year", "month") else self.earliest

    def precedes(self, other: "Time") -> bool:
        """Whether it is before `other`, whichever instant within a year or month each may mean."""
        return self.earliest < other.earliest and self.latest <= other.earliest

    def is_day_of(self, other: "Time") -> bool:
        """Whether it is a date, and `other` begins within that day."""
        return self.precision == "day" and self.earliest <= other.earliest < self.end

    def encode(self) -> str:
        """The time as it is logged: its text, plus "@start/end" UTC offsets in seconds unless both
        are zero.

        The offsets are kept so that new zone data cannot move an old claim.
        """
        if self.earliest % DAY == self.end % DAY == 0:  # no zone is a whole day from UTC
            return self.text
        in_utc = decode_time(self.text)
        offsets = (in_utc.earliest - self.earliest, in_utc.end - self.end)
        if offsets == (0, 0):
            return self.text
        return f"{self.text}@{offsets[0] // SECOND}/{offsets[1] // SECOND}"


@lru_cache(maxsize=16_384)
def decode_time(encoded: str) -> Time:
    """The time that `Time.encode` wrote."""
    text, _, offsets = encoded.partition("@")
    in_utc = parse_time(text, UTC)
    if not offsets:
        return in_utc
    at_start, at_end = (int(offset) * SECOND for offset in offsets.split("/"))
    return Time(text, in_utc.precision, in_utc.earliest - at_start, in_utc.end - at_end)


def parse_zone(name: str) -> tzinfo:
    if check_text(name, "zone") == "UTC":
        return UTC
    try:
        if name != "localtime":  # a link to the machine's zone, on some systems
            return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        pass
    raise InputError(f"zone {shown(name)} is unknown; use an IANA name such as Europe/London")


def parse_time(given: object, zone: tzinfo, what: str = "time") -> Time:
    """Read a string, date or datetime. One with no offset is read in `zone`."""
    try:
        if isinstance(given, str) and (time := _written_time(given, zone)):
            return time
        if isinstance(given, datetime):
            return _clock_time(given, zone)
        if isinstance(given, date):
            return calendar_time(zone, given.year, given.month, given.day)
    except _Ambiguous:
        problem = "could have its day or its month first"
    except (ValueError, OverflowError):
        problem = "is not a real date or time"
    else:
        problem = "cannot be read as a time"
    forms = "'2025', '2025-03', '2025-03-31' or '2025-03-31T09:00Z'"
    raise InputError(f"{what} {shown(given)} {problem}; write it like {forms}")


def may_be_time(text: str) -> bool:
    """Whether the text starts with a digit or a month: a cheap test to make before parsing."""
    return text[:1].isdigit() or text[:3].upper().lower() in MONTHS


def parse_moment(given: object, zone: tzinfo, what: str) -> Time:
    """As `parse_time`, but raises `InputError` for a bare year or month, which is too vague."""
    time = parse_time(given, zone, what)
    if time.is_window:
        raise InputError(f"{what} {time.text} is a whole {time.precision}; give a day or a time")
    return time


class _Ambiguous(ValueError):
    """A date such as 03/04/2025, whose day could come first or second."""


@lru_cache(maxsize=16_384)
def _written_time(given: str, zone: tzinfo) -> Time | None:
    if found := _ISO_DAY.fullmatch(given):
        return calendar_time(zone, int(found[1]), int(found[2]), int(found[3]))
    text = given.strip().upper()
    clock = _WITH_CLOCK.fullmatch(text)
    parts = _calendar_parts(clock[1] if clock else text)
    if parts is None or (clock and len(parts) < 3):
        return None
    day = calendar_time(zone, *parts)
    if clock is None:
        return day
    iso = f"{day.text}T{clock[2]:0>2}{clock[3].replace(' ', '')}{'Z' if clock[4] else ''}"
    return _clock_time(datetime.fromisoformat(iso), zone)


def numeric_date(year: int, first: int, second: int) -> tuple[int, int, int] | None:
    """The year, month and day of 23/04/2025 or 04/23/2025. None if both orders are possible."""
    if first > 12 or first == second:
        return year, second, first
    return (year, first, second) if second > 12 else None


def _calendar_parts(text: str) -> tuple[int, ...] | None:
    """Parse a date as (year,), (year, month) or (year, month, day), or return None.

    Raises `_Ambiguous` for one such as 03/04/2025.
    """
    if found := _DAY_AND_MONTH.fullmatch(text):
        if numeric := numeric_date(int(found[4]), int(found[1]), int(found[3])):
            return numeric
        raise _Ambiguous
    for form in _CALENDAR_FORMS:
        if found := form.fullmatch(text):
            parts = [found.groupdict().get(name) for name in ("year", "month", "day")]
            stated = [part.lower() for part in parts if part]
            if all(part.isdigit() or part in MONTHS for part in stated):
                return tuple(MONTHS.get(part) or int(part) for part in stated)
    return None


def calendar_time(
    zone: tzinfo, year: int, month: int | None = None, day: int | None = None
) -> Time:
    """A year, month or day in `zone`. Raises ValueError if there is none such."""
    precision: Precision
    if month is None:
        precision, width, first, last = "year", 4, date(year, 1, 1), date(year, 12, 31)
    elif day is None:
        precision, width, first = "month", 7, date(year, month, 1)
        last = first.replace(day=monthrange(year, month)[1])
    else:
        precision, width, first = "day", 10, date(year, month, day)
        last = first
    # 9999-12-31 is a common way to say "no end", and has no next day.
    end = _midnight(last, zone) + DAY if last == date.max else _midnight(last + _ONE_DAY, zone)
    return Time(first.isoformat()[:width], precision, _midnight(first, zone), end)


def instant_of(moment: datetime) -> int:
    """The microseconds from 1970 to a datetime that has a zone."""
    return (moment - _EPOCH) // _MICROSECOND


def datetime_of(instant: int) -> datetime:
    return _EPOCH + instant * _MICROSECOND


def _midnight(day: date, zone: tzinfo) -> int:
    if zone is UTC:
        return (day.toordinal() - _EPOCH_DAY) * DAY
    return instant_of(datetime(day.year, day.month, day.day, tzinfo=zone))


def _clock_time(moment: datetime, zone: tzinfo) -> Time:
    if moment.utcoffset() is None:
        moment = moment.replace(tzinfo=zone)
    instant = instant_of(moment)
    return Time(format_instant(instant), "instant", instant, instant)


@lru_cache(maxsize=1024)
def format_instant(instant: int) -> str:
    return datetime_of(instant).isoformat().replace("+00:00", "Z")


def local_date(instant: int, zone: tzinfo) -> date:
    """The instant's date in `zone`, clamped to the years 1 to 9999."""
    elapsed = min(max(instant * _MICROSECOND, _FIRST_SHOWN - _EPOCH), _LAST_SHOWN - _EPOCH)
    return (_EPOCH + elapsed).astimezone(zone).date()


def format_bound(instant: int, zone: tzinfo) -> str | None:
    """An end of an interval as text.

    It is a date if the instant is a midnight in `zone`, and None if it is beyond the calendar.
    """
    day = local_date(instant, zone)
    if _midnight(day, zone) == instant:
        return day.isoformat()
    try:
        return format_instant(instant)
    except OverflowError:
        return None

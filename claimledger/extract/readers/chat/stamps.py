"""The date and time before a message, as phones and chat programs write them in any locale."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from itertools import pairwise
from typing import NamedTuple

from claimledger.extract.regexes import regex
from claimledger.model.time import MONTHS

_WORD = r"[^\s\d\[\]():,،–-]{1,12}"
_NUMERIC_DATE = r"\d{1,4}[./年-] ?\d\d?(?:[./月-] ?\d{1,4}[.日]?)?"
_NAMED_DATE = (
    rf"\d\d?(?:\.|st|nd|rd|th)?[ -](?:de )?{_WORD}(?:,?[ -](?:de )?\d\d(?:\d\d)?)?"
    rf"|(?i:{'|'.join(MONTHS)})\.? \d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?"
)
_DATE = rf"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:{_NUMERIC_DATE}|{_NAMED_DATE})"
_CLOCK = r"\d\d?(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?"
_AFTER_CLOCK = rf"(?: ?[+-]\d\d:?\d\d)?(?: ?{_WORD}(?: {_WORD}){{0,2}})??"
# Its words are such as "klo", "à", "p. m." and "下午".
STAMP = (
    rf"(?:{_DATE}(?: г\.)?(?:[,،]? (?:{_WORD} ?)?|[,T]){_CLOCK}{_AFTER_CLOCK}"
    rf"|{_CLOCK}{_AFTER_CLOCK}[,،] {_DATE})"
)
_DATE_FIRST = regex(rf"(?P<date>{_DATE})(?: г\.)?(?:[,،]? |[,T])(?P<time>\D*{_CLOCK}.*)")
_CLOCK_FIRST = regex(rf"(?P<time>{_CLOCK}\D*)[,،] (?P<date>{_DATE})")
_TIME = regex(rf"(\D*)({_CLOCK})(.*)")

# Without their dots and spaces. A word for the night is in neither list, since it spans midnight.
_MORNING = "am vorm morgens vormittags fm ap de dop öö πμ ص sa pg pagi inthemorning damanhã"
_MORNING += " damadrugada 上午 早上 凌晨 清晨 午前 오전"
_AFTERNOON = "pm nachm nachmittags abends em ip du odp ös μμ م ch ptg sore intheafternoon"
_AFTERNOON += " intheevening datarde 下午 傍晚 晚上 午後 오후"
_HOURS_ADDED = dict.fromkeys(_MORNING.split(), 0) | dict.fromkeys(_AFTERNOON.split(), 12)
_LINKS = frozenset("at à às um om klo kl ч h hs uhr alle o в".split())
_YEARS = range(1990, 2050)
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = "day", "month", "year"


class Stamps(NamedTuple):
    """The time of each stamp of a chat, or None, and what the reader should be told of them."""

    times: list[date | None]
    note: str | None


def read_stamps(written: Sequence[str], day_first: bool | None = None) -> Stamps:
    """Read all the stamps of one chat, which together may settle the order of day and month.

    A time has no zone unless its stamp has, and is only a day if the hour is in doubt.
    """
    parts = list(map(_parts, written))
    readings = [_readings(it["date"]) if it else {} for it in parts]
    if not _may_start_with_year(readings):
        readings = [{k: it for k, it in each.items() if k != _YEAR_FIRST} for each in readings]
    order, note = _order(readings, day_first)
    days = [each.get(order) if order else _only(each) for each in readings]
    times = [
        _with_clock(day, it["time"]) if day and it else None
        for day, it in zip(days, parts, strict=True)
    ]
    if None in times:
        first = times.index(None)
        if len(readings[first]) > 1:
            cause = (
                "could have its day or its month first; say which with --day-first or --month-first"
            )
        else:
            cause = "is no whole date in the calendar, or not in the order of the others"
        note = f"{times.count(None):,} of {len(times):,} left undated: {written[first]!r} {cause}"
    return Stamps(times, note)


def day_of(written: str) -> date | None:
    """The day of a text that is one date or stamp, if it can be read in only one way."""
    stamp = _DATE_FIRST.fullmatch(written)
    day = stamp["date"] if stamp else written
    return _only(_readings(day)) if re.fullmatch(_DATE, day) else None


def _parts(stamp: str) -> re.Match[str] | None:
    """A stamp's `date` and `time`. With dots, as in "09.12, 14.05.24", the two look alike."""
    usual = _DATE_FIRST.fullmatch(stamp)
    return usual if usual and _readings(usual["date"]) else _CLOCK_FIRST.fullmatch(stamp) or usual


def _readings(written: str) -> dict[str, date]:
    """The day that a date means under each order that can read it."""
    figures = re.findall(r"\d+", written)
    named = [MONTHS[it] for it in re.findall("[a-z]+", written.lower()) if it in MONTHS]
    numbers = [int(it) for it in figures]
    if len(named) == 1 and len(numbers) == 2:
        meant = dict.fromkeys([_DAY_FIRST, _MONTH_FIRST], (numbers[1], named[0], numbers[0]))
    elif len(numbers) != 3:
        return {}
    elif len(figures[0]) == 4:
        meant = dict.fromkeys([_DAY_FIRST, _MONTH_FIRST], (numbers[0], numbers[1], numbers[2]))
    else:
        first, second, third = numbers
        meant = {_DAY_FIRST: (third, second, first), _MONTH_FIRST: (third, first, second)}
        meant[_YEAR_FIRST] = (first, second, third)
    days = {}
    for order, (year, month, day) in meant.items():
        with suppress(ValueError):
            if (year := year + 2000 * (year < 100)) in _YEARS:
                days[order] = date(year, month, day)
    return days


def _may_start_with_year(readings: Sequence[dict[str, date]]) -> bool:
    """Whether dates such as 24/05/14 would otherwise put a chat's messages years apart."""
    if not all(_YEAR_FIRST in each for each in readings):
        return False
    ending = {day.year for each in readings for order, day in each.items() if order != _YEAR_FIRST}
    return len(ending) > len({each[_YEAR_FIRST].year for each in readings}) + 1


def _order(
    readings: Sequence[dict[str, date]], day_first: bool | None
) -> tuple[str | None, str | None]:
    """The order of a chat's dates, if it is settled, and a note if it had to be inferred."""
    dated = [each for each in readings if each]
    if not dated:
        return None, None
    possible = [
        it for it in (_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST) if all(it in each for each in dated)
    ]
    if len(possible) == 1 or (_YEAR_FIRST not in possible and all(map(_only, dated))):
        return (possible[0] if len(possible) == 1 else None), None
    if day_first is not None:
        return _DAY_FIRST if day_first else _MONTH_FIRST, None
    if _YEAR_FIRST in possible:
        return (
            _YEAR_FIRST,
            "its dates were read with the year first, since they span years otherwise",
        )
    forward = [it for it in possible if all(a[it] <= b[it] for a, b in pairwise(dated))]
    if len(forward) == 1:
        reason = "since only then are the messages in order"
        return forward[0], f"its dates were read with the {forward[0]} first, {reason}"
    return None, None


def _only(readings: dict[str, date]) -> date | None:
    days = {day for order, day in readings.items() if order != _YEAR_FIRST}
    return days.pop() if len(days) == 1 else None


def _with_clock(day: date, written: str) -> date:
    found = _TIME.fullmatch(written)
    assert found is not None
    hour, minute, second = [*map(int, re.findall(r"\d+", found[2])), 0][:3]
    beside = f"{found[1]} {found[3]}".lower().replace(".", "").split()
    mark = "".join(word for word in beside if word not in _LINKS)
    with suppress(ValueError):
        if mark in _HOURS_ADDED and hour <= 12:
            return datetime.combine(day, time(hour % 12 + _HOURS_ADDED[mark], minute, second))
        clock = datetime.combine(day, time(hour, minute, second))
        if mark in ("utc", "gmt", "z"):
            return clock.replace(tzinfo=UTC)
        return datetime.fromisoformat(clock.isoformat() + mark) if mark else clock
    return day

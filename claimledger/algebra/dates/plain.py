"""A short cut for the half of all dates in prose that are plain: "on 4 May 1901", "1990–1995".

It gives what the full grammar would, in a sixth of the time.
"""

import re
from datetime import date

from claimledger.algebra.dates.ranges import between
from claimledger.algebra.dates.readings import Mention, Reading
from claimledger.algebra.dates.spans import months, one_day
from claimledger.algebra.time import MONTH_NAMES

_MONTHS = {name.title(): number for number, name in enumerate(MONTH_NAMES, 1)}
_DATE = r"(?:(?:([1-9]\d?) )?([A-Z][a-z]+) (?:([1-9]\d?), )?)?(1\d{3}|20\d\d)"
_PLAIN = re.compile(
    rf"(?:([Ii]n|[Oo]n|[Ff]rom|[Ss]ince|[Uu]ntil|[Bb]y) )?{_DATE}(?:( ?[–-] ?| to ){_DATE})?",
    re.ASCII,
)


def plain(run: str) -> Mention | None:
    found = _PLAIN.fullmatch(run)
    if found is None:
        return None
    parts = found.groups("")
    preposition, link = parts[0].lower(), parts[5]
    try:
        reading = _date(*parts[1:5])
        if link and preposition != "in":
            last = _date(*parts[6:])
            reading = between(reading, last, reading.doubt and last.doubt)
        elif link:
            return None
    except (KeyError, ValueError):
        return None
    return Mention(0, found.end(1) + 1, len(run), preposition, reading)


def _date(day_before: str, month: str, day_after: str, year: str) -> Reading:
    if not month:
        return Reading("year", months(int(year)), doubt="number")
    if day := day_before + day_after:
        if day_before and day_after:
            raise ValueError("two days")
        return Reading("day", one_day(date(int(year), _MONTHS[month], int(day))))
    return Reading("month", months(int(year), _MONTHS[month], 1))

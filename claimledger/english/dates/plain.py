"""A short cut for most dates in prose, which are plain: "on 4 May 1901", "1990–1995".

It gives what the full grammar would, in far less time.
"""

import re
from datetime import date
from functools import lru_cache

from claimledger.english.dates.numerals import years
from claimledger.english.dates.ranges import between
from claimledger.english.dates.readings import Mention, Reading
from claimledger.english.dates.spans import months, one_day
from claimledger.model.time import MONTH_NAMES

_MONTHS = {name.title(): number for number, name in enumerate(MONTH_NAMES, 1)}
_DATE = r"(?:(?:([1-9]\d?) )?([A-Z][a-z]+) (?:([1-9]\d?), )?)?(1\d{3}|20\d\d)"
_LEAD = r"(?:([Ii]n|[Oo]n|[Ff]rom|[Ss]ince|[Uu]ntil|[Bb]y|[Ff]or|[Dd]uring|[Bb]etween) )?"
_PLAIN = re.compile(rf"{_LEAD}{_DATE}(?:( ?[–-] ?| to | and ){_DATE})?", re.ASCII)
_LABEL = re.compile(rf"{_LEAD}(?:[Tt]he|a) (1\d{{3}}|20\d\d)", re.ASCII)
_TWO_YEARS = re.compile(rf"{_LEAD}([Tt]he )?(1\d{{3}}|20\d\d)–(\d\d)( season)?", re.ASCII)


def plain(run: str) -> Mention | None:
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

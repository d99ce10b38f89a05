"""Dates in a sentence: absolute or relative, at the precision stated, with the role each plays."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta, tzinfo
from typing import Literal, NamedTuple

from claimledger.algebra.time import MONTH_NAMES, MONTHS, Time, calendar_time, numeric_date

# A "vague" date is there, but says too little to be a bound: "before 1990", "in the 1930s".
Role = Literal["at", "as_of", "from", "until", "range", "vague"]
_Parts = tuple[int, ...]


class When(NamedTuple):
    """`time` is None for a relative date in a source that has no time.

    "In September" names no year: `time` is then the last September, and `coming` the next.
    """

    start: int
    end: int
    role: Role
    time: Time | None
    until: Time | None = None
    coming: Time | None = None


_ROLES: dict[str, Role] = {
    **dict.fromkeys(["in", "on", "during", "back in"], "at"),
    **dict.fromkeys(["as of", "as at"], "as_of"),
    **dict.fromkeys(["since", "from", "as from", "between", "with effect from"], "from"),
    **{
        f"{verb}{link}": "from"
        for verb in ("effective", "starting", "beginning")
        for link in ("", " on", " in", " from", " as of")
    },
    **dict.fromkeys(["until", "till", "up to", "up until", "through"], "until"),
    **dict.fromkeys(
        ["before", "after", "by", "prior to", "around", "about", "circa", "c."], "vague"
    ),
}
_COUNTS = {"a": 1, "a couple of": 2} | {
    word: count
    for count, word in enumerate("one two three four five six seven eight nine ten".split(), 1)
}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_DAYS_AWAY = {
    **dict.fromkeys(["today", "tonight", "this morning", "this afternoon", "this evening"], 0),
    **dict.fromkeys(["yesterday", "last night"], -1),
    "the day before yesterday": -2,
    "tomorrow": 1,
}
_STEPS = {"last": -1, "this": 0, "next": 1}


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(
        re.escape(p).replace(r"\ ", " +") for p in sorted(phrases, key=len, reverse=True)
    )


# Only with a capital, which keeps out "we may sell" and "they march on".
_MONTH = rf"(?P<month>(?-i:(?=[A-Z]))(?:{_any_of(MONTHS)})\b)\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>1\d{3}|20\d\d)"
_WEEKDAY = rf"(?P<weekday>{_any_of(_WEEKDAYS)})"
_SEASON = "(?:the +)?(?:spring|summer|autumn|fall)(?: +of)?"
_PART = rf"(?:(?:early|late|mid|the +(?:end|start|beginning|middle) +of|{_SEASON})[ -]+)?"
_FORMS = [
    re.compile(rf"{form}(?![\w%]|[.,:/]\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/](?P<month>\d\d)[-/](?P<day>\d\d)",
        rf"(?P<first>\d\d?)[/.-](?P<second>\d\d?)[/.-]{_YEAR}",
        rf"(?:{_WEEKDAY},? +)?(?:the +)?{_DAY}(?: +of)?[ -]+{_MONTH}(?:,?[ -]+{_YEAR})?",
        rf"(?:{_WEEKDAY},? +)?{_MONTH} +(?:the +)?{_DAY}(?:,? *{_YEAR})?",
        rf"{_PART}{_MONTH},?(?: +of)? +{_YEAR}",
        rf"{_MONTH}(?: +of)? +(?P<step>last|this|next) +(?P<unit>year)",
        rf"(?P<vague>(?:the +)?{_PART}(?:1\d|20)\d0'?s)",
        rf"{_PART}{_YEAR}",
        rf"(?P<named>{_any_of(_DAYS_AWAY)})",
        rf"(?P<count>\d{{1,3}}|{_any_of(_COUNTS)}) +(?P<unit>day|week|month|year)s? +ago",
        r"(?:(?:earlier|later) +)?(?P<step>last|this|next) +(?P<unit>week|month|year)",
        rf"(?P<step>last|this|next) +(?:{_MONTH}|{_WEEKDAY})",
        r"(?P<vague>(?:that|the +(?:same|following|next|previous)) +(?:year|month))",
        r"(?P<vague>\w+ +years +(?:later|ago))",
        rf"{_PART}{_MONTH}",
        _WEEKDAY,
    )
]
_CUE = re.compile(
    rf"\d|day\b|\b(?:ago|last|this|next|tomorrow|tonight|years?|month|{_any_of(MONTHS)})\b", re.I
)
_WORD_START = re.compile(r"(?<![\w$£€#/.-])\w")
_PREPOSITION = re.compile(rf"({_any_of(_ROLES)}) +", re.IGNORECASE)
_RANGE_LINK = re.compile(r" *[–—-] *| +(?:to|until|till|through|(?P<and>and)) +", re.IGNORECASE)
_SHORT_YEAR = re.compile(r"\d\d\b")
_NEEDS_PREPOSITION = {*_WEEKDAYS, *MONTHS}
_LOOK_AHEAD = 48


class Calendar:
    """Reads the dates of one source. `today` is the day on which it was written, if known."""

    def __init__(self, today: date | None, zone: tzinfo) -> None:
        self._today = today
        self._zone = zone
        # After "In 1990 ...", a bare "in March" is not the source's own March.
        self._story_year: int | None = None

    def dates(self, text: str) -> Iterator[When]:
        cursor = 0
        while cue := _CUE.search(text, cursor):
            for word in _WORD_START.finditer(
                text, max(cursor, cue.start() - _LOOK_AHEAD), cue.end()
            ):
                if when := self._date_at(text, word.start()):
                    yield when
                    cursor = when.end
                    break
            else:
                cursor = cue.end()

    def _date_at(self, text: str, start: int) -> When | None:
        preposition = _PREPOSITION.match(text, start)
        word = " ".join(preposition[1].lower().split()) if preposition else ""
        first = _form_at(text, preposition.end() if preposition else start)
        if first is None:
            return None
        if span := self._range(text, start, first, word):
            return span
        is_bare = first[0].lower() in _NEEDS_PREPOSITION or first[0].isdigit()
        is_set_off = (
            text[:start].rstrip().lower().endswith(("(", ":", "born", "founded", "established"))
        )
        if is_bare and not (word or is_set_off or first[0] == text.rstrip(".")):
            return None
        if _continues_a_name(text, first):
            return None
        role = "vague" if word == "between" else _ROLES.get(word, "at")
        time = self._time(first, ahead=word.startswith(("effective", "with", "starting", "until")))
        if time is None and (self._today or first.groupdict().get("vague")):
            role = "vague"
        coming = None
        if time and _is_implicit(first):
            coming = time if word == "since" else self._next(first, time)
        return When(start, first.end(), role, time, coming=coming)

    def _next(self, found: re.Match[str], time: Time) -> Time | None:
        today = self._calendar(_day(self._today)) if self._today else None
        if today is None or today.earliest < time.end:
            return time
        year, *rest = map(int, time.text.split("-"))
        if found.groupdict().get("month"):
            return self._calendar((year + 1, *rest))
        return (
            self._calendar(_day(date(year, *rest) + timedelta(7))) if year < date.max.year else None
        )

    def _range(self, text: str, start: int, first: re.Match[str], word: str) -> When | None:
        link = _RANGE_LINK.match(text, first.end())
        if link is None or bool(link["and"]) != (word == "between"):
            return None
        if last := _form_at(text, link.end()):
            until, end = self._time(last, ahead=False), last.end()
        elif first[0].isdigit() and (short := _SHORT_YEAR.match(text, link.end())):
            year = int(first[0][:2] + short[0])
            if year <= int(first[0]):  # 2025-03 is a month
                month = self._calendar((int(first[0]), int(short[0])))
                return When(start, short.end(), _ROLES.get(word, "at"), month) if month else None
            until, end = self._calendar((year,)), short.end()
        else:
            return None
        time = self._time(first, ahead=False, year=int(until.text[:4]) if until else None)
        if time and until and time.earliest < until.latest:
            return When(start, end, "range", time, until)
        return When(start, end, "vague", None)

    def _time(self, found: re.Match[str], *, ahead: bool, year: int | None = None) -> Time | None:
        fields = {
            name: " ".join(it.lower().split()) for name, it in found.groupdict().items() if it
        }
        if "vague" in fields:
            return None
        if "year" in fields:
            year = self._story_year = int(fields["year"])
        month = MONTHS.get(fields["month"]) or int(fields["month"]) if "month" in fields else None
        rest = tuple(part for part in (month, fields.get("day")) if part is not None)
        if "first" in fields and year:
            # 03/04/2025 is March or April, so all that is sure is the year.
            parts = numeric_date(year, int(fields["first"]), int(fields["second"]))
            return self._calendar(parts or (year,))
        if year and (rest or "year" in fields):
            return self._calendar((year, *map(int, rest)))
        today = self._today
        if today is None or (_is_implicit(found) and self._story_year not in (None, today.year)):
            return None
        try:
            return self._calendar(_relative(fields, tuple(map(int, rest)), today, ahead))
        except (ValueError, OverflowError):
            return None

    def _calendar(self, parts: _Parts) -> Time | None:
        try:
            return calendar_time(self._zone, *parts) if parts else None
        except ValueError:
            return None


def _form_at(text: str, start: int) -> re.Match[str] | None:
    return next(filter(None, (form.match(text, start) for form in _FORMS)), None)


def _is_implicit(found: re.Match[str]) -> bool:
    return all(name in ("month", "day", "weekday") for name, it in found.groupdict().items() if it)


def _continues_a_name(text: str, found: re.Match[str]) -> bool:
    """There is no date in "by April Jones", though there is in "In May Ana left"."""
    following = re.match(r" [A-Z][a-z]", text[found.end() :])
    return bool(following) and found[0].lower() in MONTH_NAMES and found.start() > len("Since ")


def _relative(fields: dict[str, str], month_day: _Parts, today: date, ahead: bool) -> _Parts:
    step = _STEPS.get(fields.get("step", ""))
    if "count" in fields:
        step = -(_COUNTS.get(fields["count"]) or int(fields["count"]))
    if "named" in fields:
        return _day(today + timedelta(_DAYS_AWAY[fields["named"]]))
    if month_day:
        return (_year_of(month_day, today, step, ahead, "unit" in fields), *month_day)
    if "weekday" in fields:
        offset = _WEEKDAYS.index(fields["weekday"]) - today.weekday()
        if step == 1 or ahead:
            return _day(today + timedelta(offset % 7 or 7))
        return _day(today + timedelta(offset if step == 0 else -(-offset % 7 or 7 * (step == -1))))
    step = step or 0
    if fields["unit"] == "day":
        return _day(today + timedelta(step))
    if fields["unit"] == "week":
        # A week is no precision of ours, so give the month or year that holds all of it.
        monday = today + timedelta(7 * step - today.weekday())
        first, last = _day(monday), _day(monday + timedelta(6))
        return next((first[:n] for n in (2, 1) if first[:n] == last[:n]), ())
    if fields["unit"] == "month":
        year, month = divmod(12 * today.year + today.month - 1 + step, 12)
        return year, month + 1
    return (today.year + step,)


def _year_of(month_day: _Parts, today: date, step: int | None, ahead: bool, of_year: bool) -> int:
    if of_year or step == 0:
        return today.year + (step or 0)
    now = (today.month, today.day)[: len(month_day)]
    if step is not None:
        has_passed = month_day < now if step < 0 else month_day <= now
        return today.year + has_passed - (step < 0)
    if ahead:  # the nearest: a change may be announced before or after it takes effect
        return today.year + round((today.month - month_day[0]) / 12)
    return today.year - (month_day > now)


def _day(day: date) -> _Parts:
    return day.year, day.month, day.day

"""Turns a sentence's dates into times for claims, each with a role such as "from" or "until"."""

import re
from contextlib import suppress
from datetime import date, timedelta, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from claimledger.english.dates.context import last_word
from claimledger.english.dates.mentions import mentions
from claimledger.english.dates.readings import (
    IMPLIED,
    RELATIVE,
    STATED,
    STORY,
    UNKNOWN,
    UNPLACED,
    Mention,
    Reading,
)
from claimledger.english.dates.spans import Span, shifted
from claimledger.english.dates.words import PREPOSITIONS
from claimledger.extract.regexes import regex
from claimledger.model.time import DAY, Time, calendar_time

# A "vague" date is there, but says too little to be a bound: "before 1990", "in the 1930s".
Role = Literal["at", "as_of", "from", "until", "range", "vague"]


class When(NamedTuple):
    """A date in a sentence: its offsets, the `role` that its preposition gives it, and its time.

    `time` is the year, month or day that contains all of the stated date, if there is one. It is
    None for a relative date in a source that has no time, and for an unsure end of a range ("c.
    1620 – 1685"). `until` is the end of a range.

    "In September" names no year: `time` is then the last September, and `coming` the next. `period`
    is the first day of a reporting period and the day after its last. A range marked `within` ("in
    the 2004–05 season") contains an event, and need not be its start and end.

    `near` is whichever of `time` and `coming` is close to the source's own day, if either is.
    """

    start: int
    end: int
    role: Role
    time: Time | None
    until: Time | None = None
    coming: Time | None = None
    period: tuple[Time, Time] | None = None
    within: bool = False
    preposition: str = ""
    near: Time | None = None


_ROLES = cast(dict[str, Role], PREPOSITIONS)
# These are rough where they belong to a fiscal year whose end is not stated.
_FISCAL = ("fiscal", "quarter", "half")
_REPORTED = (*_FISCAL, "year", "month", "week", "stretch", "range")
_OPEN_A_RANGE = ("from", "between", "effective", "effective from", "starting", "starting from")
_LONGEST_REPORTED = timedelta(550)
_BEFORE_A_BARE_DATE = frozenset(
    "born died founded established est formed released built b d".split()
)
_DETERMINERS = frozenset("the a an his her its their our my every each".split())
_NEAR = 120 * DAY
_REACH = 16
_AT_ONCE = regex(r"\b(?:[Ee]ffective\s+immediately|[Ww]ith\s+immediate\s+effect)\b")
_OPEN_END = regex(r" ?[–—-] ?(?=\)|$)")
_FULL_YEAR = regex(r"\d{4}")
_TWO_YEARS = regex(r"\d ?[/–-] ?\d")
_YEAR_ENDED = regex(r"year\s+(?:end|to\b)", re.IGNORECASE)
_BIRTH = regex(r"\b(?:born|birth|dob|d\.o\.b)\b", re.IGNORECASE)
# Beyond this many years ahead, a year of two digits may as well be of the century before.
_YEARS_AHEAD = 10
_LAST_SURE_YEAR = 2035


class Calendar:
    """Reads the dates of one source. `today` is the day on which it was written, if known."""

    def __init__(self, today: date | None, zone: tzinfo) -> None:
        self._today = today
        self._zone = zone
        # After "In 1990 ...", a bare "in March" is not the source's own March.
        self._story_year: int | None = None
        self._new_year: date | None = None

    def undated(self) -> "Calendar":
        return Calendar(None, self._zone)

    def dates(self, text: str) -> list[When]:
        """The dates in a sentence.

        Pass sentences in order: a year or a fiscal year's end that one states is remembered, and
        affects how later dates are read.
        """
        found = [when for it in mentions(text, self._today) if (when := self._read(text, it))]
        if "mmediate" in text:
            today = _day(self._today, self._zone) if self._today else None
            found += (When(*each.span(), "from", today) for each in _AT_ONCE.finditer(text))
            found.sort(key=lambda when: when.start)
        return found

    def _read(self, text: str, mention: Mention) -> When | None:
        lead, end = mention.lead, mention.end
        preposition, reading = mention.preposition, mention.reading
        if reading.doubt == "loose" or text.startswith(("'s", "’s"), end):
            return None
        if self._lacks_its_century(text, mention):
            reading = UNKNOWN
        elif reading.kind in _FISCAL or reading.kind == "year":
            reading = self._in_fiscal_year(text[lead:end], reading)
        if not preposition and reading.doubt in (None, "count") and _follows_at(text, lead):
            # "At 31 December 2024" is the day of a balance, and "at the end of 2024" any moment.
            lead -= len("at ")
            preposition = "as at" if reading.kind == "day" else "in"
        if preposition or _dates_its_clause(text, mention):
            if not (preposition or reading.ends) and (dash := _OPEN_END.match(text, end)):
                preposition, end = "from", dash.end()  # "(2015–)"
            return self._when(lead, end, preposition, reading)._replace(preposition=preposition)
        if reading.kind in _FISCAL:  # "our Q3 2024 revenue"
            return When(lead, end, "vague", None, period=self._period(reading))
        return None

    def _lacks_its_century(self, text: str, mention: Mention) -> bool:
        """Whether a two-digit year is ambiguous: 23/03/55 reads as 2055, but may be 1955."""
        year = mention.reading.span.start.year
        if year <= 2000 or mention.reading.basis != STATED:
            return False
        if _FULL_YEAR.search(text, mention.start, mention.end):
            return False
        if _BIRTH.search(text, max(0, mention.lead - _REACH), mention.lead):
            return self._today is None or year > self._today.year
        return year > (self._today.year + _YEARS_AHEAD if self._today else _LAST_SURE_YEAR)

    def _in_fiscal_year(self, written: str, reading: Reading) -> Reading:
        """Shift a fiscal year, half or quarter to fit the source's own fiscal year.

        A phrase like "year ended 31 March 2024" is returned unchanged, but its year end is
        remembered.

        FY24 ends in 2024, on the day that the source last gave as the end of a year. Failing that,
        it is the calendar year, but FY2023/24 and Q3 FY24 have no known days.
        """
        if reading.kind == "year":
            if not reading.rough and reading.basis == STATED and _YEAR_ENDED.search(written):
                self._new_year = reading.span.end
            return reading
        if not reading.rough or reading.span is UNPLACED:
            return reading
        new_year = self._new_year
        if new_year is None:
            is_one_year = reading.kind == "fiscal" and not _TWO_YEARS.search(written)
            return reading if is_one_year else reading.but(wider=reading.span)
        # A year that ends in January or February is as often named for the one before.
        is_sure = new_year.day == 1 and new_year.month not in (2, 3) and reading.basis == STATED
        if not is_sure or reading.span.start.year == 1:
            return reading.but(wider=reading.span)
        earlier = (1 - new_year.month) % 12
        return reading.but(span=Span(*(shifted(day, -earlier, "month") for day in reading.span)))

    def _when(self, start: int, end: int, preposition: str, reading: Reading) -> When:
        if reading.ends:
            return self._range(start, end, preposition, reading)
        role, time = _ROLES.get(preposition, "at"), self._time(reading)
        period = self._period(reading) if role == "at" else None
        coming = None
        if time is None:
            is_waiting = self._today is None and reading.basis in (RELATIVE, IMPLIED)
            role = role if is_waiting and not reading.rough else "vague"
        elif reading.basis == IMPLIED:
            coming = time if preposition.endswith("since") else self._coming(reading)
        return When(start, end, role, time, None, coming, period, near=self._near(time, coming))

    def _near(self, last: Time | None, coming: Time | None) -> Time | None:
        if not (last and coming and self._today):
            return None
        today = _day(self._today, self._zone).earliest
        nearest = min(last, coming, key=lambda time: abs(time.earliest - today))
        return nearest if abs(nearest.earliest - today) <= _NEAR else None

    def _range(self, start: int, end: int, preposition: str, reading: Reading) -> When:
        assert reading.ends
        first, last = reading.ends
        time, until = self._time(first), self._time(last)
        is_today = last.basis == RELATIVE and last.kind == "day" and first.basis == STATED
        if is_today and (self._today is None or last.span.start == self._today):
            return When(start, end, "from" if time else "vague", time)  # "2010–present"
        is_term = reading.kind == "term"
        is_range = _ROLES.get(preposition, "at") == "at" or (
            preposition in _OPEN_A_RANGE and not is_term
        )
        is_empty = time and until and time.earliest >= until.latest
        if is_empty or not (is_range and (time or until)):
            return When(start, end, "vague", None)
        within = is_term or preposition in ("in", "during", "between")
        return When(start, end, "range", time, until, None, self._period(reading), within)

    def _is_known(self, reading: Reading) -> bool:
        if reading.basis == STATED:
            return reading.span is not UNPLACED
        if self._today is None or reading.basis == STORY:
            return False
        return reading.basis == RELATIVE or self._story_year in (None, self._today.year)

    def _time(self, reading: Reading) -> Time | None:
        if not self._is_known(reading):
            return None
        if reading.basis == STATED:
            self._story_year = reading.span.start.year
        return None if reading.rough else _holder(reading.wider or reading.span, self._zone)

    def _coming(self, reading: Reading) -> Time | None:
        with suppress(ValueError, OverflowError):
            if reading.recurring and self._today and reading.span.end <= self._today:
                return _holder(reading.recurring.soonest(self._today), self._zone)
        return _holder(reading.extent, self._zone)

    def _period(self, reading: Reading) -> tuple[Time, Time] | None:
        if reading.kind not in _REPORTED or reading.wider or not self._is_known(reading):
            return None
        if reading.ends:
            is_long = reading.span.end - reading.span.start > _LONGEST_REPORTED
            if is_long or any(each.rough for each in reading.ends):
                return None
        elif reading.rough and reading.kind not in _FISCAL:
            return None
        return _day(reading.span.start, self._zone), _day(reading.span.end, self._zone)


def _follows_at(text: str, start: int) -> bool:
    return text[max(0, start - 4) : start].lower().lstrip(" (") == "at "


def _dates_its_clause(text: str, mention: Mention) -> bool:
    """Whether a date with no preposition says when its clause happened.

    It may instead be a number, a name or a label: "the May 2019 vote".
    """
    start, reading = mention.start, mention.reading
    before = text[max(0, start - _REACH) : start].rstrip()
    if reading.doubt in (None, "count") or reading.kind in ("range", "term"):
        word = before.rpartition(" ")[2].lower()
        return not (word in _DETERMINERS or word.endswith("'s"))
    is_alone = start == 0 and text[mention.end : mention.end + 2] in ("", ".")
    return is_alone or before.endswith(("(", ":")) or last_word(before) in _BEFORE_A_BARE_DATE


@lru_cache(maxsize=4096)
def _holder(span: Span, zone: tzinfo) -> Time | None:
    parts = span.holder()
    return calendar_time(zone, *parts) if parts else None


@lru_cache(maxsize=4096)
def _day(day: date, zone: tzinfo) -> Time:
    return calendar_time(zone, day.year, day.month, day.day)

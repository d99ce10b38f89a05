"""Periods named by their unit: "the year ended 31 March", "week 12", "the weekend of 5 May"."""

from claimledger.english.dates import named, numerals, words
from claimledger.english.dates.counts import ENDING, measured, starting_point
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import Form
from claimledger.english.dates.readings import (
    IMPLIED,
    RELATIVE,
    STORY,
    UNKNOWN,
    Kind,
    Reading,
    Recurring,
    settled,
)
from claimledger.english.dates.spans import ONE_DAY, Span, Unit, around, months, weekend_by
from claimledger.english.dates.steps import TO_DATE, UNITS

_BUT_ONE = Phrases({"after next": 2, "before last": -2})


def unit_first(c: Cursor, point: Form) -> Reading | None:
    """The year ended 31 March, the week of 5 May, the day before yesterday, the month."""
    is_definite = c.words[c.at - 1] == "the"
    if c.take("period"):
        last = starting_point(c, point) if c.phrase(ENDING) else None
        return last and last.but(kind="stretch", rough=True, recurring=None)
    if part := named.week_part(c):
        return _week_part(c, part, point)
    is_fiscal = c.phrase(numerals.FISCAL)
    unit: Unit | None = "year" if is_fiscal else c.phrase(UNITS)
    if unit is None:
        return None
    at, is_plural = c.at, c.words[c.at - 1].endswith("s")
    if step := c.phrase(_BUT_ONE):
        if c.word not in words.UNITS and point(c) is None and c.word != "night":
            return Reading(unit, around(c.today, unit, step), RELATIVE)
        c.at = at
    if c.phrase(TO_DATE):
        return Reading("stretch", Span(around(c.today, unit).start, c.today + ONE_DAY), RELATIVE)
    if not is_fiscal and (reading := c.attempt(lambda _: _which(c, unit, point))):
        return reading
    if reading := c.attempt(lambda _: measured(c, 1, unit, point)):
        if reading.kind == "stretch":  # the week starting 5 May
            return reading.but(kind=unit, ends=None)
        is_away = reading.kind == "day"
        if not is_away or (c.words[at] != "from" and (is_definite or unit == "day" or is_plural)):
            return UNKNOWN if is_away and is_plural else reading
        c.at = at
    if is_definite and not is_plural:
        kind: Kind = "fiscal" if is_fiscal else unit
        return Reading(kind, around(c.today, unit), STORY, "loose", rough=bool(is_fiscal))
    return None


def _which(c: Cursor, unit: Unit, point: Form) -> Reading | None:
    """What follows "week" in "week 12", or "month" in "the month of May"."""
    is_linked = c.take("of")
    if unit in ("week", "day") and not is_linked:
        c.take("#")
        number = c.cardinal() or 0
        if unit == "week":
            return named.numbered_week(number)
        return named.day_of_month(number) if number in named.DAYS and c.word == "of" else None
    if c.words[c.at - 1] == "cy" and (short := c.digits(range(100), 2)) is not None:
        return Reading("year", months(numerals.full_year(short)))
    is_number = c.word[:1].isdecimal() or c.word in words.CARDINALS
    reading = point(c) if is_linked or (unit == "year" and is_number) else None
    if reading is None or reading.doubt in ("loose", "code"):
        return None
    if (unit, reading.kind) == ("week", "day"):
        day = settled(reading, c.today, nearest=reading.doubt == "rank")
        return Reading("week", around(day.span.start, "week"), day.basis, rough=day.rough)
    return reading.but(doubt=None) if reading.kind == unit else None


def _week_part(c: Cursor, part: Reading, point: Form) -> Reading:
    at, rule = c.at, part.recurring
    assert isinstance(rule, Recurring)
    if (
        part.kind == "weekend"
        and c.take("of")
        and (day := starting_point(c, point))
        and day.kind == "day"
    ):
        return Reading("weekend", weekend_by(day.span.start), day.basis, rough=day.rough)
    c.at = at
    if step := c.phrase(_BUT_ONE):
        return part.fixed(rule.at(c.today, step), RELATIVE)
    return part.but(span=rule.nearest(c.today), basis=IMPLIED)

"""Dates counted in units: "three days ago", "the six months ended 30 June"."""

from claimledger.algebra.dates import named, numerals, words
from claimledger.algebra.dates.cursor import Cursor, Phrases
from claimledger.algebra.dates.placing import Form
from claimledger.algebra.dates.readings import (
    IMPLIED,
    RELATIVE,
    STORY,
    UNKNOWN,
    Kind,
    Reading,
    Recurring,
    settled,
)
from claimledger.algebra.dates.spans import (
    ONE_DAY,
    Span,
    Unit,
    around,
    months,
    one_day,
    shifted,
    weekend_by,
)
from claimledger.algebra.dates.stepping import STEPS, TO_DATE, UNITS, how_many, stretch

_AWAY = Phrases(words.AWAY)
_AWAY_FROM = Phrases(words.AWAY_FROM)
_ENDING = Phrases(words.ENDING)
_STARTING = Phrases(words.STARTING)
_FROM_NOW = Phrases(words.table({"from now|from today|time|' time|'s time": True}))
_BUT_ONE = Phrases({"after next": 2, "before last": -2})


def counted(c: Cursor, point: Form) -> Reading | None:
    """Two days ago, a week after Easter, 52 weeks ended 1 March, the 3 coming weeks."""
    is_bound, is_definite = _follows_a_bound(c), c.words[c.at - 1] == "the"
    found = how_many(c)
    if found is None:
        return None
    count, is_rough = found[0], found[1] or is_bound
    c.take("-")
    step = c.phrase(STEPS)
    if c.word[:-1] in words.WEEKDAYS and c.word.endswith("days"):
        return _weekdays_away(c, count)
    unit = c.phrase(UNITS)
    if unit is None:
        return None
    c.take("period")
    if is_definite and not step and (beside := c.attempt(lambda _: _beside(c, count, unit, point))):
        return beside
    reading = stretch(c, step * count, unit, RELATIVE) if step else _measured(c, count, unit, point)
    return reading.but(rough=True) if reading and is_rough else reading


def _beside(c: Cursor, count: int, unit: Unit, point: Form) -> Reading | None:
    """With its article, "the two weeks before Easter" is all of those weeks."""
    way = c.phrase(_AWAY_FROM)
    origin = _origin(c, point) if way else None
    if way is None or origin is None:
        return None
    edge = origin.span.start if way < 0 else origin.span.end
    span = Span(*sorted([edge, shifted(edge, way * count, unit)]))
    return Reading("stretch", span, origin.basis, rough=origin.rough or _is_wide(origin))


def _follows_a_bound(c: Cursor) -> bool:
    """Whether the count is not the whole amount: "over two years", "two or three years"."""
    first, last = c.words[c.at - 2], c.words[c.at - 1]
    is_amount = first in words.CARDINALS or first in words.UNITS or first in ("hundred", "thousand")
    is_amount |= first.isdecimal() and len(first) < 4
    return last in words.BOUNDS or (is_amount and last in ("and", "or", "to", "-"))


def _weekdays_away(c: Cursor, count: int) -> Reading | None:
    """Two Sundays ago."""
    number, today = words.WEEKDAYS[c.word[:-1]], c.today
    c.at += 1
    if c.take("ago"):
        days = -((today.weekday() - number - 1) % 7 + 1) - 7 * (count - 1)
    elif c.take("from") and c.take("now", "today"):
        days = (number - today.weekday() - 1) % 7 + 1 + 7 * (count - 1)
    else:
        return None
    return Reading("day", around(today, "day", days), RELATIVE)


def _measured(c: Cursor, count: int, unit: Unit, point: Form) -> Reading | None:
    at = c.at
    is_length = c.preposition == "for"
    last = _origin(c, point) if c.phrase(_ENDING) else None
    if last and (c.words[at] != "to" or (last.kind in ("day", "month") and last.doubt != "name")):
        span = Span(shifted(last.span.end, -count, unit), last.span.end)
        kind: Kind = unit if count == 1 else "stretch"
        return Reading(kind, span, last.basis, rough=last.rough or _is_wide(last))
    c.at = at
    first = _origin(c, point) if c.phrase(_STARTING) or (is_length and c.take("from")) else None
    if first and first.kind == "day" and c.word not in words.RANGE_LINKS:
        span = Span(first.span.start, shifted(first.span.start, count, unit))
        last = first.fixed(one_day(span.end - ONE_DAY), first.basis)
        ends = None if _is_wide(first) else (first, last)
        return Reading("stretch", span, first.basis, rough=first.rough or not ends, ends=ends)
    c.at = at
    if (way := c.phrase(_AWAY_FROM)) and (origin := _origin(c, point)):
        # "Two years from 1990" is a length of time, and "a year after 1990" says too little.
        if origin.kind == "day":
            return _away(origin, way * count, unit)
        if c.words[at] == "from":
            return None
        return _away(origin, way * count, unit).but(rough=True)
    c.at = at
    way = c.phrase(_AWAY)
    if way is None:
        return None
    basis = RELATIVE if c.words[at] in ("ago", "hence") else STORY
    reading = _away(Reading("day", one_day(c.today), basis), way * count, unit)
    if c.words[at] == "ago" and c.take("today"):
        return reading.but(wider=None)
    return reading.but(doubt="rank") if c.words[at] in ("before", "after", "back") else reading


def _is_wide(reading: Reading) -> bool:
    return reading.wider is not None or reading.kind not in ("day", "month")


def _origin(c: Cursor, point: Form) -> Reading | None:
    if c.take("now"):
        return Reading("day", one_day(c.today), RELATIVE)
    reading = point(c)
    if reading is None or reading.doubt in ("rank", "loose"):
        return None
    return settled(reading, c.today, nearest=True)


def _away(origin: Reading, count: int, unit: Unit) -> Reading:
    """Nobody means "two months ago" to the day, so all that is sure is the month."""
    day = shifted(origin.span.start, count, unit)
    wider = (
        None if unit in ("day", "workday") else around(day, "week" if unit == "fortnight" else unit)
    )
    is_rough = origin.rough or origin.wider is not None or unit in ("decade", "century")
    return Reading("day", one_day(day), origin.basis, None, wider, is_rough)


def in_a_while(c: Cursor, point: Form) -> Reading | None:
    """In two weeks, within 30 days. Either can also say how long something took."""
    is_limit = c.word == "within"
    c.at += 1
    if is_limit:
        c.take("the")
        c.take("next", "coming")
    found = how_many(c)
    unit = c.phrase(UNITS)
    if found is None or unit is None or c.word in ("of", "ended", "ending", "ago"):
        return None
    if is_limit:
        span = Span(c.today, shifted(c.today, found[0], unit))
        return Reading("stretch", span, RELATIVE, "loose", rough=found[1])
    is_marked = c.phrase(_FROM_NOW)
    reading = _away(Reading("day", one_day(c.today), RELATIVE, rough=found[1]), found[0], unit)
    return reading if is_marked else reading.but(doubt="loose", wider=reading.extent)


def unit_first(c: Cursor, point: Form) -> Reading | None:
    """The year ended 31 March, the week of 5 May, the day before yesterday, the month."""
    is_definite = c.words[c.at - 1] == "the"
    if c.take("period"):
        last = _origin(c, point) if c.phrase(_ENDING) else None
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
    if reading := c.attempt(lambda _: _measured(c, 1, unit, point)):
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
    reading = point(c) if is_linked or (unit == "year" and c.word[:1].isdecimal()) else None
    if reading is None or reading.doubt in ("loose", "code"):
        return None
    if (unit, reading.kind) == ("week", "day"):
        day = settled(reading, c.today)
        return Reading("week", around(day.span.start, "week"), day.basis, rough=day.rough)
    return reading.but(doubt=None) if reading.kind == unit else None


def _week_part(c: Cursor, part: Reading, point: Form) -> Reading:
    at, rule = c.at, part.recurring
    assert isinstance(rule, Recurring)
    if part.kind == "weekend" and c.take("of") and (day := _origin(c, point)) and day.kind == "day":
        return Reading("weekend", weekend_by(day.span.start), day.basis, rough=day.rough)
    c.at = at
    if step := c.phrase(_BUT_ONE):
        return part.fixed(rule.at(c.today, step), RELATIVE)
    return part.but(span=rule.nearest(c.today), basis=IMPLIED)

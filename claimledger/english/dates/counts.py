"""Dates counted in units: "three days ago", "the six months ended 30 June"."""

from claimledger.english.dates import words
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import Form
from claimledger.english.dates.readings import RELATIVE, STORY, UNKNOWN, Kind, Reading, settled
from claimledger.english.dates.spans import ONE_DAY, Span, Unit, around, one_day, shifted
from claimledger.english.dates.steps import STEPS, UNITS, how_many, stretch

_AWAY = Phrases(words.AWAY)
_AWAY_FROM = Phrases(words.AWAY_FROM)
ENDING = Phrases(words.ENDING)
_STARTING = Phrases(words.STARTING)
_FROM_NOW = Phrases(words.table({"from now|from today|time|' time|'s time": True}))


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
    if unit is None or (step and count > 1 and not c.words[c.at - 1].endswith("s")):
        return None
    if not step and (summed := c.attempt(lambda _: _summed(c, count, unit, point))):
        return summed.but(rough=True) if is_rough else summed
    c.take("period")
    if is_definite and not step and (beside := c.attempt(lambda _: _beside(c, count, unit, point))):
        return beside
    reading = stretch(c, step * count, unit, RELATIVE) if step else measured(c, count, unit, point)
    return reading.but(rough=True) if reading and is_rough else reading


def _summed(c: Cursor, count: int, unit: Unit, point: Form) -> Reading | None:
    """Two years and three months ago. The last unit gives the precision."""
    amounts = [(count, unit)]
    for _ in range(2):
        at = c.at
        c.take(",")
        c.take("and")
        more = c.cardinal()
        smaller = c.phrase(UNITS) if more else None
        if not (more and smaller):
            c.at = at
            break
        amounts.append((more, smaller))
    if len(amounts) == 1:
        return None
    way = -1 if c.take("ago") else c.phrase(_AWAY_FROM)
    is_ago = c.words[c.at - 1] == "ago"
    origin = _today(c) if is_ago else starting_point(c, point) if way else None
    if not way or origin is None or origin.kind != "day":
        return None
    for larger_count, larger in amounts[:-1]:
        origin = origin.but(span=one_day(shifted(origin.span.start, way * larger_count, larger)))
    return _away(origin, way * amounts[-1][0], amounts[-1][1])


def _today(c: Cursor) -> Reading:
    return Reading("day", one_day(c.today), RELATIVE)


def _beside(c: Cursor, count: int, unit: Unit, point: Form) -> Reading | None:
    """With its article, "the two weeks before Easter" is all of those weeks."""
    way = c.phrase(_AWAY_FROM)
    origin = starting_point(c, point) if way else None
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
    is_last_part = last in words.UNITS and (first in words.CARDINALS or first.isdecimal())
    return is_last_part or last in words.BOUNDS or (is_amount and last in ("and", "or", "to", "-"))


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


def measured(c: Cursor, count: int, unit: Unit, point: Form) -> Reading | None:
    at = c.at
    is_length = c.preposition == "for"
    last = starting_point(c, point) if c.phrase(ENDING) else None
    if last and (c.words[at] != "to" or (last.kind in ("day", "month") and last.doubt != "name")):
        span = Span(shifted(last.span.end, -count, unit), last.span.end)
        kind: Kind = unit if count == 1 else "stretch"
        return Reading(kind, span, last.basis, rough=last.rough or _is_wide(last))
    c.at = at
    first = (
        starting_point(c, point) if c.phrase(_STARTING) or (is_length and c.take("from")) else None
    )
    if first and first.kind == "day" and c.word not in words.RANGE_LINKS:
        span = Span(first.span.start, shifted(first.span.start, count, unit))
        last = first.fixed(one_day(span.end - ONE_DAY), first.basis)
        ends = None if _is_wide(first) else (first, last)
        return Reading("stretch", span, first.basis, rough=first.rough or not ends, ends=ends)
    c.at = at
    if (way := c.phrase(_AWAY_FROM)) and (origin := starting_point(c, point)):
        # "Two years from 1990" is a length of time, and "a year after 1990" says too little.
        if origin.kind == "day":
            return _away(origin, way * count, unit)
        if c.words[at] == "from":
            return None
        return _away(origin, way * count, unit).but(rough=True)
    c.at = at
    is_week_on = (count, unit) == (1, "week") and c.words[at - 2] == "a" and not is_length
    if is_week_on and c.take("on") and c.one_of(words.WEEKDAYS) is not None:
        return UNKNOWN  # "a week on Friday" looks ahead or back, as its verb does
    c.at = at
    way = c.phrase(_AWAY)
    if way is None:
        return None
    basis = RELATIVE if c.words[at] in ("ago", "hence") else STORY
    reading = _away(Reading("day", one_day(c.today), basis), way * count, unit)
    if c.words[at] == "ago" and (origin := c.attempt(lambda _: _day_counted_from(c, point))):
        return _away(origin, -count, unit).but(wider=None)
    return reading.but(doubt="rank") if c.words[at] in ("before", "after", "back") else reading


def _day_counted_from(c: Cursor, point: Form) -> Reading | None:
    """The end of "a week ago yesterday"."""
    origin = point(c) if c.word in ("today", "yesterday", "tomorrow", "last") else None
    return origin if origin and origin.kind == "day" else None


def _is_wide(reading: Reading) -> bool:
    return reading.wider is not None or reading.kind not in ("day", "month")


def starting_point(c: Cursor, point: Form) -> Reading | None:
    if c.take("now"):
        return _today(c)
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

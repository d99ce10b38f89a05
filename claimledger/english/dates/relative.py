"""Dates counted in units, from today or from another date.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.

In order: steps ("last week", "the past three days"), counts ("three days ago"), periods named by
their unit ("the year ended 31 March", "week 12") and offsets ("the Monday after Easter").
"""

from datetime import timedelta

from claimledger.english.dates import named, numerals, words
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import Form
from claimledger.english.dates.readings import (
    IMPLIED,
    RELATIVE,
    STORY,
    UNKNOWN,
    Basis,
    Kind,
    Reading,
    Recurring,
    settled,
)
from claimledger.english.dates.spans import (
    ONE_DAY,
    Span,
    Unit,
    around,
    months,
    one_day,
    shifted,
    weekend_by,
)

UNITS = Phrases(words.UNITS)
STEPS = Phrases(words.STEPS)
_ROUGH_COUNTS = Phrases(words.ROUGH_COUNTS)
TO_DATE = Phrases(words.table({"to date|-to-date|so far": True}))


def how_many(c: Cursor) -> tuple[int, bool] | None:
    """Read a count, and return it with whether it is approximate: "a few" gives (3, True)."""
    if count := c.phrase(_ROUGH_COUNTS):
        return count, True
    count = 1 if c.take("a") else c.cardinal()
    return (count, False) if count else None


def stepped(c: Cursor, point: Form) -> Reading | None:
    """Read a date led by a word like "this", "last" or "next": last Friday, the next three days."""
    is_definite = c.words[c.at - 1] == "the"
    step = c.phrase(STEPS)
    if step is None:
        return None
    word, at = c.words[c.at - 1], c.at
    basis = STORY if word in words.STORY_STEPS or (is_definite and word == "next") else RELATIVE
    if step and c.word != "a" and (count := how_many(c)) and (unit := c.phrase(UNITS)):
        return stretch(c, step * count[0], unit, basis).but(rough=count[1])
    c.at = at
    if c.phrase(numerals.FISCAL):
        return Reading("fiscal", around(c.today, "year", step), basis, rough=True)
    is_fiscal = c.take("fiscal")
    if (part := named.week_part(c)) and part.recurring:
        return part.fixed(part.recurring.at(c.today, step), basis)
    if unit := c.phrase(UNITS):
        if c.word == "of" and is_definite:  # "the last year of the war"
            basis = STORY
        span, wider = around(c.today, unit, step), None
        if word in ("past", "coming") or (is_definite and word == "last"):
            # "The past year" is also the twelve months up to today.
            wider = span.joined(one_day(c.today))
        if step == 0 and c.phrase(TO_DATE):
            return Reading("stretch", Span(span.start, c.today + ONE_DAY), basis)
        kind: Kind = "day" if unit == "workday" else unit
        return Reading(kind, span, basis, None, wider, is_fiscal)
    reading = point(c) if c.word != "the" and word not in ("present", "current") else None
    if reading and reading.kind == "day" and c.words[at] in words.WEEKDAYS and c.at > at + 1:
        # In "next Friday, 4 May", the date decides.
        rule = reading.recurring
        return reading.fixed(rule.at(c.today), RELATIVE) if rule else reading
    if reading is None or reading.recurring is None or reading.doubt in ("rank", "loose"):
        return None
    if step == 0 and c.written(at) in ("may", "march", "fall", "sat", "sun", "wed", "mar"):
        return _occurrence(c, reading, word, step, basis).but(doubt="rank")  # "this may help"
    return _occurrence(c, reading, word, step, basis)


def _occurrence(c: Cursor, reading: Reading, word: str, step: int, basis: Basis) -> Reading:
    rule, today = reading.recurring, c.today
    assert rule is not None
    if step == 0:
        is_winter = reading.kind == "season" and today.month < 3
        return reading.fixed(rule.nearest(today) if is_winter else rule.at(today), basis)
    if step < 0:
        closest = rule.seek(today, -1, lambda span: span.end <= today)
    else:
        closest = rule.seek(today, 1, lambda span: span.start > today)
    if rule.cycle != "week" or word in ("past", "coming", "upcoming"):
        return reading.fixed(closest, basis)
    # Said on a Thursday, "last Monday" is three days ago to some people and ten to others.
    span = rule.at(today, step)
    wider = None if span == closest else span.joined(closest)
    return Reading(reading.kind, span, basis, wider=wider)


def stretch(c: Cursor, count: int, unit: Unit, basis: Basis) -> Reading:
    """The period of `count` units that starts tomorrow or, if `count` is negative, ends yesterday.

    Quarters, decades and centuries are whole calendar ones, after or before the current one.
    """
    if unit in ("quarter", "decade", "century"):
        span = around(c.today, unit, count).joined(around(c.today, unit, 1 if count > 0 else -1))
    elif count > 0:
        span = Span(c.today + ONE_DAY, shifted(c.today, count, unit) + ONE_DAY)
    else:
        span = Span(shifted(c.today, count, unit), c.today)
    is_part = c.word == "of"  # "the last three years of his life"
    return Reading(
        "stretch", span, STORY if is_part else basis, wider=span.joined(one_day(c.today))
    )


_AWAY = Phrases(words.AWAY)
_AWAY_FROM = Phrases(words.AWAY_FROM)
ENDING = Phrases(words.ENDING)
_STARTING = Phrases(words.STARTING)
_FROM_NOW = Phrases(words.table({"from now|from today|time|' time|'s time": True}))


def counted(c: Cursor, point: Form) -> Reading | None:
    """Read a count of units: two days ago, a week after Easter, 52 weeks ended 1 March."""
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
    """Read a sum like "two years and three months ago". The last unit gives the precision."""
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
    """Read "before Easter" in "the two weeks before Easter", and return the whole two weeks.

    Without "the", the phrase would mean a single day.
    """
    way = c.phrase(_AWAY_FROM)
    origin = starting_point(c, point) if way else None
    if way is None or origin is None:
        return None
    edge = origin.span.start if way < 0 else origin.span.end
    span = Span(*sorted([edge, shifted(edge, way * count, unit)]))
    return Reading("stretch", span, origin.basis, rough=origin.rough or _is_wide(origin))


def _follows_a_bound(c: Cursor) -> bool:
    """Whether earlier words make the count inexact: "over two years", "two or three years"."""
    first, last = c.words[c.at - 2], c.words[c.at - 1]
    is_amount = first in words.CARDINALS or first in words.UNITS or first in ("hundred", "thousand")
    is_amount |= first.isdecimal() and len(first) < 4
    is_last_part = last in words.UNITS and (first in words.CARDINALS or first.isdecimal())
    return is_last_part or last in words.BOUNDS or (is_amount and last in ("and", "or", "to", "-"))


def _weekdays_away(c: Cursor, count: int) -> Reading | None:
    """Read "Sundays ago" or "Sundays from now" after a count such as "two", and return that day."""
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
    """Read the words that turn a length of time, `count` units, into a date or period.

    After "two weeks", they may be "ago", "ended 30 June", "starting 5 May" or "after Easter".
    """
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
    """Read the day at the end of "a week ago yesterday"."""
    origin = point(c) if c.word in ("today", "yesterday", "tomorrow", "last") else None
    return origin if origin and origin.kind == "day" else None


def _is_wide(reading: Reading) -> bool:
    return reading.wider is not None or reading.kind not in ("day", "month")


def starting_point(c: Cursor, point: Form) -> Reading | None:
    """Read the date that an offset is counted from: "Easter" in "a week after Easter".

    For a recurring date, the occurrence nearest to today is chosen.
    """
    if c.take("now"):
        return _today(c)
    reading = point(c)
    if reading is None or reading.doubt in ("rank", "loose"):
        return None
    return settled(reading, c.today, nearest=True)


def _away(origin: Reading, count: int, unit: Unit) -> Reading:
    """The day that is `count` units from `origin`.

    Nobody means "two months ago" to the day, so all that is sure is the month.
    """
    day = shifted(origin.span.start, count, unit)
    wider = (
        None if unit in ("day", "workday") else around(day, "week" if unit == "fortnight" else unit)
    )
    is_rough = origin.rough or origin.wider is not None or unit in ("decade", "century")
    return Reading("day", one_day(day), origin.basis, None, wider, is_rough)


def in_a_while(c: Cursor, point: Form) -> Reading | None:
    """Read "in two weeks" or "within 30 days". Either can also say how long something took."""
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


_BUT_ONE = Phrases({"after next": 2, "before last": -2})


def unit_first(c: Cursor, point: Form) -> Reading | None:
    """Read a period that starts with its unit: the week of 5 May, the day before yesterday."""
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
    """Read the number or name after a unit: "12" in "week 12", "of May" in "the month of May"."""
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


SAME = Phrases(
    words.table({"today|this day|same day|this date|same date": "day", "same week": "week"})
)
_WAYS = {"after": 1, "following": 1, "before": -1, "preceding": -1}


def same_day(c: Cursor) -> Reading | None:
    """Read "this day last year" or "the same week next month"."""
    part = c.phrase(SAME)
    step = c.one_of({"last": -1, "next": 1})
    unit = c.phrase(UNITS)
    if not (part and step and unit):
        return None
    day = shifted(c.today, step, unit)
    if part == "week":
        return Reading("week", around(day, "week"), RELATIVE)
    return Reading("day", one_day(day), RELATIVE)


def weekday_beside(c: Cursor, point: Form) -> Reading | None:
    """Read a weekday and the words that say which: the Monday after 5 May, Friday in two weeks.

    Also "the first Monday after", "the Friday after next" and "Friday week".
    """
    # In "on Monday after the vote", what follows does not say which Monday.
    is_definite = c.words[c.at - 1] == "the"
    place = c.ordinal() or 1
    weekday = c.one_of(words.WEEKDAYS)
    if weekday is None:
        return None
    if is_definite and (way := c.one_of(_WAYS)):
        origin = point(c)
        if origin is None or origin.doubt in ("rank", "loose"):
            if not c.take("next", "last"):
                return None
            origin, place = Reading("day", one_day(c.today), RELATIVE), 2
        origin = settled(origin, c.today)
        edge = origin.span.end if way > 0 else origin.span.start - timedelta(1)
        days = (way * (weekday - edge.weekday())) % 7 + 7 * (place - 1)
        is_rough = origin.rough or origin.wider is not None
        return Reading("day", one_day(edge + timedelta(way * days)), origin.basis, rough=is_rough)
    if c.word == "week" and c.at + 1 == c.length:  # a week after the coming one, or the last
        c.at += 1
        return UNKNOWN
    if c.take("in") and (count := how_many(c)) and c.phrase(UNITS) == "week" and c.word != "of":
        week = around(c.today, "week", count[0])
        return Reading("day", one_day(week.start + timedelta(weekday)), RELATIVE, rough=count[1])
    return None

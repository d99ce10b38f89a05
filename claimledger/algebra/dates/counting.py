"""Dates counted in units: "last week", "three days ago", "the six months ended 30 June"."""

from claimledger.algebra.dates import named, words
from claimledger.algebra.dates.cursor import Cursor, Phrases
from claimledger.algebra.dates.placing import Form
from claimledger.algebra.dates.readings import (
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

UNITS = Phrases(words.UNITS)
_STEPS = Phrases(words.STEPS)
_ROUGH_COUNTS = Phrases(words.ROUGH_COUNTS)
_AWAY = Phrases(words.AWAY)
_AWAY_FROM = Phrases(words.AWAY_FROM)
_ENDING = Phrases(words.ENDING)
_STARTING = Phrases(words.STARTING)
_TO_DATE = Phrases(words.table({"to date|-to-date|so far": True}))
_FROM_NOW = Phrases(words.table({"from now|from today|time|' time|'s time": True}))
_BUT_ONE = Phrases({"after next": 2, "before last": -2})


def _count(c: Cursor) -> tuple[int, bool] | None:
    """How many, and whether that is only roughly so."""
    if count := c.phrase(_ROUGH_COUNTS):
        return count, True
    count = 1 if c.take("a") else c.cardinal()
    return (count, False) if count else None


def stepped(c: Cursor, point: Form) -> Reading | None:
    """This month, last Friday, the next three days, the following spring."""
    is_definite = c.words[c.at - 1] == "the"
    step = c.phrase(_STEPS)
    if step is None:
        return None
    word, at = c.words[c.at - 1], c.at
    basis = STORY if word in words.STORY_STEPS or (is_definite and word == "next") else RELATIVE
    if step and c.word != "a" and (count := _count(c)) and (unit := c.phrase(UNITS)):
        return _stretch(c, step * count[0], unit, basis)._replace(rough=count[1])
    c.at = at
    if c.phrase(named.FISCAL):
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
        if step == 0 and c.phrase(_TO_DATE):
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
        return _occurrence(c, reading, word, step, basis)._replace(doubt="rank")  # "this may help"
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


def _stretch(c: Cursor, count: int, unit: Unit, basis: Basis) -> Reading:
    """So many units up to today, or from tomorrow. Quarters and decades are whole ones."""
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


def counted(c: Cursor, point: Form) -> Reading | None:
    """Two days ago, a week after Easter, 52 weeks ended 1 March, the 3 coming weeks."""
    is_bound = _follows_a_bound(c)
    found = _count(c)
    if found is None:
        return None
    count, is_rough = found[0], found[1] or is_bound
    c.take("-")
    step = c.phrase(_STEPS)
    if c.word[:-1] in words.WEEKDAYS and c.word.endswith("days"):
        return _weekdays_away(c, count)
    unit = c.phrase(UNITS)
    if unit is None:
        return None
    c.take("period")
    reading = (
        _stretch(c, step * count, unit, RELATIVE) if step else _measured(c, count, unit, point)
    )
    return reading._replace(rough=True) if reading and is_rough else reading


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
    if (c.phrase(_STARTING) or (is_length and c.take("from"))) and (first := _origin(c, point)):
        span = Span(first.span.start, shifted(first.span.start, count, unit))
        return Reading("stretch", span, first.basis, "loose", rough=first.rough or _is_wide(first))
    c.at = at
    if (way := c.phrase(_AWAY_FROM)) and (origin := _origin(c, point)):
        # "Two years from 1990" is a length of time, and "a year after 1990" says too little.
        if origin.kind == "day":
            return _away(origin, way * count, unit)
        if c.words[at] == "from":
            return None
        return _away(origin, way * count, unit)._replace(rough=True)
    c.at = at
    way = c.phrase(_AWAY)
    if way is None:
        return None
    basis = RELATIVE if c.words[at] in ("ago", "hence") else STORY
    reading = _away(Reading("day", one_day(c.today), basis), way * count, unit)
    if c.words[at] == "ago" and c.take("today"):
        return reading._replace(wider=None)
    return reading._replace(doubt="rank") if c.words[at] in ("before", "after", "back") else reading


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
    found = _count(c)
    unit = c.phrase(UNITS)
    if found is None or unit is None or c.word in ("of", "ended", "ending", "ago"):
        return None
    if is_limit:
        span = Span(c.today, shifted(c.today, found[0], unit))
        return Reading("stretch", span, RELATIVE, "loose", rough=found[1])
    is_marked = c.phrase(_FROM_NOW)
    reading = _away(Reading("day", one_day(c.today), RELATIVE, rough=found[1]), found[0], unit)
    wider = reading.wider or (None if is_marked else reading.span)
    return reading._replace(doubt=None if is_marked else "loose", wider=wider)


def unit_first(c: Cursor, point: Form) -> Reading | None:
    """The year ended 31 March, the week of 5 May, the day before yesterday, the month."""
    is_definite = c.words[c.at - 1] == "the"
    if c.take("period"):
        last = _origin(c, point) if c.phrase(_ENDING) else None
        return last and last._replace(kind="stretch", rough=True, recurring=None)
    if part := named.week_part(c):
        return _week_part(c, part, point)
    is_fiscal = c.phrase(named.FISCAL)
    unit: Unit | None = "year" if is_fiscal else c.phrase(UNITS)
    if unit is None:
        return None
    at, is_plural = c.at, c.words[c.at - 1].endswith("s")
    if step := c.phrase(_BUT_ONE):
        if c.word not in words.UNITS and point(c) is None and c.word != "night":
            return Reading(unit, around(c.today, unit, step), RELATIVE)
        c.at = at
    if c.phrase(_TO_DATE):
        return Reading("stretch", Span(around(c.today, unit).start, c.today + ONE_DAY), RELATIVE)
    if not is_fiscal and (reading := c.attempt(lambda _: _which(c, unit, point))):
        return reading
    if reading := c.attempt(lambda _: _measured(c, 1, unit, point)):
        if reading.kind == "stretch":  # the week starting 5 May
            return reading._replace(kind=unit, doubt=None)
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
    if unit == "week" and not is_linked and (number := c.attempt(Cursor.cardinal)):
        return named.numbered_week(number)
    if c.words[c.at - 1] == "cy" and (short := c.digits(range(100), 2)) is not None:
        return Reading("year", months(named.full_year(short)))
    reading = point(c) if is_linked or (unit == "year" and c.word[:1].isdecimal()) else None
    if reading is None or reading.doubt in ("loose", "code"):
        return None
    if (unit, reading.kind) == ("week", "day"):
        day = settled(reading, c.today)
        return Reading("week", around(day.span.start, "week"), day.basis, rough=day.rough)
    return reading._replace(doubt=None) if reading.kind == unit else None


def _week_part(c: Cursor, part: Reading, point: Form) -> Reading:
    at, rule = c.at, part.recurring
    assert isinstance(rule, Recurring)
    if part.kind == "weekend" and c.take("of") and (day := _origin(c, point)) and day.kind == "day":
        return Reading("weekend", weekend_by(day.span.start), day.basis, rough=day.rough)
    c.at = at
    if step := c.phrase(_BUT_ONE):
        return part.fixed(rule.at(c.today, step), RELATIVE)
    return part._replace(span=rule.nearest(c.today), basis=IMPLIED)

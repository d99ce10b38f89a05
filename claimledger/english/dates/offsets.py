"""Days found from another date: "the Monday after Easter", "this day last year"."""

from datetime import timedelta

from claimledger.english.dates import words
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import Form
from claimledger.english.dates.readings import RELATIVE, UNKNOWN, Reading, settled
from claimledger.english.dates.spans import around, one_day, shifted
from claimledger.english.dates.steps import UNITS, how_many

SAME = Phrases(
    words.table({"today|this day|same day|this date|same date": "day", "same week": "week"})
)
_WAYS = {"after": 1, "following": 1, "before": -1, "preceding": -1}


def same_day(c: Cursor) -> Reading | None:
    """This day last year, the same week next month."""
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
    """The (first) Monday after 5 May, the Friday after next, Friday in two weeks, Friday week."""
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

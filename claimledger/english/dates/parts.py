"""Parts of a period: "early 2019", "the rest of the week", "the first Monday in May".

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from datetime import date

from claimledger.english.dates import named, words
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import Form, leaned
from claimledger.english.dates.readings import IMPLIED, RELATIVE, STATED, Reading, settled
from claimledger.english.dates.relative import UNITS
from claimledger.english.dates.spans import (
    Span,
    around,
    months,
    one_day,
    unit_in,
    weekday_in,
    weekend_by,
)

PARTS = Phrases(words.PARTS)
ENDS = Phrases(words.ENDS)
_OWN_UNITS = ("month", "quarter", "year")


def rough_part(c: Cursor, point: Form) -> Reading | None:
    """Read a rough part of a period: early 2019, mid-March, end of the week, later this year."""
    opening = c.word
    if unit := c.phrase(ENDS):
        year = c.year() if unit == "year" else None
        span = months(year) if year else around(c.today, unit)
        return Reading(unit, span.share(2 / 3, 1), STATED if year else IMPLIED, None, span)
    fractions = c.phrase(PARTS)
    c.take("-")
    whole = fractions and (point(c) or _this_unit(c))
    if not fractions or not whole or (whole.kind == "day" and whole.wider is None):
        return None
    if whole.recurring:
        span = leaned(c, whole).span
        is_plain = whole.doubt == "name" and opening not in ("late", "later")  # "the late May Lee"
        doubt = None if is_plain or c.preposition else whole.doubt
        return whole.but(span=span.share(*fractions), wider=span, doubt=doubt)
    if whole.doubt == "loose" and whole.kind in _OWN_UNITS and c.word != "of":
        whole = whole.but(basis=IMPLIED, doubt=None)  # "since the start of the year"
    span = whole.span.share(*fractions)
    if whole.span.start < c.today < whole.span.end and whole.basis != STATED:
        if opening == "earlier":
            span = Span(whole.span.start, c.today)
        elif opening == "later":
            span = Span(c.today, whole.span.end)
    doubt = "count" if whole.doubt == "number" else whole.doubt
    return Reading(whole.kind, span, whole.basis, doubt, whole.extent, whole.rough)


def _this_unit(c: Cursor) -> Reading | None:
    unit = c.phrase(UNITS) if c.words[c.at - 1] == "of" else None
    return Reading(unit, around(c.today, unit), RELATIVE, "loose") if unit else None


def rest(c: Cursor, point: Form) -> Reading | None:
    """Read "the rest of the week" and the like. None unless the period includes today."""
    c.at += 1
    whole = (point(c) or _this_unit(c)) if c.take("of") else None
    whole = whole and settled(whole, c.today)
    if whole is None or not whole.span.start <= c.today < whole.span.end:
        return None
    return Reading("stretch", Span(c.today, whole.span.end), max(whole.basis, RELATIVE), "loose")


def ranked(c: Cursor, point: Form) -> Reading | None:
    """Read a date by its rank: the 15th, the first Monday in May, the last two weeks of 2024."""
    place = -1 if c.take("last", "final") else c.ordinal()
    if not place:
        return None
    after = c.at
    c.take("-")
    if place > 0 and c.take("century"):
        if c.word in ("bc", "bce", "b"):
            raise ValueError("before the common era")
        start = date(max(1, 100 * place - 100), 1, 1)
        return Reading("century", Span(start, date(100 * place, 1, 1)))
    is_fiscal = c.take("fiscal")
    length = {"quarter": 3, "half": 6}.get(c.word, 0)
    if part := c.attempt(lambda _: _ranked_part(c, place, point)):
        return part.but(rough=True) if is_fiscal else part
    if length and 0 < place * length <= 12:
        c.at += 1
        part = named.division("quarter" if length == 3 else "half", length, place, "loose")
        return part.but(rough=is_fiscal)
    c.at = after
    return named.day_of_month(place) if 0 < place <= 31 else None


def _ranked_part(c: Cursor, place: int, point: Form) -> Reading | None:
    count = (c.cardinal() if abs(place) == 1 else None) or 1
    weekday = 5 if (is_weekend := c.take("weekend")) else c.one_of(words.WEEKDAYS)
    unit = "day" if weekday is not None else "half" if c.take("half") else c.phrase(UNITS)
    is_linked = c.take("of", "in")
    whole = unit and (is_linked or c.word in words.STEPS) and point(c)
    if not unit or not whole or whole.kind == "day" or (whole.doubt == "loose" and whole.recurring):
        return None
    whole = settled(whole, c.today)
    wider: Span | None = None
    if weekday is not None:
        day = weekday_in(whole.span, weekday, place)
        span = weekend_by(day) if is_weekend else one_day(day)
    elif unit == "half" and whole.kind not in ("year", "fiscal"):
        span, wider = whole.span.share(*((0, 0.5) if place == 1 else (0.5, 1))), whole.extent
    else:
        span = unit_in(whole.span, unit, place).joined(unit_in(whole.span, unit, place * count))
        # Whatever ISO 8601 says, the first week of a month is meant to lie within it.
        wider = whole.extent if unit == "week" or whole.wider else None
    kind = "weekend" if is_weekend else "stretch" if count > 1 else unit
    return Reading(kind, span, whole.basis, None, wider, whole.rough)

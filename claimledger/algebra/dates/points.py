"""One date or period, however it is built up from others: "the end of next month"."""

from collections.abc import Callable, Iterable
from datetime import date

from claimledger.algebra.dates import named, words
from claimledger.algebra.dates.counting import UNITS, counted, in_a_while, stepped, unit_first
from claimledger.algebra.dates.cursor import Cursor, Phrases
from claimledger.algebra.dates.placing import Form, holds, inside, leaned, placed
from claimledger.algebra.dates.readings import (
    IMPLIED,
    RELATIVE,
    STATED,
    Reading,
    settled,
)
from claimledger.algebra.dates.spans import (
    ONE_DAY,
    Span,
    around,
    months,
    one_day,
    unit_in,
    weekday_in,
    weekend_by,
)
from claimledger.algebra.time import MONTHS

_NAMED_DAYS = Phrases(words.NAMED_DAYS)
_PARTS = Phrases(words.PARTS)
_ENDS = Phrases(words.ENDS)
_ABOUT = Phrases(words.ABOUT)
# "The first Monday of the last month of next year" is three deep. A limit keeps the time linear.
_DEEPEST = 4


def point(c: Cursor) -> Reading | None:
    """A recurring reading is left unplaced if nothing beside it says which one is meant."""
    start = c.at
    is_definite = c.words[start] == "the"
    c.at = opening = start + is_definite
    reading = None
    if c.depth < _DEEPEST:
        c.depth += 1
        for form in forms_for(c.words[opening]):
            if reading := form(c):
                break
            c.at = opening
        if reading and c.at < c.length and reading.basis != STATED:
            reading = _completed(c, placed(c, reading, point))
        c.depth -= 1
    if reading is None or (is_definite and _is_a_label(c, opening, reading)):
        c.at = start
        return None
    return reading


def _is_a_label(c: Cursor, opening: int, reading: Reading) -> bool:
    """In "the 1998 merger" and "the May 2019 vote", the article is the noun's."""
    first = c.words[opening]
    is_plain = reading.kind in ("year", "month", "day", "range") and reading.basis != RELATIVE
    return is_plain and (first.isdecimal() or first in MONTHS) and c.words[c.at - 1] != "season"


def _completed(c: Cursor, reading: Reading) -> Reading:
    """The smaller unit can come last: "next week on Friday", "Easter 2025 weekend"."""
    at = c.at
    if reading.kind == "day" and c.take("weekend"):
        day = settled(reading, c.today)
        span = weekend_by(day.span.start).joined(day.span)
        return Reading("weekend", span, day.basis, day.doubt)
    if reading.basis not in (STATED, IMPLIED) and at < c.length:
        c.take(",", "-")
        c.take("on", "in")
        for form in (named.weekday, named.day_first, named.month_first, _day_of_month):
            part = c.attempt(form)
            if part and part.recurring and holds(reading, part.recurring):
                return inside(part, part.recurring, reading)
            if part:
                break
        c.at = at
    return reading


def _day_of_month(c: Cursor) -> Reading | None:
    is_on = c.words[c.at - 1] == "on"
    c.take("the")
    day = c.ordinal() if is_on else None
    return named.day_of_month(day) if day else None


def _weekday(c: Cursor) -> Reading | None:
    """Before a date, as in "Friday, 4 May", a weekday adds nothing but which year is meant."""
    name = c.word
    day = named.weekday(c)
    at = c.at
    c.take(".")
    c.take(",")
    is_bracketed = c.take("(")
    dated = point(c) if c.word not in words.WEEKDAYS and c.word not in words.STEPS else None
    if dated is None or dated.kind != "day" or dated.basis == RELATIVE or dated.doubt == "name":
        c.at = at
        return day
    c.at += is_bracketed and c.word == ")"
    if (rule := dated.recurring) is None:
        return dated._replace(doubt=None)
    near = rule.nearest(c.today)
    if near.start.weekday() == words.WEEKDAYS[name]:
        return Reading("day", near, IMPLIED, rough=dated.rough)
    return dated._replace(doubt=None, rough=True)


def _named_day(c: Cursor) -> Reading | None:
    days = c.phrase(_NAMED_DAYS)
    if days is None:
        return None
    return Reading("day", around(c.today, "day", days), RELATIVE)


def _about(c: Cursor) -> Reading | None:
    reading = point(c) if c.phrase(_ABOUT) else None
    if reading is None or reading.doubt in ("name", "loose", "rank"):
        return None
    return reading._replace(rough=True)


def _part(c: Cursor) -> Reading | None:
    """Early 2019, mid-March, the end of the week, later this year."""
    opening = c.word
    if unit := c.phrase(_ENDS):
        year = c.year() if unit == "year" else None
        span = months(year) if year else around(c.today, unit)
        return Reading(unit, span.share(2 / 3, 1), STATED if year else IMPLIED, None, span)
    fractions = c.phrase(_PARTS)
    c.take("-")
    whole = fractions and (point(c) or _this_unit(c))
    if not fractions or not whole or (whole.kind == "day" and whole.wider is None):
        return None
    if whole.recurring:
        span = leaned(c, whole).span
        is_plain = whole.doubt == "name" and opening not in ("late", "later")  # "the late May Lee"
        doubt = None if is_plain or c.preposition else whole.doubt
        return whole._replace(span=span.share(*fractions), wider=span, doubt=doubt)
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


def _rest(c: Cursor) -> Reading | None:
    c.at += 1
    whole = (point(c) or _this_unit(c)) if c.take("of") else None
    whole = whole and settled(whole, c.today)
    if whole is None or not whole.span.start <= c.today < whole.span.end:
        return None
    return Reading("stretch", Span(c.today, whole.span.end), max(whole.basis, RELATIVE), "loose")


def _ranked(c: Cursor) -> Reading | None:
    """The 15th, the third quarter, the first Monday in May, the last two weeks of 2024."""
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
    if part := c.attempt(lambda _: _ranked_part(c, place)):
        return part._replace(rough=True) if is_fiscal else part
    if length and 0 < place * length <= 12:
        c.at += 1
        part = named.division("quarter" if length == 3 else "half", length, place, "loose")
        return part._replace(rough=is_fiscal)
    c.at = after
    return named.day_of_month(place) if 0 < place <= 31 else None


def _ranked_part(c: Cursor, place: int) -> Reading | None:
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


def _to_date(c: Cursor) -> Reading | None:
    unit = c.one_of(words.TO_DATE)
    if unit is None:
        return None
    return Reading("stretch", Span(around(c.today, unit).start, c.today + ONE_DAY), RELATIVE)


def _with_point(form: Callable[[Cursor, Form], Reading | None]) -> Form:
    return lambda c: form(c, point)


_NUMBER_WORDS = [*words.CARDINALS, *words.ORDINALS]
# The first form that reads something wins.
_FORMS: list[tuple[Form, Iterable[str]]] = [
    (named.in_full, [*MONTHS, "0"]),
    (_named_day, _NAMED_DAYS.starting),
    (named.holiday, named.NAMED_HOLIDAYS.starting),
    (_about, _ABOUT.starting),
    (_part, [*_PARTS.starting, *_ENDS.starting]),
    (_rest, ["rest", "remainder"]),
    (named.month_first, MONTHS),
    (_weekday, words.WEEKDAYS),
    (named.season, words.SEASONS),
    (named.era_year, ["ad", "a", "0", "0000"]),
    (named.year_first, [*words.CARDINALS, "0000"]),
    (named.numeric, ["0", "0/0"]),
    (named.decade, ["'", "0th", *words.DECADES]),
    (named.day_first, [*_NUMBER_WORDS, "0", "0th"]),
    (named.coded, ["q", "h", "0"]),
    (_ranked, [*_NUMBER_WORDS, "last", "final", "0th"]),
    (_with_point(stepped), [phrase.split()[0] for phrase in words.STEPS]),
    (_with_point(counted), [*words.CARDINALS, *words.ROUGH_COUNTS, "a", "0"]),
    (_with_point(in_a_while), ["in", "within"]),
    (named.fiscal_year, named.FISCAL.starting),
    (
        _with_point(unit_first),
        [*UNITS.starting, *named.FISCAL.starting, *named.WEEK_PARTS.starting, "period"],
    ),
    (_to_date, words.TO_DATE),
]
_BY_OPENING: dict[str, list[Form]] = {}
for _form, _openings in _FORMS:
    for _opening in dict.fromkeys(_openings):
        _BY_OPENING.setdefault(_opening, []).append(_form)


def forms_for(word: str) -> Iterable[Form]:
    if word in _BY_OPENING or not word[:1].isdecimal():
        return _BY_OPENING.get(word, ())
    if word.isdecimal():
        return _BY_OPENING["0000" if len(word) == 4 else "0"]
    return _BY_OPENING["0th" if word[-1].isalpha() else "0/0"]

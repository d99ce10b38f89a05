"""Which year, month or week a recurring expression is in: "May 2019", "Friday next week".

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from collections.abc import Callable
from datetime import date

from claimledger.english.dates import numerals
from claimledger.english.dates.cursor import Cursor
from claimledger.english.dates.readings import STATED, Doubt, Reading, Recurring, settled
from claimledger.english.dates.spans import months
from claimledger.english.dates.words import STEPS
from claimledger.model.time import MONTHS

Form = Callable[[Cursor], Reading | None]

# A change may be announced before or after it takes effect.
_EITHER_WAY = ("effective", "with", "starting", "beginning", "commencing", "until", "till")


def leaned(c: Cursor, reading: Reading) -> Reading:
    """Choose the occurrence of a recurring date, such as "March", by the preposition before it.

    It is normally the latest to have begun. After a word such as "until" or "effective" it is the
    nearest or, for a weekday, the coming one.
    """
    if reading.recurring is None:
        return reading
    is_either_way = c.preposition.startswith(_EITHER_WAY)
    if is_either_way and reading.recurring.cycle == "week":
        return reading.but(span=reading.recurring.soonest(c.today))
    return settled(reading, c.today, nearest=is_either_way)


def placed(c: Cursor, reading: Reading, point: Form) -> Reading:
    """Read the year, month or week after a recurring date, and return the occurrence in it.

    "May" followed by "2019" gives May 2019. If nothing of the kind follows, `reading` is returned
    unchanged. `point` parses any date. Raises ValueError if the year is out of range.
    """
    rule, at = reading.recurring, c.at
    if rule is None or at >= c.length:
        return reading
    if rule.cycle == "year" and (whole := c.attempt(lambda _: _year_after(c, reading))):
        return inside(reading, rule, whole)
    c.take(",", "of", "in", "-")
    if _may_hold(c, rule) and (whole := point(c)) and holds(whole, rule):
        return inside(reading, rule, settled(whole, c.today))
    c.at = at
    if rule.cycle == "year" and len(c.word) == 4 and c.word.isdecimal():
        raise ValueError("a year out of range")
    return reading


def _year_after(c: Cursor, reading: Reading) -> Reading | None:
    before = c.words[c.at - 1]
    is_joined = c.touches(c.at) and c.touches(c.at + 1) and c.take("-", "/", ".")
    if not is_joined:
        c.take(",", "of") or (before != "fall" and c.take("in"))  # "its fall in 1940"
        c.at += ":" in c.word[1:]  # as in "Mar 3 10:02:11 2025"
    if reading.kind in ("quarter", "half") and (fiscal := c.attempt(numerals.fiscal_year)):
        return fiscal
    if c.at + 1 < c.length and (era := c.attempt(numerals.era_year)):
        return era
    if year := c.year():
        if reading.kind == "season" and c.word in ("-", "/"):  # the winter of 1946–47
            c.at += 2 * (c.words[c.at + 1] in (str(year + 1), str(year + 1)[2:]))
        return Reading("year", months(year))
    # Two digits are a year only where they can be nothing else: 4-May-25, May '25, 3Q25.
    is_coded = reading.kind in ("quarter", "half") and len(before) == 1
    is_third = is_joined and reading.kind == "day" and c.words[c.at - 3] == c.words[c.at - 1]
    is_tight = before in MONTHS and reading.kind == "day" and c.touches(c.at) and not is_joined
    if c.take("'") or is_coded or is_third or is_tight:
        short = c.digits(range(100), 2)
        doubt: Doubt | None = None if c.touches(c.at - 1) else "count"
        if short is not None:
            return Reading("year", months(numerals.full_year(short)), doubt=doubt)
    is_last = before in MONTHS and c.words[c.at - 1] == before and c.at + 1 == c.length
    if reading.kind == "day" and is_last and (short := c.digits(range(100), 2)) is not None:
        # "5 May 17" is a day of 2017, or has a count after it.
        return Reading("year", months(numerals.full_year(short)), doubt="count", rough=True)
    if reading.kind in ("day", "month") and (year := c.digits(range(100, 1000), 3)):
        return Reading("year", months(year), doubt="count")
    return None


def _may_hold(c: Cursor, rule: Recurring) -> bool:
    if c.word in STEPS or c.word in ("the", "year", "week"):
        return True
    return rule.cycle != "year" and c.word != ""


def holds(whole: Reading, rule: Recurring) -> bool:
    """Whether `whole` can say which occurrence of `rule` is meant, as a year does for "May"."""
    if rule.cycle == "week" and whole.kind == "day" and whole.wider:
        return whole.basis != STATED and whole.doubt != "code"  # "Monday two weeks from now"
    return whole.kind == rule.cycle or (whole.kind, rule.cycle) == ("fiscal", "year")


def inside(reading: Reading, rule: Recurring, whole: Reading) -> Reading:
    """The occurrence of a recurring `reading` that lies in `whole`."""
    start = whole.span.start
    span = rule.within(start) if rule.cycle == "year" else rule.at(start)
    wider = None
    if reading.kind == "season" and span.start.month == 12:  # at either end of its year
        wider = span.joined(rule.within(date(start.year - 1, 1, 1)))
    doubt: Doubt | None = "count" if whole.doubt == "count" else None
    rough = whole.rough or reading.rough
    return Reading(reading.kind, span, whole.basis, doubt, wider, rough)

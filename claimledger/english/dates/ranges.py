"""Parses date ranges. An end that omits its month or year takes it from the other end.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from claimledger.english.dates import named, words
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import placed
from claimledger.english.dates.points import point
from claimledger.english.dates.readings import IMPLIED, RELATIVE, STATED, Doubt, Reading, settled
from claimledger.english.dates.spans import ONE_DAY, Span, one_day
from claimledger.model.time import MONTHS

_LINKS = Phrases(words.RANGE_LINKS)
_LINK_WORDS = frozenset([*_LINKS.starting, "and"])
_PRESENT = Phrases(words.PRESENT)
_LONGEST_LIST = 12


def expression(c: Cursor) -> Reading | None:
    """Read one date, a range of two, or a list that shares its year."""
    is_linked = not _LINK_WORDS.isdisjoint(c.words[c.at + 1 : c.at + 4])
    if is_linked and not c.word[3:].isdecimal() and (days := c.attempt(_days_of_a_month)):
        return days
    if c.word == "now":
        return c.attempt(_from_now)
    first = point(c)
    if first is None or c.at >= c.length:
        return first
    return c.attempt(lambda _: _range_from(c, first)) or _listed(c, first) or first


def _from_now(c: Cursor) -> Reading | None:
    c.at += 1
    is_led = c.preposition in ("from", "between") or c.word in ("until", "till", "through")
    return _range_from(c, Reading("day", one_day(c.today), RELATIVE)) if is_led else None


def _link(c: Cursor) -> bool:
    return (c.preposition == "between" and c.take("and")) or bool(c.phrase(_LINKS))


def skip_ending(c: Cursor) -> None:
    """Move past "his death in", as in "until his death in 2001"."""
    owner, ending, link = c.words[c.at : c.at + 3]
    if owner in words.OWNERS and ending in words.ENDINGS and link in ("in", "on"):
        c.at += 3


def _days_of_a_month(c: Cursor) -> Reading | None:
    """Read two days of one month: 4–6 May, from the 4th to the 6th of next month."""
    c.take("the")
    first = named.day_number(c)
    # "Item 3 - 5 May" is no range.
    is_bound = c.touches(c.at) or c.preposition in ("from", "between")
    if first is None or not _link(c) or not (is_bound or c.words[c.at - 1] != "-"):
        return None
    last = None if c.word in MONTHS else point(c) or _bare_day(c)
    if last is None or last.kind != "day" or last.doubt in ("name", "loose"):
        return None
    last = settled(last, c.today)
    if last.span.start.day <= first or last.wider:
        return None
    opening = Reading("day", one_day(last.span.start.replace(day=first)), last.basis)
    return between(opening, last, last.doubt)


def _bare_day(c: Cursor) -> Reading | None:
    day = named.day_number(c)
    reading = day and placed(c, named.day_of_month(day), point)
    return reading if reading and reading.recurring is None else None


def _range_from(c: Cursor, first: Reading) -> Reading | None:
    opening = c.at
    if not _link(c) or first.doubt == "loose":
        return None
    is_dash = c.words[c.at - 1] == "-"
    if c.preposition == "in" and first.doubt == "number" and c.words[opening] == "to":
        return None  # "from 900 in 1990 to 1400 in 2000"
    skip_ending(c)
    last = c.attempt(lambda _: _later_day(c, first)) or point(c)
    if last is None or last.doubt == "loose":
        c.at = opening
        if not (_link(c) and c.phrase(_PRESENT)):
            return None
        last = Reading("day", one_day(c.today), RELATIVE)
    elif is_dash and last.basis == RELATIVE != first.basis and not c.touches(opening):
        return None  # "3 May 2019 - Yesterday the client called"
    if last.doubt == "rank" and first.kind != "day":
        return None
    doubt = last.doubt if first.doubt else None
    if doubt == "name" and c.preposition in ("from", "between"):
        doubt = None
    return between(*_shared(c, first, last), doubt)


def _later_day(c: Cursor, first: Reading) -> Reading | None:
    """Read a bare day that ends a range: the 6 of "May 4–6, 2020"."""
    if first.kind != "day" or first.recurring is None or first.recurring.cycle != "year":
        return None
    day = c.digits(range(1, 32), 1, 2) or c.ordinal()
    if not day or c.word in MONTHS or c.words[c.at + 1] in MONTHS or c.word in words.UNITS:
        return None
    start = first.recurring.latest(c.today).start
    return placed(c, named.day_of_year(start.month, day), point) if day > start.day else None


def _listed(c: Cursor, first: Reading) -> Reading | None:
    """Read the rest of a list like "March, April and May 2010", as one period in the final year."""
    at = c.at
    for _ in range(_LONGEST_LIST if first.basis == IMPLIED else 0):
        is_listed = c.take(",") | c.take("and", "or", "/", "&")
        last = point(c) if is_listed else None
        if last is None or last.kind != first.kind or last.basis == RELATIVE:
            break
        if last.basis == STATED:
            first, last = _shared(c, first, last)
            span = first.span.joined(last.span)
            return Reading("stretch", span, wider=first.extent.joined(last.extent))
    c.at = at
    return None


def _shared(c: Cursor, first: Reading, last: Reading) -> tuple[Reading, Reading]:
    if first.recurring and not last.recurring:
        end = last.span.end - ONE_DAY
        return first.fixed(first.recurring.latest(end), last.basis), last
    first = settled(first, c.today)
    if last.recurring:
        last = last.fixed(last.recurring.soonest(first.span.start), first.basis)
    return first, last


def between(first: Reading, last: Reading, doubt: Doubt | None) -> Reading:
    """The range from `first` to `last`. Raises ValueError if stated ends are out of order."""
    basis = max(first.basis, last.basis)
    if first.extent.start >= last.extent.end and basis == STATED:
        raise ValueError("it ends before it starts")
    span, ends = Span(first.span.start, last.span.end), (first, last)
    if span.start >= span.end:
        return Reading("range", first.span.joined(last.span), basis, doubt, rough=True, ends=ends)
    wider = first.extent.joined(last.extent) if first.wider or last.wider else None
    return Reading("range", span, basis, doubt, wider, ends=ends)

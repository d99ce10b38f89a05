"""Index terms for the days, months and years that a passage mentions.

This, with the date grammar, decides stored bytes: see `vocabulary`.
"""

from datetime import date, timedelta
from functools import lru_cache

from claimledger.english.dates import Span, periods
from claimledger.ledger.textindex.terms import label_term

# The longest periods, in days, that are filed under each of their days, months and years.
_BY_DAY, _BY_MONTH, _BY_YEAR = 10, 100, 731
_MOST_YEARS = 100


def event_terms(text: str, today: date | None) -> list[int] | None:
    """The terms for the periods that a text names, or None if it has no time expression.

    `today` is the day on which it was said.
    """
    found = list(periods(text, today))
    spans = {period.extent for period in found if period.extent}
    return [term for span in spans for term in _filed_under(span)] if found else None


@lru_cache(maxsize=1 << 12)
def _filed_under(span: Span) -> tuple[int, ...]:
    length = (span.end - span.start).days
    units = ((_days, _BY_DAY), (_months, _BY_MONTH), (_years, _BY_YEAR))
    return tuple(term for terms, longest in units if length <= longest for term in terms(span))


def period_terms(span: Span) -> list[int]:
    """The terms to search for, to find the events of this period."""
    length = (span.end - span.start).days
    if length < 28:
        return _days(span)
    return _months(span) if length < 365 else _years(span)[-_MOST_YEARS:]


def _days(span: Span) -> list[int]:
    return [label_term("day", day) for day in range(span.start.toordinal(), span.end.toordinal())]


def _months(span: Span) -> list[int]:
    first, last = (12 * day.year + day.month for day in (span.start, span.end - timedelta(1)))
    return [label_term("month", month) for month in range(first, last + 1)]


def _years(span: Span) -> list[int]:
    last = (span.end - timedelta(1)).year
    return [label_term("year", year) for year in range(span.start.year, last + 1)]

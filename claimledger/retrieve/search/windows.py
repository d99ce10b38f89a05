"""The periods that a question asks about."""

from datetime import date, timedelta
from typing import NamedTuple

from claimledger.algebra.answers import Viewpoint
from claimledger.english.dates import Basis, Period, Span, periods
from claimledger.ledger.textindex.reader import Index
from claimledger.ledger.textindex.terms import words
from claimledger.model.time import ALWAYS, FOREVER, Interval, calendar_time, local_date
from claimledger.retrieve.search.mentions import mentions
from claimledger.retrieve.search.query import Query

_MOST_WINDOWS = 8
_OPEN_YEARS = timedelta(days=3653)
_FIRST_DAY, _LAST_DAY = date(20, 1, 1), date(9980, 1, 1)


class Window(NamedTuple):
    """A period that the question names, with the `words` that name it.

    For "before 2020" or "after 2020", `days` and `interval` cover the time before or after.
    """

    words: list[str]
    days: Span
    interval: Interval


def windows_of(index: Index, query: Query, viewpoint: Viewpoint) -> list[Window]:
    """The periods that the question names.

    "Last week" counts from the valid time; "in June" is the last June that the sources saw.
    """
    found = list(periods(query.text, local_date(viewpoint.valid_at, viewpoint.zone)))
    if any(period.basis == Basis.IMPLIED for period in found):
        latest = int(index.time.max(where=index.live, initial=ALWAYS))
        if ALWAYS < latest < viewpoint.valid_at:
            then = {
                each.span: each for each in periods(query.text, local_date(latest, viewpoint.zone))
            }
            found = [then.get(p.span, p) if p.basis == Basis.IMPLIED else p for p in found]
    asked = (each for each in found[:_MOST_WINDOWS] if not _is_in_a_title(index, query, each))
    return list(filter(None, (_window(query, period, viewpoint) for period in asked)))


def _is_in_a_title(index: Index, query: Query, period: Period) -> bool:
    """Whether the period's words belong to the title of a source.

    If a source has the title "Tomorrow Never Dies" or "Heat (1995 film)", a question with those
    words is not asking about a time.
    """
    said, before = set(words(query.text[slice(*period.span)])), query.text[: period.span[0]]
    titles = [words(" ".join(it.words)) for it in mentions(index, query.written) if it.is_proper]
    is_remark = before.endswith("(") and not period.preposition
    return any(
        said < set(title) or (is_remark and words(before)[-len(title) :] == title)
        for title in titles
    )


def _window(query: Query, period: Period, viewpoint: Viewpoint) -> Window | None:
    first, after = period.start, period.end
    if first is None or after is None or not _FIRST_DAY < first < after < _LAST_DAY:
        return None
    start, end = (
        calendar_time(viewpoint.zone, *day.timetuple()[:3]).earliest for day in (first, after)
    )
    said = words(query.text[slice(*period.span)])
    if period.preposition in ("before", "prior to"):
        return Window(said, Span(first - _OPEN_YEARS, first), Interval(ALWAYS + 1, start))
    if period.preposition == "after":
        return Window(said, Span(after, after + _OPEN_YEARS), Interval(end, FOREVER))
    if period.preposition in ("since", "ever since"):
        return Window(said, Span(first, after + _OPEN_YEARS), Interval(start, FOREVER))
    return Window(said, Span(first, after), Interval(start, end))

"""Finds dates in English text, and resolves them against a given day. Nothing here reads a clock.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.

`mentions` runs the steps: `scanner` finds runs of date words, `ranges` and `points` parse them, and
`context` drops any that the surrounding words show not to be a date. `points` tries the "forms" in
`named`, `numerals`, `parts` and `relative`. A form is a function that parses one way of writing a
date at a `Cursor`, and returns a `Reading` or None. After None, the caller resets the cursor.
"""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from claimledger.english.dates.mentions import mentions
from claimledger.english.dates.readings import STATED, UNPLACED, Basis, Kind
from claimledger.english.dates.spans import Span

__all__ = ["Basis", "Kind", "Period", "Span", "periods"]


class Period(NamedTuple):
    """A date expression: its character `span` in the text, and the days that it means.

    The likeliest meaning is the days from `start` up to but not including `end`. If the date is
    `vague`, `extent` can be wider: "two months ago" is a day, and its extent is that day's month.
    All three are None for a date that does not exist, and for a relative date when `today` is not
    given.
    """

    span: tuple[int, int]
    start: date | None
    end: date | None
    kind: Kind
    vague: bool
    extent: Span | None
    basis: Basis
    preposition: str


def periods(text: str, today: date | None, *, day_first: bool | None = None) -> Iterator[Period]:
    """Each date, period and range in `text`, in order. "In March" is the latest March.

    `day_first` says how to read 03/04/2025. If it is None, such a date is vague.
    """
    for it in mentions(text, today, day_first):
        span, reading = (it.start, it.end), it.reading
        is_vague = reading.rough or reading.extent != reading.span
        is_vague |= any(each.rough for each in reading.ends or ())
        period = Period(
            span,
            *reading.span,
            reading.kind,
            is_vague,
            reading.extent,
            reading.basis,
            it.preposition,
        )
        is_open = reading.span is UNPLACED or (today is None and reading.basis != STATED)
        yield period._replace(start=None, end=None, extent=None) if is_open else period

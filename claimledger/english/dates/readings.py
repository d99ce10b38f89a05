"""What an expression means, and how to choose among the times that "March" or "Friday" can mean.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from collections.abc import Callable
from datetime import date
from enum import IntEnum
from typing import Literal, NamedTuple

import msgspec

from claimledger.english.dates.spans import Span, Unit, around

Kind = Unit | Literal["weekend", "season", "fiscal", "term", "stretch", "range"]


class Basis(IntEnum):
    """What a date's days were worked out from. The lower the value, the surer they are."""

    STATED = 0  # its own words: "May 2019"
    RELATIVE = 1  # today: "last May"
    IMPLIED = 2  # today, and a guess at the direction: "in May"
    STORY = 3  # perhaps an earlier date in the text: "the following May"


STATED, RELATIVE, IMPLIED, STORY = Basis
# What else the words could be: a number (1500), a count after a month (May 5), a name (April), a
# rank (the 15th), a fraction or code (3/4), or words that seldom date anything (the day).
Doubt = Literal["number", "count", "name", "rank", "code", "loose"]

# 29 February can be eight years away.
_LONGEST_WAIT = 9


class Recurring(NamedTuple):
    """A time that comes once in each `cycle`, as "March" does in a year.

    `within` takes the first day of a cycle, and returns the occurrence in it.
    """

    cycle: Unit
    within: Callable[[date], Span]

    def at(self, day: date, step: int = 0) -> Span:
        """The occurrence in the cycle that holds `day`, or in the one `step` cycles away."""
        return self.within(around(day, self.cycle, step).start)

    def seek(self, day: date, direction: int, wanted: Callable[[Span], bool]) -> Span:
        """The first `wanted` occurrence, going forwards (1) or back (-1) from `day`.

        Raises ValueError if there is none within nine cycles.
        """
        # A winter starts in the year before most of its days.
        for step in range(-(direction > 0), _LONGEST_WAIT):
            try:
                span = self.at(day, step * direction)
            except ValueError:
                continue
            if wanted(span):
                return span
        raise ValueError("it never comes")

    def latest(self, day: date) -> Span:
        return self.seek(day, -1, lambda span: span.start <= day)

    def soonest(self, day: date) -> Span:
        return self.seek(day, 1, lambda span: span.end > day)

    def nearest(self, day: date) -> Span:
        past, coming = self.latest(day), self.soonest(day)
        return past if day - past.end < coming.start - day else coming


class Reading(msgspec.Struct, frozen=True, gc=False):
    """What a date expression means.

    `span` is the likeliest days, and `wider`, if set, covers all that could be meant. A range has
    its two `ends`. A `rough` reading ("about 1620") has no sure limits at all. `doubt` says what
    the words could be other than a date, and `recurring` is set for a date such as "March".
    """

    kind: Kind
    span: Span
    basis: Basis = STATED
    doubt: Doubt | None = None
    wider: Span | None = None
    rough: bool = False
    recurring: Recurring | None = None
    ends: "tuple[Reading, Reading] | None" = None

    @property
    def extent(self) -> Span:
        return self.wider or self.span

    def but(self, **changes: object) -> "Reading":
        return msgspec.structs.replace(self, **changes)

    def fixed(self, span: Span, basis: Basis) -> "Reading":
        """A copy of this recurring reading, pinned to the occurrence `span` and with no doubt."""
        return Reading(self.kind, span, basis, rough=self.rough)


class Mention(msgspec.Struct, frozen=True, gc=False):
    """A reading and its place in a text. `lead` is where the preposition starts."""

    lead: int
    start: int
    end: int
    preposition: str
    reading: Reading


# The placeholder span of a recurring date, until the words around it have chosen an occurrence.
UNPLACED = Span(date.min, date.min)
# A date with no days to give: 31 February, 44 BC, "years ago".
UNKNOWN = Reading("day", UNPLACED, rough=True)


def recurring(
    kind: Kind, cycle: Unit, within: Callable[[date], Span], doubt: Doubt | None = None
) -> Reading:
    """A reading that comes round in each `cycle`, with no occurrence chosen yet."""
    return Reading(kind, UNPLACED, IMPLIED, doubt, None, False, Recurring(cycle, within))


def settled(reading: Reading, today: date, *, nearest: bool = False) -> Reading:
    """`reading`, with an occurrence chosen if it still lacks one: the latest, or the `nearest`."""
    if reading.recurring is None or reading.span is not UNPLACED:
        return reading
    choose = reading.recurring.nearest if nearest else reading.recurring.latest
    return reading.but(span=choose(today))

"""The axis of valid time. Its dates are in order, but not to scale.

To scale, a conflict of three weeks at the end of a ten-year tenure could not be seen.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from itertools import accumulate

from claimledger.model.time import ALWAYS, FOREVER, Interval
from claimledger.report.eras import moment

# The share of the width that a character of a label takes: on paper, a tablet and a phone.
WIDE, MEDIUM, NARROW = 1.15, 1.9, 3.1


class Axis:
    """Maps one chart's dates to horizontal positions, as percentages of its width.

    However many dates there are, the `prominent` ones get about half of the width or more.
    """

    def __init__(self, instants: Iterable[int], prominent: Iterable[int], zone: tzinfo) -> None:
        given = set(instants)
        self._ticks = sorted(given - {ALWAYS, FOREVER})
        self._zone = zone
        wide = set(prominent).intersection(self._ticks)
        step = max(1, (len(self._ticks) - len(wide)) / (len(wide) or 1))
        gaps = [step if tick in wide else 1 for tick in self._ticks[:-1]]
        # What has always held needs room before the first date, and most needs it after the last.
        least = sum(gaps) / 16
        lead, tail = max(least, step if ALWAYS in given else 0.4), max(2 * least, 1.8 * step)
        whole = lead + sum(gaps) + tail
        self._places = [round(100 * it / whole, 2) for it in accumulate([lead, *gaps])]

    def place(self, instant: int) -> float:
        """An instant's position. One that is not a tick goes between the ticks on either side."""
        if instant in (ALWAYS, FOREVER):
            return 0 if instant == ALWAYS else 100
        index = bisect_left(self._ticks, instant)
        if self._ticks[index : index + 1] == [instant]:
            return self._places[index]
        before = self._places[index - 1] if index else 0
        after = self._places[index] if index < len(self._ticks) else 100
        # Past the last date it keeps to the right, clear of the labels.
        return round(before + (after - before) * (0.5 if after < 100 else 0.95), 2)

    def span(self, interval: Interval) -> tuple[float, float]:
        """The position at which an interval starts, and its width."""
        start = self.place(interval.start)
        return start, round(max(self.place(interval.end) - start, 0.3), 2)

    def stations(self) -> Iterator[tuple[int, float, float]]:
        """The start of time and each tick, with its position and that of any later instant."""
        return ((it, self.place(it), self.place(it + 1)) for it in (ALWAYS, *self._ticks))

    def labels(self, character: float = WIDE) -> Iterator[tuple[float, str]]:
        """The position and text of as many date labels as fit, from the latest back."""
        taken = 200.0
        for tick, place in reversed(list(zip(self._ticks, self._places, strict=False))):
            words = self.words(tick)
            half = (len(words) + 1) * character / 2
            # A little may hang over the end, into the card's padding.
            centre = round(min(place, 105 - half), 2)
            if centre + half <= taken:
                taken = centre - half
                yield centre, words

    def words(self, instant: int) -> str:
        is_dated = ALWAYS < instant < FOREVER
        return moment(instant, self._zone).removesuffix("-01-01") if is_dated else ""

"""The axis of valid time. Its dates are in order and evenly spaced, not to scale.

To scale, a dispute of three weeks at the end of a ten-year tenure could not be seen.
"""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import tzinfo
from math import ceil

from claimledger.algebra.time import ALWAYS, FOREVER, Interval, format_bound
from claimledger.results import wording

_MOST_LABELS = 7


class Axis:
    """Places are percentages of the width."""

    def __init__(self, instants: Iterable[int], zone: tzinfo) -> None:
        given = set(instants)
        self._ticks = sorted(given - {ALWAYS, FOREVER})
        self._zone = zone
        # In steps. What has always held needs room before the first date, and most needs it after.
        self._lead = 1 if ALWAYS in given else 0.4
        self._step = 100 / (self._lead + max(len(self._ticks), 1) + 0.8)

    def place(self, instant: int) -> float:
        """An instant that is no tick stands midway between its neighbours."""
        if instant in (ALWAYS, FOREVER):
            return 0 if instant == ALWAYS else 100
        index = bisect_left(self._ticks, instant)
        if self._ticks[index : index + 1] == [instant]:
            return self._at(index)
        before = self._at(index - 1) if index else 0
        after = self._at(index) if index < len(self._ticks) else 100
        # Past the last date it keeps to the right, clear of the labels.
        return round(before + (after - before) * (0.5 if after < 100 else 0.95), 2)

    def span(self, interval: Interval) -> tuple[float, float]:
        start = self.place(interval.start)
        return start, round(max(self.place(interval.end) - start, 0.3), 2)

    def labels(self) -> list[tuple[float, str]]:
        words = [self.words(tick) for tick in self._ticks]
        room = _MOST_LABELS - 2 * any(" " in each for each in words)
        every = ceil(len(words) / room) or 1
        return [(self._at(index), words[index]) for index in range(0, len(words), every)]

    def words(self, instant: int) -> str:
        written = format_bound(instant, self._zone) if ALWAYS < instant < FOREVER else None
        return wording.minute(written).removesuffix("-01-01") if written else ""

    def _at(self, index: int) -> float:
        return round((self._lead + index) * self._step, 2)

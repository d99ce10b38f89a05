"""Adjusts scores for feedback and for age. This only reorders: no score falls to zero."""

from contextlib import suppress

import numpy as np

from claimledger.algebra.requirements import read_age
from claimledger.errors import InputError
from claimledger.ledger.tables.feedback import recorded_times
from claimledger.ledger.textindex.reader import Index, Numbers
from claimledger.model.checks import shown
from claimledger.model.time import ALWAYS
from claimledger.results.evidence import Route
from claimledger.retrieve.search.scores import SCALE, Scores
from claimledger.retrieve.search.votes import votes_of

# In thousandths of a score: what endless votes would add or take, and what age cannot take.
_MOST_GAINED = 1000
_MOST_LOST = 750
_AGELESS = 250
# This many votes have half the effect of endless ones.
_HALFWAY = 2
_NO_REACH = np.empty((2, 0), np.int64)
# 2 ** (-n / 16), in thousandths.
_HALVING = np.array(
    [1000, 958, 917, 878, 841, 805, 771, 738, 707, 677, 648, 621, 595, 569, 545, 522]
)


def check_half_life(given: object) -> int | None:
    if given is None:
        return None
    with suppress(InputError):
        if half_life := read_age(given):
            return min(half_life, 2**58)
    raise InputError(f"half_life is {shown(given)}; give a timedelta, or write 12h, 30d, 6w or 1y")


class Weights:
    """Adjusts scores for feedback and for age.

    With a `half_life`, sources and votes both lose weight with their age at `now`. A helpful vote
    resets the age of what it is about.
    """

    def __init__(
        self, index: Index, now: int, half_life: object, without: frozenset[str] = frozenset()
    ) -> None:
        self._index, self._now = index, now
        checked = check_half_life(half_life)
        self._half_life = None if "age" in without else checked
        votes = None if "feedback" in without else votes_of(index)
        self._votes = votes if votes and len(votes.about) else None

    def apply(self, scores: Scores) -> None:
        if self._votes or self._half_life is not None:
            index, scored = self._index, np.flatnonzero(scores.total > 0)
            reach = self._votes.reach if self._votes else _NO_REACH
            worth, renewed = (each[scored] for each in self._tally(reach[0], reach[1], index.size))
            times = self._dated(index.time[scored], index.source[scored])
            for route, share in self._shares(scores.total[scored], worth, times, renewed).items():
                scores.add_at(route, scored, share)

    def of_claims(self, entries: Numbers, times: Numbers, scores: Numbers) -> dict[Route, Numbers]:
        """The adjustments, by route, to the scores of claims that have no passage.

        Their `entries` are in order.
        """
        if not (self._votes or self._half_life is not None):
            return {}
        about = self._votes.about if self._votes else entries[:0]
        places = entries.searchsorted(about)
        cast = np.flatnonzero(entries.take(places, mode="clip") == about)
        worth, renewed = self._tally(cast, places[cast], len(entries))
        return self._shares(scores, worth, self._dated(times, entries), renewed)

    def _tally(self, cast: Numbers, places: Numbers, size: int) -> tuple[Numbers, Numbers]:
        """For so many places, the sum of the votes in thousandths, and the last helpful one's time.

        The vote at `cast[i]` is about `places[i]`.
        """
        worth, renewed = np.zeros(size, np.int64), np.full(size, ALWAYS)
        if self._votes and self._half_life is None:
            np.add.at(worth, places, self._votes.worth.take(cast))
            worth *= SCALE
        elif self._votes:
            each, times = self._votes.worth.take(cast), self._votes.time.take(cast)
            np.add.at(worth, places, each * self._left(times))
            np.maximum.at(renewed, places, np.where(each > 0, times, ALWAYS))
        return worth, renewed

    def _dated(self, times: Numbers, entries: Numbers) -> Numbers:
        """The time from which each entry's age counts: its own, or else when it was recorded."""
        if self._half_life is None:
            return times
        undated, dated = entries[times == ALWAYS].tolist(), times.copy()
        recorded = recorded_times(self._index.prefix, set(undated))
        dated[times == ALWAYS] = [recorded[entry] for entry in undated]
        return dated

    def _shares(
        self, scores: Numbers, worth: Numbers, times: Numbers, renewed: Numbers
    ) -> dict[Route, Numbers]:
        pull = abs(worth) * SCALE // (abs(worth) + _HALFWAY * SCALE)
        moved = scores * (pull * np.where(worth > 0, _MOST_GAINED, _MOST_LOST) // SCALE) // SCALE
        voted = moved * np.sign(worth)
        faded = (SCALE - self._left(np.maximum(times, renewed))) * (SCALE - _AGELESS) // SCALE
        return {"feedback": voted, "age": -((scores + voted) * faded // SCALE)}

    def _left(self, times: Numbers) -> Numbers:
        """The weight, in thousandths, that remains at `now` of something dated at each time."""
        if self._half_life is None:
            return np.full(len(times), SCALE)
        steps = np.maximum(self._now - times, 0) // (self._half_life // len(_HALVING))
        halvings, step = np.divmod(steps, len(_HALVING))
        left: Numbers = _HALVING[step] >> np.minimum(halvings, SCALE.bit_length())
        return left

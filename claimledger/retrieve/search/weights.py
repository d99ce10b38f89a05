"""Adjusts scores for feedback and for age. This only reorders: no score falls to zero."""

from collections import defaultdict
from contextlib import suppress
from functools import cached_property

import numpy as np

from claimledger.algebra.requirements import read_age
from claimledger.errors import InputError
from claimledger.ledger.tables.feedback import Vote, recorded_times, votes
from claimledger.ledger.textindex.memo import FEEDBACK
from claimledger.ledger.textindex.reader import Index, Numbers
from claimledger.model.checks import shown
from claimledger.model.time import ALWAYS
from claimledger.results.evidence import Route
from claimledger.retrieve.search.scores import SCALE, Scores

# In thousandths of a score: what endless votes would add or take, and what age cannot take.
_MOST_GAINED = 1000
_MOST_LOST = 750
_AGELESS = 250
# This many votes have half the effect of endless ones.
_HALFWAY = 2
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
        self._has_votes = "feedback" not in without

    def apply(self, scores: Scores) -> None:
        if not self._votes and self._half_life is None:
            return
        index, scored = self._index, np.flatnonzero(scores.total > 0)
        worth, renewed = np.zeros(index.size, np.int64), np.full(index.size, ALWAYS)
        for entry in self._votes.keys() & set(np.unique(index.source[scored]).tolist()):
            for at in index.ordinals_of(entry):
                worth[at], renewed[at] = self._tally(entry, index.span(at))
        times = self._dated(index.time[scored], index.source[scored])
        shares = self._shares(scores.total[scored], worth[scored], times, renewed[scored])
        for route, share in shares.items():
            scores.add_at(route, scored, share)

    def of_claim(self, entry: int, time: int, score: int) -> dict[Route, int]:
        """The adjustments, by route, to add to the score of a claim that has no passage."""
        if entry not in self._votes and self._half_life is None:
            return {}
        worth, renewed = (np.array([each]) for each in self._tally(entry, None))
        times = self._dated(np.array([time]), np.array([entry]))
        shares = self._shares(np.array([score]), worth, times, renewed)
        return {route: int(share[0]) for route, share in shares.items() if share[0]}

    @cached_property
    def _votes(self) -> dict[int, list[Vote]]:
        about = defaultdict(list)
        for vote in self._index.memo.one(_votes, on=[FEEDBACK]) if self._has_votes else ():
            about[vote.about].append(vote)
        return dict(about)

    def _tally(self, entry: int, span: tuple[int, int] | None) -> tuple[int, int]:
        """The sum of the votes, in thousandths, and the time of the last helpful one."""
        cast = [vote for vote in self._votes.get(entry, ()) if _concerns(vote, span)]
        left = self._left(np.array([vote.recorded_at for vote in cast], np.int64)).tolist()
        worth = sum(vote.worth * share for vote, share in zip(cast, left, strict=True))
        return worth, max((vote.recorded_at for vote in cast if vote.worth > 0), default=ALWAYS)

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


def _votes(memo):
    return votes(memo.prefix)


def _concerns(vote: Vote, span: tuple[int, int] | None) -> bool:
    if span is None or vote.span_start is None or vote.span_end is None:
        return True
    return vote.span_start < span[1] and span[0] < vote.span_end

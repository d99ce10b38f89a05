"""Scores, in thousandths. They are integers throughout, so that every CPU ranks alike."""

from decimal import Context
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from claimledger.ledger.textindex.reader import Index, Mask, Numbers
from claimledger.results.evidence import Route

SCALE = 1000
_DECIMAL = Context(prec=20)


def rarity(among: int, having: int) -> int:
    """BM25's ln(1 + (N - n + ½) / (n + ½)), which is never zero."""
    return max(1, (_log(2 * among + 2) - _log(2 * having + 1)) // SCALE)


@lru_cache(maxsize=1 << 14)
def _log(whole: int) -> int:
    return int(_DECIMAL.multiply(_DECIMAL.ln(whole), SCALE * SCALE))


class Scores:
    """Each passage's `total`, which is the sum of the routes' `shares`.

    A passage that is not `allowed` always scores 0, so no route can hop from it either.
    """

    def __init__(self, index: Index, allowed: Mask) -> None:
        self._index = index
        self.allowed = allowed
        self.total = np.zeros(index.size, np.int64)
        self.shares: dict[Route, Numbers] = {}

    def add(self, route: Route, share: Numbers) -> None:
        share = share * self.allowed
        self.total += share
        self.shares[route] = self.shares[route] + share if route in self.shares else share

    def add_at(self, route: Route, ordinals: ArrayLike, share: ArrayLike) -> None:
        """Add to the scores of these passages. `ordinals` must have no repeats."""
        places = np.asarray(ordinals, np.int64)
        if len(places):
            kept = np.asarray(share) * self.allowed[places]
            self.total[places] += kept
            if route not in self.shares:
                self.shares[route] = np.zeros(len(self.total), np.int64)
            self.shares[route][places] += kept

    def lift(self, route: Route, percent: Numbers) -> None:
        """Add to each passage a percentage of its score so far."""
        self.add(route, self.total * percent // 100)

    def best(self, count: int) -> Numbers:
        return self.ordered(np.flatnonzero(self.total >= self.floor(count)))[:count]

    def floor(self, count: int) -> int:
        """The lowest of the `count` best scores, or 1 if no more than `count` passages score."""
        scored = self.total[self.total > 0]
        return int(np.partition(scored, -count)[-count]) if len(scored) > count else 1

    def ordered(self, ordinals: Numbers) -> Numbers:
        """These passages, best first.

        A tie goes to the newest source, and within one to the first passage.
        """
        index = self._index
        keys = (-ordinals, index.source[ordinals], index.time[ordinals], self.total[ordinals])
        return ordinals[np.lexsort(keys)[::-1]]

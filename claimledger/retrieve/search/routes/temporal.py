"""The "time" route: raises passages written in, or about, the period that a question names."""

import numpy as np

from claimledger.ledger.textindex.events import period_terms
from claimledger.ledger.textindex.features import DATED
from claimledger.ledger.textindex.reader import Index, Numbers
from claimledger.model.time import DAY
from claimledger.retrieve.search.query import Query
from claimledger.retrieve.search.scores import Scores, rarity
from claimledger.retrieve.search.windows import Window

# Lifts, in percent.
_IN_WINDOW = 100
_WHEN = 50
# People mention a thing in the days after it. This many days late, a passage counts for half.
_HALF_LIFE_DAYS = 7


def favour_times(scores: Scores, index: Index, query: Query, windows: list[Window]) -> None:
    """Raise the passages that are in or soon after the periods that the question names.

    If it asks "when", also raise the passages that mention a date.
    """
    if windows:
        closeness = np.maximum.reduce([_closeness(index, window) for window in windows])
        inside = (closeness == 100) & index.live
        # A window is one more word of the question, as rare as the passages in it.
        weight = rarity(index.passages, int(np.count_nonzero(inside)))
        scores.add("time", np.where(inside | (scores.total > 0), weight * closeness // 100, 0))
        scores.lift("time", closeness * _IN_WINDOW // 100)
    if query.asks_when:
        scores.lift("time", index.flagged(DATED) * _WHEN)


def _closeness(index: Index, window: Window) -> Numbers:
    start, end = window.interval
    closeness = np.zeros(index.size, np.int64)
    dated = np.flatnonzero(index.time >= start)
    late = np.maximum((index.time[dated] - end) // DAY + 1, 0)
    closeness[dated] = 100 * _HALF_LIFE_DAYS // (_HALF_LIFE_DAYS + late)
    for hits in index.hits(period_terms(window.days)).values():
        closeness[hits.ordinals] = 100
    return closeness

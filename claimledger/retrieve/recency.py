"""Sentences that a later one says again with another ending, where no claim says which holds.

This only orders them. It retires nothing and labels nothing: both may well be true.
"""

import numpy as np

from claimledger.ledger.index.reading import Index, Mask, Numbers
from claimledger.retrieve.scores import Scores

_LOSES_PERCENT = 25


def are_restated(index: Index, ordinals: Numbers) -> Mask:
    """For each of these passages, whether a newer one among them has its frame."""
    frames = index.frame[ordinals]
    framed = np.flatnonzero(frames)
    order = framed[np.lexsort((ordinals[framed], index.time[ordinals[framed]], frames[framed]))]
    restated = np.zeros(len(ordinals), np.bool_)
    restated[order[:-1]] = frames[order[:-1]] == frames[order[1:]]
    return restated


def demote_restated(scores: Scores, index: Index) -> None:
    scored = np.flatnonzero((scores.total > 0) & (index.frame != 0))
    older = scored[are_restated(index, scored)]
    scores.add_at("recency", older, -(scores.total[older] * _LOSES_PERCENT // 100))

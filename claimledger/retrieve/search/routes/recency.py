"""The "recency" route: ranks a sentence below a later one that differs only in its ending.

"Ana lives in York" comes before an older "Ana lives in Leeds", though no claim says which holds.
This only orders them. It retires nothing and labels nothing: both may well be true.
"""

import numpy as np

from claimledger.ledger.textindex.reader import Index, Numbers
from claimledger.retrieve.search.matches import Matches
from claimledger.retrieve.search.scores import Scores

_LOSES_PERCENT = 25


def newest_of(index: Index, ordinals: Numbers) -> Numbers:
    """For each of these passages, the newest of them with the same frame, which may be itself.

    Sentences share a frame if they are the same but for their endings.
    """
    frames = index.frame[ordinals]
    order = np.lexsort((-ordinals, ~index.time[ordinals], frames))
    newest = ordinals.copy()
    newest[order] = ordinals[order][frames[order].searchsorted(frames[order])]
    return np.where(frames != 0, newest, ordinals)


def demote_restated(scores: Scores, index: Index, matches: Matches) -> None:
    """Lower each passage that a newer one restates.

    It falls below the newest, unless the question has a word that only the older one has.
    """
    scored = np.flatnonzero((scores.total > 0) & (index.frame != 0))
    if len(scored) < 2:
        return
    newest = newest_of(index, scored)
    older, newest = scored[newest != scored], newest[newest != scored]
    own = scores.total[older]
    is_asked = ((matches.gains_at(older) > 0) > (matches.gains_at(newest) > 0)).any(axis=1)
    kept = np.where(is_asked, own, np.minimum(own, scores.total[newest]))
    scores.add_at("recency", older, kept - kept * _LOSES_PERCENT // 100 - own)

"""The routes for conversations, which score turns by speaker, neighbouring turns and thread."""

import numpy as np

from claimledger.ledger.textindex.features import ASKS, BY_USER, SPOKEN, STANDING
from claimledger.ledger.textindex.reader import Index, Mask, Numbers
from claimledger.retrieve.search.entities import Speakers
from claimledger.retrieve.search.matches import Batch, Matches, normalised, saturated
from claimledger.retrieve.search.query import Query
from claimledger.retrieve.search.scores import SCALE, Scores, rarity

# What a turn borrows of the words of others, in percent.
_FROM_NEXT = 25
_FROM_TWO_AWAY = 25
_FROM_QUESTION = 80
# Lifts, in percent.
_ASKING = -15
_BEST_THREAD = 50
_NAMED_SPEAKER = 50
_USER = 100
_USER_ASKED_ABOUT = 200
_STANDING = 100


def favour_speakers(scores: Scores, index: Index, query: Query, speakers: Speakers) -> None:
    """Raise the scores of turns by the speakers that the question names.

    If it names none, raise the user's turns, since an assistant has its facts from the user.
    """
    if speakers.words:
        if speakers.words.issuperset(query.telling):
            scores.add("speaker", speakers.turns * SCALE)
        scores.lift("speaker", speakers.turns * _NAMED_SPEAKER)
    elif (by_user := index.flagged(BY_USER)).any():
        scores.lift("speaker", by_user * (_USER_ASKED_ABOUT if query.is_first_person else _USER))


def favour_preferences(scores: Scores, index: Index, query: Query) -> None:
    """Raise the scores of the user's standing preferences, unless the question is about the past.

    They matter to a request even when they share few words with it.
    """
    if not query.is_recall and (standing := index.flagged(STANDING)).any():
        scores.lift("preferences", standing * _STANDING)


def add_neighbours(scores: Scores, index: Index, matches: Matches) -> None:
    """Give each turn some score for the question's words in the turns around it.

    An answer seldom repeats the words of its question.
    """
    is_turn = index.flagged(SPOKEN) & scores.allowed
    if not is_turn.any():
        return
    share = -matches.scores()
    for batch in matches.batches:
        densities = _borrowed(index, batch, is_turn[batch.ordinals])
        densities[batch.words * index.size + batch.ordinals] += batch.densities
        cells = np.flatnonzero(densities)
        words, reached = np.divmod(cells, index.size)
        np.add.at(share, reached, saturated(batch.weights[words], densities[cells]))
    scores.add("neighbours", share)
    # A turn that asks tells less than its answer, but a user's requests say what they are doing.
    scores.lift("neighbours", (index.flagged(ASKS) & ~index.flagged(BY_USER)) * _ASKING)


def _borrowed(index: Index, batch: Batch, lends: Mask) -> Numbers:
    """Word by word, the density that each passage borrows from the turns around it.

    A turn is identified by its first passage. The more passages it has, the less it lends.
    """
    # Each word's last place takes what falls off the ends of a thread.
    width, ordinals = index.size + 1, batch.ordinals[lends]
    borrowed = np.zeros(len(batch.weights) * width, np.int64)
    if len(ordinals):
        rows, firsts = batch.words[lends] * width, index.firsts[ordinals]
        starts = np.flatnonzero(np.diff(rows + firsts, prepend=-1))
        rows, turns = rows[starts], firsts[starts]
        sizes = index.firsts.searchsorted(turns, "right") - turns
        lent = np.maximum.reduceat(batch.densities[lends], starts) // sizes
        asks = np.logical_or.reduceat(index.flagged(ASKS, ordinals), starts)
        before, after = index.beside(turns, after=False), index.beside(turns, after=True)
        # An ordinal of -1 lands in the last place of another word, which is as good.
        borrowed[rows + before] += lent * _FROM_NEXT // 100
        borrowed[rows + after] += lent * asks * _FROM_QUESTION // 100
        borrowed[rows + index.beside(before, after=False)] += lent * _FROM_TWO_AWAY // 100
        borrowed[rows + index.beside(after, after=True)] += lent * _FROM_TWO_AWAY // 100
    return borrowed.reshape(-1, width).take(index.firsts, axis=1).ravel()


def favour_threads(scores: Scores, index: Index, matches: Matches) -> None:
    """Score each thread as one text, and raise its passages in proportion to that score."""
    threaded = (index.thread != 0) & scores.allowed
    if not threaded.any():
        return
    threads = index.strands
    lengths = _sums(threads[threaded], index.length[threaded], index.size)
    count = int(np.count_nonzero(lengths))
    mean = int(lengths.sum()) * SCALE // max(count, 1)
    whole = np.zeros(index.size, np.int64)
    for batch in matches.batches:
        inside, size = threaded[batch.ordinals], index.size
        cells = (batch.words * size + threads[batch.ordinals])[inside]
        counts = _sums(cells, batch.counts[inside], len(batch.weights) * size)
        cells = np.flatnonzero(counts)
        words, having = np.divmod(cells, size)
        weights = np.array([rarity(count, it) for it in np.bincount(words).tolist()], np.int64)
        densities = normalised(counts[cells], lengths[having], mean)
        np.add.at(whole, having, saturated(weights[words], densities))
    if best := int(whole.max()):
        scores.lift("thread", whole[threads] * threaded * _BEST_THREAD // best)


def _sums(groups: Numbers, amounts: Numbers, size: int) -> Numbers:
    sums = np.zeros(size, np.int64)
    np.add.at(sums, groups, amounts)
    return sums

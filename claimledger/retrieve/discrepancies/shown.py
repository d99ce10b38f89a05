"""Finds the discrepancies of the passages that a search shows.

The other side is among those passages, or among a few more that have the question's words.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from claimledger.english.questions import FILLERS
from claimledger.ledger.textindex.features import SPOKEN
from claimledger.ledger.textindex.reader import Index, Mask
from claimledger.ledger.textindex.terms import word_term, words
from claimledger.results.doubts import ItemDiscrepancy
from claimledger.retrieve.discrepancies.findings import compare, replaced, unsettled
from claimledger.retrieve.discrepancies.sentences import are_near, roots_of, sentences_of

_MOST_SHOWN = 20
_MOST_UNSHOWN = 6
_MOST_FOR_A_PASSAGE = 2


def discrepancies_of(
    index: Index, question: str, shown: Sequence[int], allowed: Mask
) -> dict[int, tuple[ItemDiscrepancy, ...]]:
    """The discrepancies of the `shown` passages, by ordinal."""
    own = [ordinal for ordinal in shown if ordinal >= 0][:_MOST_SHOWN]
    terms = {word_term(word) for word in words(question) if word not in FILLERS}
    scores = np.zeros(index.size, np.int64)
    for hits in index.hits(terms).values():
        scores[hits.ordinals] += (index.passages // (len(hits.ordinals) + 1)).bit_length() + 1
    scores[own] = 0
    scores[~allowed & index.flagged(SPOKEN)] = 0
    more = [it for it in np.argsort(-scores, kind="stable")[:_MOST_UNSHOWN].tolist() if scores[it]]
    bodies = index.bodies(int(index.source[it]) for it in own + more)
    asked = roots_of(question)
    pool = {
        sentence: ordinal
        for ordinal in own + more
        for entry in [int(index.source[ordinal])]
        for sentence in sentences_of(entry, bodies[entry], *index.span(ordinal))
        if sentence.roots & asked
    }
    findings = [
        found
        for one, other in combinations(pool, 2)
        if pool[one] in own
        and are_near(one, other)
        and (found := compare(one, other, is_asked=True))
    ]
    old = replaced(index.prefix, {side.source.name for it in findings for side in it[:2]})
    findings = [it for it in findings if old.isdisjoint(side.place.source for side in it[:2])]
    listed = defaultdict(list)
    for finding, it in unsettled(index.prefix, findings):
        for sentence, sides in ((finding.one, it.sides), (finding.other, it.sides[::-1])):
            listed[pool[sentence]].append(
                ItemDiscrepancy(it.id, it.reason, sides, sides[1].citation)
            )
    return {it: tuple(listed[it][:_MOST_FOR_A_PASSAGE]) for it in own if it in listed}

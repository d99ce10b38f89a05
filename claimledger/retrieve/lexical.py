"""BM25 over passages, with the statistics of the queried position."""

from collections import Counter
from decimal import Context
from typing import NamedTuple

from claimledger.ledger.index.reading import Index
from claimledger.retrieve.query import Query

# Scores are in thousandths. Integers and decimals are the same on every CPU; floats are not.
SCALE = 1000
_K1_TENTHS = 12
_B_QUARTERS = 3
_DECIMAL = Context(prec=20)


class Spot(NamedTuple):
    """What can become an item: a passage, or with `start` of -1 a claim that quotes nothing."""

    source: int
    start: int
    claim: int = 0


def lexical_scores(index: Index, query: Query) -> Counter[Spot]:
    passages, total = index.passages, int(index.length[index.live].sum())
    scores: Counter[Spot] = Counter()
    for at, counts in index.hits(query.terms).values():
        weight = _rarity(passages, len(at))
        columns = (index.source[at], index.start[at], counts, index.length[at])
        for source, start, frequency, length in zip(*(c.tolist() for c in columns), strict=True):
            # f(k1 + 1) / (f + k1(1 - b + b·length/mean)), with the fractions cleared.
            saturation = _K1_TENTHS * ((4 - _B_QUARTERS) * total + _B_QUARTERS * length * passages)
            gain = 4 * (10 + _K1_TENTHS) * frequency * total
            scores[Spot(source, start)] += weight * gain // (40 * frequency * total + saturation)
    return scores


def _rarity(passages: int, having: int) -> int:
    """ln(1 + (N - n + ½) / (n + ½)), which is never zero."""
    ratio = _DECIMAL.divide(2 * passages + 2, 2 * having + 1)
    return max(1, int(_DECIMAL.multiply(ratio.ln(_DECIMAL), SCALE)))

"""From the best passages to those that they lead to, by a title, a subject or a rare name."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from claimledger.ledger.index.features import FIRST, SPOKEN
from claimledger.ledger.index.reading import Index, Numbers
from claimledger.ledger.index.topics import names_in, phrase_of
from claimledger.ledger.terms import written_words
from claimledger.retrieve.lexical import Matches, heads
from claimledger.retrieve.names import LATER_PASSAGE, mentions
from claimledger.retrieve.recency import newest_of
from claimledger.retrieve.scores import SCALE, Scores, rarity

# How many passages each hop starts from.
_WIDTHS = (5, 3, 3)
_COMMONEST_NAME = 100
# The strength of a link, in percent, where one to a passage about a rare name has 100.
_SHARED_NAME = 80
_SHARED_WORD = 60
_IN_A_NAME = 70  # "Time", in "New York Times"
_TO_RESTATED = 50
# A hop keeps so much of the score before it, and up to the rest as it finds words that the path
# lacked: half of the rest for words worth `_HALF`.
_KEEPS = 55
_HALF = 3 * SCALE
# In percent: what it adds of those words and of its own score, and the most of the score before it.
_FOUND = 60
_OWN_SCORE = 25
_AT_MOST = 95
_SAME_TITLE = 75
_WEAKEST_START = 50


class _Path(NamedTuple):
    """`lacking` says of each word of the question whether no passage on the path has it."""

    score: int
    ordinals: tuple[int, ...]
    lacking: Numbers


class Hops:
    """`prefers_new` weakens a link to a sentence that a later one restates."""

    def __init__(self, scores: Scores, index: Index, matches: Matches, prefers_new: bool) -> None:
        self._scores, self._index, self._matches = scores, index, matches
        self._prefers_new = prefers_new
        self._rarest = rarity(index.passages, min(2, index.passages))

    def add(self) -> None:
        reached = self._scores.total.copy()
        paths = self._starts()
        for width in (*_WIDTHS[1:], 0):
            further: list[_Path] = []
            for path, (ordinals, strengths) in zip(paths, self._links(paths), strict=True):
                gains = self._matches.gains_at(ordinals) * path.lacking
                worth = self._worth(path, ordinals, strengths, gains.sum(axis=1))
                reached[ordinals] = np.maximum(reached[ordinals], worth)
                further += [
                    _Path(
                        int(worth[at]),
                        (*path.ordinals, int(ordinals[at])),
                        path.lacking * (gains[at] == 0),
                    )
                    for at in np.lexsort((ordinals, worth))[::-1][:width]
                ]
            ends: dict[int, _Path] = {}
            for path in sorted(further, key=lambda path: (-path.score, path.ordinals)):
                ends.setdefault(path.ordinals[-1], path)
            paths = list(ends.values())[:width]
        self._scores.add("hops", reached - self._scores.total)

    def _starts(self) -> list[_Path]:
        """Not turns: the names in a conversation are those of its speakers, and lead anywhere."""
        total, best = self._scores.total, self._scores.best(_WIDTHS[0])
        is_strong = total[best] * 100 >= total[best].max(initial=0) * _WEAKEST_START
        best = best[is_strong & ~self._index.flagged(SPOKEN, best)]
        lacking = (self._matches.gains_at(best) == 0).astype(np.int64)
        return [
            _Path(int(total[o]), (o,), each) for o, each in zip(best.tolist(), lacking, strict=True)
        ]

    def _worth(self, path: _Path, ordinals: Numbers, strengths: Numbers, found: Numbers) -> Numbers:
        kept = _KEEPS + (100 - _KEEPS) * found // (found + _HALF)
        worth = path.score * strengths * kept // 10_000
        worth += self._scores.total[ordinals] * _OWN_SCORE // 100
        worth += found * _FOUND // 100
        worth = np.minimum(worth, path.score * _AT_MOST // 100)
        # Of the passages under one title, the best stands for the rest.
        titles = self._index.topic[ordinals] * (self._index.frame[ordinals] == 0)
        order = np.lexsort((-worth, titles))
        rest = order[1:][(titles[order[1:]] == titles[order[:-1]]) & (titles[order[1:]] != 0)]
        worth[rest] = worth[rest] * _SAME_TITLE // 100
        return worth

    def _links(self, paths: list[_Path]) -> Iterator[tuple[Numbers, Numbers]]:
        """For each path, where its last passage leads, and how strongly."""
        index = self._index
        texts = index.texts(path.ordinals[-1] for path in paths)
        names = [list(filter(self._is_new, names_in(text))) for text in texts]
        index.hits([phrase_of(name) for each in names for name in each])  # in one query
        for path, text, named in zip(paths, texts, names, strict=True):
            links = [*self._to_topics(path, text, named), *self._to_sharers(named)]
            ordinals, strengths = np.concatenate([np.empty((2, 0), np.int64), *links], axis=1)
            order = np.lexsort((-strengths, ordinals))
            ordinals, strongest = np.unique(ordinals[order], return_index=True)
            visited = index.source[list(path.ordinals)]
            is_open = self._scores.allowed[ordinals] & (
                index.source[ordinals, None] != visited
            ).all(axis=1)
            yield ordinals[is_open], strengths[order][strongest][is_open]

    def _to_topics(self, path: _Path, text: str, named: list[list[str]]) -> Iterator[Numbers]:
        index = self._index
        visited = set(index.topic[list(path.ordinals)].tolist())
        hits = index.hits(list(map(phrase_of, named)))
        for words, _, ordinals, is_proper in mentions(index, written_words(text)):
            if (
                not is_proper
                or index.topic[ordinals[0]] in visited
                or not self._is_new(list(words))
            ):
                continue
            ordinals = ordinals[self._scores.allowed[ordinals]]
            strengths = np.where(index.flagged(FIRST, ordinals), 100, LATER_PASSAGE)
            if self._prefers_new:
                strengths[newest_of(index, ordinals) != ordinals] = _TO_RESTATED
            # Prose names its country in passing. A lone statement names nothing in passing.
            if not index.frame[path.ordinals[-1]]:
                having = hits.get(phrase_of(words))
                kept = (100 + self._rareness(len(having.ordinals))) // 2 if having else _IN_A_NAME
                strengths = strengths * kept // 100
            yield np.stack((ordinals, strengths))

    def _to_sharers(self, named: list[list[str]]) -> Iterator[Numbers]:
        terms = {phrase_of(name): _SHARED_NAME if name[1:] else _SHARED_WORD for name in named}
        for term, (ordinals, _) in self._index.hits(terms).items():
            if 1 < len(ordinals) <= _COMMONEST_NAME:
                strength = terms[term] * self._rareness(len(ordinals)) // 100
                yield np.stack((ordinals, np.full_like(ordinals, strength)))

    def _rareness(self, having: int) -> int:
        return min(100, 100 * rarity(self._index.passages, having) // self._rarest)

    def _is_new(self, name: list[str]) -> bool:
        """A name that the question has was searched for already."""
        return not heads(name) <= self._matches.weights.keys()

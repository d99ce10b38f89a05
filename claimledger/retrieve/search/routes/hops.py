"""The "hops" route: raises the scores of passages that are linked to the best ones.

A passage links to another if it mentions that one's title or subject, or if they share a rare name.
This finds the second half of a question such as "where was the director of Heat born?".
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from claimledger.ledger.textindex.features import FIRST, SPOKEN
from claimledger.ledger.textindex.reader import Index, Numbers
from claimledger.ledger.textindex.terms import written_words
from claimledger.ledger.textindex.topics import Name, names_in, phrase_of
from claimledger.retrieve.search.matches import Matches, forms_of
from claimledger.retrieve.search.mentions import mentions
from claimledger.retrieve.search.routes.names import LATER_PASSAGE
from claimledger.retrieve.search.routes.recency import newest_of
from claimledger.retrieve.search.scores import SCALE, Scores, rarity

# How many passages each hop starts from.
_WIDTHS = (5, 3, 3)
_COMMONEST_NAME = 100
# The strength of a link, in percent, where one to a passage about a rare name has 100.
_SHARED_NAME = 70
_SHARED_WORD = 60
_IN_A_NAME = 90  # "Time", in "New York Times"
_TO_RESTATED = 50
# A hop keeps `_KEEPS` percent of the previous passage's score. It keeps more of the rest the more
# of the question's missing words it finds: half of the rest for words worth `_HALF`.
_KEEPS = 55
_HALF = 3 * SCALE
# In percent: how much a hop adds of the score of those words, and of the passage's own score, and
# the most that it can reach of the previous passage's score.
_FOUND = 60
_OWN_SCORE = 25
_AT_MOST = 95
_SAME_TITLE = 75
_WEAKEST_START = 50
_KEYWORDS = 2


class _Path(NamedTuple):
    """A chain of linked passages, and the score of the last.

    `lacking` has a 1 for each word of the question that no passage in the chain has.
    """

    score: int
    ordinals: tuple[int, ...]
    lacking: Numbers


class Hops:
    """The hops route, which `add` runs.

    With `prefers_new`, a link to a sentence is weaker if a later sentence restates it.
    """

    def __init__(self, scores: Scores, index: Index, matches: Matches, prefers_new: bool) -> None:
        self._scores, self._index, self._matches = scores, index, matches
        self._prefers_new = prefers_new
        self._leads: dict[int, Numbers] = {}
        self._rarest = rarity(index.passages, min(2, index.passages))

    def add(self) -> None:
        if not (paths := self._starts()):
            return
        reached = self._scores.total.copy()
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
        """The best passages so far, each as a path to hop from.

        Turns of a conversation are left out: their names are the speakers', which link to anything.
        """
        if self._index.flagged(SPOKEN).all():
            return []
        total, best = self._scores.total, self._scores.best(_WIDTHS[0])
        is_strong = total[best] * 100 >= total[best].max(initial=0) * _WEAKEST_START
        best = best[is_strong & ~self._index.flagged(SPOKEN, best)]
        lacking = (self._matches.gains_at(best) == 0).astype(np.int64)
        # A passage that has all of a keyword or two leaves nothing to look for.
        is_question = len(self._matches.weights) > _KEYWORDS
        starts = zip(best.tolist(), lacking, strict=True)
        return [_Path(int(total[o]), (o,), each) for o, each in starts if is_question or each.any()]

    def _worth(self, path: _Path, ordinals: Numbers, strengths: Numbers, found: Numbers) -> Numbers:
        kept = _KEEPS + (100 - _KEEPS) * found // (found + _HALF)
        worth = path.score * strengths * kept // 10_000
        worth += self._scores.total[ordinals] * _OWN_SCORE // 100
        worth += found * _FOUND // 100
        worth = np.minimum(worth, path.score * _AT_MOST // 100)
        # Of the passages under one title, all but the best are lowered.
        titles = self._index.topic[ordinals] * (self._index.frame[ordinals] == 0)
        order = np.lexsort((-worth, titles))
        rest = order[1:][(titles[order[1:]] == titles[order[:-1]]) & (titles[order[1:]] != 0)]
        worth[rest] = worth[rest] * _SAME_TITLE // 100
        return worth

    def _links(self, paths: list[_Path]) -> Iterator[tuple[Numbers, Numbers]]:
        """For each path, the passages that its last one links to, and the links' strengths."""
        index, lasts = self._index, [path.ordinals[-1] for path in paths]
        unread = [last for last in lasts if last not in self._leads]
        texts = index.texts(unread)
        names = [
            {phrase_of(name): name for name in set(names_in(text)) if self._is_new(name)}
            for text in texts
        ]
        index.fetch([term for each in names for term in each])
        for last, text, named in zip(unread, texts, names, strict=True):
            self._leads[last] = self._leads_from(last, text, named)
        for path in paths:
            ordinals, strengths, topics = self._leads[path.ordinals[-1]]
            visited = list(path.ordinals)
            is_open = (index.source[ordinals, None] != index.source[visited]).all(axis=1)
            is_open &= (topics == 0) | (topics[:, None] != index.topic[visited]).all(axis=1)
            ordinals, strongest = np.unique(ordinals[is_open], return_index=True)
            yield ordinals, strengths[is_open][strongest]

    def _leads_from(self, ordinal: int, text: str, named: dict[int, Name]) -> Numbers:
        """The links from one passage, strongest first, as an array of three rows.

        The rows are the passages linked to, the strengths, and the topics (0 for a shared name).
        """
        places, sharers = self._index.holders(list(named))
        counts = np.bincount(places, minlength=len(named)).tolist()
        having = dict(zip(named, counts, strict=True))
        by_name = [self._strength_of(name, having[term]) for term, name in named.items()]
        strengths = np.array(by_name, np.int64)[places]
        shared = np.array((sharers, strengths, np.zeros_like(sharers)))[:, strengths > 0]
        leads = np.concatenate([shared, *self._to_topics(ordinal, text, having)], axis=1)
        leads = leads[:, self._scores.allowed[leads[0]]]
        return leads[:, np.argsort(-leads[1], kind="stable")]

    def _to_topics(self, ordinal: int, text: str, having: dict[int, int]) -> Iterator[Numbers]:
        index = self._index
        found = {tuple(it.words): it for it in mentions(index, written_words(text)) if it.is_proper}
        for words, _, ordinals, _ in found.values():
            if not self._is_new(words) or index.topic[ordinals[0]] == index.topic[ordinal]:
                continue
            ordinals = ordinals[self._scores.allowed[ordinals]]
            strengths = np.where(index.flagged(FIRST, ordinals), 100, LATER_PASSAGE)
            if self._prefers_new and len(ordinals) > 1:
                strengths[newest_of(index, ordinals) != ordinals] = _TO_RESTATED
            # Prose names its country in passing. A lone statement names nothing in passing.
            if not index.frame[ordinal]:
                count = having.get(phrase_of(words))
                kept = _IN_A_NAME if count is None else (100 + self._rareness(count)) // 2
                strengths = strengths * kept // 100
            yield np.array((ordinals, strengths, index.topic[ordinals]))

    def _strength_of(self, name: Name, having: int) -> int:
        if not 1 < having <= _COMMONEST_NAME:
            return 0
        return (_SHARED_NAME if name[1:] else _SHARED_WORD) * self._rareness(having) // 100

    def _rareness(self, having: int) -> int:
        return min(100, 100 * rarity(self._index.passages, having) // self._rarest)

    def _is_new(self, name: Sequence[str]) -> bool:
        """Whether the name has a word that the question lacks, and so was not searched for."""
        return any(forms_of(word)[0] not in self._matches.weights for word in name)

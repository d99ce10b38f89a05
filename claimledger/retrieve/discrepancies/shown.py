"""Finds the discrepancies of the passages that a search shows.

The other side is among those passages, or among a few more that have the question's words.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from claimledger.english.questions import FILLERS
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.textindex.features import SPOKEN
from claimledger.ledger.textindex.memo import Memo
from claimledger.ledger.textindex.reader import Index, Mask
from claimledger.ledger.textindex.terms import stem, word_term, words
from claimledger.model.doubts import Place
from claimledger.results.doubts import ItemDiscrepancy
from claimledger.retrieve.discrepancies.denials import may_deny
from claimledger.retrieve.discrepancies.findings import (
    Finding,
    compare,
    compare_own_words,
    unsettled,
    without_forms,
)
from claimledger.retrieve.discrepancies.headers import Header
from claimledger.retrieve.discrepancies.restatements import Asked, asked_by, may_restate
from claimledger.retrieve.discrepancies.sentences import (
    Sentence,
    WordingReader,
    are_near,
    spans_of,
    statements_at,
)
from claimledger.retrieve.discrepancies.subjects import may_share_subject
from claimledger.retrieve.discrepancies.tokens import read_wording

_MOST_KEPT = 1024
_MOST_SHOWN = 20
_MOST_UNSHOWN = 4
_MOST_WORDS = 12
_SENTENCES_OF_A_PASSAGE = 3
_MOST_PAIRS = 40
# The pairs come likeliest first, so after this many that agree the rest are not worth the time.
_MOST_MISSES = 5
_MOST_FOR_A_PASSAGE = 2
# A stem may end otherwise than its word does ("policy", "polici"), so only its start is looked for.
_PREFIX = 5


def discrepancies_of(
    index: Index,
    question: str,
    shown: Sequence[int],
    allowed: Mask,
    not_in_force: Callable[[Mapping[int, str]], set[int]],
) -> dict[int, tuple[ItemDiscrepancy, ...]]:
    """The discrepancies of the `shown` passages, which come best first, by their ordinals.

    The other side may be in a document that is not `allowed`, as a claim's rival may, but never in
    somebody's turn. Given sources' names by entry, `not_in_force` picks out the other versions.
    """
    own = [ordinal for ordinal in shown if ordinal >= 0][:_MOST_SHOWN]
    if not own:
        return {}
    telling = [word for word in dict.fromkeys(words(question)) if word not in FILLERS]
    telling = sorted(telling, key=len, reverse=True)[:_MOST_WORDS]
    pool = _bearing(index, own + _unshown(index, telling, own, allowed), telling)
    findings = list(_findings(index.memo, pool, own, asked_by(question)))
    if not findings:
        return {}
    old = not_in_force({s.place.source: s.source.name for it in findings for s in it[:2]})
    findings = [it for it in findings if old.isdisjoint(side.place.source for side in it[:2])]
    listed = defaultdict(list)
    for finding, it in unsettled(index.prefix, without_forms(findings)):
        for sentence, sides in ((finding.one, it.sides), (finding.other, it.sides[::-1])):
            item = ItemDiscrepancy(it.id, it.reason, sides, sides[1].citation)
            listed[pool[sentence]].append(item)
    return {it: tuple(listed[it][:_MOST_FOR_A_PASSAGE]) for it in own if it in listed}


def _unshown(index: Index, telling: list[str], own: list[int], allowed: Mask) -> list[int]:
    """The other passages that have most of the question's words, if as many as a shown one has."""
    scores = np.zeros(index.size, np.int16)
    for hits in index.hits(set(map(word_term, telling))).values():
        scores[hits.ordinals] += (index.passages // (len(hits.ordinals) + 1)).bit_length() + 1
    least = max(int(scores[own].min()), int(scores[own].max()) // 2, 1)
    scores[own] = 0
    found = np.flatnonzero(scores >= least)
    found = found[allowed[found] | ~index.flagged(SPOKEN, found)]
    best: list[int] = found[np.argsort(-scores[found], kind="stable")[:_MOST_UNSHOWN]].tolist()
    return best


def _bearing(index: Index, ordinals: list[int], telling: list[str]) -> dict[Sentence, int]:
    """The sentences of each passage that have most of the question's words, with its ordinal."""
    starts = set(map(_start_of, telling))
    entries = index.source[ordinals].tolist()
    bodies = index.bodies(entries)
    if "wordings" not in index.shelf:  # kept there, so that an erasure clears them
        index.shelf["wordings"] = lru_cache(maxsize=_MOST_KEPT)(read_wording)
    pool: dict[Sentence, int] = {}
    for ordinal, entry in zip(ordinals, entries, strict=True):
        place = Place(entry, *index.span(ordinal))
        passage = index.memo.pure(_Passage, place, bodies[entry], index.shelf["wordings"])
        chosen = list(range(len(passage.texts)))
        if len(chosen) > 1:
            counts = [sum(map(text.__contains__, starts)) for text in passage.texts]
            least = max(counts) // 2 + 1
            chosen = [at for at in chosen if counts[at] >= least]
            chosen.sort(key=lambda at: -counts[at])
        for at in chosen[:_SENTENCES_OF_A_PASSAGE]:
            pool |= dict.fromkeys(passage.statements(at), ordinal)
    return pool


@lru_cache(maxsize=1 << 12)
def _start_of(word: str) -> str:
    return stem(word).removesuffix("i")[:_PREFIX]


class _Passage:
    """The sentences of a passage, kept between searches. `texts` has them in lower case."""

    def __init__(self, place: Place, body: SourceBody, read: WordingReader) -> None:
        self._header, self._read = Header(place.source, body), read
        self._spans = spans_of(self._header, place.start, place.end)
        self.texts = [self._header.text[start:end].lower() for start, end in self._spans]
        self._statements: dict[int, list[Sentence]] = {}

    def statements(self, at: int) -> list[Sentence]:
        if at not in self._statements:
            self._statements[at] = list(statements_at(self._header, *self._spans[at], self._read))
        return self._statements[at]


def _findings(
    memo: Memo, pool: dict[Sentence, int], own: list[int], asked: Asked
) -> Iterator[Finding]:
    """Compare the likeliest pairs: those that share most of the question's words, then of all."""
    pairs = sorted(_pairs(pool, own, asked), key=lambda pair: pair[0], reverse=True)
    misses = 0
    for (bearing, _), one, other in pairs[:_MOST_PAIRS]:
        if 2 * bearing < pairs[0][0][0]:
            return  # the rest have under half as much to do with the question
        if not may_share_subject(one, other):
            continue
        [found] = memo.pure(_compared, (one, other, bearing > 0))
        if found := found or compare_own_words(one, other, asked):
            yield found
        elif (misses := misses + 1) == _MOST_MISSES:
            return


def _compared(pair: tuple[Sentence, Sentence, bool]) -> list[Finding | None]:
    one, other, is_asked = pair
    return [compare(one, other, is_asked=is_asked) if are_near(one, other) else None]


def _pairs(
    pool: dict[Sentence, int], own: list[int], asked: Asked
) -> Iterator[tuple[tuple[int, int], Sentence, Sentence]]:
    """The pairs that may disagree, after their rank.

    That is how many of the question's words both have, and then what percent of their own.
    """
    sentences = list(pool)
    for at, one in enumerate(sentences):
        if pool[one] not in own:
            return
        # A passage that is shown for its title or a code may have no word of the question.
        subject = one.roots & asked.roots or one.roots
        for other in sentences[at + 1 :]:
            if subject.isdisjoint(other.roots) or one.text == other.text:
                continue
            if are_near(one, other) or (
                one.is_personal
                and other.is_personal
                and (may_deny(one, other) or may_deny(other, one) or may_restate(one, other, asked))
            ):
                shared = one.roots & other.roots
                percent = 100 * len(shared) // len(one.roots | other.roots)
                yield (len(shared & asked.roots), percent), one, other

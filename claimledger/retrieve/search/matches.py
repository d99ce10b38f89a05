"""Scores passages for a question's words by BM25, with the statistics of the queried position."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from claimledger.english.messages import RELATED
from claimledger.english.questions import FORMS, LIGHT_WORDS
from claimledger.ledger.db.prefix import batched
from claimledger.ledger.textindex.memo import SOURCES
from claimledger.ledger.textindex.reader import Hits, Index, Numbers
from claimledger.ledger.textindex.terms import word_term
from claimledger.retrieve.search.scores import SCALE, rarity

_K1 = 1200
_B_PERCENT = 50
_MOST_WORDS = 64
_RELATED_PERCENT = 75
_MOST_CELLS = 1 << 15
LIGHT = frozenset(map(word_term, LIGHT_WORDS))
_FORMS = {word_term(form): tuple(map(word_term, group)) for group in FORMS for form in group}


# The terms that count as one word, and the percentage of its weight that it keeps.
_Group = tuple[tuple[int, ...], int]


class Match(NamedTuple):
    """One word of the question, in all its forms, and the passages that have it."""

    weight: int
    ordinals: Numbers
    counts: Numbers
    # The counts, in thousandths, allowing for the passages' lengths.
    densities: Numbers
    gains: Numbers


class Batch(NamedTuple):
    """Several matches end to end. `words` has, for each ordinal, the place of its match."""

    weights: Numbers
    words: Numbers
    ordinals: Numbers
    counts: Numbers
    densities: Numbers


def forms_of(word: str) -> tuple[int, ...]:
    """The index terms of all the forms of a word. The first, its head, represents them all."""
    term = word_term(word)
    return _FORMS.get(term, (term,))


def heads(said: Iterable[str]) -> set[int]:
    """The head of each word: the one index term that all forms of that word share."""
    return {forms_of(word)[0] for word in said}


_RELATED = {
    head: tuple(dict.fromkeys(term for word in group for term in forms_of(word)))
    for group in RELATED
    for head in heads(group)
}


def saturated(weight: int | Numbers, densities: Numbers) -> Numbers:
    """BM25's score for a word of this weight, which grows ever more slowly with its density."""
    return weight * (_K1 + SCALE) * densities // (SCALE * (densities + _K1))


def normalised(counts: Numbers, lengths: Numbers, mean: int) -> Numbers:
    """Densities: counts of a word, allowing for the lengths of their texts.

    Both they and `mean`, the mean length, are in thousandths.
    """
    relative = lengths * (SCALE * SCALE) // max(mean, 1)
    return counts * (100 * SCALE * SCALE) // ((100 - _B_PERCENT) * SCALE + _B_PERCENT * relative)


class Matches:
    """Looks up a question's words in the index, and scores passages for them.

    `found` has the words that score: only the rarest, if the question is long. `weights` has every
    word by its head, including those that no passage has and those set `aside`.
    """

    def __init__(self, index: Index, asked: Collection[str], aside: Collection[str] = ()) -> None:
        self._index = index
        groups = {(forms_of(word), 100): None for word in asked}
        kept = _kept(index, groups)
        every = {terms[0]: kept[terms, percent] for terms, percent in groups}
        every |= self._related([head for head, it in every.items() if not len(it.ordinals)])
        self.weights = {head: match.weight for head, match in every.items()}
        self.unknown = {head for head, match in every.items() if not len(match.ordinals)}
        self.aside = heads(aside)
        unused = self.unknown | self.aside
        found = [match for head, match in every.items() if head not in unused]
        self.found = sorted(found, key=lambda match: -match.weight)[:_MOST_WORDS]

    def worth(self, said: Iterable[str]) -> int:
        """The total weight of the question's words that occur in `said`."""
        return sum(self.weights.get(head, 0) for head in heads(said))

    @cached_property
    def batches(self) -> list[Batch]:
        """The matches `found`, as many to a batch as a table by word and passage has room for."""
        made = []
        for some in batched(self.found, max(_MOST_CELLS // max(self._index.size, 1), 1)):
            weights, ordinals, counts, densities, _ = zip(*some, strict=True)
            words = np.arange(len(some)).repeat(list(map(len, ordinals)))
            joint = map(np.concatenate, (ordinals, counts, densities))
            made.append(Batch(np.array(weights), words, *joint))
        return made

    def scores(self) -> Numbers:
        total = np.zeros(self._index.size, np.int64)
        for match in self.found:
            total[match.ordinals] += match.gains
        return total

    def gains_at(self, ordinals: Numbers) -> Numbers:
        """A matrix of BM25 scores, with a row for each passage and a column for each of `found`."""
        gains = np.zeros((len(ordinals), len(self.found)), np.int64)
        for column, match in enumerate(self.found):
            places = match.ordinals.searchsorted(ordinals)
            has = match.ordinals.take(places, mode="clip") == ordinals
            gains[:, column] = match.gains.take(places, mode="clip") * has
        return gains

    def _related(self, unknown: list[int]) -> dict[int, Match]:
        """Matches for the words that no passage has, by the words that are `RELATED` to them."""
        keys = {head: (_RELATED[head], _RELATED_PERCENT) for head in unknown if head in _RELATED}
        found = _kept(self._index, keys.values())
        return {head: found[key] for head, key in keys.items()}


def _kept(index: Index, groups: Collection[_Group]) -> dict[_Group, Match]:
    """The match of each group, which is kept until the next source is logged."""
    return index.memo.each(
        _matches,
        groups,
        on=lambda *_: [SOURCES],
        size=lambda match: len(match.ordinals) // 32,
        using=index,
    )


def _matches(index: Index, groups: list[_Group]) -> dict[_Group, Match]:
    mean = int(index.length.sum(where=index.live)) * SCALE // max(index.passages, 1)
    hits, found = index.hits([term for terms, _ in groups for term in terms]), {}
    for terms, percent in groups:
        ordinals, counts = joined([hits[term] for term in terms])
        weight = max(1, rarity(index.passages, len(ordinals)) * percent // 100)
        if terms[0] in LIGHT:
            weight -= weight // 2
        densities = normalised(counts, index.length[ordinals], mean)
        gains = saturated(weight, densities)
        found[terms, percent] = Match(weight, ordinals, counts, densities, gains)
    return found


def joined(several: list[Hits]) -> Hits:
    """The hits of several terms as those of one, with their counts summed."""
    found = [hits for hits in several if len(hits.ordinals)]
    if len(found) < 2:
        return (found or several)[0]
    ordinals, places = np.unique(np.concatenate([h.ordinals for h in found]), return_inverse=True)
    counts = np.zeros(len(ordinals), np.int64)
    np.add.at(counts, places, np.concatenate([hits.counts for hits in found]))
    return Hits(ordinals, counts)

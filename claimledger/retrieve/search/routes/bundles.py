"""Sorts a timeline's claims into bundles that one question cannot tell apart.

A user may like two thousand things. The "claims" route then scores a few of each bundle, and gives
the others the same score, so that its work does not grow with the list.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

import numpy as np

from claimledger.algebra.answers import Reading
from claimledger.ledger.textindex.terms import words
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.retrieve.search.entities import Words
from claimledger.retrieve.search.filters import time_of
from claimledger.retrieve.search.matches import heads
from claimledger.retrieve.search.standings import SearchContext

Rows = frozenset[int]


class _Row(NamedTuple):
    """What a `ClaimTable` has of one claim, which is kept when its slot gains another."""

    keys: tuple[str, str]
    words: Words
    value_words: set[int]
    columns: tuple[int, int, int]


class ClaimTable:
    """The live claims of a reading, a row each in its order, indexed by their values' words.

    It is kept between searches. `columns` has each claim's entry, time, and passage's ordinal or
    else -1. `keys` has its subject's and its value's, which is "" for a value that is no entity.
    """

    def __init__(self, reading: Reading, context: SearchContext) -> None:
        self.reading = reading
        self.claims = claims = [it for it in reading.timeline.claims if not it.retraction]
        rows = [context.memo.pure(_row, it.entry, it, context) for it in claims]
        self.keys, self.words = [it.keys for it in rows], [it.words for it in rows]
        self.columns = np.array([it.columns for it in rows], np.int64).reshape(-1, 3).T
        self._value_words = [it.value_words for it in rows]
        self._quoting = np.flatnonzero(self.columns[2] >= 0)
        kinds: dict[Hashable, list[int]] = defaultdict(list)
        self._by_word: dict[int, set[int]] = defaultdict(set)
        self._by_value: dict[str, list[int]] = defaultdict(list)
        for row, claim in enumerate(claims):
            kinds[_kind(claim, reading)].append(row)
            self._by_value[self.keys[row][1]].append(row)
            for word in self.words[row]:
                self._by_word[word].add(row)
        self._kinds = list(map(Rows, kinds.values()))
        # Each row under the rarest word of its value, or under None if that has no word.
        counts = Counter(word for each in self._value_words for word in each)
        self._by_rarest: dict[int | None, list[int]] = defaultdict(list)
        for row, each in enumerate(self._value_words):
            self._by_rarest[min(each, key=counts.__getitem__, default=None)].append(row)

    def offered(self, context: SearchContext) -> list[Rows]:
        """The rows of the claims that the search `offers`, apart by all but their values."""
        barred = self._quoting[~context.allowed[self.columns[2, self._quoting]]].tolist()
        found = []
        for rows in self._kinds:
            sample = self.claims[next(iter(rows))]
            if not context.admits(sample):
                continue
            if sample.span:
                found.append(rows.difference(barred) if barred else rows)
            elif context.filters.tells_claims_apart:
                found.append(Rows(it for it in rows if context.filters.admit(self.claims[it])))
            elif context.filters.admit(sample):
                found.append(rows)
        return found

    def having(self, asked: Iterable[int]) -> list[set[int]]:
        """For each of these words that any claim has, the rows that have it."""
        return [self._by_word[word] for word in asked if word in self._by_word]

    def named(self, asked: Collection[int], keys: Iterable[str]) -> set[int]:
        """The rows whose value has only words that are `asked`, or has one of these keys."""
        likely = (row for word in (None, *asked) for row in self._by_rarest.get(word, ()))
        spelt = {row for row in likely if self._value_words[row].issubset(asked)}
        return spelt.union(*(self._by_value.get(key, ()) for key in keys))


def parted(bundles: list[Rows], by: Iterable[set[int] | Rows]) -> list[Rows]:
    """The bundles, cut so that each lies wholly inside or outside each of some sets of rows."""
    for rows in by:
        whole, bundles = bundles, []
        for bundle in whole:
            is_cut = not (bundle <= rows or bundle.isdisjoint(rows))
            bundles += [bundle & rows, bundle - rows] if is_cut else [bundle]
    return bundles


def _row(entry: int, claim: CitedClaim, context: SearchContext) -> _Row:
    subject, value = claim.subject.name, claim.value.text
    key = name_key(value, claim.version) if claim.value.type == "entity" else ""
    return _Row(
        (name_key(subject, claim.version), key),
        Words(heads(words(f"{subject} {value}"))),
        heads(words(key or value)),
        (entry, time_of(claim), context.passage_of(claim) if claim.span else -1),
    )


def _kind(claim: CitedClaim, reading: Reading) -> Hashable:
    """All but its value, source and time that decides whether a claim is found, and its worth."""
    manner = reading.state(claim), claim.negated, claim.value.type, bool(claim.span)
    return claim.subject.name, claim.version, *manner, claim.origin, claim.trust

"""The entities, predicates and speakers that a question names."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from claimledger.english.index_words import ROLES, STOP_WORDS, USER_ROLES
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.ledger.tables.definitions import all_in_force
from claimledger.ledger.tables.judgements import read_identities
from claimledger.ledger.textindex.features import SPOKEN
from claimledger.ledger.textindex.lookups import names_among
from claimledger.ledger.textindex.memo import MARKS, Memo
from claimledger.ledger.textindex.reader import Index, Mask
from claimledger.ledger.textindex.terms import label_term, words
from claimledger.retrieve.search.matches import heads
from claimledger.retrieve.search.query import Query

# Words of the question, each as the index term that all its forms share. See `matches.heads`.
Words = frozenset[int]


def named_entities(memo: Memo, query: Query) -> dict[str, Words]:
    """Map the key of each known name in the question to the words that name it.

    A name inside a longer known one is left out. A first-person question also names the user.
    """
    runs = list(query.runs(memo.prefix.version))
    selves = USER_ROLES if query.is_first_person else frozenset()
    known = names_among(memo, selves.union(*(run.keys for run in runs)))
    found = [run for run in runs if not known.isdisjoint(run.keys)]
    spans = {(run.start, run.end) for run in found}
    named = dict.fromkeys(sorted(known & selves), Words())
    for keys, text, start, end in found:
        if not any(s <= start and end <= e and e - s > end - start for s, e in spans):
            named |= {key: Words(heads(words(text))) for key in keys if key in known}
    return named


def with_aliases(memo: Memo, keys: Iterable[str]) -> dict[str, str]:
    """Map each of these name keys to itself, and each alias linked to one of them to that key."""
    return memo.one(_with_aliases, tuple(sorted(keys)), on=[MARKS])


def _with_aliases(memo: Memo, given: tuple[str, ...]) -> dict[str, str]:
    identities = read_identities(memo.prefix, given)
    linked = {alias: key for key in given for alias in identities.keys_with(key)}
    return linked | {key: key for key in given}


class Predicates:
    """Finds the predicates that a question asks for, by their keywords or words of their names."""

    def __init__(self, memo: Memo, query: Query) -> None:
        self._memo, self._said = memo, heads(query.words)
        self._words: dict[str, Words] = {}

    @cached_property
    def _keywords(self) -> dict[str, tuple[str, ...]]:
        return self._memo.one(_read_keywords, size=len)

    @cached_property
    def defined(self) -> set[str]:
        """The defined predicates that the question asks for."""
        named = self._memo.one(_by_word, size=len)
        return {it for word in self._said for it in named.get(word, ()) if self.words_for(it)}

    def words_for(self, predicate: str) -> Words:
        if predicate not in self._words:
            phrases = _phrases(predicate, self._keywords.get(predicate, ()))
            self._words[predicate] = Words().union(*filter(self._said.issuperset, phrases))
        return self._words[predicate]


def _read_keywords(memo: Memo) -> dict[str, tuple[str, ...]]:
    return {body.name: body.keywords for body in all_in_force(memo.prefix, PredicateBody)}


def _by_word(memo: Memo) -> dict[int, list[str]]:
    """For each word, the defined predicates that have it in a phrase."""
    found: dict[int, list[str]] = {}
    for name, keywords in memo.one(_read_keywords, size=len).items():
        for word in Words().union(*_phrases(name, keywords)):
            found.setdefault(word, []).append(name)
    return found


@lru_cache(maxsize=1 << 10)
def _phrases(predicate: str, keywords: tuple[str, ...]) -> tuple[Words, ...]:
    own = [[word] for word in words(predicate) if word not in STOP_WORDS]
    return tuple(Words(heads(phrase)) for phrase in (*own, *map(words, keywords)))


class Speakers(NamedTuple):
    """The `words` of a question that name speakers, and a mask of those speakers' `turns`."""

    words: frozenset[str]
    turns: Mask


@lru_cache(maxsize=1 << 12)
def speaker_term(word: str) -> int:
    return label_term("speaker word", word.removesuffix("'s"))


def named_speakers(index: Index, query: Query) -> Speakers:
    turns = np.zeros(index.size, np.bool_)
    if not index.flagged(SPOKEN).any():
        return Speakers(frozenset(), turns)
    # "User" is more often a word than a name.
    names = [word for word in query.telling if word not in ROLES and query.may_be_name(word)]
    hits = index.hits(list(map(speaker_term, names)))
    named = frozenset(word for word in names if len(hits[speaker_term(word)].ordinals))
    for word in named:
        turns[hits[speaker_term(word)].ordinals] = True
    return Speakers(named, turns)

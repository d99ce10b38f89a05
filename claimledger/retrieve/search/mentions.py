"""The titles, subjects and names that a question or a passage mentions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from claimledger.english.index_words import STOP_WORDS
from claimledger.ledger.textindex.features import COMMON_TOPIC, FIRST
from claimledger.ledger.textindex.reader import Index, Numbers
from claimledger.ledger.textindex.terms import PHRASE_STEP, word_term
from claimledger.ledger.textindex.topics import LONGEST_TOPIC, names_in, phrase_of
from claimledger.retrieve.search.query import Query
from claimledger.retrieve.search.routes.lexical import Matches
from claimledger.retrieve.search.scores import Scores

# How much the words of a name count again, in percent, in a passage that...
_ABOUT_IT = 200
_ABOUT_A_COMMON_WORD = 30
_HAS_IT_WHOLE = 50
# What a source's later passages get of what its first does.
LATER_PASSAGE = 70
# Each thing that a question names deserves a place, however short its name: the best passage
# about it closes so much of the gap to the best of all, unless it scores less than a fifth of that.
_CLOSES = 90
_FAINT = 20


class Mention(NamedTuple):
    """The passages at `ordinals` are about `words`, which are at `start` in a text."""

    words: Sequence[str]
    start: int
    ordinals: Numbers
    # It has a capital, or needs none.
    is_proper: bool


def mentions(index: Index, written: Sequence[str]) -> list[Mention]:
    """Every run of the words that is a passage's topic, but for those inside a longer one."""
    terms = np.fromiter(map(word_term, written), np.uint64)
    runs = [terms]
    for length in range(1, min(LONGEST_TOPIC, len(terms))):
        runs.append(runs[-1][:-1] * np.uint64(PHRASE_STEP) + terms[length:])
    firsts = np.cumsum([0, *map(len, runs)])
    found = []
    for place, ordinals in index.about(np.concatenate(runs).view(np.int64)):
        length = int(firsts.searchsorted(place, "right"))
        start = place - int(firsts[length - 1])
        named = written[start : start + length]
        telling = [word for word in named if word.casefold() not in STOP_WORDS]
        if not telling and (length < 2 or named[-1].islower()):
            continue
        is_proper = not all(word.islower() for word in telling or named)
        if not is_proper and (common := index.flagged(COMMON_TOPIC, ordinals)).any():
            ordinals, is_proper = ordinals[common], True
        found.append(Mention(named, start, ordinals, is_proper))
    return [each for each in found if not any(_is_within(each, other) for other in found)]


def _is_within(inner: Mention, outer: Mention) -> bool:
    slack = len(outer.words) - len(inner.words)
    is_inside = slack > 0 and 0 <= inner.start - outer.start <= slack
    return is_inside and outer.is_proper >= inner.is_proper


def favour_names(scores: Scores, index: Index, query: Query, matches: Matches) -> None:
    named = mentions(index, query.written)
    longer = {phrase_of(name): name for name in names_in(query.text) if len(name) > 1}
    if not named and not longer:
        return
    about, whole = np.zeros((2, index.size), np.int64)
    for words, _, ordinals, is_proper in named:
        percent = _ABOUT_IT if is_proper or not query.marks_names else _ABOUT_A_COMMON_WORD
        worth = matches.worth(words) * percent // 100
        each = np.where(index.flagged(FIRST, ordinals), worth, worth * LATER_PASSAGE // 100)
        about[ordinals] = np.maximum(about[ordinals], each)
    for term, (ordinals, _) in index.hits(longer).items():
        worth = matches.worth(longer[term]) * _HAS_IT_WHOLE // 100
        whole[ordinals] = np.maximum(whole[ordinals], worth)
    scores.add("names", about + whole)
    best = int(scores.total.max(initial=0))
    firsts = sorted({scores.ordered(each.ordinals)[0] for each in named if each.is_proper})
    own = scores.total[firsts]
    scores.add_at("names", firsts, (best - own) * (own * 100 > best * _FAINT) * _CLOSES // 100)

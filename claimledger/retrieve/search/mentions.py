"""The titles, subjects and names that a question or a passage mentions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from claimledger.english.index_words import STOP_WORDS
from claimledger.ledger.textindex.features import COMMON_TOPIC
from claimledger.ledger.textindex.reader import Index, Numbers
from claimledger.ledger.textindex.terms import PHRASE_STEP, word_term
from claimledger.ledger.textindex.topics import LONGEST_TOPIC


class Mention(NamedTuple):
    """A phrase in a text that is the topic, such as the title, of some passages.

    `start` is the index of its first word in the text, and `ordinals` are those passages.
    """

    words: Sequence[str]
    start: int
    ordinals: Numbers
    # Whether it counts as a name: it has a capital, or the topic is a common noun and needs none.
    is_proper: bool


def mentions(index: Index, written: Sequence[str]) -> list[Mention]:
    """The phrases in `written` that are some passage's topic, except those inside a longer one."""
    if not index.has_topics:
        return []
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

"""Decides whether the ledger has anything on a question. If it has not, the search abstains.

How much of a message the ledger knows says little: people add greetings, names and stories, and a
small ledger knows few words. So one shared word is enough, if it is not an everyday one.
"""

import re

import numpy as np

from claimledger.english.lexicon import words as listed
from claimledger.english.messages import EVERYDAY
from claimledger.english.questions import FILLERS
from claimledger.ledger.textindex.features import SPOKEN
from claimledger.ledger.textindex.reader import Index
from claimledger.ledger.textindex.topics import names_in
from claimledger.retrieve.search.matches import LIGHT, heads
from claimledger.retrieve.search.question import Question
from claimledger.retrieve.search.scores import Scores

_EVERYDAY = LIGHT | heads(EVERYDAY)
# The share of a question's words, in percent, that makes up for their all being everyday ones. It
# is lower if the best passage has more than one of them.
_ENOUGH, _ENOUGH_TOGETHER = 50, 33
# A name after a preposition says where or from whom, and is not what is asked about.
_IN_PASSING = re.compile(r"\b(?:at|from|in|near|on|to|via|with) (?:the )?(?:[A-Z][\w'’-]*+ ?)++")
_OPENING = re.compile(r"\W*([A-Z][^\W_]*)(?: ([^\W_]+))?")


def bears_on(question: Question, index: Index, scores: Scores, *, has_claims: bool) -> bool:
    """Whether a search should answer. `has_claims` means that the question led to a claim."""
    if _is_about_a_stranger(question, index, scores):
        return False
    matter = question.matches.weights.keys() - LIGHT
    known = matter - question.unknown
    if has_claims or known - _EVERYDAY - _incidental(question):
        return True
    together = int(np.count_nonzero(question.matches.gains_at(scores.best(1))))
    percent = _ENOUGH_TOGETHER if together > 1 else _ENOUGH
    return 100 * len(known) >= percent * len(matter)


def _incidental(question: Question) -> set[int]:
    """The words that a question on any subject may have: speakers, dates and small numbers."""
    figures = (word for word in question.query.telling if word.isdigit() and len(word) < 3)
    dates = (word for window in question.windows for word in window.words)
    return heads([*question.speakers.words, *dates, *figures])


def _is_about_a_stranger(question: Question, index: Index, scores: Scores) -> bool:
    """Whether it asks about a name that the ledger lacks, and would get what is said of another.

    Someone who writes of their own affairs names shops, towns and people only in passing.
    """
    if question.query.is_personal or not question.names_only_strangers:
        return False
    best = scores.best(1)
    if question.predicates.defined or not len(best) or np.any(index.flagged(SPOKEN, best)):
        return True
    if not names_in(_IN_PASSING.sub(" ", question.query.within_sentences)):
        return False
    [text] = index.texts(best.tolist())
    return _opens_with_a_name(text, question)


def _opens_with_a_name(text: str, question: Question) -> bool:
    """Whether a passage's first word seems to be a name, and not one that the question has."""
    opening = _OPENING.match(text)
    if not opening or not opening[2]:  # a heading of one word
        return False
    first = opening[1].casefold()
    if first in FILLERS or heads([first]) <= question.matches.weights.keys():
        return False
    # "Towels are" and "Saunas close", but not "Kelpworks is" or "Kelpworks launched".
    is_plural = (
        first.endswith("s") and opening[2].islower() and not opening[2].endswith(("s", "ed"))
    )
    return not (is_plural or first in listed("common_words") or first.endswith("ing"))

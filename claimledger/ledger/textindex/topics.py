"""The names in a passage, and what it is about. This decides stored bytes: see `vocabulary`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from claimledger.english.index_words import ARTICLES, AUXILIARIES, JOINERS, STOP_WORDS
from claimledger.ledger.textindex.terms import phrase_term, unaccented, word_term, words
from claimledger.model.characters import masked

Name = tuple[str, ...]

LONGEST_TOPIC = 12
_SHORT_SUBJECT = 4

_CAPITAL = "[A-ZÆÐØÞĐŁŒΑ-ΩА-Я]"
_WORD = rf"{_CAPITAL}[^\W_]*(?:['’][^\W_]+)*(?:(?<=\b{_CAPITAL})\.)?"
_JOINER = f" (?:(?:{'|'.join(JOINERS)}) )+"
_NAME = re.compile(rf"\b{_WORD}(?:(?:{_JOINER}|[ -]|- |(?<=\.)){_WORD})*")
_JOINT = re.compile(_JOINER)
_WITHIN_NAME = re.compile(r"[,.:] | & |-[a-z]+-")  # "Cork, Ireland", "Stoke-on-Trent"
_REMARK = re.compile(r"\s*\([^()]*\)$")
_SENTENCE_BREAK = re.compile(r"[a-z]{3}[.!?]\s+[A-Z]|\n")


class Topic(NamedTuple):
    """What a passage is about, as index terms.

    `term` is the term for its subject, or 0 if it has none. `is_common` says that the subject is
    not a proper name. `frame` is equal for two statements that differ only in their final phrase,
    as "Ann lives in York" and "Ann lives in Leeds" do.
    """

    term: int = 0
    is_common: bool = False
    frame: int = 0


def _plain(text: str) -> str:
    return unaccented(masked(text))


def names_in(text: str) -> list[Name]:
    """The names in a text: each run of capitalised words, as a tuple of case-folded words.

    A run with a joining word, such as "Bank of England", also gives its parts.
    """
    return [name for run in _NAME.findall(_plain(text)) for name in _names_of(run)]


def name_terms(text: str) -> list[int]:
    """The terms for a text's names of several words. A name of one word is found as that word."""
    runs = _NAME.findall(_plain(text))
    return [term for run in runs if not run.isalnum() for term in _terms_of(run)]


@lru_cache(maxsize=1 << 13)
def _names_of(run: str) -> tuple[Name, ...]:
    parts = _JOINT.split(run)
    named = (_trimmed(words(name)) for name in ([run, *parts] if len(parts) > 1 else parts))
    return tuple(tuple(name) for name in named if name)


@lru_cache(maxsize=1 << 12)
def _terms_of(run: str) -> tuple[int, ...]:
    return tuple(phrase_of(name) for name in _names_of(run) if len(name) > 1)


def title_topic(title: str) -> Topic:
    """A title's topic, without the remark that tells it from namesakes, as in "Seal (ship)"."""
    named = words(_REMARK.sub("", title))
    return Topic(phrase_of(named[1:] if len(named) > 1 and named[0] in ARTICLES else named))


def statement_of(text: str) -> Topic:
    """The topic of an untitled text, which is its subject.

    That is its first name or, if a verb such as "is" comes sooner, the few words before that verb.
    The topic is empty if neither is found.
    """
    text = _plain(text)
    said = words(text)
    names = [(found, _trimmed(words(found[0]))) for found in _NAME.finditer(text)]
    names = [(found, name) for found, name in names if name]
    verb = next((at for at, word in enumerate(said) if word in AUXILIARIES), len(said))
    if names and len(words(text[: names[0][0].start()])) <= verb:
        subject, is_common = names.pop(0)[1], False
    else:
        subject, is_common = _trimmed(said[:verb]), True
        if not subject or len(subject) > _SHORT_SUBJECT or verb == len(said):
            return Topic()
    if _SENTENCE_BREAK.search(text):
        return Topic(phrase_of(subject), is_common)
    return Topic(phrase_of(subject), is_common, _frame(text, [found for found, _ in names]))


def _frame(text: str, names: list[re.Match[str]]) -> int:
    """The term for a sentence without its final phrase: "Ann lives in" for "Ann lives in York".

    If it does not end with a name, it is cut after its last stop word.
    """
    if names and not words(text[names[-1].end() :]):
        start = names[-1].start()
        for earlier in reversed(names[:-1]):
            if _WITHIN_NAME.fullmatch(text, earlier.end(), start):
                start = earlier.start()
        opening = words(text[:start])
    else:
        opening = words(text)
        while opening and opening[-1] not in STOP_WORDS:
            opening.pop()
    return phrase_of([word for word in opening if word not in ARTICLES])


def _trimmed(name: list[str]) -> list[str]:
    """A name without its leading stop words, since a sentence's first word has a capital too."""
    first = next((at for at, word in enumerate(name) if word not in STOP_WORDS), len(name))
    return name[first:]


def phrase_of(named: Iterable[str]) -> int:
    """The term for a run of words."""
    return phrase_term(map(word_term, named))

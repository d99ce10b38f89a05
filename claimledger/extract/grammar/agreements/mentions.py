"""Finds where a sentence mentions an agreement: "this Agreement", "that certain Loan Agreement"."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.syntax.sentences import Sentence

_NOUNS = words("agreements")
# In lower case, the rest are as often something else: "this note", "a licence".
_PLAIN_NOUNS = frozenset(["agreement", "contract", "lease", "amendment", "addendum"])
_DETERMINERS = frozenset("this the a an certain such said its our their that".split())
_LINKS = frozenset(["and", "&", "-", "/"])
_OPENING_QUOTES = ('"', "“")
_NO_TITLE_WORDS = words("prepositions", "be", "modal_verbs", "determiners", "subordinators").union(
    "or whereas exhibit made dated hereby shall certain any said".split()
)
_SMALL_WORDS = frozenset("and of to for the".split())
_SIGNINGS = frozenset(["into", "signed", "executed"])
_SCALES = frozenset(["million", "billion"])
# The heading of an item in a filing, and no agreement's own title.
_ITEM = ["material", "definitive", "agreement"]
_MOST_WORDS = 12


class Mention(NamedTuple):
    """An agreement's `title` at a span, and the determiner before it, which may be empty.

    `amended` is the title after "to" in an amendment's. It `is_term` if it is being defined.
    """

    start: int
    end: int
    title: str
    determiner: str
    amended: str
    is_term: bool

    @property
    def key(self) -> str:
        return self.title.lower()

    @property
    def is_bare(self) -> bool:
        """Whether the title is only a noun, such as "Agreement"."""
        return " " not in self.title

    @property
    def is_amendment(self) -> bool:
        own = self.title.lower().partition(" to ")[0].split()
        return not words("amendments").isdisjoint(own)


def mentions(sentence: Sentence) -> Iterator[Mention]:
    texts, index = sentence.texts, 0
    lower = list(map(str.lower, texts))
    if _NOUNS.isdisjoint(lower):
        return
    while index < len(texts):
        is_noun = lower[index] in (_NOUNS if texts[index][0].isupper() else _PLAIN_NOUNS)
        following = lower[index + 1] if index + 1 < len(texts) else ""
        if not is_noun or (following in _NOUNS and texts[index + 1][0].isupper()):
            index += 1
            continue
        start, (end, amended) = _title_start(texts, index), _title_end(texts, index)
        is_term = start > 0 and texts[start - 1] in _OPENING_QUOTES
        before = lower[start - 1 - is_term] if start > is_term else ""
        if before not in _DETERMINERS and _has_article(texts, index):
            before = "a"
        is_modifier = (
            end < len(texts) and texts[end].istitle() and lower[end] not in _NO_TITLE_WORDS
        )
        if not is_modifier and lower[start:end] != _ITEM:
            yield Mention(
                sentence.starts[start],
                sentence.ends[end - 1],
                _title(sentence, start, end),
                before if before in _DETERMINERS else "",
                _title(sentence, amended, end) if amended else "",
                is_term,
            )
        index = end


def _is_title_word(text: str) -> bool:
    return text[0].isupper() and text.lower() not in _NO_TITLE_WORDS


def _has_article(texts: list[str], noun: int) -> bool:
    """Whether "a" leads up to the noun, as in "entered into a five-year, $5 million term lease"."""
    for at in range(noun - 1, max(1, noun - _MOST_WORDS) - 1, -1):
        if texts[at] in ("a", "an"):
            return texts[at - 1] in _SIGNINGS
        if texts[at] in _NO_TITLE_WORDS or texts[at] in "()":
            break
    return False


def _title_start(texts: list[str], noun: int) -> int:
    start = noun
    while start > max(0, noun - _MOST_WORDS):
        before = texts[start - 1]
        is_link = before.lower() in _LINKS and start > 1 and _is_title_word(texts[start - 2])
        # In "a supply agreement", only the article shows where the title starts.
        is_plain = texts[noun].islower() and before.isalpha() and before not in _NO_TITLE_WORDS
        near = (it.lower() for it in texts[max(0, noun - 4) : start - 1])
        is_plain &= not _DETERMINERS.isdisjoint(near) or (
            _has_article(texts, noun) and texts[start - 2] != "-" and before not in _SCALES
        )
        is_other = is_link and texts[start - 2].lower() in _NOUNS - {"note", "license", "guaranty"}
        if (
            is_other
            or before.lower() in _DETERMINERS
            or not (_is_title_word(before) or is_link or is_plain)
        ):
            break
        start -= 1
    return start + (texts[start].lower() in _LINKS)


def _title_end(texts: list[str], noun: int) -> tuple[int, int]:
    """The end of a title, and where that of the agreement which it amends starts, or 0."""
    lower = [text.lower() for text in texts[noun : noun + 2 * _MOST_WORDS]] + [""] * 5
    end = 1
    if lower[1] in ("no", "no.", "number", "#"):
        end = 2 + (lower[2] == ".")
        end = end + 1 if lower[end][:1].isalnum() else 1
    if lower[end : end + 3] == ["and", "plan", "of"]:
        return noun + end + 4, 0
    if lower[0] in words("amendments") and lower[end] == "to":
        start = end + 1 + (lower[end + 1] == "the")
        for at in range(start, min(start + _MOST_WORDS, len(texts) - noun)):
            if lower[at] in _NOUNS and lower[at + 1] not in _NOUNS:
                return _title_end(texts, noun + at)[0], noun + start
            if not (_is_title_word(texts[noun + at]) or lower[at] in _LINKS):
                break
    if lower[end] in ("for", "of") and texts[noun][0].isupper():
        stop = at = noun + end
        while at < min(len(texts), noun + _MOST_WORDS) and texts[at].lower() not in _DETERMINERS - {
            "the"
        }:
            if _is_title_word(texts[at]):
                stop = at + 1
            elif texts[at].lower() not in _SMALL_WORDS - {"to", "and"}:
                break
            at += 1
        return stop, 0
    return noun + end, 0


def _title(sentence: Sentence, start: int, end: int) -> str:
    """A title with a capital to each word, however it was written."""
    last = min(end, len(sentence.ends)) - 1
    written = sentence.between(sentence.starts[start], sentence.ends[last]).split()
    is_shouted = all(not word.islower() and not word.istitle() for word in written)
    cased = [
        word.lower() if word.lower() in _SMALL_WORDS
        else word.title() if is_shouted or word.islower()
        else word
        for word in written
    ]  # fmt: skip
    return " ".join(cased)

"""How text is cut into passages and terms. This decides stored bytes: see `vocabulary`."""

import threading
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b

import Stemmer

from claimledger import lazy
from claimledger.model.characters import masked
from claimledger.model.sources import FRONT_MATTER

PASSAGE_LENGTH = 700
PHRASE_STEP = 0x9E3779B97F4A7C15
_TERM_LENGTH = 64

# Scripts written without spaces: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003fffd"
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"  # with Indic vowel signs
_WORD = lazy.pattern(rf"(?P<unspaced>[{UNSPACED}]+)|{_LETTER}+(?:'{_LETTER}+)*")
# The same words, found faster, where the text has none of those scripts.
_COMPLEX = lazy.pattern(f"[{UNSPACED}\u0900-\u0dff]")
_SIMPLE_WORD = lazy.pattern(r"[^\W_]+(?:'[^\W_]+)*")
_ACCENTS = lazy.pattern("[\u0300-\u036f]")
_NOT_SPACE = lazy.pattern(r"\S")
# Where to cut, best first: a paragraph, a sentence, a line, a word.
_BREAKS = [
    lazy.pattern(pattern)
    for pattern in (
        r"\n\s*\n",
        r"(?<!\b[A-Z])(?<!\b[DM][rs])[.!?][\"”’)]*\s|[。！？]",
        r"\n",
        r"\s",
    )
]

_thread = threading.local()


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    # Those scripts are known by their ranges, so even their newest letters read alike everywhere.
    parted = unicodedata.normalize("NFKD", masked(text, _COMPLEX.match).replace("’", "'"))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", parted))


def written_words(text: str) -> list[str]:
    """Split text into words, keeping case but not accents.

    A script without spaces gives each character, and each pair of neighbouring characters.
    """
    plain = unaccented(text)
    if not _COMPLEX.search(plain):
        return _SIMPLE_WORD.findall(plain)
    found = []
    for word in _WORD.finditer(plain):
        if run := word["unspaced"]:
            found += [*run, *(run[i : i + 2] for i in range(len(run) - 1))]
        else:
            found.append(word[0])
    return found


def words(text: str) -> list[str]:
    """The words as the index takes them, before stemming: case-folded and without accents."""
    return written_words(unaccented(text).casefold())


def stem(word: str) -> str:
    if not hasattr(_thread, "stemmer"):  # a stemmer must not be shared between threads
        _thread.stemmer = Stemmer.Stemmer("english", 0)
    stemmed: str = _thread.stemmer.stemWord(word.casefold()[:_TERM_LENGTH])
    return stemmed


def stems(plain_words: Iterable[str]) -> list[str]:
    return list(map(stem, plain_words))


def label_term(kind: str, label: object) -> int:
    """Hash a label to a 64-bit index term. `kind` keeps the thread "x" apart from the word "x"."""
    return int.from_bytes(blake2b(f"{kind}:{label}".encode(), digest_size=8).digest())


def tag_term(name: str, value: str) -> int:
    return label_term("tag", f"{name}\0{value}")


@lru_cache(maxsize=1 << 17)
def word_term(word: str) -> int:
    return label_term("word", stem(word))


def phrase_term(terms: Iterable[int]) -> int:
    """Combine the terms of consecutive words into one term. A single word keeps its own term.

    The hash rolls, so that every run of a text's words is cheap to try.
    """
    phrase = 0
    for term in terms:
        phrase = (phrase * PHRASE_STEP + term) % 2**64
    return phrase


def passage_spans(text: str) -> Iterator[tuple[int, int]]:
    """Cut a text into passages of at most `PASSAGE_LENGTH`, and yield each one's (start, end).

    They cover all but the white space between them, and start after any front matter, unless that
    is all there is.
    """
    text = masked(text)
    front = FRONT_MATTER.match(text)
    cursor = front.end() if front and _NOT_SPACE.search(text, front.end()) else 0
    while first := _NOT_SPACE.search(text, cursor):
        start = first.start()
        cursor = _cut(text, start)
        yield start, start + len(text[start:cursor].rstrip())


def _cut(text: str, start: int) -> int:
    """Where the passage that begins at `start` ends: at the best break that is in reach."""
    limit = start + PASSAGE_LENGTH
    if limit >= len(text):
        return len(text)
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(text, start + PASSAGE_LENGTH // 3, limit)):
            return breaks[-1].end()
    return limit

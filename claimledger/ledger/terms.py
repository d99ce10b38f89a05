"""How text is cut into passages and terms. A change here needs a migration that rebuilds."""

import re
import threading
import unicodedata
from collections.abc import Iterator

import Stemmer

from claimledger.algebra.sources import FRONT_MATTER

PASSAGE_LENGTH = 700
_TERM_LENGTH = 64

# Scripts written without spaces: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0002fa1f"
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"  # with Indic vowel signs
_WORD = re.compile(rf"(?P<unspaced>[{UNSPACED}]+)|{_LETTER}+(?:'{_LETTER}+)*")
_ACCENTS = re.compile("[\u0300-\u036f]")
_NOT_SPACE = re.compile(r"\S")
# Where to cut, best first: a paragraph, a sentence, a line, a word.
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"\n\s*\n",
        r"(?<!\b[A-Z])(?<!\b[DM][rs])[.!?][\"”’)]*\s|[。！？]",
        r"\n",
        r"\s",
    )
]

_thread = threading.local()


def words(text: str) -> list[str]:
    """The words, without case or accents. Unspaced script gives its characters and their pairs."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")).casefold())
    found = []
    for word in _WORD.finditer(unicodedata.normalize("NFC", plain)):
        if run := word["unspaced"]:
            found += [*run, *(run[i : i + 2] for i in range(len(run) - 1))]
        else:
            found.append(word[0][:_TERM_LENGTH])
    return found


def stems(plain_words: list[str]) -> list[str]:
    if not hasattr(_thread, "stemmer"):  # a stemmer must not be shared between threads
        _thread.stemmer = Stemmer.Stemmer("english")
    stemmed: list[str] = _thread.stemmer.stemWords(plain_words)
    return stemmed


def passage_spans(text: str) -> Iterator[tuple[int, int]]:
    """Spans of at most `PASSAGE_LENGTH` that cover all but the white space between them.

    They start after any front matter, unless that is all there is.
    """
    front = FRONT_MATTER.match(text)
    cursor = front.end() if front and _NOT_SPACE.search(text, front.end()) else 0
    while first := _NOT_SPACE.search(text, cursor):
        start = first.start()
        cursor = _cut(text, start)
        yield start, start + len(text[start:cursor].rstrip())


def _cut(text: str, start: int) -> int:
    limit = start + PASSAGE_LENGTH
    if limit >= len(text):
        return len(text)
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(text, start + PASSAGE_LENGTH // 3, limit)):
            return breaks[-1].end()
    return limit

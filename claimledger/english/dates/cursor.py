"""The date parser's cursor over a run of tokens, with methods to read words and numbers.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

import re
from collections.abc import Callable, Container, Mapping
from datetime import date
from itertools import accumulate
from typing import Generic, TypeVar

from claimledger.english.dates.words import CARDINALS, ORDINALS

_T = TypeVar("_T")

_TOKEN = re.compile(
    r"""( [a-z]+
        | \d{1,4} (?: -\d\d?- | /\d\d?/ | \.\d\d?\. ) \d{1,4} (?!\d)
        | \d\d? (?: \ [/.-]\ \d\d?\ [/.-]\  | \.\ \d\d?\.\  ) \d{4} (?!\d)
        | \d\d? / \d\d? (?![\d/])
        | \d+ (?: :\d\d )+ | \d{1,3} (?: ,\d{3} )+ (?!\d)  # a clock and an amount stay whole
        | \d+ (?: (?: st|nd|rd|th|'?s ) (?![a-z]) )?
        | 's (?![a-z])
        | \S )""",
    re.VERBOSE | re.ASCII,
)
_DASHES = "‐‑‒–—−"
_PLAIN = str.maketrans(
    f"ABCDEFGHIJKLMNOPQRSTUVWXYZ’‘\u00a0\u2009\u202f{_DASHES}",
    f"abcdefghijklmnopqrstuvwxyz''   {'-' * len(_DASHES)}",
)
_LOOK_AHEAD = [""] * 4
_SUFFIXES = ("st", "nd", "rd", "th")
YEARS = range(1000, 2100)


class Phrases(Generic[_T]):
    """A table from phrases to meanings, indexed by first token for `Cursor.phrase` to search."""

    def __init__(self, meanings: Mapping[str, _T]) -> None:
        self.starting: dict[str, list[tuple[list[str], _T]]] = {}
        for phrase in sorted(meanings, key=len, reverse=True):
            tokens = _TOKEN.findall(phrase)
            self.starting.setdefault(tokens[0], []).append((tokens, meanings[phrase]))


class Cursor:
    """A run of text as tokens, and the index `at` of the next one to read.

    The methods move past what they read, and stay put if they read nothing.
    """

    def __init__(self, text: str, today: date, day_first: bool | None) -> None:
        self.text, self.today, self.day_first = text, today, day_first
        # Gaps and tokens in turn. Nothing here changes the text's length.
        self._pieces = _TOKEN.split(text.lower() if text.isascii() else text.translate(_PLAIN))
        self.words = self._pieces[1::2]
        self.length = len(self.words)
        self.words += _LOOK_AHEAD
        self.at = 0
        self.preposition = ""
        self.depth = 0
        self._ends = list(accumulate(map(len, self._pieces)))

    @property
    def word(self) -> str:
        return self.words[self.at]

    def start_of(self, index: int) -> int:
        return self._ends[2 * index]

    def end_of(self, index: int) -> int:
        return self._ends[2 * index + 1]

    def written(self, index: int) -> str:
        return self.text[self.start_of(index) : self.end_of(index)]

    def touches(self, index: int) -> bool:
        """Whether the token at `index` follows the previous token with no space between."""
        return 0 < index < self.length and not self._pieces[2 * index]

    def take(self, *words: str) -> bool:
        """Move past the next token if it is one of `words`, and say whether it was."""
        found = self.words[self.at] in words
        self.at += found
        return found

    def one_of(self, meanings: Mapping[str, _T]) -> _T | None:
        """Read one token that is a key of `meanings`, and return its meaning."""
        meaning = meanings.get(self.words[self.at])
        self.at += meaning is not None
        return meaning

    def phrase(self, phrases: Phrases[_T]) -> _T | None:
        """Read the longest of the `phrases` that starts here, and return its meaning."""
        at = self.at
        for tokens, meaning in phrases.starting.get(self.words[at], ()):
            if self.words[at : at + len(tokens)] == tokens:
                self.at += len(tokens)
                return meaning
        return None

    def attempt(self, form: "Callable[[Cursor], _T | None]") -> _T | None:
        """Call the parser `form` and return its result. If that is None, put the cursor back."""
        at = self.at
        found = form(self)
        if found is None:
            self.at = at
        return found

    def digits(self, allowed: Container[int], *widths: int) -> int | None:
        """Read a number in figures, if it is in `allowed` and its length is one of `widths`."""
        word = self.words[self.at]
        if len(word) in widths and word.isdecimal() and int(word) in allowed:
            self.at += 1
            return int(word)
        return None

    def cardinal(self) -> int | None:
        """Read a number of up to three digits, or one below a hundred in words."""
        if self.word in CARDINALS:
            return self._spelled(CARDINALS)
        return self.digits(range(1000), 1, 2, 3)

    def ordinal(self) -> int | None:
        word = self.words[self.at]
        if word[-2:] in _SUFFIXES and len(word) <= 4 and word[:-2].isdecimal():
            self.at += 1
            return int(word[:-2])
        return self._spelled(ORDINALS)

    def _spelled(self, last_words: Mapping[str, int]) -> int | None:
        tens = CARDINALS.get(self.words[self.at], 0)
        if tens >= 20:
            index = self.at + 1 + (self.words[self.at + 1] == "-")
            if (ones := last_words.get(self.words[index], 10)) < 10:
                self.at = index + 1
                return tens + ones
        return self.one_of(last_words)

    def year(self) -> int | None:
        if self.words[self.at] in CARDINALS:
            return self.attempt(Cursor._spelled_year)
        return self.digits(YEARS, 4)

    def _spelled_year(self) -> int | None:
        first = self.one_of(CARDINALS) or 0
        if (first == 2 and self.take("thousand")) or (first > 10 and self.take("hundred")):
            self.at += self.word == "and" and self.words[self.at + 1] in CARDINALS
            year = first * (1000 if first == 2 else 100) + (self._spelled(CARDINALS) or 0)
            return year if year in YEARS else None
        least = 1 if self.take("oh") else 10
        rest = self._spelled(CARDINALS) or 0
        return 100 * first + rest if 15 <= first <= 20 and rest >= least else None

"""Decides whether a line goes on in the next, as in hard-wrapped text and PDFs, or stands alone."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from statistics import median_low
from string import ascii_uppercase

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite
from claimledger.extract.grammar.enumerators import ENUMERATOR
from claimledger.extract.grammar.names.legal_forms import closes_name, is_form
from claimledger.extract.grammar.names.name_kinds import GIVEN, PEOPLE, read_name
from claimledger.extract.kinds import PERSON, PLACE
from claimledger.extract.regexes import regex
from claimledger.model.names import HONORIFICS

# The colon of "Corporation (Nasdaq: WEXO)" is in brackets, and ends no label.
LABEL = regex(r" *+(?![^:(]{0,40}\([^):]{0,40}:)([^\W\d_][\w. '/()-]{0,40}?) *: +(?=\S)")
# Words that, with a capital, can only be starting a sentence.
STARTERS = words("determiners", "prepositions", "joiners", "subordinators", "openers").union(
    "i he she it we they you my his her its there".split()
)
# A list of "A. Roe" and "B. Lund" has no sentences.
_LETTER = regex(r" *([A-Z])\. +(?=(?:\S+ +){4})")
PAGE_NUMBER = regex(r" *(?:-? ?[0-9]{1,3} ?-?|(?i:page) [0-9]{1,3}(?: of [0-9]{1,3})?) *")
_UNFINISHED = words("prepositions", "joiners", "determiners", "be")
_FINISHED = regex(r"""(?:[.:;!?]["”')\]]*|[;,] (?:and|or)) *\Z""")
_BEFORE_A_NAME = GIVEN | PEOPLE | words("styles") | HONORIFICS.keys()
_INSIDE_A_NAME = PEOPLE | words(
    "firm_words", "school_words", "body_words", "place_words", "paper_words", "suffixes", "grades"
).union(words("office_modifiers"), ["company", "corporation"])
_NARROWEST = 48
_MOST_NAME_WORDS = 6


class Wrapping:
    """How one text is wrapped. Its width is that of the lines that break off in mid-sentence."""

    def __init__(self, lines: Sequence[str]) -> None:
        widths = [
            len(line.rstrip())
            for line, following in pairwise(lines)
            if len(line) >= _NARROWEST
            and following.lstrip()[:1].islower()
            and not _FINISHED.search(line[-12:])
        ]
        self._width = median_low(widths) if widths else None
        letters = {found[1] for found in map(_LETTER.match, lines) if found}
        self._letters = set(takewhile(letters.__contains__, ascii_uppercase))

    def number_of(self, line: str) -> re.Match[str] | None:
        """The number or letter with which a line opens a clause.

        "B." is one only in a text whose lines have "A." and "B.". Otherwise it is an initial.
        """
        letter = _LETTER.match(line)
        if letter and letter[1] in self._letters and len(self._letters) > 1:
            return letter
        return ENUMERATOR.match(line)

    def is_open(self, line: str) -> bool:
        """Whether a line plainly stops in mid-sentence."""
        is_full = len(line.rstrip()) >= _NARROWEST
        last = line.split()[-1]
        return not _FINISHED.search(line.rstrip()[-12:]) and (is_full or last in _UNFINISHED)

    def goes_on(self, line: str, following: str) -> bool:
        """Whether a line goes on in the one directly below it."""
        left, right = line.split()[-_MOST_NAME_WORDS:], following.split()[:_MOST_NAME_WORDS]
        last, first = left[-1], right[0]
        if LABEL.match(following):
            return first[0].islower() and self._is_full(line) and self.is_open(line)
        if first[0].islower() or last in _UNFINISHED:
            return True
        if len(line) < _NARROWEST:
            return False
        if first.lower() in STARTERS:
            return last.endswith(",") or (last.isupper() and first.isupper() and len(first) > 1)
        return not self._parts_names(left, right, self._is_full(line))

    def goes_on_after_gap(self, line: str, following: str) -> bool:
        """Whether a line goes on after blank lines, as at the end of a page."""
        is_full = len(line.rstrip()) >= _NARROWEST
        if not (is_full and self.is_open(line)) or LABEL.match(following):
            return False
        is_lower = following.lstrip()[0].islower()
        last = line.split()[-1]
        return (is_lower and (self._width is not None or last in _UNFINISHED)) or last in (
            "the",
            "of",
        )

    def _is_full(self, line: str) -> bool:
        return self._width is not None and 0.7 <= len(line.rstrip()) / self._width <= 1.4

    @staticmethod
    def _parts_names(left: list[str], right: list[str], is_full: bool) -> bool:
        """Whether one name ends a line and another opens the next, and they are not one name."""
        ending = list(takewhile(lambda word: word[0].isupper(), reversed(left)))[::-1]
        opening = list(takewhile(lambda word: word[0].isupper(), right))
        if not (ending and opening and ending[-1][-1].isalpha()) or is_form(opening[0].rstrip(",")):
            return False
        last, first = ending[-1].lower(), opening[0].lower().rstrip(",.")
        is_surname = len(ending) > 1 and ending[-2].lower() in GIVEN and len(opening) > 1
        if (last in _BEFORE_A_NAME and not is_surname) or first in _INSIDE_A_NAME:
            return False
        after = "".join(right[len(opening) : len(opening) + 1])
        opens_clause = is_finite(after)
        kinds = read_name(" ".join(ending[-2:]))[0]
        is_whole = closes_name(ending) or kinds in (PERSON, PLACE)
        is_someone = first in GIVEN or first in HONORIFICS
        if is_whole and (is_someone or (opens_clause and len(opening) > 1)):
            return True
        return not is_full and opens_clause and (is_someone or len(opening) > 1 or is_whole)

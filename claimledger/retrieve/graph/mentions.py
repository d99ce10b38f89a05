"""The names in a corpus, found by their capitals. They only group text, and make no claim.

No list of names is used: the corpus itself shows which capitals merely start a sentence.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from claimledger.model.names import HONORIFICS, is_name
from claimledger.model.time import MONTHS

_WORD = re.compile(r"(?:[^\W\d_]\.)+|\w+(?:(?:-|['’](?!s\b))\w+)*|&")
_ENDS_SENTENCE = re.compile(r"[.!?:\n|•]")
# Four digits are taken for a year only after a word that dates: "1500 metres" is none.
_YEAR = re.compile(
    rf"\b(?:in|since|until|from|an?(?= (?:19|20))|(?:{'|'.join(MONTHS)})(?: \d\d?)?,?)"
    r" (1\d{3}|20\d\d)\b",
    re.IGNORECASE,
)
JOINERS = frozenset("& of de del della der di du da la le van von zu al el bin ibn".split())
_DAYS = "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat"
COMMON = frozenset(
    """
    a about after again all also although am an and any are as at be because been before being
    between both but by can could did do does during each for from had has have he her here hers him
    his how however i if in into is it its just me more most my no not now of oh ok on once one only
    or other our out over s she should since so some such than thanks that the their them then there
    these they this those though through to too under until up us very was we were what when where
    which while who whom whose why will with would yes you your
    """.split()
)
_GREETINGS = "bye cheers congrats dear hello hey hi sorry thank well wow yeah".split()
# "CEO of Kelpworks" names Kelpworks, though "Bank of Ireland" does not name Ireland.
_OFFICES = frozenset(
    """
    ceo cfo coo cto chair chairman chairperson chairwoman director founder head manager owner
    president secretary
    """.split()
)
_NO_NAMES = COMMON.union(_GREETINGS, MONTHS, _DAYS.split(), HONORIFICS, _OFFICES)


class Word(NamedTuple):
    text: str
    # Whether only a space separates it from the word before.
    follows: bool
    opens_sentence: bool


def words_of(text: str) -> list[Word]:
    found, cursor, before = [], 0, ""
    for word in _WORD.finditer(text):
        gap = text[cursor : word.start()]
        if before.lower() in HONORIFICS or before == "St":
            gap = gap.removeprefix(".")
        opens = not cursor or (gap != " " and bool(_ENDS_SENTENCE.search(gap)))
        found.append(Word(word[0], gap == " ", opens))
        cursor, before = word.end(), word[0]
    return found


def years_in(text: str) -> list[str]:
    return _YEAR.findall(text)


def is_named_title(title: str, text: str) -> bool:
    """Whether a source's title is the name of what the source is about.

    "Welcome letter" is not: it only says what kind of source this is.
    """
    is_capitalised = all(word in COMMON | JOINERS for word in title.split() if word.islower())
    # In a sentence, and not just as the heading.
    rests = (line.replace(title, "") for line in text.splitlines() if title in line)
    is_used = any(len(_WORD.findall(rest)) > 1 for rest in rests)
    return is_name(title) and ((is_capitalised and " " in title) or is_used)


class Casing:
    """Finds names by their capitals, from how the corpus writes each word in mid-sentence."""

    def __init__(self, passages: Iterable[list[Word]]) -> None:
        self._written: Counter[str] = Counter()
        self._after_a: Counter[str] = Counter()
        for words in passages:
            self._written.update(word.text for word in words if not word.opens_sentence)
            self._after_a.update(
                word.text
                for before, word in pairwise(words)
                if before.text in ("a", "an") and word.follows
            )

    def is_adjective(self, name: str) -> bool:
        """Whether the name often follows "a" or "an", like "Indian" in "an Indian film"."""
        return self._after_a[name] >= 3 and 8 * self._after_a[name] >= self._written[name]

    def is_fragment(self, name: str, times_alone: int) -> bool:
        """Whether the name, like "Jean" or "La", is nearly always part of a longer one.

        Such a word is no reason to group two passages.
        """
        is_short = len(name) < 3 and not name.isupper()
        return " " not in name and (is_short or 4 * times_alone < self._written[name] - 8)

    def names_in(self, words: list[Word]) -> Iterator[str]:
        run: list[Word] = []
        for word in (*words, Word(".", False, True)):
            is_capital = word.text[0].isupper()
            if run and not (word.follows and (is_capital or word.text in JOINERS)):
                yield from self._name(run)
                run = []
            if is_capital or run:
                run.append(word)

    def _name(self, run: list[Word]) -> Iterator[str]:
        while run[-1].text in JOINERS or (len(run) > 1 and run[-1].text.lower() in MONTHS):
            run.pop()
        if len(run) > 2 and run[0].text.lower() in _OFFICES and run[1].text == "of":
            del run[:2]
        while run and (not run[0].text[0].isupper() or self._is_plain(run[0], len(run) == 1)):
            del run[0]
        name = " ".join(word.text for word in run)
        if len(name.rstrip(".")) > 1 and is_name(name):
            yield name

    def _is_plain(self, word: Word, is_alone: bool) -> bool:
        lower = word.text.lower()
        if is_alone:
            is_rare = self._written[word.text] <= self._written[lower]
            return re.split("['’]", lower)[0] in _NO_NAMES or is_rare
        is_rare = 4 * self._written[word.text] < self._written[lower]
        return word.opens_sentence and (lower in COMMON or lower in _GREETINGS or is_rare)

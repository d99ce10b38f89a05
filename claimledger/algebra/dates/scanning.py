"""Finds the few runs of words in a text that could hold a date, so that the rest costs little."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from claimledger.algebra.dates import words
from claimledger.algebra.dates.holidays import HOLIDAYS
from claimledger.algebra.time import MONTHS


def _split(*tables: Iterable[str]) -> set[str]:
    return {word for table in tables for phrase in table for word in re.findall("[a-z]+", phrase)}


def _trie(choices: Iterable[str]) -> str:
    """A pattern that tries each letter once, where a plain list would try each word."""
    ordered = sorted(choices)
    branches = [
        letter + _trie(word[1:] for word in group)
        for letter, group in groupby(filter(None, ordered), key=lambda word: word[0])
    ]
    if not branches or (len(branches) == 1 and ordered[0]):
        return "".join(branches)
    return f"(?:{'|'.join(branches)}){'' if ordered[0] else '?'}"


# Every date has one of these, or digits in one of the shapes below.
_ANCHORS = {
    *MONTHS,
    *words.WEEKDAYS,
    *(f"{day}s" for day in words.WEEKDAYS if day.endswith("day")),
    *words.SEASONS,
    *words.DECADES,
    *words.TO_DATE,
    *(re.findall("[a-z]+", phrase)[-1] for phrase in (*words.UNITS, *words.NAMED_DAYS, *HOLIDAYS)),
    *"weekend workweek fy fiscal eoy eoq eom eow ad bc bce ce thousand nineteen half".split(),
} - {"s"}
_OPENERS = _split(
    (phrase.split()[0] for phrase in (*words.PREPOSITIONS, *words.PARTS, *words.UNITS, *HOLIDAYS)),
    words.CARDINALS,
    words.ORDINALS,
    words.ROUGH_COUNTS,
    words.STEPS,
    words.ABOUT,
    words.FISCAL,
    words.WEEK_PARTS,
    words.BOUNDS,
    "the rest remainder final within period".split(),
) - {"of", "s", "to"}
_CLOSERS = _ANCHORS | _split(
    words.CARDINALS,
    words.ORDINALS,
    words.AWAY,
    words.TERMS,
    "time present now date current next last end far hundred q h w s d c of".split(),
)
_LINKS = _split(
    words.PREPOSITIONS,
    words.PARTS,
    words.UNITS,
    words.ENDING,
    words.AWAY_FROM,
    words.RANGE_LINKS,
    words.OWNERS,
    words.ENDINGS,
    words.TERMS,
    HOLIDAYS,
    "and or oh so b".split(),
)

# The patterns see a text in which letters are small, digits are 0, and all else but / is a space.
_FOLD = bytes(
    ord("0" if letter.isdigit() else letter.lower() if letter.isalpha() or letter == "/" else " ")
    for letter in (chr(code) if code < 128 else " " for code in range(256))
)
_SHAPES = r"0(?:000(?:0000|s)?(?!0)|0?(?:/0| 00? 00|(?:st|nd|rd|th|s)\b|[qh](?![a-z])))|[qh]0(?!0)"
_WORD_END = "(?![a-z])"
# A number may run into a month, as in 4May, or into a clock time, as in 2025-03-04T09:00.
_NUMBER = (
    rf"0{{1,8}}(?!0)(?:st|nd|rd|th|s)?(?:{_WORD_END}|(?=t00|{_trie({*MONTHS, 'q', 'h', 'fy'})}))"
)
_INNER = rf"(?:{_trie((_OPENERS | _LINKS) - _CLOSERS)}[ /]{{1,4}}){{0,4}}"
_MORE = rf"(?:[ /]{{0,4}}{_INNER}(?:{_NUMBER}|{_trie(_CLOSERS)}{_WORD_END})){{0,32}}"
_ANCHORED = re.compile(
    rf" (?:{_SHAPES}|{_trie(_ANCHORS)}{_WORD_END}|00?{_trie(MONTHS)}{_WORD_END}){_MORE}".encode()
)
_CONTINUED = re.compile(_MORE.encode())
# Whether a date can start with each word that may stand before an anchor.
_CAN_OPEN = {word.encode(): word in _OPENERS for word in _LINKS | _OPENERS | {""}}
_CAN_OPEN |= dict.fromkeys([b"0", b"00", b"000"], True)
_REACH = 48
# The most words that one match takes are longer than this.
_SHORT = 32


def runs(text: str) -> Iterator[tuple[int, int]]:
    # With the space in front, the place of a word's space here is the word's place in `text`.
    folded = b" " + text.encode("ascii", "replace").translate(_FOLD)
    done = 0
    while found := _ANCHORED.search(folded, done):
        start, end = found.span()
        place = start
        # The first piece may be the tail of a longer word.
        for word in folded[max(done, start - _REACH) : start].split(b" ")[:0:-1]:
            can_open = _CAN_OPEN.get(word)
            if can_open is None:
                break
            place -= len(word) + 1
            if can_open:
                start = place
        while end - start > _SHORT and (more := _CONTINUED.match(folded, end)) and more[0]:
            end = more.end()
        # The apostrophe of '90s is part of it.
        yield start - (text[start - 1 : start] in ("'", "’")), end - 1
        done = end

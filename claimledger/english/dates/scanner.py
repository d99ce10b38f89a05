"""Finds the few runs of words in a text that could hold a date, so that only they are parsed.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from claimledger.english.dates import words
from claimledger.english.dates.holidays import HOLIDAYS
from claimledger.model.time import MONTHS


def _split(*tables: Iterable[str]) -> set[str]:
    return {word for table in tables for phrase in table for word in re.findall("[a-z]+", phrase)}


def _trie(choices: Iterable[str]) -> str:
    """A regular expression for any of `choices`, with common prefixes factored out for speed."""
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
    "the rest remainder remaining final within period now".split(),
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


def _folded(character: str) -> str:
    """Simplify a character for the scanner's patterns: letters to lower case, and digits to 0.

    "/", "," and ";" are kept. Anything else, or anything outside ASCII, becomes a space.
    """
    if character.isascii() and character.isalnum():
        return "0" if character.isdigit() else character.lower()
    return character if character in "/,;" else " "


_FOLD = "".join(_folded(chr(code)) for code in range(256)).encode()
_WORD_END = "(?![a-z])"
_SHAPES = [
    "0(?:000(?:0000|s)?(?!0)"  # a year, a decade or 20250304
    "|0?(?:/0| / 0| 00? 00|  00?  0000"  # a date in figures
    rf"|(?:st|nd|rd|th|s)\b|(?:[qh]|/?{_trie(MONTHS)}){_WORD_END}))",
    "[qh]0(?!0)",
    _trie(_ANCHORS) + _WORD_END,
]
# A number may run into a month, as in 4May, or into a clock time, as in 2025-03-04T09:00.
_RUNS_INTO = _trie({*MONTHS, "q", "h", "fy", "t00"})
_NUMBER = f"0{{1,8}}(?!0)(?:st|nd|rd|th|s)?(?:{_WORD_END}|(?={_RUNS_INTO}))"
# Few words can carry on a date that has reached its year, and none can after a comma.
_AFTER_A_YEAR = _trie(
    _split(words.RANGE_LINKS, words.TERMS, words.FISCAL, words.PRESENT, words.PARTS, MONTHS)
    - {"in", "of", "the"}
    | {*"0 s and q h w c ad a b bc bce ce weekend today first second third fourth".split()}
    | {*words.SEASONS, *words.WEEKDAYS}
)
_GAP = f"(?:(?<!0000)[ /,]{{0,4}}|[ /]{{0,4}}(?={_AFTER_A_YEAR}))"
_INNER = f"(?:{_trie((_OPENERS | _LINKS) - _CLOSERS)}[ /]{{1,4}}){{0,4}}"
_MORE = f"(?:{_GAP}{_INNER}(?:{_NUMBER}|{_trie(_CLOSERS)}{_WORD_END})){{0,32}}"
_ANCHORED = re.compile(f" (?:{'|'.join(_SHAPES)}){_MORE}".encode())
_CONTINUED = re.compile(_MORE.encode())
# Whether a date can start with each word that may stand before an anchor.
_CAN_OPEN = {word.encode(): word in _OPENERS for word in _LINKS | _OPENERS | {""}}
_CAN_OPEN |= dict.fromkeys([b"0", b"00", b"000"], True)
# A date seldom starts before these, and then only with one of the words in `_COMPOUNDS`.
_BOUNDARIES = {b"in", b"on", b"since", b"until", b"from", b"during", b"between"}
_COMPOUNDS = {
    word.encode()
    for word in _split(
        words.PARTS, words.STARTING, words.ENDINGS, ["as back ever effect effective up"]
    )
} - {b"in", b"on", b"of", b"to"}
# These alone say how long something is, and not when: "for over 20 years".
_LENGTHS = {
    word.encode()
    for word in _split(words.CARDINALS, words.ROUGH_COUNTS, words.BOUNDS, words.ABOUT)
    | {*"0 00 000 and for of days weeks months years decades centuries".split()}
} - {b"nineteen", b"thousand", b"hundred", b"twenty"}
_REACH = 48
# A match that stopped at its limit of words is longer than this.
_SHORT = 32


def runs(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each run of words in `text` that could hold a date."""
    # `folded` has an extra space in front, so the offset of the space before a word in `folded` is
    # the offset of the word itself in `text`.
    folded = b" " + text.encode("ascii", "replace").translate(_FOLD)
    end = 0
    while found := _ANCHORED.search(folded, end):
        start = place = found.start()
        # The first piece may be the tail of a longer word.
        lead = folded[max(end, start - _REACH) : start].split(b" ")[:0:-1]
        end, last = found.end(), b""
        while end - start > _SHORT and (more := _CONTINUED.match(folded, end)) and more[0]:
            end = more.end()
        for word in lead:
            can_open = _CAN_OPEN.get(word)
            if can_open is None or (last in _BOUNDARIES and word not in _COMPOUNDS):
                break
            place, last = place - len(word) - 1, word
            if can_open:
                start = place
        if folded.endswith(b"0", 0, end) or not _LENGTHS.issuperset(folded[start:end].split()):
            # The apostrophe of '90s is part of it.
            yield start - (text[start - 1 : start] in ("'", "’")), end - 1

"""How far a box's words reach within running text, where the end of a line does not tell."""

import re
from collections.abc import Iterator, Sequence

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Span
from claimledger.extract.regexes import regex

# In characters. No option is longer, even in a text that has lost its stops.
LONGEST_OPTION = 1000
_STOP = regex(r"""(?<!\w)(?P<word>\w*+)["”')\]]*+[.!?]["”')]* ++(?=[^a-z])""")
# These may be abbreviations. To miss a sentence's end only blanks more, and so is the safer fault.
_SHORT = regex(r"[A-Z][a-z]{0,2}|Prof|[a-z]")


def stretches(line: str, boxes: Sequence[re.Match[str]]) -> list[Span]:
    """The parts of a line that may be the words of its boxes: all the sentences near each.

    Nothing tells whether an option comes before or after its box, or how many sentences it has.
    """
    found: list[Span] = []
    for box in boxes:
        first, last = max(0, box.start() - LONGEST_OPTION), box.end() + LONGEST_OPTION
        if found and last <= found[-1][1]:
            continue
        floor, limit = max(0, first - LONGEST_OPTION), last + LONGEST_OPTION
        start = max(_sentence_starts(line, floor, first), default=line.rfind(" ", 0, floor) + 1)
        end = next(_sentence_starts(line, last, limit), _end_of_word(line, limit))
        if found and start <= found[-1][1]:
            start = found.pop()[0]
        found.append((start, end))
    return found


def _sentence_starts(line: str, start: int, end: int) -> Iterator[int]:
    """Where each sentence starts that follows a stop between two offsets."""
    for stop in _STOP.finditer(line, start, end):
        word = stop["word"]
        if not (_SHORT.fullmatch(word) or word.lower() in words("short_styles", "dotted_words")):
            yield stop.end()


def _end_of_word(line: str, offset: int) -> int:
    return len(line) if (space := line.find(" ", offset)) < 0 else space

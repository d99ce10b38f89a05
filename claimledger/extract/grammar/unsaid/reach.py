"""How far a box's words reach within running text, where the end of a line does not tell."""

import re
from collections.abc import Iterator, Sequence

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Span
from claimledger.extract.regexes import regex

# In characters. No option is longer, even in a text that has lost its stops.
LONGEST_OPTION = 1000
# The room for a word such as "Yes" between a statement and its box.
_ANSWER = 10
_STOP = regex(r"""(?<!\w)(?P<word>\w*+)["”')\]]*+[.!?]["”')]* ++(?=[^a-z])""")
# These may be abbreviations. To miss a sentence's end only blanks more, and so is the safer fault.
_SHORT = regex(r"[A-Z][a-z]{0,2}|Prof|[a-z]")


def stretches(line: str, boxes: Sequence[re.Match[str]], *, look_back: bool) -> list[Span]:
    """The parts of a line that may be the words of its boxes: the sentence that each is in.

    With `look_back`, a box after a stop has the sentence before it too. Where a box is ticked, the
    line is surely a form, and an option may have several sentences before the next box.
    """
    found: list[Span] = []
    gap = LONGEST_OPTION * any(box["ticked"] for box in boxes)
    for box in boxes:
        if found and box.end() + LONGEST_OPTION // 2 < found[-1][1]:
            continue  # or a run of boxes would be slow
        floor, limit = max(0, box.start() - LONGEST_OPTION), box.end() + LONGEST_OPTION
        last = max(0, box.start() - _ANSWER) if look_back else box.start() + 1
        start = max(_sentence_starts(line, floor, last), default=line.rfind(" ", 0, floor) + 1)
        end = next(_sentence_starts(line, box.end(), limit), _end_of_word(line, limit))
        if found and start - found[-1][1] <= gap:
            start = found.pop()[0]
        found.append((start, end))
    return found


def has_sentence_after(line: str, offset: int) -> bool:
    return any(_sentence_starts(line, offset, len(line)))


def _sentence_starts(line: str, start: int, end: int) -> Iterator[int]:
    """Where each sentence starts that follows a stop between two offsets."""
    for stop in _STOP.finditer(line, start, end):
        word = stop["word"]
        if not (_SHORT.fullmatch(word) or word.lower() in words("short_styles", "dotted_words")):
            yield stop.end()


def _end_of_word(line: str, offset: int) -> int:
    return len(line) if (space := line.find(" ", offset)) < 0 else space

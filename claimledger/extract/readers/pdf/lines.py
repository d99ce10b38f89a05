"""Words and lines with their places, and what their wording shows of where a sentence ends."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple, Self

from claimledger.extract.readers.grids.cells import BOXES, BULLETS
from claimledger.extract.readers.pdf.directions import logical
from claimledger.extract.readers.pdf.geometry import Box, Rules
from claimledger.extract.readers.prose import respaced

# Distances are in heights of the type.
_CELL_GAP = 1.3
WIDEST_LEADING = 2.3
_UNTYPED_GAP = 0.65
_NEAR_ROWS = 8
_LONGEST_TIGHT_ROW = 12
SHORTEST_WRAPPED = 25
STARTS_APART = re.compile(
    rf"[-*|{BULLETS}{BOXES}] |\(?(?:\d{{1,3}}|[a-z])[.)] |[A-Z][\w'/()-]*(?: \S+){{0,3}}: "
)
ENDS_SENTENCE = re.compile(r"[.!?:…][\"'”’)]*(?: \[\d+\]| [☐☒])?$")
_ENDS_OPEN = re.compile(r"(?:,|\b(?:a|an|the|of|in|at|to|by|for|and|or|is|was|that|not|since))$")
_RAISED_MARK = re.compile(r"\(?\d{1,3}\)?(?:,?\(?\d{1,3}\)?)*")


class Word(NamedTuple):
    """A word and its place on the page. `size` is the height of its type.

    It `is_placed` if it was put where it stands, with no space typed before it.
    """

    text: str
    left: float
    right: float
    bottom: float
    size: float
    is_bold: bool = False
    is_placed: bool = False

    @property
    def box(self) -> Box:
        return Box(self.left, self.bottom, self.right, self.bottom + self.size)


class Line(NamedTuple):
    """A line of a paragraph or of a table's cell, and its place on the page."""

    text: str
    left: float
    right: float
    bottom: float
    size: float
    words: Sequence[Word]

    @classmethod
    def of(cls, words: Sequence[Word]) -> Self:
        size = median_low(word.size for word in words)
        bottom = median_low(word.bottom for word in words)
        texts = [words[0].text]
        for word in words[1:]:
            is_raised = word.size < 0.85 * size and word.bottom > bottom + 0.1 * size
            texts.append(note_marks(word.text) if is_raised else word.text)
        # A page that is read from the right has been mirrored, about its left edge.
        text = logical(" ".join(texts[::-1] if words[0].right < 0 else texts))
        text = re.sub(f"^[{BULLETS}] ?(?=\\S)", "- ", text).replace("~~ ~~", " ")
        text = respaced(text).strip()
        return cls(text, words[0].left, words[-1].right, bottom, size, words)

    @property
    def top(self) -> float:
        return self.bottom + self.size

    @property
    def first_width(self) -> float:
        return self.words[0].right - self.words[0].left

    @property
    def is_bold(self) -> bool:
        return self.words[0].is_bold

    @property
    def is_running_text(self) -> bool:
        """Whether it reads as part of a paragraph: several words, of which few have capitals."""
        small = sum(word.text[0].isalpha() and not word.text[0].isupper() for word in self.words)
        return len(self.words) > 3 and 5 * small >= 2 * len(self.words)

    def step_to(self, below: "Line") -> float:
        """How far down the next line is, in heights of the type."""
        return (self.bottom - below.bottom) / self.size


def note_marks(raised: str) -> str:
    """Raised text as it is stored: "1" as "[1]", "(1)(2)" as "[1] [2]", and words as they are."""
    if not _RAISED_MARK.fullmatch(raised):
        return raised
    return " ".join(f"[{number}]" for number in re.findall(r"\d+", raised))


def goes_on(above: Line, below: Line) -> bool:
    """Whether the words show that a sentence goes on from one line to the next."""
    is_open = not (ENDS_SENTENCE.search(above.text) or STARTS_APART.match(below.text))
    return is_open and (below.text[0].islower() or ends_open(above))


def ends_open(line: Line) -> bool:
    return bool(_ENDS_OPEN.search(line.text[-8:]))


def is_alike(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.12 * one.size


def parted(lines: list[list[Word]], borders: Rules) -> Iterator[Line]:
    """The lines, each cut wherever a table's cell could end.

    That is at a wide gap or a border. A cell that fills its column leaves no gap, so it is also
    where a word was placed in line with a cell of a row nearby.
    """
    later = [word.is_placed for words in lines for word in words[1:]]
    has_spaces = 2 * sum(later) < len(later)
    cuts = [set(_gaps(words, borders, has_spaces=has_spaces)) for words in lines]
    # The cells that stand to the right of another, in their line or in the one drawn before.
    inner = [_cut(words, own)[1:] for words, own in zip(lines, cuts, strict=True)]
    for number, (before, words) in enumerate(pairwise(lines), 1):
        if words[0].left > before[-1].right and words[0].bottom > before[-1].bottom:
            inner[number].append(words)
    for number, words in enumerate(lines):
        near = range(max(0, number - _NEAR_ROWS), min(len(lines), number + _NEAR_ROWS + 1))
        cells = [cell for it in near for cell in inner[it]]
        own = cuts[number] | (
            set(_in_line(words, cells)) if cells and not _is_prose(words) else set()
        )
        yield from map(Line.of, _cut(words, own))


def _is_prose(words: list[Word]) -> bool:
    return len(words) > _LONGEST_TIGHT_ROW and Line.of(words).is_running_text


def _cut(words: list[Word], cuts: set[int]) -> list[list[Word]]:
    return [words[start:end] for start, end in pairwise([0, *sorted(cuts), len(words)])]


def _gaps(words: list[Word], borders: Rules, *, has_spaces: bool) -> Iterator[int]:
    """The index of each word that a wide gap or a border stands before.

    On a page that `has_spaces` typed between its words, a narrower gap will do if it has none.
    """
    size = median_low(word.size for word in words)
    gaps = [word.left - before.right for before, word in pairwise(words)]
    # Justified text has wide gaps too, but all alike, and its words are no figures.
    is_justified = len(gaps) > 2 and max(gaps) - min(gaps) < 0.2 * size
    is_justified = is_justified and any(word.text.islower() for word in words)
    for index, (before, word) in enumerate(pairwise(words), 1):
        least = _UNTYPED_GAP if has_spaces and word.is_placed else _CELL_GAP
        is_wide = gaps[index - 1] > least * size and not is_justified
        is_box = before.text in BOXES or word.text in BOXES
        middle = word.bottom + word.size / 2
        if is_wide or (borders and not is_box and borders.cross(before.right, word.left, middle)):
            yield index


def _in_line(words: list[Word], cells: list[list[Word]]) -> Iterator[int]:
    """The index of each word that was placed to start or end exactly where one of `cells` does."""
    # Some programs place every word, and then only a wider gap than the rest says anything.
    gaps = [word.left - before.right for before, word in pairwise(words)]
    is_telling = len(words) < 4 or not all(word.is_placed for word in words[1:])
    for index, word in enumerate(words[1:], 1):
        if word.is_placed and (is_telling or gaps[index - 1] > 1.3 * median_low(gaps)):
            near = [it for it in cells if abs(it[0].bottom - word.bottom) < _NEAR_ROWS * word.size]
            is_figure = word.text[-1].isdigit() or word.text[-1] == "%"
            aligned = sum(
                abs(it[0].left - word.left) < 0.3
                or (is_figure and abs(it[-1].right - word.right) < 0.3)
                for it in near
            )
            if aligned > (gaps[index - 1] < 0.4 * word.size):
                yield index

"""The cells of a PDF's table as stacks of lines: their places, and their text."""

import math
import re
from itertools import pairwise

from claimledger.extract.readers.grids.cells import Cell, finishes_name
from claimledger.extract.readers.pdf.geometry import Ruling
from claimledger.extract.readers.pdf.lines import (
    SHORTEST_WRAPPED,
    STARTS_APART,
    Line,
    ends_open,
    goes_on,
)

# Distances are in heights of the type: from line to line within a cell, and between rows.
TIGHT = 1.35
LINE_GAP = TIGHT - 1
FARTHEST_ROW = 3.2
FIELD = re.compile(r"[A-Z][\w ]{0,20}:(?!\S)")
_NAME_AND_TITLE = re.compile(r"(?:[A-Z][\w.'’-]* ){1,3}[A-Z][\w'’-]+, (?!Inc|LLC|L\.|Ltd)[A-Z]")

# The lines of a cell from the top, and the cells of a row from the left.
Stack = list[Line]
PlacedRow = list[Stack]


def cells_of(row: PlacedRow) -> list[Cell]:
    return [cell_of(stack) for stack in row]


def cell_of(stack: Stack, edge: float = 0, wall: float = math.inf) -> Cell:
    """A cell's text, in which only the lines that were meant to end are ended.

    No line of its column goes past `edge`, and none could go past `wall`. A short line may be the
    longest of its column and still not be full.
    """
    text = stack[0].text
    for above, below in pairwise(stack):
        reach = above.right + below.first_width + above.size / 4
        is_long = len(above.text) >= SHORTEST_WRAPPED or reach + above.size > wall
        is_full = is_long and reach > max(edge, right_of(stack))
        wraps = goes_on(above, below) or (is_full and not _starts_line(above, below))
        text += (" " if wraps else "\n") + below.text
    return Cell(text, left_of(stack), right_of(stack), all(line.is_bold for line in stack))


def _starts_line(above: Line, below: Line) -> bool:
    """Whether a cell's next line was plainly meant as a new one, as a title or an address is."""
    if above.is_bold != below.is_bold or above.step_to(below) > TIGHT or "/s/" in above.text:
        return True
    if FIELD.match(below.text) or STARTS_APART.match(below.text) or below.text[0].isdigit():
        return True
    if _NAME_AND_TITLE.match(above.text) and _NAME_AND_TITLE.match(below.text):
        return True
    return finishes_name(above.words[-1].text) and not is_wrapped(above, below)


def is_wrapped(above: Line, below: Line) -> bool:
    is_open = above.text.count("(") > above.text.count(")") or above.text.endswith(("&", "\u00ad"))
    is_phrase = len(above.words) > 1 and goes_on(above, below)
    return is_open or is_phrase or ends_open(above) or finishes_name(below.text)


def is_ruled(above: Line, below: Line, ruling: Ruling) -> bool:
    """Whether a rule parts two lines. One that only underlines the upper is no such rule."""
    rules = ruling.level.between(below.top - below.size / 4, above.bottom + above.size / 8)
    middle = (below.left + below.right) / 2
    underlines = [abs(start - above.left) + abs(end - above.right) < 2 for start, end in rules]
    return any(a <= middle <= b and not it for (a, b), it in zip(rules, underlines, strict=True))


def covered(line: Line, row: PlacedRow) -> int:
    """How many of a row's cells a line stands above or below."""
    return sum(overlap([line], stack) for stack in row)


def overlap(one: Stack, other: Stack) -> bool:
    return left_of(one) < right_of(other) and left_of(other) < right_of(one)


def gap_between(above: PlacedRow, below: PlacedRow) -> float:
    """The space between two rows, in heights of the type."""
    return (bottom_of(above) - top_of(below)) / above[0][0].size


def top_of(row: PlacedRow) -> float:
    return max(stack[0].top for stack in row)


def left_of(stack: Stack) -> float:
    return min(line.left for line in stack)


def right_of(stack: Stack) -> float:
    return max(line.right for line in stack)


def bottom_of(row: PlacedRow) -> float:
    return min(stack[-1].bottom for stack in row)

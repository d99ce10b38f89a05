"""A table's cells, and what one cell or one row shows by itself."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

LONGEST_LABEL = 60
LONGEST_CELL = 400
BULLETS = "•·▪◦●○■‣∙"
BOXES = "☐☒☑"

_CURRENCY = re.compile(r"\(?[A-Z]{0,3}[$€£¥₹]\(?|\(")
_OPENS_FIGURE = re.compile(r"[-–—(.]?\s*\d|[-–—]+$")
_CLOSER = re.compile(r"[%)]{1,2}(?: ?[(\[]\w{1,2}[)\]])*")
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[-–—(+]?[A-Z]{0,3}[$€£¥₹]? ?\(?\d[\d,. ]*[%)]*")
_NUMBERING = re.compile(
    r"""\(? (?: \d{1,3} | [a-zA-Z] | [ivx]{2,5} ) [.)]  # (1), a. or iv)
      | \d{1,3} (?: \.\d{1,2} )+ \.?                     # 2.1
      | \[ \w{0,2} \ ? \] | [*†‡]{1,3}                   # a note's mark, or a typed box
    """,
    re.VERBOSE,
)
_NOTE_MARKS = re.compile(r"(?:[(\[]\w{1,2}[)\]],? ?|[*†‡])+")
_ENDS_OPEN = re.compile(
    r"(?:[,;:&/(–-]|\b(?:a|an|the|of|in|at|to|by|for|and|or|on|per|Chief|Vice|Senior|Deputy))$"
)
# Words that finish a name or a title, and so never start a line of their own.
_ONLY_ENDS = re.compile(
    r"(?:Officer|Limited|Ltd|Inc|Incorporated|LLC|LLP|L\.?P|Corp|Corporation|Company|GmbH)\W*$"
    r"|Officer(?:,| and | &)"
)


class Cell(NamedTuple):
    """A cell's text and its extent from left to right, in columns or in points.

    `is_repeat` marks the copy that a cell leaves in each later row that it spans.
    """

    text: str
    start: float
    end: float
    is_heading: bool = False
    is_repeat: bool = False

    def joined(self, other: Self, joint: str) -> Self:
        """This cell and the one to its right, as one."""
        text, is_repeat = f"{self.text}{joint}{other.text}", self.is_repeat and other.is_repeat
        return self._replace(text=text, end=other.end, is_repeat=is_repeat)

    @property
    def is_label(self) -> bool:
        return self.text.endswith(":") and len(self.text) <= 2 * LONGEST_LABEL

    @property
    def is_figure(self) -> bool:
        """Whether it holds a number, an amount or a percentage. A year is none of these."""
        return bool(_FIGURE.fullmatch(self.text))

    @property
    def is_note_mark(self) -> bool:
        return bool(_NOTE_MARKS.fullmatch(self.text))

    @property
    def is_marker(self) -> bool:
        """Whether it holds only what starts an item: a bullet, a box or a clause's number."""
        return self.text in {*BULLETS, *BOXES, "-", "–"} or bool(_NUMBERING.fullmatch(self.text))


Row = Sequence[Cell]


def tidied(row: Iterable[Cell]) -> list[Cell]:
    """The filled cells of a row, each lone "$", "%", ")" or ":" joined to what it belongs to."""
    cells: list[Cell] = []
    for cell in row:
        if not cell.text:
            continue
        if cells and _belong_together(cells[-1].text, cell.text):
            cells[-1] = cells[-1].joined(cell, "")
        else:
            cells.append(cell)
    return cells


def _belong_together(left: str, right: str) -> bool:
    if _CURRENCY.fullmatch(left):
        return bool(_OPENS_FIGURE.match(right))
    return right == ":" or bool(_CLOSER.fullmatch(right) and re.match(r"[\d)*—–-]", left[-1]))


def one_line(cell: Cell) -> str:
    """A cell's lines as one. A comma parts them, as in an address, unless a phrase runs on."""
    lines = [line.removeprefix("- ") or line for line in cell.text.split("\n") if line]
    parts, depth = lines[:1], 0
    for above, below in pairwise(lines):
        depth += above.count("(") - above.count(")")
        runs_on = (
            cell.is_heading
            or depth > 0
            or below[0].islower()
            or below[0] in "([&"
            or ends_open(above)
            or finishes_name(below)
            or re.search(r"[a-z]{4}\.$", above[-5:])
        )
        parts.append(f"{' ' if runs_on else ', '}{below}")
    return "".join(parts)


def ends_open(line: str) -> bool:
    """Whether a line ends in a word or a sign that more must follow."""
    return bool(_ENDS_OPEN.search(line[-8:]))


def finishes_name(line: str) -> bool:
    """Whether a line holds only the last word of a firm's name, or starts with a title's."""
    return bool(_ONLY_ENDS.match(line))


def has_structure(cell: Cell) -> bool:
    """Whether a cell holds headings, quotes or tables. Pages and mails use tables to place them."""
    return bool(re.search(r"(?m)^(?:#+ \S|> \D|\| |```)", cell.text))


def is_prose(cell: Cell) -> bool:
    """Whether a cell holds whole paragraphs, or a form of its own."""
    return len(cell.text) > LONGEST_CELL or bool(re.search(r"\n.*: ", cell.text))


def as_item(row: Row) -> str | None:
    """A row of markers and then text as a list's item or a clause, or None for any other row."""
    # A box that stands after its words is put before them, where it governs them.
    is_box_last = len(row) == 2 and row[1].text in BOXES
    *markers, last = row[::-1] if is_box_last else row
    if not markers or not all(it.is_marker for it in markers) or last.is_figure:
        return None
    marks = ["-" if it.text in f"{BULLETS}–" else it.text for it in markers]
    return " ".join([*marks, last.text])


def paired(row: Row) -> list[Cell]:
    """The row with each label that ends in a colon joined to the value beside it."""
    cells: list[Cell] = []
    for cell in row:
        if cells and cells[-1].is_label and not cell.is_label:
            label = cells[-1]._replace(text=one_line(cells[-1]._replace(is_heading=True)))
            value = cell.text if is_prose(cell) or "/s/" in cell.text else one_line(cell)
            cells[-1] = label.joined(cell._replace(text=value), " ")
        else:
            cells.append(cell)
    return cells

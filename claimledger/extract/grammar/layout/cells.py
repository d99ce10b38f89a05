"""Splits each line of a text into cells, at bars, tabs, dotted leaders or wide gaps."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from claimledger.extract.extraction import Span
from claimledger.extract.grammar.syntax.sentences import ProseLine
from claimledger.extract.regexes import regex

_BAR = regex(r"(?<!\\)\|")
_GAP = regex(r"\s*+(?:\. ?){4,}+\s*+|\s{2,}+|\t")
_RULED = regex(r"[-=_+:|\s]*")
_SPACES = regex(r"\s+")


class Cell(NamedTuple):
    """Some words at offset `start`, with no space at either end. An empty cell has none.

    `left` is the cell's column in a row of bars, and otherwise its distance from the margin. `text`
    is as long as the span, so a cell that is wrapped over lines has spaces for what lies between.
    """

    start: int
    text: str
    left: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def words(self) -> str:
        """The text, with single spaces."""
        return _SPACES.sub(" ", self.text)

    def part(self, start: int, end: int | None = None) -> "Cell":
        """The cell between two offsets into its text."""
        text = self.text[start:end]
        return Cell(self.start + start + len(text) - len(text.lstrip()), text.strip(), self.left)

    def joined(self, later: "Cell") -> "Cell":
        """This cell with one that comes later in the text."""
        if not (self.text and later.text):
            return self if self.text else later
        return self._replace(text=self.text.ljust(later.start - self.start) + later.text)


class Row(NamedTuple):
    """A line that has words, as cells. Only a row of bars can have empty ones.

    `gap` counts the blank lines above it, and `is_ruled` is whether a ruled line is among those.
    """

    line: ProseLine
    cells: list[Cell]
    is_barred: bool
    gap: int
    is_ruled: bool

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.text] if self.is_barred else self.cells

    @property
    def whole(self) -> Cell:
        """All of the line as one cell."""
        first, last = self.filled[0], self.filled[-1]
        offset = self.line.start
        text = self.line.text[first.start - offset : last.end - offset]
        return Cell(first.start, text, first.left)


def span_of(cells: Iterable[Cell]) -> Span:
    """The span from the first of some cells to the last. One at least must have words."""
    filled = [cell for cell in cells if cell.text]
    return min(cell.start for cell in filled), max(cell.end for cell in filled)


def rows_of(lines: Sequence[ProseLine], source: str) -> list[Row]:
    """The rows of a text's own lines. A quoted reply has none.

    `source` is the text as it was given, which tells a wide gap from markup that was blanked.
    """
    rows, gap, is_ruled = [], 0, False
    for line in lines:
        if line.is_reply or _RULED.fullmatch(line.text):
            is_rule = line.kind == "underline" or "--" in line.text or "==" in line.text
            gap, is_ruled = gap + (not is_rule), is_ruled or is_rule
            continue
        is_barred = line.kind in ("header", "row") or line.text.lstrip().startswith("|")
        written = source[line.start : line.start + len(line.text)]
        cells = _barred(line) if is_barred else _spaced(line, written)
        if any(cell.text for cell in cells):
            rows.append(Row(line, cells, is_barred, gap, is_ruled))
            gap, is_ruled = 0, False
    return rows


def _barred(line: ProseLine) -> list[Cell]:
    whole = Cell(line.start, line.text)
    bars = [bar.start() for bar in _BAR.finditer(line.text)]
    edges = zip([0, *(bar + 1 for bar in bars)], [*bars, len(line.text)], strict=True)
    cells = [whole.part(start, end) for start, end in edges]
    inner = cells[not cells[0].text : len(cells) - (not cells[-1].text)]
    return [cell._replace(left=column) for column, cell in enumerate(inner)]


def _spaced(line: ProseLine, written: str) -> list[Cell]:
    whole = Cell(line.start, line.text)
    cells, start, left = [], 0, 0
    # Of all kinds of space, only the plain one is printable.
    has_gap = "  " in written or ".." in written or ". ." in written or not written.isprintable()
    for gap in (*(_GAP.finditer(written) if has_gap else ()), None):
        cell = whole.part(start, gap and gap.start())
        if cell.text:
            cells.append(cell._replace(left=left + cell.start - line.start - start))
        if gap:
            # Tab stops are counted from the margin, so those already passed are put back.
            left = left // 8 * 8 + len((" " * (left % 8) + written[start : gap.end()]).expandtabs())
            start = gap.end()
    return cells

"""Finds a table's real columns, and writes its rows as `| a | b |` lines of equal length."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from claimledger.extract.readers import limits
from claimledger.extract.readers.grids.cells import LONGEST_CELL, Cell, Row, one_line

_MOST_HEADER_ROWS = 5


class Spanning(NamedTuple):
    """A cell as markup gives it: with no place, but with how many columns and rows it spans."""

    text: str
    is_heading: bool = False
    columns: int = 1
    rows: int = 1


def placed(rows: Iterable[Sequence[Spanning]]) -> Iterator[list[Cell]]:
    """Each row's cells in their places, with a copy of each cell that reaches down from above."""
    # The cells that span rows, from right to left, each with the number of its last row.
    reaching: list[tuple[Cell, int]] = []
    copied = 0
    for number, row in enumerate(rows):
        cells: list[tuple[Cell, int]] = []
        column: float = 0
        for own in row:
            while reaching and reaching[-1][0].start <= column:
                cells.append(reaching.pop())
                column = max(column, cells[-1][0].end)
            cell = Cell(own.text, column, column + own.columns, own.is_heading)
            cells.append((cell, number + own.rows - 1))
            column = cell.end
        cells += reversed(reaching)
        yield [cell for cell, _ in cells]
        reaching = [(repeated(cell), last) for cell, last in reversed(cells) if last > number]
        copied += sum(len(cell.text) + len(" | ") for cell, _ in reaching)
        limits.check_length(copied)


def repeated(cell: Cell) -> Cell:
    """What a cell leaves in the next row that it spans. Whole paragraphs are not said twice."""
    return cell._replace(text=cell.text if len(cell.text) <= LONGEST_CELL else "", is_repeat=True)


class Columns:
    """The fewest columns that keep apart the cells of each of these rows.

    So a spacer is no column, and nor is an indent, or a column that holds only notes' marks.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        # Every cell reaches at least one of these places.
        self._places: list[float] = []
        for cell in sorted((cell for row in rows for cell in row), key=lambda it: it.end):
            if not self._places or self._places[-1] <= cell.start:
                self._places.append(cell.end)
        limits.check_length(len(rows) * len(self._places) * len(" | "))
        starting: list[dict[int, Cell]] = [{} for _ in self._places]
        for number, row in enumerate(rows):
            for cell in row:
                starting[self._place(cell)][number] = cell
        # The column of each place.
        self._columns: list[int] = []
        self.count = 0
        taken: set[int] = set()
        for cells in starting:
            is_notes = all(cell.is_note_mark for cell in cells.values())
            if not self.count or not (is_notes or taken.isdisjoint(cells)):
                self.count, taken = self.count + 1, set()
            taken.update(cells)
            self._columns.append(self.count - 1)

    def of(self, cell: Cell) -> range:
        """The columns that a cell covers."""
        first = self._place(cell)
        last = max(first, bisect_right(self._places, cell.end) - 1)
        return range(self._columns[first], self._columns[last] + 1)

    def _place(self, cell: Cell) -> int:
        return min(bisect_right(self._places, cell.start), len(self._places) - 1)


def aligned(rows: Sequence[Row]) -> str:
    """The rows as a table. A header of several rows becomes one, each part above all it covers."""
    columns = Columns([row for row in rows if len(row) > 1] or rows)
    depth = _header_depth(rows, columns)
    header: list[list[str]] = [[] for _ in range(columns.count)]
    for cell in (cell for row in rows[:depth] for cell in row if not cell.is_repeat):
        for column in columns.of(cell):
            header[column].append(one_line(cell._replace(is_heading=True)))
    lines = [header] if depth else []
    for row in rows[depth:]:
        lines.append([[] for _ in range(columns.count)])
        for cell in row:
            lines[-1][columns.of(cell)[0]].append(one_line(cell._replace(is_heading=False)))
    return "\n".join(map(_line, lines))


def _header_depth(rows: Sequence[Row], columns: Columns) -> int:
    """How many rows make the header: it goes on until each column has a heading of its own."""
    named: set[int] = set()
    for depth, row in enumerate(rows[:_MOST_HEADER_ROWS]):
        is_subheading = len(row) == 1 and columns.of(row[0])[0] == 0
        is_header = all(cell.is_heading and not cell.is_figure for cell in row)
        if len(named) == columns.count or is_subheading or not is_header:
            return depth
        if depth and named >= set(range(1, columns.count)) and _starts_body(row, rows[depth - 1]):
            return depth
        named.update(columns.of(cell)[0] for cell in row if len(columns.of(cell)) == 1)
    return min(len(rows) - 1, _MOST_HEADER_ROWS)


def _starts_body(row: Row, above: Row) -> bool:
    """Whether a row in bold is the first of the body, below a header with an empty corner."""
    has_digits = any(character.isdigit() for cell in row for character in cell.text)
    return has_digits and len(above) > 1


def _line(cells: list[list[str]]) -> str:
    texts = (" ".join(parts).replace("|", "¦") for parts in cells)
    return "|" + "".join(f" {text} |" if text else " |" for text in texts)

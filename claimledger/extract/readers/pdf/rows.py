"""Gathers a page's lines into rows of cells.

Programs draw a table cell by cell, or line by line. Either way the order of drawing steps to the
right within a row and back at its end, and it goes down each column of prose before the next.
"""

from collections.abc import Iterator
from itertools import pairwise

from claimledger.extract.readers.grids.blocks import is_header
from claimledger.extract.readers.grids.forms import is_known_box
from claimledger.extract.readers.pdf.geometry import Ruling
from claimledger.extract.readers.pdf.lines import (
    WIDEST_LEADING,
    Line,
    goes_on,
)
from claimledger.extract.readers.pdf.stacks import (
    FARTHEST_ROW,
    FIELD,
    TIGHT,
    PlacedRow,
    bottom_of,
    cell_of,
    cells_of,
    gap_between,
    is_ruled,
    left_of,
    right_of,
)

_FEWEST_COLUMN_LINES = 3
_MOST_BOX_LINES = 5


def rows_by_column(lines: list[Line], ruling: Ruling) -> Iterator[list[PlacedRow]]:
    """The rows of each column of prose, and of what lies between. A lone line is a row of one."""
    for flow in _flows(lines):
        yield list(_without_items(list(_rows(flow, ruling)), ruling))


def _flows(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines, cut before and after each column of prose."""
    cuts = {0, len(lines)}
    floor = 0
    for index in range(1, len(lines)):
        first, last = lines[index], lines[index - 1]
        if first.left < last.right or last.step_to(first) > -TIGHT:
            continue
        start = end = index
        while start > floor and _is_in_column_before(lines[start - 1], first):
            start -= 1
        edge = max(line.right for line in lines[start:index] or [last])
        while end < len(lines) and lines[end].left >= edge:
            end += 1
        left = sum(line.is_running_text for line in lines[start:index])
        right = sum(line.is_running_text for line in lines[index:end])
        if left >= _FEWEST_COLUMN_LINES and (right > 1 or left > 2 * _FEWEST_COLUMN_LINES):
            cuts |= {start, index, end}
            floor = index
    return (lines[start:end] for start, end in pairwise(sorted(cuts)))


def _is_in_column_before(line: Line, first: Line) -> bool:
    """Whether a line is left of the column that starts with `first`, and not above it."""
    return line.right <= first.left and line.bottom <= first.top + first.size


def _rows(lines: list[Line], ruling: Ruling) -> Iterator[PlacedRow]:
    """Each row of several cells, and each other line as a row of one."""
    index = 0
    lone: list[Line] = []
    while index < len(lines):
        row = [[lines[index]]]
        index += 1
        while index < len(lines):
            line = lines[index]
            if _steps_right(row, line):
                row.append([line])
            elif len(row) > 1 and _is_in_last_cell(row, line, ruling):
                row[-1].append(line)
            else:
                break
            index += 1
        if len(row) == 1:
            lone += row[0]
            continue
        top = max(stack[0].top for stack in row[1:]) - row[0][0].size / 3
        while (
            lone and row[0][0].bottom < lone[-1].bottom < top and lone[-1].right <= left_of(row[1])
        ):
            row[0].insert(0, lone.pop())
        yield from ([[line]] for line in lone)
        yield row
        lone = []
    yield from ([[line]] for line in lone)


def _steps_right(row: PlacedRow, line: Line) -> bool:
    is_level = line.top - line.size / 4 > bottom_of(row)
    return is_level and line.left >= right_of(row[-1]) - 1


def _is_in_last_cell(row: PlacedRow, line: Line, ruling: Ruling) -> bool:
    above = row[-1][-1]
    is_below = above.step_to(line) > 0.5 and line.left < right_of(row[-1])
    is_below = is_below and line.right > left_of(row[-1]) and line.left >= right_of(row[-2])
    if not is_below or is_ruled(above, line, ruling):
        return False
    if cell_of(row[0]).is_marker and cell_of([line]).is_marker:
        return False  # it starts an item of an inner list
    is_within = line.top - line.size / 2 > bottom_of(row[:-1])
    return is_within or (above.step_to(line) < TIGHT and not FIELD.match(line.text))


def _without_items(rows: list[PlacedRow], ruling: Ruling) -> Iterator[PlacedRow]:
    """The rows, where one that is only a clause with its number is made lines of prose again."""
    above: PlacedRow = []
    is_form = any(len(row) > 1 and is_known_box(row[1][0].text) for row in rows)
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        if len(row) > 1 and not (is_form and _is_box(row)) and _is_item(row, above, below, ruling):
            first = Line.of([word for stack in row for word in stack[0].words])
            yield from ([[line]] for line in (first, *row[-1][1:]))
            above = []
        else:
            yield row
            above = row if len(row) > 1 else above


def _is_box(row: PlacedRow) -> bool:
    return any(map(str.isdigit, row[0][0].text)) and len(row[1]) < _MOST_BOX_LINES


def _is_item(row: PlacedRow, above: PlacedRow, below: PlacedRow, ruling: Ruling) -> bool:
    """Whether a row is a bullet, a box or a number with its text, and is part of no table."""
    *markers, text = row
    if any(len(it) > 1 or abs(it[0].step_to(text[0])) > 0.6 for it in markers):
        return False
    if len(below) == len(text) == 1 and _wraps_to_margin(text[0], below[0][0]):
        return True
    cells, first = cells_of(row), row[0][0]
    if not all(cell.is_marker for cell in cells[:-1]) or cells[-1].is_figure:
        return False
    if not cells[0].text.rstrip(".*)")[-1:].isdigit():
        return True
    is_boxed = ruling.upright.cross(first.right, text[0].left, first.bottom + first.size / 2)
    if not cells[0].is_note_mark:  # a note stands just below a table's last rule
        is_boxed |= ruling.level.cross(first.top - 1, first.top + first.size, text[0].right + 2)
    is_in_table = len(above) == len(row) and gap_between(above, row) < FARTHEST_ROW
    is_in_table = is_in_table and (is_header(cells_of(above)) or cell_of(above[0]).is_marker)
    return not (is_in_table or is_boxed)


def _wraps_to_margin(text: Line, below: Line) -> bool:
    """Whether what follows a clause's heading goes on in a line that starts further left."""
    if not text.is_running_text or below.left >= text.left or text.step_to(below) > WIDEST_LEADING:
        return False
    is_within = text.left < below.right < text.right + 3 * text.size
    return goes_on(text, below) or (below.is_running_text and is_within)

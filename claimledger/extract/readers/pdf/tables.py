"""Finds the tables among a page's lines.

Programs draw a table cell by cell, or line by line. Either way the order of drawing steps to the
right within a row and back at its end, and it goes down each column of prose before the next.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from claimledger.extract.readers.grids.blocks import is_header
from claimledger.extract.readers.grids.cells import Cell, finishes_name, tidied
from claimledger.extract.readers.grids.columns import repeated
from claimledger.extract.readers.grids.forms import is_known_box
from claimledger.extract.readers.pdf.geometry import Ruling
from claimledger.extract.readers.pdf.lines import (
    ENDS_SENTENCE,
    SHORTEST_WRAPPED,
    STARTS_APART,
    Line,
    ends_open,
    goes_on,
    is_alike,
)

# Distances are in heights of the type.
_TIGHT = 1.35
_FARTHEST_ROW = 3.2
_FEWEST_COLUMN_LINES = 3
_MOST_LINES_BETWEEN = 4
_MOST_WORDS_ALONE = 8
_MOST_BOX_LINES = 5
_FIELD = re.compile(r"[A-Z][\w ]{0,20}:(?!\S)")

# The lines of a cell from the top, and the cells of a row from the left.
_Stack = list[Line]
_Row = list[_Stack]


class Table(NamedTuple):
    rows: list[list[Cell]]
    first: Line
    last: Line


def with_tables(lines: list[Line], ruling: Ruling) -> list[Line | Table]:
    """The page's lines, with those of each table gathered into it."""
    items: list[Line | Table] = []
    for flow in _flows(lines):
        rows = list(_without_items(list(_rows(flow, ruling)), ruling))
        done = 0
        for start, end in _extents(rows):
            items += [row[0][0] for row in rows[done:start]]
            items.append(_table(rows[start:end], ruling))
            done = end
        items += [row[0][0] for row in rows[done:]]
    return items


def fits(row: Sequence[Cell], other: Sequence[Cell]) -> bool:
    """Whether two rows have the same columns, though one may leave some of them empty."""
    fewer, more = sorted((row, other), key=len)
    overlaps = [[min(a.end, b.end) - max(a.start, b.start) for b in more] for a in fewer]
    nearest = [own.index(max(own)) for own in overlaps]
    met = sum(max(own) > 0 for own in overlaps)
    is_apart = len(set(nearest)) == len(nearest)
    return (
        is_apart
        and 2 * met >= len(fewer)
        and all(sum(it > 0 for it in own) < 2 for own in overlaps)
    )


def _flows(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines, cut before and after each column of prose."""
    cuts = {0, len(lines)}
    floor = 0
    for index in range(1, len(lines)):
        first, last = lines[index], lines[index - 1]
        if first.left < last.right or last.step_to(first) > -_TIGHT:
            continue
        start = end = index
        while start > floor and lines[start - 1].right <= first.right - first.first_width:
            if (
                lines[start - 1].right > first.left
                or lines[start - 1].bottom > first.top + first.size
            ):
                break
            start -= 1
        edge = max(line.right for line in lines[start:index] or [last])
        while end < len(lines) and lines[end].left >= edge:
            end += 1
        left, right = (
            sum(it.is_running_text for it in part)
            for part in (lines[start:index], lines[index:end])
        )
        if left >= _FEWEST_COLUMN_LINES and (right > 1 or left > 2 * _FEWEST_COLUMN_LINES):
            cuts |= {start, index, end}
            floor = index
    return (lines[start:end] for start, end in pairwise(sorted(cuts)))


def _rows(lines: list[Line], ruling: Ruling) -> Iterator[_Row]:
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
        while lone and row[0][0].bottom < lone[-1].bottom < top and lone[-1].right <= _left(row[1]):
            row[0].insert(0, lone.pop())
        yield from ([[line]] for line in lone)
        yield row
        lone = []
    yield from ([[line]] for line in lone)


def _steps_right(row: _Row, line: Line) -> bool:
    is_level = line.top - line.size / 4 > _bottom(row)
    return is_level and line.left >= _right(row[-1]) - 1


def _is_in_last_cell(row: _Row, line: Line, ruling: Ruling) -> bool:
    above = row[-1][-1]
    is_below = above.step_to(line) > 0.5 and line.left < _right(row[-1])
    is_below = is_below and line.right > _left(row[-1]) and line.left >= _right(row[-2])
    if not is_below or _is_ruled(above, line, ruling):
        return False
    is_within = line.top - line.size / 2 > _bottom(row[:-1])
    return is_within or (above.step_to(line) < _TIGHT and not _FIELD.match(line.text))


def _is_ruled(above: Line, below: Line, ruling: Ruling) -> bool:
    """Whether a rule parts two lines. One that only underlines the upper is no such rule."""
    rules = ruling.level.between(below.top - below.size / 4, above.bottom + above.size / 8)
    middle = (below.left + below.right) / 2
    underlines = [abs(start - above.left) + abs(end - above.right) < 2 for start, end in rules]
    return any(a <= middle <= b and not it for (a, b), it in zip(rules, underlines, strict=True))


def _without_items(rows: list[_Row], ruling: Ruling) -> Iterator[_Row]:
    """The rows, where one that is only a clause with its number is made lines of prose again."""
    above: _Row = []
    is_form = any(len(row) > 1 and is_known_box(row[1][0].text) for row in rows)
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        if len(row) > 1 and not (is_form and _is_box(row)) and _is_item(row, above, below, ruling):
            first = Line.of([word for stack in row for word in stack[0].words])
            yield from ([[line]] for line in (first, *row[-1][1:]))
            above = []
        else:
            yield row
            above = row if len(row) > 1 else above


def _is_box(row: _Row) -> bool:
    return any(map(str.isdigit, row[0][0].text)) and len(row[1]) < _MOST_BOX_LINES


def _is_item(row: _Row, above: _Row, below: _Row, ruling: Ruling) -> bool:
    *markers, text = row
    if any(len(it) > 1 or abs(it[0].step_to(text[0])) > 0.6 for it in markers):
        return False
    if len(below) == 1 and below[0][0].left < text[0].left and text[-1].step_to(below[0][0]) < 2.3:
        line = below[0][0]
        is_wrapped = line.right > text[0].left or goes_on(text[-1], line)
        if len(text) == 1 and text[0].is_running_text and is_wrapped and _is_open(text[0], line):
            return True
    cells, first = _cells(row), row[0][0]
    if not all(cell.is_marker for cell in cells[:-1]) or cells[-1].is_figure:
        return False
    if not cells[0].text.rstrip(".*)")[-1:].isdigit():
        return True
    is_boxed = ruling.upright.cross(first.right, text[0].left, first.bottom + first.size / 2)
    if not cells[0].is_note_mark:  # a note stands just below a table's last rule
        is_boxed |= ruling.level.cross(first.top - 1, first.top + first.size, text[0].right + 2)
    is_in_table = len(above) == len(row) and _gap(above, row) < _FARTHEST_ROW
    is_in_table = is_in_table and (is_header(_cells(above)) or _cell(above[0]).is_marker)
    return not (is_in_table or is_boxed)


def _is_open(above: Line, below: Line) -> bool:
    """Whether a line of prose wraps: its sentence goes on, or the next is no longer."""
    return goes_on(above, below) or (
        below.is_running_text and below.right < above.right + 3 * above.size
    )


def _extents(rows: list[_Row]) -> Iterator[tuple[int, int]]:
    """Where each table starts and ends among the rows."""
    done = 0
    for first, row in enumerate(rows):
        if first < done or len(row) == 1:
            continue
        start, last, end = first, first, first + 1
        while start > done and _heads(rows, start - 1, row):
            start -= 1
        fullest = row
        for index in range(first + 1, len(rows)):
            below = rows[index]
            if not -40 < _gap(rows[index - 1], below) < _FARTHEST_ROW:
                break
            if len(below) > 1:
                is_next = index == end and _stays_open(rows[index - 1], rows[last])
                if not _is_next_row(
                    below, rows[max(first, last - 1) : last + 1], fullest, is_next=is_next
                ):
                    break
                last, end, fullest = index, index + 1, max(below, fullest, key=len)
            elif index - end >= _MOST_LINES_BETWEEN or _is_prose(below[0][0], rows[last]):
                break
            elif index == end and _trails(below[0][0], rows[index - 1], rows[last]):
                end += 1
        yield start, end
        done = end


def _heads(rows: list[_Row], index: int, row: _Row) -> bool:
    """Whether the lone line at `index` is just above a table's row, and ends no paragraph."""
    line = rows[index][0][0]
    before = rows[index - 1][-1][-1] if index else None
    if (
        before
        and 0 < before.step_to(line) < 2.3
        and before.is_running_text
        and _covered(before, row) > 1
    ):
        return False
    is_placed = line.right <= _left(row[1]) or line.left >= _right(row[0])
    is_close = (
        -0.5 < _gap(rows[index], rows[index + 1]) < (0.8 if line.left >= _right(row[0]) else 0.3)
    )
    return is_placed and is_close and not ENDS_SENTENCE.search(line.text)


def _trails(line: Line, above: _Row, row: _Row) -> bool:
    """Whether a lone line below a table's row is within its columns."""
    if _covered(line, row) > 1 and line.left < _right(row[0]):
        return False
    if line.left >= _right(row[0]):
        return not line.text.isdigit() or _gap(above, [[line]]) < 1.5
    is_note = bool(re.match(r"[*†_]|[(\[]?\d{1,2}[)\]]", line.text))
    return _gap(above, [[line]]) < 0.4 and not is_note and is_alike(line, row[0][0])


def _is_prose(line: Line, row: _Row) -> bool:
    """Whether a lone line below a row is a sentence of the text, and so ends the table."""
    is_sentence = bool(re.search(r" [a-z]+\.$", line.text)) and not line.text[0].islower()
    is_at_margin = line.left < _right(row[0])
    if line.is_running_text and len(line.words) > _MOST_WORDS_ALONE:
        return not (is_at_margin and _covered(line, row) == 1)
    return is_at_margin and (is_sentence or (line.is_running_text and _covered(line, row) > 1))


def _stays_open(last: _Row, row: _Row) -> bool:
    """Whether `last` is a table's `row` itself, or is a line below one of its later cells."""
    return last is row or _left(last[0]) >= _right(row[0])


def _is_next_row(row: _Row, above: list[_Row], fullest: _Row, *, is_next: bool) -> bool:
    """Whether a row goes on with a table, whose last two rows are `above`.

    It `is_next` unless a line stands between, such as a sub-heading or a new table's caption.
    """
    cells = tidied(_cells(row))
    is_fitting = fits(cells, tidied(_cells(fullest)))
    if not is_header(cells):
        return is_next or is_fitting
    is_in_header = len(above) == 1 or is_header(tidied(_cells(above[-1])))
    return is_next and (is_fitting or is_in_header)


def _table(rows: list[_Row], ruling: Ruling) -> Table:
    width = max(map(len, rows))
    full = [it for it in pairwise(rows) if min(map(len, it)) > 1 and _starts_level(*it)]
    gaps = [_gap(*pair) for pair in full]
    is_grid = 2 * sum(_is_ruled(a[-1][-1], b[-1][0], ruling) for a, b in full) > len(full)
    merged = rows[:1]
    for row in rows[1:]:
        above = merged[-1]
        is_closer = bool(gaps) and _gap(above, row) < median_low(gaps) - 0.1
        if _is_same_row(
            above, row, width, ruling, is_closer=is_closer or (is_grid and len(full) > 1)
        ):
            merged[-1] = _merged(above, row)
        else:
            merged.append(row)
    lines = [line for row in merged for stack in row for line in stack]
    edges = _edges(merged)
    cells = [_filled_cells(row, edges, ruling) for row in merged]
    return Table(_with_spans(cells, merged, ruling), lines[0], lines[-1])


def _starts_level(row: _Row, other: _Row) -> bool:
    """Whether two rows both start in the first column, so that neither is the other's overflow."""
    return _left(row[0]) < _right(other[0]) and _left(other[0]) < _right(row[0])


def _is_same_row(above: _Row, row: _Row, width: int, ruling: Ruling, *, is_closer: bool) -> bool:
    """Whether two rows are one whose cells wrap. `is_closer` if they stand closer than rows do."""
    pairs = [(it[-1], own[0]) for own in row for it in above if _overlap(it, own)]
    if len(pairs) != min(len(above), len(row)) or _gap(above, row) > _TIGHT - 1:
        return False
    if any(_is_ruled(*it, ruling) or it[0].is_bold != it[1].is_bold for it in pairs):
        return False
    if any(_FIELD.match(below.text) or _cell([below]).is_figure for _, below in pairs):
        return False
    wrapped = [_is_wrapped(*pair) for pair in pairs]
    if min(len(above), len(row)) == width:
        return all(wrapped)
    is_lone = min(len(above), len(row)) == 1 or not _starts_level(above, row)
    return any(wrapped) or (is_closer and is_lone)


def _is_wrapped(above: Line, below: Line) -> bool:
    is_open = above.text.count("(") > above.text.count(")") or above.text.endswith(("&", "\u00ad"))
    is_phrase = len(above.words) > 1 and goes_on(above, below)
    return is_open or is_phrase or ends_open(above) or finishes_name(below.text)


def _merged(above: _Row, row: _Row) -> _Row:
    stacks = [list(stack) for stack in above]
    for own in row:
        if met := [stack for stack in stacks if _overlap(stack, own)]:
            met[0] += own
        else:
            stacks.append(own)
    return sorted(stacks, key=_left)


def _edges(rows: list[_Row]) -> dict[int, float]:
    """How far right the lines reach that start at each place."""
    edges: dict[int, float] = {}
    for stack in (stack for row in rows if len(row) > 1 for stack in row):
        start = round(_left(stack))
        edges[start] = max(edges.get(start, start), _right(stack))
    return edges


def _filled_cells(row: _Row, edges: dict[int, float], ruling: Ruling) -> list[Cell]:
    """A row's cells, each read with what is known of how wide it is."""
    cells = []
    for stack, beside in zip(row, [*row[1:], None], strict=True):
        reach = _left(beside) if beside else math.inf
        border = ruling.upright.first(_right(stack), reach, stack[0].top - 2) if stack[1:] else None
        cells.append(_cell(stack, edges.get(round(_left(stack)), 0), border or reach))
    return cells


def _cell(stack: _Stack, edge: float = 0, wall: float = math.inf) -> Cell:
    """A cell's text, in which only the lines that were meant to end are ended.

    No line of its column goes past `edge`, and none could go past `wall`. A short line may be the
    longest of its column and still not be full.
    """
    text = stack[0].text
    for above, below in pairwise(stack):
        reach = above.right + below.first_width + above.size / 4
        is_long = len(above.text) >= SHORTEST_WRAPPED or reach + above.size > wall
        is_full = is_long and reach > max(edge, _right(stack))
        is_new = _starts_line(above, below)
        text += (
            f"{' ' if (is_full and not is_new) or goes_on(above, below) else chr(10)}{below.text}"
        )
    return Cell(text, _left(stack), _right(stack), all(line.is_bold for line in stack))


def _starts_line(above: Line, below: Line) -> bool:
    """Whether a cell's next line was plainly meant as a new one, as a title or an address is."""
    if above.is_bold != below.is_bold or above.step_to(below) > _TIGHT or "/s/" in above.text:
        return True
    if _FIELD.match(below.text) or STARTS_APART.match(below.text) or below.text[0].isdigit():
        return True
    return finishes_name(above.words[-1].text) and not _is_wrapped(above, below)


def _with_spans(cells: list[list[Cell]], rows: list[_Row], ruling: Ruling) -> list[list[Cell]]:
    """The cells, each also in the next rows if the rule below its row stops short of it."""
    for index, (above, row) in enumerate(pairwise(rows), 1):
        low, high = row[-1][0].top - row[-1][0].size / 4, above[-1][-1].bottom + 1
        if not ruling.level.cross(low, high, _left(row[-1]) + 1):
            continue
        for cell in cells[index - 1]:
            is_free = not any(it.start < cell.end and cell.start < it.end for it in cells[index])
            is_walled = ruling.upright.cross(cell.end, _left(row[-1]), (low + high) / 2 - 3)
            if is_free and is_walled and not ruling.level.cross(low, high, cell.start + 1):
                cells[index] = sorted([*cells[index], repeated(cell)], key=lambda it: it.start)
    return cells


def _cells(row: _Row) -> list[Cell]:
    return [_cell(stack) for stack in row]


def _covered(line: Line, row: _Row) -> int:
    """How many of a row's cells a line stands above or below."""
    return sum(_overlap([line], stack) for stack in row)


def _overlap(one: _Stack, other: _Stack) -> bool:
    return _left(one) < _right(other) and _left(other) < _right(one)


def _gap(above: _Row, below: _Row) -> float:
    """The space between two rows, in heights of the type."""
    return (_bottom(above) - max(stack[0].top for stack in below)) / above[0][0].size


def _left(stack: _Stack) -> float:
    return min(line.left for line in stack)


def _right(stack: _Stack) -> float:
    return max(line.right for line in stack)


def _bottom(row: _Row) -> float:
    return min(stack[-1].bottom for stack in row)

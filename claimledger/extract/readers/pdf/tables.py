"""The tables among a page's lines, each as rows of cells."""

import math
from itertools import pairwise, starmap
from statistics import median_low
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.readers.grids.cells import Cell, ends_open, finishes_name
from claimledger.extract.readers.grids.columns import repeated
from claimledger.extract.readers.pdf.extents import extents
from claimledger.extract.readers.pdf.geometry import Ruling
from claimledger.extract.readers.pdf.lines import Line, goes_on
from claimledger.extract.readers.pdf.rows import rows_by_column
from claimledger.extract.readers.pdf.stacks import (
    FIELD,
    LINE_GAP,
    PlacedRow,
    cell_of,
    gap_between,
    is_ruled,
    is_wrapped,
    left_of,
    overlap,
    right_of,
)
from claimledger.model.names import LEGAL_FORMS


class Table(NamedTuple):
    rows: list[list[Cell]]
    first: Line
    last: Line


def with_tables(lines: list[Line], ruling: Ruling) -> list[Line | Table]:
    """The page's lines, with those of each table gathered into it."""
    items: list[Line | Table] = []
    for rows in rows_by_column(lines, ruling):
        done = 0
        for start, end in extents(rows):
            items += [row[0][0] for row in rows[done:start]]
            items.append(_table(rows[start:end], ruling))
            done = end
        items += [row[0][0] for row in rows[done:]]
    return items


def rejoined(row: list[Cell], rest: list[Cell]) -> list[Cell] | None:
    """A page's last row with the `rest` of it from the next page, or None if that is a new row."""
    met = [[it for it in rest if it.start < cell.end and cell.start < it.end] for cell in row]
    pairs = [(cell, own[0]) for cell, own in zip(row, met, strict=True) if len(own) == 1]
    if not len(pairs) == len(rest) < len(row) or not any(starmap(_is_cut, pairs)):
        return None
    return [
        cell._replace(text=f"{cell.text} {own[0].text}") if own else cell
        for cell, own in zip(row, met, strict=True)
    ]


def _is_cut(start: Cell, end: Cell) -> bool:
    """Whether the wording shows two cells to be the parts of one."""
    forms = words("closing_forms").union(LEGAL_FORMS)
    is_firm, ends_firm = (
        it.text.rpartition(" ")[2].lower().replace(".", "") in forms for it in (start, end)
    )
    is_last_word = finishes_name(end.text) or (ends_firm and " " not in end.text)
    is_open = ends_open(start.text) or end.text[:1].islower()
    return is_open or is_last_word or (ends_firm and not is_firm and not end.is_heading)


def _table(rows: list[PlacedRow], ruling: Ruling) -> Table:
    """These rows as cells, where those that are only the wrapped lines of one are joined."""
    width = max(map(len, rows))
    full = [it for it in pairwise(rows) if min(map(len, it)) > 1 and _starts_level(*it)]
    gaps = [gap_between(*pair) for pair in full]
    is_grid = 2 * sum(is_ruled(a[-1][-1], b[-1][0], ruling) for a, b in full) > len(full)
    is_grid = is_grid and len(full) > 1
    usual = median_low(gaps) if gaps else -math.inf
    is_centred = any(_is_centred(row) for row in rows)
    merged = rows[:1]
    for row in rows[1:]:
        above = merged[-1]
        is_closer = is_grid or gap_between(above, row) < usual - 0.1
        is_closer |= is_centred and not _is_centred(row) and _is_centred(_merged(above, row))
        if _is_same_row(above, row, width, ruling, is_closer=is_closer):
            merged[-1] = _merged(above, row)
        else:
            merged.append(row)
    lines = [line for row in merged for stack in row for line in stack]
    edges = _edges(merged)
    stacks = (stack for row in merged for stack in row)
    wrapping = {round(left_of(it)) for it in stacks if any(starmap(goes_on, pairwise(it)))}
    cells = [_filled_cells(row, edges, wrapping, ruling) for row in merged]
    return Table(_with_spans(cells, merged, ruling), lines[0], lines[-1])


def _is_centred(row: PlacedRow) -> bool:
    """Whether a row's cells differ in height, and have their middles level."""
    size = row[0][0].size
    tops, middles = [it[0].top for it in row], [(it[0].top + it[-1].bottom) / 2 for it in row]
    return max(middles) - min(middles) < size / 8 and max(tops) - min(tops) > size / 3


def _starts_level(row: PlacedRow, other: PlacedRow) -> bool:
    """Whether two rows both start in the first column, so that neither is the other's overflow."""
    return left_of(row[0]) < right_of(other[0]) and left_of(other[0]) < right_of(row[0])


def _is_same_row(
    above: PlacedRow, row: PlacedRow, width: int, ruling: Ruling, *, is_closer: bool
) -> bool:
    """Whether two rows are one whose cells wrap. `is_closer` if they stand closer than rows do."""
    pairs = [(it[-1], own[0]) for own in row for it in above if overlap(it, own)]
    if len(pairs) != min(len(above), len(row)) or gap_between(above, row) > LINE_GAP:
        return False
    if any(is_ruled(*it, ruling) or it[0].is_bold != it[1].is_bold for it in pairs):
        return False
    if any(FIELD.match(below.text) or cell_of([below]).is_figure for _, below in pairs):
        return False
    wrapped = [is_wrapped(*pair) for pair in pairs]
    if min(len(above), len(row)) == width:
        return all(wrapped)
    is_lone = min(len(above), len(row)) == 1 or not _starts_level(above, row)
    return any(wrapped) or (is_closer and is_lone)


def _merged(above: PlacedRow, row: PlacedRow) -> PlacedRow:
    stacks = [list(stack) for stack in above]
    for own in row:
        if met := [stack for stack in stacks if overlap(stack, own)]:
            met[0] += own
        else:
            stacks.append(own)
    return sorted(stacks, key=left_of)


def _edges(rows: list[PlacedRow]) -> dict[int, float]:
    """How far right the lines reach that start at each place."""
    edges: dict[int, float] = {}
    for stack in (stack for row in rows if len(row) > 1 for stack in row):
        start = round(left_of(stack))
        edges[start] = max(edges.get(start, start), right_of(stack))
    return edges


def _filled_cells(
    row: PlacedRow, edges: dict[int, float], wrapping: set[int], ruling: Ruling
) -> list[Cell]:
    """A row's cells, each read with what is known of how wide it is.

    `wrapping` has where each column starts in which a phrase wraps, which shows that it is full.
    """
    cells = []
    for stack, beside in zip(row, [*row[1:], None], strict=True):
        reach = left_of(beside) if beside else math.inf
        border = (
            ruling.upright.first(right_of(stack), reach, stack[0].top - 2) if stack[1:] else None
        )
        start = round(left_of(stack))
        edge = edges.get(start, 0)
        cells.append(cell_of(stack, edge, edge if start in wrapping else border or reach))
    return cells


def _with_spans(cells: list[list[Cell]], rows: list[PlacedRow], ruling: Ruling) -> list[list[Cell]]:
    """The cells, each also in the next rows if the rule below its row stops short of it."""
    for index, (above, row) in enumerate(pairwise(rows), 1):
        low, high = row[-1][0].top - row[-1][0].size / 4, above[-1][-1].bottom + 1
        if not ruling.level.cross(low, high, left_of(row[-1]) + 1):
            continue
        for cell in cells[index - 1]:
            is_free = not any(it.start < cell.end and cell.start < it.end for it in cells[index])
            is_walled = ruling.upright.cross(cell.end, left_of(row[-1]), (low + high) / 2 - 3)
            if is_free and is_walled and not ruling.level.cross(low, high, cell.start + 1):
                cells[index] = sorted([*cells[index], repeated(cell)], key=lambda it: it.start)
    return cells

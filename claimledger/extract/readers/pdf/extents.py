"""Decides which of a page's rows and lone lines make one table."""

import re
from collections.abc import Iterator, Sequence

from claimledger.extract.readers.grids.blocks import is_header
from claimledger.extract.readers.grids.cells import Cell, tidied
from claimledger.extract.readers.pdf.lines import (
    ENDS_SENTENCE,
    WIDEST_LEADING,
    Line,
    is_alike,
)
from claimledger.extract.readers.pdf.stacks import (
    FARTHEST_ROW,
    LINE_GAP,
    PlacedRow,
    cells_of,
    covered,
    gap_between,
    left_of,
    right_of,
)

# Distances are in heights of the type.
_HEADING_GAP = 0.8
_PAGE_NUMBER_GAP = 1.5
_TALLEST_SPAN = 40
_MOST_LINES_BETWEEN = 4
_MOST_WORDS_ALONE = 8


def extents(rows: list[PlacedRow]) -> Iterator[tuple[int, int]]:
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
            if not -_TALLEST_SPAN < gap_between(rows[index - 1], below) < FARTHEST_ROW:
                break
            if len(below) > 1:
                is_next = index == end and _stays_open(rows[index - 1], rows[last])
                is_in_header = last == first or is_header(tidied(cells_of(rows[last])))
                if not _is_next_row(below, fullest, is_next=is_next, is_in_header=is_in_header):
                    break
                last, end, fullest = index, index + 1, max(below, fullest, key=len)
            elif index - end >= _MOST_LINES_BETWEEN or _is_prose(below[0][0], rows[last]):
                break
            elif index == end and _trails(below[0][0], rows[index - 1], rows[last]):
                end += 1
        yield start, end
        done = end


def fits(row: Sequence[Cell], other: Sequence[Cell]) -> bool:
    """Whether two rows have the same columns, though one may leave some of them empty."""
    fewer, more = sorted((row, other), key=len)
    overlaps = [[min(a.end, b.end) - max(a.start, b.start) for b in more] for a in fewer]
    nearest = [own.index(max(own)) for own in overlaps]
    met = sum(max(own) > 0 for own in overlaps)
    is_apart = len(set(nearest)) == len(nearest)
    is_one_to_one = is_apart and all(sum(it > 0 for it in own) < 2 for own in overlaps)
    return is_one_to_one and 2 * met >= len(fewer)


def _heads(rows: list[PlacedRow], index: int, row: PlacedRow) -> bool:
    """Whether the lone line at `index` is just above a table's row, and ends no paragraph."""
    line = rows[index][0][0]
    before = rows[index - 1][-1][-1] if index else None
    is_beneath = before is not None and 0 < before.step_to(line) < WIDEST_LEADING
    if before and is_beneath and before.is_running_text and covered(before, row) > 1:
        return False
    gap = gap_between(rows[index], rows[index + 1])
    if ENDS_SENTENCE.search(line.text) or gap < -0.5:
        return False
    if line.left >= right_of(row[0]):
        return gap < _HEADING_GAP
    return line.right <= left_of(row[1]) and gap < LINE_GAP


def _trails(line: Line, above: PlacedRow, row: PlacedRow) -> bool:
    """Whether a lone line below a table's row is within its columns."""
    if covered(line, row) > 1 and line.left < right_of(row[0]):
        return False
    if line.left >= right_of(row[0]):
        return not line.text.isdigit() or gap_between(above, [[line]]) < _PAGE_NUMBER_GAP
    left, right = left_of(row[0]), right_of(row[0])
    is_centred = abs(line.left + line.right - left - right) < line.size
    if line.left < left - 1 and not is_centred:
        return False
    is_note = bool(re.match(r"[*†_]|[(\[]?\d{1,2}[)\]]", line.text))
    return gap_between(above, [[line]]) < LINE_GAP and not is_note and is_alike(line, row[0][0])


def _is_prose(line: Line, row: PlacedRow) -> bool:
    """Whether a lone line below a row is a sentence of the text, and so ends the table."""
    is_sentence = bool(re.search(r" [a-z]+\.$", line.text)) and not line.text[0].islower()
    is_at_margin = line.left < right_of(row[0])
    if line.is_running_text and len(line.words) > _MOST_WORDS_ALONE:
        return not (is_at_margin and covered(line, row) == 1)
    return is_at_margin and (is_sentence or (line.is_running_text and covered(line, row) > 1))


def _stays_open(last: PlacedRow, row: PlacedRow) -> bool:
    """Whether `last` is a table's `row` itself, or is a line below one of its later cells."""
    return last is row or left_of(last[0]) >= right_of(row[0])


def _is_next_row(row: PlacedRow, fullest: PlacedRow, *, is_next: bool, is_in_header: bool) -> bool:
    """Whether a row goes on with a table, of which `fullest` has the most cells.

    It `is_next` unless a line stands between, such as a sub-heading or a new table's caption.
    """
    cells = tidied(cells_of(row))
    is_fitting = fits(cells, tidied(cells_of(fullest)))
    if not is_header(cells):
        return is_next or is_fitting
    return is_next and (is_fitting or is_in_header)

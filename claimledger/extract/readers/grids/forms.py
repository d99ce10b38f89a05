"""Tables that are forms: numbered boxes, signature blocks, and values above their labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from claimledger.extract.readers.grids.cells import (
    LONGEST_CELL,
    Cell,
    Row,
    has_structure,
    one_line,
    paired,
)
from claimledger.extract.readers.grids.columns import Columns

_BOX_NUMBER = re.compile(r"\(?(\d{1,2})[.)]?")
# A further line of a box's label: an aside, or the request for a tax number.
_MORE_LABEL = re.compile(r"(?i)\((?:see|entities|voluntary)\b|.*\bidentification nos?\b.*\bperson")
_FEWEST_BOXES = 3
_LONGEST_BOX_LABEL = 160
_SIGNED = re.compile(r"(?im)^(?:(?:by|signed|signature) ?:|by(?:$| /s/| _))")
_FIELD = re.compile(r"([^\W\d][^:\n]{0,30}):(?!\S)")
_BRACKETED = re.compile(r"\((?=[^()]*[^\W\d]{3})(?:[^()]|\([^()]*\))*\)")


def numbered_boxes(rows: Sequence[Row]) -> list[str] | None:
    """The blocks of a form whose boxes each hold a number, a label and then a value, or None.

    Each box becomes a line such as "9. Amount owned: 500".
    """
    before: list[str] = []
    beside: list[str] = []
    boxes: list[tuple[int, list[str]]] = []
    edge = 0.0
    for row in rows:
        cells = [cell for cell in row if not cell.is_repeat]
        found = _box_number(cells, boxes[-1][0] if boxes else None)
        if found:
            boxes.append((found[0], []))
            edge = found[1].start
        for cell in cells:
            if not boxes:
                before.append(cell.text)
            elif cell.end <= edge:
                beside.append(" ".join(cell.text.split()))
            elif not (found and cell is found[1]):
                boxes[-1][1].extend(filter(None, cell.text.split("\n")))
        if not found and len(cells) > 1 and not boxes and all(it.is_heading for it in cells):
            return None  # a header, above rows that are numbered
    if len(boxes) < _FEWEST_BOXES or not _are_boxes(rows, [lines for _, lines in boxes]):
        return None
    filled = "\n".join(f"{number}. {_box(lines)}" for number, lines in boxes)
    return [*before, filled, *filter(None, [" ".join(beside)])]


def _box_number(cells: Row, last: int | None) -> tuple[int, Cell] | None:
    """The number that opens the next box in this row, and its cell. Words follow it."""
    for cell, label in pairwise(cells[:3]):
        number = _BOX_NUMBER.fullmatch(cell.text)
        if number and label.text[0].isalpha() and last in (None, int(number[1]) - 1):
            return int(number[1]), cell
    return None


def _are_boxes(rows: Sequence[Row], boxes: list[list[str]]) -> bool:
    """Whether these are short labels above their values, and not clauses or rows of data."""
    is_short = all(
        len(lines[0]) <= _LONGEST_BOX_LABEL and sum(map(len, lines[1:])) <= 2 * LONGEST_CELL
        for lines in boxes
    )
    stacked = sum(
        len(row) == 1 or any(it.is_repeat or "\n" in it.text for it in row) for row in rows
    )
    wide = sum(sum(not it.is_repeat for it in row) > 2 for row in rows)
    sentences = sum(bool(re.search(r"(?: [a-z]+){4}.*\.$", lines[-1])) for lines in boxes)
    return is_short and 2 * stacked >= len(boxes) > 2 * max(wide - 2, sentences)


def _box(lines: list[str]) -> str:
    label, *rest = lines
    while rest and _MORE_LABEL.match(rest[0]):
        label += f" {rest.pop(0)}"
    value = one_line(Cell("\n".join(rest), 0, 1))
    return (
        f"{label.rstrip(':. ')}: {value}"
        if value and ": " not in label
        else f"{label} {value}".strip()
    )


def is_side_by_side(rows: Sequence[Row]) -> bool:
    """Whether a table is read down its columns: it is signed, or each party has like fields."""
    if any(has_structure(cell) for row in rows for cell in row):
        return False
    if any(_SIGNED.search(it.text) for row in rows for it in row):
        return len(rows[0]) < 3 or not all(cell.is_heading for cell in rows[0])
    labels = ([it[1] for cell in row if (it := _FIELD.match(cell.text))] for row in rows)
    return 2 * sum(len(set(own)) < len(own) for own in labels) >= len(rows)


def down_columns(rows: Sequence[Row]) -> Iterator[str]:
    """Each column as a block of lines, so that no signer is put with the other party."""
    rows = [paired([_with_colon(it) for it in row if not it.is_repeat]) for row in rows]
    columns = Columns(rows)
    stacks: dict[int, list[str]] = {}
    for cell in (cell for row in rows for cell in row):
        covered = columns.of(cell)
        if len(covered) == columns.count > 1:
            yield from ("\n".join(stacks.pop(column)) for column in sorted(stacks))
            yield cell.text
        else:
            stacks.setdefault(covered[0], []).append(re.sub(r"\n+", "\n", cell.text))
    yield from ("\n".join(stacks[column]) for column in sorted(stacks))


def _with_colon(cell: Cell) -> Cell:
    is_bare = cell.text.lower() in ("by", "name", "title", "its", "date")
    return cell._replace(text=f"{cell.text}:") if is_bare else cell


def with_labels_whole(rows: Sequence[Row]) -> list[Row]:
    """The rows, where a row of bracketed labels that wraps into the next is made one."""
    whole: list[Row] = []
    for row in rows:
        above = list(whole[-1]) if whole else []
        is_open = any(it.text.count("(") > it.text.count(")") for it in above)
        if is_open and all(it.text.startswith("(") and len(it.text) < LONGEST_CELL for it in above):
            for cell in row:
                index = nearest(above, cell)
                above[index] = above[index]._replace(text=f"{above[index].text} {cell.text}")
            whole[-1] = above
        else:
            whole.append(row)
    return whole


def are_labels_below(row: Row) -> bool:
    """Whether each cell is a label in brackets, as stands below a value on a cover page."""
    return len(row) > 1 and all(_BRACKETED.fullmatch(cell.text) for cell in row)


def above_labels(rows: Sequence[Row], labels: Row) -> list[Cell]:
    """One row with a value for each label, from all that stands above it in these rows."""
    values = [label._replace(text="", is_heading=False) for label in labels]
    for row in rows:
        filled: set[int] = set()
        for cell in row:
            index = nearest(labels, cell)
            text = values[index].text + (" " if index in filled else "\n") + cell.text
            values[index] = values[index]._replace(text=text.strip())
            filled.add(index)
    return values


def nearest(row: Row, cell: Cell) -> int:
    """The index of the cell in `row` that overlaps this one most, or else is nearest to it."""
    overlaps = [min(it.end, cell.end) - max(it.start, cell.start) for it in row]
    return overlaps.index(max(overlaps))

"""Tables that are forms: numbered boxes, signature blocks, and values above their labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from claimledger.extract.readers.grids.cells import (
    LONGEST_CELL,
    Cell,
    Row,
    ends_open,
    has_structure,
    one_line,
    paired,
)
from claimledger.extract.readers.grids.columns import Columns

_BOX_NUMBER = re.compile(r"\(?(\d{1,2})[.)]?")
# A further line of a box's label: an aside, the request for a tax number, or its last words.
_MORE_LABEL = re.compile(
    r"""(?ix) \( (?:see|entities|voluntary) \b | .{0,40} \b identification \s (?:nos?|numbers?) \b
      | (?:(?:by|each|of|above|reporting) \s)* persons? \W* (?:\(.*)? $ | in \s row \b"""
)
_KNOWN_BOX = re.compile(r"(?i)(?:name|type)(?:s|\(s\))? of reporting person")
_FEWEST_BOXES = 3
_SAME_START = 15
_LONGEST_BOX_LABEL = 160
_SIGNED_BY = re.compile(r"(?im)^by(?: ?:|$| /s/| _)")
_SIGNATURE = re.compile(r"(?i)(?:by|signed|signature) ?:|by$|/s/")
_FIELD = re.compile(r"([^\W\d][^:\n]{0,30}):(?!\S)")
_BRACKETED = re.compile(r"\((?=[^()]*[^\W\d]{3})(?:[^()]|\([^()]*\))*\)")


def numbered_boxes(rows: Sequence[Row]) -> list[str] | None:
    """The blocks of a form whose boxes each hold a number, a label and then a value, or None.

    Each box becomes a line such as "9. Amount owned: 500".
    """
    own = [[cell for cell in row if not cell.is_repeat] for row in rows]
    numbers = _box_numbers(own)
    if not numbers or not _are_boxes(own, numbers):
        return None
    # Words to the left of some numbers stand beside a group of boxes, and are in none.
    edge = max(own[row][index].start for row, index in numbers.items())
    # What starts as far left as the last number does, below it, is no part of that box.
    last = max(numbers)
    later = range(last + 1, len(own))
    end = next(
        (it for it in later if own[it][0].start < own[last][0].end and not numbers[last]), len(own)
    )
    before: list[str] = []
    beside: list[str] = []
    boxes: list[tuple[Cell, list[str]]] = []
    for row, cells in enumerate(own[:end]):
        if row in numbers:
            boxes.append((cells.pop(numbers[row]), []))
        for cell in cells:
            if not boxes:
                before.append(cell.text)
            elif cell.end <= edge and cell.start < boxes[-1][0].end:
                beside.append(" ".join(cell.text.split()))
            else:
                boxes[-1][1].extend(filter(None, cell.text.split("\n")))
    filled = "\n".join(f"{number.text.strip('().')}. {_box(lines)}" for number, lines in boxes)
    after = [" ".join(cell.text for cell in row) for row in own[end:]]
    return [*before, filled, *filter(None, [" ".join(beside)]), *after]


def _box_numbers(rows: Sequence[Row]) -> dict[int, int]:
    """The rows that open a box, each with the index of the cell that has its number."""
    numbers: dict[int, int] = {}
    last, opening = None, ""
    for row, cells in enumerate(rows):
        for index, (cell, label) in enumerate(pairwise(cells[:3])):
            found = _BOX_NUMBER.fullmatch(cell.text)
            if found and label.text[0].isalpha():
                number = int(found[1])
                # The form may be filled in again, for another person.
                is_again = number == 1 and label.text[:_SAME_START] == opening
                if last is None or is_again or 0 < number - last < 3:
                    numbers[row], last = index, number
                    opening = opening or label.text[:_SAME_START]
                break
    return numbers


def _are_boxes(rows: Sequence[Row], numbers: dict[int, int]) -> bool:
    """Whether numbered rows are short labels above their values, and no clauses or data."""
    boxes = [rows[row][index + 1 :] for row, index in numbers.items()]
    labels = [box[0].text.partition("\n")[0] for box in boxes]
    if max(map(len, labels)) > _LONGEST_BOX_LABEL or any(map(has_structure, chain(*rows))):
        return False
    if any(map(is_known_box, labels)):
        return True
    first = min(numbers)
    if first and len(rows[first - 1]) == len(rows[first]):
        return False  # that row is their header
    if any(len(cell.text) > LONGEST_CELL for cell in chain(*rows)):
        return False
    stacked = sum("\n" in box[0].text for box in boxes) + len(rows) - first - len(boxes)
    wide = sum(len(box) > 1 and not box[-1].is_marker for box in boxes)
    sentences = sum(bool(re.search(r"(?: [a-z]+){4}.*\.$", box[-1].text)) for box in boxes)
    return len(boxes) >= _FEWEST_BOXES and 2 * stacked >= len(boxes) > 2 * max(wide, sentences)


def is_known_box(label: str) -> bool:
    """Whether a label shows a Schedule 13D or 13G, however its boxes are drawn."""
    return bool(_KNOWN_BOX.match(label))


def _box(lines: list[str]) -> str:
    label, *rest = lines
    while rest and (_MORE_LABEL.match(rest[0]) or ends_open(label.lower().rstrip(":"))):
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
    if any(sum(bool(_SIGNATURE.match(it.text)) for it in paired(row)) > 1 for row in rows):
        return True
    if signed := next((it for it in chain(*rows) if _SIGNED_BY.search(it.text)), None):
        # In a form or a table of data, other rows too have a cell there and more beside it.
        beside = [row for row in rows if len(paired(list(map(_with_colon, row)))) > 1]
        is_alike = (
            it.start == signed.start and not _FIELD.match(it.text) for row in beside for it in row
        )
        return sum(is_alike) < 2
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

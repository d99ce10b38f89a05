"""Finds the lists of names that stand under a caption, as tables with no header."""

from collections.abc import Callable, Iterator, Sequence

from claimledger.extract.grammar.jurisdictions import is_jurisdiction
from claimledger.extract.grammar.layout.captions import caption_above
from claimledger.extract.grammar.layout.cells import Row
from claimledger.extract.grammar.layout.entries import entry_in, has_legal_form, is_person
from claimledger.extract.grammar.layout.tables import Table, notes_below

_BULLETS = tuple("-•·▪◦")
_LONGEST_ITEM = 250
# So many other lines may stand between a caption and its list: a date, the headings of columns.
_MOST_BETWEEN = 4


def lists(rows: Sequence[Row], source: str, is_cued: Callable[[str], bool]) -> Iterator[Table]:
    """The lists that follow a line for which `is_cued` is true."""
    index = floor = 0
    cued_at = -_MOST_BETWEEN - 2
    while index < len(rows):
        row = rows[index]
        if len(row.filled) > 1:
            floor, cued_at = index + 1, -_MOST_BETWEEN - 2
        elif is_cued(row.whole.text[-_LONGEST_ITEM:]) and not _is_bulleted(row):
            cued_at = index
        elif index - cued_at <= _MOST_BETWEEN + 1 and _is_item(row):
            table, end = _list_at(rows, index, floor, source, is_cued)
            yield table
            index, floor, cued_at = end - 1, end, -_MOST_BETWEEN - 2
        index += 1


def _list_at(
    rows: Sequence[Row], start: int, floor: int, source: str, is_cued: Callable[[str], bool]
) -> tuple[Table, int]:
    """The list that opens at row `start`, and the index of the row after it."""
    body, end = [], start
    while end < len(rows) and _is_item(rows[end]):
        row = rows[end]
        is_alike = _is_bulleted(row) == _is_bulleted(rows[start])
        if not is_alike or (
            not _is_bulleted(row) and is_cued(row.whole.text) and not _has_detail(row)
        ):
            break
        cell, end = row.whole, end + 1
        # A table whose rules were lost has each cell on a line of its own.
        if end < len(rows) and is_jurisdiction(rows[end].whole.words):
            body.append([cell, rows[end].whole])
            end += 1
        else:
            body.append([cell, cell.part(0, 0)])
    end = max(end, start + 1)
    caption = caption_above(rows, start, floor)
    notes, span = notes_below(rows, end, source), (rows[start].whole.start, rows[end - 1].whole.end)
    return Table(caption, [], body, [""] * len(body), notes, span), end


def _is_bulleted(row: Row) -> bool:
    return row.line.kind == "item" or row.whole.text.startswith(_BULLETS)


def _has_detail(row: Row) -> bool:
    entry = entry_in(row.whole)
    return bool(entry and entry.details and is_person(entry.name.words))


def _is_item(row: Row) -> bool:
    """Whether a row may be a list's item. With no bullet, it has to be plainly a name."""
    is_lone = len(row.filled) == 1 or (len(row.filled) == 2 and len(row.filled[0].text) < 4)
    if not is_lone or row.line.kind == "heading" or len(row.whole.text) > _LONGEST_ITEM:
        return False
    if _is_bulleted(row):
        return True
    entry = entry_in(row.whole)
    if entry is None:
        return False
    is_placed = any(is_jurisdiction(detail.words) for detail in entry.details)
    return is_placed or has_legal_form(entry.name.words) or is_person(entry.name.words)

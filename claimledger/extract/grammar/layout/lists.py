"""Finds the lists of names that stand under a caption, as tables with no header."""

from collections.abc import Callable, Iterator, Sequence

from claimledger.extract.grammar.jurisdictions import is_jurisdiction
from claimledger.extract.grammar.layout.captions import caption_above, owners_in
from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import entry_in, has_legal_form, is_person
from claimledger.extract.grammar.layout.offices import titles_in
from claimledger.extract.grammar.layout.tables import Table, notes_below

_BULLETS = tuple("-•·▪◦")
_LONGEST_ITEM = 250
# So many other lines may stand between a caption and its list: a date, the headings of columns.
_MOST_BETWEEN = 4


def lists(rows: Sequence[Row], source: str, is_cued: Callable[[str], bool]) -> Iterator[Table]:
    """The lists that follow a line for which `is_cued` is true."""
    index = floor = 0
    cued_at: int | None = None
    while index < len(rows):
        row, end = rows[index], index + 1
        if len(row.filled) > 1 and not _is_bulleted(row):
            floor, cued_at = end, None
        elif _is_caption(row, is_cued):
            cued_at = index
        elif cued_at is not None and index - cued_at <= _MOST_BETWEEN + 1:
            if _is_item(row):
                body, end = _items(rows, index, is_cued)
                caption, notes = caption_above(rows, index, floor), notes_below(rows, end, source)
                if _is_their_owner(body) and not owners_in(caption):
                    caption.append(body.pop(0)[0])
                span = (row.whole.start, rows[end - 1].whole.end)
                yield Table(caption, [], body, [""] * len(body), notes, span)
                floor, cued_at = end, None
            elif titles_in(row.whole):  # each title stands above its name, as a form's label does
                cued_at = None
        index = end


def _items(
    rows: Sequence[Row], start: int, is_cued: Callable[[str], bool]
) -> tuple[list[list[Cell]], int]:
    """The items from row `start`, each with any detail below it, and the index of the next row.

    A table that has lost its rules has each cell on a line of its own.
    """
    if start and is_jurisdiction(rows[start - 1].whole.words.rstrip(":")):
        return _items_by_place(rows, start - 1)
    body: list[list[Cell]] = []
    end = start
    while end < len(rows) and _is_item(rows[end]):
        row = rows[end]
        if body and (_is_bulleted(row) != _is_bulleted(rows[start]) or _is_caption(row, is_cued)):
            break
        has_detail = _has_line_of_detail(rows, end, bool(body and body[-1][1].text))
        body.append([row.whole, rows[end + 1].whole if has_detail else row.whole.part(0, 0)])
        end += 1 + has_detail
    return body, end


def _items_by_place(rows: Sequence[Row], start: int) -> tuple[list[list[Cell]], int]:
    """The same, for a list in which each place is a heading above its firms."""
    body, place, end = [], rows[start].whole, start
    for row in rows[start:]:
        if is_jurisdiction(row.whole.words.rstrip(":")):
            place = row.whole.part(0, len(row.whole.text.rstrip(":")))
        elif _is_item(row):
            body.append([row.whole, place])
        else:
            break
        end += 1
    return body, end


def _is_their_owner(body: list[list[Cell]]) -> bool:
    """Whether the first of some firms is the one whose list it is: only it is given no place."""
    entries = ((entry_in(name), detail) for name, detail in body)
    is_placed = [bool(detail.text or (entry and entry.details)) for entry, detail in entries]
    is_firm = has_legal_form(body[0][0].words)
    return is_firm and len(body) > 2 and not is_placed[0] and all(is_placed[1:])


def _has_line_of_detail(rows: Sequence[Row], item: int, is_usual: bool) -> bool:
    """Whether the line below an item is its place or its title, and not the next name's heading.

    It `is_usual` if the item above had one.
    """
    if item + 1 == len(rows):
        return False
    below, *later = rows[item + 1 : item + 4]
    if _is_bulleted(below) or below.line.kind == "heading":
        return False
    is_last = not later or entry_in(later[0].whole) is None
    goes_on = len(later) > 1 and bool(titles_in(later[1].whole))
    is_title = bool(titles_in(below.whole)) and (is_usual or is_last or goes_on)
    return is_title or is_jurisdiction(below.whole.words)


def _is_caption(row: Row, is_cued: Callable[[str], bool]) -> bool:
    """Whether a row may head a list. "Ida Lund, Chair of the Board" has a cue, but is an item."""
    if _is_bulleted(row) and not row.whole.text.endswith(":"):
        return False
    if not is_cued(row.whole.text[-_LONGEST_ITEM:]):
        return False
    entry = entry_in(row.whole)
    return not (entry and entry.details and is_person(entry.name.words))


def _is_bulleted(row: Row) -> bool:
    return row.line.kind == "item" or row.whole.text.startswith(_BULLETS)


def _is_item(row: Row) -> bool:
    """Whether a row may be a list's item. With no bullet, it has to be plainly a name."""
    is_lone = len(row.filled) == 1 or (len(row.filled) == 2 and len(row.filled[0].text) < 4)
    if not is_lone or row.line.kind == "heading" or len(row.whole.text) > _LONGEST_ITEM:
        return False
    if _is_bulleted(row):
        return not row.whole.text.endswith(":")
    entry = entry_in(row.whole)
    if entry is None:
        return False
    is_placed = any(is_jurisdiction(detail.words) for detail in entry.details)
    return is_placed or has_legal_form(entry.name.words) or is_person(entry.name.words)

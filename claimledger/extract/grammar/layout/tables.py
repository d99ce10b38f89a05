"""Finds the tables among a text's rows: those drawn with bars, and those aligned with spaces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Span
from claimledger.extract.grammar.jurisdictions import is_jurisdiction
from claimledger.extract.grammar.layout.captions import caption_above, owners_in
from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import has_legal_form
from claimledger.extract.grammar.names.name_kinds import read_name
from claimledger.extract.grammar.patterns.cues import plain
from claimledger.extract.kinds import PERSON
from claimledger.extract.regexes import regex

_FIGURE = regex(r"[$£€(]* ?(?!(?:19|20)\d\d$)\d[\d,.]* ?[%)]*")
_NOTE = regex(r"\s*(?:-\s+)?(\(\w{1,2}\)|\[\d{1,2}\]|\*{1,3}|†)")
_MOST_HEADER_ROWS = 4
# So many lines of one cell may stand within a table: sub-headings, addresses, a page's number.
_MOST_LONE_ROWS = 4
_MOST_NOTES = 60
_PROSE_WORDS = 12


@dataclass(frozen=True)
class Table:
    """A table's `body`, in which every row has a cell for each column, and the text around it.

    `header` has each column's heading, and is empty if there is none. `headings` has the last
    sub-heading above each row, and `notes` the text of each footnote by its mark, such as "1".
    `span` covers the header and the body.
    """

    caption: list[Cell]
    header: list[str]
    body: list[list[Cell]]
    headings: list[str]
    notes: dict[str, Cell]
    span: Span

    @cached_property
    def context(self) -> str:
        """The caption and the header, as table rules look at them."""
        return "".join(map(plain, [*(cell.text for cell in self.caption), *self.header]))

    @cached_property
    def owners(self) -> list[str]:
        headings = [Cell(0, heading) for heading in self.header if " of " in heading]
        return owners_in(self.caption) or owners_in(headings)


def tables(rows: Sequence[Row], source: str) -> Iterator[Table]:
    """The tables in order. One that goes on after a page break keeps its header and caption."""
    index, last, last_end = 0, None, 0
    while index < len(rows):
        if len(rows[index].filled) < 2:
            index += 1
            continue
        end = _end(rows, index)
        caption = caption_above(rows, index, last_end)
        table = _table(rows[index:end], caption, notes_below(rows, end, source))
        if table and last and index - last_end <= _MOST_LONE_ROWS:
            table = _continued(table, last)
        if table:
            yield table
            last, last_end = table, end
        index = end


def notes_below(rows: Sequence[Row], index: int, source: str) -> dict[str, Cell]:
    """The footnotes that start within a few lines of a row, by their marks."""
    notes: dict[str, Cell] = {}
    since = 0
    for row in rows[index : index + _MOST_NOTES]:
        since += 1
        if mark := _NOTE.match(source, row.line.start, row.whole.end):
            notes.setdefault(mark[1].strip("()[]"), row.whole)
            since = 0
        elif since > _MOST_LONE_ROWS:
            break
    return notes


def _end(rows: Sequence[Row], start: int) -> int:
    """The index after the last row of the table that opens at `start`."""
    first, end = rows[start], start + 1
    for index in range(start + 1, len(rows)):
        row = rows[index]
        if row.is_barred != first.is_barred or (row.is_barred and row.gap):
            break
        spaces = row.cells[0].text.count(" ") * (2 if row.cells[0].text.endswith(":") else 1)
        is_prose = len(row.cells) == 1 and spaces >= _PROSE_WORDS
        if not row.is_barred and (is_prose or row.gap > 2 or index - end >= _MOST_LONE_ROWS):
            break
        is_wrapped = index == end and not row.gap and row.cells[0].left > first.cells[0].left
        if row.is_barred or len(row.cells) > 1 or is_wrapped:
            end = index + 1
    return end


def _table(rows: Sequence[Row], caption: list[Cell], notes: dict[str, Cell]) -> Table | None:
    grid = _barred_grid(rows) if rows[0].is_barred else _aligned_grid(rows)
    depth = _header_depth(grid, rows)
    header = [
        " ".join(dict.fromkeys(cell.words for cell in column if cell.text))
        for column in zip(*grid[:depth], strict=True)
    ]
    body: list[list[Cell]] = []
    headings, heading, is_centred = [], "", False
    for cells, row in zip(grid[depth:], rows[depth:], strict=True):
        if not any(cell.text for cell in cells):
            continue
        is_below = bool(body) and not (row.is_barred or row.gap)
        is_wrapped = is_below and _goes_on(body[-1], cells, is_centred)
        is_centred = is_wrapped and not cells[0].text
        if is_wrapped:
            body[-1] = [above.joined(cell) for above, cell in zip(body[-1], cells, strict=True)]
        else:
            is_heading = len(row.filled) == 1 and not has_legal_form(row.whole.words)
            heading = row.whole.words if is_heading and cells[0].text else heading
            body.append(cells)
            headings.append(heading)
    span = (rows[0].whole.start, rows[-1].whole.end)
    return Table(caption, header, body, headings, notes, span) if body else None


def _continued(table: Table, last: Table) -> Table:
    is_alike = len(table.body[0]) == len(last.body[0]) and table.header in ([], last.header)
    is_captioned = any(len(cell.words.split()) > 3 for cell in table.caption)
    if is_captioned or not is_alike:
        return table
    return replace(table, caption=last.caption + table.caption, header=last.header)


def _barred_grid(rows: Sequence[Row]) -> list[list[Cell]]:
    """The rows at the width of the first. One that cannot be fitted to it is left empty."""
    if len({len(row.cells) for row in rows}) == 1:
        return [row.cells for row in rows]
    first = rows[0].cells
    grid = []
    for row in rows:
        blank = [Cell(row.line.start, "")] * len(first)
        if len(row.filled) == len(rows[0].filled):
            filled = iter(row.filled)
            grid.append([next(filled) if cell.text else blank[0] for cell in first])
        else:
            grid.append(
                row.cells + blank[len(row.cells) :] if len(row.cells) <= len(first) else blank
            )
    return grid


def _aligned_grid(rows: Sequence[Row]) -> list[list[Cell]]:
    """The rows fitted to the columns of the first that has the most usual number of cells."""
    counts = [len(row.cells) for row in rows if len(row.cells) > 1]
    width = max(sorted(set(counts), reverse=True), key=counts.count)
    model = [row.cells for row in rows if len(row.cells) == width][:_MOST_HEADER_ROWS]
    extents = [
        (min(it.left for it in column), max(it.left + len(it.text) for it in column))
        for column in zip(*model, strict=True)
    ]
    grid = []
    for row in rows:
        cells = row.cells
        if len(cells) != width:
            cells = [Cell(row.line.start, "")] * width
            for cell in row.cells:
                column = max(range(width), key=lambda it: _overlap(cell, *extents[it]))
                cells[column] = cells[column].joined(cell)
        grid.append(cells)
    return grid


def _overlap(cell: Cell, left: int, right: int) -> int:
    return min(right, cell.left + len(cell.text)) - max(left, cell.left)


def _header_depth(grid: list[list[Cell]], rows: Sequence[Row]) -> int:
    """How many of the first rows are the header."""
    wordy = 0
    while wordy < min(_MOST_HEADER_ROWS, len(grid)) and not any(map(_is_datum, grid[wordy])):
        wordy += 1
    ruled = next((index for index in range(1, len(rows[: wordy + 1])) if rows[index].is_ruled), 0)
    if ruled or rows[0].line.kind == "header":
        return ruled or 1
    depth = min(wordy, 1)
    while 0 < depth < wordy and _is_second_line(grid[depth - 1][0], grid[depth][0]):
        depth += 1
    return depth


def _is_second_line(above: Cell, first: Cell) -> bool:
    """Whether a row goes on with the header, to judge by its first cell and the one above."""
    return not (above.text and first.text) or above.words == first.words or first.text[0].islower()


def _is_datum(cell: Cell) -> bool:
    text = cell.words
    if words("column_words").issuperset(text.lower().partition(" of ")[0].split()):
        return False
    is_name = " " in text and (has_legal_form(text) or read_name(text)[0] == PERSON)
    return is_name or bool(_FIGURE.fullmatch(text)) or is_jurisdiction(text)


def _goes_on(above: list[Cell], cells: list[Cell], is_centred: bool) -> bool:
    """Whether a line of an aligned table only continues the cells of the row above.

    That row `is_centred` if its other cells stood on a line below its name's first.
    """
    if not cells[0].text:
        return True
    is_cut = not has_legal_form(above[0].words) and not above[0].text.endswith(":")
    is_lone = not any(cell.text for cell in cells[1:]) or not any(it.text for it in above[1:])
    is_end = has_legal_form(f"{above[0].words} {cells[0].words}")
    return is_cut and is_lone and is_end and (is_centred or cells[0].left > above[0].left)

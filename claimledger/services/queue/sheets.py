"""Reads a filled-in sheet of the queue as rows, going by its headings and by nothing else."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple
from zipfile import BadZipFile

from claimledger.errors import InputError, located
from claimledger.extract.readers import limits
from claimledger.extract.readers.decoding import check_encoding
from claimledger.extract.tables.grids import grids
from claimledger.extract.tables.rows import Grid, Row, typed
from claimledger.model.checks import shown
from claimledger.results import Note
from claimledger.results.cells import unguarded
from claimledger.results.sheet import TO_FILL, is_written
from claimledger.results.wording import some
from claimledger.services.files import check_path, read_file

_READ = ("id", "subject", "predicate", *TO_FILL, "position", "assigned so far", "notes so far")
# Headings that stand for a column which the sheet lacks. `conflicts --csv` has the first.
_ALIASES = {
    "conflict": "id",
    "winners": "winner",
    "reasons": "reason",
    "notes": "note",
    "assignee": "assign",
    "assign to": "assign",
    "assigned to": "assign",
}
_POSITION = re.compile(r"(?:position )?([0-9]{1,18})", re.IGNORECASE)
_TITLE_ROWS = 20
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument"
# What a spreadsheet makes of a text that starts like a formula, as "- see the file" does.
_ERROR = re.compile(r"#(?:NAME\?|N/A|VALUE!|REF!|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)|Err:\d{3}")


class SheetRow(NamedTuple):
    """The cells of one row that are read, each "" if it is empty. Or else why it has none."""

    place: str
    id: str = ""
    subject: str = ""
    predicate: str = ""
    winner: str = ""
    reason: str = ""
    note: str = ""
    assign: str = ""
    position: str = ""
    assigned_so_far: str = ""
    notes_so_far: str = ""
    fault: str | None = None
    # The headings of the columns that someone has added, and has filled in here.
    added: tuple[str, ...] = ()

    @property
    def written_at(self) -> int | None:
        """The position at which the row's sheet was written, if it says."""
        found = _POSITION.fullmatch(self.position)
        return int(found[1]) if found else None

    @property
    def is_blank(self) -> bool:
        return not (self.winner or self.reason or self.note or self.assign or self.fault)


class Sheet(NamedTuple):
    rows: list[SheetRow]
    notes: tuple[Note, ...] = ()


def read_sheet(given: object, encoding: object) -> Sheet:
    """The rows of a path, of a file's bytes, or of mappings. Raises `InputError` if it has none."""
    codec = check_encoding(encoding)
    if isinstance(given, bytes | bytearray):
        return _of_file(bytes(given), "the sheet", codec)
    if isinstance(given, str) and "\n" in given:
        raise InputError("the sheet is a text, which is taken for a path; give its bytes")
    if isinstance(given, str | os.PathLike):
        path = check_path(given)
        with located(str(path)):
            if path.is_file():
                limits.check_size(path.stat().st_size, limits.DOCUMENT_BYTES)
            data = read_file(path)
        return _of_file(data, str(path), codec)
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise InputError(f"the sheet is {shown(given)}; give a path, bytes, or a list of rows")
    rows = [_of_mapping(f"row {number}", row) for number, row in enumerate(given, 1)]
    return Sheet(rows, tuple(_not_read(rows)))


def _not_read(rows: Sequence[SheetRow]) -> Iterator[Note]:
    if first := next((row for row in rows if row.added), None):
        headings = list(dict.fromkeys(shown(it) for row in rows for it in row.added))
        remedy = f"the columns to fill in are {', '.join(TO_FILL)}"
        yield Note(first.place, f"what is under {some(headings, 5)} is not read; {remedy}")


def _of_mapping(place: str, row: object) -> SheetRow:
    if not isinstance(row, Mapping):
        return SheetRow(place, fault=f"it is {shown(row)}; give a mapping with an id and a winner")
    # A data frame has NaN for an empty cell.
    cells = [typed(None if isinstance(it, float) and math.isnan(it) else it) for it in row.values()]
    headings = [str(name) for name in row]
    try:
        columns = _columns(headings)
    except InputError as error:
        return SheetRow(place, fault=str(error))
    if columns is None:
        return SheetRow(place, fault=f"it needs an id, and any of: {', '.join(TO_FILL)}")
    return _row(place, cells, headings, columns)


def _of_file(data: bytes, name: str, encoding: str | None) -> Sheet:
    with located(name):
        limits.check_size(len(data), limits.DOCUMENT_BYTES)
        if data.startswith(_OLD_WORKBOOK) or _OPEN_DOCUMENT in data[:100]:
            raise InputError("this kind of workbook cannot be read; save it as .xlsx or .csv")
        if is_workbook := data.startswith(_ZIP):
            with suppress(BadZipFile):  # reading it will say so
                limits.check_archive(data)
        is_json = data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
        suffix = ".xlsx" if is_workbook else ".jsonl" if is_json else ".csv"
        found = []
        for grid in grids(data, f"sheet{suffix}", encoding):
            if header := _header(grid):
                found.append((grid, header))
                if not is_workbook:  # the other grids are the same text, with other delimiters
                    break
        if not found:
            raise InputError(
                "no row has the headings id and winner, each in a column of its own; "
                "fill in the sheet that `queue --csv` writes"
            )
        rows = [row for grid, header in found for row in _rows(grid, header, len(found) > 1)]
    notes = [Note(name, note) for grid, _ in found for note in grid.notes]
    return Sheet(rows, (*notes, *_not_read(rows)))


class _Header(NamedTuple):
    """The row of headings, its number as a spreadsheet shows it, and where each column is."""

    row: Row
    number: int
    columns: dict[str, int]


def _header(grid: Grid) -> _Header | None:
    rows = enumerate(islice(grid.rows, _TITLE_ROWS), 1)
    while True:
        try:
            number, row = next(rows)
        except (StopIteration, InputError):  # with the wrong delimiter, a quote may never close
            return None
        with located(f"line {row.line}"):
            if columns := _columns(row.cells):
                return _Header(row, number, columns)


def _columns(headings: list[str]) -> dict[str, int] | None:
    """Where each column that is read is, or None if these are not a sheet's headings."""
    names = list(map(_plain, headings))
    for alias, name in _ALIASES.items():
        if name not in names:
            names = [name if it == alias else it for it in names]
    meant = [it if it in _READ else None for it in names]
    if "id" not in meant or not set(meant) & set(TO_FILL):
        return None
    if twice := next((it for it in meant if it and meant.count(it) > 1), None):
        raise InputError(f"two columns are headed {twice}; rename or remove one")
    return {name: at for at, name in enumerate(meant) if name}


def _plain(heading: str) -> str:
    return heading.strip('\ufeff" ').casefold()


def _rows(grid: Grid, header: _Header, is_one_of_many: bool) -> Iterator[SheetRow]:
    for number, row in enumerate(grid.rows, header.number + 1):
        place = f"line {row.line}"
        if is_one_of_many:
            place = f"{grid.sheet}, {place}"
        elif grid.delimiter and number != row.line:  # a cell above has several lines
            place += f" (row {number})"
        if row.fault:
            yield SheetRow(place, fault=row.fault)
        elif any(row.cells[len(header.row.cells) :]):
            cause = "it has more cells than there are headings"
            yield SheetRow(place, fault=f"{cause}; quote any cell with a {grid.delimiter!r} in it")
        elif any(row.cells) and row.cells != header.row.cells:
            yield _row(place, row.cells, header.row.cells, header.columns)


def _row(place: str, cells: list[str], headings: list[str], columns: Mapping[str, int]) -> SheetRow:
    found = {
        name.replace(" ", "_"): unguarded(str(cells[at]))
        for name, at in columns.items()
        if at < len(cells)
    }
    for name in TO_FILL:
        if _ERROR.fullmatch(text := found.get(name, "")):
            cause = f"its {name} is {text}, so the spreadsheet took it for a formula"
            return SheetRow(place, fault=f"{cause}; type it again, after an apostrophe")
    added = tuple(
        heading
        for at, (heading, text) in enumerate(zip(headings, cells, strict=False))
        if text and at not in columns.values() and not is_written(_plain(heading))
    )
    return SheetRow(place, **found, added=added)

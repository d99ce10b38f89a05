"""Finding the header among a file's rows, and giving each column its name."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.extract.tables.grids import grids
from claimledger.extract.tables.rows import Grid, Row, Struck
from claimledger.model.checks import check_fields, check_flag, check_text, shown

_CLAIM_COLUMNS = ("subject", "predicate", "value")
_MOST_TITLE_ROWS = 50
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|REF!|VALUE!|NUM!|NULL!|NAME\?|N/A)")
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)


def snake_case(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header.replace("%", " percent "))
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


class Layout:
    """The caller's options for reading a table: its columns, its `sheet` and its locale.

    Columns may be named in any case and spacing.
    """

    def __init__(self, given: Mapping[str, object]) -> None:
        check_fields(
            given, ("key", "columns", "rename", "skip", "sheet", "day_first", "decimal_comma")
        )
        rename, skip = given.get("rename") or {}, given.get("skip") or ()
        if (
            not isinstance(rename, Mapping)
            or isinstance(skip, str)
            or not isinstance(skip, Iterable)
        ):
            raise InputError("rename must map old names to new, and skip must be a list of names")
        self.rename = {_column(old): _column(new) for old, new in rename.items()}
        self.skip = set(map(_column, skip))
        self.key = None if given.get("key") is None else self.name_of(_column(given["key"]))
        self.columns = _columns(given.get("columns"))
        self.sheet = given.get("sheet")
        self.day_first, self.decimal_comma = (
            None if given.get(name) is None else check_flag(given[name], name)
            for name in ("day_first", "decimal_comma")
        )

    def name_of(self, header: str) -> str:
        return self.rename.get(snake_case(header), snake_case(header))

    def is_header(self, cells: list[str]) -> bool:
        names = {self.name_of(cell) for cell in cells if cell}
        return len(names) > 1 and names >= ({self.key} if self.key else set(_CLAIM_COLUMNS))


def _column(name: object) -> str:
    return snake_case(check_text(name, "a column's name"))


def _columns(given: object) -> list[str] | None:
    if given is None:
        return None
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError("columns must be a list of names, one for each column in order")
    return [check_text(name, "a column's name").strip() for name in given]


class RowFault(NamedTuple):
    """Why the row at a line of the file was refused."""

    line: int
    cause: str


class Table(NamedTuple):
    """The rows below a header, each with a cell for each column that is kept.

    `headers` are as written, and `names` are in snake case and renamed. `faults` has the rows that
    were refused. `notes` say what was assumed.
    """

    headers: list[str]
    names: list[str]
    rows: list[Row]
    faults: list[RowFault]
    delimiter: str | None
    notes: tuple[str, ...]


def read_table(data: bytes, name: str, layout: Layout, encoding: str | None) -> Table:
    """Read a file's table, using the sheet or delimiter whose header has the columns needed."""
    if layout.columns is not None and not layout.is_header(layout.columns):
        needed = f"the key {shown(layout.key)}" if layout.key else "subject, predicate and value"
        raise InputError(f"--columns must name every column in order, with {needed} among them")
    found: list[tuple[Grid, Row]] = []
    first_rows: list[Row] = []
    sheets = []
    for grid in grids(data, name, encoding):
        sheets.append(grid.sheet)
        if layout.sheet in (None, grid.sheet):
            try:
                for row in islice(grid.rows, _MOST_TITLE_ROWS):
                    first_rows.append(row)
                    if layout.columns and any(row.cells):
                        if not _fits(row, layout.columns):
                            break
                        rows = chain([] if layout.is_header(row.cells) else [row], grid.rows)
                        found.append((grid._replace(rows=rows), Row(0, layout.columns)))
                        break
                    if not layout.columns and layout.is_header(row.cells):
                        found.append((grid, row))
                        break
            except InputError:
                continue  # under the wrong delimiter, quotes need not make sense
    if layout.sheet is not None and layout.sheet not in sheets:
        raise InputError(f"there is no sheet {shown(layout.sheet)}; it has: {_some(sheets)}")
    if not found:
        raise InputError(_no_header(layout, first_rows))
    if len(found) > 1 and found[0][0].sheet:
        titles = _some(grid.sheet for grid, _ in found)
        raise InputError(f"several sheets have such a table; choose with --sheet from: {titles}")
    grid, header = max(found, key=lambda pair: len(pair[1].cells))
    return _table(grid, header, layout)


def _fits(row: Row, columns: list[str]) -> bool:
    """Whether a first row has these columns. JSON Lines, whose keys are at line 0, never does."""
    return bool(row.line) and len(row.cells) >= len(columns) and not any(row.cells[len(columns) :])


def _no_header(layout: Layout, rows: list[Row]) -> str:
    widest = max(rows, key=lambda row: sum(map(bool, row.cells)), default=Row(0, []))
    seen = f"the columns seem to be: {_some(widest.cells)}"
    if layout.columns:
        return f"--columns names {len(layout.columns)} columns, unlike the first row; {seen}"
    seen += "; if it has no header, name its columns with --columns"
    if layout.key:
        return f"no header has the key {shown(layout.key)} beside other columns; {seen}"
    return f"no header has subject, predicate and value; use --map to name them, or --key; {seen}"


def _some(names: Iterable[str | None]) -> str:
    return ", ".join(shown(name) for name in islice(filter(None, names), 12)) or "none"


def _table(grid: Grid, header: Row, layout: Layout) -> Table:
    headers, rows, faults = header.cells, [], []
    width = max(index for index, cell in enumerate(headers, 1) if cell)
    for row in grid.rows:
        if row.fault:
            faults.append(RowFault(row.line, row.fault))
        elif not any(row.cells) or row.cells == headers:
            continue  # a blank row, or the header again at the top of a page
        elif len(row.cells) < width or any(row.cells[width:]):
            fields = max(i for i, cell in enumerate(row.cells, 1) if cell or i <= width)
            fault = f"it has {fields} fields and the header has {width}; mend its delimiters"
            if width < fields <= len(headers):
                fault = f"its field {fields} is in a column with no name; give that one"
            faults.append(RowFault(row.line, fault))
        elif grid.sheet and row.line == header.line + 1 and row.cells[0] == headers[0] != "":
            faults.append(RowFault(row.line, "it is a second row of the header; make the two one"))
        elif error := next(filter(_SPREADSHEET_ERROR.fullmatch, row.cells), None):
            faults.append(
                RowFault(row.line, f"a cell is {error}; mend it in the spreadsheet and save again")
            )
        else:
            rows.append(row)
    if len(rows) > 1 and _TOTAL.fullmatch(next(filter(None, rows[-1].cells))):
        faults.append(
            RowFault(rows.pop().line, "it looks like a row of totals; remove it, or move it up")
        )
    names = [layout.name_of(cell) for cell in headers[:width]]
    skipped = {i for i in range(width) if layout.skip & {names[i], snake_case(headers[i])}}
    skipped |= {i for i in range(width) if isinstance(headers[i], Struck)}
    for index in (i for i in range(width) if not names[i]):
        filled = [row.cells[index] for row in rows if row.cells[index]]
        # A data frame numbers its rows in a first column with no name.
        if filled and not (index == 0 and all(cell.isdigit() for cell in filled)):
            raise InputError(f"line {header.line}: column {index + 1} has no name; give it one")
        skipped.add(index)
    kept = [index for index in range(width) if index not in skipped]
    for name, count in Counter(names[index] for index in kept).items():
        if count > 1:
            raise InputError(f"line {header.line}: {count} columns are named {name}; rename one")
    rows = [Row(row.line, [row.cells[index] for index in kept]) for row in rows]
    return Table(
        [headers[i] for i in kept],
        [names[i] for i in kept],
        rows,
        faults,
        grid.delimiter,
        grid.notes,
    )

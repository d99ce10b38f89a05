"""A file's bytes to rows of cells. What the rows mean is not decided here."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import PurePath
from typing import Any, NamedTuple

from claimledger.errors import InputError
from claimledger.extract.readers import json_lines, json_object
from claimledger.extract.readers.decoding import decoded, with_line_feeds
from claimledger.model.checks import shown

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".xlsx", ".xlsm")
_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?\n')
# How a spreadsheet is told to keep a leading zero.
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')


class Exact(str):
    """A cell whose number or date is already in standard form, so no locale applies to it."""


class Row(NamedTuple):
    """The cells of a row, and the line at which it starts.

    One that could not be read has a `fault` and no cells.
    """

    line: int
    cells: list[str]
    fault: str | None = None


class Grid(NamedTuple):
    """One way to read the file: with one delimiter, or one sheet.

    `note` says which encoding was inferred, if one was.
    """

    rows: Iterator[Row]
    delimiter: str | None = None
    sheet: str | None = None
    note: str | None = None


def grids(data: bytes, name: str, encoding: str | None) -> Iterator[Grid]:
    """Each way to read a file: a grid for each sheet, or for each delimiter that it may have."""
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        yield from _sheets(data)
        return
    text, note = decoded(data, encoding)
    text = with_line_feeds(text)
    if not text.strip():
        raise InputError("the file is empty; fill it or leave it out")
    if suffix in (".jsonl", ".ndjson"):
        yield Grid(_json_rows(text), note=note)
        return
    declared = _DECLARED.match(text)
    for delimiter in declared[1] if declared else _DELIMITERS:
        rows = _delimited(_DECLARED.sub("\n", text, 1) if declared else text, delimiter)
        yield Grid(rows, delimiter, note=note)


def _delimited(text: str, delimiter: str) -> Iterator[Row]:
    lines = io.StringIO(text.rstrip("\x1a"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > line:
                # An open quote has swallowed other rows, and there is no telling how many.
                raise InputError(f"line {line}: a quote is never closed; mend it") from None
            yield Row(line, [], f"it cannot be split into fields ({error}); mend its quotes")
            continue
        yield Row(line, [_unwrapped(cell.strip()) for cell in cells])


def _unwrapped(cell: str) -> str:
    kept = _KEPT_AS_TEXT.fullmatch(cell)
    return kept[1] if kept else cell


def _json_rows(text: str) -> Iterator[Row]:
    read: list[tuple[int, dict[str, Any] | str]] = []
    for number, line in json_lines(text):
        try:
            read.append((number, json_object(line, parse_float=Decimal)))
        except InputError as error:
            read.append((number, str(error)))
    names = list(dict.fromkeys(k for _, row in read if isinstance(row, dict) for k in row))
    yield Row(0, [name.strip() for name in names])
    for number, row in read:
        if isinstance(row, str):
            yield Row(number, [], row)
        elif nested := [name for name in row if isinstance(row[name], dict | list)]:
            yield Row(number, [], f"{shown(nested[0])} is nested; give one value for each field")
        else:
            yield Row(number, [_typed(row.get(name)) for name in names])


def _typed(value: object) -> str:
    """A value from JSON or a workbook as the text of a cell. A number or date is `Exact`."""
    if value is None or isinstance(value, str):
        return (value or "").strip()
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return Exact(value.isoformat())
    if isinstance(value, float):  # to the fifteen digits that a spreadsheet shows
        value = Decimal(f"{value:.15g}")
    is_plain = isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 40
    return Exact(format(value, "f") if is_plain else value)


def _sheets(data: bytes) -> Iterator[Grid]:
    try:
        import openpyxl
    except ImportError:
        raise InputError("xlsx needs openpyxl; install claimledger's `xlsx` extra") from None

    def load(*, data_only: bool) -> dict[str, list[Any]]:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # other programs get them wrong
        return {sheet.title: list(sheet.iter_rows()) for sheet in book.worksheets}

    try:
        with warnings.catch_warnings(action="ignore"):
            values, formulas = load(data_only=True), load(data_only=False)
    except Exception as error:  # openpyxl lets through whatever zipfile or the XML parser raises
        raise InputError(f"this is not a readable workbook ({error}); save it again") from None
    for title in values:
        yield Grid(_sheet_rows(values[title], formulas[title]), sheet=title)


def _sheet_rows(values: list[Any], formulas: list[Any]) -> Iterator[Row]:
    width = max(map(len, values), default=0)
    for number, (row, written) in enumerate(zip(values, formulas, strict=True), 1):
        faults = [
            f"cell {source.coordinate} is {cell.value or 'a formula with no saved result'}"
            for cell, source in zip(row, written, strict=True)
            if cell.data_type == "e"
            or (source.data_type == "f" and cell.data_type == "n" and cell.value is None)
        ]
        if faults:
            yield Row(number, [], f"{faults[0]}; mend it in the spreadsheet and save again")
        else:
            yield Row(number, [*map(_as_shown, row), *[""] * (width - len(row))])


def _as_shown(cell: Any) -> str:
    """The text of a workbook's cell.

    A number's format can be part of its meaning: 0.25 shown as 25%, or 42 as the code 00042.
    """
    if type(cell.value) in (int, float):
        if cell.number_format.endswith("%"):
            return Exact(f"{_typed(float(cell.value) * 100)}%")
        if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
            return Exact(str(cell.value).zfill(len(cell.number_format)))
    return _typed(cell.value)

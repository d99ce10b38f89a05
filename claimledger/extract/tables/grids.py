"""A file's bytes to rows of cells. What the rows mean is not decided here."""

import csv
import io
import re
import threading
from collections.abc import Iterator
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from claimledger.errors import InputError
from claimledger.extract.readers import json_lines, json_object
from claimledger.extract.readers.decoding import decoded, with_line_feeds
from claimledger.extract.tables.rows import Grid, Row, typed
from claimledger.extract.tables.workbooks import sheets
from claimledger.model.checks import shown

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".xlsx", ".xlsm")
_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?\n')
# How a spreadsheet is told to keep a leading zero.
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
# The csv module has one limit on a field's length for the whole process.
_LIMIT_LOCK = threading.Lock()


def grids(data: bytes, name: str, encoding: str | None) -> Iterator[Grid]:
    """Each way to read a file: a grid for each sheet, or for each delimiter that it may have."""
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        yield from sheets(data)
        return
    text, note = decoded(data, encoding)
    text, notes = with_line_feeds(text), (note,) if note else ()
    if not text.strip():
        raise InputError("the file is empty; fill it or leave it out")
    if suffix in (".jsonl", ".ndjson"):
        yield Grid(_json_rows(text), notes=notes)
        return
    declared = _DECLARED.match(text)
    for delimiter in declared[1] if declared else _DELIMITERS:
        rows = _delimited(_DECLARED.sub("\n", text, 1) if declared else text, delimiter)
        yield Grid(rows, delimiter, notes=notes)


def _delimited(text: str, delimiter: str) -> Iterator[Row]:
    lines = io.StringIO(text.rstrip("\x1a"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = _next_row(reader, len(text))
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > line:
                # An open quote has swallowed other rows, and there is no telling how many.
                raise InputError(f"line {line}: a quote is never closed; mend it") from None
            yield Row(line, [], f"it cannot be split into fields ({error}); mend its quotes")
            continue
        yield Row(line, [_unwrapped(cell.strip()) for cell in cells])


def _next_row(reader: Iterator[list[str]], longest: int) -> list[str]:
    with _LIMIT_LOCK:
        usual = csv.field_size_limit(max(longest, csv.field_size_limit()))
        try:
            return next(reader)
        finally:
            csv.field_size_limit(usual)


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
            yield Row(number, [typed(row.get(name)) for name in names])

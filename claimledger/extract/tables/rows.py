"""Rows of cells as a file has them, whatever its format."""

import json
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from typing import NamedTuple


class Exact(str):
    """A cell whose number or date is already in standard form, so no locale applies to it."""


class Priced(Exact):
    """A workbook's number whose format adds a currency. `amount` is the number alone."""

    amount: str


class Struck(str):
    """A cell that is struck out, written within `~~`. It is stored, and gives no claim."""


class Row(NamedTuple):
    """The cells of a row, and the line at which it starts.

    One that could not be read has a `fault` and no cells.
    """

    line: int
    cells: list[str]
    fault: str | None = None


class Grid(NamedTuple):
    """One way to read the file: with one delimiter, or one sheet.

    `notes` say what was assumed, such as an encoding that was inferred.
    """

    rows: Iterator[Row]
    delimiter: str | None = None
    sheet: str | None = None
    notes: tuple[str, ...] = ()


def typed(value: object) -> str:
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

"""Converts a table's dates (03/04/2025) and numbers (1.234,5) from local to standard form.

The convention is taken from the caller or from cells that can be read only one way.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.extract.tables.rows import Exact
from claimledger.model.checks import shown

_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})((?:[ T]\d\d?:\d\d.*)?)", re.ASCII)
_SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,20})?[eE][+-][0-3]\d", re.ASCII)
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－％／", "0123456789.,-%/")
_GROUPS = "[ \u00a0\u202f'’]"
_AMOUNT = re.compile(
    rf"(?P<before>[-−]?(?:[$£€¥₹]|[A-Z]{{3}} )? ?-?)(?P<digits>\d(?:[\d.,]|{_GROUPS}(?=\d{{3}}))*)"
    r"(?P<after> ?(?:[%$£€¥₹]|[A-Za-z]{1,3})?)"
)


class Column(NamedTuple):
    """The cells of a column, each with the line of its row."""

    name: str
    lines: Sequence[int]
    cells: Sequence[str]


class _Convention(NamedTuple):
    """Something that locales spell in two ways: the order of a date, or the decimal mark.

    `read` gives a cell in plain form under one of the two settings, or None if it cannot.
    `question` ends the error for a cell that could be either.
    """

    read: Callable[[str, bool], str | None]
    question: str


def _date(cell: str, day_first: bool) -> str | None:
    found = _DATE.fullmatch(cell)
    if found is None:
        return None
    day, month = (found[1], found[3]) if day_first else (found[3], found[1])
    try:
        return date(int(found[4]), int(month), int(day)).isoformat() + found[5]
    except ValueError:
        return None


def _number(cell: str, decimal_comma: bool) -> str | None:
    if _SCIENTIFIC.fullmatch(cell):
        is_readable = ("," if decimal_comma else ".") in cell or not re.search("[.,]", cell)
        return format(Decimal(cell.replace(",", ".")).normalize(), "f") if is_readable else None
    found = _AMOUNT.fullmatch(cell)
    if found is None:
        return None
    point, group = (",", r"\.") if decimal_comma else (r"\.", ",")
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}({group}|{_GROUPS})\d{{3}}(?:\1\d{{3}})*"
    # 912 345 678 is more often a telephone number than an amount.
    is_bare = not (found["before"] or found["after"] or re.search("[.,]", found["digits"]))
    if (is_bare and len(re.findall(_GROUPS, cell)) != 1) or not re.fullmatch(
        rf"(?:{whole})(?:{point}\d+)?", found["digits"]
    ):
        return None
    digits = re.sub(_GROUPS, "", found["digits"])
    plain = digits.replace(".", "").replace(",", ".") if decimal_comma else digits
    return found["before"].replace("−", "-") + plain + found["after"]


DATES = _Convention(_date, "day or its month first; say which with --day-first or --month-first")
NUMBERS = _Convention(
    _number, "a decimal comma or a decimal point; say which with --decimal-comma or --decimal-point"
)


def _both_ways(convention: _Convention, cell: str) -> tuple[str | None, str | None]:
    return convention.read(cell, True), convention.read(cell, False)


def respell(
    columns: Sequence[Column], convention: _Convention, setting: bool | None, usual: bool | None
) -> list[Column]:
    """The columns with their dates, or their numbers, rewritten in standard form.

    `setting` is the caller's choice: day first, or decimal comma. If it is None, a column's
    unambiguous cells decide, or else the other columns and the default `usual`. A cell that still
    has two readings raises `InputError`.
    """
    readings = [
        [
            (None, None)
            if isinstance(c, Exact)
            else _both_ways(convention, c.translate(_FULL_WIDTH))
            for c in column.cells
        ]
        for column in columns
    ]
    # A cell that can be read only one way shows which way its column goes.
    shown_by = [
        {yes is not None for yes, no in cells if (yes is None) != (no is None)}
        for cells in readings
    ]
    in_file = set().union(*shown_by)
    respelt = []
    for column, cells, own in zip(columns, readings, shown_by, strict=True):
        ways = {setting} if setting is not None else own or (in_file | {usual}) - {None}
        plain = []
        for line, cell, (yes, no) in zip(column.lines, column.cells, cells, strict=True):
            place = f"line {line}, column {shown(column.name)}"
            if len(ways) == 1:
                read = yes if True in ways else no
                if read is None and (yes or no) and convention is DATES:
                    raise InputError(f"{place}: {shown(cell)} is not in the order given; check it")
            elif yes is not None and no is not None and yes != no:
                has = "could have its" if convention is DATES else "could have"
                raise InputError(f"{place}: {shown(cell)} {has} {convention.question}")
            else:
                read = yes or no
            plain.append(cell if read is None else Exact(read))
        respelt.append(column._replace(cells=plain))
    return respelt

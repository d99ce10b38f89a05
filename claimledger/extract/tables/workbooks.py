"""An xlsx workbook's sheets as rows of cells, each meaning what the spreadsheet shows."""

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from claimledger.errors import InputError
from claimledger.extract.tables.number_formats import as_shown
from claimledger.extract.tables.rows import Grid, Row, Struck, typed


def sheets(data: bytes) -> list[Grid]:
    try:
        import openpyxl
    except ImportError:
        raise InputError("xlsx needs openpyxl; install claimledger's `xlsx` extra") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            # Read-only, since otherwise a cell is made for all that a merged range covers.
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=it, rich_text=it)
                for it in (True, False)
            )
            return [_Sheet(sheet, formulas[sheet.title]).grid() for sheet in values.worksheets]
    except Exception as error:  # openpyxl lets through whatever zipfile or the XML parser raises
        raise InputError(f"this is not a readable workbook ({error}); save it again") from None


class _Sheet:
    """One sheet. It is parsed here because a read-only one drops merged ranges and struck words."""

    def __init__(self, sheet: Any, with_formulas: Any) -> None:
        self._sheet = sheet
        self._unstyled: list[str] = []
        self._rows, self._parser = _parsed(sheet)
        self._formulas = {
            (cell["row"], cell["column"])
            for cells in _parsed(with_formulas)[0].values()
            for cell in cells
            if cell["data_type"] == "f"
        }

    def grid(self) -> Grid:
        rows = list(self._with_merges())
        return Grid(iter(rows), sheet=self._sheet.title, notes=tuple(self._notes()))

    def _with_merges(self) -> Iterator[Row]:
        """The rows, with a merged cell repeated in each one that it covers."""
        width = max((it["column"] for cells in self._rows.values() for it in cells), default=0)
        starting = defaultdict(list)
        for merged in getattr(self._parser.merged_cells, "mergeCell", ()):
            starting[merged.min_row].append(merged)
        above: list[tuple[Any, str | InputError]] = []
        for number, cells in self._rows.items():
            shown: dict[int, str | InputError] = {it["column"]: self._shown(it) for it in cells}
            above = [(merged, cell) for merged, cell in above if merged.max_row >= number]
            if any(shown.values()):
                shown |= {merged.min_col: cell for merged, cell in above}
            above += [(it, shown.get(it.min_col, "")) for it in starting[number]]
            row = [shown.get(column, "") for column in range(1, width + 1)]
            if faults := [it for it in row if isinstance(it, InputError)]:
                yield Row(number, [], str(faults[0]))
            else:
                yield Row(number, [it for it in row if isinstance(it, str)])

    def _shown(self, parsed: dict[str, Any]) -> str | InputError:
        """The text of a cell, or why it has none."""
        from openpyxl.cell.read_only import ReadOnlyCell

        cell = ReadOnlyCell(self._sheet, **parsed)
        value: Any = cell.value
        is_unsaved = (
            value is None and cell.data_type == "n" and (cell.row, cell.column) in self._formulas
        )
        if cell.data_type == "e" or is_unsaved:
            cause = f"cell {cell.coordinate} is {value or 'a formula with no saved result'}"
            return InputError(f"{cause}; mend it in the spreadsheet and save again")
        if value is None:
            return ""
        try:
            number_format, is_struck = cell.number_format or "General", bool(cell.font.strike)
        except (IndexError, TypeError):
            number_format, is_struck = "General", False
            self._unstyled.append(cell.coordinate)
        if isinstance(value, list):  # runs of text, of which some have a font of their own
            kept = [
                it for it in value if not (is_struck if isinstance(it, str) else it.font.strike)
            ]
            if standing := " ".join("".join(map(str, kept)).split()):
                return standing if len(kept) < len(value) else typed(str(value))
            value, is_struck = str(value), True
        text = as_shown(value, number_format)
        return Struck(f"~~{text}~~") if is_struck and text else text

    def _notes(self) -> Iterator[str]:
        if self._unstyled:
            yield (
                f"the style of cell {self._unstyled[0]} is missing ({len(self._unstyled):,} in "
                "all), so a date or a currency there is read as a plain number; save it again"
            )
        styles = self._sheet.parent._differential_styles.styles
        striking = {index for index, it in enumerate(styles) if it.font and it.font.strike}
        for formatting in self._parser.formatting:
            if any(rule.dxfId in striking for rule in formatting.rules):
                yield (
                    f"a conditional format may strike out cells in {formatting.sqref}, which were "
                    "read all the same; remove those that it does"
                )


def _parsed(sheet: Any) -> tuple[dict[int, list[dict[str, Any]]], Any]:
    """The cells of each row, and the parser, which has what else it found in the sheet."""
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    with sheet._get_source() as source:
        parser = WorkSheetParser(
            source,
            sheet._shared_strings,
            data_only=book.data_only,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
            rich_text=book.data_only,
        )
        return dict(parser.parse()), parser

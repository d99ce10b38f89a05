"""From a table's rows to claims, each citing its cell in a plain rendering of the table."""

import re
from collections.abc import Callable, Collection, Iterator
from datetime import tzinfo
from typing import NamedTuple

import msgspec

from claimledger.errors import InputError, located
from claimledger.extract import built_in_predicate
from claimledger.extract.tables.blanks import Blanks
from claimledger.extract.tables.layout import Layout, RowFault, Table, snake_case
from claimledger.extract.tables.locales import DATES, NUMBERS, Column, respell
from claimledger.extract.tables.rows import Priced, Row
from claimledger.extract.tables.voices import one_spelling, spelling_notes
from claimledger.model.checks import check_text, shown
from claimledger.model.claim_input import ClaimCall, read_call
from claimledger.model.claims import Draft
from claimledger.model.predicates import Predicate
from claimledger.model.time import Time
from claimledger.results import Entity

_TIMES = ("valid_from", "valid_to", "seen_at")
# The columns that say something about a row's claims, and are not claims themselves.
_ABOUT_ANY_ROW = (*_TIMES, "source", "subject_id")
_DETAILS = ("negated", "modality", "trust", "confidence")
_ABOUT_ONE_CLAIM = ("subject", "predicate", "value_id", *_DETAILS)
_NAMES = ("subject", "predicate", "source", "subject_id", "value_id")
_FLAGS = dict.fromkeys(["true", "yes", "y", "1"], True) | dict.fromkeys(
    ["false", "no", "n", "0"], False
)


class SourceRows:
    """The rows of one source: their text, a line each, and the claims that cite it."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.drafts: list[Draft] = []
        self.trust: int | None = None
        self.length = 0


class ImportContext(NamedTuple):
    """The settings of one import, besides the table's layout.

    `source` is the source name for rows that give none. `snapshot` is the table's day, if it is a
    snapshot. `predicates` looks a predicate up by name. `sources_like` gives the names of the
    ledger's sources that may be other spellings of some.
    """

    source: str
    snapshot: Time | None
    zone: tzinfo
    predicates: Callable[[str], Predicate]
    sources_like: Callable[[Collection[str]], Collection[str]]


class ReadRows(NamedTuple):
    """A table's rows by the name of their source, those that were refused, and the notes."""

    sources: dict[str, SourceRows]
    faults: list[RowFault]
    notes: list[str]


def rows_by_source(table: Table, layout: Layout, context: ImportContext) -> ReadRows:
    """Group a table's rows and their claims by source name.

    A row is taken whole or not at all.
    """
    if context.snapshot and (dated := [n for n in table.names if n in (*_TIMES, "source")]):
        raise InputError(f"a snapshot has one day and source, so rename or skip column {dated[0]}")
    sources: dict[str, SourceRows] = {}
    faults = list(table.faults)
    meant, notes = _meant(table, layout, context)
    for row, plain in zip(table.rows, _plain_rows(meant, layout, context), strict=True):
        cells = dict(zip(table.names, plain, strict=True))
        try:
            calls = (
                []
                if _is_void(table, row, cells, layout)
                else list(_calls(table, cells, layout, context))
            )
            for cell in filter(None, row.cells):
                check_text(cell, "a cell")
        except InputError as error:
            faults.append(RowFault(row.line, str(error)))
            continue
        source = cells.get("source") or context.source
        _add(sources.setdefault(source, SourceRows()), table, row, calls)
    return ReadRows(sources, sorted(faults), [*table.notes, *notes])


def _meant(table: Table, layout: Layout, context: ImportContext) -> tuple[Table, list[str]]:
    """The table with its placeholders emptied and each source spelt one way, and notes on that."""
    blanks, columns = Blanks(), {}
    for index, name in enumerate(table.names):
        cells = [row.cells[index] for row in table.rows]
        is_detail = name in _TIMES or (name in _DETAILS and not layout.key)
        columns[name] = blanks.of_details(name, cells) if is_detail else blanks.of_values(cells)
    named = list(filter(None, columns.get("source", ())))
    logged = context.sources_like({*named, context.source})
    # The caller's own name for the source is never changed.
    spellings = one_spelling(named, logged) | {context.source: context.source}
    if named:
        columns["source"] = [cell and spellings[cell] for cell in columns["source"]]
    rows = [Row(row.line, cells) for row, *cells in zip(table.rows, *columns.values(), strict=True)]
    notes = [*blanks.notes(), *spelling_notes(spellings, logged)]
    notes += () if layout.key else _misspelt(set(columns.get("predicate", ())))
    return table._replace(rows=rows), notes


def _misspelt(predicates: set[str]) -> Iterator[str]:
    """A note for each predicate that is a built-in one, or another here, but for its spelling."""
    for name in sorted(predicates):
        plain = snake_case(name)
        if plain != name and (plain in predicates or built_in_predicate(plain)):
            yield f"predicate {shown(name)} is not {shown(plain)}; if that is meant, spell it so"


def _is_void(table: Table, row: Row, cells: dict[str, str], layout: Layout) -> bool:
    """Whether a cell that the row's claims need is struck out or a placeholder.

    Such a row is stored and gives no claim, whereas one that lacks the cell is refused.
    """
    needed = (layout.key,) if layout.key else ("subject", "predicate", "value")
    return any(row.cells[table.names.index(name)] and not cells[name] for name in needed)


def _plain_rows(table: Table, layout: Layout, context: ImportContext) -> list[list[str]]:
    """The cells of each row, with dates as ISO 8601 and numbers with a decimal point."""
    lines = [row.line for row in table.rows]
    # In a table of claims, each predicate's values are a column of their own.
    groups: dict[tuple[int, str], list[int]] = {}
    for index, name in enumerate(table.names):
        for number, row in enumerate(table.rows) if name not in (*_NAMES, layout.key) else ():
            is_value = name == "value" and not layout.key
            predicate = row.cells[table.names.index("predicate")] if is_value else ""
            named = name if layout.key else predicate
            if not (
                named.isprintable() and context.predicates(named).value_type in ("text", "entity")
            ):
                groups.setdefault((index, predicate), []).append(number)
    columns = [
        Column(table.headers[i], [lines[n] for n in ns], [table.rows[n].cells[i] for n in ns])
        for (i, _), ns in groups.items()
    ]
    columns = respell(columns, DATES, layout.day_first, usual=None)
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    columns = respell(
        columns, NUMBERS, layout.decimal_comma, None if table.delimiter == ";" else False
    )
    plain = [list(row.cells) for row in table.rows]
    for ((index, _), numbers), column in zip(groups.items(), columns, strict=True):
        for number, cell in zip(numbers, column.cells, strict=True):
            plain[number][index] = cell
    return plain


def _calls(
    table: Table, cells: dict[str, str], layout: Layout, context: ImportContext
) -> Iterator[tuple[int, ClaimCall]]:
    """Each claim of a row, with the index of the cell that has its value."""
    special = (*_ABOUT_ANY_ROW, *([layout.key] if layout.key else _ABOUT_ONE_CLAIM))
    about = {name: cell for name, cell in cells.items() if cell and name in special}
    others = {name: cell for name, cell in cells.items() if cell and name not in special}
    subject = about.pop(layout.key or "subject", None)
    if subject is None:
        raise InputError(f"it has no {layout.key or 'subject'}; fill that in")
    shared = _arguments(about) | {"subject": Entity(subject, about.get("subject_id"))}
    shared = {
        "source": context.source,
        "seen_at": context.snapshot and context.snapshot.text,
    } | shared
    claims: dict[str, dict[str, object]]
    if layout.key:
        claims = {name: {"predicate": name, "value": cell} for name, cell in others.items()}
    elif value := others.pop("value", None):
        named = Entity(value, about["value_id"]) if "value_id" in about else value
        claims = {"value": {"value": named, "qualifiers": others}}
    else:
        raise InputError("it has no value; fill that in")
    for name, claim in claims.items():
        index, cell = table.names.index(name), claim["value"]
        predicate = name if layout.key else about.get("predicate", "")
        if isinstance(cell, Priced) and context.predicates(predicate).value_type == "number":
            claim["value"] = cell.amount
        with located(f"column {shown(table.headers[index])}" if layout.key else None):
            yield index, read_call(shared | claim, context.zone, context.predicates)


def _arguments(about: dict[str, str]) -> dict[str, object]:
    """Turn a row's special columns (`valid_from`, `trust` and so on) into arguments of `claim`."""
    arguments: dict[str, object] = {}
    for name, cell in about.items():
        if name == "negated":
            arguments[name] = _FLAGS.get(cell.lower(), cell)
        elif name in ("trust", "confidence"):
            whole = re.fullmatch(r"(\d{1,3})(?:\.0+)?", cell)
            arguments[name] = int(whole[1]) if whole else cell
        elif not name.endswith("_id"):
            arguments[name] = cell
    return arguments


def _add(rows: SourceRows, table: Table, row: Row, calls: list[tuple[int, ClaimCall]]) -> None:
    """Add a row to its source, as a line of text and the claims that cite its cells."""
    line, spans = "", {}
    for index, cell in enumerate(row.cells):
        if cell:
            line += f"{' | ' * bool(line)}{table.names[index]}: "
            spans[index] = (rows.length + len(line), rows.length + len(line) + len(cell))
            line += cell
    for index, call in calls:
        cell_at = (row.line, table.headers[index])
        rows.drafts.append(msgspec.structs.replace(call.draft, span=spans[index], cell=cell_at))
        if call.trust is not None and rows.trust not in (None, call.trust):
            raise InputError(
                f"line {row.line}: source {shown(call.source)} has trust {call.trust} here and "
                f"{rows.trust} above; trust belongs to a source, so give it one"
            )
        rows.trust = rows.trust if call.trust is None else call.trust
    rows.lines.append(line)
    rows.length += len(line) + 1

"""Reads the cells of a table by their headings, as the lines of a form are read by their labels.

A column's heading is a pack's label, or else the name of an attribute. A row's heading is read only
where a pack's table rule asks for those `rows`.
"""

from collections.abc import Iterator
from contextlib import suppress

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Miss
from claimledger.extract.grammar.attributes import in_field
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.layout.captions import stance_under
from claimledger.extract.grammar.layout.cells import Cell
from claimledger.extract.grammar.layout.columns import is_for
from claimledger.extract.grammar.layout.entries import entry_in, without_notes
from claimledger.extract.grammar.layout.figures import in_full
from claimledger.extract.grammar.layout.page import Found, Page
from claimledger.extract.grammar.layout.tables import Table
from claimledger.extract.grammar.patterns.cues import TableShape, plain
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.units import Dropped, Referent
from claimledger.extract.kinds import ORG, PERSON
from claimledger.extract.regexes import regex
from claimledger.extract.rules.pack import PackedPredicate

_NAMING = words("party_labels", "person_labels", "org_labels", "naming_columns")
_UNIT = regex(r"\s*\([^()]*\)")


def read_columns(table: Table, page: Page, used: set[int]) -> Iterator[Found]:
    """The claims of the columns that are not `used`, about the name in each row."""
    key = next((at for at, heading in enumerate(table.header[:2]) if _has_names(heading)), None)
    if key is None:
        return
    for row, heading in zip(table.body, table.headings, strict=True):
        entry = entry_in(row[key])
        if entry is None or entry.details:
            continue
        stance = stance_under(*(it.text for it in table.caption[-1:]), heading)
        for column, cell in enumerate(row):
            if cell.text and column != key and column not in used:
                with suppress(Dropped):
                    name = entry.name.words
                    yield from _field(name, cell, column, stance, table, page, not used)
                    page.take(*table.span)


def read_across(table: Table, page: Page) -> Iterator[Found]:
    """The claims of the rows that rules name, each for the name or the period above its column."""
    shapes = [shape for shape in page.rules.tables if shape.rule.rows] if table.header else []
    for shape in shapes:
        for (first, *cells), heading in zip(table.body, table.headings, strict=True):
            label = plain(_UNIT.sub("", first.text))
            if label not in shape.cues["rows"].phrases or not is_for(shape, table, heading):
                continue
            for column, cell in enumerate(cells, 1):
                top = table.header[column]
                if not cell.text or (
                    shape.rule.value and not shape.cues["value"].is_in(plain(top))
                ):
                    continue
                try:
                    subject, dates = _above(top, shape, table, page)
                    value = _value(cell, f"{top} {first.text}", shape.packed, table, page)
                except Dropped as why:
                    yield Miss(f"{shape.predicate}.{shape.name}", cell.span, str(why))
                    continue
                rule = shape.predicate, shape.packed, shape.name
                yield Binding(*rule, None, subject, value, cell.span, stance_under(top), dates)
                page.take(*cell.span)


def _has_names(heading: str) -> bool:
    bare = plain(heading).strip().removeprefix("name of ").removesuffix(" name")
    return bare in _NAMING or bare.removesuffix("s") in _NAMING


def _field(
    name: str, cell: Cell, column: int, stance: Stance, table: Table, page: Page, is_free: bool
) -> Iterator[Binding]:
    """The bindings of one cell. It may be an attribute only if the table `is_free` of rules."""
    heading = table.header[column]
    label = _UNIT.sub("", heading).lower().rstrip(":")
    labels = [it for it in page.rules.labels.get(label, ()) if not it.is_inverse]
    labels = [it for it in labels if not it.packed.subject_kinds.isdisjoint(ORG | PERSON)]
    for each in labels:
        subject = page.referent(name, each.packed.subject_kinds)
        value = _value(cell, heading, each.packed, table, page)
        yield Binding(
            each.predicate, each.packed, "column", None, subject, value, cell.span, stance
        )
    if not labels:
        if not is_free:
            raise Dropped("its column is of no known kind")
        sentence, units = page.units(without_notes(in_full(cell, heading, table.caption)))
        subject = page.referent(name, ORG | PERSON)
        yield in_field(subject, label, sentence, units, cell.span, stance, page.book)


def _value(
    cell: Cell, heading: str, packed: PackedPredicate, table: Table, page: Page
) -> Referent | str:
    is_figure = packed.value_type in ("money", "number")
    return page.value(in_full(cell, heading, table.caption) if is_figure else cell, packed)


def _above(
    heading: str, shape: TableShape, table: Table, page: Page
) -> tuple[Referent, list[When]]:
    """Whom a column of values is about, and the dates in its heading."""
    kinds, bare = shape.packed.subject_kinds, _UNIT.sub("", heading)
    units = page.units(Cell(0, f"for {bare}"))[1]
    if dates := [unit.when for unit in units if unit.when]:
        return page.owner(table, kinds), dates
    if shape.rule.value:
        return page.owner(table, kinds), []
    if entry := entry_in(Cell(0, bare)):
        return page.referent(entry.name.words, kinds), []
    raise Dropped("its column is headed by no name and no date")

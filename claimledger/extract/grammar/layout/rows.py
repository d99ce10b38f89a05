"""Reads the rows of a table or list that are each about one name, by the packs' table rules."""

import re
from collections.abc import Iterator
from decimal import Decimal

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Miss
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.layout.captions import stance_under
from claimledger.extract.grammar.layout.cells import Cell, span_of
from claimledger.extract.grammar.layout.columns import by_content, columns_of, is_for
from claimledger.extract.grammar.layout.entries import Entry, entry_in, without_notes
from claimledger.extract.grammar.layout.figures import COUNT, PERCENT, in_full
from claimledger.extract.grammar.layout.offices import TITLES, titles_in
from claimledger.extract.grammar.layout.page import Found, Page
from claimledger.extract.grammar.layout.tables import Table
from claimledger.extract.grammar.patterns.cues import TableShape, plain
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.units import Dropped, Referent
from claimledger.extract.kinds import ANY, ORG
from claimledger.extract.regexes import regex

_NOTE_MARK = regex(r"\((\w{1,2})\)|\[(\d{1,2})\]|(\*{1,3}|†)")
_FIRM_COLUMNS = words("org_labels") | {"employer", "affiliation"}


def read_rows(table: Table, page: Page, used: set[int]) -> Iterator[Found]:
    """The bindings of every rule that fits. The columns that they read are added to `used`.

    Of a predicate's rules, the first to read a row is the only one to.
    """
    done: set[tuple[str, int]] = set()
    headings = dict.fromkeys(table.headings)
    for shape in page.rules.tables:
        fitting = {heading for heading in headings if is_for(shape, table, heading)}
        columns = columns_of(shape, table) if fitting and not shape.rule.rows else None
        if columns is None:
            continue
        used.update(columns.values())
        for index, row in enumerate(table.body):
            if table.headings[index] not in fitting or (shape.predicate, index) in done:
                continue
            try:
                bindings = list(_Row(table, index, shape, columns, page).bindings())
            except Dropped as why:
                yield Miss(f"{shape.predicate}.{shape.name}", span_of(row), str(why))
                continue
            if bindings:
                done.add((shape.predicate, index))
                page.take(*(table.span if table.header else span_of(row)))
            yield from bindings


class _Row:
    """One row of a table, under one rule. Any step raises `Dropped` if the row is unclear."""

    def __init__(
        self, table: Table, index: int, shape: TableShape, columns: dict[str, int], page: Page
    ) -> None:
        self._table, self._shape, self._columns, self._page = table, shape, columns, page
        self._cells, self._heading = table.body[index], table.headings[index]
        self._parts = {part: self._cells[column] for part, column in columns.items()}
        self._key = "subject" if "subject" in columns else "value"

    def bindings(self) -> Iterator[Binding]:
        shape, packed, key = self._shape, self._shape.packed, self._parts[self._key]
        if not key.text or (key.words == self._heading and len(self._cells) > 1):
            return
        if self._key == "value" and packed.value_kinds.isdisjoint(ANY):
            yield self._binding(self._owner(), self._value(), key, None)
            return
        if (entry := entry_in(key)) is None:
            return
        if not self._table.header:
            self._parts |= by_content(shape, entry, self._cells[1:])
        kinds = packed.subject_kinds if self._key == "subject" else packed.value_kinds
        value = self._parts.get("value")
        if shape.rule.value and not (value and value.text):
            return
        named = self._page.referent(entry.name.words, kinds)
        if self._key == "value":
            yield self._binding(self._owner(), named, entry.name, entry)
        elif value and packed.value_kinds == TITLES:
            span, stance = span_of([entry.name, value]), self._stance(entry)
            titles = titles_in(value)
            yield from self._page.offices(self._firm(), named, titles, shape.name, span, stance)
        elif value:
            yield self._binding(named, self._value(), value, entry)
        else:
            owner = self._noted() or self._page.owner(self._table, packed.value_kinds)
            yield self._binding(named, owner, entry.name, entry)

    def _binding(
        self, subject: Referent, value: Referent | str, cell: Cell, entry: Entry | None
    ) -> Binding:
        """The row's binding. It cites `cell`, and any others that give it details."""
        if subject is value:
            raise Dropped("its two sides are the same")
        shape, qualifiers, dates = self._shape, self._qualifiers(), self._dates()
        details = (self._parts.get(part) for part in (*qualifiers, "start", "end"))
        span = span_of([cell, *filter(None, details)])
        rule = shape.predicate, shape.packed, shape.name
        return Binding(*rule, None, subject, value, span, self._stance(entry), dates, qualifiers)

    def _stance(self, entry: Entry | None) -> Stance:
        table, key = self._table, self._parts[self._key]
        above = [cell.text for cell in table.caption[-1:]]
        own = [table.header[self._columns[self._key]]] if table.header else []
        details = (*(entry.details if entry else ()), *self._cells)
        remarks = [it.text for it in details if it.text.count(" ") < 2 and it is not key]
        stance = stance_under(*above, *own, self._heading, *remarks)
        return stance._replace(hedged=False) if self._shape.rule.settled else stance

    def _owner(self) -> Referent:
        return self._page.owner(self._table, self._shape.packed.subject_kinds)

    def _value(self) -> Referent | str:
        cell, table = self._parts["value"], self._table
        if table.header and self._shape.packed.value_type in ("money", "number"):
            cell = in_full(cell, table.header[self._columns["value"]], table.caption)
        return self._page.value(cell, self._shape.packed)

    def _firm(self) -> Referent | None:
        """Where the row's titles are held: in the firm of its own column, if it has one."""
        for heading, cell in zip(self._table.header, self._cells, strict=False):
            if plain(heading).strip() in _FIRM_COLUMNS:
                if entry := entry_in(cell):
                    return self._page.referent(entry.name.words, ORG)
                raise Dropped("it does not say of which firm")
        return self._page.owner(self._table, ORG) if self._shape.rule.caption else None

    def _noted(self) -> Referent | None:
        """The value that the row's footnote gives, as "(2) A subsidiary of Tarn Ltd" does."""
        page = self._page
        for mark in _NOTE_MARK.finditer(page.text, *page.lines_around(*span_of(self._cells))):
            if note := self._table.notes.get(mark[mark.lastindex or 0]):
                for phrase in self._shape.cues["notes"].phrases:
                    found = re.search(r"\W+".join(["", *phrase.split(), ""]), note.text, re.I)
                    if found and (entry := entry_in(note.part(found.end()))):
                        return page.referent(entry.name.words, self._shape.packed.value_kinds)
        return None

    def _qualifiers(self) -> dict[str, str]:
        """The row's qualifiers. A `share` is kept only as a percentage, and `shares` as a count."""
        shape = self._shape
        texts = {
            name: without_notes(self._parts[name]).words
            for name in shape.qualifiers
            if name in self._parts
        }
        found = {name: text for name, text in texts.items() if text.strip("-–—0.% ")}
        share = PERCENT.fullmatch(found.pop("share", ""))
        if share and Decimal(share[1]) <= 100:
            found["share"] = f"{share[1]}%"
        if "shares" in found and not COUNT.fullmatch(found["shares"]):
            del found["shares"]
        if shape.rule.majority and share and Decimal(share[1]) <= 50:
            raise Dropped("its share is no majority")
        if "shares" in shape.qualifiers and texts and not found:
            raise Dropped("it shows no holding")
        return found

    def _dates(self) -> list[When]:
        dates = []
        for part, preposition in (("start", "from"), ("end", "until")):
            text = without_notes(self._parts[part]).words if part in self._parts else ""
            if text.strip("-–—") and text.lower() not in words("placeholders", "ongoing"):
                # A year alone is a date only after a preposition.
                _, units = self._page.units(Cell(0, f"{preposition} {text}"))
                if len(units) != 1 or units[0].when is None:
                    raise Dropped(f"{text} is no date")
                dates.append(units[0].when)
            elif part in self._shape.rule.needs:
                raise Dropped("its date is missing")
        return dates

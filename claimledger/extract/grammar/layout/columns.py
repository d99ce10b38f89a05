"""Turns the cells of a table or list into claims, by its header and caption.

A pack's `tables` rules go first. Any column that they leave is read as a form's line would be, by
its heading: as the predicate with that label, or else as an attribute.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Miss, Span
from claimledger.extract.grammar.attributes import in_field
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.dates import Role, When
from claimledger.extract.grammar.jurisdictions import is_jurisdiction
from claimledger.extract.grammar.layout.captions import owners_in, stance_under
from claimledger.extract.grammar.layout.cells import Cell
from claimledger.extract.grammar.layout.entries import Entry, entry_in, without_notes
from claimledger.extract.grammar.layout.figures import in_full
from claimledger.extract.grammar.layout.offices import titles_in
from claimledger.extract.grammar.layout.page import Found, Page
from claimledger.extract.grammar.layout.tables import Table
from claimledger.extract.grammar.patterns.cues import Cue, TableShape, plain
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.units import Dropped, Referent
from claimledger.extract.kinds import ANY, ORG, PERSON, Kinds

_NAMING = words("party_labels", "person_labels", "org_labels", "naming_columns")
_PERCENT = re.compile(r"(\d{1,3}(?:\.\d+)?) ?%?")
_COUNT = re.compile(r"[1-9]\d{0,2}(?:,\d{3})*|[1-9]\d*")
_NOTE_MARK = re.compile(r"\((\w{1,2})\)|\[(\d{1,2})\]|(\*{1,3}|†)")
_DESCRIPTION = re.compile(
    r"(?:an? |incorporated |organi[sz]ed |registered |[df]/?[bk]/?a |formerly )", re.I
)
_TITLES = frozenset(["title"])


def read_table(table: Table, page: Page) -> Iterator[Found]:
    return _TableReader(table, page).read()


class _TableReader:
    def __init__(self, table: Table, page: Page) -> None:
        self._table, self._page = table, page
        self._header = [plain(heading) for heading in table.header]
        self._caption = plain(" ".join(cell.text for cell in table.caption))
        self._used: set[int] = set()

    def read(self) -> Iterator[Found]:
        done: set[tuple[str, int]] = set()
        for shape in self._page.rules.tables:
            if (columns := self._columns(shape)) is None:
                continue
            self._used.update(columns.values())
            for index in range(len(self._table.body)):
                if (shape.predicate, index) not in done:
                    found = list(self._guarded(shape, columns, index))
                    if any(isinstance(each, Binding) for each in found):
                        done.add((shape.predicate, index))
                    yield from found
        yield from self._labelled()

    def _columns(self, shape: TableShape) -> dict[str, int] | None:
        """The column of each of a rule's roles and qualifiers. None if the rule is not for this."""
        cues, around = shape.cues, self._caption + "".join(self._header)
        headings = plain(" ".join(dict.fromkeys(self._table.headings)))
        is_captioned = not cues["caption"].phrases or cues["caption"].is_in(around + headings)
        if not is_captioned or cues["never_with"].is_in(around):
            return None
        if cues["rows"].phrases:
            return {} if self._header else None
        roles = [role for role in ("subject", "value") if cues[role].phrases]
        if not self._header:
            return {roles[0]: 0} if cues["caption"].phrases else None
        columns: dict[str, int] = {}
        # The value's heading is the more particular: "Parent company" is also a "company".
        wanted = {role: cues[role] for role in (*reversed(roles), "start", "end")}
        for role, cue in (*shape.qualifiers.items(), *wanted.items()):
            if (column := self._column(cue, set(columns.values()), role in roles)) is not None:
                columns[role] = column
        if roles[0] not in columns and not self._header[0].strip() and cues["caption"].phrases:
            columns[roles[0]] = 0
        return columns if all(role in columns for role in (*roles, *shape.rule.needs)) else None

    def _column(self, cue: Cue, taken: set[int], takes_first: bool) -> int | None:
        """The column whose heading fits best. Of equals, the first or, unless `takes_first`, none."""
        fits = {
            column: length
            for column, heading in enumerate(self._header)
            if column not in taken and (length := cue.length_in(heading))
            if words("other_columns").isdisjoint(heading.split())
        }
        if takes_first and 0 in fits:
            return 0
        best = [column for column in fits if fits[column] == max(fits.values())]
        return best[0] if len(best) == 1 or (best and takes_first) else None

    def _guarded(self, shape: TableShape, columns: dict[str, int], index: int) -> Iterator[Found]:
        """The bindings of one row under one rule, or a miss."""
        row = self._table.body[index]
        if not row[min(columns.values(), default=0)].text:
            return
        span = _span(row)
        try:
            read = self._across if shape.cues["rows"].phrases else self._along
            found = list(read(shape, columns, index))
        except Dropped as why:
            yield Miss(f"{shape.predicate}.{shape.name}", span, str(why))
            return
        if found:
            self._page.take(*span)
        yield from found

    def _along(self, shape: TableShape, columns: dict[str, int], index: int) -> Iterator[Binding]:
        """The bindings of a row that is about the name in one of its cells."""
        page, packed, row = self._page, shape.packed, self._table.body[index]
        role = "subject" if "subject" in columns else "value"
        entry = entry_in(row[columns[role]])
        is_subheading = self._header and sum(bool(cell.text) for cell in row) == 1
        if entry is None or (is_subheading and row[0].words == self._table.headings[index]):
            return
        heading = plain(self._table.headings[index])
        is_meant = shape.cues["caption"].is_in(self._caption + "".join(self._header) + heading)
        if shape.cues["never_with"].is_in(heading) or (
            shape.cues["caption"].phrases and not is_meant
        ):
            return
        cells = {name: row[column] for name, column in columns.items()}
        if not self._header:
            cells |= self._by_content(shape, entry, row)
        elif "value" in cells and packed.value_kinds == _TITLES and not cells["value"].text:
            return
        if shape.cues["value"].phrases and "value" not in cells:
            return
        stance = self._stance(
            index,
            *(self._table.header[it] for it in columns.values() if self._header),
            *(it.text for it in entry.details if len(it.text) < 20),
        )
        kinds = packed.subject_kinds if role == "subject" else packed.value_kinds
        named = page.referent(entry.name.words, kinds)
        if packed.value_kinds == _TITLES:
            yield from self._offices(shape, named, entry, cells["value"], row, stance)
            return
        qualifiers = self._qualifiers(shape, cells)
        dates = self._dates(shape, cells)
        cited = [
            entry.name,
            *(cells[name] for name in (*qualifiers, "start", "end") if name in cells),
        ]
        if role == "value":
            subject, value = self._owner(packed.subject_kinds), named
        elif "value" in cells:
            subject, value, cited[0] = (
                named,
                self._value(shape, cells["value"], columns.get("value")),
                cells["value"],
            )
        else:
            subject, value = named, self._noted(shape, row) or self._owner(packed.value_kinds)
        if subject is not value:
            yield Binding(
                shape.predicate,
                packed,
                shape.name,
                None,
                subject,
                value,
                _span(cited),
                stance,
                dates,
                qualifiers,
            )

    def _across(self, shape: TableShape, _: dict[str, int], index: int) -> Iterator[Binding]:
        """The bindings of a row of values, each for the name or the period that heads its column."""
        first, *cells = self._table.body[index]
        if plain(without_notes(first).text) not in shape.cues["rows"].phrases:
            return
        for column, cell in enumerate(cells, 1):
            is_wanted = not shape.cues["value"].phrases or shape.cues["value"].is_in(
                self._header[column]
            )
            if is_wanted and cell.text.strip("-–—"):
                subject, dates = self._column_head(column, shape.packed.subject_kinds, shape)
                value = self._value(shape, cell, column)
                yield Binding(
                    shape.predicate,
                    shape.packed,
                    shape.name,
                    None,
                    subject,
                    value,
                    cell.span,
                    self._stance(index, self._table.header[column]),
                    dates,
                )

    def _column_head(
        self, column: int, kinds: Kinds, shape: TableShape
    ) -> tuple[Referent, list[When]]:
        """Whom a column of values is about, and the dates in its heading."""
        heading = Cell(0, self._table.header[column])
        units = self._page.units(heading)[1] if heading.text else []
        dates = [unit.when for unit in units if unit.when]
        entry = entry_in(heading)
        if entry and not (dates or shape.cues["value"].phrases):
            return self._page.referent(entry.name.words, kinds), []
        if not (dates or shape.cues["value"].phrases or len(self._header) == 2):
            raise Dropped("its column is headed by no name and no date")
        return self._owner(kinds), dates

    def _by_content(self, shape: TableShape, entry: Entry, row: list[Cell]) -> dict[str, Cell]:
        """The cells of a row with no header, known by what they hold.

        Raises `Dropped` if one is not understood, since it may change what the row means.
        """
        cells = {}
        for cell in (*entry.details, *(without_notes(it) for it in row[1:] if it.text)):
            if is_jurisdiction(cell.words):
                cells |= {"value": cell} if shape.packed.value == "jurisdiction" else {}
            elif cell.text.endswith("%") and _PERCENT.fullmatch(cell.text):
                cells |= {"share": cell} if "share" in shape.qualifiers else {}
            elif titles_in(cell):
                cells |= {"value": cell} if shape.packed.value_kinds == _TITLES else {}
            elif cell.text and not (_DESCRIPTION.match(cell.text) or _COUNT.fullmatch(cell.text)):
                raise Dropped("the line has more in it than a name and its details")
        return cells

    def _stance(self, index: int, *headings: str) -> Stance:
        nearest = [cell.text for cell in self._table.caption[-1:]]
        return stance_under(*nearest, self._table.headings[index], *headings)

    @cached_property
    def _owners(self) -> list[str]:
        return owners_in(self._table.caption)

    def _owner(self, kinds: Kinds) -> Referent:
        """Whom the table as a whole is about."""
        named = {self._page.referent(name, kinds & ANY) for name in self._owners}
        if len(named) > 1:
            raise Dropped("its caption names several")
        return named.pop() if named else self._page.about(kinds)

    def _value(self, shape: TableShape, cell: Cell, column: int | None) -> Referent | str:
        if column is not None and shape.packed.value_type in ("money", "number"):
            cell = in_full(cell, self._table.header[column], self._table.caption)
        return self._page.value(cell, shape.packed)

    def _noted(self, shape: TableShape, row: list[Cell]) -> Referent | None:
        """The value that a row's footnote gives, as "(2) A subsidiary of Tarn Ltd" does."""
        start = row[0].start
        line_end = self._page.text.find("\n", _span(row)[1])
        for mark in _NOTE_MARK.finditer(
            self._page.text[start : line_end if line_end > 0 else None]
        ):
            note = self._table.notes.get(mark[mark.lastindex or 0])
            for phrase in shape.cues["notes"].phrases if note else ():
                found = re.search(r"\b" + r"\W+".join(phrase.split()) + r"\s+", note.text, re.I)
                if found and (entry := entry_in(note.part(found.end()))):
                    return self._page.referent(entry.name.words, shape.packed.value_kinds)
        return None

    def _qualifiers(self, shape: TableShape, cells: dict[str, Cell]) -> dict[str, str]:
        """A row's qualifiers. Raises `Dropped` if it has none that is needed, or too small a share."""
        texts = {
            name: without_notes(cells[name]).words for name in shape.qualifiers if name in cells
        }
        found = {name: text for name, text in texts.items() if text.strip("-–—0.% ")}
        share = _PERCENT.fullmatch(found.pop("share", ""))
        if share and Decimal(share[1]) <= 100:
            found["share"] = f"{share[1]}%"
        if "shares" in found and not _COUNT.fullmatch(found["shares"]):
            del found["shares"]
        if shape.rule.majority and share and Decimal(share[1]) <= 50:
            raise Dropped("its share is no majority")
        if texts and not found and not shape.rule.majority:
            raise Dropped("it shows no holding")
        return found

    def _dates(self, shape: TableShape, cells: dict[str, Cell]) -> list[When]:
        dates = []
        roles: dict[str, Role] = {"start": "from", "end": "until"}
        for name, role in roles.items():
            cell = without_notes(cells[name]) if name in cells else None
            if (
                cell
                and cell.text.strip("-–—")
                and cell.words.lower() not in words("placeholders", "ongoing")
            ):
                # A year alone is a date only after a preposition.
                given = [
                    unit.when
                    for unit in self._page.units(Cell(0, f"{role} {cell.words}"))[1]
                    if unit.when
                ]
                if len(given) != 1:
                    raise Dropped(f"{cell.words} is no date")
                dates += given
            elif name in shape.rule.needs:
                raise Dropped("its date is missing")
        return dates

    def _offices(
        self,
        shape: TableShape,
        person: Referent,
        entry: Entry,
        cell: Cell,
        row: list[Cell],
        stance: Stance,
    ) -> Iterator[Binding]:
        """A row's job titles and offices, in the firm of its own column if it has one."""
        firms = [
            column
            for column, it in enumerate(self._header)
            if it.strip() in words("org_labels") | {"employer", "affiliation"}
        ]
        own = entry_in(row[firms[0]]) if firms else None
        if firms and own is None:
            raise Dropped("it does not say of which firm")
        firm = self._page.referent(own.name.words, ORG) if own else self._owner(ORG)
        yield from self._page.offices(
            firm, person, titles_in(cell), shape.name, _span([entry.name, cell]), stance
        )

    def _labelled(self) -> Iterator[Found]:
        """The claims of the columns that no rule took, about the name that opens each row."""
        key = next((column for column, it in enumerate(self._header[:2]) if _names_rows(it)), None)
        if key is None:
            return
        for index, row in enumerate(self._table.body):
            entry = entry_in(row[key])
            for column, cell in enumerate(row if entry and not entry.details else ()):
                if entry and column != key and column not in self._used and cell.text:
                    with suppress(Dropped):
                        yield from self._field(entry, cell, column, index)

    def _field(self, entry: Entry, cell: Cell, column: int, index: int) -> Iterator[Binding]:
        page, heading = self._page, self._table.header[column]
        name = re.sub(r"\s*\(.*\)", "", heading).lower().rstrip(":")
        stance, figure = self._stance(index), in_full(cell, heading, self._table.caption)
        if labels := page.rules.labels.get(name):
            for label in (it for it in labels if not it.is_inverse):
                packed = label.packed
                subject = page.referent(entry.name.words, packed.subject_kinds)
                value = page.value(
                    figure if packed.value_type in ("money", "number") else cell, packed
                )
                yield Binding(
                    label.predicate, packed, "column", None, subject, value, cell.span, stance
                )
        elif not self._used:
            subject = page.referent(entry.name.words, ORG | PERSON)
            yield in_field(
                subject, name, *page.units(without_notes(figure)), cell.span, stance, page.book
            )
        page.take(*cell.span)


def _names_rows(heading: str) -> bool:
    bare = heading.strip().removeprefix("name of ").removesuffix(" name")
    return bare in _NAMING or bare.removesuffix("s") in _NAMING


def _span(cells: list[Cell]) -> Span:
    filled = [cell for cell in cells if cell.text]
    return min(cell.start for cell in filled), max(cell.end for cell in filled)

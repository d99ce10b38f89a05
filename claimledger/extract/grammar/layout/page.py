"""What every reader of layout needs of a source: its names, the values in its cells, its rules."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Miss, Span
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.jurisdictions import jurisdiction_in
from claimledger.extract.grammar.layout.cells import Cell
from claimledger.extract.grammar.layout.entries import entry_in, kinds_of, without_notes
from claimledger.extract.grammar.layout.fields import values_in
from claimledger.extract.grammar.layout.offices import Title
from claimledger.extract.grammar.layout.tables import Table
from claimledger.extract.grammar.patterns.compiler import CompiledRules
from claimledger.extract.grammar.patterns.shapes import Label
from claimledger.extract.grammar.references.referents import Referents
from claimledger.extract.grammar.syntax.chunker import Chunker
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.phrases import fold
from claimledger.extract.grammar.syntax.sentences import Sentence, phrase
from claimledger.extract.grammar.syntax.trade.listings import exchange_name, is_exchange
from claimledger.extract.grammar.syntax.units import NAME, Dropped, Referent, Unit, Units
from claimledger.extract.grammar.values import written_value
from claimledger.extract.kinds import ANY, PERSON, PLACE, Kinds
from claimledger.extract.regexes import regex
from claimledger.extract.rules.book import Rulebook
from claimledger.extract.rules.pack import PackedPredicate

Found = Binding | Miss
_PLAIN = Stance()
_JOINED = regex(r" (?:and|&) ")


class Part(NamedTuple):
    """A stretch of layout, such as a table, that starts at an offset, and how to read it."""

    start: int
    read: Callable[[], Iterator[Found]]


class Signer(NamedTuple):
    """A firm or a person who signs on their own account, with any words for their role."""

    referent: Referent
    span: Span
    roles: set[str]


class Page:
    """One source's text, with the means to read a cell of it.

    `subject` is whom the lines of a form are now about, if a line or heading has said, and `head`
    the firm whose name is all of the first line.
    `signatory` is the firm for which someone signs who names none. The source `has_cover` once a
    cover page has said whose filing it is.
    """

    def __init__(
        self,
        text: str,
        book: Rulebook,
        rules: CompiledRules,
        chunker: Chunker,
        referents: Referents,
    ) -> None:
        self.text, self.rules, self.referents = text, rules, referents
        self.subject: Referent | None = None
        self.signatory: Referent | None = None
        self.head: Referent | None = None
        self.signers: list[Signer] = []
        self.has_cover = False
        self.book, self._chunker = book, chunker
        self._taken, self._last_taken = bytearray(len(text)), (0, 0)

    def lines_around(self, start: int, end: int) -> Span:
        """A span, widened to whole lines."""
        line_end = self.text.find("\n", end)
        return self.text.rfind("\n", 0, start) + 1, len(self.text) if line_end < 0 else line_end

    def take(self, start: int, end: int) -> None:
        """Record that the lines of this span have been read, and so are no form and no prose."""
        if (start, end) != self._last_taken:
            self._last_taken = (start, end)
            start, end = self.lines_around(start, end)
            self._taken[start:end] = b"\1" * (end - start)

    def is_taken(self, offset: int) -> bool:
        return bool(self._taken[offset])

    def owner(self, table: Table, kinds: Kinds) -> Referent:
        """Whom a table as a whole is about. Raises `Dropped` if that is unclear."""
        named = {self.referent(name, kinds & ANY) for name in table.owners}
        if len(named) > 1:
            raise Dropped("its caption names several")
        return named.pop() if named else self.about(kinds)

    def about(self, kinds: Kinds) -> Referent:
        """Whom the source is about at this point. Raises `Dropped` if that is not of `kinds`."""
        for each in (self.subject, self.referents.topic, self.referents.last_resort(), self.head):
            if each and each.may_be(kinds):
                return each
        raise Dropped("it is not clear whom this is about")

    def referent(self, name: str, kinds: Kinds) -> Referent:
        """Whom a whole name means. Raises `Dropped` if that is not of `kinds`."""
        bare = name.removeprefix("The ").removeprefix("THE ")
        if is_exchange(Unit(NAME, bare.lower(), 0, 0, bare)):
            name = exchange_name(bare)
        own = self.book.names.get(name) or kinds_of(name)
        is_several = kinds == PERSON and _JOINED.search(name)
        # A firm may be named after its founder or its town, but no person has a legal form.
        if is_several or (kinds == PERSON and own.isdisjoint(kinds)):
            raise Dropped(f"{name} is not the name of one person")
        if own.isdisjoint(kinds) and own == PERSON:
            raise Dropped(f"{name} is a person")
        found = self.referents.named(name, own & kinds or kinds)
        if not found.may_be(kinds):
            found.kinds = own & kinds or kinds
        return found

    def name_filer(self, filer: Referent, written: str) -> None:
        """Take the source to be the filing of a firm, whose name its prose is to keep whole."""
        self.referents.make_principal(filer)
        self._chunker.learn(written)
        self.has_cover = True

    def units(self, cell: Cell) -> tuple[Sentence, Units]:
        sentence = phrase(cell.text, cell.start, False)
        return sentence, fold(self._chunker.units(sentence))

    def value(self, cell: Cell, packed: PackedPredicate) -> Referent | str:
        """The one value of a predicate that a cell holds. Raises `Dropped` if it holds no such."""
        cell, kinds = without_notes(cell), packed.value_kinds
        if not cell.text.strip("-–—") or cell.words.lower() in words("placeholders"):
            raise Dropped("its cell is empty")
        if packed.value == "jurisdiction":
            if name := jurisdiction_in(cell.words, has_codes=True):
                return Referent(name, PLACE)
            raise Dropped(f"{cell.words} is no known country or state")
        if not kinds.isdisjoint(ANY):
            entry = entry_in(cell)
            if entry is None or any(_qualifies(detail) for detail in entry.details):
                raise Dropped("its cell has more in it than a name")
            return self.referent(entry.name.words, kinds & ANY)
        sentence, units = self.units(cell)
        values = values_in(units, kinds, Label("", packed, False))
        if len(values) > 1:
            raise Dropped("its cell has several values")
        return written_value(sentence, values[0].units, packed)

    def bind(
        self,
        predicate: str,
        rule: str,
        subject: Referent,
        value: Referent | str,
        span: Span,
        stance: Stance = _PLAIN,
        **more: Any,
    ) -> Iterator[Binding]:
        """The binding of a built-in predicate, unless a user's pack has taken its name."""
        if self.book.is_built_in(predicate) and subject is not value:
            packed = self.book.predicates[predicate]
            yield Binding(predicate, packed, rule, None, subject, value, span, stance, **more)

    def offices(
        self,
        firm: Referent | None,
        person: Referent,
        titles: list[Title],
        rule: str,
        span: Span,
        stance: Stance,
    ) -> Iterator[Binding]:
        """A person's titles, and the offices of a firm that they name, such as its `cfo`."""
        for title in titles:
            key = title.key.removeprefix("former ")
            told = stance._replace(former=True) if key != title.key else stance
            if told is stance and "nominee" not in key:
                yield from self.bind("job_title", rule, person, title.cell.words, span, stance=told)
            for label in self._offices_called(key):
                if firm and firm.may_be(label.packed.subject_kinds):
                    yield Binding(
                        label.predicate, label.packed, rule, None, firm, person, span, told
                    )

    def _offices_called(self, title: str) -> list[Label]:
        parts = title.split()
        while parts and " ".join(parts) not in self.rules.labels and parts[0] in _HARMLESS:
            del parts[0]
        labels = self.rules.labels.get(" ".join(parts), [])
        return [it for it in labels if it.packed.value_kinds == PERSON and not it.is_inverse]


_HARMLESS = frozenset("executive non-executive independent lead senior group outside".split())


def _qualifies(detail: Cell) -> bool:
    """Whether a name's detail takes away from it: "(interim)", "(proposed)"."""
    said = re.findall(r"\w+|\?", detail.text.lower())
    return (
        not words("stand_ins", "hedges", "not_yet", "formerly", "negators").isdisjoint(said)
        or "?" in said
    )

"""Extracts claims from layout: `Label: value` lines, and lists under a heading."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Miss
from claimledger.extract.grammar.attributes import in_field
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.layout.captions import telling_part
from claimledger.extract.grammar.layout.entries import has_legal_form
from claimledger.extract.grammar.layout.fields import values_in
from claimledger.extract.grammar.layout.page import Page
from claimledger.extract.grammar.names.name_kinds import PEOPLE
from claimledger.extract.grammar.patterns.shapes import Label
from claimledger.extract.grammar.syntax.hedges import Stance, is_unproven
from claimledger.extract.grammar.syntax.sentences import HEADING_LENGTH, Sentence
from claimledger.extract.grammar.syntax.units import NAME, Dropped, Referent, Units
from claimledger.extract.grammar.syntax.wrapping import LABEL
from claimledger.extract.grammar.values import check_referent, written_value
from claimledger.extract.kinds import AGREEMENT, ANY, ORG, PERSON, PLACE, Kinds
from claimledger.extract.regexes import regex

_SUBJECTS: dict[str, Kinds] = {
    **dict.fromkeys(words("party_labels"), ORG | PERSON),
    **dict.fromkeys(words("person_labels"), PERSON),
    **dict.fromkeys(words("org_labels"), ORG),
}
# "Customer ID" is a detail of the customer, and names no one else.
_DETAILS = ("id", "number", "no", "ref", "reference", "type", "status", "since")
_ALIGNED = regex(r"([^\W\d_]+(?: [^\W\d_]+){0,5})\s{2,}")
_LONGEST_RECORD = 1000
_CHECKS = (" check", " screening")
_FORMER = frozenset(["former", "past", "previous", "prior", "old"])
_NOISE = _FORMER.union("current present new primary main list of the our notable".split())
_OTHERS = PEOPLE | {"kin", "emergency", "beneficiary", "referee", "nominee", "witness"}


class _Heading(NamedTuple):
    """The predicates that a heading or a line's label names, and whether it says "former"."""

    labels: list[Label]
    is_former: bool


class Form:
    """Reads the forms and lists in one text, a line at a time.

    It remembers whom the lines are about, and which heading they stand under. `record` counts the
    subjects that have been opened, so that two of one name stay apart. `is_unproven` is true under
    a heading such as "Allegations".
    """

    def __init__(self, page: Page, agreement: Callable[[], Referent]) -> None:
        self._page, self._agreement = page, agreement
        self._labels, self._referents = page.rules.labels, page.referents
        self._heading: _Heading | None = None
        self._is_first, self._is_unsure = True, False
        self.is_unproven = False
        self.record = 0
        # In this run of fields: the labels above its first subject, and that subject's own label.
        self._leading: set[str] = set()
        self._opener = ""
        self._is_between_records = False

    def read(self, sentence: Sentence, units: Units) -> Iterator[Binding | Miss]:
        """The bindings that a line gives by its label or heading, or a `Miss` saying why not.

        It must be given every sentence in order, since any may change the subject.
        """
        if sentence.layout == "more" or self._page.is_taken(sentence.start):
            return
        if self._is_first and len(units) == 1 and has_legal_form(units[0].text or ""):
            self._page.head = units[0].referent
        self._is_first = False
        found = LABEL.match(sentence.text) or self._aligned_label(sentence)
        label = " ".join(found[1].lower().split()) if found else ""
        given = Units(u for u in units if found and u.start >= sentence.start + found.end())
        self._follow_records(label, sentence)
        if self._is_between_records:
            return
        if not found and self._is_heading(sentence, units):
            self._open_heading(sentence, units)
        elif label.removesuffix(" name") in _SUBJECTS or label in _SUBJECTS:
            self._open(
                label if label in _SUBJECTS else label.removesuffix(" name"), given, sentence
            )
        elif label.endswith(_CHECKS) and _is_yes_or_no(given):
            self._heading = None  # it says whether a check was made, and not what it found
        elif heading := self._heading_for(label):
            self._heading = None
            listed = list(self._fields(heading, sentence, given))
            if isinstance(listed[0], Miss):
                listed = [*self._attribute(label, sentence, given)] or listed
            yield from listed
            packed = heading.labels[0].packed
            self._is_unsure |= packed.value_kinds == PERSON == packed.subject_kinds
        elif self._heading and len(units) < 16 and (not found or units[0].when):
            listed = list(self._fields(self._heading, sentence, units))
            yield from listed
            if sentence.layout != "item" and isinstance(listed[0], Miss):
                self._heading = None  # this line is more likely the next heading
        elif found:
            # After "Guarantor: Tor Aasen", a birthday may be either's.
            parts = label.rstrip(".").split()
            is_someone = any(each.referent and each.referent.kinds == PERSON for each in given)
            is_role = parts[-1] not in _DETAILS and not _OTHERS.isdisjoint(parts)
            is_clerk = parts[-1] == "by"
            self._is_unsure |= is_role or (is_someone and not is_clerk and self._is_about_a_person)
            is_speaker = any(unit.referent and unit.referent.kinds == PERSON for unit in units[:1])
            if not is_speaker:
                yield from self._attribute(label, sentence, given)
        else:
            self._page.subject = self._heading = None  # prose may have changed the subject

    def _follow_records(self, label: str, sentence: Sentence) -> None:
        """Note where a record starts above its name, as "ID: 2" does above "Name: B Ito"."""
        if not label:
            self._leading, self._opener, self._is_between_records = set(), "", False
        elif label.removesuffix(" name") in _SUBJECTS or label in _SUBJECTS:
            self._opener, self._is_between_records = self._opener or label, False
        elif not self._opener:
            self._leading.add(label)
        elif label in self._leading:
            below = self._page.text[sentence.start : sentence.start + _LONGEST_RECORD].lower()
            next_name = rf"\n\W*{re.escape(self._opener)}\b[ *]*[:\t ]"
            self._is_between_records |= bool(re.search(next_name, below))

    def _aligned_label(self, sentence: Sentence) -> re.Match[str] | None:
        """A label that a gap, and no colon, sets off. In an open form it need not be known."""
        found = _ALIGNED.match(sentence.text)
        if not found:
            return None
        label = found[1].lower()
        is_known = label.removesuffix(" name") in _SUBJECTS or self._heading_for(label)
        is_field = self._page.subject and sentence.start + found.end() in sentence.columns
        return found if is_known or is_field else None

    def _attribute(self, label: str, sentence: Sentence, given: Units) -> Iterator[Binding]:
        """The line's typed value, under its label's own name, if it is clear whose that is."""
        referents = self._referents
        titled = None if referents.principal else referents.last_resort()
        about = self._page.subject or referents.topic or titled
        if about and not (self._is_unsure and about.may_be(PERSON)):
            span = (sentence.start, sentence.ends[-1])
            with suppress(Dropped):
                yield in_field(about, label, sentence, given, span, Stance(), self._page.book)

    @property
    def _is_about_a_person(self) -> bool:
        return self._page.subject is not None and self._page.subject.may_be(PERSON)

    def _is_heading(self, sentence: Sentence, units: Units) -> bool:
        is_lead_in = sentence.text.endswith(":") and len(units) < HEADING_LENGTH
        if sentence.layout == "heading" or is_lead_in:
            return True
        bare = sentence.text.rstrip(".")
        return (
            sentence.layout == "line"
            and len(units) < 7
            and self._heading_for(bare.lower()) is not None
        )

    def _open_heading(self, sentence: Sentence, units: Units) -> None:
        title = sentence.text.rstrip(":. ").lower()
        self._heading = self._heading_for(title)
        self.is_unproven = is_unproven(telling_part(title))
        named = units[0].referent if len(units) == 1 + sentence.text.endswith(":") else None
        if named and not self._heading and (named.is_known_as(ORG) or named.kinds == PERSON):
            self._page.subject, self._is_unsure, self.record = named, False, self.record + 1
        elif not self._heading:
            opening = title.split()[:3]
            self._is_unsure |= not _OTHERS.isdisjoint(opening) and opening[0] not in _SUBJECTS

    def _heading_for(self, title: str) -> _Heading | None:
        """Look up a heading or label among the packs' labels. None if it is not one.

        Opening words such as "current" or "former" are dropped until it matches.
        """
        parts = re.sub(r"\(s\)|'s\b", "", title).split()
        is_former = False
        while (
            parts
            and " ".join(parts) not in self._labels
            and (parts[0] in _NOISE or parts[0] in _SUBJECTS)
        ):
            is_former |= parts.pop(0) in _FORMER
        labels = self._labels.get(" ".join(parts))
        return _Heading(labels, is_former) if labels else None

    def _open(self, label: str, given: Units, sentence: Sentence) -> None:
        """Make the name after a label such as "Customer" the subject of the lines below."""
        is_name = given.symbol(0) == NAME and given.symbol(1) in ("", ".")
        self._page.subject = given[0].referent if is_name else None
        self._heading, self._is_unsure, self.record = None, False, self.record + 1
        if self._page.subject:
            self._page.subject.narrow(_SUBJECTS[label])
            self._referents.define(label, self._page.subject)

    def _fields(
        self, heading: _Heading, sentence: Sentence, given: Units
    ) -> Iterator[Binding | Miss]:
        """The bindings that a line gives under any of a heading's labels, or else one miss."""
        span = (sentence.start, sentence.ends[-1])
        found: list[Binding | Miss] = []
        for label in heading.labels:
            try:
                found += self._field(label, Stance(former=heading.is_former), sentence, given)
            except Dropped as why:
                found.append(Miss(f"{label.predicate}.label", span, str(why)))
        bindings = [each for each in found if isinstance(each, Binding)]
        yield from bindings or found[:1] or [Miss("label", span, "its two sides are the same")]

    def _field(
        self, label: Label, stance: Stance, sentence: Sentence, given: Units
    ) -> list[Binding]:
        """A binding for each value in a line, under one label. It raises `Dropped` if in doubt."""
        packed, span = label.packed, (sentence.start, sentence.ends[-1])
        own, other = packed.subject_kinds, packed.value_kinds
        if label.is_inverse:
            own, other = other, own
        about = self._page.subject or self._referents.topic or self._referents.last_resort()
        about = self._agreement() if own == AGREEMENT else about
        # A line about someone else leaves in doubt only what could be said of a person.
        is_unsure = self._is_unsure and not own.isdisjoint(PERSON)
        if about is None or is_unsure or not about.may_be(own):
            raise Dropped("it is not clear whom the line is about")
        if " ".join(unit.word for unit in given).rstrip(" .") in words("placeholders"):
            raise Dropped("its value is only a placeholder")
        values = values_in(given, other, label)
        if (
            len(values) > 1
            and packed.cardinality == "one"
            and not label.is_inverse
            and not all(it.details for it in values)
        ):
            raise Dropped("it names several, where only one can hold")
        bindings = []
        for units, details in values:
            is_named = (
                units[-1].referent
                and not other.isdisjoint(ANY)
                and (units[-1].symbol == NAME or other >= PLACE)
            )
            value = (
                check_referent(units[-1], other, False)
                if is_named
                else written_value(sentence, units, packed)
            )
            subject, value = (value, about) if label.is_inverse else (about, value)
            dates = [unit.when for unit in details if unit.when]
            share = next((unit.text for unit in details if unit.symbol == "<percent>"), None)
            if isinstance(subject, Referent) and subject is not value:
                bindings.append(
                    Binding(
                        label.predicate,
                        packed,
                        "label",
                        None,
                        subject,
                        value,
                        span,
                        stance,
                        dates,
                        {"share": share} if share else {},
                    )
                )
        return bindings


def _is_yes_or_no(given: Units) -> bool:
    return [unit.word for unit in given if unit.symbol != "."] in (["yes"], ["no"])

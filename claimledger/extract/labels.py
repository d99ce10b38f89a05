"""`Label: value` lines, as in forms and case files."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from claimledger.extract.clauses import objects, symbol_at
from claimledger.extract.pack import Kind, english, words
from claimledger.extract.sentences import LABEL, Sentence
from claimledger.extract.units import DATE, NAME, Referent, Unit

_SUBJECT_LABELS: dict[str, Kind | None] = {
    **dict.fromkeys(["customer", "client", "applicant", "name", "account holder"]),
    **dict.fromkeys(["customer name", "client name", "applicant name"]),
    **dict.fromkeys(["full name", "employee", "individual", "person"], "person"),
    **dict.fromkeys(["company", "company name", "entity", "legal name", "firm"], "org"),
    **dict.fromkeys(["organisation", "organization", "business name"], "org"),
}


# "Customer ID" is a detail of the customer, and names no one else.
_DETAILS = ("id", "number", "no", "ref", "reference", "type", "status", "since")


class Field(NamedTuple):
    """A line that gives `predicate` for `subject`. `rest` is what follows its values."""

    subject: Referent
    predicate: str
    values: list[Unit]
    rest: list[Unit]


class Form:
    """Remembers whom the lines of a form are about."""

    def __init__(self) -> None:
        self._subject: Referent | None = None

    def read(self, sentence: Sentence, units: list[Unit]) -> Iterator[Field]:
        label = LABEL.match(sentence.text) if sentence.opens_block else None
        if label is None:
            self._subject = None  # prose or a heading may have changed the subject
            return
        name = " ".join(label[1].lower().split())
        given = [unit for unit in units if unit.start >= sentence.start + label.end()]
        given = given[:-1] if symbol_at(given, len(given) - 1) == "." else given
        if name in _SUBJECT_LABELS:
            self._open(name, given)
        elif name in _predicates() and self._subject:
            yield from self._field(self._subject, _predicates()[name], given)
        elif name.split()[-1].rstrip(".") not in _DETAILS and not words(
            "kin", "male_kin", "female_kin", "titles", "jobs"
        ).isdisjoint(name.split()):
            self._subject = None  # after "Spouse: Tor Aasen", a birthday may be either's

    def _open(self, label: str, given: list[Unit]) -> None:
        is_name = symbol_at(given, 0) == NAME and symbol_at(given, 1) in ("", "(")
        self._subject = given[0].referent if is_name else None
        if self._subject:
            self._subject.kind = self._subject.kind or _SUBJECT_LABELS[label]

    def _field(self, subject: Referent, predicate: str, given: list[Unit]) -> Iterator[Field]:
        packed = english().predicates[predicate]
        if packed.value_type == "date":
            found = [0] if symbol_at(given, 0) == DATE else []
        else:
            found = objects(given, 0, packed.value)
        rest = given[found[-1] + 1 :] if found else []
        is_plain = all(unit.when or unit.name or unit.symbol in ",()" for unit in rest)
        if (
            found
            and is_plain
            and (given[found[0]].name or "").lower().replace(" ", "-") not in _PLACEHOLDERS
        ):
            yield Field(subject, predicate, [given[index] for index in found], rest)


_PLACEHOLDERS = ("unknown", "n/a", "tbc", "tbd", "vacant", "retired", "unemployed", "self-employed")


@cache
def _predicates() -> dict[str, str]:
    return {label: name for name, packed in english().predicates.items() for label in packed.labels}

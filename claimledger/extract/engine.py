"""One source, sentence by sentence, from matches to claims."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from itertools import product
from threading import Lock
from typing import NamedTuple

import msgspec

from claimledger.algebra.claims import Draft
from claimledger.algebra.names import is_name
from claimledger.algebra.sources import Source
from claimledger.algebra.time import local_date
from claimledger.algebra.values import typed_value
from claimledger.extract.binding import Binding, bind
from claimledger.extract.dates import Calendar, When
from claimledger.extract.labels import Field, Form
from claimledger.extract.pack import english
from claimledger.extract.patterns import patterns
from claimledger.extract.referents import Referents
from claimledger.extract.scope import Stance
from claimledger.extract.sentences import Sentence, sentences
from claimledger.extract.timing import Timing, timing
from claimledger.extract.units import units_of
from claimledger.results import Entity

_LOWER_CASE_WORD = re.compile(r"(?<![\w@./-])[a-z]{3,}(?![\w@/-]|\.\w)")
_LONGEST_QUOTE = 400
# spaCy's tokenizer and vocabulary are caches that two threads must not fill at once.
_SPACY = Lock()


class _Found(NamedTuple):
    draft: Draft
    is_start: bool


def extract(source: Source, zone: tzinfo) -> list[Draft]:
    with _SPACY:
        found = list(_Reader(source, zone).read())
    return _settled(found)


class _Reader:
    def __init__(self, source: Source, zone: tzinfo) -> None:
        self._text = source.text or ""
        self._written = source.time if source.time and not source.time.is_window else None
        today = local_date(self._written.earliest, zone) if self._written else None
        self._calendar = Calendar(today, zone)
        self._referents = Referents(source)
        self._form = Form()

    def read(self) -> Iterator[_Found]:
        lowered = frozenset(_LOWER_CASE_WORD.findall(self._text))
        for sentence in sentences(self._text):
            units = units_of(sentence, list(self._calendar.dates(sentence.text)), lowered)
            self._referents.resolve(units, sentence.opens_block)
            bindings = [_from_field(field) for field in self._form.read(sentence, units)]
            for match in patterns().matches(units):
                if binding := bind(units, match, self._referents, bindings):
                    bindings.append(binding)
            drafts: dict[str, _Found] = {}
            for binding in bindings:
                for found in self._drafts(binding, sentence):
                    drafts.setdefault(found.draft.id_in(""), found)
            yield from drafts.values()

    def _drafts(self, binding: Binding, sentence: Sentence) -> Iterator[_Found]:
        packed = english().predicates[binding.predicate]
        stance = binding.stance
        if packed.timeless:
            when: Timing | None = Timing("hedged" if stance.hedged else "stated")
        else:
            when = timing(binding.event, stance, binding.dates, self._written)
        if packed.value_type == "date":
            dates = [
                w.time
                for w in binding.dates
                if w.time and not w.coming and (w.role == "at" or _is_a_life(w))
            ]
            values = [typed_value("date", time.text) for time in dates[:1]]
        else:
            names = [value.name for value in binding.values if is_name(value.name)]
            values = [typed_value("entity", name) for name in names]
        span = (sentence.start, sentence.tokens[-1].end)
        if span[1] - span[0] > _LONGEST_QUOTE:
            span = binding.span
        for subject, value in product(binding.subjects, values):
            if when and is_name(subject.name):
                draft = Draft(
                    subject=Entity(subject.name),
                    predicate=binding.predicate,
                    value=value,
                    rule=f"{binding.predicate}.{binding.rule}",
                    span=span,
                    **when._replace(negated=when.negated or stance.negated)._asdict(),
                )
                yield _Found(draft, binding.event == "start")


def _is_a_life(when: When) -> bool:
    """As opposed to a war or a term of office, which are written the same way."""
    years = int(when.until.text[:4]) - int(when.time.text[:4]) if when.time and when.until else 0
    return 15 <= years <= 120


def _from_field(field: Field) -> Binding:
    packed = english().predicates[field.predicate]
    units = [*field.values, *field.rest]
    return Binding(
        predicate=field.predicate,
        rule="label",
        event="state",
        subjects=[field.subject] if field.subject.may_be(*packed.subject) else [],
        values=[unit.referent for unit in field.values if unit.referent],
        stance=Stance(),
        dates=[unit.when for unit in units if unit.when],
        span=(units[0].start, units[-1].end),
    )


def _settled(found: list[_Found]) -> list[Draft]:
    """A story of several moves is no contradiction. Those it leaves undated are just past."""
    single = [f for f in found if english().predicates[f.draft.predicate].cardinality == "one"]
    told: dict[tuple[Entity, str], set[object]] = {}
    for draft, _ in single:
        if draft.modality == "stated" and not draft.negated:
            told.setdefault((draft.subject, draft.predicate), set()).add(draft.value.key)
    return [
        msgspec.structs.replace(draft, modality="past", seen_at=None)
        if is_start
        and draft.modality == "stated"
        and not (draft.valid_from or draft.valid_to)
        and len(told.get((draft.subject, draft.predicate), ())) > 1
        else draft
        for draft, is_start in found
    ]

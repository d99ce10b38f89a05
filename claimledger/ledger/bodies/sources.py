"""Sources, their claims, and the rules that made those."""

from typing import Any, Literal

import msgspec

from claimledger.algebra.claims import NO_QUALIFIERS, Draft
from claimledger.algebra.sources import Source
from claimledger.algebra.time import Time, decode_time
from claimledger.algebra.values import typed_value
from claimledger.ledger.bodies.base import DefinitionShape, Shape
from claimledger.results import Entity, FrozenMap, Modality, ValueType


class SourceBody(Shape, frozen=True):
    name: str
    origin: Literal["document", "user", "tool", "model", "agent"]
    kind: str
    text: str | None = None
    time: str | None = None
    title: str | None = None
    speaker: str | None = None
    thread: str | None = None
    retention: str | None = None
    extractor: int | None = None
    snapshot: bool = False
    pages: tuple[int, ...] = ()
    sha256: str | None = None

    @classmethod
    def of(cls, source: Source, extractor: int | None = None) -> "SourceBody":
        fields: dict[str, Any] = source.content()
        return cls(**fields, retention=source.retention, sha256=source.sha256, extractor=extractor)

    def source(self) -> Source:
        fields = msgspec.structs.asdict(self)
        fields["time"] = _time(self.time)
        del fields["extractor"]
        return Source(**fields)


class ClaimBody(Shape, frozen=True):
    source: int
    subject: str
    predicate: str
    value: str
    subject_id: str | None = None
    value_id: str | None = None
    value_type: ValueType = "entity"
    negated: bool = False
    modality: Modality = "stated"
    valid_from: str | None = None
    valid_to: str | None = None
    seen_at: str | None = None
    qualifiers: dict[str, str] | None = None
    confidence: int = 100
    rule: str | None = None
    span: tuple[int, int] | None = None
    quote: str | None = None
    cell: tuple[int, str] | None = None
    page: int | None = None

    @classmethod
    def of(cls, draft: Draft, number: int, source: Source) -> "ClaimBody":
        """`number` is the source's entry."""
        made: dict[str, Any] = {
            "rule": draft.rule,
            "confidence": draft.confidence,
            "cell": draft.cell,
        }
        if source.text and draft.span:
            start, end = draft.span
            made |= {"quote": source.text[start:end], "page": source.page_at(start)}
        return cls(number, **made, **draft.content())

    def draft_fields(self) -> dict[str, Any]:
        return {
            "subject": Entity(self.subject, self.subject_id),
            "predicate": self.predicate,
            "value": typed_value(self.value_type, self.value, self.value_id),
            "negated": self.negated,
            "modality": self.modality,
            "valid_from": _time(self.valid_from),
            "valid_to": _time(self.valid_to),
            "seen_at": _time(self.seen_at),
            "qualifiers": FrozenMap(self.qualifiers.items()) if self.qualifiers else NO_QUALIFIERS,
            "confidence": self.confidence,
            "rule": self.rule,
            "span": self.span,
            "cell": self.cell,
        }


class ExtractorBody(DefinitionShape, frozen=True, tag="extractor"):
    """The rules have a hash, `pack`, and run on `spacy`. A user's own extractor has a `version`."""

    name: str
    pack: str | None = None
    spacy: str | None = None
    version: str | None = None


class PackBody(DefinitionShape, frozen=True, tag="pack"):
    """A rule pack, and the `predicates` that it has rules for. With no `text`, it is dropped."""

    name: str
    hash: str | None = None
    predicates: tuple[str, ...] = ()
    text: str | None = None


def _time(encoded: str | None) -> Time | None:
    return None if encoded is None else decode_time(encoded)


ExtractionDefinition = ExtractorBody | PackBody

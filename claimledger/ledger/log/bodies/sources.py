"""The bodies of sources and of their claims.

This decides stored bytes: change it only as `model.formats` says.
"""

from typing import Any, Literal

import msgspec

from claimledger.ledger.log.bodies.base import Shape
from claimledger.model.canonical import raw_id
from claimledger.model.claims import MODALITIES, NO_QUALIFIERS, Content, Draft
from claimledger.model.sources import Source
from claimledger.model.tags import Tags
from claimledger.model.time import Time, decode_time
from claimledger.model.values import VALUE_TYPES, typed_value
from claimledger.results import Citation, Entity, FrozenMap, Modality, ValueType

# msgspec leaves out a default only if it is the same object, which an unpickled text is not.
_VALUE_TYPES = {each: each for each in VALUE_TYPES}
_MODALITIES = {each: each for each in MODALITIES}


class SourceBody(Shape, frozen=True):
    """A source as it is logged. `extractor` is the entry that defines what read it, if any did.

    One with `passages` (their lengths) is stored without its `text` and `sha256`, which are in its
    parts: read it with `log.passages.decode_sources`.
    """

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
    speaker_id: str | None = None
    about: str | None = None
    asked: str | None = None
    user: str | None = None
    user_id: str | None = None
    tags: Tags = ()
    passages: tuple[int, ...] = ()
    scope: str | None = None

    @classmethod
    def of(cls, source: Source, extractor: int | None = None) -> "SourceBody":
        fields: dict[str, Any] = source.content()
        return cls(**fields, retention=source.retention, sha256=source.sha256, extractor=extractor)

    def source(self) -> Source:
        fields = msgspec.structs.asdict(self)
        fields["time"] = _time(self.time)
        del fields["extractor"], fields["passages"]
        return Source(**fields)


class ClaimBody(Shape, frozen=True, gc=False):
    """A claim as it is logged. `source` is the entry of the source that it cites."""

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
    retention: str | None = None
    corrects: int | None = None

    @classmethod
    def of(
        cls, draft: Draft, number: int, source: Source, retention: str | None = None
    ) -> "ClaimBody":
        """The body for a draft that cites `source`, whose entry is `number`."""
        subject, value, span = draft.subject, draft.value, draft.span
        start, end, seen = draft.valid_from, draft.valid_to, draft.seen_at
        return cls(
            number,
            subject.name,
            draft.predicate,
            value.text,
            subject.id,
            value.id,
            _VALUE_TYPES[value.type],
            draft.negated,
            _MODALITIES[draft.modality],
            start.encode() if start else None,
            end.encode() if end else None,
            seen.encode() if seen else None,
            None if draft.qualifiers is NO_QUALIFIERS else dict(draft.qualifiers) or None,
            draft.confidence,
            draft.rule,
            span,
            source.text[span[0] : span[1]] if span and source.text else None,
            draft.cell,
            source.page_at(span[0]) if span and source.text else None,
            retention,
            draft.corrects,
        )

    def id_in(self, source_id: str) -> bytes:
        """The claim's id, given its source's id: `Draft.id_in` as bytes, without making a draft."""
        content = Content(
            self.modality,
            self.negated,
            self.predicate,
            self.qualifiers,
            self.seen_at,
            source_id,
            self.span,
            self.subject,
            self.subject_id,
            self.valid_from,
            self.valid_to,
            self.value,
            self.value_id,
            self.value_type,
        )
        return raw_id("claim", content)

    def draft(self, version: int) -> Draft:
        start, end, seen = self.valid_from, self.valid_to, self.seen_at
        return Draft(
            subject=Entity(self.subject, self.subject_id),
            predicate=self.predicate,
            value=typed_value(self.value_type, self.value, self.value_id, version),
            negated=self.negated,
            modality=self.modality,
            valid_from=None if start is None else decode_time(start),
            valid_to=None if end is None else decode_time(end),
            seen_at=None if seen is None else decode_time(seen),
            qualifiers=FrozenMap(self.qualifiers.items()) if self.qualifiers else NO_QUALIFIERS,
            confidence=self.confidence,
            rule=self.rule,
            span=self.span,
            cell=self.cell,
            corrects=self.corrects,
        )

    def citation(self, source: str, source_id: str, scope: str | None) -> Citation:
        start, end = self.span or (None, None)
        row, column = self.cell or (None, None)
        return Citation(source, source_id, start, end, self.quote, row, column, self.page, scope)


def _time(encoded: str | None) -> Time | None:
    return None if encoded is None else decode_time(encoded)

"""What entries say. These shapes are part of the hashed format: see docs/format.md."""

from typing import Any, Literal, TypeVar

import msgspec

from claimledger.algebra import canonical
from claimledger.algebra.claims import NO_QUALIFIERS, Draft
from claimledger.algebra.predicates import Cardinality, Predicate
from claimledger.algebra.sources import Source
from claimledger.algebra.time import ALWAYS, FOREVER, Interval, Time, decode_time
from claimledger.algebra.values import typed_value
from claimledger.errors import StorageError
from claimledger.results import Entity, FrozenMap, Modality, Policy, ValueType, Verdict

# How the reason starts when a correction retracts a source.
REPLACED_BY = "replaced by "


class _Body(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A field at its default is left out, so that adding a field changes no existing bytes."""


class SourceBody(_Body, frozen=True):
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

    @classmethod
    def of(cls, source: Source, extractor: int | None = None) -> "SourceBody":
        fields: dict[str, Any] = source.content()
        return cls(**fields, retention=source.retention, extractor=extractor)

    def source(self) -> Source:
        fields = msgspec.structs.asdict(self)
        fields["time"] = _time(self.time)
        del fields["extractor"]
        return Source(**fields)


class ClaimBody(_Body, frozen=True):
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

    @classmethod
    def of(cls, draft: Draft, source: int, text: str | None) -> "ClaimBody":
        quote = text[slice(*draft.span)] if text and draft.span else None
        made: dict[str, Any] = {
            "rule": draft.rule,
            "confidence": draft.confidence,
            "cell": draft.cell,
        }
        return cls(source, quote=quote, **made, **draft.content())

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


class RetractionBody(_Body, frozen=True):
    """The numbers of the claims, sources, rulings or holds withdrawn."""

    entries: tuple[int, ...]


class RulingBody(_Body, frozen=True):
    """Entry numbers: all the claims that it saw, and those of the winner. None if it abstained."""

    claims: tuple[int, ...]
    winners: tuple[int, ...]
    negated: bool = False
    valid_from: int | None = None
    valid_to: int | None = None
    judge: str | None = None

    @property
    def interval(self) -> Interval:
        start, end = self.valid_from, self.valid_to
        return Interval(ALWAYS if start is None else start, FOREVER if end is None else end)


class JudgementBody(_Body, frozen=True):
    verdict: Verdict
    one: str
    other: str
    one_id: str | None = None
    other_id: str | None = None

    @classmethod
    def of(cls, verdict: Verdict, one: Entity, other: Entity) -> "JudgementBody":
        return cls(verdict, one.name, other.name, one.id, other.id)

    def names(self) -> tuple[Entity, Entity]:
        return Entity(self.one, self.one_id), Entity(self.other, self.other_id)


class ReceiptBody(_Body, frozen=True):
    """`lists` has the name and length of each list in the result; its items are among the parts."""

    operation: str
    position: int
    known_at: int
    valid_at: int
    valid_at_given: bool
    ranker: int
    lists: tuple[tuple[str, int], ...]
    claims: tuple[int, ...]
    sources: tuple[int, ...]
    outcome: str | None = None
    reference: str | None = None


class ActionBody(_Body, frozen=True):
    """Its one part says what was done."""

    receipts: tuple[int, ...]
    reference: str | None = None


class HoldBody(_Body, frozen=True):
    """With neither field, it holds the whole ledger."""

    source: str | None = None
    entity: str | None = None


class ErasureBody(_Body, frozen=True):
    """Only numbers: the bodies and the parts that went, or else what stood in the way."""

    entries: tuple[int, ...] = ()
    parts: tuple[tuple[int, int], ...] = ()
    touched: tuple[int, ...] = ()
    blocked_by: tuple[int, ...] = ()


class _Definition(_Body, frozen=True, tag_field="defines"):
    """It stands until the next definition of the same topic and name."""


class SettingsBody(_Definition, frozen=True, tag="settings"):
    zone: str
    importing: bool


class ActorBody(_Definition, frozen=True, tag="actor"):
    name: str


class TrustBody(_Definition, frozen=True, tag="trust"):
    name: str
    trust: int


class RetentionBody(_Definition, frozen=True, tag="retention"):
    """In days from when a source was recorded."""

    name: str
    at_least: int | None = None
    at_most: int | None = None


class ExtractorBody(_Definition, frozen=True, tag="extractor"):
    name: str
    pack: str
    spacy: str


class PredicateBody(_Definition, frozen=True, tag="predicate"):
    name: str
    cardinality: Cardinality
    timeless: bool
    policy: Policy
    value_type: ValueType | None = None
    keywords: tuple[str, ...] = ()
    unique: bool = False
    exclusive: tuple[tuple[tuple[ValueType, str], ...], ...] = ()
    tolerance: str | None = None
    precedence: tuple[str, ...] = ()

    @classmethod
    def of(cls, predicate: Predicate) -> "PredicateBody":
        return cls(**msgspec.structs.asdict(predicate))

    def predicate(self) -> Predicate:
        return Predicate(**msgspec.structs.asdict(self))


Definition = SettingsBody | ActorBody | TrustBody | RetentionBody | ExtractorBody | PredicateBody
Body = (
    SourceBody
    | ClaimBody
    | RetractionBody
    | RulingBody
    | JudgementBody
    | ReceiptBody
    | ActionBody
    | HoldBody
    | ErasureBody
    | Definition
)

_Shape = TypeVar("_Shape")
_KINDS = {
    SourceBody: "source",
    ClaimBody: "claim",
    RetractionBody: "retraction",
    RulingBody: "ruling",
    JudgementBody: "judgement",
    ReceiptBody: "receipt",
    ActionBody: "action",
    HoldBody: "hold",
    ErasureBody: "erasure",
}
SHAPES: dict[str, Any] = {kind: shape for shape, kind in _KINDS.items()} | {
    "definition": Definition
}


def kind_of(body: Body) -> str:
    return _KINDS.get(type(body), "definition")


def topic_of(shape: type[msgspec.Struct]) -> str:
    return str(shape.__struct_config__.tag)


def encode_body(body: Body) -> str:
    return canonical.encode(body).decode()


def decode_body(encoded: str, shape: type[_Shape], number: int) -> _Shape:
    try:
        return msgspec.json.decode(encoded, type=shape)
    except (msgspec.DecodeError, TypeError) as error:
        raise StorageError(f"entry {number} cannot be read ({error}); run `verify`") from None


def _time(encoded: str | None) -> Time | None:
    return None if encoded is None else decode_time(encoded)

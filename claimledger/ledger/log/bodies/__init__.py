"""The bodies of log entries. Their shapes are part of the hashed format: see docs/format.md.

This decides stored bytes: change it only as `model.formats` says.

`sources` has sources and their claims, `definitions` what stands until it is defined again, and
`records` every other kind, from a ruling to an erasure. Here they are encoded and decoded.
"""

from functools import cache
from typing import Any, TypeVar

import msgspec

from claimledger.errors import StorageError
from claimledger.ledger.log.bodies.definitions import (
    ActorBody,
    ExtractorBody,
    PackBody,
    PredicateBody,
    RetentionBody,
    ScopeBody,
    SettingsBody,
    TrustBody,
)
from claimledger.ledger.log.bodies.records import (
    ActionBody,
    DismissalBody,
    EmbeddingBody,
    ErasureBody,
    FeedbackBody,
    HoldBody,
    JudgementBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.model import canonical
from claimledger.model.formats import FIRST, LATEST, SECOND, rule_for
from claimledger.model.values import TEMPORAL_TYPES

Definition = (
    SettingsBody
    | ActorBody
    | TrustBody
    | RetentionBody
    | ExtractorBody
    | PackBody
    | PredicateBody
    | ScopeBody
)
Body = (
    SourceBody
    | ClaimBody
    | RetractionBody
    | RulingBody
    | JudgementBody
    | ReceiptBody
    | ActionBody
    | FeedbackBody
    | DismissalBody
    | HoldBody
    | ErasureBody
    | EmbeddingBody
    | Definition
)

_Shape = TypeVar("_Shape")
# The shape of each kind of entry, by the version of the format that brought those shapes in.
SHAPES: dict[int, dict[str, Any]] = {
    1: {
        "source": SourceBody,
        "claim": ClaimBody,
        "retraction": RetractionBody,
        "ruling": RulingBody,
        "judgement": JudgementBody,
        "receipt": ReceiptBody,
        "action": ActionBody,
        "feedback": FeedbackBody,
        "hold": HoldBody,
        "erasure": ErasureBody,
        "embedding": EmbeddingBody,
        "definition": Definition,
    },
}
SHAPES[SECOND] = SHAPES[FIRST] | {"dismissal": DismissalBody}
_KINDS = {shape: kind for shapes in SHAPES.values() for kind, shape in shapes.items()}


@cache
def shapes_in(version: int) -> dict[str, Any]:
    """The kinds of entry that a version has, with their shapes. An unknown version has none."""
    return rule_for(SHAPES, version) if FIRST <= version <= LATEST else {}


def version_needed(body: Body | None) -> int:
    """The earliest version that has every field and type of value which the body uses."""
    if isinstance(body, ClaimBody | PredicateBody) and body.value_type in TEMPORAL_TYPES:
        return SECOND
    if isinstance(body, PredicateBody) and (
        body.extracted_only or body.with_extracted or body.sampled
    ):
        return SECOND
    if isinstance(body, SourceBody) and {body.about, body.asked, body.user, body.user_id} != {None}:
        return SECOND
    if isinstance(body, SourceBody) and (body.tags or body.scope):
        return SECOND
    if isinstance(body, ErasureBody) and body.touched_since:
        return SECOND
    if isinstance(body, ScopeBody) or (isinstance(body, HoldBody) and body.scope):
        return SECOND
    if isinstance(body, ErasureBody | SourceBody) and body.passages:
        return SECOND
    return FIRST


def kind_of(body: Body) -> str:
    return _KINDS.get(type(body), "definition")


def topic_of(shape: type[msgspec.Struct]) -> str:
    """What a shape of definition defines, such as "predicate" or "trust"."""
    return str(shape.__struct_config__.tag)


def encode_body(body: Body) -> str:
    return canonical.encode(body).decode()


def decode_body(encoded: str, shape: type[_Shape], number: int) -> _Shape:
    """Read the body of entry `number` as this shape, or raise a `StorageError`."""
    try:
        return msgspec.json.decode(encoded, type=shape)
    except (msgspec.DecodeError, TypeError) as error:
        raise StorageError(f"entry {number} cannot be read ({error}); run `verify`") from None

"""The bodies of log entries. Their shapes are part of the hashed format: see docs/format.md.

This decides stored bytes: change it only as `model.formats` says.

`sources` has sources and their claims, `definitions` what stands until it is defined again, and
`records` most other kinds, from a ruling to an erasure. `notes`, `originals`, `keys` and `tokens`
have one each. Here they are encoded and decoded.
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
from claimledger.ledger.log.bodies.keys import KeyBody
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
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
from claimledger.ledger.log.bodies.tokens import TokenBody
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
    | KeyBody
    | TokenBody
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
    | NoteBody
    | OriginalBody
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
SHAPES[SECOND] = SHAPES[FIRST] | {
    "dismissal": DismissalBody,
    "note": NoteBody,
    "original": OriginalBody,
}
_KINDS = {shape: kind for shapes in SHAPES.values() for kind, shape in shapes.items()}
# The fields that the second version added to the bodies of the first.
_SINCE_SECOND: dict[type, str] = {
    SourceBody: "about asked user user_id tags scope passages",
    PredicateBody: "extracted_only with_extracted sampled four_eyes",
    RulingBody: "pending approves",
    HoldBody: "scope",
    ErasureBody: "passages touched_since touched_until touched_past deferred settles",
    RetentionBody: "covers default",
    ClaimBody: "corrects retention",
    ReceiptBody: "retention review",
    ActionBody: "retention undated",
}


@cache
def shapes_in(version: int) -> dict[str, Any]:
    """The kinds of entry that a version has, with their shapes. An unknown version has none."""
    return rule_for(SHAPES, version) if FIRST <= version <= LATEST else {}


def version_needed(body: Body | None) -> int:
    """The earliest version that has every field and type of value which the body uses."""
    is_temporal = isinstance(body, ClaimBody | PredicateBody) and body.value_type in TEMPORAL_TYPES
    fields = _SINCE_SECOND.get(type(body), "").split()
    uses_field = any(getattr(body, name) not in (None, False, ()) for name in fields)
    is_new = isinstance(body, ScopeBody | KeyBody | TokenBody)
    return SECOND if is_temporal or uses_field or is_new else FIRST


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

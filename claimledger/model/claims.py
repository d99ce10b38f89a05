"""Claims: what one source says about one subject and predicate, and when it held.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Mapping
from sys import intern
from typing import Any, get_args

import msgspec

from claimledger import results
from claimledger.errors import InputError
from claimledger.model.canonical import content_id
from claimledger.model.formats import FIRST
from claimledger.model.time import Time, format_instant
from claimledger.model.values import Value
from claimledger.results import Citation, Entity, FrozenMap, Modality, Retraction

MODALITIES: tuple[Modality, ...] = get_args(Modality)
NO_QUALIFIERS = FrozenMap()
# What callers are given as the rule of a claim that corrects another.
CORRECTION = "correction"


class Content(msgspec.Struct, omit_defaults=True, gc=False):
    """The fields of a claim that are hashed to make its id.

    msgspec leaves out a default only if it is the same object, so `modality` and `value_type` must
    be interned.
    """

    modality: str = "stated"
    negated: bool = False
    predicate: str = ""
    qualifiers: dict[str, str] | None = None
    seen_at: str | None = None
    source_id: str = ""
    span: tuple[int, int] | None = None
    subject: str = ""
    subject_id: str | None = None
    valid_from: str | None = None
    valid_to: str | None = None
    value: str = ""
    value_id: str | None = None
    value_type: str = "entity"


class Draft(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """A claim that is not yet in a ledger. Its dates cannot contradict each other."""

    subject: Entity
    predicate: str
    value: Value
    negated: bool = False
    modality: Modality = "stated"
    valid_from: Time | None = None
    valid_to: Time | None = None
    seen_at: Time | None = None
    qualifiers: Mapping[str, str] = NO_QUALIFIERS
    confidence: int = 100
    rule: str | None = None
    span: tuple[int, int] | None = None
    # The row and column of a table cell. They say where the file had it, and are no part of the id.
    cell: tuple[int, str] | None = None
    # The entry of the claim that someone replaced with this one, whose `rule` it keeps so as to be
    # weighed alike. It is no part of the id.
    corrects: int | None = None

    def __post_init__(self) -> None:
        start, end, seen = self.valid_from, self.valid_to, self.seen_at
        if start and end and end.latest <= start.earliest:
            raise InputError(
                f"valid_to {end.text} is not after valid_from {start.text}; "
                "give an end that is later than the start"
            )
        if seen and not is_within(seen, start, end):
            raise InputError(
                f"seen_at {seen.text} is not a day or time from valid_from up to valid_to; "
                "correct it or leave it out"
            )

    def id_in(self, source_id: str) -> str:
        """The id that the claim has when it cites this source."""
        return content_id("claim", self._content(source_id))

    def content(self) -> dict[str, Any]:
        """What the claim says, without the fields that have their defaults."""
        return dict(msgspec.to_builtins(self._content("")))

    def _content(self, source_id: str) -> Content:
        subject, value = self.subject, self.value
        start, end, seen = self.valid_from, self.valid_to, self.seen_at
        return Content(
            intern(self.modality),
            self.negated,
            self.predicate,
            None if self.qualifiers is NO_QUALIFIERS else dict(self.qualifiers) or None,
            seen.encode() if seen else None,
            source_id,
            self.span,
            subject.name,
            subject.id,
            start.encode() if start else None,
            end.encode() if end else None,
            value.text,
            value.id,
            intern(value.type),
        )


def is_within(seen: Time, start: Time | None, end: Time | None) -> bool:
    """Whether `seen` is a day or an instant, not a month or year, from `start` up to `end`."""
    started = start is None or start.earliest <= seen.earliest
    return not seen.is_window and started and (end is None or seen.earliest < end.latest)


def source_key(name: str, scope: str | None) -> str:
    return f"{name}\0{scope}" if scope else name


class CitedClaim(Draft, frozen=True, kw_only=True):
    """A claim as a ledger holds it at one position."""

    id: str
    citation: Citation
    source_entry: int
    origin: str
    trust: int
    actor: str
    entry: int
    recorded_at: int
    # The position that its write started from, which orders writes made at one instant.
    write: int = 0
    speaker: str | None = None
    source_time: int | None = None
    in_snapshot: bool = False
    imported: bool = False
    retraction: Retraction | None = None
    # The format version of its entry, which chooses the rule that turns its names into keys.
    version: int = FIRST

    @property
    def source_key(self) -> str:
        """Its source's name, told apart from the same name in another scope."""
        return source_key(self.citation.source, self.citation.scope)

    @property
    def made_by(self) -> str | None:
        """The rule that made it, as callers are told it."""
        return CORRECTION if self.corrects else self.rule

    def public_fields(self) -> tuple[Any, ...]:
        """The values of the fields of `results.Claim`, in its order."""
        subject, value = self.subject, self.value
        start, end, seen = self.valid_from, self.valid_to, self.seen_at
        return (
            self.id,
            subject.name,
            subject.id,
            self.predicate,
            value.text,
            value.id,
            value.type,
            self.negated,
            self.modality,
            start.text if start else None,
            end.text if end else None,
            seen.text if seen else None,
            self.qualifiers,
            self.confidence,
            self.made_by,
            self.citation,
            self.origin,
            self.trust,
            self.actor,
            self.entry,
            format_instant(self.recorded_at),
            self.imported,
        )

    def public(self) -> results.Claim:
        return results.Claim(*self.public_fields())

"""The optional arguments of the calls that have many."""

from collections.abc import Mapping
from typing import TypedDict

from claimledger.algebra.time import TimeLike
from claimledger.results import Modality


class SourceDetails(TypedDict, total=False):
    time: TimeLike | None
    title: str | None
    speaker: str | None
    thread: str | None
    origin: str | None
    kind: str | None
    trust: int | None
    retention: str | None
    replaces: str | bool | None
    recorded_at: TimeLike | None


class ClaimDetails(TypedDict, total=False):
    valid_from: TimeLike | None
    valid_to: TimeLike | None
    seen_at: TimeLike | None
    negated: bool
    modality: Modality
    qualifiers: Mapping[str, str] | None
    confidence: int | None
    quote: str | None
    trust: int | None
    origin: str | None

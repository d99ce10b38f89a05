"""The optional arguments of the calls that have many."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from claimledger.model.predicates import Cardinality
from claimledger.model.time import TimeLike
from claimledger.model.values import ValueLike
from claimledger.results import Entity, Modality, Policy, ValueType

Name = str | Entity


class SourceDetails(TypedDict, total=False):
    time: TimeLike | None
    title: str | None
    speaker: Name | None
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


class Definition(TypedDict, total=False):
    cardinality: Cardinality
    timeless: bool
    value_type: ValueType | None
    unique: bool
    exclusive: Iterable[Iterable[ValueLike]]
    tolerance: str | float | None
    policy: Policy
    precedence: Iterable[str]


class Weighing(TypedDict, total=False):
    """A policy, or an order of sources, to try in place of the predicate's own."""

    policy: Policy | None
    precedence: Iterable[str] | None


class TableLayout(TypedDict, total=False):
    key: str | None
    rename: Mapping[str, str] | None
    skip: Iterable[str] | None
    sheet: str | None
    day_first: bool | None
    decimal_comma: bool | None

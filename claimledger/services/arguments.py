"""The optional arguments of the calls that have many."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import BinaryIO, TextIO, TypedDict

from claimledger.model.predicates import Cardinality
from claimledger.model.time import TimeLike
from claimledger.model.values import ValueLike
from claimledger.results import Entity, Modality, Policy, ValueType
from claimledger.services.embedder import Embedder

FilePath = str | os.PathLike[str]
PackFile = str | os.PathLike[str] | TextIO | BinaryIO
Name = str | Entity
OneOrMore = str | Iterable[str] | None


class SourceDetails(TypedDict, total=False):
    time: TimeLike | None
    title: str | None
    speaker: Name | None
    thread: str | None
    about: str | None
    tags: Mapping[str, str] | None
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
    sampled: bool
    value_type: ValueType | None
    unique: bool
    with_extracted: bool
    four_eyes: bool
    exclusive: Iterable[Iterable[ValueLike]]
    tolerance: str | float | None
    policy: Policy
    precedence: Iterable[str]


class RuledDefinition(Definition, total=False):
    symmetric: bool
    transitive: bool
    inverse: str | None
    chain: Iterable[str]
    share: str | None
    ultimate: bool
    containment: bool


class Weighing(TypedDict, total=False):
    """A policy, or an order of sources, to try in place of the predicate's own."""

    policy: Policy | None
    precedence: Iterable[str] | None


class TableLayout(TypedDict, total=False):
    key: str | None
    columns: Iterable[str] | None
    rename: Mapping[str, str] | None
    skip: Iterable[str] | None
    sheet: str | None
    day_first: bool | None
    decimal_comma: bool | None


class SearchOptions(TypedDict, total=False):
    """A search's options. But for `limit` and `budget`, None is as good as not given."""

    limit: int
    budget: int | None
    count_tokens: Callable[[str], int] | None
    source: OneOrMore
    thread: OneOrMore
    speaker: OneOrMore
    origin: OneOrMore
    kind: OneOrMore
    min_trust: int | None
    since: TimeLike | None
    until: TimeLike | None
    tags: Mapping[str, str | Iterable[str]] | None
    embedder: Embedder | None
    half_life: timedelta | str | None
    without: OneOrMore
    abstain: bool | None


class ExampleOptions(TypedDict, total=False):
    """As for `search`."""

    limit: int
    budget: int | None
    count_tokens: Callable[[str], int] | None
    half_life: timedelta | str | None
    min_trust: int | None
    since: TimeLike | None
    until: TimeLike | None
    tags: Mapping[str, str | Iterable[str]] | None
    embedder: Embedder | None


class ContextOptions(ExampleOptions, total=False):
    source: OneOrMore
    speaker: OneOrMore
    origin: OneOrMore
    kind: OneOrMore
    without: OneOrMore
    abstain: bool | None


class MemoryDetails(TypedDict, total=False):
    time: TimeLike | None
    about: str | None
    tags: Mapping[str, str] | None
    origin: str | None
    trust: int | None
    retention: str | None
    recorded_at: TimeLike | None


class ProposalDetails(TypedDict, total=False):
    words: str | None
    valid_from: TimeLike | None
    valid_to: TimeLike | None
    seen_at: TimeLike | None
    negated: bool
    modality: Modality
    qualifiers: Mapping[str, str] | None
    confidence: int | None

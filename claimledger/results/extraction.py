"""The results about rules: packs, their tests, dry runs of extraction, and `reextract`."""

from collections.abc import Mapping

from claimledger.results.answers import Citation
from claimledger.results.base import Modality, Result, ValueType
from claimledger.results.writes import Note, Refusal


class Document(Result, frozen=True):
    """A source as an extractor is given it. Spans are offsets into `text`."""

    name: str
    text: str
    time: str | None = None
    title: str | None = None
    speaker: str | None = None
    thread: str | None = None
    origin: str = "document"
    about: str | None = None


class RulePack(Result, frozen=True):
    """An adopted pack. Its comments, layout and examples are in `text`, but not in `hash`."""

    name: str
    hash: str
    predicates: tuple[str, ...]
    text: str
    entry: int
    actor: str
    recorded_at: str
    imported: bool = False


class FailedExample(Result, frozen=True):
    """The claims that an example lists and did not give, and those that it should not have.

    `reasons` says why a claim is missing: what dropped a match, or how far a pattern got.
    """

    place: str
    text: str
    missing: tuple[str, ...]
    unexpected: tuple[str, ...]
    reasons: tuple[str, ...] = ()


class RulesReport(Result, frozen=True):
    """The outcome of running packs' examples. `untested` names the predicates that have none."""

    packs: tuple[str, ...]
    examples: int
    failed: tuple[FailedExample, ...]
    untested: tuple[str, ...]


class Finding(Result, frozen=True):
    """A claim that ingesting would make, with the id that it would have."""

    id: str
    subject: str
    subject_id: str | None
    predicate: str
    value: str
    value_id: str | None
    value_type: ValueType
    negated: bool
    modality: Modality
    valid_from: str | None
    valid_to: str | None
    seen_at: str | None
    qualifiers: Mapping[str, str]
    confidence: int
    rule: str | None
    citation: Citation


class NearMiss(Result, frozen=True):
    """Words that a rule matched, and why they gave no claim."""

    rule: str
    reason: str
    citation: Citation


class Extracted(Result, frozen=True):
    source: Document
    claims: tuple[Finding, ...]
    misses: tuple[NearMiss, ...]


class Extraction(Result, frozen=True):
    """A dry run, with one of `items` for each source. `packs` ran beside the built-in ones."""

    items: tuple[Extracted, ...]
    packs: tuple[str, ...]
    refused: tuple[Refusal, ...]
    notes: tuple[Note, ...]


class ReextractReport(Result, frozen=True):
    """Of the `sources` read again, those in `changed` had claims `added` or `retracted`.

    `withheld` counts the claims that the rules make, but that someone had retracted. The
    sources in `redacted` have lost passages to an erasure, so they keep the claims that they have.
    """

    sources: int
    changed: tuple[str, ...]
    added: int
    retracted: int
    withheld: int
    refused: tuple[Refusal, ...]
    position: int
    redacted: tuple[str, ...] = ()

"""Reads the logged sources again by the rules now in force, and logs what has changed."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from claimledger.algebra.name_variants import why_one
from claimledger.algebra.slots import SlotKey
from claimledger.errors import ExtractionError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.ledger.log.bodies.records import RetractionBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import claims_of
from claimledger.ledger.tables.definitions import all_in_force
from claimledger.ledger.tables.erased import erased_passages
from claimledger.ledger.tables.sources import (
    all_versions,
    extracted_source,
    live_sources,
    live_texts,
)
from claimledger.ledger.write.additions import Additions, CitedSource
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.definitions import imply, put_in_force
from claimledger.model.checks import check_text, shown
from claimledger.model.claims import CitedClaim, Draft
from claimledger.model.values import Value
from claimledger.results import Entity, Refusal
from claimledger.results.extraction import ReextractReport
from claimledger.services.ingest.sources import Progress
from claimledger.services.ingest.workers import (
    COMMIT,
    BatchExtraction,
    ExtractionRunner,
    grouped,
    length_of,
)

_REASON = "the rules in force no longer make this claim"


class Reextraction:
    """One run of `reextract`. Each batch is one write, so a source is never half read again."""

    def __init__(self, store: Store, runner: ExtractionRunner, recorded_at: object, dry_run: bool):
        self._store, self._runner = store, runner
        self._recorded_at, self._dry_run = recorded_at, dry_run
        self._counts = dict.fromkeys(["sources", "added", "retracted", "withheld"], 0)
        self._changed: dict[str, None] = {}
        self._refused: list[Refusal] = []

    def run(self, names: Sequence[object], progress: Progress) -> ReextractReport:
        with self._store.reading() as prefix:
            numbers = _chosen(prefix, names)
            # Across a gap, the rules would give a pronoun to whoever was named before it.
            redacted = {
                n: it
                for n in erased_passages(prefix, numbers)
                if (it := extracted_source(prefix, n))
            }
        numbers = [number for number in numbers if number not in redacted]
        batches = grouped(self._extracted(numbers), COMMIT, lambda it: length_of(it.source))
        extractions = self._runner.extractions(
            batches, lambda _, batch: [it.source for it in batch]
        )
        with closing(extractions):
            for batch, extraction in extractions:
                self._take(batch, extraction)
                if progress:
                    progress(bisect_right(numbers, batch[-1].number), len(numbers))
        if progress:
            progress(len(numbers), len(numbers))
        with self._store.reading() as prefix:
            return ReextractReport(
                **self._counts,
                changed=tuple(self._changed),
                refused=tuple(self._refused),
                position=prefix.position,
                redacted=tuple(dict.fromkeys(it.name for it in redacted.values())),
            )

    def _extracted(self, numbers: Sequence[int]) -> Iterator[CitedSource]:
        for number in numbers:
            with self._store.reading() as prefix:
                source = extracted_source(prefix, number)
            if source:
                yield CitedSource(number, source.id, source)

    def _take(self, batch: Sequence[CitedSource], extraction: BatchExtraction) -> None:
        if self._dry_run:
            with self._store.reading() as prefix:
                self._changes(prefix, batch, extraction)
            return
        with self._store.write(self._recorded_at) as write:
            if changes := self._changes(write.before, batch, extraction):
                put_in_force(write, [extraction.rules, *extraction.extractors])
                _redefine(write, extraction)
                _apply(Additions(write, extraction.pipeline.rulebook.predicate), changes)
            write.finish()

    def _changes(
        self, prefix: Prefix, batch: Sequence[CitedSource], extraction: BatchExtraction
    ) -> list[_Change]:
        """Work out the change to each source of the batch that is still live, and add to the
        counts.
        """
        extraction.follow(prefix)
        # A source may have been retracted or erased since it was read.
        live = {row.number for row in live_sources(prefix, [it.id for it in batch]).values()}
        changes = []
        for cited in (each for each in batch if each.number in live):
            try:
                drafts = extraction.drafts(prefix.own, cited.source)
            except ExtractionError as error:
                self._refused.append(Refusal(cited.source.name, str(error)))
                continue
            change = _change_of(prefix, cited, drafts, extraction.pipeline.has_rule)
            changes.append(change)
            self._counts["sources"] += 1
            self._counts["added"] += len(change.new)
            self._counts["retracted"] += len(change.stale)
            self._counts["withheld"] += change.withheld
            if change.new or change.stale:
                self._changed[cited.source.name] = None
        return changes


def _chosen(prefix: Prefix, names: Sequence[object]) -> list[int]:
    """The entry numbers of the live sources with these names or ids, or else of all live texts."""
    live, chosen = set(live_texts(prefix.writable)), set[int]()
    for name in names:
        versions = all_versions(prefix.writable, check_text(name, "the source's name or id")) & live
        if not any(extracted_source(prefix, number) for number in versions):
            raise NotFoundError(
                f"no live source {shown(name)} was ingested; `log` lists the sources"
            )
        chosen |= versions
    return sorted(chosen if names else live)


def _redefine(write: Appender, extraction: BatchExtraction) -> None:
    """Update the predicates that rules implied, since new rules may define them otherwise."""
    for logged in all_in_force(write.before.writable, PredicateBody):
        if logged.implied and (predicate := extraction.pipeline.rulebook.predicate(logged.name)):
            imply(write, predicate)


class _Change(NamedTuple):
    """What reading a source again changes.

    It gains the `new` claims and loses the entries in `stale`. `withheld` counts those that stay
    out because someone retracted them.
    """

    cited: CitedSource
    new: list[Draft]
    stale: list[int]
    withheld: int


def _change_of(
    prefix: Prefix, cited: CitedSource, drafts: Sequence[Draft], has_rule: Callable[[str], bool]
) -> _Change:
    """Compare a source's logged claims with the `drafts` that it gives now.

    `has_rule` says of a rule whether its extractor had a part in the `drafts`. Only then can its
    claims be stale.
    """
    logged = claims_of(prefix, [cited.number])
    live = {claim.id: claim for claim in logged if claim.retraction is None}
    wanted: dict[str, Draft] = {}
    for draft in drafts:
        wanted.setdefault(draft.id_in(cited.id), draft)
    rejected = _Rejected(prefix, logged)
    absent = [draft for claim_id, draft in wanted.items() if claim_id not in live]
    new = [draft for draft in absent if not rejected.covers(draft)]
    stale = [
        claim.entry
        for claim in live.values()
        if claim.rule and not claim.corrects and has_rule(claim.rule) and claim.id not in wanted
    ]
    return _Change(cited, new, stale, len(absent) - len(new))


def _apply(additions: Additions, changes: Sequence[_Change]) -> None:
    additions.add([(draft, each.cited) for each in changes for draft in each.new])
    # A retraction goes in the scope of what it withdraws.
    stale: dict[str | None, list[int]] = defaultdict(list)
    for each in changes:
        stale[each.cited.source.scope] += each.stale
    for numbers in filter(None, stale.values()):
        additions.write.append(RetractionBody(tuple(sorted(numbers)), reextracted=True), _REASON)


class _Rejected:
    """The claims of a source that a person or agent retracted, and that must not be extracted
    again.

    One stays out even if new rules date or quote it differently, or give a fuller form of a name.
    Claims that a re-extraction retracted are not among them.
    """

    def __init__(self, prefix: Prefix, logged: Sequence[CitedClaim]) -> None:
        retractions = (claim.retraction.entry for claim in logged if claim.retraction)
        by_rules = {
            stamp["entry"]
            for stamp, body in stamped(prefix, retractions)
            if decode_body(body, RetractionBody, stamp["entry"]).reextracted
        }
        self._claims: dict[str, list[CitedClaim]] = defaultdict(list)
        for claim in logged:
            if claim.retraction and claim.retraction.entry not in by_rules:
                self._claims[claim.predicate].append(claim)

    def covers(self, draft: Draft) -> bool:
        return any(_is_same_reading(draft, it) for it in self._claims.get(draft.predicate, ()))


def _is_same_reading(one: Draft, other: Draft) -> bool:
    (start, end), (other_start, other_end) = one.span or (0, 0), other.span or (0, 0)
    overlap = start < other_end and other_start < end
    if not overlap or one.negated != other.negated:
        return False
    has_subject = SlotKey.of(one) == SlotKey.of(other) or why_one(one.subject, other.subject)
    return bool(has_subject) and _is_same_value(one.value, other.value)


def _is_same_value(one: Value, other: Value) -> bool:
    if one.is_compatible(other):
        return True
    are_names = one.type == other.type == "entity"
    return are_names and why_one(Entity(one.text), Entity(other.text)) is not None

"""Ingests texts and files: extracts their claims, and logs each source with them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing

import msgspec

from claimledger.errors import ExtractionError, InputError
from claimledger.extract.readers.records import Fault
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.store import Store
from claimledger.ledger.tables.sources import live_sources, live_versions
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.claims import NewSource, add_document
from claimledger.ledger.write.definitions import put_in_force
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.checks import check_flag
from claimledger.model.claims import Draft
from claimledger.model.sources import Source
from claimledger.results import IngestReport, Write
from claimledger.results.writes import Note
from claimledger.services.files import Failure, FileBytes, Input
from claimledger.services.ingest.arrivals import Arrival, Intake, Step, dated, of_text
from claimledger.services.ingest.earlier import EarlierSources
from claimledger.services.ingest.originals import Keeper
from claimledger.services.ingest.workers import (
    COMMIT,
    BatchExtraction,
    ExtractionRunner,
    grouped,
    length_of,
)
from claimledger.services.retention import on_class, on_duplicate

_REDACTED = (
    "it was logged before, and passages were then erased from it, which stay out; "
    "to log it whole again, retract it first"
)
_REVERTED = (
    "it is the same as an earlier version, and a later one is still in force; "
    "to go back to it, give it a time, or ingest it with --replace (replaces=True)"
)

Progress = Callable[[int, int], object] | None
# Faults wait their turn too, so that they are reported in the order of the input.
_Batch = Sequence[Step]
# So many bytes of a kept file fill a commit as much as one character of text does.
_BYTES_TO_A_CHARACTER = 100


def ingest_text(
    store: Store,
    runner: ExtractionRunner,
    text: object,
    name: object,
    details: Mapping[str, object],
) -> Write:
    """Log one text and the claims extracted from it."""
    zone = store.ledger.zone
    arrival = dated(of_text(text, name, details, zone), zone).within(store.scope)
    if arrival.note:
        [arrival] = _arrivals(_recognised(store, EarlierSources(zone), [arrival]))
    [(_, extraction)] = runner.extractions([[arrival]], _new_sources)
    with store.writes() as start:
        outcome = write_arrival(start(), arrival, extraction)
        write, notes = outcome.report(), tuple(_notes(arrival, outcome))
        notes += tuple(on_class(outcome.after, arrival.source.retention))
    return msgspec.structs.replace(write, notes=notes) if notes else write


def ingest_files(
    store: Store,
    runner: ExtractionRunner,
    given: Input,
    details: Mapping[str, object],
    keep_original: object,
    progress: Progress = None,
) -> IngestReport:
    """Log the sources in some files with their claims, several to a commit, and report on them."""
    intake, total = Intake(details, store.ledger.zone), given.size
    keep = check_flag(keep_original, "keep_original")
    run = _Run(store, intake.notes, Keeper(intake.notes) if keep else None)
    earlier = EarlierSources(store.ledger.zone, has_encoding=given.encoding is not None)
    arrivals = grouped(intake.arrivals(given.pieces(keep=keep)), COMMIT, _length)
    batches = (_recognised(store, earlier, batch) for batch in arrivals)
    with closing(runner.extractions(batches, _new_sources, _bytes_in)) as extractions:
        done = 0
        for batch, extraction in extractions:
            run.commit(batch, extraction)
            done = max([done, *(int(each.record.share * total) for each in _arrivals(batch))])
            if progress:
                progress(done, total)
    has_sources = bool(run.counts["new"] or run.counts["duplicate"])
    refused = given.refusals(run.failures, has_sources=has_sources)
    if progress and done < total:
        progress(total, total)
    with store.reading() as prefix:
        undefined = (note for name in sorted(run.classes) for note in on_class(prefix, name))
        return IngestReport(
            **run.counts,
            refused=refused,
            notes=(*intake.notes, *undefined),
            ignored_fields=tuple(sorted(intake.ignored)),
            position=prefix.position,
            originals=run.keeper.kept if run.keeper else 0,
        )


class _Run:
    """Commits the batches of one ingest, and keeps its counts and failures, and adds to `notes`."""

    def __init__(self, store: Store, notes: list[Note], keeper: Keeper | None) -> None:
        self._store = store
        self.keeper = keeper
        self._notes = notes
        self.failures: list[Failure] = []
        # The retention classes that its sources name.
        self.classes: set[str] = set()
        self.counts = dict.fromkeys(["new", "duplicate", "no_claim", "claims", "retracted"], 0)

    def commit(self, batch: _Batch, extraction: BatchExtraction) -> None:
        with self._store.writes() as start:
            for arrival in batch:
                if isinstance(arrival, Fault):
                    self.failures.append(Failure(*arrival))
                    continue
                write = start()
                if isinstance(arrival, FileBytes):
                    assert self.keeper
                    self.keeper.keep(write, arrival)
                    continue
                try:
                    outcome = write_arrival(write, arrival, extraction)
                except (InputError, ExtractionError) as error:
                    self.failures.append(Failure(arrival.record.place, error))
                    continue
                if self.keeper:
                    self.keeper.add(write, {arrival.source.id: arrival.record.sha256})
                self._notes += _notes(arrival, outcome)
                self.classes.update(filter(None, [arrival.source.retention]))
                self.counts["duplicate" if outcome.duplicate else "new"] += 1
                self.counts["no_claim"] += not (outcome.duplicate or outcome.claims)
                self.counts["claims"] += outcome.added
                self.counts["retracted"] += outcome.retracted


def _notes(arrival: Arrival, outcome: Outcome) -> Iterator[Note]:
    """The arrival's own note, and those on a duplicate that has not done all that was meant."""
    source = arrival.source
    if arrival.note:
        yield arrival.note
    yield from outcome.notes
    if outcome.duplicate:
        yield from on_duplicate(outcome.after, source, arrival.record.place)
    if outcome.duplicate and outcome.source_id != source.id:
        yield Note(arrival.record.place, _REDACTED)
    elif outcome.duplicate and source.time is None and not source.speaker:
        versions = [row for row in live_versions(outcome.after, source.name) if row.has_text]
        if len(versions) > 1 and max(versions, key=lambda row: row.number).id != source.id:
            yield Note(arrival.record.place, _REVERTED)


def _recognised(store: Store, earlier: EarlierSources, batch: _Batch) -> _Batch:
    if store.scope:  # no earlier release wrote in one
        return [it.within(store.scope) if isinstance(it, Arrival) else it for it in batch]
    with store.reading() as prefix:
        return list(earlier.recognise(prefix, batch))


def _length(step: Step) -> int:
    if isinstance(step, Arrival):
        return length_of(step.source)
    return _bytes_in([step]) // _BYTES_TO_A_CHARACTER


def _bytes_in(batch: _Batch) -> int:
    return sum(len(step.data) for step in batch if isinstance(step, FileBytes))


def _arrivals(batch: Iterable[Step]) -> Iterator[Arrival]:
    return (each for each in batch if isinstance(each, Arrival))


def _new_sources(prefix: Prefix, batch: _Batch) -> list[Source]:
    """The sources of a batch that the ledger lacks. A duplicate is not extracted at all."""
    sources = {arrival.source.id: arrival.source for arrival in _arrivals(batch)}
    known = live_sources(prefix, sources)
    return [source for source_id, source in sources.items() if source_id not in known]


def write_arrival(write: Appender, arrival: Arrival, extraction: BatchExtraction) -> Outcome:
    """Log one source with the claims that `extraction` has for it."""

    def drafts() -> list[Draft]:
        """The source's claims. This also logs the definitions of the caller's extractors.

        It is called only for a new source that has passed its checks, so that a duplicate or a
        refused source leaves no trace.
        """
        found = extraction.drafts(write.before.own, arrival.source)
        put_in_force(write, extraction.extractors)
        return found

    write.date(arrival.recorded_at)
    extraction.follow(write.before)
    document = NewSource(arrival.source, drafts, arrival.trust, arrival.replaces)
    return add_document(write, document, extraction.rules, extraction.pipeline.rulebook.predicate)

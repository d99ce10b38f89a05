"""Ingests texts and files: extracts their claims, and logs each source with them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import tzinfo
from typing import NamedTuple

import msgspec

from claimledger.errors import ExtractionError, InputError
from claimledger.extract.readers.records import Fault, Piece, Record, Remark
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.store import Store
from claimledger.ledger.tables.sources import live_sources
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.claims import NewSource, add_document
from claimledger.ledger.write.definitions import put_in_force
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.checks import check_fields, check_text
from claimledger.model.claims import Draft
from claimledger.model.names import is_name
from claimledger.model.sources import Source, check_trust, read_source
from claimledger.results import IngestReport, Write
from claimledger.results.writes import Note
from claimledger.services.arguments import SourceDetails
from claimledger.services.files import Failure, Input
from claimledger.services.ingest.workers import (
    COMMIT,
    BatchExtraction,
    ExtractionRunner,
    grouped,
    length_of,
)

_DETAILS = tuple(SourceDetails.__annotations__)
_LONGEST_ABOUT = 12  # words


class Arrival(NamedTuple):
    """A checked source that is waiting to be logged, with the options for logging it.

    `share` is the fraction of the input that has been read, for reporting progress.
    """

    place: str
    source: Source
    trust: int | None
    replaces: str | bool | None
    recorded_at: object
    share: float


def of_text(text: object, name: object, details: Mapping[str, object], zone: tzinfo) -> Arrival:
    """The arrival for a text that the caller gave directly, with its details checked."""
    check_fields(details, _DETAILS)
    return _checked(Record("", name, text), details, zone)


class Intake:
    """Turns what the readers yield into arrivals, with the caller's details filled in.

    It keeps the `notes` about the files, and the fields that were `ignored`.
    """

    def __init__(self, details: Mapping[str, object], zone: tzinfo) -> None:
        of_text("-", "-", details, zone)  # a bad default is one error, not one a file
        self._defaults = _given(details)
        self._zone = zone
        self._places: dict[str, str] = {}
        self.notes: list[Note] = []
        self.ignored: set[str] = set()

    def arrivals(self, pieces: Iterable[Piece]) -> Iterator[Arrival | Fault]:
        for piece in pieces:
            if isinstance(piece, Remark):
                self.notes.append(Note(*piece))
            elif isinstance(piece, Fault):
                yield piece
            else:
                try:
                    yield self._arrival(piece)
                except InputError as error:
                    yield Fault(piece.place, error)

    def _arrival(self, record: Record) -> Arrival:
        if not _may_be_about(record.details.get("about")):
            kept = {key: it for key, it in record.details.items() if key != "about"}
            record = record._replace(details=kept, ignored=(*record.ignored, "about"))
        self.ignored |= {*record.ignored, *record.details.keys() - _DETAILS}
        defaults = {key: it for key, it in self._defaults.items() if key not in record.unset}
        details = {**record.fallbacks, **defaults, **_given(record.details)}
        arrival = _checked(record, details, self._zone)
        name = arrival.source.name
        if self._defaults.get("replaces") is True:
            first = self._places.setdefault(name, record.place)
            if first != record.place:
                raise InputError(
                    f"it would replace {first}, which is also named {name}; "
                    "ingest a folder that holds both"
                )
        return arrival


def _may_be_about(field: object) -> bool:
    """Whether a file's own `about` is absent or a name. Many files use the word for a summary."""
    if field in (None, ""):
        return True
    return isinstance(field, str) and is_name(field) and len(field.split()) <= _LONGEST_ABOUT


def _given(details: Mapping[str, object]) -> dict[str, object]:
    return {key: detail for key, detail in details.items() if detail not in (None, "")}


def _checked(record: Record, details: Mapping[str, object], zone: tzinfo) -> Arrival:
    source = read_source(record.name, record.text, details, zone)
    replaces = details.get("replaces")
    if replaces is not None and not isinstance(replaces, bool):
        replaces = check_text(replaces, "replaces")
    return Arrival(
        record.place,
        msgspec.structs.replace(source, pages=record.pages, sha256=record.sha256),
        check_trust(details.get("trust")),
        replaces,
        details.get("recorded_at"),
        record.share,
    )


Progress = Callable[[int, int], object] | None
# Faults wait their turn too, so that they are reported in the order of the input.
_Batch = Sequence[Arrival | Fault]


def ingest_text(
    store: Store,
    runner: ExtractionRunner,
    text: object,
    name: object,
    details: Mapping[str, object],
) -> Write:
    """Log one text and the claims extracted from it."""
    arrival = of_text(text, name, details, store.ledger.zone)
    [(_, extraction)] = runner.extractions([[arrival]], _new_sources)
    with store.writes() as start:
        return write_arrival(start(), arrival, extraction).report()


def ingest_files(
    store: Store,
    runner: ExtractionRunner,
    given: Input,
    details: Mapping[str, object],
    progress: Progress = None,
) -> IngestReport:
    """Log the sources in some files with their claims, several to a commit, and report on them."""
    intake, run, total = Intake(details, store.ledger.zone), _Run(store), given.size
    batches = grouped(intake.arrivals(given.pieces()), COMMIT, _length)
    with closing(runner.extractions(batches, _new_sources)) as extractions:
        done = 0
        for batch, extraction in extractions:
            run.commit(batch, extraction)
            done = max([done, *(int(each.share * total) for each in _arrivals(batch))])
            if progress:
                progress(done, total)
    has_sources = bool(run.counts["new"] or run.counts["duplicate"])
    refused = given.refusals(run.failures, has_sources=has_sources)
    if progress and done < total:
        progress(total, total)
    with store.reading() as prefix:
        return IngestReport(
            **run.counts,
            refused=refused,
            notes=tuple(intake.notes),
            ignored_fields=tuple(sorted(intake.ignored)),
            position=prefix.position,
        )


class _Run:
    """Commits the batches of one ingest, and keeps its counts and failures."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.failures: list[Failure] = []
        self.counts = dict.fromkeys(["new", "duplicate", "no_claim", "claims", "retracted"], 0)

    def commit(self, batch: _Batch, extraction: BatchExtraction) -> None:
        with self._store.writes() as start:
            for arrival in batch:
                if isinstance(arrival, Fault):
                    self.failures.append(Failure(*arrival))
                    continue
                try:
                    outcome = write_arrival(start(), arrival, extraction)
                except (InputError, ExtractionError) as error:
                    self.failures.append(Failure(arrival.place, error))
                    continue
                self.counts["duplicate" if outcome.duplicate else "new"] += 1
                self.counts["no_claim"] += not (outcome.duplicate or outcome.claims)
                self.counts["claims"] += outcome.added
                self.counts["retracted"] += outcome.retracted


def _length(arrival: Arrival | Fault) -> int:
    return 0 if isinstance(arrival, Fault) else length_of(arrival.source)


def _arrivals(batch: Iterable[Arrival | Fault]) -> Iterator[Arrival]:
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
        found = extraction.drafts(write.before, arrival.source)
        put_in_force(write, extraction.extractors)
        return found

    write.date(arrival.recorded_at)
    extraction.follow(write.before)
    document = NewSource(arrival.source, drafts, arrival.trust, arrival.replaces)
    return add_document(write, document, extraction.rules, extraction.pipeline.rulebook.predicate)

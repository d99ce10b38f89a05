"""From texts and files, through the extractor, into the log."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from claimledger import extract
from claimledger.errors import ExtractionError, InputError
from claimledger.extract.decoding import check_encoding
from claimledger.extract.pack import built_in_predicate
from claimledger.extract.readers.records import Fault, Piece
from claimledger.facade.files import find_files, given_file
from claimledger.facade.intake import Arrival, Intake, of_text
from claimledger.ledger.appender import Appender
from claimledger.ledger.bodies.sources import ExtractorBody
from claimledger.ledger.sources import live_sources
from claimledger.ledger.store import Store
from claimledger.ledger.writes import Document, Outcome, add_document
from claimledger.results import IngestReport, Refusal, Write

# Several sources share a commit, which saves syncs; few enough that other writers get their turn.
_SOURCES_PER_COMMIT = 100
_CHARACTERS_PER_COMMIT = 200_000


class _Job(NamedTuple):
    place: str
    document: Document
    recorded_at: object


def ingest_text(store: Store, text: object, name: object, details: Mapping[str, object]) -> Write:
    job = _job(store, of_text(text, name, details, store.ledger.zone))
    _extract_ahead(store, [job])
    with store.writes() as start:
        return _write(start(), job).report()


def ingest_paths(
    store: Store,
    paths: Sequence[str | os.PathLike[str]],
    details: Mapping[str, object],
    encoding: object,
    progress: Callable[[int, int], object] | None,
) -> IngestReport:
    run, codec = _Run(store, details), check_encoding(encoding)
    files = find_files(paths, store.database.owns)
    total, done, shown = sum(file.size for file in files), 0, 0
    for file in files:
        for share in run.take(file.pieces(codec)):
            shown = max(shown, done + int(share * file.size))
            if progress:
                progress(shown, total)
        done += file.size
    report = run.finish(str(Path(paths[0]).expanduser()) if len(paths) == 1 else None)
    if progress:
        progress(total, total)
    return report


def ingest_bytes(
    store: Store, content: object, name: object, details: Mapping[str, object], encoding: object
) -> IngestReport:
    run, file = _Run(store, details), given_file(content, name)
    for _ in run.take(file.pieces(check_encoding(encoding))):
        pass
    return run.finish(file.name)


class _Failure(NamedTuple):
    place: str
    error: InputError | ExtractionError


class _Run:
    """One `ingest_path`: the sources that await a commit, and the tally so far."""

    def __init__(self, store: Store, defaults: Mapping[str, object]) -> None:
        self._store = store
        self._intake = Intake(defaults, store.ledger.zone)
        self.failures: list[_Failure] = []
        self._counts = dict.fromkeys(["new", "duplicate", "no_claim", "claims", "retracted"], 0)
        # Failures wait their turn too, so that they are reported in the order of the input.
        self._waiting: list[_Job | _Failure] = []
        self._characters = 0

    def take(self, pieces: Iterable[Piece]) -> Iterator[float]:
        """Queue a file's sources. After each commit, yields the share of the file that is done."""
        for arrival in self._intake.arrivals(pieces):
            if isinstance(arrival, Fault):
                self._waiting.append(_Failure(*arrival))
                continue
            self._waiting.append(_job(self._store, arrival))
            self._characters += len(arrival.source.text or "")
            is_full = len(self._waiting) >= _SOURCES_PER_COMMIT
            if is_full or self._characters >= _CHARACTERS_PER_COMMIT:
                self._commit()
                yield arrival.share

    def finish(self, lone: str | None) -> IngestReport:
        """`lone` is the place of the only file named, whose own failure is raised."""
        self._commit()
        for place, error in self.failures:
            if place == lone and not (self._counts["new"] or self._counts["duplicate"]):
                raise type(error)(f"{place}: {error}")
        with self._store.reading() as prefix:
            return IngestReport(
                **self._counts,
                refused=tuple(Refusal(place, str(error)) for place, error in self.failures),
                notes=tuple(self._intake.notes),
                ignored_fields=tuple(sorted(self._intake.ignored)),
                position=prefix.position,
            )

    def _commit(self) -> None:
        waiting, self._waiting, self._characters = self._waiting, [], 0
        if not waiting:
            return
        _extract_ahead(self._store, [job for job in waiting if isinstance(job, _Job)])
        with self._store.writes() as start:
            for job in waiting:
                if isinstance(job, _Failure):
                    self.failures.append(job)
                    continue
                try:
                    outcome = _write(start(), job)
                except (InputError, ExtractionError) as error:
                    self.failures.append(_Failure(job.place, error))
                    continue
                self._counts["duplicate" if outcome.duplicate else "new"] += 1
                self._counts["no_claim"] += not (outcome.duplicate or outcome.claims)
                self._counts["claims"] += outcome.added
                self._counts["retracted"] += outcome.retracted


def _job(store: Store, arrival: Arrival) -> _Job:
    drafts = cache(partial(extract.claims_in, arrival.source, store.ledger.zone))
    document = Document(arrival.source, drafts, arrival.trust, arrival.replaces)
    return _Job(arrival.place, document, arrival.recorded_at)


def _extract_ahead(store: Store, jobs: list[_Job]) -> None:
    """Do the slow part before taking the writer lock, and not at all for a duplicate."""
    with store.reading() as prefix:
        known = live_sources(prefix, [job.document.source.id for job in jobs])
    for job in jobs:
        if job.document.source.id not in known:
            with suppress(ExtractionError):  # it is raised again, and reported, by the write
                job.document.drafts()


def _write(write: Appender, job: _Job) -> Outcome:
    write.date(job.recorded_at)
    return add_document(write, job.document, ExtractorBody(*extract.identity()), built_in_predicate)

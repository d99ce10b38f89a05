"""From texts and files, through the extractor, into the log."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from claimledger import extract
from claimledger.algebra.checks import check_fields, check_text
from claimledger.algebra.sources import check_trust, read_source
from claimledger.errors import ExtractionError, InputError
from claimledger.extract.pack import built_in_predicate
from claimledger.extract.readers import Record, read_records
from claimledger.facade.arguments import SourceDetails
from claimledger.facade.files import File, find_files
from claimledger.ledger.appender import Appender
from claimledger.ledger.bodies.sources import ExtractorBody
from claimledger.ledger.sources import live_sources
from claimledger.ledger.store import Store
from claimledger.ledger.writes import Document, Outcome, add_document
from claimledger.results import IngestReport, Refusal, Write

_DETAILS = tuple(SourceDetails.__annotations__)
# Several sources share a commit, which saves syncs; few enough that other writers get their turn.
_SOURCES_PER_COMMIT = 100
_CHARACTERS_PER_COMMIT = 200_000


class _Job(NamedTuple):
    place: str
    document: Document
    recorded_at: object


def ingest_text(store: Store, text: object, name: object, details: Mapping[str, object]) -> Write:
    check_fields(details, _DETAILS)
    job = _job(store, "", Record(name, text, details))
    _extract_ahead(store, [job])
    with store.writes() as start:
        return _write(start(), job).report()


def ingest_paths(
    store: Store,
    paths: Sequence[str | os.PathLike[str]],
    details: Mapping[str, object],
    progress: Callable[[int, int], object] | None,
) -> IngestReport:
    check_fields(details, _DETAILS)
    defaults = {key: detail for key, detail in details.items() if detail is not None}
    _job(store, "", Record("-", "-", defaults))  # a bad default is one error, not one a file
    files = find_files(paths, store.database.owns)
    run = _Run(store, defaults)
    total, done = sum(file.size for file in files), 0
    for file in files:
        for share in run.take(file):
            if progress:
                progress(done + int(share * file.size), total)
        done += file.size
    report = run.finish()
    if progress:
        progress(total, total)
    for place, error in run.failures if len(paths) == 1 else ():
        if Path(place) == Path(paths[0]).expanduser():
            raise type(error)(f"{place}: {error}")
    return report


class _Failure(NamedTuple):
    place: str
    error: InputError | ExtractionError


class _Run:
    """One `ingest_path`: the sources that await a commit, and the tally so far."""

    def __init__(self, store: Store, defaults: Mapping[str, object]) -> None:
        self._store = store
        self._defaults = defaults
        self.failures: list[_Failure] = []
        self._counts = dict.fromkeys(["new", "duplicate", "no_claim", "claims", "retracted"], 0)
        self._places: dict[str, str] = {}
        self._ignored: set[str] = set()
        # Failures wait their turn too, so that they are reported in the order of the input.
        self._waiting: list[_Job | _Failure] = []
        self._characters = 0

    def take(self, file: File) -> Iterator[float]:
        """Queue a file's sources. After each commit, yields the share of the file that is done."""
        try:
            lines = read_records(file.read(), file.name, str(file.path))
        except InputError as error:
            self._waiting.append(_Failure(str(file.path), error))
            return
        for number, (place, read) in enumerate(lines, 1):
            try:
                self._queue(place, read())
            except InputError as error:
                self._waiting.append(_Failure(place, error))
            is_full = len(self._waiting) >= _SOURCES_PER_COMMIT
            if is_full or self._characters >= _CHARACTERS_PER_COMMIT:
                self._commit()
                yield number / len(lines)

    def finish(self) -> IngestReport:
        self._commit()
        with self._store.reading() as prefix:
            return IngestReport(
                **self._counts,
                refused=tuple(Refusal(place, str(error)) for place, error in self.failures),
                ignored_fields=tuple(sorted(self._ignored)),
                position=prefix.position,
            )

    def _queue(self, place: str, record: Record) -> None:
        self._ignored |= {*record.ignored, *record.details.keys() - set(_DETAILS)}
        given = {key: detail for key, detail in record.details.items() if detail not in (None, "")}
        job = _job(self._store, place, record._replace(details={**self._defaults, **given}))
        if self._defaults.get("replaces") is True:
            name = job.document.source.name
            if self._places.setdefault(name, place) != place:
                raise InputError(
                    f"it would replace {self._places[name]}, which is also named {name}; "
                    "ingest a folder that holds both"
                )
        self._waiting.append(job)
        self._characters += len(job.document.source.text or "")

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


def _job(store: Store, place: str, record: Record) -> _Job:
    zone, details = store.ledger.zone, record.details
    source = read_source(record.name, record.text, details, zone)
    replaces = details.get("replaces")
    if replaces is not None and not isinstance(replaces, bool):
        replaces = check_text(replaces, "replaces")
    drafts = cache(partial(extract.claims_in, source, zone))
    document = Document(source, drafts, check_trust(details.get("trust")), replaces)
    return _Job(place, document, details.get("recorded_at"))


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

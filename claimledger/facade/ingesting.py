"""From texts and files, through the extractor, into the log."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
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
from claimledger.ledger.bodies import ExtractorBody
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
    job = _job(store, Record("", name, text, details))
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
    _job(store, Record("", "-", "-", defaults))  # a bad default is one error, not one a file
    files, refused = find_files(paths, store.database.owns)
    run = _Run(store, defaults, refused)
    lone = len(paths) == 1 and [file.path for file in files] == [Path(paths[0]).expanduser()]
    total, done = sum(file.size for file in files), 0
    for file in files:
        try:
            for share in run.take(file):
                if progress:
                    progress(done + int(share * file.size), total)
        except InputError as error:
            if lone:
                raise type(error)(f"{file.path}: {error}") from None
            run.refused.append(Refusal(str(file.path), str(error)))
        done += file.size
    report = run.finish()
    if progress:
        progress(total, total)
    return report


class _Run:
    """One `ingest_path`: the sources that await a commit, and the tally so far."""

    def __init__(self, store: Store, defaults: Mapping[str, object], refused: list[Refusal]):
        self._store = store
        self._defaults = defaults
        self.refused = refused
        self._counts: Counter[str] = Counter()
        self._ignored: set[str] = set()
        self._waiting: list[_Job] = []
        self._characters = 0

    def take(self, file: File) -> Iterator[float]:
        """Queue a file's sources. After each commit, yields the share of the file that is done."""
        for record, share in read_records(file.read(), file.name, str(file.path)):
            if isinstance(record, Refusal):
                self.refused.append(record)
                continue
            self._ignored |= record.details.keys() - set(_DETAILS)
            given = {key: it for key, it in record.details.items() if it not in (None, "")}
            with self._refusing(record.place):
                job = _job(self._store, record._replace(details={**self._defaults, **given}))
                self._waiting.append(job)
                self._characters += len(job.document.source.text or "")
            full = len(self._waiting) >= _SOURCES_PER_COMMIT
            if full or self._characters >= _CHARACTERS_PER_COMMIT:
                self._commit()
                yield share

    def finish(self) -> IngestReport:
        self._commit()
        with self._store.reading() as prefix:
            counts = (self._counts[key] for key in ("new", "duplicate", "no_claim", "claims"))
            new, duplicate, no_claim, claims = counts
            refused, ignored = tuple(self.refused), tuple(sorted(self._ignored))
            return IngestReport(new, duplicate, no_claim, claims, refused, ignored, prefix.position)

    def _commit(self) -> None:
        jobs, self._waiting, self._characters = self._waiting, [], 0
        if not jobs:
            return
        _extract_ahead(self._store, jobs)
        with self._store.writes() as start:
            for job in jobs:
                with self._refusing(job.place):
                    outcome = _write(start(), job)
                    self._counts["duplicate" if outcome.duplicate else "new"] += 1
                    self._counts["no_claim"] += not (outcome.duplicate or outcome.claims)
                    self._counts["claims"] += outcome.added

    @contextmanager
    def _refusing(self, place: str) -> Iterator[None]:
        try:
            yield
        except (InputError, ExtractionError) as error:
            self.refused.append(Refusal(place, str(error)))


def _job(store: Store, record: Record) -> _Job:
    zone, details = store.ledger.zone, record.details
    source = read_source(record.name, record.text, details, zone)
    replaces = details.get("replaces")
    if replaces is not None and not isinstance(replaces, bool):
        replaces = check_text(replaces, "replaces")
    drafts = cache(partial(extract.claims_in, source, zone))
    document = Document(source, drafts, check_trust(details.get("trust")), replaces)
    return _Job(record.place, document, details.get("recorded_at"))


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

"""From texts and files, through the extractor, into the log."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing

from claimledger.errors import ExtractionError, InputError
from claimledger.extract.readers.records import Fault
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.store import Store
from claimledger.ledger.tables.sources import live_sources
from claimledger.ledger.write.adopting import put_in_force
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.claims import Document, Outcome, add_document
from claimledger.model.claims import Draft
from claimledger.model.sources import Source
from claimledger.results import IngestReport, Write
from claimledger.services.files import Failure, Input
from claimledger.services.ingest.intake import Arrival, Intake, of_text
from claimledger.services.ingest.workers import COMMIT, Crop, Harvester, grouped, length_of

Progress = Callable[[int, int], object] | None
# Faults wait their turn too, so that they are reported in the order of the input.
_Batch = Sequence[Arrival | Fault]


def ingest_text(
    store: Store, harvester: Harvester, text: object, name: object, details: Mapping[str, object]
) -> Write:
    arrival = of_text(text, name, details, store.ledger.zone)
    [(_, crop)] = harvester.crops([[arrival]], _new_sources)
    with store.writes() as start:
        return write_arrival(start(), arrival, crop).report()


def ingest_files(
    store: Store,
    harvester: Harvester,
    given: Input,
    details: Mapping[str, object],
    progress: Progress = None,
) -> IngestReport:
    intake, run, total = Intake(details, store.ledger.zone), _Run(store), given.size
    batches = grouped(intake.arrivals(given.pieces()), COMMIT, _length)
    with closing(harvester.crops(batches, _new_sources)) as crops:
        done = 0
        for batch, crop in crops:
            run.commit(batch, crop)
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
    """The commits of one ingest, and their tally."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.failures: list[Failure] = []
        self.counts = dict.fromkeys(["new", "duplicate", "no_claim", "claims", "retracted"], 0)

    def commit(self, batch: _Batch, crop: Crop) -> None:
        with self._store.writes() as start:
            for arrival in batch:
                if isinstance(arrival, Fault):
                    self.failures.append(Failure(*arrival))
                    continue
                try:
                    outcome = write_arrival(start(), arrival, crop)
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
    """A duplicate is not extracted at all."""
    sources = {arrival.source.id: arrival.source for arrival in _arrivals(batch)}
    known = live_sources(prefix, sources)
    return [source for source_id, source in sources.items() if source_id not in known]


def write_arrival(write: Appender, arrival: Arrival, crop: Crop) -> Outcome:
    def drafts() -> list[Draft]:
        """Only for a new source, and after any refusal, so that those leave no trace."""
        found = crop.drafts(write.before, arrival.source)
        put_in_force(write, crop.extractors)
        return found

    write.date(arrival.recorded_at)
    crop.follow(write.before)
    document = Document(arrival.source, drafts, arrival.trust, arrival.replaces)
    return add_document(write, document, crop.rules, crop.recipe.rulebook.predicate)

"""A dry run: what ingesting would find, and what it would drop. Nothing is written."""

from collections.abc import Mapping

from claimledger import extract
from claimledger.errors import ExtractionError, InputError
from claimledger.extract.plugins import document_of
from claimledger.extract.readers.records import Fault
from claimledger.ledger.store import Store
from claimledger.ledger.tables.definitions import read_predicates
from claimledger.model.claims import Draft
from claimledger.model.sources import Source
from claimledger.results import Citation
from claimledger.results.extraction import Extracted, Extraction, Finding, NearMiss
from claimledger.services.files import Failure, Input
from claimledger.services.ingest.arrivals import Arrival, Intake, dated, of_text
from claimledger.services.ingest.packs import beside_adopted, read_packs
from claimledger.services.ingest.workers import ExtractionRunner


class DryRun:
    """Extracts as an ingest would, with `packs` as if they were adopted, and writes nothing."""

    def __init__(self, store: Store, packs: object, extractors: object) -> None:
        given, runner = read_packs(packs), ExtractionRunner(store, extractors)
        with store.reading() as prefix:
            self._pipeline = runner.pipeline(prefix)._replace(packs=beside_adopted(prefix, given))
            self._predicates = read_predicates(prefix.own)
        self._scope = store.scope

    def of_text(self, text: object, name: object, details: Mapping[str, object]) -> Extraction:
        zone = self._pipeline.zone
        arrival = dated(of_text(text, name, details, zone), zone)
        notes = (arrival.note,) if arrival.note else ()
        return Extraction((self._extracted(arrival.source),), self._names(), (), notes)

    def of_files(self, given: Input, details: Mapping[str, object]) -> Extraction:
        intake = Intake(details, self._pipeline.zone)
        items, failures = [], []
        for arrival in intake.arrivals(given.pieces()):
            if isinstance(arrival, Fault):
                failures.append(Failure(*arrival))
                continue
            assert isinstance(arrival, Arrival), "no bytes were asked for"
            if arrival.note:
                intake.notes.append(arrival.note)
            try:
                items.append(self._extracted(arrival.source))
            except (InputError, ExtractionError) as error:
                failures.append(Failure(arrival.record.place, error))
        refused = given.refusals(failures, has_sources=bool(items))
        return Extraction(tuple(items), self._names(), refused, tuple(intake.notes))

    def _names(self) -> tuple[str, ...]:
        """The names of the packs that are used beside the built-in ones."""
        own = self._pipeline.rulebook.packs[len(extract.built_in_packs()) :]
        return tuple(pack.name for pack in own)

    def _extracted(self, source: Source) -> Extracted:
        extraction, source_id = (
            self._pipeline.run(source, explain=True),
            source.within(self._scope).id,
        )

        def cite(span: tuple[int, int] | None) -> Citation:
            start, end = span or (0, 0)
            quote = (source.text or "")[start:end]
            return Citation(
                source.name,
                source_id,
                start,
                end,
                quote,
                page=source.page_at(start),
                scope=self._scope,
            )

        drafts: dict[str, Draft] = {}
        for draft in self._pipeline.drafts(extraction, source, self._predicates.get):
            drafts.setdefault(draft.id_in(source_id), draft)
        claims = (_finding(key, draft, cite(draft.span)) for key, draft in drafts.items())
        misses = (NearMiss(it.rule, it.reason, cite(it.span)) for it in extraction.by_rules.misses)
        return Extracted(document_of(source), tuple(claims), tuple(misses))


def _finding(claim_id: str, draft: Draft, citation: Citation) -> Finding:
    times = {name: getattr(draft, name) for name in ("valid_from", "valid_to", "seen_at")}
    return Finding(
        id=claim_id,
        subject=draft.subject.name,
        subject_id=draft.subject.id,
        predicate=draft.predicate,
        value=draft.value.text,
        value_id=draft.value.id,
        value_type=draft.value.type,
        negated=draft.negated,
        modality=draft.modality,
        **{name: time and time.text for name, time in times.items()},
        qualifiers=draft.qualifiers,
        confidence=draft.confidence,
        rule=draft.rule,
        citation=citation,
    )

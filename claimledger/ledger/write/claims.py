"""The things that a write can do. Each appends only what the ledger does not already hold."""

import re
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from claimledger.errors import InputError, NotFoundError, located
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.log.bodies.definitions import ExtractorBody, PredicateBody, SettingsBody
from claimledger.ledger.log.bodies.records import REPLACED_BY, RetractionBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.claims import (
    claim_identified,
    claims_in_slots,
    claims_of,
    live_claims_of,
    slots_by,
)
from claimledger.ledger.tables.definitions import in_force
from claimledger.ledger.tables.sources import SourceRow, live_sources, live_versions, read_source
from claimledger.ledger.write.additions import Additions, BuiltIn, Cited
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.claim_list import reported_claims
from claimledger.model.checks import check_text, shown
from claimledger.model.claim_input import WORD_EDGE, Call, read_call
from claimledger.model.claims import Draft
from claimledger.model.predicates import Predicate, redefined
from claimledger.model.sources import Source
from claimledger.model.time import ALWAYS
from claimledger.results import Write


class Outcome(NamedTuple):
    """A finished write. `claims` are the entry numbers of the claims that it concerned."""

    after: Prefix
    duplicate: bool
    claims: Sequence[int] = ()
    added: int = 0
    source_id: str | None = None
    retracted: int = 0

    def report(self) -> Write:
        claims = reported_claims(self.after, self.claims)
        return Write(self.after.position, self.duplicate, claims, self.added, self.source_id)


class Document(NamedTuple):
    """A source to ingest. `drafts` is called only if the source is new."""

    source: Source
    drafts: Callable[[], Sequence[Draft]]
    trust: int | None = None
    replaces: str | bool | None = None


def add_document(
    write: Appender, document: Document, extractor: ExtractorBody, built_in: BuiltIn
) -> Outcome:
    """Ingest one source with its claims, and finish the write."""
    additions = Additions(write, built_in)
    duplicate, numbers = _add(additions, document, extractor)
    source_id = document.source.id
    return Outcome(
        write.finish(), duplicate, numbers, additions.added, source_id, additions.retracted
    )


def add_table(additions: Additions, documents: Sequence[Document]) -> int:
    """Ingest the sources that a table gives, finish the write, and return the new position."""
    for document in documents:
        duplicate, _ = _add(additions, document, None)
        if duplicate:
            _reread(additions, document)
    return additions.write.finish().position


def _reread(additions: Additions, document: Document) -> None:
    """Add a logged table's new claims and, if it `replaces`, retract those it no longer gives.

    The same table can give other claims, under another key or order of day and month.
    """
    write, source, source_id = additions.write, document.source, document.source.id
    number = live_sources(write.before, [source_id])[source_id].number
    wanted = {draft.id_in(source_id): draft for draft in document.drafts()}
    logged = claims_of(write.before, [number])
    known = {claim.id for claim in logged if not (document.replaces and claim.retraction)}
    cited = Cited(number, source_id, source)
    additions.add([(draft, cited) for key, draft in wanted.items() if key not in known])
    stale = [claim.entry for claim in logged if not claim.retraction and claim.id not in wanted]
    if stale and document.replaces:
        write.append(RetractionBody(tuple(stale)), REPLACED_BY + source.name)


def _add(
    additions: Additions, document: Document, extractor: ExtractorBody | None
) -> tuple[bool, list[int]]:
    """Append a source and its claims. Returns whether it was a duplicate, and the claims' entries.

    Any refusal comes before anything is stored.
    """
    write, source, source_id = additions.write, document.source, document.source.id
    existing = live_sources(write.before, [source_id]).get(source_id)
    replaced = _replaced(write.before, document, is_live=existing is not None)
    drafts = () if existing else document.drafts()
    additions.set_trust(source.name, document.trust)
    if existing:
        numbers = [claim.entry for claim in live_claims_of(write.before, [existing.number])]
    else:
        body = SourceBody.of(source, _adopt(write, extractor) if extractor else None)
        cited = Cited(write.append(body), source_id, source)
        numbers = list(dict.fromkeys(additions.add([(draft, cited) for draft in drafts])))
    if replaced:
        additions.retracted += len(_withdraw(write, replaced, REPLACED_BY + source.name))
    return existing is not None, numbers


def _adopt(write: Appender, extractor: ExtractorBody) -> int:
    """The entry that defines the extractor, which is appended unless it is in force."""
    adopted = in_force(write.before, ExtractorBody, extractor.name)
    return adopted.number if adopted and adopted.body == extractor else write.append(extractor)


def _replaced(prefix: Prefix, document: Document, *, is_live: bool) -> list[SourceRow]:
    """The live versions that a document is to replace."""
    source = document.source
    if document.replaces is None or document.replaces is False:
        return []
    target = source.name if document.replaces is True else document.replaces
    found = [row for row in _named_or_identified(prefix, target) if row.has_text]
    if document.replaces is True:
        # A snapshot corrects that of its own day, not the whole series.
        day = source.time.encode() if source.snapshot and source.time else None
        found = [row for row in found if row.snapshot == day]
    elif not found and not is_live:
        # Giving a correction again is no error, though what it replaced is gone by then.
        raise NotFoundError(f"there is no live source {shown(target)} to replace; check its name")
    return [row for row in found if row.id != source.id]


def _named_or_identified(prefix: Prefix, target: object) -> list[SourceRow]:
    target = check_text(target, "the source's name or id")
    ids = [target] if re.fullmatch("[0-9a-f]{32}", target) else []
    return live_versions(prefix, target) or list(live_sources(prefix, ids).values())


def _withdraw(write: Appender, versions: list[SourceRow], reason: str) -> list[int]:
    """Retract these versions of a source with their live claims, and return the claims' entries."""
    sources = [row.number for row in versions]
    claims = [claim.entry for claim in live_claims_of(write.before, sources)]
    write.append(RetractionBody(tuple(sorted(sources + claims))), reason)
    return claims


def add_claims(
    write: Appender,
    rows: Iterable[object],
    built_in: BuiltIn,
    defaults: Mapping[str, object] | None = None,
) -> Outcome:
    """Append the claim in each of a caller's rows, and finish the write.

    Rows that come with `defaults` are some of many, so a refusal names the row.
    """
    additions = Additions(write, built_in)
    numbers = array("q")
    for batch in batched(enumerate(rows, 1), 1024):
        claims = []
        for place, row in batch:
            try:
                call = read_call(row, write.zone, additions.predicate, defaults)
                if call.trust is not None:
                    additions.set_trust(call.source, call.trust)
                if call.quote is None:
                    claims.append((call.draft, additions.party(call.source, call.origin)))
                else:
                    claims.append(_quoted(write.before, call, call.quote))
            except InputError:
                with located(None if defaults is None else f"row {place}"):
                    raise
        numbers.extend(additions.add(claims))
    return Outcome(write.finish(), bool(numbers) and not additions.added, numbers, additions.added)


def _quoted(prefix: Prefix, call: Call, quote: str) -> tuple[Draft, Cited]:
    """A call's draft with its quote's span, and the source that it cites.

    That is the first occurrence in the newest version that has the quote.
    """
    versions = [row for row in live_versions(prefix, call.source) if row.has_text]
    if not versions:
        raise NotFoundError(f"source {shown(call.source)} has no text to quote; ingest it first")
    versions.sort(key=lambda row: (ALWAYS if row.time is None else row.time, row.id), reverse=True)
    for row in versions:
        source = read_source(prefix, row.number).source
        if found := re.search(f"{WORD_EDGE}{re.escape(quote)}{WORD_EDGE}", source.text or ""):
            start = found.start()
            draft = msgspec.structs.replace(call.draft, span=(start, start + len(quote)))
            return draft, Cited(row.number, row.id, source)
    raise InputError(f"the quote is not in source {shown(call.source)}; copy whole words exactly")


def retract_claim(write: Appender, claim_id: object, reason: str) -> Outcome:
    claim = claim_identified(write.before, claim_id)
    if claim.retraction is None:
        write.append(RetractionBody((claim.entry,)), reason)
    return Outcome(write.finish(), claim.retraction is not None, [claim.entry])


def retract_source(write: Appender, name: object, reason: str) -> Outcome:
    versions = _named_or_identified(write.before, name)
    if not versions:
        raise NotFoundError(f"there is no live source {shown(name)}; `log` lists the sources")
    claims = _withdraw(write, versions, reason)
    return Outcome(write.finish(), False, claims)


def define_predicate(
    write: Appender, name: str, changes: Mapping[str, object], built_in: BuiltIn
) -> Outcome:
    """Apply changes to a predicate's definition, and finish the write."""
    logged = in_force(write.before, PredicateBody, name)
    # Whoever defines a predicate without saying otherwise means it to have one value.
    current = logged.body.predicate() if logged else built_in(name) or Predicate(name, "one")
    defined = redefined(current, changes, write.zone)
    if defined.value_type not in (None, current.value_type):
        _check_types(write.before, defined)
    duplicate = logged is not None and defined == current
    if not duplicate:
        write.append(PredicateBody.of(defined))
    return Outcome(write.finish(), duplicate)


def _check_types(prefix: Prefix, predicate: Predicate) -> None:
    """Raise if a live claim has another type than the predicate is to have.

    A claim keeps its type, so the same value under a new one would never be compared with it.
    """
    subjects = {key.subject_key for key in slots_by(prefix, "predicate", [predicate.name])}
    for claim in claims_in_slots(prefix, predicate.name, subjects):
        if claim.retraction is None and claim.value.type != predicate.value_type:
            raise InputError(
                f"claim {claim.id[:8]} has a value of type {claim.value.type}; "
                f"retract such claims before making {predicate.name} {predicate.value_type}"
            )


def seal(write: Appender, settings: SettingsBody) -> Outcome:
    """End a ledger's import, and finish the write."""
    if not settings.importing:
        raise InputError("this ledger was not created as importing; there is nothing to seal")
    duplicate = not write.is_importing
    if not duplicate:
        write.append(SettingsBody(settings.zone, importing=False))
    return Outcome(write.finish(), duplicate)

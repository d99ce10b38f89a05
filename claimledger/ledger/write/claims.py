"""Writing and retracting sources and claims. Each appends only what the ledger does not hold."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from claimledger.errors import InputError, NotFoundError, located
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.log.bodies.definitions import ExtractorBody
from claimledger.ledger.log.bodies.records import REPLACED_BY, RetractionBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.passages import is_divisible
from claimledger.ledger.tables.claims import (
    claim_identified,
    claims_identified,
    claims_of,
    live_claims_of,
)
from claimledger.ledger.tables.definitions import in_force
from claimledger.ledger.tables.erasable import check_class
from claimledger.ledger.tables.sources import (
    SourceRow,
    as_redacted,
    live_sources,
    live_versions,
    read_source,
    section_named,
    versions_seen,
)
from claimledger.ledger.write.additions import Additions, BuiltIn, CitedSource
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.outcomes import Outcome
from claimledger.ledger.write.undone import last_copy, undone
from claimledger.model.checks import check_text, shown
from claimledger.model.claim_input import WORD_EDGE, ClaimCall, read_call
from claimledger.model.claims import CitedClaim, Draft
from claimledger.model.sources import Source
from claimledger.model.time import ALWAYS


class NewSource(NamedTuple):
    """A source to ingest. `drafts` is called only if the source is new."""

    source: Source
    drafts: Callable[[], Sequence[Draft]]
    trust: int | None = None
    replaces: str | bool | None = None


def add_document(
    write: Appender, document: NewSource, extractor: ExtractorBody, built_in: BuiltIn
) -> Outcome:
    """Ingest one source with its claims, and finish the write."""
    additions = Additions(write, built_in)
    document = _as_redacted(write.before, document) or document
    source_id = document.source.id
    duplicate, numbers = _add(additions, document, source_id, extractor)
    return Outcome(
        write.finish(),
        duplicate,
        numbers,
        additions.added,
        source_id,
        additions.retracted,
        tuple(additions.notes),
        additions,
    )


def add_table(additions: Additions, documents: Sequence[NewSource]) -> int:
    """Ingest the sources that a table gives, finish the write, and return the new position."""
    for document in documents:
        redacted = _as_redacted(additions.write.before, document)
        logged = redacted or document
        duplicate, _ = _add(additions, logged, logged.source.id, None)
        if duplicate and not redacted:
            _reread(additions, document)
    return additions.write.finish().position


def _as_redacted(prefix: Prefix, document: NewSource) -> NewSource | None:
    """The document as an erasure left it, if one did: giving it again must not undo that."""
    redacted = as_redacted(prefix, document.source) if is_divisible(document.source) else None
    return document._replace(source=redacted) if redacted else None


def _reread(additions: Additions, document: NewSource) -> None:
    """Add a logged table's new claims and, if it `replaces`, retract those it no longer gives.

    The same table can give other claims, under another key or order of day and month.
    """
    write, source, source_id = additions.write, document.source, document.source.id
    number = live_sources(write.before, [source_id])[source_id].number
    wanted = {draft.id_in(source_id): draft for draft in document.drafts()}
    logged = claims_of(write.before, [number])
    # A cell that someone corrected stays as they left it, for as long as its table does.
    corrected = {claim.corrects for claim in logged}
    known = {
        claim.id
        for claim in logged
        if claim.entry in corrected or not (document.replaces and claim.retraction)
    }
    cited = CitedSource(number, source_id, source)
    additions.add([(draft, cited) for key, draft in wanted.items() if key not in known])
    stale = [it.entry for it in logged if not (it.retraction or it.corrects or it.id in wanted)]
    if stale and document.replaces:
        write.append(RetractionBody(tuple(stale)), REPLACED_BY + source.name)


def _add(
    additions: Additions, document: NewSource, source_id: str, extractor: ExtractorBody | None
) -> tuple[bool, list[int]]:
    """Append a source and its claims. Returns whether it was a duplicate, and the claims' entries.

    Any refusal comes before anything is stored.
    """
    write, source = additions.write, document.source
    existing = live_sources(write.before, [source_id]).get(source_id)
    replaced = _replaced(write.before.local, document, is_live=existing is not None)
    drafts = () if existing else document.drafts()
    additions.set_trust(source.name, document.trust)
    if existing:
        drafts = held = live_claims_of(write.before, [existing.number])
        numbers = [claim.entry for claim in held]
    else:
        body = SourceBody.of(source, _adopt(write, extractor) if extractor else None)
        cited = CitedSource(write.append(body), source_id, source)
        numbers = list(dict.fromkeys(additions.add([(draft, cited) for draft in drafts])))
    earlier = []
    if replaced:
        earlier = claims_of(write.before, [row.number for row in replaced])
        additions.retracted += len(_withdraw(write, replaced, earlier, REPLACED_BY + source.name))
    elif drafts and not existing:
        earlier = last_copy(write.before, source_id)
    additions.notes += undone(write.before, source.name, earlier, drafts)
    return existing is not None, numbers


def _adopt(write: Appender, extractor: ExtractorBody) -> int:
    """The entry that defines the extractor, which is appended unless it is in force."""
    adopted = in_force(write.before.own, ExtractorBody, extractor.name)
    return adopted.number if adopted and adopted.body == extractor else write.append(extractor)


def _replaced(prefix: Prefix, document: NewSource, *, is_live: bool) -> list[SourceRow]:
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


def _withdraw(
    write: Appender, versions: list[SourceRow], logged: Iterable[CitedClaim], reason: str
) -> list[int]:
    """Retract versions of a source with their live claims, of those `logged`; return the claims."""
    sources = [row.number for row in versions]
    claims = [claim.entry for claim in logged if not claim.retraction]
    write.append(RetractionBody(tuple(sorted(sources + claims))), reason)
    return claims


def add_claims(
    write: Appender,
    rows: Iterable[object],
    built_in: BuiltIn,
    defaults: Mapping[str, object] | None = None,
    retention: object = None,
) -> Outcome:
    """Append the claim in each of a caller's rows, and finish the write.

    If `defaults` is given, as it is by `claim_many`, an error names the row at fault.
    """
    additions = Additions(write, built_in, check_class(retention))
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
    duplicate = bool(numbers) and not additions.added
    return Outcome(write.finish(), duplicate, numbers, additions.added, additions=additions)


def _quoted(prefix: Prefix, call: ClaimCall, quote: str) -> tuple[Draft, CitedSource]:
    """A call's draft with its quote's span, and the source that it cites.

    That is the first occurrence in the newest version that has the quote.
    """
    versions = [row for row in live_versions(prefix, call.source) if row.has_text]
    if not versions:
        raise nothing_to_quote(prefix, call.source)
    versions.sort(key=lambda row: (ALWAYS if row.time is None else row.time, row.id), reverse=True)
    for row in versions:
        source = read_source(prefix, row.number).source
        if found := re.search(f"{WORD_EDGE}{re.escape(quote)}{WORD_EDGE}", source.text or ""):
            start = found.start()
            draft = msgspec.structs.replace(call.draft, span=(start, start + len(quote)))
            return draft, CitedSource(row.number, row.id, source)
    raise InputError(f"the quote is not in source {shown(call.source)}; copy whole words exactly")


def nothing_to_quote(prefix: Prefix, name: str) -> NotFoundError:
    """The error for a quote from a source that has no text where the claim would be written."""
    if any(row.has_text for row in versions_seen(prefix, name)):
        return NotFoundError(
            f"source {shown(name)} is outside this ledger's own scope, and a claim goes with its "
            "source; make the claim through the ledger that writes there (see `within`)"
        )
    return NotFoundError(f"source {shown(name)} has no text to quote; ingest it first")


def retract_claim(write: Appender, claim_id: object, reason: str) -> Outcome:
    claim = claim_identified(write.before, claim_id)
    if claim.retraction is None:
        # Two versions that differed only in passages since erased have claims with one id.
        alike = claims_identified(write.before, claim.id)
        live = sorted(each.entry for each in alike if each.retraction is None)
        write.append(RetractionBody(tuple(live)), reason)
    return Outcome(write.finish(), claim.retraction is not None, [claim.entry])


def retract_source(write: Appender, name: object, reason: str) -> Outcome:
    versions = _to_retract(write.before, name)
    logged = claims_of(write.before, [row.number for row in versions])
    claims = _withdraw(write, versions, logged, reason)
    return Outcome(write.finish(), False, claims)


def retract_rule(write: Appender, name: object, rule: str, reason: str) -> Outcome:
    """Retract the claims that one rule made in the live versions of a source, which stay."""
    logged = claims_of(write.before, [row.number for row in _to_retract(write.before, name)])
    made = [claim for claim in logged if claim.made_by == rule]
    if not made:
        rules = Counter(claim.made_by for claim in logged if claim.made_by and not claim.retraction)
        listed = ", ".join(f"{each} ({rules[each]})" for each in sorted(rules))
        remedy = f"its rules are: {listed}" if rules else "none of its live claims has a rule"
        raise NotFoundError(f"rule {shown(rule)} made no claim in source {shown(name)}; {remedy}")
    live = [claim.entry for claim in made if not claim.retraction]
    if live:
        write.append(RetractionBody(tuple(live)), reason)
    return Outcome(write.finish(), not live, live or [claim.entry for claim in made])


def _to_retract(prefix: Prefix, name: object) -> list[SourceRow]:
    name = check_text(name, "the source's name or id")
    if versions := _named_or_identified(section_named(prefix, name), name):
        return versions
    raise NotFoundError(f"there is no live source {shown(name)}; `log` lists the sources")

"""The things that a write can do. Each appends only what the ledger does not already hold."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import msgspec

from claimledger.algebra.calls import Call, read_call
from claimledger.algebra.checks import check_text, shown
from claimledger.algebra.claims import CitedClaim, Draft
from claimledger.algebra.predicates import Predicate
from claimledger.algebra.sources import Source
from claimledger.algebra.time import ALWAYS
from claimledger.errors import InputError, NotFoundError, located
from claimledger.ledger.appender import Appender
from claimledger.ledger.bodies import (
    ClaimBody,
    ExtractorBody,
    PredicateBody,
    RetractionBody,
    SettingsBody,
    SourceBody,
    TrustBody,
)
from claimledger.ledger.claims import (
    claims_numbered,
    claims_starting,
    live_claim_numbers,
    live_claims_of,
)
from claimledger.ledger.definitions import declared_trust, in_force
from claimledger.ledger.prefix import Prefix, batched
from claimledger.ledger.sources import SourceRow, live_sources, live_versions, read_source
from claimledger.results import Write

# Looks up a predicate that is defined on its first use, unless the ledger has defined it.
BuiltIn = Callable[[str], Predicate | None]


class Outcome(NamedTuple):
    """A finished write. `claims` are the entry numbers of the claims that it concerned."""

    after: Prefix
    duplicate: bool
    claims: Sequence[int] = ()
    added: int = 0
    source_id: str | None = None

    def report(self) -> Write:
        claims = tuple(claim.public() for claim in claims_numbered(self.after, self.claims))
        return Write(self.after.position, self.duplicate, claims, self.added, self.source_id)


class Document(NamedTuple):
    """A source to ingest. `drafts` is called only if the source is new."""

    source: Source
    drafts: Callable[[], Sequence[Draft]]
    trust: int | None = None
    replaces: str | bool | None = None


class _Additions:
    """What one write has looked up or appended, so that it does neither twice."""

    def __init__(self, write: Appender, built_in: BuiltIn) -> None:
        self.write = write
        self.built_in = built_in
        self.added = 0
        self._predicates: dict[str, Predicate] = {}
        self._undefined: set[str] = set()
        self._trusts: dict[str, int | None] = {}
        self._parties: dict[tuple[str, str], _Cited] = {}
        self._claims: dict[str, int] = {}

    def predicate(self, name: str) -> Predicate:
        if name not in self._predicates:
            logged = in_force(self.write.before, PredicateBody, name)
            known = logged.body.predicate() if logged else self.built_in(name)
            self._predicates[name] = known or Predicate(name)
            if known and not logged:
                self._undefined.add(name)
        return self._predicates[name]

    def set_trust(self, name: str, trust: int | None) -> None:
        if trust is None:
            return
        if name not in self._trusts:
            self._trusts[name] = declared_trust(self.write.before, name)
        if self._trusts[name] != trust:
            self._trusts[name] = trust
            self.write.append(TrustBody(name, trust))

    def party(self, name: str, origin: str) -> "_Cited":
        """The source with no text that an unquoted claim cites."""
        if (name, origin) not in self._parties:
            source = Source(name, origin=origin)
            row = live_sources(self.write.before, [source.id]).get(source.id)
            number = row.number if row else self.write.append(SourceBody.of(source))
            self._parties[name, origin] = _Cited(number, source.id, None)
        return self._parties[name, origin]

    def add(self, claims: Sequence[tuple[Draft, "_Cited"]]) -> list[int]:
        ids = [draft.id_in(cited.id) for draft, cited in claims]
        self._claims |= live_claim_numbers(self.write.before, ids)
        for claim_id, (draft, cited) in zip(ids, claims, strict=True):
            if claim_id not in self._claims:
                predicate = self.predicate(draft.predicate)
                if predicate.name in self._undefined:
                    self._undefined.remove(predicate.name)
                    self.write.append(PredicateBody.of(predicate))
                body = ClaimBody.of(draft, cited.number, cited.text)
                self._claims[claim_id] = self.write.append(body)
                self.added += 1
        return [self._claims[claim_id] for claim_id in ids]


class _Cited(NamedTuple):
    number: int
    id: str
    text: str | None


def add_document(
    write: Appender, document: Document, extractor: ExtractorBody, built_in: BuiltIn
) -> Outcome:
    """Anything that can refuse the document does so before the first entry is stored."""
    source, source_id = document.source, document.source.id
    existing = live_sources(write.before, [source_id]).get(source_id)
    replaced = _replaced(write.before, document, is_live=existing is not None)
    drafts = () if existing else document.drafts()
    additions = _Additions(write, built_in)
    additions.set_trust(source.name, document.trust)
    if existing:
        numbers = [claim.entry for claim in live_claims_of(write.before, [existing.number])]
    else:
        adopted = in_force(write.before, ExtractorBody, extractor.name)
        rules = adopted.number if adopted and adopted.body == extractor else write.append(extractor)
        cited = _Cited(write.append(SourceBody.of(source, rules)), source_id, source.text)
        numbers = list(dict.fromkeys(additions.add([(draft, cited) for draft in drafts])))
    if replaced:
        _withdraw(write, replaced, f"replaced by {source.name}")
    return Outcome(write.finish(), existing is not None, numbers, additions.added, source_id)


def _replaced(prefix: Prefix, document: Document, *, is_live: bool) -> list[SourceRow]:
    if document.replaces is None or document.replaces is False:
        return []
    target = document.source.name if document.replaces is True else document.replaces
    found = [row for row in _named_or_identified(prefix, target) if row.has_text]
    # Giving a correction again is no error, though what it replaced is gone by then.
    if not found and not is_live and document.replaces is not True:
        raise NotFoundError(f"there is no live source {shown(target)} to replace; check its name")
    return [row for row in found if row.id != document.source.id]


def _named_or_identified(prefix: Prefix, target: object) -> list[SourceRow]:
    target = check_text(target, "the source's name or id")
    ids = [target] if re.fullmatch("[0-9a-f]{32}", target) else []
    return live_versions(prefix, target) or list(live_sources(prefix, ids).values())


def _withdraw(write: Appender, versions: list[SourceRow], reason: str) -> list[int]:
    sources = [row.number for row in versions]
    claims = [claim.entry for claim in live_claims_of(write.before, sources)]
    write.append(RetractionBody(tuple(sorted(sources + claims))), reason)
    return claims


def add_claims(
    write: Appender, rows: Iterable[tuple[str | None, object]], built_in: BuiltIn
) -> Outcome:
    """`rows` pairs each row with the place to name if it is refused."""
    additions = _Additions(write, built_in)
    numbers = []
    for batch in batched(rows, 1000):
        claims = []
        for place, row in batch:
            with located(place):
                call = read_call(row, write.zone, additions.predicate)
                additions.set_trust(call.source, call.trust)
                if call.quote is None:
                    claims.append((call.draft, additions.party(call.source, call.origin)))
                else:
                    claims.append(_quoted(write.before, call, call.quote))
        numbers += additions.add(claims)
    return Outcome(write.finish(), bool(numbers) and not additions.added, numbers, additions.added)


def _quoted(prefix: Prefix, call: Call, quote: str) -> tuple[Draft, _Cited]:
    """Cite the first occurrence in the newest version that has the quote."""
    versions = [row for row in live_versions(prefix, call.source) if row.has_text]
    if not versions:
        raise NotFoundError(f"source {shown(call.source)} has no text to quote; ingest it first")
    versions.sort(key=lambda row: (ALWAYS if row.time is None else row.time, row.id), reverse=True)
    for row in versions:
        text = read_source(prefix, row.number).source.text or ""
        if (start := text.find(quote)) >= 0:
            draft = msgspec.structs.replace(call.draft, span=(start, start + len(quote)))
            return draft, _Cited(row.number, row.id, text)
    raise InputError(f"the quote is not in source {shown(call.source)}; copy it exactly")


def retract_claim(write: Appender, claim_id: object, reason: str) -> Outcome:
    claim = _claim_identified(write.before, claim_id)
    if claim.retraction is None:
        write.append(RetractionBody((claim.entry,)), reason)
    return Outcome(write.finish(), claim.retraction is not None, [claim.entry])


def _claim_identified(prefix: Prefix, claim_id: object) -> CitedClaim:
    digits = check_text(claim_id, "the claim's id").lower()
    if not re.fullmatch("[0-9a-f]{6,32}", digits):
        raise InputError(f"{shown(claim_id)} is no claim id; give its first 6 to 32 hex digits")
    found = claims_starting(prefix, digits)
    if not found:
        raise NotFoundError(f"there is no claim {digits}; `history` lists claims with their ids")
    if len({claim.id for claim in found}) > 1:
        raise InputError(f"several claims start with {digits}; give more of the id")
    return max(found, key=lambda claim: claim.entry)


def retract_source(write: Appender, name: object, reason: str) -> Outcome:
    versions = _named_or_identified(write.before, name)
    if not versions:
        raise NotFoundError(f"there is no live source {shown(name)}; `log` lists the sources")
    claims = _withdraw(write, versions, reason)
    return Outcome(write.finish(), False, claims)


def define_predicate(write: Appender, predicate: Predicate) -> Outcome:
    logged = in_force(write.before, PredicateBody, predicate.name)
    duplicate = logged is not None and logged.body.predicate() == predicate
    if not duplicate:
        write.append(PredicateBody.of(predicate))
    return Outcome(write.finish(), duplicate)


def seal(write: Appender, settings: SettingsBody) -> Outcome:
    if not settings.importing:
        raise InputError("this ledger was not created as importing; there is nothing to seal")
    duplicate = not write.is_importing
    if not duplicate:
        write.append(SettingsBody(settings.zone, importing=False))
    return Outcome(write.finish(), duplicate)

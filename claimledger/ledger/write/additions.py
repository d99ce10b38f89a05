"""Appending claims, with the sources and definitions that they need."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec

from claimledger.algebra.inference.rules import Rules
from claimledger.errors import InputError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import decode_body, encode_body
from claimledger.ledger.log.bodies.definitions import PredicateBody, TrustBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.tables.definitions import declared_trust, logged_predicate, read_predicates
from claimledger.ledger.tables.sources import live_sources
from claimledger.ledger.write.appender import Appender
from claimledger.model.claims import CitedClaim, Draft
from claimledger.model.formats import LATEST
from claimledger.model.predicates import Predicate
from claimledger.model.sources import DEFAULT_TRUST, Source
from claimledger.results import Claim, Note

# Looks up a predicate that is defined on its first use, unless the ledger has defined it.
BuiltIn = Callable[[str], Predicate | None]
# Built-in chains may never have a claim of their own, so each is defined along with its step.
# The built-in packs define these; a test keeps the two in step.
CHAIN_ON = {"owned_by": "beneficial_owner", "parent_organization": "ultimate_parent"}
# A write of more claims than this reads them back to report them.
_MOST_RECALLED = 64


class CitedSource(NamedTuple):
    """A source that a new claim cites, with its entry's number and its id."""

    number: int
    id: str
    source: Source


class Additions:
    """Adds claims in one write. It remembers its look-ups and appends, to do neither twice."""

    def __init__(self, write: Appender, built_in: BuiltIn, retention: str | None = None) -> None:
        self._retention = retention
        self.write = write
        self.built_in = built_in
        self.added = 0
        self.retracted = 0
        self.notes: list[Note] = []
        self._predicates: dict[str, Predicate] = {}
        self._undefined: set[str] = set()
        self._defined: set[str] = set()
        self._trusts: dict[str, int | None] = {}
        self._parties: dict[tuple[str, str], CitedSource] = {}
        self._recent: dict[int, tuple[bytes, ClaimBody, CitedSource]] = {}

    def predicate(self, name: str) -> Predicate:
        """The predicate as logged, or else as built in, or else with the defaults.

        A definition that is only for extracted claims gives way to any that `built_in` has.
        """
        if name not in self._predicates:
            logged = logged_predicate(self.write.before.own, name)
            is_open = logged is None or logged.extracted_only
            known = (self.built_in(name) if is_open else None) or logged
            self._predicates[name] = known or Predicate(name)
            if known != logged:
                self._undefined.add(name)
        return self._predicates[name]

    def set_trust(self, name: str, trust: int | None) -> None:
        """Log the trust in a source, unless it is None or is already in force."""
        if trust is None:
            return
        if name not in self._trusts:
            self._trusts[name] = declared_trust(self.write.before, name)
        if self._trusts[name] != trust:
            self._trusts[name] = trust
            self.write.append(TrustBody(name, trust))

    def party(self, name: str, origin: str) -> CitedSource:
        """Find or append the source, a name with no text, that a claim without a quote cites."""
        if (name, origin) not in self._parties:
            source, source_id = _party(name, origin, self.write.scope)
            if row := live_sources(self.write.before, [source_id]).get(source_id):
                self.write.note_source(row)
            number = row.number if row else self.write.append(SourceBody.of(source))
            self._parties[name, origin] = CitedSource(number, source_id, source)
        return self._parties[name, origin]

    def add(self, claims: Sequence[tuple[Draft, CitedSource]]) -> list[int]:
        """Append those of these claims that are not live yet, and return the entries of all."""
        bodies = [
            ClaimBody.of(draft, cited.number, cited.source, self._retention)
            for draft, cited in claims
        ]
        ids = [body.id_in(cited.id) for body, (_, cited) in zip(bodies, claims, strict=True)]
        # A claim's id has its source's, so one of a new source can only be this write's own.
        is_new = all(cited.number > self.write.before.position for _, cited in claims)
        known = self.write.live_claims(() if is_new and not self.write.has_stored else ids)
        for claim_id, body, (_, cited) in zip(ids, bodies, claims, strict=True):
            if claim_id not in known:
                if body.predicate not in self._defined:
                    self._define(body.predicate)
                known[claim_id] = self.write.append_claim(body, claim_id)
                self.added += 1
                if self.added <= _MOST_RECALLED:
                    self._recent[known[claim_id]] = (claim_id, body, cited)
        return [known[claim_id] for claim_id in ids]

    def recall(self, after: Prefix, numbers: Sequence[int]) -> tuple[Claim, ...] | None:
        """The claims at these entries, if all were added here, and so need not be read back.

        `after` is the log after the write. Their sources must be in the writer's own scope.
        """
        if all(number in self._recent for number in numbers):
            return tuple(self._recalled(after, number) for number in numbers)
        return None

    def _recalled(self, after: Prefix, number: int) -> Claim:
        claim_id, given, (source_entry, source_id, source) = self._recent[number]
        body = decode_body(encode_body(given), ClaimBody, number)  # which orders its qualifiers
        trust, stamp = declared_trust(after, source.name), self.write.stamp
        return CitedClaim(
            **msgspec.structs.asdict(body.draft(LATEST)),
            id=claim_id.hex(),
            citation=body.citation(source.name, source_id, source.scope),
            source_entry=source_entry,
            origin=source.origin,
            trust=DEFAULT_TRUST[source.origin] if trust is None else trust,
            actor=self.write.actor_name,
            entry=number,
            recorded_at=stamp.recorded_at,
            imported=stamp.imported_at is not None,
        ).public()

    def _define(self, name: str) -> None:
        """Log a built-in predicate at its first use, and any built-in chain that uses it."""
        predicate = self.predicate(name)
        self._defined.add(name)
        if name in self._undefined:
            self._undefined.remove(name)
            defined = _without_circular_chain(self.write.before.own, predicate)
            self.write.append(PredicateBody.of(defined, implied=defined.extracted_only))
        if name in CHAIN_ON:
            self._define(CHAIN_ON[name])


@lru_cache(maxsize=256)
def _party(name: str, origin: str, scope: str | None) -> tuple[Source, str]:
    source = Source(name, origin=origin, scope=scope)
    return source, source.id


def _without_circular_chain(prefix: Prefix, predicate: Predicate) -> Predicate:
    """The predicate, with its chain cleared if that would form a cycle with the ledger's rules."""
    if predicate.chain:
        try:
            Rules([*read_predicates(prefix).values(), predicate]).check()
        except InputError:
            return msgspec.structs.replace(predicate, chain=(), share=None, ultimate=False)
    return predicate

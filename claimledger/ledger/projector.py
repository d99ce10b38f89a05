"""From entries to every derived table. Writing, rebuilding and verifying all go through here."""

from collections.abc import Sequence

from sqlalchemy import update

from claimledger.algebra.names import mark_of
from claimledger.algebra.slots import SlotKey
from claimledger.ledger import schema
from claimledger.ledger.bodies import (
    Body,
    ClaimBody,
    Definition,
    PredicateBody,
    RetractionBody,
    SourceBody,
    TrustBody,
)
from claimledger.ledger.claims import index_claims, read_namesakes, slots_by
from claimledger.ledger.definitions import index_definitions
from claimledger.ledger.postings import index_text, unindex_texts
from claimledger.ledger.prefix import AMONG, POSITION, Prefix, batched, ours
from claimledger.ledger.rectangles import refresh_rectangles
from claimledger.ledger.sources import index_sources, live_versions
from claimledger.ledger.tree import extend_tree

_RETRACT = [
    update(table).where(ours(table), table.c.number.in_(AMONG)).values(retracted=POSITION)
    for table in (schema.claims, schema.sources)
]


class Projector:
    """Projects one write: `apply` for each batch of its stored entries, then `finish`."""

    def __init__(self, before: Prefix) -> None:
        self._before = before
        self._prefix = before
        self._touched: set[SlotKey] = set()
        # Names that may now stand for more or fewer entities.
        self._names: set[str] = set()

    def apply(self, bodies: Sequence[Body]) -> None:
        covered = self._prefix.position
        self._prefix = prefix = self._prefix.at(covered + len(bodies))
        extend_tree(prefix, covered)
        logged = list(enumerate(bodies, covered + 1))
        # An entry refers only to earlier ones, so each kind can be indexed in one go.
        found = {n: body.source() for n, body in logged if isinstance(body, SourceBody)}
        index_sources(prefix, list(found.items()))
        self._add_claims([(n, body) for n, body in logged if isinstance(body, ClaimBody)])
        self._define([(n, body) for n, body in logged if isinstance(body, Definition)])
        for number, body in logged:
            if isinstance(body, SourceBody):
                index_text(prefix, number, found[number])
            elif isinstance(body, RetractionBody):
                self._retract(number, body.entries)

    def finish(self) -> None:
        then, now = (read_namesakes(p, self._names) for p in (self._before, self._prefix))
        parted = [name for name in self._names if then[name].entities != now[name].entities]
        self._touched |= slots_by(self._prefix, "subject_key", parted)
        refresh_rectangles(self._prefix, self._touched)

    def _add_claims(self, logged: list[tuple[int, ClaimBody]]) -> None:
        for draft in index_claims(self._prefix, logged):
            key = SlotKey.of(draft)
            self._touched.add(key)
            if any(mark_of(draft.subject)):
                self._names.add(key.subject_key)

    def _define(self, logged: list[tuple[int, Definition]]) -> None:
        index_definitions(self._prefix, logged)
        for _, body in logged:
            if isinstance(body, PredicateBody):
                self._touched |= slots_by(self._before, "predicate", [body.name])
            elif isinstance(body, TrustBody):
                versions = [row.number for row in live_versions(self._before, body.name)]
                self._touched |= slots_by(self._before, "source", versions)

    def _retract(self, number: int, retracted: Sequence[int]) -> None:
        for statement in _RETRACT:
            for batch in batched(retracted, 500):
                self._prefix.at(number).run(statement, among=batch)
        unindex_texts(self._prefix, number, retracted)
        keys = slots_by(self._prefix, "number", retracted)
        self._touched |= keys
        self._names |= {key.subject_key for key in keys}

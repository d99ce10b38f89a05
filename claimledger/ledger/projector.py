"""From entries to every derived table. Writing, rebuilding and verifying all go through here."""

from collections.abc import Iterator, Sequence

from sqlalchemy import update

from claimledger.algebra.names import mark_of
from claimledger.algebra.slots import SlotKey
from claimledger.ledger import schema
from claimledger.ledger.bodies import Body, Definition
from claimledger.ledger.bodies.embeddings import EmbeddingBody
from claimledger.ledger.bodies.feedback import FeedbackBody
from claimledger.ledger.bodies.judgements import JudgementBody, RetractionBody, RulingBody
from claimledger.ledger.bodies.keeping import ErasureBody, HoldBody
from claimledger.ledger.bodies.predicates import PredicateBody
from claimledger.ledger.bodies.receipts import ActionBody, ReceiptBody
from claimledger.ledger.bodies.settings import TrustBody
from claimledger.ledger.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.claims import index_claims, slots_by
from claimledger.ledger.definitions import index_definitions
from claimledger.ledger.erased import index_erasure
from claimledger.ledger.feedback import index_feedback
from claimledger.ledger.index.writing import index_texts
from claimledger.ledger.judgements import index_judgement, judgements_reaching, read_marks
from claimledger.ledger.materialised import refresh
from claimledger.ledger.prefix import AMONG, POSITION, Prefix, batched, indexed, ours
from claimledger.ledger.rulings import index_ruling, slots_ruled
from claimledger.ledger.sources import index_sources, live_versions, sources_numbered
from claimledger.ledger.tree import extend_tree

_RETRACT = [
    update(table).where(scope(table), table.c.number.in_(AMONG)).values(retracted=POSITION)
    for table, scope in (
        (schema.claims, ours),
        (schema.sources, ours),
        (schema.rulings, indexed),
        (schema.holds, ours),
    )
]


class Projector:
    """Projects one write: `apply` for each batch of its stored entries, then `finish`."""

    def __init__(self, before: Prefix) -> None:
        self._before = before
        self._prefix = before
        self._touched: set[SlotKey] = set()
        # Names that may now stand for more or fewer entities.
        self._names: set[str] = set()
        self._judged: set[str] = set()
        self._snapshots: list[int] = []

    def apply(self, bodies: Sequence[Body | None]) -> None:
        """An erased entry is None, and counts as never written."""
        covered = self._prefix.position
        self._prefix = prefix = self._prefix.at(covered + len(bodies))
        extend_tree(prefix, covered)
        logged = list(enumerate(bodies, covered + 1))
        # An entry refers only to earlier ones, so each kind can be indexed in one go.
        found = {n: body.source() for n, body in logged if isinstance(body, SourceBody)}
        index_sources(prefix, list(found.items()))
        index_texts(prefix, found)
        self._add_claims([(n, body) for n, body in logged if isinstance(body, ClaimBody)])
        self._define([(n, body) for n, body in logged if isinstance(body, Definition)])
        for number, body in logged:
            if isinstance(body, SourceBody) and body.snapshot:
                self._snapshots.append(number)
            elif isinstance(body, RetractionBody):
                self._retract(number, body.entries)
            elif isinstance(body, RulingBody):
                self._touched |= index_ruling(prefix, number, body)
            elif isinstance(body, JudgementBody):
                self._judged |= index_judgement(prefix, number, body)
            elif isinstance(body, ReceiptBody):
                prefix.insert(schema.receipts, [{"number": number, "reference": body.reference}])
                self._rely(number, body.claims)
            elif isinstance(body, ActionBody):
                self._rely(number, body.receipts)
            elif isinstance(body, EmbeddingBody):
                row = {"model": body.model, "number": number, "source": body.source}
                prefix.insert(schema.embeddings, [row])
            elif isinstance(body, FeedbackBody):
                index_feedback(prefix, number, body)
            elif isinstance(body, HoldBody):
                prefix.insert(schema.holds, [{"number": number}])
            elif isinstance(body, ErasureBody):
                index_erasure(prefix, number, body)

    def finish(self) -> None:
        prefix = self._prefix
        then, now = (read_marks(each, self._names) for each in (self._before, prefix))
        parted = {name for name in self._names if then.get(name) != now.get(name)}
        _, regrouped = judgements_reaching(prefix, parted | self._judged)
        self._touched |= slots_by(prefix, "subject_key", regrouped)
        if self._judged:
            self._touched |= slots_by(prefix, "value_key", regrouped)
            # A name that has left a set takes its rows with it, though it may have no claim there.
            predicates = {key.predicate for key in self._touched}
            self._touched |= {SlotKey(name, each) for name in regrouped for each in predicates}
        self._touched |= slots_by(prefix, "source", self._preceding_snapshots())
        refresh(prefix, self._touched)

    def _preceding_snapshots(self) -> Iterator[int]:
        """A snapshot can only move the ending of cells that the one before it had."""
        for changed in sources_numbered(self._prefix, self._snapshots).values():
            versions = live_versions(self._prefix, changed.name) if changed.snapshot else []
            days = {row.number: row.time or 0 for row in versions if row.snapshot}
            last = max((day for day in days.values() if day < (changed.time or 0)), default=None)
            yield from (number for number, day in days.items() if day in (last, changed.time))

    def _add_claims(self, logged: list[tuple[int, ClaimBody]]) -> None:
        for draft in index_claims(self._prefix, self._before.position, logged):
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

    def _rely(self, number: int, bases: Sequence[int]) -> None:
        self._prefix.insert(schema.reliances, [{"basis": n, "number": number} for n in bases])

    def _retract(self, number: int, retracted: Sequence[int]) -> None:
        for statement in _RETRACT:
            for batch in batched(retracted, 500):
                self._prefix.at(number).run(statement, among=batch)
        keys = slots_by(self._prefix, "number", retracted)
        self._touched |= keys | slots_ruled(self._prefix, retracted)
        self._snapshots += retracted
        self._names |= {key.subject_key for key in keys}

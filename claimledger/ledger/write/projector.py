"""Updates every derived table from new entries. Writing, rebuilding and verifying all use it.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import select

from claimledger.algebra.holdings import have_same_rules
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, live, ours
from claimledger.ledger.log.bodies import Body, Definition
from claimledger.ledger.log.bodies.definitions import PredicateBody, TrustBody
from claimledger.ledger.log.bodies.records import (
    ActionBody,
    DismissalBody,
    EmbeddingBody,
    ErasureBody,
    FeedbackBody,
    HoldBody,
    JudgementBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.tree import extend_tree
from claimledger.ledger.tables.claim_rows import identify, index_claims
from claimledger.ledger.tables.claims import slots_by, slots_written_since
from claimledger.ledger.tables.definitions import index_definitions, read_predicates
from claimledger.ledger.tables.erased import index_erasure
from claimledger.ledger.tables.feedback import index_feedback
from claimledger.ledger.tables.judgements import (
    index_former_names,
    index_judgement,
    judgements_reaching,
    read_marks,
)
from claimledger.ledger.tables.rulings import index_ruling, slots_ruled
from claimledger.ledger.tables.sources import index_sources, live_versions, sources_numbered
from claimledger.ledger.textindex.writer import index_texts
from claimledger.ledger.write.rectangles import refresh
from claimledger.model.formats import SECOND

# The rows that a retraction may name. Each table has `retracted` as its last column.
_RETRACTABLE = {
    table: select(table).where(condition(table), live(table), table.c.number.in_(AMONG))
    for table, condition in (
        (schema.claims, ours),
        (schema.sources, ours),
        (schema.rulings, indexed),
        (schema.holds, ours),
    )
}
# In a write of more claims than this, it is not worth asking which of their slots are large.
_FEW_CLAIMS = 256


class Projector:
    """Projects one write: `apply` for each batch of its stored entries, then `finish`."""

    def __init__(self, before: Prefix, *, with_texts: bool = True) -> None:
        self._with_texts = with_texts
        self._before = before
        self._prefix = before
        self._touched: set[SlotKey] = set()
        # The entries of the new claims in each slot, while they are few.
        self._grown: dict[SlotKey, list[int]] = {}
        # Names that may now stand for more or fewer entities.
        self._names: set[str] = set()
        self._judged: set[str] = set()
        self._snapshots: list[int] = []

    def apply(self, bodies: Sequence[Body | None], ids: Mapping[int, bytes] | None = None) -> None:
        """Index the next batch of entries, noting the slots that they touch.

        An erased entry is None, and counts as never written. `ids` are those of the claims.
        """
        covered = self._prefix.position
        self._prefix = prefix = self._prefix.at(covered + len(bodies))
        extend_tree(prefix, covered)
        claims, logged = [], []
        for number, body in enumerate(bodies, covered + 1):
            if isinstance(body, ClaimBody):
                claims.append((number, body))
            else:
                logged.append((number, body))
        # An entry refers only to earlier ones, so each kind can be indexed in one go.
        if found := {n: body.source() for n, body in logged if isinstance(body, SourceBody)}:
            index_sources(prefix, list(found.items()))
        self._add_claims(
            claims, ids if ids and len(ids) == len(claims) else identify(prefix, claims)
        )
        self._define([(n, body) for n, body in logged if isinstance(body, Definition)])
        if self._with_texts:  # after the definitions, which have the zone
            index_texts(prefix, found)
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
            elif isinstance(body, DismissalBody):
                self._rely(number, body.sources)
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
        """Refresh the rectangles and conflicts of every slot that the write touched."""
        if self._before.position and self._before.version < SECOND <= self._prefix.version:
            self._adopt_second_format()
        if self._names or self._judged:
            self._regroup()
        if not have_same_rules(self._before.version, self._prefix.version):
            self._touched |= slots_written_since(self._prefix, 0)
        if self._snapshots:
            self._touched |= slots_by(self._prefix, "source", self._preceding_snapshots())
        only_grown = {key: new for key, new in self._grown.items() if key not in self._touched}
        self._touched.update(self._grown)
        refresh(self._prefix, self._touched, only_grown)

    def _adopt_second_format(self) -> None:
        """Mark for refresh what it reads otherwise: names with initials, and tolerances."""
        self._judged |= index_former_names(self._before, self._prefix)
        tolerant = [name for name, it in read_predicates(self._before).items() if it.tolerance]
        self._touched |= slots_by(self._before, "predicate", tolerant)

    def _regroup(self) -> None:
        """Mark for refresh the slots of names that new marks or judgements have split or joined."""
        prefix = self._prefix
        then, now = (read_marks(each, self._names) for each in (self._before, prefix))
        parted = {name for name in self._names if then.get(name) != now.get(name)}
        _, regrouped = judgements_reaching(prefix, parted | self._judged)
        self._touched |= slots_by(prefix, "subject_key", regrouped)
        if self._judged:
            self._touched |= slots_by(prefix, "value_key", regrouped)
            # A name that has left a set takes its rows with it, though it may have no claim there.
            predicates = {predicate for _, predicate in (*self._touched, *self._grown)}
            self._touched |= {SlotKey(name, each) for name in regrouped for each in predicates}

    def _preceding_snapshots(self) -> Iterator[int]:
        """The entry numbers of the snapshots whose claims an added or retracted snapshot can
        affect.

        They are the live ones of its series with the same date, and with the latest earlier date. A
        snapshot can only move the ending of cells that the one before it had.
        """
        for changed in sources_numbered(self._prefix, self._snapshots).values():
            versions = live_versions(self._prefix, changed.name) if changed.snapshot else []
            days = {row.number: row.time or 0 for row in versions if row.snapshot}
            last = max((day for day in days.values() if day < (changed.time or 0)), default=None)
            yield from (number for number, day in days.items() if day in (last, changed.time))

    def _add_claims(self, logged: list[tuple[int, ClaimBody]], ids: Mapping[int, bytes]) -> None:
        added = index_claims(self._prefix, self._before.position, logged, ids)
        self._names.update(added.marked_names)
        if self._prefix.position - self._before.position > _FEW_CLAIMS:
            self._touched.update(added.slots)
            return
        for (number, _), key in zip(logged, added.slots, strict=True):
            self._grown.setdefault(SlotKey(*key), []).append(number)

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
        for table, query in _RETRACTABLE.items():
            rows = self._prefix.at(number - 1).among(query, set(retracted))
            self._prefix.amend(table, [(*row[:-1], None) for row in rows], retracted=number)
        keys = slots_by(self._prefix, "number", retracted)
        self._touched |= keys | slots_ruled(self._prefix, retracted)
        self._snapshots += retracted
        self._names |= {key.subject_key for key in keys}

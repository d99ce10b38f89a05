"""Updates every derived table from new entries. Writing, rebuilding and verifying all use it.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

from sqlalchemy import select

from claimledger.algebra.holdings import have_same_rules
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, live, ours, unsectioned
from claimledger.ledger.log.bodies import Body, Definition
from claimledger.ledger.log.bodies.definitions import PredicateBody, ScopeBody, TrustBody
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
from claimledger.ledger.tables.definitions import (
    index_definitions,
    logged_predicate,
    read_predicates,
)
from claimledger.ledger.tables.erasable import Parts, index_for_erasure
from claimledger.ledger.tables.erased import index_erasure
from claimledger.ledger.tables.feedback import index_feedback
from claimledger.ledger.tables.judgements import (
    index_former_names,
    index_judgement,
    judgements_reaching,
    read_marks,
)
from claimledger.ledger.tables.rulings import index_ruling, slots_ruled
from claimledger.ledger.tables.scopes import index_scope
from claimledger.ledger.tables.sources import index_sources, live_versions, preceding_snapshots
from claimledger.ledger.textindex.writer import index_texts
from claimledger.ledger.write.rectangles import refresh
from claimledger.model.formats import SECOND

# The rows that a retraction may name.
_RETRACTABLE = {
    table: select(*unsectioned(table)).where(
        condition(table), live(table), table.c.number.in_(AMONG)
    )
    for table, condition in (
        (schema.claims, ours),
        (schema.sources, ours),
        (schema.rulings, indexed),
        (schema.holds, ours),
    )
}
# In a write of more claims than this, it is not worth asking which of their slots are large.
FEW_CLAIMS = 256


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
        self._store_nodes: Callable[[], None] = lambda: None

    def apply(
        self,
        bodies: Sequence[Body | None],
        scopes: Mapping[int, int],
        parts: Parts,
        ids: Mapping[int, bytes] | None = None,
    ) -> None:
        """Index the next batch of entries, noting the slots that they touch.

        An erased entry is None, and counts as never written. `scopes` has, by number, the scope of
        each that is not shared, `parts` the parts of each that has any, and `ids` each claim's id.
        """
        covered = self._prefix.position
        if any(scopes.values()):
            self._before, self._prefix = self._before.with_scopes(), self._prefix.with_scopes()
        self._prefix = self._prefix.at(covered + len(bodies))
        self._store_nodes()
        self._store_nodes = extend_tree(self._prefix, covered)
        numbered = enumerate(bodies, covered + 1)
        for scope, run in groupby(numbered, lambda entry: scopes.get(entry[0]) or None):
            self._apply(self._prefix.filing_for(scope), run, parts, ids or {})

    def _apply(
        self,
        prefix: Prefix,
        run: Iterable[tuple[int, Body | None]],
        parts: Parts,
        ids: Mapping[int, bytes],
    ) -> None:
        """Index some entries of one scope, for which `prefix` is filing."""
        claims, logged = [], []
        for number, body in run:
            if isinstance(body, ClaimBody):
                claims.append((number, body))
            else:
                logged.append((number, body))
        # An entry refers only to earlier ones, so each kind can be indexed in one go.
        if found := {n: body.source() for n, body in logged if isinstance(body, SourceBody)}:
            index_sources(prefix, list(found.items()))
        if claims:
            has_ids = all(number in ids for number, _ in claims)
            self._add_claims(prefix, claims, ids if has_ids else identify(prefix, claims))
        if defined := [(n, body) for n, body in logged if isinstance(body, Definition)]:
            self._define(prefix, defined)
        if erasable := [*logged, *(it for it in claims if it[1].retention)]:
            index_for_erasure(prefix, erasable, parts)
        # After the definitions, which have the zone.
        if self._with_texts:
            index_texts(prefix, found)
        for number, body in logged:
            if isinstance(body, SourceBody) and body.snapshot:
                self._snapshots.append(number)
            elif isinstance(body, RetractionBody):
                self._retract(prefix, number, body.entries)
            elif isinstance(body, RulingBody):
                self._touched |= index_ruling(prefix, number, body)
            elif isinstance(body, JudgementBody):
                self._judged |= index_judgement(prefix, number, body)
            elif isinstance(body, ReceiptBody):
                read = (number, body.reference, body.position, body.valid_at)
                prefix.load(schema.receipts, [(prefix.ledger_id, *read)])
                _rely(prefix, number, body.claims)
            elif isinstance(body, ActionBody):
                _rely(prefix, number, body.receipts)
            elif isinstance(body, DismissalBody):
                _rely(prefix, number, body.sources)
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
            earlier = preceding_snapshots(self._prefix, self._snapshots)
            self._touched |= slots_by(self._prefix, "source", earlier)
        if self._touched or self._grown:
            only_grown = {key: new for key, new in self._grown.items() if key not in self._touched}
            self._touched.update(self._grown)
            refresh(self._prefix, self._touched, only_grown)
        self._store_nodes()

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

    def _add_claims(
        self, prefix: Prefix, logged: list[tuple[int, ClaimBody]], ids: Mapping[int, bytes]
    ) -> None:
        added = index_claims(prefix, self._before.position, logged, ids)
        self._names.update(added.marked_names)
        if self._prefix.position - self._before.position > FEW_CLAIMS:
            self._touched.update(added.slots)
            return
        for (number, _), key in zip(logged, added.slots, strict=True):
            self._grown.setdefault(SlotKey(*key), []).append(number)

    def _define(self, prefix: Prefix, logged: list[tuple[int, Definition]]) -> None:
        index_definitions(prefix, [it for it in logged if not isinstance(it[1], ScopeBody)])
        for number, body in logged:
            if isinstance(body, ScopeBody):
                index_scope(prefix, number, body)
            # Each scope logs a built-in predicate again, which changes nothing for the whole.
            elif isinstance(body, PredicateBody):
                if body.predicate() != logged_predicate(self._before, body.name):
                    self._touched |= slots_by(self._before, "predicate", [body.name])
            elif isinstance(body, TrustBody):
                versions = live_versions(self._before.section(prefix.filing[0]), body.name)
                self._touched |= slots_by(self._before, "source", [it.number for it in versions])

    def _retract(self, prefix: Prefix, number: int, retracted: Sequence[int]) -> None:
        for table, query in _RETRACTABLE.items():
            rows = prefix.at(number - 1).among(query, set(retracted))
            # `verify` comes to each long after it was retracted.
            live_rows = [tuple((row._asdict() | {"retracted": None}).values()) for row in rows]
            prefix.amend(table, live_rows, retracted=number)
        keys = slots_by(self._prefix, "number", retracted)
        self._touched |= keys | slots_ruled(self._prefix, retracted)
        self._snapshots += retracted
        self._names |= {key.subject_key for key in keys}


def _rely(prefix: Prefix, number: int, bases: Sequence[int]) -> None:
    prefix.load(schema.reliances, [(prefix.ledger_id, basis, number) for basis in bases])

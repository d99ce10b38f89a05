"""Takes out of the indexes the rows that erased entries gave them.

This decides stored bytes: it must undo just what `write.projector` does.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sqlalchemy import Table, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger_by_index
from claimledger.ledger.db.prepared import Row, delete_rows
from claimledger.ledger.erasure.pieces import Logged
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.log.bodies import Definition, topic_of
from claimledger.ledger.log.bodies.definitions import PredicateBody, ScopeBody, TrustBody
from claimledger.ledger.log.bodies.records import (
    ActionBody,
    DismissalBody,
    EmbeddingBody,
    FeedbackBody,
    HoldBody,
    JudgementBody,
    ReceiptBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.definitions import name_of
from claimledger.ledger.tables.erasable import retention_keys
from claimledger.ledger.tables.traces import keys_of
from claimledger.ledger.tables.variants import variant_row
from claimledger.model.names import name_key

_RULINGS = select(*schema.rulings.primary_key).where(
    in_ledger_by_index(schema.rulings), schema.rulings.c.number.in_(AMONG)
)


def remove_rows(prefix: Prefix, plan: Plan) -> None:
    """Delete every such row, but for those of the text index and the materialised view."""
    keys: dict[Table, list[Row]] = defaultdict(list)
    for entry in plan.whole.values():
        sections = prefix.filing_for(entry.audience).filing
        for table, key in _keys(prefix, entry):
            starts = [(it,) for it in sections] if "section" in table.c else [()]
            keys[table] += [(prefix.ledger_id, *start, *key) for start in starts]
        keys[schema.traces] += _traces(prefix, entry, entry.traces)
    for number, ordinals in plan.cut.items():
        entry = plan.logged[number]
        left = _traces(prefix, entry, entry.traces.keys() - ordinals)
        keys[schema.traces] += _traces(prefix, entry, entry.traces) - left
    for table, rows in keys.items():
        delete_rows(prefix.connection, table, sorted(rows))
    delete_rows(prefix.connection, schema.rulings, list(_unfiled_rulings(prefix, plan)))


def _traces(prefix: Prefix, entry: Logged, ordinals: Iterable[int]) -> set[Row]:
    keys = keys_of(map(entry.traces.__getitem__, ordinals))
    return {(prefix.ledger_id, key, entry.audience, entry.number) for key in keys}


def _keys(prefix: Prefix, entry: Logged) -> Iterator[tuple[Table, Row]]:
    """Each row of an entry, as its table and its key after the ledger and any section."""
    number, body = entry.number, entry.body
    yield from ((schema.retained, (key, number)) for key in retention_keys(body))
    match body:
        case ClaimBody():
            yield schema.claims, (number,)
        case SourceBody():
            yield schema.sources, (number,)
        case ReceiptBody():
            yield schema.receipts, (number,)
            yield from ((schema.reliances, (basis, number)) for basis in body.claims)
        case ActionBody():
            yield from ((schema.reliances, (basis, number)) for basis in body.receipts)
        case DismissalBody():
            yield from ((schema.reliances, (basis, number)) for basis in body.sources)
        case JudgementBody():
            for entity in body.names():
                yield schema.judgements, (name_key(entity.name, entry.header.version), number)
        case EmbeddingBody():
            yield schema.embeddings, (body.model, number)
        case FeedbackBody():
            yield schema.feedback, (number,)
        case HoldBody():
            yield schema.holds, (number,)
        case ScopeBody():
            yield schema.scopes, (number,)
        case TrustBody():
            yield schema.trusts, (body.name, number)
        case _ if isinstance(body, Definition):
            yield schema.definitions, (topic_of(type(body)), name_of(body), number)
            if isinstance(body, PredicateBody):
                yield schema.variants, variant_row(prefix, number, body)[1:]


def _unfiled_rulings(prefix: Prefix, plan: Plan) -> Iterator[Row]:
    """The keys of the rulings that go, and of any other under a slot where it has no claim left."""
    slots = {
        number: set() if number in plan.whole else slots_by(prefix, "number", entry.body.claims)
        for number, entry in plan.logged.items()
        if isinstance(entry.body, RulingBody)
    }
    for row in prefix.among(_RULINGS, slots):
        if SlotKey(row.subject_key, row.predicate) not in slots[row.number]:
            yield tuple(row)

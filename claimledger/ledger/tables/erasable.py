"""Fills the three indexes by which erasure and expiry find their way.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from sqlalchemy import bindparam, func, select

from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, Prefix, batched, ours
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import PredicateBody, RetentionBody
from claimledger.ledger.log.bodies.records import ActionBody, ErasureBody, ReceiptBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import PackedParts, read_entries
from claimledger.ledger.tables.definitions import in_force
from claimledger.ledger.tables.traces import keys_of, traces_in
from claimledger.ledger.tables.variants import variant_row
from claimledger.model.checks import check_text

# By entry, the texts of its parts. One that has been erased is None.
Parts = Mapping[int, Sequence[str | None]]
LONGEST_CLASS = 100
# What a retention class can cover, each as a message calls one of them.
KINDS = {
    "source": "a source",
    "table": "a table",
    "claim": "a claim",
    "receipt": "a receipt",
    "action": "an action",
}
# Beside the names of classes, `retained` has keys of our own, which start with a line feed.
_DEFERRING = "\ndeferring"
_RELYING = Prepared(
    select(*schema.reliances.c["basis", "number"]).where(
        ours(schema.reliances), schema.reliances.c.basis.in_(AMONG)
    )
)
_UNDER = Prepared(
    select(*schema.retained.c["retention", "number"]).where(
        ours(schema.retained), schema.retained.c.retention.in_(AMONG)
    )
)
_NEXT_KEY = Prepared(
    select(schema.retained.c.retention)
    .where(ours(schema.retained), schema.retained.c.retention > bindparam("after"))
    .where(func.substr(schema.retained.c.retention, 1, 1) != bindparam("ours"))
    .order_by(schema.retained.c.retention)
    .limit(1)
)


def index_for_erasure(
    prefix: Prefix, logged: Sequence[tuple[int, Body | None]], parts: Parts
) -> None:
    """Index some entries of the scope for which `prefix` is filing.

    A claim need be given only if it names a class.
    """
    audience, variants, retained = prefix.filing[0], [], []
    traces: list[Row] = []
    for number, body in logged:
        if isinstance(texts := parts.get(number, ()), PackedParts):
            keys = texts.traces
        else:
            keys = keys_of(traces_in(body, texts, audience).values())
        traces += [(prefix.ledger_id, key, audience, number) for key in keys]
        if isinstance(body, PredicateBody):
            variants.append(variant_row(prefix, number, body))
        retained += [(prefix.ledger_id, key, number) for key in retention_keys(body)]
    prefix.load(schema.traces, sorted(traces))
    prefix.load(schema.variants, variants)
    prefix.load(schema.retained, retained)


def is_table(body: Body | None) -> bool:
    """Whether an entry is an imported table: a text that is no episode, and that no rule read."""
    if not isinstance(body, SourceBody):
        return False
    return body.text is not None and body.extractor is None and body.kind == "fact"


def kind_in_classes(body: Body | None) -> str | None:
    """Which of `KINDS` an entry is, if any. The name that a plain claim cites is none."""
    match body:
        case SourceBody() if body.text is not None:
            return "table" if is_table(body) else "source"
        case ClaimBody():
            return "claim"
        case ReceiptBody():
            return "receipt"
        case ActionBody():
            return "action"
    return None


def check_class(name: object) -> str | None:
    """The name of a class that a caller gave as `retention`, if any."""
    return None if name is None else check_text(name, "retention", limit=LONGEST_CLASS)


def unclassed(kind: str) -> str:
    """The key of the entries of a kind that name no class. For claims, that of their sources."""
    return f"\n{kind}"


def retention_keys(body: Body | None) -> Iterator[str]:
    """An entry's keys in `retained`. Receipts and claims are many, and other tables find them."""
    name, kind = getattr(body, "retention", None), kind_in_classes(body)
    if name:
        if len(name) <= LONGEST_CLASS:  # a longer one names no class, and would not fit a key
            yield name
    elif kind in ("source", "table", "action") or isinstance(body, SourceBody):
        yield unclassed(kind or "claim")
    elif isinstance(body, ErasureBody):
        yield from [_DEFERRING] if body.deferred else ()
        yield from map(_deferred, sorted({number for number, _ in body.deferred}))
        yield from map(_settled, sorted(set(body.settles)))


def undefined_classes(prefix: Prefix) -> Iterator[str]:
    """The names that entries give as their class, and that no class has."""
    # This comes after our own keys by code point, but a collation may pass over their line feed.
    name = "\v"
    while rows := prefix.fetch(_NEXT_KEY, after=name, ours="\n"):
        [(name,)] = rows
        if not in_force(prefix, RetentionBody, name):
            yield name


def _deferred(entry: int) -> str:
    return f"\ndeferred {entry}"


def _settled(erasure: int) -> str:
    return f"\nsettled {erasure}"


def is_deferred(prefix: Prefix, entry: int) -> bool:
    """Whether an erasure took something that this entry repeats, and had to leave the entry."""
    return bool(prefix.fetch_among(_UNDER, [_deferred(entry)]))


def unsettled(prefix: Prefix) -> set[int]:
    """The erasures that deferred parts, some of which may still be there."""
    found = {_settled(number): number for _, number in prefix.fetch_among(_UNDER, [_DEFERRING])}
    return set(found.values()) - {found[key] for key, _ in prefix.fetch_among(_UNDER, found)}


def actions_relying(prefix: Prefix, receipts: Collection[int]) -> list[Row]:
    """Each of these receipts with each action that relied on it."""
    return prefix.fetch_among(_RELYING, receipts)


def index_first_format(prefix: Prefix) -> None:
    """Index a whole ledger that was written before these tables, and so before scopes."""
    others = (entry for entry in read_entries(prefix) if entry.header.kind != "claim")
    for batch in batched(others, 500):
        parts = {it.header.number: [part.text for part in it.parts] for it in batch}
        index_for_erasure(prefix, [(it.header.number, it.decoded()) for it in batch], parts)

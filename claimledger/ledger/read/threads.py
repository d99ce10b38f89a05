"""Queries for a conversation: its logged turns, and the erased sources that may have been turns."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, select

from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, indexed, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, entries, erased
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import ErasureBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.passages import decode_sources

_BODIES = Prepared(
    select(*entries.c["number", "body", "recorded_at"]).where(
        ours(entries), entries.c.number.in_(AMONG)
    )
)
_CORRECTED = Prepared(
    select(claims.c.source).where(
        indexed(claims), claims.c.source.in_(AMONG), claims.c.retracted <= POSITION
    )
)
_ERASED = select(
    erased.c.number, lookup(entries.c.recorded_at, entries, erased.c.number).label("recorded_at")
).where(ours(erased), erased.c.kind == "source")
_ERASED_AFTER = _ERASED.where(erased.c.number > bindparam("entry"))
_ERASED_BEFORE = (
    _ERASED.where(erased.c.number < bindparam("entry"))
    .order_by(erased.c.number.desc())
    .limit(bindparam("most"))
)
_LATER = (ours(entries), entries.c.number > bindparam("entry"), entries.c.number <= POSITION)
_ERASURES = select(*entries.c["number", "body"]).where(*_LATER, entries.c.kind == "erasure")
_LAST_SOURCE_OR_ERASURE = (
    select(entries.c.kind)
    .where(*_LATER, entries.c.kind.in_(["source", "erasure"]))
    .order_by(entries.c.number.desc())
    .limit(1)
)


class RecordedSource(NamedTuple):
    body: SourceBody
    recorded_at: int


class ErasedSource(NamedTuple):
    """All that the log still shows of a source that was erased."""

    entry: int
    recorded_at: int


def source_bodies(prefix: Prefix, numbers: Iterable[int]) -> dict[int, RecordedSource]:
    """By entry, the body of each of these sources and when it was recorded."""
    rows = prefix.fetch_among(_BODIES, list(numbers))
    bodies = decode_sources(prefix, rows)
    return {number: RecordedSource(bodies[number], recorded_at) for number, _, recorded_at in rows}


def with_retracted_claims(prefix: Prefix, sources: Collection[int]) -> set[int]:
    """The entry numbers, among `sources`, of those that have had a claim retracted."""
    return {source for (source,) in prefix.fetch_among(_CORRECTED, sources)}


def erased_sources(prefix: Prefix, entry: int, most_before: int) -> list[ErasedSource]:
    """The erased sources after `entry`, and up to `most_before` before it, in order of entry."""
    before = prefix.run(_ERASED_BEFORE, entry=entry, most=most_before).all()
    after = prefix.run(_ERASED_AFTER, entry=entry).all()
    return sorted(ErasedSource(row.number, row.recorded_at) for row in (*before, *after))


def erased_after(prefix: Prefix, entry: int) -> set[int]:
    """The numbers of the entries that were blanked by erasures logged after `entry`."""
    rows = prefix.run(_ERASURES, entry=entry).all()
    return {it for row in rows for it in decode_body(row.body, ErasureBody, row.number).entries}


def has_just_erased(prefix: Prefix) -> bool:
    """Whether there has been an erasure, and no source since."""
    return prefix.run(_LAST_SOURCE_OR_ERASURE, entry=0).scalar() == "erasure"

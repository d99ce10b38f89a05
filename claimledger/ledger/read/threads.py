"""Queries for a conversation: its logged turns, and the erased sources that may have been turns."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, indexed, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, entries, erased, sources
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
_OF_SOURCES = (ours(erased), erased.c.kind == "source")
_TAKEN_AFTER = select(erased.c.number).where(*_OF_SOURCES, erased.c.erasure > bindparam("entry"))
_LAST_ERASURE = select(func.max(erased.c.erasure)).where(*_OF_SOURCES)
_LAST_SOURCE = select(func.max(sources.c.number)).where(ours(sources))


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


def with_retracted_claims(prefix: Prefix, numbers: Collection[int]) -> set[int]:
    """The entry numbers, among these sources, of those that have had a claim retracted."""
    return {source for (source,) in prefix.fetch_among(_CORRECTED, numbers)}


def erased_sources(prefix: Prefix, entry: int, most_before: int) -> list[ErasedSource]:
    """The erased sources after `entry`, and up to `most_before` before it, in order of entry."""
    before = prefix.run(_ERASED_BEFORE, entry=entry, most=most_before).all()
    after = prefix.run(_ERASED_AFTER, entry=entry).all()
    return sorted(ErasedSource(row.number, row.recorded_at) for row in (*before, *after))


def erased_after(prefix: Prefix, entry: int) -> set[int]:
    """The numbers of the sources that were blanked by erasures logged after `entry`."""
    return set(prefix.run(_TAKEN_AFTER, entry=entry).scalars())


def has_just_erased(prefix: Prefix) -> bool:
    """Whether a source has been erased, and none logged since."""
    erasure, source = (prefix.run(query).scalar() or 0 for query in (_LAST_ERASURE, _LAST_SOURCE))
    return erasure > source

"""Queries for a conversation: its logged turns, and the erased sources that may have been turns."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, func, select, union_all

from claimledger.ledger.db.prefix import (
    AMONG,
    POSITION,
    Prefix,
    indexed,
    lookup,
    ours,
    written,
)
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import claims, entries, erased, sources
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.passages import ask_parts, decode_sources
from claimledger.ledger.read.sources import has_name_in_range, name_range

# To pass over so many of other threads' sources costs less than to look for a thread by its name.
_FEW_ENTRIES = 100

_ENTRY = bindparam("entry", type_=BigInteger)
_TEXTS = select(
    sources.c.number,
    lookup(entries.c.leaf, entries, sources.c.number),
    lookup(entries.c.recorded_at, entries, sources.c.number),
    *sources.c["id", "name", "time"],
).where(written(sources), sources.c.has_text)
_BY_ENTRY = Prepared(
    lambda dialect: _TEXTS.where(ours(sources), sources.c.number >= _ENTRY).where(
        has_name_in_range(sources.c.name + "", dialect)
    )
)
_BY_NAME = Prepared(
    lambda dialect: _TEXTS.where(indexed(sources), sources.c.number + 0 >= _ENTRY).where(
        has_name_in_range(sources.c.name, dialect)
    )
)
_BODIES = Prepared(
    select(*entries.c["number", "body", "recorded_at"]).where(
        ours(entries), entries.c.number.in_(AMONG)
    )
)
_CORRECTED = Prepared(
    union_all(
        *(
            select(source).where(seen(table), source.in_(AMONG), table.c.retracted <= POSITION)
            for table, source, seen in (
                (sources, sources.c.number, ours),
                (claims, claims.c.source, indexed),
            )
        )
    )
)
_ERASED = select(
    erased.c.number, lookup(entries.c.recorded_at, entries, erased.c.number).label("recorded_at")
).where(ours(erased), erased.c.kind == "source")
_ERASED_BEFORE = (
    _ERASED.where(erased.c.number < _ENTRY)
    .order_by(erased.c.number.desc())
    .limit(bindparam("most", type_=BigInteger))
)
_ERASED_AROUND = Prepared(
    union_all(_ERASED_BEFORE.subquery().select(), _ERASED.where(erased.c.number > _ENTRY))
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


def sources_of_thread(prefix: Prefix, thread: str, since: int, length: int) -> list[Row]:
    """The texts that are named for a thread, from entry `since` on.

    A row has the entry, its leaf, when it was recorded, and the source's id, name and time.
    `length` is about how many the thread has before `since`, by which the quicker way is chosen.
    """
    is_near = prefix.is_restricted or prefix.position - since < length + _FEW_ENTRIES
    query = _BY_ENTRY if is_near else _BY_NAME
    return sorted(prefix.fetch(query, entry=since, **name_range(f"{thread}#")))


def source_bodies(prefix: Prefix, numbers: Collection[int]) -> dict[int, RecordedSource]:
    """By entry, the body of each of these sources and when it was recorded."""
    asked, parts = prefix.ask_among(_BODIES, numbers), ask_parts(prefix, numbers)
    rows = asked()
    bodies = decode_sources(prefix, rows, parts)
    return {number: RecordedSource(bodies[number], recorded_at) for number, _, recorded_at in rows}


def corrected_among(prefix: Prefix, numbers: Collection[int]) -> set[int]:
    """Those of these sources that have been retracted, or have had a claim retracted."""
    if not prefix.may_have("retraction"):
        return set()
    return {source for (source,) in prefix.fetch_among(_CORRECTED, numbers)}


def erased_sources(prefix: Prefix, entry: int, most_before: int) -> list[ErasedSource]:
    """The erased sources after `entry`, and up to `most_before` before it, in order of entry."""
    if not prefix.may_have("erasure"):
        return []
    rows = prefix.fetch(_ERASED_AROUND, entry=entry, most=most_before)
    return sorted(map(ErasedSource._make, rows))


def erased_after(prefix: Prefix, entry: int) -> set[int]:
    """The numbers of the sources that were blanked by erasures logged after `entry`."""
    return set(prefix.run(_TAKEN_AFTER, entry=entry).scalars())


def has_just_erased(prefix: Prefix) -> bool:
    """Whether a source has been erased, and none logged since."""
    erasure, source = (prefix.run(query).scalar() or 0 for query in (_LAST_ERASURE, _LAST_SOURCE))
    return erasure > source

"""What was written after a position, and which receipts asked about it or showed it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Select, Table, bindparam, func, select, text

from claimledger.ledger.db.prefix import (
    AMONG,
    POSITION,
    Prefix,
    beside,
    indexed,
    lookup,
    ours,
    written,
)
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import (
    MARKED,
    claims,
    entries,
    receipts,
    reliances,
    sources,
    traces,
    trusts,
)
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import ActionBody
from claimledger.ledger.tables.sources import sources_numbered
from claimledger.ledger.tables.traces import Trace


class PastRead(NamedTuple):
    """A receipt's number, with the position, valid time and scope that it was read at."""

    receipt: int
    position: int
    valid_at: int
    scope: int | None


class Link(NamedTuple):
    """That some claim, live or not, gave a subject a value. Both are keys."""

    subject: str
    predicate: str
    value: str


_AFTER = bindparam("after", type_=BigInteger)


def _with_reads(table: Table, key: str, *conditions: Any) -> Prepared:
    def build(dialect: str) -> Select[Any]:
        joined, read = beside(table, receipts, table.c.number, dialect)
        columns = (table.c[key], *read.c["number", "position", "valid_at"])
        scope = lookup(entries.c.scope, entries, table.c.number)
        wanted = (ours(table), written(table), table.c[key].in_(AMONG), *conditions)
        return select(*columns, scope).select_from(joined).where(*wanted)

    return Prepared(build)


def _after(table: Table) -> Select[Any]:
    is_new = (table.c.number > _AFTER, table.c.number <= POSITION)
    return select(table.c.number).where(ours(table), *is_new).order_by(table.c.number)


_SHOWING = _with_reads(reliances, "basis")
_TRACED = _with_reads(traces, "key")
_TRACED_IN = _with_reads(traces, "key", traces.c.audience == bindparam("audience"))
_ANY_TRACED = Prepared(
    select(traces.c.number).where(ours(traces), traces.c.key == bindparam("key")).limit(1)
)
_EARLIEST = Prepared(select(func.min(receipts.c.position)).where(indexed(receipts)))
_BELATED = Prepared(_after(receipts).where(receipts.c.position < _AFTER))
_NEW_CLAIMS = Prepared(
    _after(claims).add_columns(
        lookup(entries.c.scope, entries, claims.c.number),
        *claims.c["subject_key", "predicate", "subject_id", "subject_sex"],
    )
)
_NEW_ACTIONS = Prepared(
    _after(entries)
    .add_columns(entries.c.body)
    .where(entries.c.kind == "action", entries.c.body.is_not(None))
)
_NEW_SOURCES = Prepared(_after(sources))
_LASTING_MARKS = Prepared(
    select(*claims.c["subject_key", "subject_id", "subject_sex"])
    .where(indexed(claims), text(MARKED), claims.c.subject_key.in_(AMONG))
    .where(claims.c.number + 0 <= _AFTER, claims.c.retracted.is_(None))
    .distinct()
)
_TRUSTED = Prepared(
    select(func.max(trusts.c.number)).where(
        ours(trusts), written(trusts), trusts.c.source == bindparam("name")
    )
)
_LINKS = {
    end: Prepared(
        select(*claims.c["subject_key", "predicate", "value_key"])
        .where(indexed(claims), written(claims), claims.c[end].in_(AMONG))
        .distinct()
    )
    for end in ("subject_key", "value_key")
}


def earliest_read(prefix: Prefix) -> int:
    """The earliest position at which any receipt was read, or else the prefix's own."""
    # By section, since only then is it one look at the index.
    found = (prefix.section(it).fetch(_EARLIEST)[0][0] for it in prefix.sections)
    return min([prefix.position, *(position for position in found if position is not None)])


def belated_reads(prefix: Prefix, after: int) -> list[int]:
    """The receipts that were logged after a position, of reads that were made before it."""
    return [number for (number,) in prefix.fetch(_BELATED, after=after)]


def newly_relied_on(prefix: Prefix, after: int) -> set[int]:
    """The receipts up to a position on which an action after it has relied."""
    actions = (
        decode_body(body, ActionBody, n) for n, body in prefix.fetch(_NEW_ACTIONS, after=after)
    )
    return {number for action in actions for number in action.receipts if number <= after}


def reads_showing(prefix: Prefix, entries: Collection[int]) -> Iterator[tuple[int, PastRead]]:
    """Each of these claims' entries, with each read that showed it."""
    return _reads(prefix.fetch_among(_SHOWING, entries))


def reads_traced(prefix: Prefix, wanted: Iterable[Trace]) -> Iterator[tuple[Trace, PastRead]]:
    """Each of these traces, with each read whose receipt has it."""
    by_key = {trace.key: trace for trace in wanted}
    if prefix.is_restricted:
        found = (prefix.fetch_among(_TRACED_IN, by_key, audience=it) for it in prefix.sections)
        rows = [row for each in found for row in each]
    else:
        rows = prefix.fetch_among(_TRACED, by_key)
    return ((by_key[key], read) for key, read in _reads(rows))


def is_traced(prefix: Prefix, trace: Trace) -> bool:
    """Whether any entry, seen or not, may have this trace."""
    return bool(prefix.fetch(_ANY_TRACED, key=trace.key))


def new_claims(prefix: Prefix, after: int) -> list[tuple[int, int | None, str, str, str, str]]:
    """The entry, scope, subject's key, predicate, and subject's id and sex of each later claim."""
    return prefix.fetch(_NEW_CLAIMS, after=after)


def new_sources(prefix: Prefix, after: int) -> list[int]:
    return [number for (number,) in prefix.fetch(_NEW_SOURCES, after=after)]


def lasting_marks(prefix: Prefix, names: Collection[str], after: int) -> set[tuple[str, ...]]:
    """Each key, id and sex that these names have had without a break since a position."""
    return set(map(tuple, prefix.fetch_among(_LASTING_MARKS, names, after=after)))


def trust_entry(prefix: Prefix, source: int) -> int:
    """The entry that last set the trust in the source at this entry. There must be one."""
    row = sources_numbered(prefix, [source])[source]
    [(number,)] = prefix.section(row.home).fetch(_TRUSTED, name=row.name)
    return int(number)


def links_from(prefix: Prefix, subjects: Collection[str]) -> list[Link]:
    return list(map(Link._make, prefix.fetch_among(_LINKS["subject_key"], subjects)))


def links_to(prefix: Prefix, values: Collection[str]) -> list[Link]:
    return list(map(Link._make, prefix.fetch_among(_LINKS["value_key"], values)))


def _reads(rows: Iterable[Any]) -> Iterator[tuple[int, PastRead]]:
    return ((key, PastRead(*read)) for key, *read in rows if read[0] is not None)

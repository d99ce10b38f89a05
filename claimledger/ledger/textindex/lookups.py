"""The queries that a search makes outside the text index: on claims, sources and trust."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, live, lookup, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, entries, sources
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.passages import decode_sources
from claimledger.ledger.tables.definitions import SOURCE_TRUST


class Credentials(NamedTuple):
    """A source's id, its trust and whether it was imported, which its body does not hold."""

    id: str
    trust: int
    imported: bool


_NEWEST = func.max(claims.c.number)
_SLOTS = (
    select(claims.c.subject_key, claims.c.predicate, _NEWEST)
    .where(live(claims))
    .group_by(claims.c.subject_key, claims.c.predicate)
    .order_by(_NEWEST.desc())
    .limit(bindparam("most"))
)
_SLOTS_BY = {
    column: _SLOTS.where(indexed(claims), claims.c[column].in_(AMONG))
    for column in ("subject_key", "value_key")
} | {"predicate": _SLOTS.where(ours(claims), claims.c.predicate.in_(AMONG))}
_UNDER = claims.c.predicate.in_(bindparam("predicates", expanding=True))
_IMPORTED_AT = lookup(entries.c.imported_at, entries, sources.c.number)
_CREDENTIALS = Prepared(
    select(sources.c.number, sources.c.id, SOURCE_TRUST, _IMPORTED_AT).where(
        ours(sources), sources.c.number.in_(AMONG)
    )
)
_BODIES = Prepared(
    select(entries.c.number, entries.c.body).where(ours(entries), entries.c.number.in_(AMONG))
)
_NAMED = select(sources.c.number).where(indexed(sources), sources.c.name.in_(AMONG))
_DISTRUSTED = select(sources.c.number).where(
    ours(sources), written(sources), bindparam("trust") > SOURCE_TRUST
)
_PARTY = select(sources.c.number).where(ours(sources), written(sources), ~sources.c.has_text)


def newest_slots(
    prefix: Prefix, column: str, values: Iterable[str], most: int, under: Collection[str] = ()
) -> list[SlotKey]:
    """Up to `most` slots with a live claim that has one of `values` in `column`, newest first.

    If `under` is given, only the slots of those predicates count.
    """
    query, given = _SLOTS_BY[column], {}
    if under:
        query, given = query.where(_UNDER), {"predicates": sorted(under)}
    rows = prefix.among(query, sorted(values), most=most, **given)
    return [SlotKey(*row[:2]) for row in sorted(rows, key=lambda row: -row[2])[:most]]


def read_bodies(prefix: Prefix, numbers: Iterable[int]) -> dict[int, SourceBody]:
    """The bodies of the sources at these entries, but for those that have been erased."""
    return decode_sources(prefix, prefix.fetch_among(_BODIES, list(numbers)))


def credentials_of(prefix: Prefix, numbers: Iterable[int]) -> dict[int, Credentials]:
    rows = prefix.fetch_among(_CREDENTIALS, list(numbers))
    return {n: Credentials(raw.hex(), trust, at is not None) for n, raw, trust, at in rows}


def sources_named(prefix: Prefix, names: Iterable[str]) -> list[int]:
    return [number for (number,) in prefix.among(_NAMED, names)]


def sources_below(prefix: Prefix, trust: int) -> list[int]:
    """The entries of the sources that are trusted less than this."""
    return list(prefix.run(_DISTRUSTED, trust=trust).scalars())


def has_parties(prefix: Prefix) -> bool:
    """Whether any source is only a name, with no text. If so, searching texts may miss claims."""
    return prefix.run(_PARTY.limit(1)).first() is not None

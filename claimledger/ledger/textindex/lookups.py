"""The queries that a search makes outside the text index: on claims, sources and trust."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, compress
from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, exists, func, literal_column, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import (
    AMONG,
    POSITION,
    Prefix,
    in_ledger_by_index,
    indexed,
    live,
    lookup,
    ours,
    written,
)
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, entries, sources
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.passages import ask_parts, decode_sources
from claimledger.ledger.tables.claims import claims_numbered, claims_of, known_names
from claimledger.ledger.tables.definitions import SOURCE_TRUST
from claimledger.ledger.textindex.memo import CLAIMS, PREDICATE, SOURCES, SUBJECT, VALUE, Memo
from claimledger.ledger.textindex.terms import PASSAGE_LENGTH
from claimledger.model.claims import CitedClaim
from claimledger.model.names import HONORIFICS


class Credentials(NamedTuple):
    """A source's id, its trust and whether it was imported, which its body does not hold."""

    id: str
    trust: int
    imported: bool


class Details(NamedTuple):
    """A source's `Credentials`, name and claims, and whether its scope has another of that name."""

    id: str
    trust: int
    imported: bool
    name: str
    claims: tuple[CitedClaim, ...]
    has_versions: bool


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
_PREPARED_SLOTS_BY = {column: Prepared(query) for column, query in _SLOTS_BY.items()}
# The index of slots has all that this asks.
_SLOTS_GAINING = Prepared(
    select(claims.c.subject_key, claims.c.predicate).where(
        indexed(claims),
        written(claims),
        claims.c.subject_key.in_(AMONG),
        claims.c.number + literal_column("0") > bindparam("after", type_=BigInteger),
    )
)
_TOPICS = {"subject_key": SUBJECT, "value_key": VALUE, "predicate": PREDICATE}
_FEW_CLAIMS = 500
_NAMES = Prepared(
    select(*claims.c["subject_key", "value_key", "retracted"])
    .where(ours(claims), claims.c.number <= POSITION)
    .limit(bindparam("most", type_=BigInteger))
)
_UNDER = claims.c.predicate.in_(bindparam("predicates", expanding=True))
_IMPORTED_AT = lookup(entries.c.imported_at, entries, sources.c.number)
_CREDENTIALS_OF = select(sources.c.number, sources.c.id, SOURCE_TRUST, _IMPORTED_AT).where(
    ours(sources), sources.c.number.in_(AMONG)
)
_CREDENTIALS = Prepared(_CREDENTIALS_OF)
_OTHER = sources.alias()
_DETAILS = Prepared(
    _CREDENTIALS_OF.add_columns(
        sources.c.name,
        exists().where(indexed(claims), claims.c.source == sources.c.number),
        exists().where(
            in_ledger_by_index(_OTHER),
            _OTHER.c.section == sources.c.home,
            _OTHER.c.name == sources.c.name,
            _OTHER.c.number != sources.c.number,
        ),
    )
)
_BODIES = Prepared(
    select(entries.c.number, entries.c.body).where(ours(entries), entries.c.number.in_(AMONG))
)
_NAMED = Prepared(
    select(*sources.c["name", "number"]).where(indexed(sources), sources.c.name.in_(AMONG))
)
_DISTRUSTED = select(sources.c.number).where(
    ours(sources), written(sources), bindparam("trust") > SOURCE_TRUST
)
_PARTY = select(sources.c.number).where(ours(sources), written(sources), ~sources.c.has_text)


def newest_slots(
    memo: Memo, column: str, values: Iterable[str], most: int, under: Collection[str] = ()
) -> tuple[SlotKey, ...]:
    """Up to `most` slots with a live claim that has one of `values` in `column`, newest first.

    If `under` is given, only the slots of those predicates count.
    """
    wanted = tuple(sorted(values))
    topics = [(_TOPICS[column], value) for value in wanted]
    # Rounded up, so that searches with different limits share what is kept.
    read = 1 << (most - 1).bit_length()
    found = memo.one(_newest_slots, column, wanted, read, (), on=topics, size=len)
    if under and len(found) == read:  # there may be older ones
        found = memo.one(_newest_slots, column, wanted, read, frozenset(under), on=topics, size=len)
    return (tuple(key for key in found if key.predicate in under) if under else found)[:most]


def _newest_slots(
    memo: Memo, column: str, values: tuple[str, ...], most: int, under: Collection[str]
) -> tuple[SlotKey, ...]:
    if under:
        query = _SLOTS_BY[column].where(_UNDER)
        rows = memo.prefix.among(query, values, most=most, predicates=sorted(under))
    else:
        rows = memo.prefix.fetch_among(_PREPARED_SLOTS_BY[column], values, most=most)
    return tuple(SlotKey(*row[:2]) for row in sorted(rows, key=lambda row: -row[2])[:most])


def slots_gaining(prefix: Prefix, subject_keys: Collection[str], after: int) -> set[SlotKey]:
    """The slots of these subjects that have a claim written after a position."""
    return set(map(SlotKey._make, prefix.fetch_among(_SLOTS_GAINING, subject_keys, after=after)))


def names_among(memo: Memo, keys: Collection[str]) -> set[str]:
    """As `claims.known_names`. The names of a few claims are kept, which spares the queries."""
    few = memo.one(_few_names, on=[CLAIMS], size=lambda it: len(it or ()))
    # A name with an honorific may be known by its former key.
    if few is None or any(key.partition(" ")[0] in HONORIFICS for key in keys):
        return known_names(memo.prefix, keys)
    return few.intersection(keys)


def _few_names(memo: Memo) -> set[str] | None:
    rows = memo.prefix.fetch(_NAMES, most=_FEW_CLAIMS)
    is_live = (gone is None or gone > memo.prefix.position for _, _, gone in rows)
    names = {name for row in compress(rows, is_live) for name in row[:2]}
    return names if len(rows) < _FEW_CLAIMS else None


def read_bodies(prefix: Prefix, numbers: Iterable[int]) -> dict[int, SourceBody]:
    """The bodies of the sources at these entries, but for those that have been erased."""
    wanted = list(numbers)
    parts = ask_parts(prefix, wanted)
    return decode_sources(prefix, prefix.fetch_among(_BODIES, wanted), parts)


def credentials_of(prefix: Prefix, numbers: Iterable[int]) -> dict[int, Credentials]:
    rows = prefix.fetch_among(_CREDENTIALS, list(numbers))
    return {n: Credentials(raw.hex(), trust, at is not None) for n, raw, trust, at in rows}


def bodies_of(memo: Memo, numbers: Collection[int]) -> dict[int, SourceBody]:
    """As `read_bodies`, kept between reads."""
    return memo.each(read_bodies, numbers, size=lambda body: len(body.text or "") // PASSAGE_LENGTH)


def details_of(memo: Memo, numbers: Collection[int]) -> dict[int, Details]:
    """The details of the sources at these entries, kept between reads."""
    return memo.each(
        _read_details,
        numbers,
        on=lambda number, it: ((CLAIMS, number), (SOURCES, it.name)),
        size=lambda it: len(it.claims),
    )


def _read_details(prefix: Prefix, numbers: list[int]) -> dict[int, Details]:
    rows, cited = prefix.fetch_among(_DETAILS, numbers), defaultdict(list)
    for claim in claims_of(prefix, [row[0] for row in rows if row[-2]]):
        cited[claim.source_entry].append(claim)
    return {
        n: Details(raw.hex(), trust, at is not None, name, tuple(cited[n]), bool(has_versions))
        for n, raw, trust, at, name, _, has_versions in rows
    }


def claims_at(memo: Memo, numbers: Collection[int]) -> dict[int, CitedClaim]:
    """The claims at these entries, kept between reads."""
    return memo.each(_read_claims, numbers)


def _read_claims(prefix: Prefix, numbers: list[int]) -> dict[int, CitedClaim]:
    return {claim.entry: claim for claim in claims_numbered(prefix, numbers)}


def sources_named(memo: Memo, names: Collection[str]) -> list[int]:
    named = memo.each(_sources_named, names, on=lambda name, _: [(SOURCES, name)])
    return list(chain.from_iterable(named.values()))


def _sources_named(prefix: Prefix, names: list[str]) -> dict[str, list[int]]:
    named: dict[str, list[int]] = {name: [] for name in names}
    for name, number in prefix.fetch_among(_NAMED, names):
        named[name].append(number)
    return named


def sources_below(memo: Memo, trust: int) -> list[int]:
    """The entries of the sources that are trusted less than this."""
    return memo.one(_sources_below, trust, on=[SOURCES], size=lambda it: len(it) // 16)


def _sources_below(memo: Memo, trust: int) -> list[int]:
    return list(memo.prefix.run(_DISTRUSTED, trust=trust).scalars())


def has_parties(memo: Memo) -> bool:
    """Whether any source is only a name, with no text. If so, searching texts may miss claims."""
    return memo.one(_has_parties, on=[SOURCES])


def _has_parties(memo: Memo) -> bool:
    return memo.prefix.run(_PARTY.limit(1)).first() is not None

"""The index of claims. It only finds them: what a claim says is always read from its entry.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    and_,
    bindparam,
    literal_column,
    or_,
    select,
)

from claimledger.algebra.slots import SlotKey
from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db.prefix import (
    AMONG,
    POSITION,
    Prefix,
    beside,
    filtered,
    indexed,
    live,
    lookup,
    lookup_any,
    ours,
    written,
)
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import claims, entries, judgements, scopes, sources
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.log.stamps import name_in, retractions
from claimledger.ledger.tables.definitions import trust_in
from claimledger.model.canonical import ID_BYTES, content_id
from claimledger.model.checks import check_text, shown
from claimledger.model.claims import NO_QUALIFIERS, CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.names import HONORIFICS, name_key
from claimledger.model.time import decode_time
from claimledger.model.values import Value, typed_value
from claimledger.results import Entity, FrozenMap

_WRITTEN = and_(indexed(claims), written(claims))
LIVE = and_(indexed(claims), live(claims))


def _citing(*conditions: ColumnElement[bool]) -> Prepared:
    """A query for all that `_cited` needs of the claims that meet these conditions."""

    def build(dialect: str) -> Select[Any]:
        joined, entry = beside(claims, entries, claims.c.number, dialect)
        joined, source = beside(joined, sources, claims.c.source, dialect)
        columns = (
            *claims.c["retracted", "number", "id", "write"],
            *entry.c["body", "recorded_at", "imported_at", "actor", "version"],
            lookup_any(entries.c.body, entries, entry.c.actor),
            *source.c["id", "name", "origin", "speaker", "time", "snapshot"],
            trust_in(source),
            lookup(scopes.c.name, scopes, entry.c.scope),
        )
        return select(*columns).select_from(joined).where(*conditions)

    return Prepared(build)


def later_numbers(*conditions: ColumnElement[bool]) -> Prepared:
    """A query for the entries, past `after`, of one slot's live claims that meet some conditions.

    Those are tested in a subquery, or SQLite would fetch the row of every earlier claim too.
    """
    slot = claims.alias()
    return Prepared(
        select(slot.c.number)
        .where(indexed(slot), slot.c.number + literal_column("0") > bindparam("after"))
        .where(*(slot.c[name] == bindparam(name) for name in SlotKey._fields))
        .where(lookup(and_(live(claims), *conditions), claims, slot.c.number))
    )


_LATER = later_numbers()
_BY_NUMBER = _citing(ours(claims), claims.c.number.in_(AMONG))
_BY_SOURCE = _citing(_WRITTEN, claims.c.source.in_(AMONG))
_BY_ID_RANGE = _citing(_WRITTEN, claims.c.id.between(bindparam("least"), bindparam("most")))
_IN_SLOTS = _citing(
    _WRITTEN, claims.c.subject_key.in_(AMONG), claims.c.predicate == bindparam("predicate")
)
_SINCE = bindparam("since", type_=BigInteger)
# With no upper bound, so that a write finds those that it has stored itself.
_LIVE_IDS = Prepared(
    select(claims.c.id, claims.c.number)
    .where(filtered(claims), claims.c.id.in_(AMONG))
    .where(or_(claims.c.retracted.is_(None), claims.c.retracted > POSITION))
)

_SLOTS = select(claims.c.subject_key, claims.c.predicate).where(written(claims)).distinct()
_SLOTS_BY = {
    column: Prepared(_SLOTS.where(condition(claims), claims.c[column].in_(AMONG)))
    for condition, columns in ((ours, "number"), (indexed, "source subject_key value_key"))
    for column in columns.split()
}
# No index has predicates, so this one scans the key, as far as the position and no further.
_SLOTS_BY["predicate"] = Prepared(
    _SLOTS.where(ours(claims), claims.c.number <= POSITION, claims.c.predicate.in_(AMONG))
)
_WITHDRAWN = and_(claims.c.retracted > _SINCE, claims.c.retracted <= POSITION)
_CHANGED = _SLOTS.where(or_(claims.c.number > _SINCE, _WITHDRAWN))
_ALL_SINCE = Prepared(_CHANGED.where(ours(claims)))
_THEIRS_SINCE = Prepared(_CHANGED.where(indexed(claims), claims.c.subject_key.in_(AMONG)))
_KNOWN_NAMES = [
    Prepared(select(column).where(LIVE, column.in_(AMONG)).distinct())
    for column in (claims.c.subject_key, claims.c.value_key)
]
_SCOPES_NAMING = [
    Prepared(
        select(lookup(entries.c.scope, entries, claims.c.number))
        .where(LIVE, column.in_(AMONG))
        .distinct()
    )
    for column in (claims.c.subject_key, claims.c.value_key)
]
_JUDGED = Prepared(
    select(judgements.c.name_key).where(
        ours(judgements), written(judgements), judgements.c.name_key.in_(AMONG)
    )
)


def value_key(value: Value) -> str:
    """The key that a value is indexed under: a name's key, or "#" and a hash for any other value.

    Compatible values share a key, unless they agree only through a link or a tolerance.
    """
    return (
        value.family[1] if value.type == "entity" else f"#{content_id('value', value.family)[:12]}"
    )


def slots_by(prefix: Prefix, column: str, values: Iterable[object]) -> set[SlotKey]:
    """The slots in which some claim, live or not, has one of these values in this column."""
    return {SlotKey(*row) for row in prefix.fetch_among(_SLOTS_BY[column], set(values))}


def known_names(prefix: Prefix, keys: Collection[str]) -> set[str]:
    """Those of these keys that are the subject or value of a live claim.

    So is one of the `former_names`, if its old key is.
    """
    known = _filed(prefix, keys)
    former = {key: name_key(key) for key in keys if key.partition(" ")[0] in HONORIFICS}
    linked = [key for (key,) in prefix.fetch_among(_JUDGED, former)]
    old = _filed(prefix, {former[key] for key in linked}) if prefix.version > FIRST else set()
    return known | {key for key in linked if former[key] in old}


def scopes_naming(prefix: Prefix, keys: Collection[str]) -> set[int]:
    """The scopes in which one of these keys is the subject or value of a live claim."""
    return {it for query in _SCOPES_NAMING for (it,) in prefix.fetch_among(query, keys) if it}


def _filed(prefix: Prefix, keys: Collection[str]) -> set[str]:
    return {key for query in _KNOWN_NAMES for (key,) in prefix.fetch_among(query, keys)}


def slots_written_since(
    prefix: Prefix, position: int, subject_keys: Collection[str] | None = None
) -> set[SlotKey]:
    """The slots, of these subjects or of any, with a claim made or retracted after `position`."""
    if subject_keys is None:
        return set(map(SlotKey._make, prefix.fetch(_ALL_SINCE, since=position)))
    return set(map(SlotKey._make, prefix.fetch_among(_THEIRS_SINCE, subject_keys, since=position)))


def claims_in_slots(
    prefix: Prefix, predicate: str, subject_keys: Iterable[str]
) -> list[CitedClaim]:
    """The claims, live or not, about these subjects under one predicate."""
    return _cited(prefix, prefix.fetch_among(_IN_SLOTS, set(subject_keys), predicate=predicate))


def later_claims(prefix: Prefix, key: SlotKey, position: int) -> list[CitedClaim]:
    """A slot's live claims that were written after a position, in the order of the log."""
    rows = prefix.fetch(_LATER, after=position, **key._asdict())
    return claims_numbered(prefix, sorted(number for (number,) in rows))


def claims_numbered(prefix: Prefix, numbers: Sequence[int]) -> list[CitedClaim]:
    """The claims at these entries, in the order given. Erased ones are left out."""
    found = {c.entry: c for c in _cited(prefix, prefix.fetch_among(_BY_NUMBER, numbers))}
    return [found[number] for number in numbers if number in found]  # unless erased


def claims_of(prefix: Prefix, source_numbers: Iterable[int]) -> list[CitedClaim]:
    """The claims, live or not, that cite these sources, in the order of the log."""
    found = _cited(prefix, prefix.fetch_among(_BY_SOURCE, set(source_numbers)))
    return sorted(found, key=lambda claim: claim.entry)


def live_claims_of(prefix: Prefix, source_numbers: Iterable[int]) -> list[CitedClaim]:
    return [claim for claim in claims_of(prefix, source_numbers) if claim.retraction is None]


def id_range(given: object, what: str) -> tuple[bytes, bytes]:
    """The least and greatest ids that start with the given digits."""
    digits = check_text(given, f"the {what}'s id").lower()
    if not re.fullmatch("[0-9a-f]{6,32}", digits):
        raise InputError(f"{shown(given)} is no {what} id; give its first 6 to 32 hex digits")
    least, most = (bytes.fromhex(digits.ljust(2 * ID_BYTES, filler)) for filler in "0f")
    return least, most


def claim_identified(prefix: Prefix, claim_id: object) -> CitedClaim:
    """The latest claim with this id, or with an id that starts so."""
    return max(claims_identified(prefix, claim_id), key=lambda claim: claim.entry)


def claims_identified(prefix: Prefix, claim_id: object) -> list[CitedClaim]:
    """Every claim, live or not, that was written with this id. The id's start will do."""
    least, most = id_range(claim_id, "claim")
    found = _cited(prefix, prefix.fetch(_BY_ID_RANGE, least=least, most=most))
    if not found:
        raise NotFoundError(f"there is no claim {claim_id}; `history` lists claims with their ids")
    if len({claim.id for claim in found}) > 1:
        raise InputError(f"several claims start with {claim_id}; give more of the id")
    return found


def live_claim_numbers(prefix: Prefix, ids: Collection[bytes]) -> dict[bytes, int]:
    """Map each of these ids that belongs to a live claim to that claim's entry number.

    Claims past the prefix's position count too, so that a write finds those that it has stored.
    """
    return dict(prefix.fetch_among(_LIVE_IDS, ids))


def _cited(prefix: Prefix, rows: Sequence[Row]) -> list[CitedClaim]:
    """Decode the rows of a `_citing` query into claims."""
    retracted = [row[0] for row in rows if row[0]]
    withdrawn = retractions(prefix, retracted) if retracted else {}
    cited, actors = [], {}
    for row in rows:
        retraction, number, raw_id, write, encoded, recorded_at, imported_at, actor = row[:8]
        version, actor_body, source_id, source, origin, speaker, source_time = row[8:15]
        snapshot, trust, scope = row[15:]
        body = decode_body(encoded, ClaimBody, number)
        if actor not in actors:
            actors[actor] = name_in(actor_body, actor)
        claim = CitedClaim(
            subject=Entity(body.subject, body.subject_id),
            predicate=body.predicate,
            value=typed_value(body.value_type, body.value, body.value_id, version),
            negated=body.negated,
            modality=body.modality,
            valid_from=decode_time(body.valid_from) if body.valid_from else None,
            valid_to=decode_time(body.valid_to) if body.valid_to else None,
            seen_at=decode_time(body.seen_at) if body.seen_at else None,
            qualifiers=FrozenMap(body.qualifiers.items()) if body.qualifiers else NO_QUALIFIERS,
            confidence=body.confidence,
            rule=body.rule,
            span=body.span,
            cell=body.cell,
            corrects=body.corrects,
            id=raw_id.hex(),
            citation=body.citation(source, source_id.hex(), scope),
            source_entry=body.source,
            origin=origin,
            trust=trust,
            actor=actors[actor],
            entry=number,
            recorded_at=recorded_at,
            write=write,
            speaker=speaker,
            source_time=source_time,
            in_snapshot=snapshot is not None,
            imported=imported_at is not None,
            retraction=withdrawn.get(retraction),
            version=version,
        )
        cited.append(claim)
    return cited

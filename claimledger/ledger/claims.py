"""The index of claims. It only finds them: what a claim says is always read from its entry."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import and_, bindparam, or_, select

from claimledger.algebra.canonical import ID_BYTES, content_id
from claimledger.algebra.checks import check_text, shown
from claimledger.algebra.claims import CitedClaim, Draft
from claimledger.algebra.names import mark_of, name_key
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.values import Value
from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.bodies import decode_body
from claimledger.ledger.bodies.sources import ClaimBody
from claimledger.ledger.definitions import SOURCE_TRUST
from claimledger.ledger.prefix import AMONG, POSITION, Prefix, indexed, live, lookup, ours, written
from claimledger.ledger.schema import claims, entries, sources
from claimledger.ledger.sources import sources_numbered
from claimledger.ledger.stamps import ACTOR_BODY, actor_name, retractions
from claimledger.results import Citation

_OF_ENTRY = {name: entries.c[name] for name in ("body", "recorded_at", "imported_at", "actor")}
_OF_SOURCE = {
    "source_id": sources.c.id,
    "name": sources.c.name,
    "origin": sources.c.origin,
    "speaker": sources.c.speaker,
    "source_time": sources.c.time,
    "snapshot": sources.c.snapshot,
}
_CITED = select(
    *claims.c["number", "id", "source", "write", "retracted"],
    *(lookup(it, entries, claims.c.number).label(name) for name, it in _OF_ENTRY.items()),
    *(lookup(it, sources, claims.c.source).label(name) for name, it in _OF_SOURCE.items()),
    lookup(ACTOR_BODY, entries, claims.c.number).label("actor_body"),
    lookup(SOURCE_TRUST, sources, claims.c.source).label("trust"),
)
_WRITTEN = and_(indexed(claims), written(claims))
_LIVE = and_(indexed(claims), live(claims))

_BY_NUMBER = _CITED.where(ours(claims), claims.c.number.in_(AMONG))
_BY_SOURCE = _CITED.where(_WRITTEN, claims.c.source.in_(AMONG))
_BY_ID_RANGE = _CITED.where(_WRITTEN, claims.c.id.between(bindparam("least"), bindparam("most")))
_IN_SLOTS = _CITED.where(
    _WRITTEN, claims.c.subject_key.in_(AMONG), claims.c.predicate == bindparam("predicate")
)
_LIVE_IDS = select(claims.c.id, claims.c.number).where(_LIVE, claims.c.id.in_(AMONG))

_SLOTS = select(claims.c.subject_key, claims.c.predicate).where(written(claims)).distinct()
_SLOTS_BY = {
    column: _SLOTS.where(scope(claims), claims.c[column].in_(AMONG))
    for scope, columns in ((ours, "number predicate"), (indexed, "source subject_key value_key"))
    for column in columns.split()
}
_KNOWN_NAMES = [
    select(column).where(_LIVE, column.in_(AMONG)).distinct()
    for column in (claims.c.subject_key, claims.c.value_key)
]


def value_key(value: Value) -> str:
    """What a value is indexed under. Compatible values share it, but for links and tolerance."""
    return (
        name_key(value.text)
        if value.type == "entity"
        else f"#{content_id('value', value.family)[:12]}"
    )


def index_claims(
    prefix: Prefix, write: int, logged: Sequence[tuple[int, ClaimBody]]
) -> list[Draft]:
    cited = sources_numbered(prefix, {body.source for _, body in logged})
    drafts = [Draft(**body.draft_fields()) for _, body in logged]
    rows = [
        {
            "number": number,
            "id": bytes.fromhex(draft.id_in(cited[body.source].id)),
            "source": body.source,
            "write": write,
            "subject_key": name_key(body.subject),
            "subject_id": mark_of(draft.subject).id,
            "subject_sex": mark_of(draft.subject).sex,
            "predicate": body.predicate,
            "value_key": value_key(draft.value),
        }
        for (number, body), draft in zip(logged, drafts, strict=True)
    ]
    prefix.insert(claims, rows)
    return drafts


def slots_by(prefix: Prefix, column: str, values: Iterable[object]) -> set[SlotKey]:
    """The slots in which some claim, live or not, has one of these values in this column."""
    return {SlotKey(*row) for row in prefix.among(_SLOTS_BY[column], values)}


def known_names(prefix: Prefix, keys: Collection[str]) -> set[str]:
    """Those of these keys that are the subject or value of a live claim."""
    return {key for query in _KNOWN_NAMES for (key,) in prefix.among(query, keys)}


def slots_written_since(prefix: Prefix, position: int) -> set[SlotKey]:
    """Those with a claim made or retracted after `position`."""
    withdrawn = and_(claims.c.retracted > position, claims.c.retracted <= POSITION)
    query = _SLOTS.where(ours(claims), or_(claims.c.number > position, withdrawn))
    return set(map(SlotKey._make, prefix.run(query)))


def claims_in_slots(
    prefix: Prefix, predicate: str, subject_keys: Iterable[str]
) -> list[CitedClaim]:
    return _cited(prefix, prefix.among(_IN_SLOTS, subject_keys, predicate=predicate))


def claims_numbered(prefix: Prefix, numbers: Sequence[int]) -> list[CitedClaim]:
    found = {claim.entry: claim for claim in _cited(prefix, prefix.among(_BY_NUMBER, numbers))}
    return [found[number] for number in numbers if number in found]  # unless erased


def claims_of(prefix: Prefix, source_numbers: Iterable[int]) -> list[CitedClaim]:
    found = _cited(prefix, prefix.among(_BY_SOURCE, source_numbers))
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
    return max(claims_identified(prefix, claim_id), key=lambda claim: claim.entry)


def claims_identified(prefix: Prefix, claim_id: object) -> list[CitedClaim]:
    """Each time, live or not, that a claim was written with this id."""
    least, most = id_range(claim_id, "claim")
    found = _cited(prefix, prefix.run(_BY_ID_RANGE, least=least, most=most).all())
    if not found:
        raise NotFoundError(f"there is no claim {claim_id}; `history` lists claims with their ids")
    if len({claim.id for claim in found}) > 1:
        raise InputError(f"several claims start with {claim_id}; give more of the id")
    return found


def live_claim_numbers(prefix: Prefix, ids: Iterable[str]) -> dict[str, int]:
    return {raw.hex(): number for raw, number in prefix.among(_LIVE_IDS, map(bytes.fromhex, ids))}


def _cited(prefix: Prefix, rows: Sequence[Any]) -> list[CitedClaim]:
    withdrawn = retractions(prefix, (row.retracted for row in rows))
    cited = []
    for row in rows:
        body = decode_body(row.body, ClaimBody, row.number)
        start, end = body.span or (None, None)
        line, column = body.cell or (None, None)
        claim = CitedClaim(
            **body.draft_fields(),
            id=row.id.hex(),
            citation=Citation(
                row.name, row.source_id.hex(), start, end, body.quote, line, column, body.page
            ),
            source_entry=row.source,
            origin=row.origin,
            trust=row.trust,
            actor=actor_name(row),
            entry=row.number,
            recorded_at=row.recorded_at,
            write=row.write,
            speaker=row.speaker,
            source_time=row.source_time,
            in_snapshot=row.snapshot is not None,
            imported=row.imported_at is not None,
            retraction=withdrawn.get(row.retracted),
        )
        cited.append(claim)
    return cited

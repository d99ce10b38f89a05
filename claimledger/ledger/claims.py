"""The index of claims. It only finds them: what a claim says is always read from its entry."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import and_, bindparam, select, text

from claimledger.algebra.canonical import ID_BYTES
from claimledger.algebra.claims import CitedClaim, Draft
from claimledger.algebra.names import NO_NAMESAKES, Mark, Namesakes, mark_of, name_key
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.algebra.time import format_instant
from claimledger.ledger.bodies import ActorBody, ClaimBody, decode_body
from claimledger.ledger.definitions import SOURCE_TRUST, read_predicate
from claimledger.ledger.prefix import AMONG, Prefix, indexed, live, lookup, ours, written
from claimledger.ledger.schema import MARKED, claims, entries, parts, sources
from claimledger.ledger.sources import sources_numbered
from claimledger.results import Citation, Retraction

_actors = entries.alias("actors")
# For a query on `entries`.
ACTOR_BODY = lookup(_actors.c.body, _actors, entries.c.actor)
REASON = lookup(parts.c.text, parts, entries.c.number)

_OF_ENTRY = {name: entries.c[name] for name in ("body", "recorded_at", "imported_at", "actor")}
_OF_SOURCE = {"source_id": sources.c.id, "name": sources.c.name, "origin": sources.c.origin}
_CITED = select(
    *claims.c["number", "id", "source", "subject_key", "retracted"],
    *(lookup(it, entries, claims.c.number).label(name) for name, it in _OF_ENTRY.items()),
    *(lookup(it, sources, claims.c.source).label(name) for name, it in _OF_SOURCE.items()),
    lookup(ACTOR_BODY, entries, claims.c.number).label("actor_body"),
    lookup(SOURCE_TRUST, sources, claims.c.source).label("trust"),
)
_WRITTEN = and_(indexed(claims), written(claims))
_LIVE = and_(indexed(claims), live(claims))

_BY_NUMBER = _CITED.where(ours(claims), claims.c.number.in_(AMONG))
_BY_SOURCE = _CITED.where(_LIVE, claims.c.source.in_(AMONG))
_BY_ID_RANGE = _CITED.where(_WRITTEN, claims.c.id.between(bindparam("least"), bindparam("most")))
_IN_SLOTS = _CITED.where(
    _WRITTEN, claims.c.subject_key.in_(AMONG), claims.c.predicate == bindparam("predicate")
)
_LIVE_IDS = select(claims.c.id, claims.c.number).where(_LIVE, claims.c.id.in_(AMONG))
_MARKS = (
    select(*claims.c["subject_key", "subject_id", "subject_sex"])
    .where(_LIVE, text(MARKED), claims.c.subject_key.in_(AMONG))
    .distinct()
)
_RETRACTIONS = select(
    *entries.c["number", "recorded_at", "actor"],
    ACTOR_BODY.label("actor_body"),
    REASON.label("text"),
).where(ours(entries), entries.c.number.in_(AMONG))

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


def index_claims(prefix: Prefix, logged: Sequence[tuple[int, ClaimBody]]) -> list[Draft]:
    cited = sources_numbered(prefix, {body.source for _, body in logged})
    drafts = [Draft(**body.draft_fields()) for _, body in logged]
    rows = [
        {
            "number": number,
            "id": bytes.fromhex(draft.id_in(cited[body.source].id)),
            "source": body.source,
            "subject_key": name_key(body.subject),
            "subject_id": mark_of(draft.subject).id,
            "subject_sex": mark_of(draft.subject).sex,
            "predicate": body.predicate,
            "value_key": name_key(body.value) if body.value_type == "entity" else None,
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


def read_slots(prefix: Prefix, keys: Collection[SlotKey]) -> dict[SlotKey, Slot]:
    subjects: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        subjects[key.predicate].append(key.subject_key)
    namesakes = read_namesakes(prefix, {key.subject_key for key in keys})
    slots = {}
    for name, subject_keys in subjects.items():
        predicate = read_predicate(prefix, name)
        found: dict[str, list[CitedClaim]] = {subject_key: [] for subject_key in subject_keys}
        rows = prefix.among(_IN_SLOTS, subject_keys, predicate=name)
        for row, claim in zip(rows, _cited(prefix, rows), strict=True):
            found[row.subject_key].append(claim)
        for subject_key, members in found.items():
            slots[SlotKey(subject_key, name)] = Slot(members, predicate, namesakes[subject_key])
    return {key: slots[key] for key in sorted(slots)}


def read_namesakes(prefix: Prefix, subject_keys: Collection[str]) -> dict[str, Namesakes]:
    marks: dict[str, set[Mark]] = defaultdict(set)
    for subject_key, *mark in prefix.among(_MARKS, subject_keys):
        marks[subject_key].add(Mark(*mark))
    return {key: Namesakes(marks[key]) if key in marks else NO_NAMESAKES for key in subject_keys}


def claims_numbered(prefix: Prefix, numbers: Sequence[int]) -> list[CitedClaim]:
    found = {claim.entry: claim for claim in _cited(prefix, prefix.among(_BY_NUMBER, numbers))}
    return [found[number] for number in numbers]


def live_claims_of(prefix: Prefix, source_numbers: Iterable[int]) -> list[CitedClaim]:
    found = _cited(prefix, prefix.among(_BY_SOURCE, source_numbers))
    return sorted(found, key=lambda claim: claim.entry)


def claims_starting(prefix: Prefix, hex_digits: str) -> list[CitedClaim]:
    """The claims, live or not, whose ids start with these digits."""
    least, most = (bytes.fromhex(hex_digits.ljust(2 * ID_BYTES, filler)) for filler in "0f")
    return _cited(prefix, prefix.run(_BY_ID_RANGE, least=least, most=most).all())


def live_claim_numbers(prefix: Prefix, ids: Iterable[str]) -> dict[str, int]:
    return {raw.hex(): number for raw, number in prefix.among(_LIVE_IDS, map(bytes.fromhex, ids))}


def actor_name(row: Any) -> str:
    return decode_body(row.actor_body, ActorBody, row.actor).name


def _cited(prefix: Prefix, rows: Sequence[Any]) -> list[CitedClaim]:
    withdrawn = {
        row.retracted for row in rows if row.retracted and row.retracted <= prefix.position
    }
    retractions = {
        row.number: Retraction(
            row.number, actor_name(row), format_instant(row.recorded_at), row.text
        )
        for row in prefix.among(_RETRACTIONS, withdrawn)
    }
    cited = []
    for row in rows:
        body = decode_body(row.body, ClaimBody, row.number)
        start, end = body.span or (None, None)
        claim = CitedClaim(
            **body.draft_fields(),
            id=row.id.hex(),
            citation=Citation(row.name, row.source_id.hex(), start, end, body.quote),
            source_entry=row.source,
            origin=row.origin,
            trust=row.trust,
            actor=actor_name(row),
            entry=row.number,
            recorded_at=row.recorded_at,
            imported=row.imported_at is not None,
            retraction=retractions.get(row.retracted),
        )
        cited.append(claim)
    return cited

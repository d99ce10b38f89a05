"""Adds claims to the claims index, and reads simple timelines from that index alone.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from sys import intern
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.successions import Term
from claimledger.algebra.updates import ENDS
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, live, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, sources
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.tables.claims import value_key
from claimledger.ledger.tables.definitions import SOURCE_TRUST
from claimledger.model.formats import FIRST
from claimledger.model.names import key_and_sex
from claimledger.model.reserved import is_attribute, is_unreserved_extraction
from claimledger.model.time import ALWAYS, decode_time
from claimledger.model.values import TEMPORAL_TYPES, typed_value
from claimledger.results import ValueType

_SOURCE_IDS = Prepared(
    select(sources.c.number, sources.c.id).where(ours(sources), sources.c.number.in_(AMONG))
)
_TRUSTS = Prepared(
    select(sources.c.number, SOURCE_TRUST).where(ours(sources), sources.c.number.in_(AMONG))
)
_TERM = select(*claims.c["subject_key", "starts", "settles", "number", "value_key"]).where(
    indexed(claims), live(claims), claims.c.predicate == bindparam("predicate")
)
_TERMS = Prepared(
    _TERM.add_columns(claims.c.source)
    .where(claims.c.subject_key.in_(AMONG))
    .order_by(claims.c.subject_key, claims.c.starts)
)
_SOME_TERMS = Prepared(
    _TERM.add_columns(lookup(SOURCE_TRUST, sources, claims.c.source))
    .where(claims.c.subject_key == bindparam("subject_key"))
    .limit(bindparam("most"))
)


class IndexedClaims(NamedTuple):
    """What the rest of a write needs to know of the claims that it has just indexed."""

    # Each claim's slot, as a plain pair that equals its `SlotKey`, which is slower to make.
    slots: list[Any]
    # The keys of the subjects that were given with an identifier or a sex.
    marked_names: list[str]


def identify(prefix: Prefix, logged: Sequence[tuple[int, ClaimBody]]) -> dict[int, bytes]:
    """The ids of these claims, by entry."""
    found = prefix.fetch_among(_SOURCE_IDS, {body.source for _, body in logged})
    source_ids = {number: raw.hex() for number, raw in found}
    return {n: body.id_in(source_ids[body.source]) for n, body in logged}


def index_claims(
    prefix: Prefix, write: int, logged: Sequence[tuple[int, ClaimBody]], ids: Mapping[int, bytes]
) -> IndexedClaims:
    """Add claims to `schema.claims`, which explains `starts` and `settles`.

    `write` is the position at which their write began.
    """
    rows, ledger_id, version = [], prefix.ledger_id, prefix.version
    slots, marked_names = [], []
    for number, body in logged:
        subject_key, sex = key_and_sex(body.subject, version)
        starts = settles = None
        is_plain = body.modality == "stated" and not (body.negated or body.subject_id or sex)
        is_update = body.rule is not None and ENDS in (body.qualifiers or ())
        bears_on_all = version > FIRST and (is_update or is_unreserved_extraction(body.rule))
        if bears_on_all or body.value_type in TEMPORAL_TYPES:
            starts = ALWAYS
            if is_attribute(body.rule) and not is_update and body.value_type not in TEMPORAL_TYPES:
                settles = _last_time(body)
        elif is_plain and body.valid_from and not body.seen_at:
            start = decode_time(body.valid_from)
            if not body.valid_to:
                starts, settles = start.earliest, start.latest
            elif start.earliest <= decode_time(body.valid_to).earliest:
                starts = start.earliest
        elif version > FIRST:
            settles = _last_time(body)
        value = _value_key(body.value_type, body.value, version)
        place = (ledger_id, number, ids[number], body.source, write, subject_key)
        rows.append(
            (*place, body.subject_id or "", sex, body.predicate, value, starts, settles, None)
        )
        # A large write keeps many slots, so they share their texts.
        slots.append((intern(subject_key), intern(body.predicate)))
        if body.subject_id or sex:
            marked_names.append(subject_key)
    prefix.load(claims, rows)
    return IndexedClaims(slots, marked_names)


def _last_time(body: ClaimBody) -> int | None:
    if body.valid_to:
        return None
    last = body.seen_at or body.valid_from
    return decode_time(last).latest if last else ALWAYS


@lru_cache(maxsize=16_384)
def _value_key(value_type: ValueType, text: str, version: int) -> str:
    return value_key(typed_value(value_type, text, None, version))


def read_terms(
    prefix: Prefix, predicate: str, subject_keys: Collection[str]
) -> dict[str, list[Term]]:
    """The live claims of each subject that has any, as `Term`s in order of start.

    Only the index is read.
    """
    rows = prefix.fetch_among(_TERMS, subject_keys, predicate=predicate)
    trusts: dict[int, int] = dict(prefix.fetch_among(_TRUSTS, {row[-1] for row in rows}))
    return {
        key: [(a, b, n, value, trusts[source]) for _, a, b, n, value, source in group]
        for key, group in groupby(rows, itemgetter(0))
    }


def ask_terms(prefix: Prefix, key: SlotKey, most: int) -> Callable[[], list[Term]]:
    """As `read_terms` for one slot, but no more than `most`, and in the way of `Prefix.ask`."""
    rows = prefix.ask(_SOME_TERMS, subject_key=key.subject_key, predicate=key.predicate, most=most)
    return lambda: sorted((row[1:] for row in rows()), key=lambda term: term[0] or 0)

"""Stands in for the materialised view, which a restricted view lacks, in a survey of all its slots.

In a plain slot, each claim only asserts that a value began, or that it holds. The values either
follow one another or cannot be rivals. So it has no conflict, and need not be loaded.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Select, func, literal_column, or_, select

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.successions import RectangleFields, has_successions, rectangles_of
from claimledger.ledger.db.prefix import Prefix, beside, live, ours
from claimledger.ledger.db.schema import MARKED, claims, entries, sources
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.read.graph.index import judged_keys
from claimledger.ledger.tables.definitions import read_predicates, trust_in
from claimledger.ledger.tables.rectangles import unstored_slots
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS, FOREVER, decode_time
from claimledger.model.values import TEMPORAL_TYPES


class Held(NamedTuple):
    """A value that holds, with its first claim. `time` is the source's, or else the entry's."""

    subject_key: str
    predicate: str
    status: str
    claim: int
    value_key: str
    body: str
    time: int
    origin: str
    trust: int


class Unstored(NamedTuple):
    """The slots that a prefix cannot find in the materialised view.

    It has what is `held` in the plain ones at some valid time, and the keys of the `others`.
    """

    held: list[Held]
    others: set[SlotKey]


class _Said(msgspec.Struct, gc=False):
    """The fields of a claim's body that say when it holds."""

    negated: bool = False
    modality: str = "stated"
    valid_from: str | None = None
    valid_to: str | None = None
    seen_at: str | None = None


class _Claim(NamedTuple):
    subject_key: str
    predicate: str
    number: int
    value_key: str
    body: str
    time: int
    origin: str
    trust: int
    starts: int | None
    settles: int | None
    # Whether its subject has an identifier or a sex, or its source is a snapshot.
    is_special: bool


def read_unstored(prefix: Prefix, valid_at: int) -> Unstored:
    if not prefix.is_restricted:
        return Unstored([], unstored_slots(prefix))
    defined, judged = read_predicates(prefix), judged_keys(prefix)
    predicate_of = cache(lambda name: defined.get(name, Predicate(name)))
    held, others = [], set()
    rows = map(_Claim._make, prefix.stream(_by_slot(prefix.connection.dialect.name)))
    for (subject, name), group in groupby(rows, itemgetter(0, 1)):
        found = {claim.number: claim for claim in group}
        is_judged = subject in judged or any(it.value_key in judged for it in found.values())
        shapes = None if is_judged else _rectangles([*found.values()], predicate_of(name))
        if shapes is None:
            others.add(SlotKey(subject, name))
        for start, end, number, _, _, status in shapes or ():
            if start <= valid_at < end:
                held.append(Held(subject, name, status, *found[number][2:8]))
    return Unstored(held, others)


def _rectangles(slot: Sequence[_Claim], predicate: Predicate) -> list[RectangleFields] | None:
    """The rectangles of a slot's live claims, or None if it is not plain."""
    is_measured = predicate.tolerance or predicate.value_type in TEMPORAL_TYPES
    if is_measured or predicate.timeless or predicate.sampled or predicate.unique:
        return None
    if any(claim.is_special or claim.starts == ALWAYS for claim in slot):
        return None
    if len(slot) > 1 and predicate.excludes:
        terms = [(it.starts, it.settles, it.number, it.value_key, it.trust) for it in slot]
        terms.sort(key=lambda term: term[0] or 0)
        return rectangles_of(terms) if has_successions(predicate) else None
    if len({claim.value_key for claim in slot}) < len(slot):
        return None
    shapes: list[RectangleFields] = []
    for claim in slot:
        if (own := _alone(claim)) is None:
            return None
        shapes += own
    return shapes


def _alone(claim: _Claim) -> list[RectangleFields] | None:
    """The rectangles of a claim that no other bears on, if it is an assertion with no end."""
    said = decode_body(claim.body, _Said, claim.number)
    if said.negated or said.modality != "stated" or said.valid_to:
        return None
    if said.valid_from and said.seen_at:
        return None
    if not (encoded := said.valid_from or said.seen_at):
        return [(ALWAYS, FOREVER, claim.number, False, True, "supported")]
    first = decode_time(encoded)
    return rectangles_of([(first.earliest, first.latest, claim.number, claim.value_key, 0)])


@cache
def _by_slot(dialect: str) -> Select[Any]:
    joined, entry = beside(claims, entries, claims.c.number, dialect)
    joined, source = beside(joined, sources, claims.c.source, dialect)
    return (
        select(*claims.c["subject_key", "predicate", "number", "value_key"], entry.c.body)
        .add_columns(func.coalesce(source.c.time, entry.c.recorded_at), source.c.origin)
        .add_columns(trust_in(source), claims.c.starts, claims.c.settles)
        .add_columns(or_(literal_column(MARKED), source.c.snapshot.is_not(None)))
        .select_from(joined)
        .where(ours(claims), live(claims))
        .order_by(claims.c.subject_key, claims.c.predicate)
    )

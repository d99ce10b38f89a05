"""When each fact was last confirmed and how far it is trusted, where its slot need not be loaded.

A fact is a value that holds, with all its claims. The materialised view names the first of them,
and for most facts that is the only one.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Select, func, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import Prefix, beside, live, ours
from claimledger.ledger.db.schema import CROWDED, claims, entries, rectangles, sources
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.read.graph.index import judged_keys
from claimledger.ledger.read.graph.plain_slots import Unstored
from claimledger.ledger.tables.definitions import read_predicates, trust_in
from claimledger.ledger.tables.rectangles import Filter, known, with_linked
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS, decode_time
from claimledger.model.values import TEMPORAL_TYPES

_UNCONTESTED = ("supported", "uncertain", "refuted")
_ECHOES = ("model", "agent")
_VALUE = claims.c["subject_key", "predicate", "value_key"]
_LIVE = (ours(claims), live(claims))
_REPEATED = select(*_VALUE).where(*_LIVE).group_by(*_VALUE).having(func.count() > 1)
# As `schema` explains, such a claim bears on the rest of its slot, whatever its value.
_ENTANGLED = (
    select(*_VALUE[:2])
    .where(*_LIVE)
    .group_by(*_VALUE[:2])
    .having(func.count() > 1, func.min(claims.c.starts) == ALWAYS)
)


class _Dates(msgspec.Struct, gc=False):
    """The fields of a claim's body that say whether it can be stale."""

    seen_at: str | None = None
    valid_to: str | None = None


class LoneFact(NamedTuple):
    """An uncontested fact that has only one claim. It `has_end` if that claim states one."""

    confirmed_at: int
    trust: int
    has_end: bool
    predicate: Predicate


def doubtful_facts(
    prefix: Prefix, valid_at: int, unstored: Unstored, oldest: int, min_trust: int
) -> Iterator[tuple[SlotKey, LoneFact | None]]:
    """The slot of each fact that may be older than `oldest`, or be trusted less than `min_trust`.

    With it comes the fact, or None if only the slot can tell. A slot can come more than once.
    """
    yield from ((key, None) for key in with_linked(prefix, unstored.others))
    defined, judged = read_predicates(prefix), judged_keys(prefix)

    @cache
    def shared() -> set[tuple[str, ...]]:
        return {tuple(row) for query in (_REPEATED, _ENTANGLED) for row in prefix.stream(query)}

    @cache
    def plain_predicate(name: str) -> Predicate | None:
        """The definition, if every slot is read by it, and with values as they were written."""
        it = defined.get(name, Predicate(name))
        varies = it.extracted_only and (it.timeless or it.containment)
        return None if varies or it.tolerance or it.value_type in TEMPORAL_TYPES else it

    query = Filter(valid_at).narrow(_first_claims(prefix.connection.dialect.name), rectangles)
    held = unstored.held if prefix.is_restricted else prefix.stream(query)
    for subject, name, status, number, value, body, time, origin, trust in held:
        dates = decode_body(body, _Dates, number)
        last = decode_time(dates.seen_at).earliest if dates.seen_at else time
        # More claims only add to a fact's standing, but a model's counts for nothing beside them.
        if last >= oldest and trust >= min_trust and origin not in _ECHOES:
            continue
        predicate, key = plain_predicate(name), SlotKey(subject, name)
        is_alone = judged.isdisjoint((subject, value)) and shared().isdisjoint((key, (*key, value)))
        if predicate and is_alone and status in _UNCONTESTED:
            yield key, LoneFact(last, trust, bool(dates.valid_to), predicate)
        else:
            yield key, None


@cache
def _first_claims(dialect: str) -> Select[Any]:
    """A query for the fields of a `plain_slots.Held`, of each rectangle."""
    joined, claim = beside(rectangles, claims, rectangles.c.claim, dialect)
    joined, entry = beside(joined, entries, rectangles.c.claim, dialect)
    joined, source = beside(joined, sources, claim.c.source, dialect)
    return (
        select(*rectangles.c["subject_key", "predicate", "status", "claim"], claim.c.value_key)
        .add_columns(entry.c.body, func.coalesce(source.c.time, entry.c.recorded_at))
        .add_columns(source.c.origin, trust_in(source))
        .select_from(joined)
        .where(known(rectangles), rectangles.c.status != CROWDED)
    )

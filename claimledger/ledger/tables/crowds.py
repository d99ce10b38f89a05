"""Crowded slots: those to which many scopes have given claims, such as one "user" in each.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

Keeping such a slot in the materialised view would make each scope's write pay for all the others.
So from the write that crowds it, it has one row there, a marker, and whoever reads it works it out.
"""

from collections.abc import Collection, Mapping

from sqlalchemy import Text, bindparam, distinct, func, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import (
    AMONG,
    POSITION,
    Prefix,
    in_ledger_by_index,
    indexed,
    lookup,
    ours,
    written,
)
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import CROWDED, SCOPED, claims, entries, rectangles
from claimledger.ledger.tables.judgements import judged_among, judgements_reaching
from claimledger.model.time import ALWAYS, FOREVER

# As the fields of a `Rectangle`. No claim has the number 0.
MARKER = (ALWAYS, FOREVER, 0, False, False, CROWDED)
MOST_SCOPES = 16

_PREDICATE = bindparam("predicate", type_=Text)
_MARKED = Prepared(
    select(rectangles.c.subject_key)
    .where(ours(rectangles), rectangles.c.subject_key.in_(AMONG))
    .where(rectangles.c.predicate == _PREDICATE, rectangles.c.valid_from == ALWAYS)
    .where(rectangles.c.claim == 0, rectangles.c.known_from + 0 <= POSITION)
)
_GIVEN = (
    select(claims.c.subject_key)
    .where(indexed(claims), written(claims), claims.c.subject_key.in_(AMONG))
    .where(claims.c.predicate == _PREDICATE)
    .group_by(claims.c.subject_key)
)
_SCOPES = func.count(distinct(lookup(entries.c.scope, entries, claims.c.number)))
_OFTEN, _WIDELY = (
    Prepared(_GIVEN.having(it > bindparam("most"))) for it in (func.count(), _SCOPES)
)
_OTHER = claims.alias()
_OTHERS = select(_OTHER.c.number).where(
    in_ledger_by_index(_OTHER),
    *(_OTHER.c[name] == claims.c[name] for name in ("subject_key", "predicate")),
)
_OF_ITS_SCOPE = _OTHERS.where(
    _OTHER.c.section == lookup(entries.c.scope, entries, claims.c.number),
    _OTHER.c.number + 0 <= claims.c.write,
)
_ONE_TOO_MANY = _OTHERS.where(_OTHER.c.section == SCOPED).offset(bindparam("most"))
# The subjects of those of some claims that are their scope's first in a slot with many.
_OFTEN_AND_ANEW = Prepared(
    select(claims.c.subject_key)
    .where(ours(claims), claims.c.number.in_(AMONG))
    .where(_OF_ITS_SCOPE.limit(1).scalar_subquery().is_(None))
    .where(_ONE_TOO_MANY.limit(1).scalar_subquery().is_not(None))
)


def marked(prefix: Prefix, predicate: str, subject_keys: Collection[str]) -> set[str]:
    """Those of these subjects whose slots have their marker by the position."""
    found = prefix.fetch_among(_MARKED, subject_keys, predicate=predicate)
    return {key for (key,) in found}


def crowded(
    prefix: Prefix,
    predicate: str,
    subject_keys: Collection[str],
    grown: Mapping[SlotKey, list[int]],
) -> set[str]:
    """Those of these subjects whose slots are crowded, for the write that ends at the position.

    With them come all the names that were ever linked to one, since those are read together.
    `grown` has the entries of the claims that the write added to some slots, as for `refresh`.
    """
    if not prefix.has_scopes:
        return set()
    groups = [judgements_reaching(prefix, [key])[1] for key in judged_among(prefix, subject_keys)]
    names, scoped = set(subject_keys).union(*groups), prefix.section(SCOPED)
    given = {"predicate": predicate, "most": MOST_SCOPES}
    # Counting a slot's scopes takes reading all its entries, which is seldom worth it.
    added = {key: grown.get(SlotKey(key, predicate), ()) for key in names}
    suspects = (
        scoped.ask_among(_OFTEN, [key for key in names if not added[key]], **given),
        scoped.ask_among(_OFTEN_AND_ANEW, [n for each in added.values() for n in each], **given),
    )
    found = marked(prefix.at(prefix.position - 1), predicate, names)
    rest = {key for rows in suspects for (key,) in rows()} - found
    found.update(key for (key,) in scoped.fetch_among(_WIDELY, rest, **given))
    return found.union(*(group for group in groups if group & found))

"""How predicates are used, from the claims index alone, so that few slots need be loaded."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import func, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, Prefix, live, ours
from claimledger.ledger.db.schema import claims
from claimledger.ledger.tables.claims import LIVE, value_key
from claimledger.model.values import typed_value

_LIVE = (ours(claims), live(claims))
_COUNTS = (
    select(claims.c.predicate, func.count())
    .where(*_LIVE, claims.c.predicate.not_in(AMONG))
    .group_by(claims.c.predicate)
)
_UNDER = (*_LIVE, claims.c.predicate.in_(AMONG))
_REPEATED = (
    select(claims.c.subject_key, claims.c.predicate, func.count())
    .add_columns(func.min(claims.c.value_key), func.max(claims.c.value_key))
    .where(*_UNDER)
    .group_by(claims.c.subject_key, claims.c.predicate)
    .having(func.count() > 1)
)
_LINK = select(*claims.c["subject_key", "predicate", "value_key", "number"])
_LINKS = _LINK.where(*_UNDER)
_LINKS_AT = [_LINK.where(LIVE, it.in_(AMONG)) for it in claims.c["subject_key", "value_key"]]


class Repeated(NamedTuple):
    """A slot with several live claims. Unless it `may_differ`, they have one value."""

    key: SlotKey
    claims: int
    may_differ: bool


def counts_but(
    prefix: Prefix, left_out: Collection[str], names: Collection[str] | None
) -> dict[str, int]:
    """How many live claims each predicate but these has, in all or with one of these name keys."""
    if names is None:
        return dict(sorted(map(tuple, prefix.run(_COUNTS, among=list(left_out)))))
    used = Counter(row.predicate for row in _naming(prefix, names))
    return {name: used[name] for name in sorted(used.keys() - set(left_out))}


def repeated_slots(prefix: Prefix, predicates: Collection[str]) -> dict[str, list[Repeated]]:
    """By predicate, its slots that have several live claims, in order."""
    found = defaultdict(list)
    for subject_key, name, number, least, most in sorted(prefix.among(_REPEATED, predicates)):
        may_differ = least != most or (least.startswith("#") and least in _keys_of_years())
        found[name].append(Repeated(SlotKey(subject_key, name), number, may_differ))
    return found


@cache
def _keys_of_years() -> frozenset[str]:
    """All the dates of one year share a key, so a slot that has one of these may have several."""
    return frozenset(value_key(typed_value("number", str(year))) for year in range(1000, 2200))


def links(
    prefix: Prefix, predicates: Collection[str], names: Collection[str] | None
) -> list[tuple[SlotKey, str]]:
    """The slot and value key of each live claim under these predicates, with any of these names."""
    rows = prefix.among(_LINKS, predicates) if names is None else _naming(prefix, names)
    return [(SlotKey(key, name), value) for key, name, value, _ in rows if name in predicates]


def _naming(prefix: Prefix, names: Collection[str]) -> set[Any]:
    return {row for query in _LINKS_AT for row in prefix.among(query, names)}

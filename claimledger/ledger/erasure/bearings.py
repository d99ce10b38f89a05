"""The entries to whose meaning another entry is needed: the claims under a ruling, say."""

from collections.abc import Collection

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger, indexed, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import SHARED, claims, entries
from claimledger.ledger.erasure.pieces import Logged
from claimledger.ledger.erasure.slots import linked_names
from claimledger.ledger.log.bodies.definitions import ActorBody, PackBody, PredicateBody
from claimledger.ledger.log.bodies.records import JudgementBody, RetractionBody, RulingBody
from claimledger.ledger.tables.scopes import members_of
from claimledger.model.names import name_key

_NAMING = [
    Prepared(select(claims.c.number).where(indexed(claims), column.in_(AMONG)))
    for column in (claims.c.subject_key, claims.c.value_key)
]
# No index serves these two. Only an entity's erasure needs them, and that reads the whole log.
_UNDER = Prepared(select(claims.c.number).where(ours(claims), claims.c.predicate.in_(AMONG)))
_WRITTEN_BY = Prepared(
    select(entries.c.number).where(
        in_ledger(entries),
        entries.c.actor == bindparam("actor", type_=BigInteger),
        entries.c.kind != "definition",
    )
)


def bears_on(prefix: Prefix, entry: Logged) -> list[Collection[int]]:
    """The entries that would say less, or something else, without this one.

    They are in groups, and it is needed while one of every group is kept. A scope's definitions
    have none, since they stay while anything of that scope does.
    """
    match entry.body:
        case RulingBody():
            return [entry.body.claims]
        case RetractionBody():
            return [entry.body.entries]
        case JudgementBody():
            linked = linked_names(prefix, entry.body)
            apart = [{name_key(it.name, prefix.version)} for it in entry.body.names()]
            return [_naming(prefix, entry.audience, it) for it in ([linked] if linked else apart)]
        case PredicateBody() if not entry.audience:
            return [[number for (number,) in prefix.fetch_among(_UNDER, [entry.body.name])]]
        case PackBody() if not entry.audience:
            return [[number for (number,) in prefix.fetch_among(_UNDER, entry.body.predicates)]]
        case ActorBody() if not entry.audience:
            return [[number for (number,) in prefix.fetch(_WRITTEN_BY, actor=entry.number)]]
    return []


def _naming(prefix: Prefix, audience: int, keys: Collection[str]) -> set[int]:
    """The claims that an audience sees, and that have one of these names."""
    members = members_of(prefix, audience) if audience else ()
    seen = [prefix.section(it) for it in (SHARED, *members)] if members else [prefix]
    return {n for section in seen for query in _NAMING for (n,) in section.fetch_among(query, keys)}

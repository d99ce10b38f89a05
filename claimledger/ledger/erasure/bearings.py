"""The entries to whose meaning another entry is needed: the claims under a ruling, say."""

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger, indexed, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import SHARED, claims, entries
from claimledger.ledger.erasure.pieces import Logged
from claimledger.ledger.erasure.slots import linked_names
from claimledger.ledger.log.bodies.definitions import ActorBody, PackBody, PredicateBody
from claimledger.ledger.log.bodies.records import JudgementBody, RetractionBody, RulingBody
from claimledger.ledger.tables.scopes import members_of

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


def bears_on(prefix: Prefix, entry: Logged) -> list[int]:
    """The entries that would say less, or something else, without this one. Newest first.

    A scope's definitions have none, since they stay while anything of that scope does.
    """
    match entry.body:
        case RulingBody():
            found = set(entry.body.claims)
        case RetractionBody():
            found = set(entry.body.entries)
        case JudgementBody():
            names = linked_names(prefix, entry.body)
            members = members_of(prefix, entry.audience) if entry.audience else ()
            seen = [prefix.section(it) for it in (SHARED, *members)] if members else [prefix]
            found = {n for at in seen for query in _NAMING for (n,) in at.fetch_among(query, names)}
        case PredicateBody() if not entry.audience:
            found = {number for (number,) in prefix.fetch_among(_UNDER, [entry.body.name])}
        case PackBody() if not entry.audience:
            found = {number for (number,) in prefix.fetch_among(_UNDER, entry.body.predicates)}
        case ActorBody() if not entry.audience:
            found = {number for (number,) in prefix.fetch(_WRITTEN_BY, actor=entry.number)}
        case _:
            found = set()
    return sorted(found, reverse=True)

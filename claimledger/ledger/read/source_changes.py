"""The texts that were logged, retracted or given another trust after a position."""

from sqlalchemy import BigInteger, bindparam, select, text

from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, indexed, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import RETRACTED, sources, trusts
from claimledger.ledger.read.sources import Version

_AFTER = bindparam("after", type_=BigInteger)
_TEXTS = select(*sources.c[Version._fields]).where(written(sources), sources.c.has_text)
_LOGGED = Prepared(_TEXTS.where(ours(sources), sources.c.number > _AFTER))
_RETRACTED = Prepared(
    _TEXTS.where(indexed(sources), text(RETRACTED), sources.c.retracted.between(_AFTER, POSITION))
)
_NAMED = Prepared(_TEXTS.where(indexed(sources), sources.c.name.in_(AMONG)))
_TRUSTED = Prepared(select(trusts.c.source).where(ours(trusts), trusts.c.number > _AFTER))


def changed_since(prefix: Prefix, position: int) -> list[Version]:
    """The versions that may differ from what they were at an earlier position, oldest first."""
    asked = [prefix.ask(query, after=position) for query in (_LOGGED, _RETRACTED)]
    if not prefix.head or prefix.head.last["definition"][0] > position:
        names = {name for (name,) in prefix.fetch(_TRUSTED, after=position)}
        asked.append(prefix.ask_among(_NAMED, names))
    return sorted(
        {
            Version(number, name, time, gone if gone and gone <= prefix.position else None)
            for rows in asked
            for number, name, time, gone in rows()
        }
    )

"""Finds the entries of the rarer kinds, without passing over the others."""

from collections.abc import Collection

from sqlalchemy import BigInteger, bindparam, select, text

from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import OF_A_RARE_KIND, entries

_NUMBERS = Prepared(
    select(entries.c.number).where(
        indexed(entries),
        text(OF_A_RARE_KIND),
        entries.c.kind.in_(AMONG),
        entries.c.number > bindparam("after", type_=BigInteger),
        written(entries),
    )
)


def numbers_of(prefix: Prefix, kinds: Collection[str], after: int = 0) -> list[int]:
    """The entries of these kinds, in order. It finds no source, claim, receipt or action."""
    kinds = [kind for kind in kinds if prefix.may_have(kind)]
    return sorted(number for (number,) in prefix.fetch_among(_NUMBERS, kinds, after=after))

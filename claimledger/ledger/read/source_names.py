"""Finds the names of sources that may be other spellings of a given name."""

from collections.abc import Collection

from sqlalchemy import func, select

from claimledger.ledger.db.prefix import AMONG, Prefix, live, ours
from claimledger.ledger.db.schema import sources

_OPENING = 3
_STARTING = (
    select(sources.c.name)
    .where(ours(sources), live(sources), func.substr(sources.c.name, 1, _OPENING).in_(AMONG))
    .distinct()
)


def source_names_like(prefix: Prefix, names: Collection[str]) -> set[str]:
    """The names of the live sources that start as one of these does, in any usual case.

    The cases are spelt out because the two databases do not fold them alike.
    """
    openings = {name[:_OPENING] for name in names}
    starts = {it for each in openings for it in (each, each.lower(), each.upper(), each.title())}
    return {name for (name,) in prefix.among(_STARTING, sorted(starts))}

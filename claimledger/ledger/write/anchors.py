"""Ties what a writer keeps in memory to the log, so that none of it outlives a rollback."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from sqlalchemy import select

from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import entries

_LEAVES = Prepared(
    select(entries.c.number, entries.c.leaf).where(in_ledger(entries), entries.c.number.in_(AMONG))
)


class Anchor(NamedTuple):
    """A position and its entry's leaf. While the log has that leaf, it has all before it too."""

    position: int = 0
    leaf: bytes | None = None


def kept_values(prefix: Prefix) -> dict[Hashable, Any]:
    """Where a writer keeps things, until the next erasure. `verify` and erasure keep nothing."""
    kept = prefix.head.kept if prefix.head else None
    return {} if kept is None else kept


def ask_anchor(prefix: Prefix, earlier: Anchor) -> Callable[[], tuple[Anchor, bool]]:
    """The prefix's own anchor, and whether an earlier one holds, in the way of `Prefix.ask`."""
    rows = prefix.ask_among(_LEAVES, [earlier.position, prefix.position])

    def anchor() -> tuple[Anchor, bool]:
        leaves = dict[int, bytes](rows())
        holds = leaves.get(earlier.position) == earlier.leaf
        return Anchor(prefix.position, leaves[prefix.position]), holds

    return anchor

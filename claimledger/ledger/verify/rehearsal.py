"""Projecting a log without storing anything, to see whether the stored tables are what it gives.

Every derived row is stamped, so the projector can read the stored tables as they were at each
write. What it would store is summed instead. If the sums come out as those of the tables, then
by induction over the writes all that it read was right too.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from secrets import token_bytes

import msgspec
from sqlalchemy import Table, select

from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.prepared import Row
from claimledger.ledger.db.schema import blocks

# Rows can be forged to keep a sum of known hashes, but not one under a key chosen afterwards.
_KEY = token_bytes(16)
_encode = msgspec.msgpack.Encoder().encode


class Rehearsal(Prefix, frozen=True):
    sums: Counter[Table]

    def load(self, table: Table, rows: Sequence[Row]) -> None:
        self.sums[table] += _sum(rows)

    def amend(self, table: Table, rows: Sequence[Row], **changes: object) -> None:
        if rows:
            names = table.c.keys()
            amended = (tuple(map(changes.get, names, row)) for row in rows)
            self.sums[table] += _sum(amended) - _sum(rows)


def fingerprint(prefix: Prefix, table: Table) -> int:
    """A sum over the rows' hashes, so that no collation's order has to be trusted."""
    # Blocks that are right pass, whichever version made them.
    columns = [column for column in table.columns if column is not blocks.c.vocabulary]
    return _sum(map(tuple, prefix.stream(select(*columns).where(ours(table)))))


def _sum(rows: Iterable[Row]) -> int:
    whole = int.from_bytes
    return sum(whole(sha256(_KEY + encoded).digest()) for encoded in map(_encode, rows))

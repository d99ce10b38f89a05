"""Replaying the log: in place to rebuild, or into a scratch database to verify."""

from collections.abc import Iterable
from hashlib import sha256
from secrets import token_bytes

from sqlalchemy import Table, delete, inspect, select

from claimledger.errors import VerificationError
from claimledger.ledger import tree
from claimledger.ledger.audit import audited_entries
from claimledger.ledger.bodies import Body
from claimledger.ledger.catalog import LedgerRow
from claimledger.ledger.entries import StoredEntry, store_entries
from claimledger.ledger.guards import missing_guards
from claimledger.ledger.index import cache
from claimledger.ledger.prefix import Prefix, ours
from claimledger.ledger.projector import Projector
from claimledger.ledger.schema import DERIVED
from claimledger.ledger.sqlite import scratch_database
from claimledger.results import Verification

_BATCH = 2000
# Rows can be forged to keep a sum of known hashes, but not one under a key chosen afterwards.
_KEY = token_bytes(16)


def rebuild(prefix: Prefix, ledger: LedgerRow) -> Verification:
    """Remake every derived table. A log that fails its own checks is not built on."""
    cache.clear(prefix)
    for table in DERIVED:
        table.create(prefix.connection, checkfirst=True)
        prefix.run(delete(table).where(ours(table)))
    _replay(audited_entries(prefix, ledger), prefix.at(0), copy=False)
    return Verification(prefix.position, tree.root(prefix).hex())


def verify(prefix: Prefix, ledger: LedgerRow) -> Verification:
    with scratch_database() as connection:
        expected = Prefix(connection, prefix.ledger_id, prefix.position)
        # 1. Every entry passes its own checks.
        _replay(audited_entries(prefix, ledger), expected.at(0), copy=True)
        # 2. The tables that queries read, the tree among them, are what those entries give.
        for table in DERIVED:
            if _fingerprint(prefix, table) != _fingerprint(expected, table):
                message = f"table {table.name} does not match the log; `rebuild` remakes it"
                raise VerificationError(message, table=table.name)
    # 3. The database still refuses to change the log.
    if missing := missing_guards(prefix.connection):
        message = f"guard trigger {missing[0]} is missing or altered; `upgrade` puts it back"
        raise VerificationError(message)
    return Verification(prefix.position, tree.root(prefix).hex())


def _replay(log: Iterable[tuple[StoredEntry, Body | None]], empty: Prefix, *, copy: bool) -> None:
    projector = Projector(empty)
    batch: list[tuple[StoredEntry, Body | None]] = []
    for entry, body in log:
        batch.append((entry, body))
        if entry.header.ends_write or len(batch) >= _BATCH:
            if copy:
                store_entries(empty, [stored for stored, _ in batch])
            projector.apply([decoded for _, decoded in batch])
            batch = []
        if entry.header.ends_write:
            projector.finish()
            projector = Projector(empty.at(entry.header.number))


def _fingerprint(prefix: Prefix, table: Table) -> int | None:
    """A sum over the rows' hashes, so that no collation's order has to be trusted."""
    if not inspect(prefix.connection).has_table(table.name):
        return None
    rows = prefix.stream(select(table).where(ours(table)))
    return sum(int.from_bytes(sha256(_KEY + repr(tuple(row)).encode()).digest()) for row in rows)

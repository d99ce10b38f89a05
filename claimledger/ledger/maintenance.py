"""Replaying the log: into the derived tables to rebuild, or against them to verify."""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy import Table, delete, inspect

from claimledger.errors import StorageError, VerificationError
from claimledger.ledger import schema, tree
from claimledger.ledger.audit import audited_entries
from claimledger.ledger.bodies import Body
from claimledger.ledger.bodies.settings import SettingsBody
from claimledger.ledger.bodies.sources import SourceBody
from claimledger.ledger.catalog import LedgerRow
from claimledger.ledger.definitions import index_definitions
from claimledger.ledger.entries import StoredEntry, read_entries, store_entries
from claimledger.ledger.guards import missing_guards
from claimledger.ledger.index import cache
from claimledger.ledger.index.writing import index_texts
from claimledger.ledger.prefix import Prefix, batched, ours
from claimledger.ledger.projector import Projector, TextIndexer
from claimledger.ledger.rehearsal import Rehearsal, fingerprint
from claimledger.ledger.schema import DERIVED
from claimledger.ledger.sqlite import scratch_database
from claimledger.results import Verification

_BATCH = 2000
# The search index is merged as it grows, so its past cannot be read in place.
_OF_TEXTS = (schema.passages, schema.blocks, schema.postings)

_Log = Iterable[tuple[StoredEntry, Body | None]]


def rebuild(prefix: Prefix, ledger: LedgerRow) -> Verification:
    """Remake every derived table. A log that fails its own checks is not built on."""
    cache.clear(prefix)
    for table in DERIVED:
        table.create(prefix.connection, checkfirst=True)
        prefix.run(delete(table).where(ours(table)))
    _replay(audited_entries(prefix, ledger), prefix.at(0))
    return Verification(prefix.position, tree.root(prefix).hex())


def verify(prefix: Prefix, ledger: LedgerRow) -> Verification:
    present = set(inspect(prefix.connection).get_table_names())
    found = {table: fingerprint(prefix, table) for table in DERIVED if table.name in present}
    # 1. Every entry passes its own checks, as it is replayed.
    # 2. The tables that queries read, the tree among them, are what those entries give.
    if len(found) < len(DERIVED) or found != _rehearsed(prefix, ledger):
        # One wrong table can mislead a rehearsal about others. A copy shows which it is.
        for table, expected in _copied(prefix, ledger).items():
            if found.get(table) != expected:
                message = f"table {table.name} does not match the log; `rebuild` remakes it"
                raise VerificationError(message, table=table.name)
    # 3. The database still refuses to change the log.
    if missing := missing_guards(prefix.connection):
        message = f"guard trigger {missing[0]} is missing or altered; `upgrade` puts it back"
        raise VerificationError(message)
    return Verification(prefix.position, tree.root(prefix).hex())


def _rehearsed(prefix: Prefix, ledger: LedgerRow) -> dict[Table, int] | None:
    """The fingerprints that the tables should have, provided that they have them."""
    rehearsal = Rehearsal(prefix.connection, prefix.ledger_id, 0, Counter())
    with scratch_database() as connection:
        scratch = Prefix(connection, prefix.ledger_id, 0)
        log = _keeping_texts(audited_entries(prefix, ledger), scratch)
        try:
            _replay(log, rehearsal, lambda at, texts: index_texts(scratch.at(at.position), texts))
        except (StorageError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return None  # an altered row can hold anything at all
        texts = {table: fingerprint(scratch, table) for table in _OF_TEXTS}
    return {table: rehearsal.sums[table] for table in DERIVED} | texts


def _keeping_texts(log: _Log, scratch: Prefix) -> _Log:
    """Copies what the search index is made from, on the way past."""
    for entry, body in log:
        if isinstance(body, SettingsBody) or (isinstance(body, SourceBody) and body.text):
            store_entries(scratch, [entry])
            if isinstance(body, SettingsBody):
                index_definitions(scratch, [(entry.header.number, body)])
        yield entry, body


def _copied(prefix: Prefix, ledger: LedgerRow) -> dict[Table, int]:
    with scratch_database() as connection:
        scratch = Prefix(connection, prefix.ledger_id, 0)
        for batch in batched(read_entries(prefix), _BATCH):
            store_entries(scratch, batch)
        _replay(audited_entries(prefix, ledger), scratch)
        return {table: fingerprint(scratch, table) for table in DERIVED}


def _replay(log: _Log, empty: Prefix, texts: TextIndexer = index_texts) -> None:
    projector, batch = Projector(empty, texts), []
    for entry, body in log:
        batch.append(body)
        if entry.header.ends_write or len(batch) >= _BATCH:
            projector.apply(batch)
            batch = []
        if entry.header.ends_write:
            projector.finish()
            projector = Projector(empty.at(entry.header.number), texts)

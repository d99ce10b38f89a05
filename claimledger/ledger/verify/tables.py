"""Replaying the log: into the derived tables to rebuild them, or against them to verify.

`verify` compares two fingerprints of each derived table: that of its stored rows, and that of the
rows that a replay of the log would store. A rehearsal finds the second without storing them. Only
if they differ is the log replayed into a scratch copy, to name the table at fault.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from secrets import token_bytes
from typing import NamedTuple

import msgspec
from sqlalchemy import Table, delete, inspect, select

from claimledger.errors import StorageError, VerificationError
from claimledger.ledger.db import schema, sqlview
from claimledger.ledger.db.guards import missing_guards
from claimledger.ledger.db.prefix import Prefix, in_ledger
from claimledger.ledger.db.prepared import Row
from claimledger.ledger.db.schema import DERIVED, blocks
from claimledger.ledger.db.sqlite import scratch_database
from claimledger.ledger.log import tree
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import SettingsBody
from claimledger.ledger.log.catalog import LedgerRow
from claimledger.ledger.log.entries import StoredEntry, in_batches, read_entries, store_entries
from claimledger.ledger.tables.definitions import index_definitions
from claimledger.ledger.textindex import rebuild as texts
from claimledger.ledger.textindex import vocabulary
from claimledger.ledger.verify.columns import check_tables, remove_unlisted
from claimledger.ledger.verify.entries import audited_entries
from claimledger.ledger.write.projector import Projector
from claimledger.results import Verification

_BATCH = 2000

# Rows can be forged to keep a sum of known hashes, but not one under a key chosen afterwards.
_KEY = token_bytes(16)
_encode = msgspec.msgpack.Encoder().encode
_Log = Iterable[tuple[StoredEntry, Body | None]]


def rebuild(prefix: Prefix, ledger: LedgerRow) -> Verification:
    """Remake every derived table from the log. Raises if an entry fails its own checks."""
    for table in DERIVED:
        table.create(prefix.connection, checkfirst=True)
        remove_unlisted(prefix.connection, table)
        prefix.run(delete(table).where(in_ledger(table)))
    _replay(audited_entries(prefix, ledger), prefix.at(0))
    texts.reindex(prefix)
    return Verification(prefix.position, tree.root(prefix).hex())


class VerifyOutcome(NamedTuple):
    """What `verify` returns if it finds no fault.

    `is_outgrown` says that another version built the search index, so it could not be checked.
    """

    verification: Verification
    is_outgrown: bool


def verify(prefix: Prefix, ledger: LedgerRow) -> VerifyOutcome:
    """Check the log, and all that is derived from it. Raises at the first fault."""
    # 1. The tables hold nothing that a replay would misread or miss.
    check_tables(prefix)
    present = set(inspect(prefix.connection).get_table_names())
    found = {table: _fingerprint(prefix, table) for table in DERIVED if table.name in present}
    # 2. Every entry passes its own checks, as it is replayed.
    # 3. The tables that queries read, the tree among them, are what those entries give.
    differing = []
    if len(found) < len(DERIVED) or found != _rehearsed(prefix, ledger):
        # One wrong table can mislead a rehearsal about others. A copy shows which it is.
        differing = [it for it, total in _copied(prefix, ledger).items() if found.get(it) != total]
    marks = vocabulary.others(prefix) if schema.blocks in found else set()
    faulty = [table for table in differing if not (marks and table in texts.TABLES)]
    if not all(map(vocabulary.is_mark, marks)):
        faulty.append(schema.blocks)
    if faulty:
        message = f"table {faulty[0].name} does not match the log; `rebuild` remakes it"
        raise VerificationError(message, table=faulty[0].name)
    # 4. The database still refuses to change the log, and shows analysts the real tables.
    check_guards(prefix)
    return VerifyOutcome(Verification(prefix.position, tree.root(prefix).hex()), bool(differing))


def check_guards(prefix: Prefix) -> None:
    if missing := missing_guards(prefix.connection):
        message = f"guard trigger {missing[0]} is missing or altered; `upgrade` puts it back"
        raise VerificationError(message)
    if not sqlview.is_intact(prefix.connection):
        message = f"view {sqlview.NAME} is missing or altered; `upgrade` puts it back"
        raise VerificationError(message, table=sqlview.NAME)


def _rehearsed(prefix: Prefix, ledger: LedgerRow) -> dict[Table, int] | None:
    """Replay the log without storing rows, and return the fingerprint that each table should have.

    Returns None if the replay fails on a stored row. Since it reads the stored tables, its
    fingerprints can be believed only if they all match those of the stored tables.
    """
    rehearsal = _Rehearsal(prefix.connection, prefix.ledger_id, 0, sums=Counter())
    with scratch_database() as connection:
        scratch = Prefix(connection, prefix.ledger_id, 0)
        log = _keeping_texts(audited_entries(prefix, ledger), scratch)
        try:
            _replay(log, rehearsal)
        except (StorageError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return None  # an altered row can hold anything at all
        # The search index is merged as it grows, so its past cannot be read in place.
        texts.reindex(scratch.at(prefix.position))
        index = {table: _fingerprint(scratch, table) for table in texts.TABLES}
    return {table: rehearsal.sums[table] for table in DERIVED} | index


def _keeping_texts(log: _Log, scratch: Prefix) -> _Log:
    """Pass the log on, copying to `scratch` the entries that the search index is made from."""
    for entry, body in log:
        if isinstance(body, SettingsBody) or entry.header.kind in ("source", "erasure"):
            store_entries(scratch, [entry])
            if isinstance(body, SettingsBody):
                index_definitions(scratch, [(entry.header.number, body)])
        yield entry, body


def _copied(prefix: Prefix, ledger: LedgerRow) -> dict[Table, int]:
    """The fingerprints of the tables that the log gives when it is replayed in a scratch copy."""
    with scratch_database() as connection:
        scratch = Prefix(connection, prefix.ledger_id, 0)
        for batch in in_batches(read_entries(prefix), _BATCH):
            store_entries(scratch, batch)
        _replay(audited_entries(prefix, ledger), scratch)
        texts.reindex(scratch.at(prefix.position))
        return {table: _fingerprint(scratch, table) for table in DERIVED}


def _replay(log: _Log, empty: Prefix) -> None:
    """Project the log's entries onto an empty prefix, one write at a time, but for their texts."""
    projector, batch, scopes, parts = Projector(empty, with_texts=False), [], {}, {}
    for entry, body in log:
        batch.append(body)
        if entry.parts:
            parts[entry.header.number] = [part.text for part in entry.parts]
        if scope := entry.header.scope:
            scopes[entry.header.number], empty = scope, empty.with_scopes()
        if entry.header.ends_write or len(batch) >= _BATCH:
            projector.apply(batch, scopes, parts)
            batch, scopes, parts = [], {}, {}
        if entry.header.ends_write:
            projector.finish()
            projector = Projector(empty.at(entry.header.number), with_texts=False)


class _Rehearsal(Prefix, frozen=True, kw_only=True):
    """A prefix that sums the hashes of the rows that it is given, instead of storing them.

    Every derived row is stamped, so the projector can read the stored tables as they were at each
    write. If the sums come out as those of the tables, then by induction over the writes all that
    it read was right too.
    """

    sums: Counter[Table]

    def _insert(self, table: Table, rows: Sequence[Row]) -> None:
        self.sums[table] += _sum(rows)

    def _update(self, table: Table, rows: Sequence[Row], changes: Mapping[str, object]) -> None:
        names = table.c.keys()
        amended = (tuple(map(changes.get, names, row)) for row in rows)
        self.sums[table] += _sum(amended) - _sum(rows)


def _fingerprint(prefix: Prefix, table: Table) -> int:
    """The sum of the hashes of a table's rows, so that no collation's order has to be trusted."""
    # Blocks that are right pass, whichever version made them.
    columns = [column for column in table.columns if column is not blocks.c.vocabulary]
    return _sum(map(tuple, prefix.stream(select(*columns).where(in_ledger(table)))))


def _sum(rows: Iterable[Row]) -> int:
    whole = int.from_bytes
    return sum(whole(sha256(_KEY + encoded).digest()) for encoded in map(_encode, rows))

"""Checking a ledger. `tables.verify` is what the `verify` command runs: start there.

- `columns` compares each table's columns, and the types of its values, with the schema.
- `entries` compares each entry with its commitments and its leaf hash, and each quote with its
  source. It also checks the entries' order, times and references.
- `tables` replays the log, and compares every derived table, the Merkle nodes and the search index
  among them, with what the replay gives. Then it compares the guard triggers and the SQL view with
  their definitions. It can also `rebuild` the tables from the log.
- `recent` checks only the entries after a checkpoint, and that they extend its tree.
- `attestations` opens a checkpoint, with its timestamp and cosignatures. `rotations` knows which
  key may sign it, `vouching` compares it with the log, and `proofs` checks a proof against it.
- `export` writes entries out as exports, and compares what comes back with a root.
- `bundles/` takes some entries with their proofs, and checks them with no database.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)

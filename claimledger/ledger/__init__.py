"""The log, its Merkle tree and the tables derived from it. All the SQL is here.

Each folder imports only those listed before it:

- `db`: SQLite and PostgreSQL, the schema, and `Prefix`, on which queries are run.
- `log`: entries, their bodies, their hashes and their times.
- `tables`: the indexes derived from the log, and the look-ups on each.
- `textindex`: the search index.
- `read`: the questions that a view answers.
- `write`: appending entries, and keeping the derived tables up to date.
- `verify`: checking the log, and comparing the derived tables with it.
- `erasure`: taking content out of the log.

Start at `store`, which is one open ledger. Beside it, `transactions` puts several writes in one
commit, and `commits` lets the receipts of several threads share one. `backup` copies a SQLite file,
and `revisions` and `upgrades` bring a database up to date.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)

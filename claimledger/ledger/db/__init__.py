"""The two databases, SQLite and PostgreSQL, and the means of querying either.

Start at `schema`, which has the tables, and `prefix`, on which queries are run.

- Opening: `connect` gives a `database.Database`, which `sqlite` and `postgres` implement.
- Fewer and cheaper queries: `prepared` statements, PostgreSQL's `outbox`, the `head` that each
  transaction reads first, the values that are `kept` by it, and `loans` of things that grow.
- Waiting: the `locks` that this process holds.
- Beside the tables: the `guards` on the log, the analysts' `sqlview`, and PostgreSQL's `roles`.
- Files: making `new_files` safely, and detecting `live_files`, which must not be opened.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)

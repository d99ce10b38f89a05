"""A copy of a SQLite database as it was at one moment, made while others go on writing."""

import sqlite3
from contextlib import closing
from pathlib import Path

from claimledger.errors import InputError, StorageError
from claimledger.ledger.db.database import Database
from claimledger.ledger.db.new_files import check_free, new_file
from claimledger.ledger.db.sqlite import SQLite
from claimledger.ledger.db.sqlite_faults import check_pages, is_out_of_room
from claimledger.ledger.db.sqlite_handles import driver_of
from claimledger.ledger.log.positions import positions

_PAGES_A_STEP = 2000


def check_copyable(database: Database) -> None:
    if not isinstance(database, SQLite):
        raise InputError(f"{database.label} is not SQLite; use pg_dump, or `export` each ledger")


def copy(database: Database, path: Path) -> dict[str, int]:
    """Copy the database to a new file, and return the position of each ledger in the copy."""
    for side in ("-wal", "-journal"):  # SQLite would play either of these into the copy
        check_free(Path(f"{path}{side}"))
    with new_file(path) as partial, database.reading() as connection:
        # The first read fixes the state that the whole transaction sees, the copy included.
        copied = positions(connection)
        try:
            with closing(sqlite3.connect(partial)) as target:
                # `new_file` sees to durability, and no side file is to be left if this fails.
                for pragma in ("locking_mode = EXCLUSIVE", "journal_mode = OFF"):
                    target.execute(f"PRAGMA {pragma}")
                # Between steps, the callback lets Python notice Ctrl-C.
                driver_of(connection).backup(target, pages=_PAGES_A_STEP, progress=lambda *_: None)
                check_pages(target, database.label)
        except sqlite3.Error as error:
            if is_out_of_room(error):
                raise StorageError(f"{path}: {error}; make room and try again") from error
            raise
    return copied

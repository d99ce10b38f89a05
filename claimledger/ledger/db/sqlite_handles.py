"""Raw `sqlite3` connections: opening one safely after a fork, and waiting for the writer lock."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import cast
from weakref import WeakSet

from sqlalchemy import Connection

from claimledger.errors import StorageError
from claimledger.ledger.db.database import PATIENCE_SECONDS
from claimledger.ledger.db.sqlite_faults import code_of

_WAIT_MS = 20


class _Handle(sqlite3.Connection):
    path: Path | None = None

    def close(self) -> None:
        # SQLite puts off closing while a cursor lives, as in a traceback, and keeps its locks.
        with suppress(sqlite3.Error):
            self.rollback()
        super().close()
        _open.discard(self)


_open: WeakSet[_Handle] = WeakSet()
# The connections that were open when this process was forked. SQLite would take the parent's locks
# on their files for its own, and the parent could then delete a WAL that this process is writing.
_inherited: list[_Handle] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _inherited.extend(_open))


def open_handle(uri: str, path: Path | None) -> sqlite3.Connection:
    """Connect to SQLite.

    Raises `StorageError` if this process inherited a connection to the same file through a fork.
    """
    if path and any(handle.path == path for handle in _inherited):
        raise StorageError(
            f"{path} was being read or written when this process was forked from another; "
            'start it with "spawn" or "forkserver"'
        )
    handle = sqlite3.connect(
        uri,
        uri=True,
        timeout=PATIENCE_SECONDS,
        isolation_level=None,  # which leaves BEGIN to us
        check_same_thread=False,
        factory=_Handle,
        cached_statements=512,  # a query has one for each length of its lists
    )
    handle.path = path
    _open.add(handle)
    return handle


def driver_of(connection: Connection) -> sqlite3.Connection:
    """The `sqlite3` connection beneath SQLAlchemy's."""
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


def run_in_turn(driver: sqlite3.Connection, statement: str) -> None:
    """Run a statement that needs the writer lock, waiting for that in short spells.

    In one long wait, SQLite would be deaf to Ctrl-C, and would try ever less often.
    """
    deadline = time.monotonic() + PATIENCE_SECONDS
    driver.execute(f"PRAGMA busy_timeout = {_WAIT_MS}")
    try:
        while True:
            try:
                driver.execute(statement).fetchall()
                return
            except sqlite3.Error as error:
                if code_of(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.001)  # two that switch to WAL together are not made to wait
    finally:
        driver.execute(f"PRAGMA busy_timeout = {PATIENCE_SECONDS * 1000}")

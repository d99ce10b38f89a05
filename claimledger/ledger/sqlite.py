"""SQLite: one file in WAL mode, with every commit synced to disk."""

import os
import sqlite3
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, QueuePool, StaticPool, create_engine

from claimledger.errors import Error, InputError, NotFoundError, StorageError
from claimledger.ledger.database import Database
from claimledger.ledger.schema import metadata

_PATIENCE_SECONDS = 300
_SCRUB_PATIENCE_MS = 3000
_WAL_BYTES = 8 * 2**20
_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",
    "secure_delete = ON",
    "recursive_triggers = ON",
    "cache_size = -32000",
    "wal_autocheckpoint = 0",  # see _checkpoint
    f"journal_size_limit = {_WAL_BYTES}",
)


class SQLite(Database):
    """A file, or with no path a database in this process's memory."""

    def __init__(self, path: Path | None, *, create: bool, read_only: bool) -> None:
        label = str(path or ":memory:")
        self._path = path and _checked(path, create)
        self._protected = bool(self._path and _is_protected(self._path))
        if self._path:
            self._uri = f"{self._path.as_uri()}?mode={'rwc' if create else 'rw'}"
        else:
            self._uri = f"file:/{uuid.uuid4().hex}?vfs=memdb"
        pool = {"poolclass": NullPool} if self._protected else _SHARED_POOL
        engine = create_engine("sqlite://", creator=self._connect, hide_parameters=True, **pool)
        super().__init__(engine, label, read_only)

    def _connect(self) -> sqlite3.Connection:
        uri = self._uri
        if self._path and self._protected:
            # A WAL reader makes two side files. Where it may not, it can still read a file that
            # no writer has open; `reading` notices if one comes.
            uri = f"{self._path.as_uri()}?{'mode=ro' if self._wal_size() else 'immutable=1'}"
        # With isolation_level=None the driver leaves BEGIN to us.
        connection = sqlite3.connect(
            uri, uri=True, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        unlocked = self._path if self._protected and not self._wal_size() else None
        before = unlocked and unlocked.stat().st_mtime_ns
        with super().reading() as connection:
            yield connection
        if unlocked and unlocked.stat().st_mtime_ns != before:
            raise StorageError(f"{self.label} changed while it was being read; try again")

    def owns(self, path: Path) -> bool:
        return os.path.realpath(path) in (f"{self._path}{side}" for side in ("", "-wal", "-shm"))

    def prepare(self, tables: list[str]) -> None:
        if tables:
            raise InputError(f"{self.label} is some other SQLite database; choose a new file")
        # Two processes that both switch to WAL are told "busy" without being made to wait.
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                with closing(self._connect()) as connection:
                    connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise self._explain(error) from error
                time.sleep(0.01)

    def _begin_read(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def _begin_write(self, connection: Connection, lock: int) -> None:
        if self._wal_size() > _WAL_BYTES:
            self._checkpoint(connection)
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def _checkpoint(self, connection: Connection) -> None:
        """Fold the WAL into the file while no one can write.

        Before 3.51.3, a checkpoint that races a commit can lose pages (the "WAL-reset bug"). So
        none is automatic: one connection holds the writer lock while another checkpoints.
        """
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        with self.connected() as other:
            other.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
        connection.rollback()

    def scrub(self) -> None:
        with self.connected() as connection:
            # Moving rows between pages leaves copies that secure_delete does not reach.
            connection.exec_driver_sql("VACUUM")
            if self._path is None:
                return
            self._checkpoint(connection)
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_SCRUB_PATIENCE_MS}")
            # A reader makes this say "busy" instead of raising.
            is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_PATIENCE_SECONDS * 1000}")
        if is_busy:
            raise StorageError(
                f"{self.label}: the erasure is logged, but a reader keeps the old text in the "
                "file or its WAL; close that reader and run the erasure again"
            )

    def _wal_size(self) -> int:
        try:
            return Path(f"{self._path}-wal").stat().st_size if self._path else 0
        except OSError:
            return 0

    def _explain(self, cause: BaseException) -> Error:
        if getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            return InputError(f"{self.label} is not a ledger, or any SQLite file; check the path")
        return super()._explain(cause)


_SHARED_POOL = {"poolclass": QueuePool, "max_overflow": -1, "pool_use_lifo": True}


def _checked(path: Path, create: bool) -> Path:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a ledger; name a file")
        if not path.exists() and not create:
            raise NotFoundError(f"{path} does not exist; check the path, or write to it first")
        if not path.parent.is_dir():
            raise NotFoundError(f"{path}: there is no folder {path.parent}; create that first")
        return path.resolve()
    except OSError as error:
        raise StorageError(f"{path}: {error.strerror}; check the path") from error


def _is_protected(path: Path) -> bool:
    return path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


@contextmanager
def scratch_database() -> Iterator[Connection]:
    """Empty tables in a file with no name, which vanishes with the connection."""
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(""), poolclass=StaticPool)
    try:
        with engine.connect() as connection:
            metadata.create_all(connection, checkfirst=False)
            yield connection
    finally:
        engine.dispose()

"""SQLite: one file in WAL mode, with every commit synced to disk."""

import os
import shutil
import sqlite3
import uuid
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, NullPool, QueuePool, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from claimledger.errors import Error, InputError, NotFoundError, StorageError
from claimledger.ledger.db import locks, pools, sqlite_faults
from claimledger.ledger.db.database import PATIENCE_SECONDS, Database, First, first_line
from claimledger.ledger.db.schema import metadata
from claimledger.ledger.db.sqlite_handles import driver_of, open_handle, run_in_turn

_T = TypeVar("_T")

# The first that lets several connections share a database in memory.
_OLDEST = (3, 36)
_SIDE_FILE_BYTES = 2**16
_SCRUB_PATIENCE_MS = 3000
# Until the WAL is this long, each commit has to lengthen it, which is slower than to overwrite it.
_WAL_BYTES = 4 * 2**20
_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",
    "secure_delete = ON",
    "recursive_triggers = ON",
    "cache_size = -96000",  # most of the indexes of a million claims
    "wal_autocheckpoint = 0",  # see _checkpoint
    f"journal_size_limit = {_WAL_BYTES}",
)


class _Pool(pools.Pool):
    """The connections to one file, or to a database in memory if `path` is None."""

    def __init__(self, uri: str, path: Path | None, *, is_protected: bool) -> None:
        self._uri, self._path, self._is_protected = uri, path, is_protected
        # What the path has led to. A connection keeps its file, though that is deleted or replaced.
        self._files = {_identity(path)} - {None}
        how = {"poolclass": NullPool} if is_protected else _SHARED_POOL
        super().__init__(
            create_engine("sqlite://", creator=self.connect, hide_parameters=True, **how)
        )

    def is_current(self) -> bool:
        return self._files <= {_identity(self._path)}

    def connect(self) -> sqlite3.Connection:
        uri = self._uri
        if self._path and self._is_protected:
            # A WAL reader makes two side files. Where it may not, it can still read a file that
            # no writer has open; `reading` notices if one comes.
            uri = f"{self._path.as_uri()}?{'mode=ro' if _has_wal(self._path) else 'immutable=1'}"
        connection = open_handle(uri, self._path)
        try:
            self._files |= {_identity(self._path)}
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except BaseException:
            connection.close()
            raise
        return connection


class SQLite(Database):
    """A SQLite database: a file or, if `path` is None, one in this process's memory."""

    def __init__(self, path: Path | None, *, create: bool, read_only: bool) -> None:
        label = str(path or ":memory:")
        if sqlite3.sqlite_version_info < _OLDEST:
            raise StorageError(
                f"{label}: this Python has SQLite {sqlite3.sqlite_version}, and claimledger needs "
                f"{_OLDEST[0]}.{_OLDEST[1]} or later; use a Python that has one, or PostgreSQL"
            )
        self._path = path and _checked(path, create)
        self._protected = bool(self._path and _is_protected(self._path, read_only))
        if self._path:
            self._uri = f"{self._path.as_uri()}?mode={'rwc' if create else 'rw'}"
        else:
            self._uri = f"file:/{uuid.uuid4().hex}?vfs=memdb"
        key = (self._path or self._uri, read_only, self._protected)
        make = partial(_Pool, self._uri, self._path, is_protected=self._protected)
        self._pool = pools.join(self, key, make)
        super().__init__(self._pool.engine, label, read_only)
        # A database in memory lasts as long as a connection does, and Ctrl-C can close the pool's.
        self._anchor = None if self._path else self._pool.connect()

    def _reading(self, begin: First[_T]) -> AbstractContextManager[_T]:
        if self._path is None:
            return self._reading_memory(begin)
        return self._reading_protected(begin) if self._protected else self._connected(begin)

    @contextmanager
    def _reading_memory(self, begin: First[_T]) -> Iterator[_T]:
        """Read a database in memory, refusing if that would wait for the caller's own write.

        A database in memory has no WAL, so its readers and its writer wait for each other.
        """
        with locks.waiting(lambda: self._uri) as own:
            if own:
                raise self.waiting_for_itself(is_same_ledger=True)
        with self.connected() as connection, locks.holding((self._uri, "read"), 0, connection):
            yield begin(connection)

    @contextmanager
    def _reading_protected(self, begin: First[_T]) -> Iterator[_T]:
        """Read a file whose side files cannot be made, and raise if it changed meanwhile."""
        unlocked = None if _has_wal(self._path) else self._path
        before = unlocked and unlocked.stat().st_mtime_ns
        try:
            with self._connected(begin) as found:
                yield found
        finally:  # such a change can also look like damage
            if unlocked and unlocked.stat().st_mtime_ns != before:
                raise StorageError(f"{self.label} changed while it was being read; try again")

    def check_pages(self, connection: Connection) -> None:
        sqlite_faults.check_pages(driver_of(connection), self.label)

    def close(self) -> None:
        super().close()
        self._pool.leave(self)
        if self._anchor:
            self._anchor.close()

    def owns(self, path: Path) -> bool:
        return os.path.realpath(path) in (f"{self._path}{side}" for side in ("", "-wal", "-shm"))

    def prepare(self, tables: list[str]) -> None:
        if tables:
            raise InputError(f"{self.label} is some other SQLite database; choose a new file")
        with self.connected() as connection:
            run_in_turn(driver_of(connection), "PRAGMA journal_mode = WAL")

    def _borrow(self) -> Connection:
        try:
            return self._pool.idle.pop()
        except IndexError:
            return super()._borrow()

    def _end(self, connection: Connection) -> None:
        if connection.in_transaction():
            connection.rollback()
        else:
            driver_of(connection).rollback()

    def _give_back(self, connection: Connection) -> None:
        # One is kept at hand, since a trip through the pool costs as much as a whole query.
        if self._pool.idle or self._protected or self._closed or connection.get_execution_options():
            connection.close()
        else:
            self._pool.idle.append(connection)

    def _begin_read(self, first: First[_T], connection: Connection) -> _T:
        driver_of(connection).execute("BEGIN")
        return first(connection)

    def _begin_write(
        self, first: First[_T], connection: Connection, lock: int
    ) -> tuple[Hashable, _T]:
        if self._path is None and (self._uri, "read") in (it.name for it in locks.held_here()):
            raise InputError(
                f"{self.label}: this call would wait for the read that it is made from; "
                "make it afterwards, or keep the ledger in a file"
            )
        if _wal_size(self._path) > _WAL_BYTES:
            self._checkpoint(connection)
        _take_lock(connection)
        return self._lock_name(connection, lock), first(connection)

    def _lock_name(self, connection: Connection, lock: int) -> Hashable:
        return self._path or self._uri

    def _await_writers(self, connection: Connection, ledger_id: int) -> None:
        # Only the lock shows that someone is writing, and it takes the right to write.
        if not self._protected:
            _take_lock(connection)

    def _checkpoint(self, connection: Connection) -> None:
        """Fold the WAL into the file while no one can write.

        Before 3.51.3, a checkpoint that races a commit can lose pages (the "WAL-reset bug"). So
        none is automatic: one connection holds the writer lock while another checkpoints.
        """
        _take_lock(connection)
        with self.connected() as other:
            other.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
        connection.rollback()

    def scrub(self) -> None:
        try:
            is_kept = self._vacuum()
        except StorageError as error:
            unfinished = "The erasure is logged, but old text may stay until it is run again"
            raise StorageError(f"{error}. {unfinished}") from error
        if is_kept:
            raise StorageError(
                f"{self.label}: the erasure is logged, but a reader keeps the old text in the "
                "file or its WAL; close that reader and run the erasure again"
            )

    def _vacuum(self) -> bool:
        """Rewrite the file and empty the WAL. Returns whether a reader kept it from emptying."""
        with self.connected() as connection:
            # Moving rows between pages leaves copies that secure_delete does not reach.
            run_in_turn(driver_of(connection), "VACUUM")
            if self._path is None:
                return False
            self._checkpoint(connection)
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_SCRUB_PATIENCE_MS}")
            # A reader makes this say "busy" instead of raising.
            is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {PATIENCE_SECONDS * 1000}")
        return bool(is_busy)

    def _explain(self, cause: BaseException) -> Error:
        return sqlite_faults.explain(cause, self.label, self._path) or super()._explain(cause)

    def _before_fork(self) -> None:
        if self._path:
            self._pool.close_idle()
            self.engine.pool.dispose()


def _identity(path: Path | None) -> tuple[int, int] | None:
    """What tells the file at a path from any other that has been there. None if there is none."""
    try:
        found = path and path.stat()
    except OSError:
        return None
    return (found.st_dev, found.st_ino) if found else None


def _has_wal(path: Path | None) -> bool:
    """Whether a WAL with something in it is there, even one that this process may not read."""
    try:
        return Path(f"{path}-wal").stat().st_size > 0
    except OSError:
        return False


def _wal_size(path: Path | None) -> int:
    # Not by `stat`: once a file's times have been read, Linux journals them at its next write.
    if path is None:
        return 0
    try:
        wal = os.open(f"{path}-wal", os.O_RDONLY)
    except OSError:
        return 0
    try:
        return os.lseek(wal, 0, os.SEEK_END)
    finally:
        os.close(wal)  # which drops no lock, since SQLite takes none on this file


def _take_lock(connection: Connection) -> None:
    connection.begin()
    run_in_turn(driver_of(connection), "BEGIN IMMEDIATE")


_SHARED_POOL = {"poolclass": QueuePool, "max_overflow": -1, "pool_use_lifo": True}


def _checked(path: Path, create: bool) -> Path:
    """Resolve a ledger's path.

    Raises if it is a folder, its folder is missing, or it does not exist and `create` is false.
    """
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


def _is_protected(path: Path, read_only: bool) -> bool:
    """Whether the file must be read without making its -wal and -shm files.

    That is so if it or its folder is not writable or, with `read_only`, if the disk is full.
    """
    if not path.exists():
        return False
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return not is_writable or (read_only and shutil.disk_usage(path).free < _SIDE_FILE_BYTES)


@contextmanager
def scratch_database() -> Iterator[Connection]:
    """Yield a connection to a temporary SQLite database that has our tables, empty.

    Its file has no name, and vanishes with the connection.
    """
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(""), poolclass=StaticPool)
    try:
        with engine.connect() as connection:
            metadata.create_all(connection, checkfirst=False)
            yield connection
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        if not sqlite_faults.is_out_of_room(cause):
            raise
        remedy = "make room in the temporary folder, or name another in SQLITE_TMPDIR"
        raise StorageError(f"the scratch copy: {first_line(cause)}; {remedy}") from error
    finally:
        engine.dispose()

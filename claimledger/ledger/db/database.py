"""What the ledger needs of a database, whichever it is: transactions, a lock and plain errors."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, overload
from weakref import WeakSet

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from claimledger.errors import Error, InputError, StorageError
from claimledger.ledger.db import locks

# Ledger ids start at 1, which leaves this lock for changes to the schema and the list of ledgers.
SCHEMA_LOCK = 0
# How long a writer waits for its turn.
PATIENCE_SECONDS = 300
_KEPT = "claimledger kept"

_T = TypeVar("_T")
# What a transaction reads first, in the round trip that begins it. The block is given its result.
# It must change nothing, since it runs again on a new connection if the first proves dead.
First = Callable[[Connection], _T]


def _itself(connection: Connection) -> Connection:
    return connection


class Database(ABC):
    """An open database, which may hold several ledgers.

    `label` names the database in messages, and never holds a password.
    """

    # What to check if no ledger is found.
    address = "the path"

    def __init__(self, engine: Engine, label: str, read_only: bool) -> None:
        self.engine = engine
        self.label = label
        self.read_only = read_only
        self._closed = False
        self._driver_error: type[Exception] = engine.dialect.loaded_dbapi.Error
        # Not the pool's: a database can be dropped and made again while that lasts.
        self._kept: dict[Hashable, Any] = {}
        _opened.add(self)

    @overload
    def reading(self) -> AbstractContextManager[Connection]: ...
    @overload
    def reading(self, first: First[_T]) -> AbstractContextManager[_T]: ...
    def reading(self, first: First[Any] = _itself) -> AbstractContextManager[Any]:
        """A transaction that sees one state of the database throughout."""
        return self._reading(partial(self._begin_read, first))

    def glance(self, only: First[_T]) -> _T:
        """What one query finds. It needs no transaction, which saves a round trip."""
        with self._reading(partial(self._begin_glance, only)) as found:
            return found

    @overload
    def writing(self, lock: int) -> AbstractContextManager[Connection]: ...
    @overload
    def writing(self, lock: int, first: First[_T]) -> AbstractContextManager[_T]: ...
    def writing(self, lock: int, first: First[Any] = _itself) -> AbstractContextManager[Any]:
        """A transaction that holds the writer lock, and commits if the block does not raise."""
        return self._writing(lock, first)

    def _reading(self, begin: First[_T]) -> AbstractContextManager[_T]:
        return self._connected(begin)

    @contextmanager
    def _writing(self, lock: int, first: First[_T]) -> Iterator[_T]:
        if self.read_only:
            raise InputError(f"{self.label} was opened read-only; open it again without read_only")
        with self._connected(_itself) as connection:
            with locks.waiting(partial(self._lock_name, connection, lock)) as own:
                if own:
                    raise self.waiting_for_itself(is_same_ledger=own.ledger_id == lock)
                name, found = self._begin_write(first, connection, lock)
            with locks.holding(name, lock, connection):
                yield found
                self._commit(connection)

    def await_writers(self, ledger_id: int, instant: int) -> None:
        """Wait for any open write to the ledger that could be dated at or before `instant`.

        Raises `InputError` if that write is the caller's own.
        """
        with self.connected() as connection:
            name_of = cache(partial(self._lock_name, connection, ledger_id))
            held = locks.holder(name_of)
            if held and (held.ledger_id != ledger_id or held.is_after(instant)):
                return
            with locks.waiting(name_of) as own:
                if own:
                    raise self.waiting_for_itself(is_same_ledger=True)
                self._await_writers(connection, ledger_id)

    def waiting_for_itself(self, *, is_same_ledger: bool) -> InputError:
        """The error for a call that would deadlock on a lock that its own caller holds."""
        if is_same_ledger:
            which, remedy = "the", "use the Ledger that opened it, or make a list of the rows first"
        else:
            which, remedy = "another", "the ledgers of a SQLite file share one lock"
        return InputError(
            f"{self.label}: this call would wait for a write or transaction on {which} ledger that "
            f"may be waiting for it; make it before or after ({remedy})"
        )

    def connected(self) -> AbstractContextManager[Connection]:
        """A connection with no transaction begun, whose driver's errors are raised as ours."""
        return self._connected(_itself)

    @contextmanager
    def _connected(self, begin: First[_T]) -> Iterator[_T]:
        if self._closed:
            raise InputError(f"{self.label} has been closed; open it again")
        earlier = sys.exception()
        try:
            connection = self._borrow()
            try:
                self._lend(connection)
                yield begin(connection)
                self._end(connection)
            except Error:
                with suppress(DBAPIError):  # the connection may be lost, which `Error` has said
                    connection.rollback()
                connection.close()
                raise
            except BaseException:
                # The driver may have stopped half way through a command, and cannot roll back.
                connection.invalidate()
                connection.close()
                locks.forget(connection)
                raise
            self._give_back(connection)
        except (DBAPIError, self._driver_error) as error:
            if interrupt := interrupt_behind(error, earlier):
                raise interrupt from None
            raise self._explain(getattr(error, "orig", None) or error) from error
        except AssertionError as error:  # SQLAlchemy's, if Ctrl-C came as it ended a transaction
            if interrupt := interrupt_behind(error, earlier):
                raise interrupt from None
            raise

    def staying(self) -> AbstractContextManager[object]:
        """A block of transactions that follow at once, where one may end as the next begins."""
        return nullcontext()

    def end_read(self) -> None:  # noqa: B027 - only a database that puts that off overrides it
        """End the read that this thread's `staying` has left open, if there is one."""

    def owns(self, path: Path) -> bool:
        """Whether this is one of the database's own files."""
        return False

    def check_pages(self, connection: Connection) -> None:  # noqa: B027 - a server sees to its own
        """Raise if the storage is damaged, even in an index that no check of rows would read."""

    def scrub(self) -> None:  # noqa: B027 - only a database that can do so overrides it
        """Leave no copy of deleted content in the database's files, or raise."""

    def close(self) -> None:
        """Refuse all further use. A subclass also leaves its pool."""
        self._closed = True
        self._kept.clear()

    def _borrow(self) -> Connection:
        return self.engine.connect()

    def _lend(self, connection: Connection) -> None:
        connection.info[_KEPT] = self._kept

    def _end(self, connection: Connection) -> None:
        """End whatever transaction is open, which has written nothing."""
        connection.rollback()

    def _give_back(self, connection: Connection) -> None:
        connection.close()

    def _begin_glance(self, only: First[_T], connection: Connection) -> _T:
        return only(connection)

    def _commit(self, connection: Connection) -> None:
        connection.commit()

    def _explain(self, cause: BaseException) -> Error:
        """Turn a driver's error into one of ours, which says what to do."""
        return StorageError(f"{self.label}: {first_line(cause)}; check the database and try again")

    def _before_fork(self) -> None:  # noqa: B027 - each database needs one of the two
        """Prepare for a fork, in the parent. No connection may be used by two processes."""

    def _after_fork(self) -> None:  # noqa: B027
        """Let go of the parent's connections, in the child of a fork."""

    @abstractmethod
    def prepare(self, tables: list[str]) -> None:
        """Set the database up for its first ledger, or raise if it is unsuitable.

        `tables` names the tables that it already has.
        """

    @abstractmethod
    def _begin_read(self, first: First[_T], connection: Connection) -> _T: ...

    @abstractmethod
    def _begin_write(
        self, first: First[_T], connection: Connection, lock: int
    ) -> tuple[Hashable, _T]:
        """Take the writer lock. Returns its `_lock_name`, and what `first` then finds."""

    @abstractmethod
    def _lock_name(self, connection: Connection, lock: int) -> Hashable:
        """The lock's name, shared by every `Database` that would contend for it and no other."""

    @abstractmethod
    def _await_writers(self, connection: Connection, ledger_id: int) -> None: ...


def kept_by(connection: Connection) -> dict[Hashable, Any]:
    """Where caches may keep things until the `Database` that lent this connection is closed."""
    kept: dict[Hashable, Any] = connection.info.get(_KEPT, {})
    return kept


def first_line(cause: BaseException) -> str:
    """The first line of a driver's message. The later ones can quote a row."""
    return str(cause).strip().partition("\n")[0]


def interrupt_behind(
    error: BaseException | None, earlier: BaseException | None
) -> BaseException | None:
    """The Ctrl-C or exit, if any, that led to a driver's error.

    The search stops at `earlier`, an exception that the caller was already handling.
    """
    while error is not None and error is not earlier:
        if isinstance(error, KeyboardInterrupt | SystemExit):
            return error
        error = error.__context__
    return None


_opened: WeakSet[Database] = WeakSet()


def _before_fork() -> None:
    for database in list(_opened):
        database._before_fork()


def _after_fork() -> None:
    for database in list(_opened):
        database._after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork)

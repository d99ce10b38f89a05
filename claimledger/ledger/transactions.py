"""Several writes in one commit. A thread that has a transaction open does all its work in it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from claimledger.errors import Error, InputError, StorageError
from claimledger.ledger.db import locks
from claimledger.ledger.db.database import Database, First
from claimledger.ledger.db.prepared import ask
from claimledger.ledger.log.positions import now, whole_log
from claimledger.ledger.store import Store

_T = TypeVar("_T")


class _TransactionDatabase(Database):
    """A database as an open transaction sees it: one connection, which holds the writer lock.

    Each write on it is a savepoint.
    """

    def __init__(self, outer: Database) -> None:
        super().__init__(outer.engine, outer.label, outer.read_only)
        self._outer = outer
        self._connection: Connection | None = None
        self._has_failed = False
        self._is_writing = False

    @property
    def has_begun(self) -> bool:
        return self._connection is not None

    def begin(self, ending: ExitStack, lock: int) -> None:
        """Take the writer lock, until `ending` closes and so commits."""
        log = ending.enter_context(self._outer.writing(lock, partial(whole_log, ledger_id=lock)))
        connection = log.connection
        locks.note_stamp(connection, now(log).stamp)
        # `provisional` stops caches from keeping what may yet be rolled back.
        self._connection = connection.execution_options(provisional=True)

    def check(self) -> None:
        """Raise if the transaction has failed.

        After a fault the database may have rolled back alone, and would commit what follows.
        """
        if self._has_failed or (self._connection and self._connection.invalidated):
            raise StorageError(f"{self.label}: the transaction has failed; run all of it again")

    def connected(self) -> AbstractContextManager[Connection]:
        return self._lent(lambda connection: connection)

    def _reading(self, begin: First[_T]) -> AbstractContextManager[_T]:
        return self._lent(begin)

    @contextmanager
    def _lent(self, begin: First[_T]) -> Iterator[_T]:
        self.check()
        assert self._connection
        try:
            yield begin(self._connection)
        except (DBAPIError, self._driver_error) as error:
            self._has_failed = True
            raise self._explain(getattr(error, "orig", None) or error) from error

    @contextmanager
    def _writing(self, lock: int, first: First[_T]) -> Iterator[_T]:
        if self._is_writing:  # this one would land in the middle of it
            raise self.waiting_for_itself(is_same_ledger=True)
        with self.connected() as connection:
            ask(connection, "SAVEPOINT claimledger_write")
            try:
                self._is_writing = True
                yield first(connection)
            except BaseException as error:
                is_fault = isinstance(error, DBAPIError | self._driver_error | StorageError)
                # An interrupt can leave the driver in the middle of a statement.
                if is_fault or connection.invalidated or not isinstance(error, Exception):
                    self._has_failed = True
                else:
                    connection.exec_driver_sql("ROLLBACK TO SAVEPOINT claimledger_write")
                    connection.exec_driver_sql("RELEASE SAVEPOINT claimledger_write")
                raise
            finally:
                self._is_writing = False
            connection.exec_driver_sql("RELEASE SAVEPOINT claimledger_write")

    def owns(self, path: Path) -> bool:
        return self._outer.owns(path)

    def _explain(self, cause: BaseException) -> Error:
        return self._outer._explain(cause)

    def _lock_name(self, connection: Connection, lock: int) -> None:
        """Name no lock: a call in the transaction takes none, so it cannot wait for itself."""

    def prepare(self, tables: list[str]) -> None:
        """Do nothing: a transaction only starts on a database that has its tables."""

    def _begin_read(self, first: First[_T], connection: Connection) -> _T:
        return first(connection)

    def _begin_write(self, first: First[_T], connection: Connection, lock: int) -> tuple[None, _T]:
        return None, first(connection)

    def _await_writers(self, connection: Connection, ledger_id: int) -> None:
        """Do nothing: this transaction has the lock."""


class LateDatabase(_TransactionDatabase):
    """A transaction that begins at its first write, and then calls `on_begin`.

    Until then it reads as if there were none. `was_left` says that a call ran outside it.
    """

    def __init__(self, outer: Database, ending: ExitStack, on_begin: Callable[[], None]) -> None:
        super().__init__(outer)
        self._ending, self._on_begin = ending, on_begin
        self.was_left = False

    def connected(self) -> AbstractContextManager[Connection]:
        return super().connected() if self.has_begun else self._outer.connected()

    def reading(self, *first: Any) -> AbstractContextManager[Any]:
        return super().reading(*first) if self.has_begun else self._outer.reading(*first)

    def glance(self, only: First[_T]) -> _T:
        return super().glance(only) if self.has_begun else self._outer.glance(only)

    def take_lock(self, lock: int) -> None:
        """Begin, unless a write has already."""
        if not self.has_begun:
            self.begin(self._ending, lock)
            self._on_begin()

    @contextmanager
    def _writing(self, lock: int, first: First[_T]) -> Iterator[_T]:
        self.take_lock(lock)
        with super()._writing(lock, first) as found:
            yield found

    def await_writers(self, ledger_id: int, instant: int) -> None:
        if not self.has_begun:
            self._outer.await_writers(ledger_id, instant)


class _TransactionStore(Store):
    """The store that stands in for `outer`, on one thread, while a transaction is open."""

    def __init__(self, outer: Store, database: _TransactionDatabase) -> None:
        super().__init__(database, outer.ledger, outer.actor)
        self.outer = outer
        self.thread = threading.get_ident()
        self.state: Literal["open", "committed", "rolled back"] = "open"


class _OpenTransactions(threading.local):
    """The transactions that this thread has open, by the store that each was opened on."""

    def __init__(self) -> None:
        self.within: dict[Store, _TransactionStore] = {}


_open = _OpenTransactions()


def current(store: Store) -> Store:
    """The store that this thread must use for `store`: that of its open transaction, if any."""
    if store.whole is not store:
        whole = current(store.whole)
        return store if whole is store.whole else whole.borrowed(store.actor, store.restriction)
    while isinstance(store, _TransactionStore) and store.state == "committed":
        store = store.outer
    if isinstance(store, _TransactionStore):
        if store.state == "rolled back":
            raise InputError("this view is of a transaction that was rolled back; take a new one")
        if store.thread != threading.get_ident():
            raise InputError("this view is of another thread's open transaction; let that commit")
    while store in _open.within:
        store = _open.within[store]
    return store


def is_in_transaction(store: Store) -> bool:
    """Whether a store that `current` gave is of a transaction, even one that has not yet begun."""
    return isinstance(store.whole, _TransactionStore)


def committed(store: Store, what: str) -> Store:
    """Return the store, or raise `InputError` if it belongs to a transaction.

    This is for calls that must not rest on entries that may yet be rolled back. They can still run
    before a late transaction has begun.
    """
    inner, database = store.whole, store.database
    if not isinstance(inner, _TransactionStore):
        return store
    if isinstance(database, LateDatabase) and not database.has_begun:
        database.was_left = True
        return committed(inner.outer.borrowed(store.actor, store.restriction), what)
    raise InputError(f"{what} cannot be part of a transaction; call it afterwards")


@contextmanager
def transaction(store: Store) -> Iterator[None]:
    """A block in which all that this thread writes to the store is committed together.

    So is what it writes to any of the ledger's scopes.
    """
    database, ending = _TransactionDatabase(store.whole.database), ExitStack()
    with _standing_in(store.whole, database, ending):
        database.begin(ending, store.ledger.id)
        yield


@contextmanager
def late_transaction(store: Store, on_begin: Callable[[], None]) -> Iterator[LateDatabase]:
    """As `transaction`, but it takes the lock only to write, so extraction holds nobody up."""
    ending = ExitStack()
    database = LateDatabase(store.whole.database, ending, on_begin)
    with _standing_in(store.whole, database, ending):
        yield database


@contextmanager
def _standing_in(store: Store, database: _TransactionDatabase, ending: ExitStack) -> Iterator[None]:
    inner = _open.within[store] = _TransactionStore(store, database)
    try:
        with ending:
            yield
            database.check()
        inner.state = "committed"
    finally:
        del _open.within[store]
        inner.state = "committed" if inner.state == "committed" else "rolled back"

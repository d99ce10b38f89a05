"""One open ledger: its transactions, and who is acting on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from time import sleep

from msgspec.structs import replace
from sqlalchemy import Connection

from claimledger.algebra.answers import Viewpoint
from claimledger.errors import RestrictedError
from claimledger.ledger.db.database import Database
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.catalog import LedgerRow
from claimledger.ledger.log.positions import (
    LocatedViewpoint,
    check_viewpoint,
    head_of,
    last_number,
    locate,
    shared_head,
    whole_log,
)
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.reliability import read_reliability
from claimledger.ledger.tables.scopes import restricted, unrestricted
from claimledger.ledger.write import appender
from claimledger.model.checks import shown
from claimledger.model.scopes import Restriction
from claimledger.model.time import SECOND


class Store:
    """One open ledger and its actor, from which every read and write starts.

    Threads can share it, and other processes can write beside it. One that `within` made reads and
    writes under its `restriction`. That, and one from `acting_as`, only borrow the database, and
    join the transactions of their `whole`.
    """

    def __init__(self, database: Database, ledger: LedgerRow, actor: str) -> None:
        self.database = database
        self.ledger = ledger
        self.actor = actor
        self.restriction: Restriction | None = None
        self._whole: Store | None = None

    @property
    def whole(self) -> Store:
        """The store that was opened, which this one is or was made from."""
        return self._whole or self

    @property
    def scope(self) -> str | None:
        """The name of the scope that it writes in."""
        return self.restriction.scope if self.restriction else None

    def within(self, restriction: Restriction) -> Store:
        """The same ledger, restricted. Raises `RestrictedError` if that would widen this one."""
        if (own := self.restriction) and (
            restriction.scope != own.scope or restriction.also - own.also
        ):
            raise RestrictedError(
                f"this ledger is restricted to {', '.join(map(shown, own.names))}, and cannot "
                "widen that or write elsewhere; call `within` on the unrestricted ledger"
            )
        return self.whole.borrowed(self.actor, restriction)

    def acting_as(self, actor: str) -> Store:
        return self.whole.borrowed(actor, self.restriction)

    def borrowed(self, actor: str, restriction: Restriction | None) -> Store:
        store = Store(self.database, self.ledger, actor)
        store.restriction, store._whole = restriction, self
        return store

    def unrestricted(self, call: str) -> Store:
        """This store, for a call that concerns the whole ledger, or else `RestrictedError`."""
        if self.restriction:
            raise RestrictedError(
                f"{call} concerns the whole ledger, and this one is restricted to the scope "
                f"{shown(self.scope)}; call it on the unrestricted ledger"
            )
        return self

    def reading(self, position: int | None = None) -> AbstractContextManager[Prefix]:
        """The log up to a position, or else all of it, in one read transaction."""
        return self.database.reading(partial(self._prefix, position))

    def reader(self, viewpoint: Viewpoint | None = None) -> AbstractContextManager[Reader]:
        """A reader at a viewpoint, or else now, in one read transaction."""

        def begin(connection: Connection) -> Reader:
            prefix = self._prefix(viewpoint.position if viewpoint else None, connection)
            if viewpoint:
                check_viewpoint(prefix, viewpoint)
            return self.reader_of(prefix, viewpoint)

        return self.database.reading(begin)

    def reader_of(self, prefix: Prefix, viewpoint: Viewpoint | None = None) -> Reader:
        viewpoint = viewpoint or locate(prefix, self.ledger.zone, None, None).viewpoint
        return Reader(prefix, viewpoint, read_reliability)

    @contextmanager
    def locked(self) -> Iterator[Prefix]:
        """The whole log, under the writer lock. It has no head, so its tables may be changed."""
        with self.database.writing(self.ledger.id, self._whole_log) as log:
            yield self._seen(replace(log, head=None))

    def writes(self) -> AbstractContextManager[Callable[..., appender.Appender]]:
        """Hold the writer lock for several writes in one commit.

        Yields a function that starts a new `Appender`, for this store or for another of the same
        ledger that it is given. The caller must `finish` each one.
        """
        return self.database.writing(self.ledger.id, self._starter)

    def _starter(self, connection: Connection) -> Callable[..., appender.Appender]:
        log = self._whole_log(connection)

        def start(by: Store = self) -> appender.Appender:
            nonlocal log
            head = head_of(log)
            log = log.at(head.number) if head.is_settled else self._whole_log(connection)
            return appender.Appender(log, by.ledger, by.actor, by.restriction)

        return start

    @contextmanager
    def write(self, recorded_at: object) -> Iterator[appender.Appender]:
        """One write, dated `recorded_at` if the ledger is importing. The caller finishes it."""
        with self.writes() as start:
            write = start()
            write.date(recorded_at)
            yield write

    @contextmanager
    def own_write(self) -> Iterator[appender.Appender]:
        """One write that is not imported history, such as a receipt, and so needs no date."""
        with self.writes() as start:
            write = start()
            write.date_itself()
            yield write

    @contextmanager
    def verifying(self) -> Iterator[Prefix]:
        """As `reading`, but does not refuse a log in a newer format, so `verify` can report it.

        The prefix has no head, so all that is read from it comes from the tables as they are now.
        """
        with self.database.reading() as connection:
            yield self._seen(
                Prefix(connection, self.ledger.id, last_number(connection, self.ledger.id))
            )

    def head_of(self, prefix: Prefix) -> int:
        """The position of the whole log, as the prefix's transaction sees it."""
        return head_of(prefix).number

    def locate(self, known_at: object, valid_at: object) -> Viewpoint:
        """The viewpoint for a caller's `known_at` and `valid_at`.

        A write is dated when it begins, so a past time may have to wait for one to end.
        """

        def located(connection: Connection) -> LocatedViewpoint:
            return locate(self._whole_log(connection), self.ledger.zone, known_at, valid_at)

        if known_at is None:
            return self.database.glance(located).viewpoint
        with self.database.reading(located) as (viewpoint, unsettled, lead):
            if unsettled is None:
                return viewpoint
        sleep(lead / SECOND)
        self.database.await_writers(self.ledger.id, unsettled)
        with self.database.reading(located) as found:
            return found.viewpoint

    def _whole_log(self, connection: Connection) -> Prefix:
        return whole_log(connection, self.ledger.id)

    def _prefix(self, position: int | None, connection: Connection) -> Prefix:
        if position is None:
            return self._seen(self._whole_log(connection))
        head = shared_head(connection, self.ledger.id)
        return self._seen(Prefix(connection, self.ledger.id, position, head))

    def _seen(self, log: Prefix) -> Prefix:
        return restricted(log, self.restriction) if self.restriction else unrestricted(log)

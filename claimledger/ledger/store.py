"""One open ledger: its transactions, and who is acting on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.appender import Appender
from claimledger.ledger.catalog import LedgerRow
from claimledger.ledger.database import Database
from claimledger.ledger.positions import locate, read_head
from claimledger.ledger.prefix import Prefix


class Store:
    """It caches nothing, so threads can share it and other processes can write beside it."""

    def __init__(self, database: Database, ledger: LedgerRow, actor: str) -> None:
        self.database = database
        self.ledger = ledger
        self.actor = actor

    @contextmanager
    def reading(self, position: int | None = None) -> Iterator[Prefix]:
        with self.database.reading() as connection:
            yield self._prefix(connection, position)

    @contextmanager
    def locked(self) -> Iterator[Prefix]:
        """The whole log, under the writer lock."""
        with self.database.writing(self.ledger.id) as connection:
            yield self._prefix(connection, None)

    @contextmanager
    def writes(self) -> Iterator[Callable[[], Appender]]:
        """One commit. Each call of the result starts a write, which the caller finishes."""
        with self.database.writing(self.ledger.id) as connection:
            yield lambda: Appender(connection, self.ledger, self.actor)

    @contextmanager
    def write(self, recorded_at: object) -> Iterator[Appender]:
        with self.writes() as start:
            write = start()
            write.date(recorded_at)
            yield write

    def locate(self, known_at: object, valid_at: object) -> Viewpoint:
        with self.database.reading() as connection:
            return locate(connection, self.ledger.id, self.ledger.zone, known_at, valid_at)

    def _prefix(self, connection: Connection, position: int | None) -> Prefix:
        if position is None:
            position = read_head(connection, self.ledger.id).number
        return Prefix(connection, self.ledger.id, position)

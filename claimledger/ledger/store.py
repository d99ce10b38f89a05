"""One open ledger: its transactions, and who is acting on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.voices import Reliability
from claimledger.ledger.appender import Appender
from claimledger.ledger.catalog import LedgerRow
from claimledger.ledger.database import Database
from claimledger.ledger.positions import locate, read_head
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.reads import Reader, read_reliability


class Store:
    """Threads can share it, and other processes can write beside it.

    All that it keeps is the voices' reliability at the last position asked, which cannot change.
    """

    def __init__(self, database: Database, ledger: LedgerRow, actor: str) -> None:
        self.database = database
        self.ledger = ledger
        self.actor = actor
        self._reliability: tuple[int, Reliability] | None = None

    @contextmanager
    def reading(self, position: int | None = None) -> Iterator[Prefix]:
        with self.database.reading() as connection:
            yield self._prefix(connection, position)

    @contextmanager
    def reader(self, viewpoint: Viewpoint | None = None, **policy: object) -> Iterator[Reader]:
        """At a viewpoint, or else now."""
        with self.reading(viewpoint.position if viewpoint else None) as prefix:
            yield self.reader_of(prefix, viewpoint, **policy)

    def reader_of(
        self, prefix: Prefix, viewpoint: Viewpoint | None = None, **policy: object
    ) -> Reader:
        viewpoint = viewpoint or locate(
            prefix.connection, self.ledger.id, self.ledger.zone, None, None
        )
        return Reader(prefix, viewpoint, self._reliability_at, **policy)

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

    def _reliability_at(self, prefix: Prefix) -> Reliability:
        kept = self._reliability
        if kept is None or kept[0] != prefix.position:
            kept = self._reliability = (prefix.position, read_reliability(prefix))
        return kept[1]

    def _prefix(self, connection: Connection, position: int | None) -> Prefix:
        if position is None:
            position = read_head(connection, self.ledger.id).number
        return Prefix(connection, self.ledger.id, position)

"""A ledger as it was known at one position, about one valid time."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TypeVar

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.time import format_instant
from claimledger.ledger import browse, digest, reads
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.store import Store
from claimledger.results import Answer, Conflict, Entity, Entry, Evidence, Listing, ViewedClaim
from claimledger.retrieve.search import search

_Row = TypeVar("_Row", Answer, Conflict, Entry, ViewedClaim)


class View:
    """Immutable: no later write changes what it returns. Get one from `Ledger.as_of`."""

    __slots__ = ("_store", "_viewpoint")

    def __init__(self, store: Store, viewpoint: Viewpoint) -> None:
        self._store = store
        self._viewpoint = viewpoint

    @property
    def position(self) -> int:
        return self._viewpoint.position

    @property
    def known_at(self) -> str:
        """The transaction time of `position`."""
        return format_instant(self._viewpoint.known_at)

    @property
    def valid_at(self) -> str:
        return format_instant(self._viewpoint.valid_at)

    def get(self, subject: str | Entity, predicate: str) -> Answer:
        """Every value that holds, with its claims. In a conflict, that is every side."""
        with self._reading() as prefix:
            return reads.get(prefix, self._viewpoint, subject, predicate)

    def facts(
        self, subject: str | Entity | None = None, predicate: str | None = None
    ) -> Listing[Answer]:
        """An answer for each subject and predicate about which something holds."""
        with self._reading() as prefix:
            return self._list(reads.facts(prefix, self._viewpoint, reads.Scope(subject, predicate)))

    def history(self, subject: str | Entity, predicate: str | None = None) -> Listing[ViewedClaim]:
        """Every claim made so far, in order of valid time, retracted ones included."""
        with self._reading() as prefix:
            return self._list(reads.history(prefix, self._viewpoint, subject, predicate))

    def conflicts(
        self, subject: str | Entity | None = None, predicate: str | None = None
    ) -> Listing[Conflict]:
        """The conflicts at every valid time, or at `valid_at` if the view was given one."""
        with self._reading() as prefix:
            found = reads.conflicts(prefix, self._viewpoint, reads.Scope(subject, predicate))
            return self._list(found, timed=self._viewpoint.valid_at_given)

    def search(self, query: str, *, limit: int = 10, budget: int | None = 2000) -> Evidence:
        """Cited passages and claims: at most `limit` items and `budget` estimated tokens."""
        with self._reading() as prefix:
            return search(prefix, self._viewpoint, query, limit, budget)

    def log(self, *, limit: int | None = None, kind: str | None = None) -> Listing[Entry]:
        """The entries up to the position, or the last `limit` of them, oldest first."""
        with self._reading() as prefix:
            return self._list(browse.last_entries(prefix, limit, kind), timed=False)

    def digest(self) -> str:
        """A hash of the live sources, live claims and definitions, however they were written."""
        with self._reading() as prefix:
            return digest.digest(prefix, self._store.ledger.settings.zone)

    def __repr__(self) -> str:
        return f"<View at position {self.position}, valid at {self.valid_at}>"

    def _reading(self) -> AbstractContextManager[Prefix]:
        return self._store.reading(self.position)

    def _list(self, rows: Iterable[_Row], *, timed: bool = True) -> Listing[_Row]:
        return Listing(tuple(rows), self.valid_at if timed else None, self.known_at, self.position)

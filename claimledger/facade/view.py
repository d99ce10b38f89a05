"""A ledger as it was known at one position, about one valid time."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Unpack

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.checks import check_fields
from claimledger.algebra.names import check_entity
from claimledger.algebra.requirements import Requirement
from claimledger.algebra.time import TimeLike, format_instant
from claimledger.facade.arguments import Name, Weighing
from claimledger.ledger import accounts, browse, changes, digest
from claimledger.ledger.directory import read_directory
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.reads import Reader, Scope
from claimledger.ledger.store import Store
from claimledger.results import (
    Account,
    Answer,
    Conflict,
    Diff,
    Entry,
    Evidence,
    Identity,
    Listing,
    Proposal,
    Row,
    ViewedClaim,
)
from claimledger.retrieve import duplicates
from claimledger.retrieve.search import search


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

    def get(self, subject: Name, predicate: str, **weighing: Unpack[Weighing]) -> Answer:
        """Every value that holds, with its claims. In a conflict, that is every side."""
        with self._reader(weighing) as reader:
            return reader.get(subject, predicate)[0]

    def require(
        self,
        subject: Name,
        predicate: str,
        *,
        max_age: timedelta | str | None = None,
        min_trust: int | None = None,
    ) -> str:
        """The one value fit to act on. Otherwise raises `RefusedError`, with the evidence."""
        requirement = Requirement(max_age, min_trust)
        with self._reader() as reader:
            answer, readings, _ = reader.get(subject, predicate)
        return requirement.value_of(answer, readings)

    def facts(
        self,
        subject: Name | None = None,
        predicate: str | None = None,
        **weighing: Unpack[Weighing],
    ) -> Listing[Answer]:
        """An answer for each subject and predicate about which something holds."""
        with self._reader(weighing) as reader:
            return self._list(reader.facts(Scope(subject, predicate)))

    def history(self, subject: Name, predicate: str | None = None) -> Listing[ViewedClaim]:
        """Every claim made so far, in order of valid time, retracted ones included."""
        with self._reader() as reader:
            return self._list(reader.history(subject, predicate))

    def conflicts(
        self,
        subject: Name | None = None,
        predicate: str | None = None,
        *,
        closed: bool = False,
        **weighing: Unpack[Weighing],
    ) -> Listing[Conflict]:
        """The open conflicts, decided ones included, or else the `closed` ones.

        They are those of every valid time, or of `valid_at` if the view was given one.
        """
        with self._reader(weighing) as reader:
            found = (reader.closed_conflicts if closed else reader.conflicts)(
                Scope(subject, predicate)
            )
            return self._list(found, timed=self._viewpoint.valid_at_given)

    def why(
        self, subject: Name, predicate: str | None = None, **weighing: Unpack[Weighing]
    ) -> Account:
        """The full account of an answer or, given only a claim's id, of that claim."""
        with self._reader(weighing) as reader:
            return accounts.why(reader, subject, predicate)

    def diff(
        self, since: TimeLike | int, subject: Name | None = None, predicate: str | None = None
    ) -> Diff:
        """What changed between an earlier time or position and this view's."""
        earlier = self._store.locate(since, None)
        with self._reader() as reader:
            return changes.diff(reader, earlier, Scope(subject, predicate))

    def entities(self, like: Name | None = None) -> Listing[Identity]:
        """Every entity that a live claim names, or the few with a name most `like` this one."""
        with self._reading() as prefix:
            directory = read_directory(prefix)
        if like is None:
            return self._list(directory.entities.values(), timed=False)
        return self._list(
            duplicates.similar(directory, check_entity(like, "the name"), 10), timed=False
        )

    def duplicates(self) -> Listing[Proposal]:
        """Pairs of entities that are likely to be one, best first. Nothing is linked."""
        with self._reading() as prefix:
            directory = read_directory(prefix)
        return self._list(duplicates.proposals(directory), timed=False)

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

    def _reader(
        self, weighing: Mapping[str, object] | None = None
    ) -> AbstractContextManager[Reader]:
        check_fields(weighing or (), Weighing.__annotations__)
        return self._store.reader(self._viewpoint, **weighing or {})

    def _reading(self) -> AbstractContextManager[Prefix]:
        return self._store.reading(self.position)

    def _list(self, rows: Iterable[Row], *, timed: bool = True) -> Listing[Row]:
        return Listing(tuple(rows), self.valid_at if timed else None, self.known_at, self.position)

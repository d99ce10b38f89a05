"""The part of a `View` that reads the claims as a graph, and surveys the whole of it."""

from collections.abc import Iterable
from datetime import timedelta

from claimledger.facade.view.base import Base
from claimledger.results.graph import Graph, Matches, Paths, Profile
from claimledger.results.surveys import GapKind, Gaps, Overview, Stats
from claimledger.services import reads, requests
from claimledger.services.arguments import Name


class GraphReads(Base):
    __slots__ = ()

    def show(self, entity: Name, *, limit: int = 50, infer: bool = False) -> Profile:
        """Its aliases, and up to `limit` each of its facts, past claims, conflicts and edges."""
        return self._read(reads.SHOW, entity=entity, limit=limit, infer=infer)

    def path(
        self,
        start: Name,
        end: Name,
        *,
        depth: int = 6,
        limit: int = 10,
        chronological: bool = False,
    ) -> Paths:
        """The shortest chains of claims, followed either way, of at most `depth` steps.

        All the steps hold at the view's valid time, if it was given one, or else at some common
        time. If `chronological`, each need only hold no earlier than the one before.
        """
        return self._read(
            reads.PATH, start=start, end=end, depth=depth, limit=limit, chronological=chronological
        )

    def query(
        self,
        pattern: str,
        *,
        select: Iterable[str] | None = None,
        limit: int = 100,
        infer: bool = False,
    ) -> Matches:
        """The rows that match a pattern such as `?firm owned_by "Norvane", ?firm ceo ?who`.

        A row's clauses all hold at one time: the view's valid time, if it was given one.
        """
        return self._read(
            reads.QUERY, pattern=pattern, select=requests.listed(select), limit=limit, infer=infer
        )

    def graph(
        self,
        around: Name | None = None,
        *,
        depth: int = 1,
        limit: int = 10_000,
        infer: bool = False,
    ) -> Graph:
        """Up to `limit` edges: all of them, or those within `depth` steps of an entity.

        They are those of every valid time, or of the view's if it was given one.
        """
        return self._read(reads.GRAPH, around=around, depth=depth, limit=limit, infer=infer)

    def overview(
        self,
        topic: str | None = None,
        *,
        depth: int = 2,
        limit: int = 12,
        budget: int | None = 4000,
    ) -> Overview:
        """The `limit` largest communities of entities, `depth` levels deep, in `budget` tokens."""
        return self._read(reads.OVERVIEW, topic=topic, depth=depth, limit=limit, budget=budget)

    def gaps(
        self,
        kind: GapKind | None = None,
        *,
        max_age: timedelta | str = "1y",
        min_trust: int = 50,
        limit: int = 10,
        infer: bool = False,
    ) -> Gaps:
        """What to go and check: the `limit` most pressing of one kind, or of each.

        A fact is stale if nothing confirmed it within `max_age`, and weak if it has only one voice
        and that has less than `min_trust`. With `infer`, the conflicts are those that rules find.
        """
        return self._read(
            reads.GAPS,
            kind=kind,
            max_age=requests.age(max_age),
            min_trust=min_trust,
            limit=limit,
            skip_kinds=requests.UNREAD_KINDS,
            infer=infer,
        )

    def stats(self) -> Stats:
        """How many sources, claims, entities, facts and conflicts there are."""
        return self._read(reads.STATS)

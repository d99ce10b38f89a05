"""The part of a `View` that reads the claims as a graph."""

from collections.abc import Iterable

from claimledger.facade.view.base import Viewing
from claimledger.results.graph import Graph, Matches, Paths, Profile
from claimledger.services.arguments import Name


def inferring(infer: bool) -> dict[str, bool]:
    """Left out unless asked for, so the receipt of a plain read says nothing of it."""
    return {} if infer is False else {"infer": infer}


class Navigating(Viewing):
    __slots__ = ()

    def show(self, entity: Name, *, limit: int = 50, infer: bool = False) -> Profile:
        """Its aliases, and up to `limit` each of its facts, past claims, conflicts and edges."""
        found: Profile = self._read("show", None, entity=entity, limit=limit, **inferring(infer))
        return found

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
        bounds = {"depth": depth, "limit": limit, "chronological": chronological}
        found: Paths = self._read("path", None, start=start, end=end, **bounds)
        return found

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
        is_listed = isinstance(select, Iterable) and not isinstance(select, str)
        asked = {"pattern": pattern, "select": list(select or ()) if is_listed else select}
        found: Matches = self._read("query", None, limit=limit, **asked, **inferring(infer))
        return found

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
        bounds = {"depth": depth, "limit": limit, **inferring(infer)}
        found: Graph = self._read("graph", None, around=around, **bounds)
        return found

"""The part of a `View` that searches."""

from typing import TypedDict

from claimledger.facade.viewing import Viewing
from claimledger.results import Evidence


class SearchOptions(TypedDict, total=False):
    limit: int
    budget: int | None


class Searching(Viewing):
    __slots__ = ()

    def search(self, query: str, *, limit: int = 10, budget: int | None = 2000) -> Evidence:
        """Cited passages and claims: at most `limit` items and `budget` estimated tokens."""
        found: Evidence = self._read("search", query=query, limit=limit, budget=budget)
        return found

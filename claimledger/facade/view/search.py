"""The part of a `View` that searches."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, TypedDict, Unpack

from claimledger.facade.view.base import Viewing
from claimledger.facade.view.surveys import age_of
from claimledger.model.checks import check_fields
from claimledger.model.time import TimeLike, parse_time
from claimledger.results import Evidence
from claimledger.retrieve import check_query
from claimledger.services import embeddings
from claimledger.services.embedder import Embedder
from claimledger.services.receipts import Tally

OneOrMore = str | Iterable[str] | None


class SearchOptions(TypedDict, total=False):
    """All that a search takes beside its query. But for `budget`, None is as good as not given."""

    limit: int
    budget: int | None
    count_tokens: Callable[[str], int] | None
    source: OneOrMore
    thread: OneOrMore
    speaker: OneOrMore
    origin: OneOrMore
    kind: OneOrMore
    min_trust: int | None
    since: TimeLike | None
    until: TimeLike | None
    embedder: Embedder | None
    half_life: timedelta | str | None
    without: OneOrMore


class Searching(Viewing):
    __slots__ = ()

    def search(self, query: str, **options: Unpack[SearchOptions]) -> Evidence:
        """Cited passages and claims: at most `limit` items (10) and `budget` tokens (2000).

        See docs/search.md for the filters, the token counter and the routes.
        """
        found: Evidence = self._read("search", None, **self._search_arguments(query, options))
        return found

    def _search_arguments(self, query: str, options: SearchOptions) -> dict[str, Any]:
        """In the form that a receipt logs."""
        check_fields(options, SearchOptions.__annotations__)
        arguments: dict[str, Any] = {"query": query, "limit": 10, "budget": 2000}
        given: Any
        for name, given in options.items():
            if name in ("limit", "budget"):
                arguments[name] = given
            elif given is None:
                continue
            elif name == "count_tokens":
                arguments[name] = Tally(given)
            elif name == "embedder":
                arguments["dense"] = embeddings.vector_of(given, check_query(query))
            elif name == "half_life":
                arguments[name] = age_of(given)
            elif name in ("since", "until"):
                arguments[name] = parse_time(given, self._viewpoint.zone, name).text
            else:
                is_many = isinstance(given, Iterable) and not isinstance(given, str)
                arguments[name] = sorted(given, key=str) if is_many else given
        return arguments

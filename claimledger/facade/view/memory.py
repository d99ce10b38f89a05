"""The part of a `View` that an agent works from."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypedDict, Unpack

from claimledger.facade.view.search import OneOrMore, Searching
from claimledger.model.checks import check_fields
from claimledger.model.time import TimeLike
from claimledger.results import Listing
from claimledger.results.memory import Context, Examples, Procedure, Source
from claimledger.services.arguments import Name
from claimledger.services.embedder import Embedder


class ExampleOptions(TypedDict, total=False):
    """As for `search`."""

    limit: int
    budget: int | None
    count_tokens: Callable[[str], int] | None
    half_life: timedelta | str | None
    min_trust: int | None
    since: TimeLike | None
    until: TimeLike | None
    embedder: Embedder | None


class ContextOptions(ExampleOptions, total=False):
    source: OneOrMore
    speaker: OneOrMore
    origin: OneOrMore
    kind: OneOrMore
    without: OneOrMore


class Recalling(Searching):
    __slots__ = ()

    def context(
        self,
        question: str,
        *,
        user: Name | None = None,
        thread: str | None = None,
        turns: int = 6,
        **options: Unpack[ContextOptions],
    ) -> Context:
        """The user's profile, the evidence and the last `turns`, within `budget` tokens (2000).

        Given only a `user` or a `thread`, the other is the latest that goes with it. Given
        neither, it is the latest conversation. The filters narrow the evidence, and `min_trust`
        the rest as well.
        """
        check_fields(options, ContextOptions.__annotations__)
        given: Any = options
        searched = self._search_arguments(question, given)
        found: Context = self._read(
            "context", None, user=user, thread=thread, turns=turns, **searched
        )
        return found

    def examples(self, task: str, **options: Unpack[ExampleOptions]) -> Examples:
        """Up to `limit` (3) episodes that went well and are like this task, within `budget`."""
        check_fields(options, ExampleOptions.__annotations__)
        given: Any = {"limit": 3, **options}
        found: Examples = self._read("examples", None, **self._search_arguments(task, given))
        return found

    def procedure(self, name: str) -> Procedure:
        """The version of a procedure that was in force at the view's valid time."""
        found: Procedure = self._read("procedure", None, name=name)
        return found

    def sources(
        self,
        *names: str,
        prefix: str | None = None,
        retracted: bool = False,
        limit: int | None = None,
    ) -> Listing[Source]:
        """The live texts, oldest first: all, or those with these names or ids, or this `prefix`.

        With `retracted`, the versions that were withdrawn as well. `limit` keeps the last.
        """
        asked = {"names": list(names), "prefix": prefix, "retracted": retracted, "limit": limit}
        return self._list("sources", None, **asked)

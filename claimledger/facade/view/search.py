"""The part of a `View` that searches, and that an agent works from."""

from collections.abc import Sequence
from typing import Unpack

from claimledger.facade.view.base import Base
from claimledger.model.time import TimeLike
from claimledger.results import Evidence, Listing
from claimledger.results.memory import Context, Examples, Procedure, Source
from claimledger.results.versions import Comparison
from claimledger.services import reads, requests
from claimledger.services.arguments import ContextOptions, ExampleOptions, Name, SearchOptions


class SearchReads(Base):
    __slots__ = ()

    def search(self, query: str, **options: Unpack[SearchOptions]) -> Evidence:
        """Cited passages and claims: at most `limit` items (10) and `budget` tokens (2000).

        If nothing bears on the query it gives nothing, or with `abstain=False` the nearest
        passages. See docs/search.md for the filters, the token counter and the routes.
        """
        request = requests.search(query, options, SearchOptions, self._viewpoint.zone)
        return self._read(reads.SEARCH, **request)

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
        neither, it is the latest conversation, and `notes` says if there are several users. The
        filters narrow the evidence, and `min_trust` the rest as well.
        """
        request = requests.search(question, options, ContextOptions, self._viewpoint.zone)
        request["thread"] = thread
        return self._read(reads.CONTEXT, user=user, turns=turns, **request)

    def examples(self, task: str, **options: Unpack[ExampleOptions]) -> Examples:
        """Up to `limit` (3) episodes that went well and are like this task, within `budget`."""
        request = requests.search(task, options, ExampleOptions, self._viewpoint.zone, limit=3)
        return self._read(reads.EXAMPLES, **request)

    def procedure(self, name: str) -> Procedure:
        """The version of a procedure that was in force at the view's valid time."""
        return self._read(reads.PROCEDURE, name=name)

    def compare(
        self,
        name: str,
        old: int | TimeLike | None = None,
        new: int | TimeLike | None = None,
        *,
        limit: int | None = None,
    ) -> Comparison:
        """The sentences and table rows that differ between two versions of the source `name`.

        By default they are the last two. Pick one by its number from 1, by its source id, or by a
        time at which it was in force. Text that was only moved or re-wrapped is no change.
        """
        zone = self._viewpoint.zone
        old, new = requests.version(old, zone, "old"), requests.version(new, zone, "new")
        return self._read(reads.COMPARE, name=name, old=old, new=new, limit=limit)

    def sources(
        self,
        *names: str,
        prefix: str | None = None,
        retracted: bool = False,
        claims: bool = False,
        limit: int | None = None,
        offset: int = 0,
        span: Sequence[int] | None = None,
    ) -> Listing[Source]:
        """The live texts, oldest first: all, or those with these names or ids, or this `prefix`.

        With `retracted`, the versions that were withdrawn as well. `limit` keeps the last, of all
        but the last `offset`. With `claims`, each is a `ViewedSource`, and sources that have no
        text are listed too. A `span` is a start and an end: each `text` is then only that part,
        with the claims that quote any of it.
        """
        return self._read(
            reads.SOURCES,
            names=list(names),
            prefix=prefix,
            retracted=retracted,
            claims=claims,
            offset=offset,
            span=requests.listed(span),
            limit=limit,
        )

"""The tools that read. Each logs a receipt. Their docstrings are what the model is told."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from claimledger import Ledger, View
from claimledger.integrations.mcp.arguments import (
    Budget,
    KnownAt,
    Limit,
    Name,
    Offset,
    Predicate,
    Question,
    SubjectId,
    Thread,
    ValidAt,
    entity,
    own_thread,
)


class Reads:
    def __init__(self, ledger: Ledger, source: str, reference: str | None) -> None:
        self._ledger, self._source, self._reference = ledger, source, reference

    def tools(self) -> list[Callable[..., dict[str, Any]]]:
        reads = "search context get history conflicts explain path".split()
        return [getattr(self, name) for name in reads]

    def search(
        self,
        query: Question,
        limit: Limit = 5,
        budget: Budget = 2000,
        known_at: KnownAt = None,
        valid_at: ValidAt = None,
    ) -> dict[str, Any]:
        """Find cited passages and claims, best first. A contested claim comes with its rivals."""
        return self._view(known_at, valid_at).search(query, limit=limit, budget=budget).to_dict()

    def context(
        self,
        question: Question,
        user: Name | None = None,
        thread: Thread = None,
        budget: Budget = 2000,
    ) -> dict[str, Any]:
        """The user's profile, evidence on a question and the latest turns, as one cited text."""
        own = own_thread(self._source, thread)
        if thread is not None and self._ledger.as_of().sources(prefix=f"{own}#", limit=1):
            thread = own
        found = self._view().context(question, user=user, thread=thread, budget=budget)
        about = ("user", "thread", "tokens", "truncated", "position", "erased", "receipt")
        candidates = [each.to_dict() for each in found.candidates]
        fields = {name: getattr(found, name) for name in about}
        return {"prompt": found.to_prompt(), "candidates": candidates, **fields}

    def get(
        self,
        subject: Name,
        predicate: Predicate,
        subject_id: SubjectId = None,
        known_at: KnownAt = None,
        valid_at: ValidAt = None,
    ) -> dict[str, Any]:
        """Every value that holds for a subject and predicate, with its status and citations."""
        return self._view(known_at, valid_at).get(entity(subject, subject_id), predicate).to_dict()

    def history(
        self,
        subject: Name,
        predicate: Predicate | None = None,
        subject_id: SubjectId = None,
        limit: Limit = 20,
        offset: Offset = 0,
        known_at: KnownAt = None,
    ) -> dict[str, Any]:
        """The claims ever made about a subject, by predicate and then oldest first."""
        view, about = self._view(known_at), entity(subject, subject_id)
        return view.history(about, predicate, limit=limit, offset=offset).to_dict()

    def conflicts(
        self,
        subject: Name | None = None,
        predicate: Predicate | None = None,
        limit: Limit = 10,
        offset: Offset = 0,
        known_at: KnownAt = None,
        valid_at: ValidAt = None,
    ) -> dict[str, Any]:
        """Where sources disagree: every side, with its citations and any ruling."""
        view = self._view(known_at, valid_at)
        return view.conflicts(subject, predicate, limit=limit, offset=offset).to_dict()

    def explain(
        self,
        subject: Annotated[str, Field(max_length=500, description="An entity, or a claim's id.")],
        predicate: Predicate | None = None,
        subject_id: SubjectId = None,
        known_at: KnownAt = None,
        valid_at: ValidAt = None,
    ) -> dict[str, Any]:
        """Why an answer stands as it does, or, given a claim's id alone, why that claim does."""
        return self._view(known_at, valid_at).why(entity(subject, subject_id), predicate).to_dict()

    def path(
        self,
        start: Name,
        end: Name,
        depth: Annotated[int, Field(ge=1, le=6, description="The most steps.")] = 4,
        limit: Limit = 3,
        known_at: KnownAt = None,
        valid_at: ValidAt = None,
    ) -> dict[str, Any]:
        """Find the shortest chains of cited claims that connect two entities."""
        return self._view(known_at, valid_at).path(start, end, depth=depth, limit=limit).to_dict()

    def _view(self, known_at: str | None = None, valid_at: str | None = None) -> View:
        return self._ledger.as_of(known_at, valid_at, receipts=True, reference=self._reference)

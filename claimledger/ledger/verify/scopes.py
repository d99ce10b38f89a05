"""Checks that each entry is in a scope that hides it from whoever may not see what it speaks of."""

from collections.abc import Collection
from functools import lru_cache

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import ActorBody, ScopeBody
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import (
    DismissalBody,
    EmbeddingBody,
    FeedbackBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.headers import Header
from claimledger.ledger.tables.scopes import scopes_of
from claimledger.model.formats import FIRST


class ScopeAuditor:
    """Is given a log's entries in order, and says what is wrong with the scope of each."""

    def __init__(self, prefix: Prefix) -> None:
        self._prefix = prefix
        # The definition of each scope so far, or None if that is erased.
        self._defined: dict[int, ScopeBody | None] = {}
        self._names: set[str | None] = set()
        self._awaited: int | None = None
        self._of_source = lru_cache(maxsize=1024)(lambda number: self._of([number]))

    def fault_in(self, header: Header, body: Body | None) -> str | None:
        number, scope = header.number, header.scope
        if scope is not None and header.version == FIRST:
            return "has a scope, which format 1 lacks"
        is_definition = isinstance(body, ScopeBody) or (not body and scope == number)
        if is_definition != (scope == number) or (self._awaited == number and not is_definition):
            return "should define its own scope, or should not"
        if is_definition:
            return self._define(number, body if isinstance(body, ScopeBody) else None)
        if scope == number + 1 and (not body or isinstance(body, ActorBody)):
            self._awaited = scope  # a scope's first actor comes just before it
        elif scope and scope not in self._defined:
            return "is in no known scope"
        return None if self._fits(scope, body) else "is not in the scope of what it speaks of"

    def _define(self, number: int, body: ScopeBody | None) -> str | None:
        if body and body.name and body.name in self._names:
            return "defines a scope that is defined already"
        if body and not self._defined.keys() >= set(body.joins):
            return "joins a scope that is not known"
        self._defined[number] = body
        self._names.add(body.name if body else None)
        return None

    def _fits(self, scope: int | None, body: Body | None) -> bool:
        defined = self._defined.get(scope or 0)
        match body:
            case ClaimBody() | EmbeddingBody():
                return not self._defined or self._of_source(body.source) == {scope or None}
            case SourceBody():
                return body.scope == (defined.name if defined else None) and bool(scope) == bool(
                    body.scope
                )
            case RetractionBody() if self._defined:
                return self._of(body.entries) <= {scope or None}
            case OriginalBody() if self._defined:
                return self._of(body.sources) == {scope or None}
            case NoteBody():
                return self._covers(scope, body.about)
            case RulingBody():
                return self._covers(scope, [*body.claims, *filter(None, [body.approves])])
            case DismissalBody():
                return self._covers(scope, body.sources)
            case FeedbackBody():
                return self._covers(scope, [body.about])
        return True

    def _covers(self, scope: int | None, numbers: Collection[int]) -> bool:
        seen = {None, *self._members(scope)}
        others = self._of(numbers) if self._defined else ()
        # The ruling that an approval speaks of may be in a joint scope with another home.
        return all(it == scope or self._members(it) <= seen for it in others)

    def _members(self, scope: int | None) -> set[int | None]:
        defined = self._defined.get(scope or 0)
        return {*defined.joins} if defined and defined.joins else {scope}

    def _of(self, numbers: Collection[int]) -> set[int | None]:
        return {scope or None for scope in scopes_of(self._prefix, numbers).values()}

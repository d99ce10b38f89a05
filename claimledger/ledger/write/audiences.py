"""Decides which scope each new entry goes in, so that none is seen without what it speaks of.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Collection
from typing import NamedTuple

from claimledger.errors import RestrictedError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import ActorBody, SettingsBody
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import (
    ActionBody,
    DismissalBody,
    EmbeddingBody,
    ErasureBody,
    FeedbackBody,
    HoldBody,
    JudgementBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.log.bodies.tokens import TokenBody
from claimledger.ledger.tables.claims import known_names, scopes_naming
from claimledger.ledger.tables.judgements import read_identities
from claimledger.ledger.tables.scopes import members_of, read_scopes, scopes_of
from claimledger.model.checks import shown
from claimledger.model.names import name_key
from claimledger.model.scopes import PRIVATE, Restriction


class Joint(NamedTuple):
    """The named scopes that a view must all see, the home first. Its entry may not exist yet."""

    joins: tuple[int, ...]


class Audiences:
    """Places the entries of one write. `before` is the log as its writer sees it."""

    def __init__(self, before: Prefix, restriction: Restriction | None) -> None:
        self.before = before
        self._restriction = restriction
        self._scopes: dict[int, int | None] = {}

    def note(self, number: int, scope: int | None) -> None:
        """Record the scope of an entry of this write, to which a later one may refer."""
        self._scopes[number] = scope

    def of(self, body: Body) -> int | Joint | None:
        """The scope for a new entry's header. Raises `RestrictedError` if it may not be written."""
        is_restricted = self._restriction is not None
        match body:
            case ClaimBody() | EmbeddingBody():
                return self._changing([body.source]) if self.before.has_scopes else None
            case RetractionBody():
                return self._changing(body.entries)
            case OriginalBody():
                return self._changing(body.sources)
            case NoteBody():
                return self._resting_on(body.about)
            case RulingBody():
                return self._resting_on([*body.claims, *filter(None, [body.approves])])
            case DismissalBody():
                return self._resting_on(body.sources)
            case FeedbackBody():
                return self._resting_on([body.about])
            case JudgementBody() if self.before.has_scopes:
                return self._judging(body)
            case ReceiptBody() | ActionBody() if is_restricted:
                seen = read_scopes(self.before, self.before.sections)
                return self._joining({number for number, it in seen.items() if it.name})
            case ActorBody() if is_restricted:
                return self.before.home
            case ReceiptBody() | ActionBody() | ActorBody() | HoldBody() | ErasureBody():
                return PRIVATE
            case TokenBody():
                return PRIVATE
            case SettingsBody():
                return None
        return self.before.home or None

    def _of_entries(self, numbers: Collection[int]) -> set[int | None]:
        if unknown := [number for number in numbers if number not in self._scopes]:
            self._scopes |= scopes_of(self.before, unknown)
        return {self._scopes.get(number) for number in numbers}

    def _changing(self, numbers: Collection[int]) -> int | None:
        """The scope of the entries that a new one adds to or withdraws, which is its own too."""
        [scope] = self._of_entries(numbers)
        if self._restriction and not self._is_own(scope):
            raise RestrictedError(
                f"entry {min(numbers)} is outside the scope {shown(self._restriction.scope)}, so "
                "this ledger can only read it; use the ledger that wrote it, or an unrestricted one"
            )
        return scope

    def _is_own(self, scope: int | None) -> bool:
        """Whether a scope is the writer's, or a joint one that has the writer's as its home."""
        home = self.before.home
        return scope == home or bool(scope and members_of(self.before, scope)[0] == home)

    def _resting_on(self, numbers: Collection[int]) -> int | Joint | None:
        scopes = self._of_entries(numbers) if self.before.has_scopes else ()
        return self._joining(
            {it for scope in scopes if scope for it in members_of(self.before, scope)}
        )

    def _judging(self, body: JudgementBody) -> int | Joint | None:
        """A judgement goes with the one that it undoes, or else with all who know its names.

        A name that is shared, or known in the writer's own scope, asks for no other.
        """
        keys = {name_key(each.name, self.before.version) for each in body.names()}
        if body.verdict == "unsure":
            undone = read_identities(self.before, keys).direct_link(*body.names())
            return self._resting_on([undone.entry] if undone else [])
        foreign = keys - known_names(self.before.own, keys)
        return self._joining(scopes_naming(self.before, foreign))

    def _joining(self, named: set[int]) -> int | Joint | None:
        home = self.before.home or min(named, default=None)
        others = sorted(named - {home})
        return Joint((home, *others)) if home and others else home

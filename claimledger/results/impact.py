"""The past reads that would now be answered otherwise."""

from collections.abc import Mapping
from typing import Any, Literal

from claimledger.results.accounts import Judgement
from claimledger.results.answers import Ruling, ViewedClaim
from claimledger.results.audit import Action
from claimledger.results.base import ChangeKind, Result

ImpactKind = ChangeKind | Literal["defined", "trusted", "revised", "unread", "dismissed"]


class Difference(Result, frozen=True):
    """What a read gave `about` one thing, and what it would give now, in words."""

    about: str
    before: str
    after: str


class ImpactChange(Result, frozen=True):
    """A write that undermined a read: in words as `text`, with who made it, when and why.

    The other fields are as in a `Change`. Besides its kinds, there are "defined" for a predicate,
    "trusted" and "revised" for a source, and "unread" and "dismissed" for a passage.
    """

    kind: ImpactKind
    text: str
    entry: int
    actor: str
    recorded_at: str
    reason: str | None
    back_dated: bool = False
    claim: ViewedClaim | None = None
    cause: ViewedClaim | None = None
    ruling: Ruling | None = None
    judgement: Judgement | None = None


class Impact(Result, frozen=True):
    """A receipt that has been undermined, with the `actions` that relied on it.

    `differences` is empty if the answer still holds, but something that it cited was withdrawn.
    `arguments` is None if they have been erased.
    """

    receipt: int
    operation: str
    arguments: Mapping[str, Any] | None
    actor: str
    reference: str | None
    recorded_at: str
    valid_at: str
    actions: tuple[Action, ...]
    differences: tuple[Difference, ...]
    changes: tuple[ImpactChange, ...]
    imported: bool
    scopes: tuple[str, ...]

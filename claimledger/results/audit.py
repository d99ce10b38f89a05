"""The log, its receipts and its holds."""

from collections.abc import Mapping
from typing import Any

from claimledger.results.accounts import Change
from claimledger.results.base import Result
from claimledger.results.memory_prompt import prompt_for


class Entry(Result, frozen=True):
    """One entry of the log. `imported_at` is when an imported entry was really written.

    `scopes` are those that a restricted ledger must see to see it, the one that it is in first.
    """

    number: int
    kind: str
    actor: str
    recorded_at: str
    imported_at: str | None
    ends_write: bool
    id: str | None
    body: Mapping[str, Any]
    reason: str | None
    leaf: str
    erased: bool
    scopes: tuple[str, ...] = ()

    @property
    def imported(self) -> bool:
        return self.imported_at is not None


class Action(Result, frozen=True):
    entry: int
    action: str
    actor: str
    recorded_at: str
    reference: str | None


class Receipt(Result, frozen=True):
    """A logged read, with the actions that relied on it. Its `id` is its entry's number.

    `scopes` are those that it was read under, its own first. An unrestricted read has none.
    """

    id: int
    actor: str
    reference: str | None
    recorded_at: str
    operation: str
    arguments: Mapping[str, Any] | None
    position: int
    valid_at: str
    ranker: int
    outcome: str | None
    digest: str | None
    actions: tuple[Action, ...]
    erased: bool
    imported: bool
    scopes: tuple[str, ...] = ()


class Replay(Result, frozen=True):
    """`result` is the original's `to_dict()`. `matches` is None if it could not be recomputed."""

    receipt: Receipt
    result: dict[str, Any]
    matches: bool | None
    changes: tuple[Change, ...]
    erased: bool

    def to_prompt(self) -> str | None:
        """The text that the read's `to_prompt` gave, but for what has been erased since.

        None unless it was a search, a context or examples: no other read has a prompt.
        """
        return prompt_for(self.receipt.operation, self.result)


class Hold(Result, frozen=True):
    """With no `source`, `entity` or `scope`, it holds the whole ledger."""

    entry: int
    source: str | None
    entity: str | None
    actor: str
    reason: str
    recorded_at: str
    imported: bool = False
    scope: str | None = None

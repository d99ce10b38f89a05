"""The queue of what awaits a person, and the report of settling many of its items at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from claimledger.results.base import Result
from claimledger.results.listing import Listing
from claimledger.results.queue_items import QueueItem as QueueItem
from claimledger.results.queue_items import QueueKind as QueueKind
from claimledger.results.queue_items import QueueNote as QueueNote
from claimledger.results.queue_items import QueueSide as QueueSide
from claimledger.results.sheet import sheet_of
from claimledger.results.surveys import Gap
from claimledger.results.writes import Note, Refusal

QueueOrder = Literal["relied", "oldest", "sources"]


@dataclass(frozen=True, kw_only=True)
class Queue(Listing[QueueItem]):
    """A page of the queue. `totals` counts the whole selection, for each kind asked for.

    `gaps` has what it cannot list, as `conflicts` does: undefined predicates with rival values, and
    shares that add up to over 100%. So an empty queue with gaps is not a clean ledger.
    """

    totals: Mapping[QueueKind, int]
    offset: int
    gaps: tuple[Gap, ...]

    @property
    def total(self) -> int:
        return sum(self.totals.values())

    def to_dict(self) -> dict[str, Any]:
        gaps = [gap.to_dict() for gap in self.gaps]
        return super().to_dict() | {"totals": dict(self.totals), "gaps": gaps, "total": self.total}

    def to_csv(self) -> str:
        """These items as a sheet to fill in, for `decide_many`. Save it as UTF-8."""
        return sheet_of(self.items, self.position)


class Settlement(Result, frozen=True):
    """What one row, or a policy, did about one item. `place` is the row's.

    `choice` is the side that won or else the word, such as "dismiss"; with none, the row only had a
    note or an assignee. `pending` says that the ruling still needs another actor's approval.
    """

    place: str | None
    item: str
    kind: QueueKind
    about: str
    choice: str | None
    reason: str | None
    pending: bool = False


class DecideReport(Result, frozen=True):
    """What `decide_many` did or, in a `dry_run`, would do.

    `duplicate` counts the rows that the ledger already held, and `blank` those with nothing filled
    in. `undecided` has the conflicts in which a policy preferred no side, each with the reason.
    `notes` has an encoding that was inferred, text in a column that is not read, and a name that
    the ledger does not have.
    """

    settled: tuple[Settlement, ...]
    duplicate: int
    blank: int
    refused: tuple[Refusal, ...]
    undecided: tuple[Settlement, ...]
    notes: tuple[Note, ...]
    dry_run: bool
    position: int

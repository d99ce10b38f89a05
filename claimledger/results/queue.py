"""The queue of what awaits a person, and the report of settling many of its items at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from claimledger.results.accounts import LikelyDuplicate
from claimledger.results.answers import Conflict, Unread, ViewedRuling
from claimledger.results.base import Result
from claimledger.results.doubts import Discrepancy
from claimledger.results.listing import Listing
from claimledger.results.surveys import Gap
from claimledger.results.writes import Note, Refusal

QueueKind = Literal["conflict", "approval", "discrepancy", "unread", "duplicate"]
QueueOrder = Literal["relied", "oldest", "sources"]


class QueueNote(Result, frozen=True):
    """A logged remark, which has a `text`; or an assignment, whose `assignee` is "" for nobody."""

    entry: int
    actor: str
    recorded_at: str
    text: str | None
    assignee: str | None


class QueueSide(Result, frozen=True):
    """One side of an item: a value, the words that differ, or a name, with its sources' names.

    A conflict's sides keep their letters for as long as it keeps its id. "A" has the most sources.
    """

    letter: str
    value: str
    sources: tuple[str, ...]
    preferred: bool = False


class QueueItem(Result, frozen=True):
    """One open thing. It has the `conflict`, `discrepancy`, `unread` or `duplicate` that it is.

    An approval has both the pending `ruling` and its `conflict`. `receipts` counts the reads that
    showed what it rests on, and `actions` what was done in reliance on those. `lapsed` is the
    number of a ruling that no longer decides it.
    """

    id: str
    kind: QueueKind
    subject: str | None
    subject_id: str | None
    predicate: str | None
    summary: str
    sides: tuple[QueueSide, ...]
    sources: int
    receipts: int
    actions: int
    opened_at: str
    lapsed: int | None
    assignee: str | None
    notes: tuple[QueueNote, ...]
    imported: bool
    conflict: Conflict | None = None
    ruling: ViewedRuling | None = None
    discrepancy: Discrepancy | None = None
    unread: Unread | None = None
    duplicate: LikelyDuplicate | None = None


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
        from claimledger.results.sheet import sheet_of  # which imports this module

        return sheet_of(self.items)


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
    `notes` names a file's encoding if it was inferred.
    """

    settled: tuple[Settlement, ...]
    duplicate: int
    blank: int
    refused: tuple[Refusal, ...]
    undecided: tuple[Settlement, ...]
    notes: tuple[Note, ...]
    dry_run: bool
    position: int

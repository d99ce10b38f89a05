"""One item of the queue, with its sides and its notes."""

from typing import Literal

from claimledger.results.accounts import LikelyDuplicate
from claimledger.results.answers import Conflict, Unread, ViewedRuling
from claimledger.results.base import Result
from claimledger.results.doubts import Discrepancy

QueueKind = Literal["conflict", "approval", "discrepancy", "unread", "duplicate"]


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
    A source that is not shared is named with its scope.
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

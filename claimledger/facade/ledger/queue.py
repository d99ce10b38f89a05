"""The calls that work the queue."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike

from claimledger.facade.ledger.base import Base
from claimledger.model.time import TimeLike
from claimledger.results import Conflict, Discrepancy, Policy, Unread, Write
from claimledger.results.queue import DecideReport, QueueItem
from claimledger.services.arguments import Name
from claimledger.services.queue import bulk, notes


class Review(Base):
    def note(
        self,
        item: str | QueueItem | Conflict | Discrepancy | Unread,
        text: str | None = None,
        *,
        assign: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Log a remark on an open item of the queue, or `assign` it to someone: "" is nobody.

        Both stay with a conflict as claims join or leave it, though its id changes.
        """
        return notes.note(self._store, item, text, assign, recorded_at)

    def decide_many(
        self,
        rows: str | PathLike[str] | bytes | Iterable[Mapping[str, object]] | None = None,
        *,
        policy: Policy | None = None,
        precedence: Sequence[str] | None = None,
        subject: Name | None = None,
        predicate: str | None = None,
        reason: str | None = None,
        dry_run: bool = False,
        encoding: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> DecideReport:
        """Settle many items of the queue in one commit, by a filled-in sheet or by a `policy`.

        `rows` is the path or the bytes of a CSV or xlsx file, as `Queue.to_csv` starts it, or else
        mappings with an `id`, a `winner` and a `reason`. One that is bad, or whose item has
        changed, is reported, and the rest go through. `reason` is for those that give none. So that
        nothing is undone by loading it twice, a row overrides a revocation, an unlinking or another
        actor's assignment only if it has the `position` of a queue that was read after that.

        A `policy` rules for the side that it prefers in each open conflict, or in those of a
        `subject` or `predicate`, and leaves open the ties, and any in which such a ruling was
        revoked. A `dry_run` reports the same, and logs nothing.
        """
        selected = bulk.PolicyOptions(policy, precedence, subject, predicate)
        options = bulk.BulkOptions(reason, dry_run, encoding, recorded_at)
        return bulk.decide_many(self._store, rows, selected, options)

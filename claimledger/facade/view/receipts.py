"""The reads of past reads."""

from claimledger.facade.view.base import Base
from claimledger.model.time import TimeLike
from claimledger.results import (
    Impact,
    Listing,
    Receipt,
)
from claimledger.services import reads, requests


class ReceiptReads(Base):
    __slots__ = ()

    def receipts(
        self,
        *,
        actor: str | None = None,
        reference: str | None = None,
        since: TimeLike | None = None,
        claim: str | None = None,
        case: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Listing[Receipt]:
        """The receipts so far, oldest first, each with the actions on it. `claim` is an id.

        `case` is as `reference`, but adds those on which an action with that reference relied, as
        the case's bundle does.
        """
        return self._read(
            reads.RECEIPTS,
            actor=requests.text(actor, "actor"),
            reference=requests.text(reference, "reference"),
            since=requests.instant(since, self._viewpoint.zone, "since"),
            claim=claim,
            case=requests.text(case, "case"),
            **requests.page(limit, offset),
        )

    def impact(
        self,
        since: TimeLike | int | None = None,
        reference: str | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
    ) -> Listing[Impact]:
        """The receipts whose answers would differ, as known here, about the times that they asked.

        Each has the actions that relied on it, and the changes that did it. `since` is a time or a
        position, and leaves out what had been undermined by then; a date means its start.
        `reference` is that of a receipt, or of an action on it. See docs/impact.md.
        """
        return self._read(
            reads.IMPACT,
            since=requests.position_before(self._store, since),
            reference=requests.text(reference, "reference"),
            limit=limit,
            offset=offset,
        )

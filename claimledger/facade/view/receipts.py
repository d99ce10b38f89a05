"""The reads of past reads."""

from claimledger.facade.view.base import Base
from claimledger.model.time import TimeLike
from claimledger.results import (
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
    ) -> Listing[Receipt]:
        """The receipts so far, each with the actions that relied on it. `claim` is an id."""
        return self._read(
            reads.RECEIPTS,
            actor=requests.text(actor, "actor"),
            reference=requests.text(reference, "reference"),
            since=requests.instant(since, self._viewpoint.zone, "since"),
            claim=claim,
        )

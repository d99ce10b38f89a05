"""The calls that log an action, and replay a read."""

from __future__ import annotations

from collections.abc import Iterable

from claimledger.facade.ledger.base import Base
from claimledger.model.time import TimeLike
from claimledger.results import Replay, Write
from claimledger.services.receipts import record, replay


class Receipts(Base):
    def record(
        self,
        action: str,
        *,
        receipts: Iterable[int | None] = (),
        reference: str | None = None,
        retention: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Log what was done, with the receipts that it relied on. `retention` is its class."""
        return record(self._store, action, receipts, reference, retention, recorded_at)

    def replay(self, receipt: int | None) -> Replay:
        """What a read returned, whether it recomputes alike, and what has changed since."""
        return replay(self._store, receipt)

"""The reads that are made now, with a receipt."""

from datetime import timedelta
from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.results import (
    Answer,
    Receipted,
)
from claimledger.services.arguments import Name, Weighing


class Reads(Base):
    def get(
        self,
        subject: Name,
        predicate: str,
        *,
        reference: str | None = None,
        infer: bool = False,
        **weighing: Unpack[Weighing],
    ) -> Answer:
        """`View.get`, now, with a receipt."""
        view = self.as_of(receipts=True, reference=reference)
        return view.get(subject, predicate, infer=infer, **weighing)

    def require(
        self,
        subject: Name,
        predicate: str,
        *,
        max_age: timedelta | str | None = None,
        min_trust: int | None = None,
        infer: bool = False,
        reference: str | None = None,
    ) -> Receipted:
        """`View.require`, now, with a receipt."""
        view = self.as_of(receipts=True, reference=reference)
        return view.require(subject, predicate, max_age=max_age, min_trust=min_trust, infer=infer)

"""Searching now, with a receipt."""

from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.facade.searching import SearchOptions
from claimledger.results import (
    Evidence,
)


class Search(Base):
    def search(
        self, query: str, *, reference: str | None = None, **options: Unpack[SearchOptions]
    ) -> Evidence:
        """`View.search`, now, with a receipt."""
        return self.as_of(receipts=True, reference=reference).search(query, **options)

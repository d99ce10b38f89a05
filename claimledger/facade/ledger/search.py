"""Searching now, with a receipt."""

from __future__ import annotations

from collections.abc import Callable
from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.facade.view.search import SearchOptions
from claimledger.results import Evidence, Write
from claimledger.services import embeddings
from claimledger.services.embedder import Embedder


class Search(Base):
    def search(
        self, query: str, *, reference: str | None = None, **options: Unpack[SearchOptions]
    ) -> Evidence:
        """`View.search`, now, with a receipt."""
        return self.as_of(receipts=True, reference=reference).search(query, **options)

    def embed(
        self, embedder: Embedder, *, progress: Callable[[int, int], object] | None = None
    ) -> Write:
        """Log a vector for each live passage that has none from this model, for the dense route.

        The write's `added` counts them. `progress` is called with the sources done and in all.
        """
        return embeddings.embed(self._store, embedder, progress)

"""The reads that are made now, with a receipt, and the vectors that search can use."""

from __future__ import annotations

from collections.abc import Callable
from datetime import timedelta
from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.results import Answer, Evidence, Receipted, Write
from claimledger.services import embeddings
from claimledger.services.arguments import Name, SearchOptions, Weighing
from claimledger.services.embedder import Embedder


class Reads(Base):
    def get(
        self,
        subject: Name,
        predicate: str,
        *,
        reference: str | None = None,
        retention: str | None = None,
        infer: bool = False,
        **weighing: Unpack[Weighing],
    ) -> Answer:
        """`View.get`, now, with a receipt."""
        view = self.as_of(receipts=True, reference=reference, retention=retention)
        return view.get(subject, predicate, infer=infer, **weighing)

    def require(
        self,
        subject: Name,
        predicate: str,
        *,
        max_age: timedelta | str | None = None,
        min_trust: int | None = None,
        strict: bool = False,
        infer: bool = False,
        reference: str | None = None,
        retention: str | None = None,
    ) -> Receipted:
        """`View.require`, now, with a receipt."""
        view = self.as_of(receipts=True, reference=reference, retention=retention)
        return view.require(
            subject, predicate, max_age=max_age, min_trust=min_trust, strict=strict, infer=infer
        )

    def search(
        self,
        query: str,
        *,
        reference: str | None = None,
        retention: str | None = None,
        **options: Unpack[SearchOptions],
    ) -> Evidence:
        """`View.search`, now, with a receipt."""
        return self.as_of(receipts=True, reference=reference, retention=retention).search(
            query, **options
        )

    def embed(
        self, embedder: Embedder, *, progress: Callable[[int, int], object] | None = None
    ) -> Write:
        """Log a vector for each live passage that has none from this model, for the dense route.

        The write's `added` counts them. `progress` is called with the sources done and in all.
        """
        return embeddings.embed(self._store, embedder, progress)

"""The ledger as callers see it. Every method delegates."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Self, Unpack

from claimledger.algebra.predicates import Cardinality
from claimledger.algebra.time import TimeLike
from claimledger.algebra.values import ValueLike
from claimledger.facade import claiming, ingesting
from claimledger.facade.arguments import ClaimDetails, SourceDetails
from claimledger.facade.view import View
from claimledger.ledger import maintenance, writes
from claimledger.ledger.store import Store
from claimledger.results import (
    Answer,
    Entity,
    Evidence,
    IngestReport,
    ValueType,
    Verification,
    Write,
)


class Ledger:
    """One named ledger. Threads may share it. Get one from `claimledger.open`.

    A write is durable when it returns, and writes nothing if it raises. While a ledger is
    importing, every write needs `recorded_at`; otherwise none may have it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def name(self) -> str:
        return self._store.ledger.name

    @property
    def position(self) -> int:
        """How many entries the log has now."""
        with self._store.reading() as prefix:
            return prefix.position

    def ingest(self, text: str, source: str, **details: Unpack[SourceDetails]) -> Write:
        """Log a text under the name `source`, with the claims that the rules find in it.

        New text under an old name stands beside the old. To make it a correction, pass `replaces`:
        the name or id of the source that it withdraws, or True for its own name.
        """
        return ingesting.ingest_text(self._store, text, source, details)

    def ingest_path(
        self,
        *paths: str | os.PathLike[str],
        progress: Callable[[int, int], object] | None = None,
        **details: Unpack[SourceDetails],
    ) -> IngestReport:
        """Ingest .txt, .md and .jsonl files, or folders of them. Each source is one write.

        A bad file or line is listed in the report's `refused` and stops nothing, but a lone path
        that cannot be read at all raises. `details` fill in what a file does not give. `progress`
        is called with the bytes done and the bytes in all.
        """
        return ingesting.ingest_paths(self._store, paths, details, progress)

    def claim(
        self,
        subject: str | Entity,
        predicate: str,
        value: ValueLike,
        *,
        source: str,
        recorded_at: TimeLike | None = None,
        **details: Unpack[ClaimDetails],
    ) -> Write:
        """Log one claim on the word of `source`. A `quote` must be in that source's text."""
        row = {"subject": subject, "predicate": predicate, "value": value, "source": source}
        return claiming.claim(self._store, [(None, row | details)], recorded_at)

    def claim_many(
        self,
        rows: Iterable[Mapping[str, object]],
        *,
        source: str | None = None,
        recorded_at: TimeLike | None = None,
        **details: Unpack[ClaimDetails],
    ) -> Write:
        """Log rows of `claim`'s arguments as one write. The other arguments fill in their gaps."""
        placed = claiming.numbered(rows, {"source": source, **details})
        return claiming.claim(self._store, placed, recorded_at)

    def retract(
        self,
        claim_id: str | None = None,
        *,
        reason: str,
        source: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Withdraw a claim, or a `source` and all its claims. Earlier positions still show them."""
        return claiming.retract(self._store, claim_id, source, reason, recorded_at)

    def define(
        self,
        predicate: str,
        *,
        cardinality: Cardinality = "one",
        timeless: bool = False,
        policy: str = "keep",
        value_type: ValueType | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Say, from this position on, how the claims under a predicate bear on each other."""
        defined = claiming.definition(predicate, cardinality, timeless, policy, value_type)
        with self._store.write(recorded_at) as write:
            return writes.define_predicate(write, defined).report()

    def seal(self) -> Write:
        """End importing for good. From here on the ledger alone sets transaction time."""
        with self._store.writes() as start:
            return writes.seal(start(), self._store.ledger.settings).report()

    def as_of(
        self, known_at: TimeLike | int | None = None, valid_at: TimeLike | None = None
    ) -> View:
        """What held at `valid_at`, as known at a time or position. `valid_at` defaults to that."""
        return View(self._store, self._store.locate(known_at, valid_at))

    def get(self, subject: str | Entity, predicate: str) -> Answer:
        """`View.get`, now."""
        return self.as_of().get(subject, predicate)

    def search(self, query: str, *, limit: int = 10, budget: int | None = 2000) -> Evidence:
        """`View.search`, now."""
        return self.as_of().search(query, limit=limit, budget=budget)

    def verify(self) -> Verification:
        """Check the log, what is derived from it, and the guards. Raises `VerificationError`."""
        with self._store.reading() as prefix:
            return maintenance.verify(prefix, self._store.ledger)

    def rebuild(self) -> Verification:
        """Remake every derived table from the log, in one transaction."""
        with self._store.locked() as prefix:
            return maintenance.rebuild(prefix, self._store.ledger)

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Ledger {self.name!r} in {self._store.database.label}>"

"""The ledger as callers see it: one class, put together from a part for each job. All delegate."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from claimledger.facade.ledger.claims import Claims
from claimledger.facade.ledger.compliance import Compliance
from claimledger.facade.ledger.memory import Memory
from claimledger.facade.ledger.reads import Reads
from claimledger.facade.ledger.rules import Rules
from claimledger.facade.ledger.sources import Sources
from claimledger.ledger import transactions
from claimledger.results import Verification, Write
from claimledger.services import admin


class Ledger(Sources, Rules, Claims, Memory, Reads, Compliance):
    """One named ledger. Threads may share it. Get one from `claimledger.open`.

    A write is durable when it returns, and writes nothing if it raises. While a ledger is
    importing, every write needs `recorded_at`; otherwise none may have it.
    """

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        """All that this thread writes in the block commits as one, or not at all if it raises.

        Its reads see those writes. Other writers wait until it ends, so keep it short.
        """
        with transactions.transaction(self._store):
            yield self

    def seal(self) -> Write:
        """End importing for good. From here on the ledger alone sets transaction time."""
        return admin.seal(self._store)

    def rebuild(self) -> Verification:
        """Remake every derived table from the log, in one transaction."""
        return admin.rebuild(self._committed("rebuild"))

    def close(self) -> None:
        self._committed("close").database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Ledger {self.name!r} in {self._store.database.label}>"

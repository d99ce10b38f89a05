"""The ledger as callers see it: one class, put together from a part for each job. All delegate."""

from typing import Self

from claimledger.facade.ledger.claims import Claims
from claimledger.facade.ledger.compliance import Compliance
from claimledger.facade.ledger.reads import Reads
from claimledger.facade.ledger.rules import Rules
from claimledger.facade.ledger.search import Search
from claimledger.facade.ledger.sources import Sources
from claimledger.ledger import maintenance, writes
from claimledger.results import Verification, Write


class Ledger(Sources, Rules, Claims, Reads, Search, Compliance):
    """One named ledger. Threads may share it. Get one from `claimledger.open`.

    A write is durable when it returns, and writes nothing if it raises. While a ledger is
    importing, every write needs `recorded_at`; otherwise none may have it.
    """

    def seal(self) -> Write:
        """End importing for good. From here on the ledger alone sets transaction time."""
        with self._store.writes() as start:
            return writes.seal(start(), self._store.ledger.settings).report()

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

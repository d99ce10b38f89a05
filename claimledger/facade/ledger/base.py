"""What every part of a `Ledger` has: its store, and views of it."""

from datetime import tzinfo

from claimledger.facade.view import View
from claimledger.ledger import transactions
from claimledger.ledger.store import Store
from claimledger.model.time import TimeLike
from claimledger.services.receipts import Auditing, audit


class Base:
    def __init__(self, store: Store) -> None:
        self._own_store = store

    @property
    def _store(self) -> Store:
        return transactions.current(self._own_store)

    def _committed(self, call: str) -> Store:
        """The store for a call that is neither for a restricted ledger nor for a transaction."""
        return transactions.committed(self._whole(call), call)

    def _whole(self, call: str) -> Store:
        return self._store.unrestricted(call)

    @property
    def scope(self) -> str | None:
        """The scope that it writes in, or None if it is unrestricted."""
        return self._own_store.scope

    @property
    def name(self) -> str:
        return self._store.ledger.name

    @property
    def zone(self) -> tzinfo:
        """Where dates, and times with no offset, are read."""
        return self._store.ledger.zone

    @property
    def position(self) -> int:
        """How many entries the log has now."""
        with self._store.reading() as prefix:
            return prefix.position

    def as_of(
        self,
        known_at: TimeLike | int | None = None,
        valid_at: TimeLike | None = None,
        *,
        receipts: Auditing = None,
        reference: str | None = None,
        retention: str | None = None,
    ) -> View:
        """What held at `valid_at`, as known at a time or position. `valid_at` defaults to that.

        With `receipts`, which a `reference` or a `retention` class implies, each of its reads logs
        a receipt. With "review", they are those of someone looking the ledger over: `impact` and
        the queue's order leave them out, unless an action relies on them.
        """
        terms = audit(receipts, reference, retention)
        return View(self._store, self._store.locate(known_at, valid_at), terms)

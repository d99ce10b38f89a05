"""What every part of a `View` has: its viewpoint, and the one way in which it reads."""

from collections.abc import Iterable
from typing import Any

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger import transactions
from claimledger.ledger.store import Store
from claimledger.model.checks import check_fields
from claimledger.model.time import format_instant
from claimledger.results import Listing
from claimledger.services import receipts
from claimledger.services.arguments import Weighing


class Viewing:
    __slots__ = ("_audit", "_own_store", "_viewpoint")

    def __init__(self, store: Store, viewpoint: Viewpoint, audit: receipts.Audit | None) -> None:
        self._own_store = store
        self._viewpoint = viewpoint
        self._audit = audit

    @property
    def _store(self) -> Store:
        return transactions.current(self._own_store)

    @property
    def position(self) -> int:
        return self._viewpoint.position

    @property
    def known_at(self) -> str:
        """The transaction time of `position`."""
        return format_instant(self._viewpoint.known_at)

    @property
    def valid_at(self) -> str:
        return format_instant(self._viewpoint.valid_at)

    def _read(self, operation: str, weighing: Weighing | None = None, **arguments: object) -> Any:
        check_fields(weighing or (), Weighing.__annotations__)
        for name, given in (weighing or {}).items():
            arguments[name] = given
            if isinstance(given, Iterable) and not isinstance(given, str):
                arguments[name] = list(given)
        return receipts.read(self._store, self._viewpoint, self._audit, operation, arguments)

    def _list(
        self, operation: str, weighing: Weighing | None = None, **given: object
    ) -> Listing[Any]:
        found: Listing[Any] = self._read(operation, weighing, **given)
        return found

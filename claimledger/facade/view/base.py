"""What every part of a `View` has: its viewpoint, and the one way in which it reads."""

from typing import ParamSpec, TypeVar

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger import transactions
from claimledger.ledger.store import Store
from claimledger.model.time import format_instant
from claimledger.services import receipts
from claimledger.services.reads import Read

_P = ParamSpec("_P")
_R = TypeVar("_R", bound=receipts.ReadResult)


class Base:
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

    def _read(self, read: Read[_P, _R], /, *_: _P.args, **arguments: _P.kwargs) -> _R:
        return receipts.read(self._store, self._viewpoint, self._audit, read, arguments)

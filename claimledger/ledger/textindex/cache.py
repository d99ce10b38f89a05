"""The in-memory cache of the search index, kept between searches until the database is closed.

Only what the log can no longer change is kept, and it is never altered, so threads can share it.
"""

from typing import Any

from sqlalchemy import func, select

from claimledger.ledger.db.database import kept_by
from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import erased
from claimledger.ledger.tables.erased import OF_TEXTS

Shelf = dict[str, Any]

_ERASED = Prepared(select(func.max(erased.c.number)).where(ours(erased), erased.c.kind == OF_TEXTS))


class Shelves:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def of(self, prefix: Prefix) -> Shelf:
        return self._shelf


def shelves(prefix: Prefix) -> Shelves:
    return Shelves(shelf(prefix))


def shelf(prefix: Prefix) -> Shelf:
    """The dictionary in which searches of this ledger may keep things.

    It starts empty again once any process has erased a source, so that nothing of it is kept.
    """
    if prefix.connection.get_execution_options().get("provisional"):
        return {}  # an open transaction may yet be rolled back
    caches, key = kept_by(prefix.connection), (__name__, prefix.ledger_id)
    [(era,)] = prefix.fetch(_ERASED)
    kept: tuple[int | None, Shelf] | None = caches.get(key)
    if kept is None or kept[0] != era:
        kept = caches[key] = (era, {})
    return kept[1]


def clear(prefix: Prefix) -> None:
    kept_by(prefix.connection).pop((__name__, prefix.ledger_id), None)

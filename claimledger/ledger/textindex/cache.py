"""The in-memory cache of the search index, kept between searches until the database is closed.

Only what the log can no longer change is kept, and it is never altered, so threads can share it.
"""

from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Engine, func, select

from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import erased
from claimledger.ledger.tables.erased import OF_TEXTS

Shelf = dict[str, Any]

_ERASED = Prepared(select(func.max(erased.c.number)).where(ours(erased), erased.c.kind == OF_TEXTS))
_kept: WeakKeyDictionary[Engine, tuple[tuple[int, int], dict[str, Any]]] = WeakKeyDictionary()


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
    engine = prefix.connection.engine
    era = (prefix.ledger_id, prefix.fetch(_ERASED)[0][0])
    kept = _kept.get(engine)
    if kept is None or kept[0] != era:
        kept = _kept[engine] = (era, {})
    return kept[1]


def clear(prefix: Prefix) -> None:
    _kept.pop(prefix.connection.engine, None)

"""The in-memory cache of the search index, kept between searches until the ledger is closed.

Only what the log can no longer change is kept, and it is never altered, so threads can share it.
It is kept under the sections that it was read from, where only a view of them all will look.
"""

import os
import threading
from collections import OrderedDict
from operator import itemgetter
from typing import Any

from sqlalchemy import func, select

from claimledger.ledger.db.database import kept_by
from claimledger.ledger.db.head import History
from claimledger.ledger.db.kept import kept
from claimledger.ledger.db.prefix import Prefix, in_ledger
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import SCOPED, SHARED, erased
from claimledger.ledger.tables.erased import OF_TEXTS

Shelf = dict[str, Any]

# How many shelves are kept for scopes and the views of them, which is about two for each scope.
MOST_SHELVES = 128

_LAST_ERASURE = Prepared(
    select(func.max(erased.c.number)).where(
        in_ledger(erased), erased.c.section == SHARED, erased.c.kind == OF_TEXTS
    )
)


class Shelves:
    """One ledger's shelves, since the erasure at the entry `era`."""

    def __init__(self, era: int | None) -> None:
        self.era = era
        # What `memo` keeps, for all the views together.
        self.journals: Any = None
        self._lasting: dict[tuple[int, ...], Shelf] = {
            sections: {} for sections in ((SHARED,), (SCOPED,), (SHARED, SCOPED))
        }
        self._recent: OrderedDict[tuple[int, ...], Shelf] = OrderedDict()
        self._latest: tuple[tuple[int, ...], Shelf] = ((), {})

    def of(self, prefix: Prefix) -> Shelf:
        """The shelf for what is read from just the prefix's sections."""
        sections = prefix.sections
        if sections in self._lasting:
            return self._lasting[sections]
        with lock:
            shelf = self._recent.setdefault(sections, {})
            self._recent.move_to_end(sections)
            if len(self._recent) > MOST_SHELVES:
                self._recent.popitem(last=False)
        return shelf

    def passing(self, prefix: Prefix) -> Shelf:
        """As `of`, for what is as large as the shared section: only one restricted view has one."""
        if prefix.sections in self._lasting:
            return self._lasting[prefix.sections]
        latest = self._latest
        if latest[0] != prefix.sections:
            latest = self._latest = (prefix.sections, {})
        return latest[1]


def shelves(prefix: Prefix) -> Shelves:
    """The ledger's shelves. They start empty in another history, or once a text has been erased."""
    if not prefix.head or prefix.connection.get_execution_options().get("provisional"):
        return Shelves(None)  # an open transaction may yet be rolled back
    history, era = prefix.head.history, _era(prefix) if prefix.may_have("erasure") else None
    with lock:
        history.seen = max(history.seen, prefix.head.tip, key=itemgetter(0))
        if history.shelves is None or history.shelves.era != era:
            history.shelves = Shelves(era)
        found: Shelves = history.shelves
    return found


@kept("erasure")
def _era(prefix: Prefix) -> int | None:
    era: int | None = prefix.fetch(_LAST_ERASURE)[0][0]
    return era


def shelf(prefix: Prefix) -> Shelf:
    """The dictionary in which reads that see what this prefix does may keep things."""
    return shelves(prefix).of(prefix)


def clear(prefix: Prefix) -> None:
    kept_by(prefix.connection).pop((History, prefix.ledger_id), None)


lock = threading.Lock()
if hasattr(os, "register_at_fork"):  # or else a child could inherit it locked
    os.register_at_fork(
        before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
    )

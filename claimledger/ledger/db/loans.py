"""Keeps things that grow, such as a thread's list of turns, from one transaction to the next.

Each is lent to one thread at a time, which may change it, and must itself check that it is current.
All of a ledger's go when the values of `kept` do: after an erasure, or a rebuild.
"""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from claimledger.ledger.db.database import kept_by
from claimledger.ledger.db.prefix import Prefix

# For each ledger.
MOST_BYTES = 64_000_000


class Sized(Protocol):
    @property
    def size(self) -> int:
        """Roughly how many bytes it takes, or 0 if it is not worth keeping."""


_Item = TypeVar("_Item", bound=Sized)


class _Stock:
    """What is not on loan, the stalest first. It lasts as long as the kept values of its `era`."""

    def __init__(self, era: object) -> None:
        self.era = era
        self._items: OrderedDict[Hashable, Sized] = OrderedDict()
        self._size = 0

    def take(self, key: Hashable) -> Any:
        if item := self._items.pop(key, None):
            self._size -= item.size
        return item

    def put(self, key: Hashable, item: Sized) -> None:
        self.take(key)
        if 0 < item.size <= MOST_BYTES:
            self._items[key] = item
            self._size += item.size
        while self._size > MOST_BYTES:
            self.take(next(iter(self._items)))


@contextmanager
def borrowed(prefix: Prefix, key: Hashable, new: Callable[[], _Item]) -> Iterator[_Item]:
    """What is kept under this key for the prefix's home, or else a `new` one.

    It is kept again after the block, unless that raises.
    """
    if prefix.head is None or prefix.head.kept is None:
        yield new()
        return
    caches, era = kept_by(prefix.connection), prefix.head.kept
    stock: _Stock | None = caches.get((_Stock, prefix.ledger_id))
    if stock is None or stock.era is not era:
        stock = caches[_Stock, prefix.ledger_id] = _Stock(era)
    with _lock:
        item = stock.take((prefix.home, key))
    yield (item := item or new())
    with _lock:
        stock.put((prefix.home, key), item)


_lock = threading.Lock()
if hasattr(os, "register_at_fork"):  # or else a child could inherit it locked
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )

"""The process's pools of connections. Everything that has one database open shares one."""

import os
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TypeVar, cast
from weakref import WeakSet, WeakValueDictionary

from sqlalchemy import Connection, Engine


class Pool:
    """An engine with its connections, which last until the last of its users leaves."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        # Kept out of the engine's own pool, for a database to which a trip through that is slow.
        self.idle: list[Connection] = []
        self._users: WeakSet[object] = WeakSet()

    def is_current(self) -> bool:
        """Whether its connections are to what a new one would find."""
        return True

    def leave(self, user: object) -> None:
        with _lock:
            self._users.discard(user)
            is_last = not self._users
        if is_last:
            self.close_idle()
            self.engine.dispose()

    def close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self.idle.pop().close()


_Kind = TypeVar("_Kind", bound=Pool)
_pools: WeakValueDictionary[Hashable, Pool] = WeakValueDictionary()
_lock = threading.Lock()


def join(user: object, key: Hashable, make: Callable[[], _Kind]) -> _Kind:
    """The pool that is in use under this key, or else a new one. `user` should `leave` it."""
    with _lock:
        pool = _pools.get(key)
        if pool is None or not pool._users or not pool.is_current():
            pool = _pools[key] = make()
        pool._users.add(user)
    return cast(_Kind, pool)


if hasattr(os, "register_at_fork"):  # or else a child could inherit it locked
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )

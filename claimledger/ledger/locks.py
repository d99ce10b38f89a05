"""The database locks that this process holds, so that no caller is left waiting for itself."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A task that was started under a lock may be awaited there, which would hang, or only afterwards,
# which is fine. Nothing but time tells the two apart.
_GRACE_SECONDS = 1.0


class HeldLock:
    """`name` is equal for two locks only if they are one, whichever `Ledger` took them.

    `threads` are those without which the holder cannot finish.
    """

    __slots__ = ("_released", "ledger_id", "name", "threads")

    def __init__(self, name: Hashable, ledger_id: int) -> None:
        self.name, self.ledger_id = name, ledger_id
        self.threads = {threading.get_ident()}
        self._released = threading.Lock()
        self._released.acquire()

    def release(self) -> None:
        self._released.release()

    def outlasts(self, seconds: float) -> bool:
        if self._released.acquire(timeout=seconds):
            self._released.release()
            return False
        return True


_held: set[HeldLock] = set()
# Those under which the running code was started. Tasks, and `asyncio.to_thread`, inherit it.
_enclosing: ContextVar[tuple[HeldLock, ...]] = ContextVar("enclosing", default=())

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_held.clear)


@contextmanager
def holding(name: Hashable, ledger_id: int) -> Iterator[None]:
    lock = HeldLock(name, ledger_id)
    try:
        _held.add(lock)
        with _inside([lock]):
            yield
    finally:
        _held.discard(lock)
        lock.release()


def held_here() -> list[HeldLock]:
    """Those that cannot be released while this thread waits."""
    thread = threading.get_ident()
    return [lock for lock in tuple(_held) if thread in lock.threads]


@contextmanager
def sharing(locks: list[HeldLock]) -> Iterator[None]:
    """For the event loop's side of a transaction whose locks are held on another thread."""
    for lock in locks:
        lock.threads = lock.threads | {threading.get_ident()}
    with _inside(locks):
        yield


def is_enclosed() -> bool:
    """Whether the running code was started under a lock that is still held."""
    return not _held.isdisjoint(_enclosing.get())


def own_lock(name_of: Callable[[], Hashable]) -> HeldLock | None:
    """The lock of that name, if its holder is waiting for the running code.

    Finding the name can take a query, so `name_of` is called only if some lock is held.
    """
    if not _held:
        return None
    here, enclosing = held_here(), [lock for lock in _enclosing.get() if lock in _held]
    if not (here or enclosing):
        return None
    name = name_of()
    for lock in (*here, *enclosing):
        if lock.name == name and (lock in here or lock.outlasts(_GRACE_SECONDS)):
            return lock
    return None


@contextmanager
def _inside(locks: list[HeldLock]) -> Iterator[None]:
    outer = _enclosing.get()
    _enclosing.set((*outer, *locks))
    try:
        yield
    finally:
        _enclosing.set(outer)  # a token would not do: a block can end in another context

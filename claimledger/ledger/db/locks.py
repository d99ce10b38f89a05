"""Tracks the database locks that this process holds, to detect a caller waiting for itself."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A task that was started under a lock may be awaited there, which would hang, or only afterwards,
# which is fine. Nothing but time tells the two apart.
_GRACE_SECONDS = 3.0


class HeldLock:
    """A database lock that some thread of this process holds.

    `name` is equal for two locks only if they are one, whichever `Ledger` took them.

    `threads` are those without which the holder cannot finish. No write under the lock is dated
    before `since`, once that is known.
    """

    __slots__ = ("_released", "connection", "ledger_id", "name", "since", "threads")

    def __init__(self, name: Hashable, ledger_id: int, connection: object) -> None:
        self.name, self.ledger_id, self.connection = name, ledger_id, connection
        self.since: int | None = None
        self.threads = {threading.get_ident()}
        self._released = threading.Lock()
        self._released.acquire()

    def is_after(self, instant: int) -> bool:
        """Whether every write under this lock is known to be dated after `instant`."""
        return self.since is not None and self.since > instant

    def release(self) -> None:
        self._released.release()

    def outlasts(self, seconds: float) -> bool:
        """Wait up to `seconds` for the lock's release, and return whether it is still held."""
        if self._released.acquire(timeout=seconds):
            self._released.release()
            return False
        return True


_held: set[HeldLock] = set()
# By thread, the lock that it is waiting for while it holds another.
_wanted: dict[int, Hashable] = {}
# The locks that were held when the running code was started. Tasks, and `asyncio.to_thread`,
# inherit them.
_enclosing: ContextVar[tuple[HeldLock, ...]] = ContextVar("enclosing", default=())

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_held.clear)


@contextmanager
def holding(name: Hashable, ledger_id: int, connection: object) -> Iterator[None]:
    """Record, for the length of the block, that this thread holds a database lock."""
    lock = HeldLock(name, ledger_id, connection)
    try:
        _held.add(lock)
        with _inside([lock]):
            yield
    finally:
        _drop(lock)


def forget(connection: object) -> None:
    """Drop the records of a broken connection's locks, in case Ctrl-C kept `holding` from it."""
    for lock in tuple(_held):
        if lock.connection is connection:
            _drop(lock)


def _drop(lock: HeldLock) -> None:
    if lock in _held:
        _held.discard(lock)
        lock.release()


def note_stamp(connection: object, stamp: int) -> None:
    """Record on the connection's lock that its writes are dated `stamp` or later.

    Only the first call for a lock has any effect.
    """
    for lock in tuple(_held):
        if lock.connection is connection and lock.since is None:
            lock.since = stamp


def holder(name_of: Callable[[], Hashable]) -> HeldLock | None:
    """The lock named `name_of()`, if any thread of this process holds it, or else None."""
    return next((lock for lock in tuple(_held) if lock.name == name_of()), None)


def held_here() -> list[HeldLock]:
    """The locks that this thread holds or shares, which cannot be released while it waits."""
    thread = threading.get_ident()
    return [lock for lock in tuple(_held) if thread in lock.threads]


@contextmanager
def sharing(locks: list[HeldLock]) -> Iterator[None]:
    """Count this thread among the holders of locks that another thread took.

    The event loop does so for a transaction that runs on another thread.
    """
    for lock in locks:
        lock.threads = lock.threads | {threading.get_ident()}
    with _inside(locks):
        yield


def is_enclosed() -> bool:
    """Whether the running code was started under a lock that is still held."""
    return not _held.isdisjoint(_enclosing.get())


@contextmanager
def waiting(name_of: Callable[[], Hashable]) -> Iterator[HeldLock | None]:
    """Wrap the taking of the lock named `name_of()`, to detect a deadlock.

    Yields the held lock if its holder is waiting for this code, or None if it is safe to wait.

    Finding the name can take a query, so `name_of` is called only under some other lock.
    """
    if not (_held and (held_here() or is_enclosed())):
        yield None
        return
    thread = threading.get_ident()
    name = _wanted[thread] = name_of()
    try:
        lock = holder(lambda: name)
        is_inside = lock is not None and lock in _enclosing.get()
        is_stuck = lock and (_needs(lock, thread) or (is_inside and lock.outlasts(_GRACE_SECONDS)))
        yield lock if is_stuck else None
    finally:
        del _wanted[thread]


def _needs(lock: HeldLock, thread: int) -> bool:
    """Whether the lock's holder is this thread, or waits, however indirectly, for this thread."""
    reached = [lock]
    for each in reached:
        if thread in each.threads:
            return True
        names = {_wanted.get(it) for it in each.threads}
        reached += [it for it in tuple(_held) if it.name in names and it not in reached]
    return False


@contextmanager
def _inside(locks: list[HeldLock]) -> Iterator[None]:
    outer = _enclosing.get()
    _enclosing.set((*outer, *locks))
    try:
        yield
    finally:
        _enclosing.set(outer)  # a token would not do: a block can end in another context

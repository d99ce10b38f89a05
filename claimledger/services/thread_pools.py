"""The threads on which a ledger's calls run under asyncio, so that the event loop never waits."""

import os
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from claimledger.ledger.db import locks

_R = TypeVar("_R")


class _Lane:
    """The one thread on which a transaction runs, for as long as it `is_open`."""

    def __init__(self, ledger: object, thread: Executor) -> None:
        self.ledger, self.thread, self.is_open = ledger, thread, True


_lanes: ContextVar[tuple[_Lane, ...]] = ContextVar("lanes", default=())


def _lane_of(ledger: object) -> _Lane | None:
    return next((it for it in _lanes.get() if it.ledger is ledger and it.is_open), None)


class _Pools(NamedTuple):
    """A ledger's two thread pools.

    Calls that may wait for the writer lock use `waiting`, so that they cannot hold up those in
    `reading`. The loop's own executor is left alone: the holder of the lock may need it to finish.
    """

    waiting: Executor
    reading: Executor


_pools: WeakKeyDictionary[object, _Pools] = WeakKeyDictionary()

if hasattr(os, "register_at_fork"):  # a child has none of their threads
    os.register_at_fork(after_in_child=_pools.clear)


async def run(ledger: object, call: Callable[[], _R], *, may_wait: bool = True) -> _R:
    """Run a call on one of a ledger's threads. `may_wait` says that it may need the writer lock.

    With None for the ledger, the call gets a thread of its own.
    """
    import asyncio  # slow to load, and the command has no use for it

    call = partial(copy_context().run, call)
    if lane := _lane_of(ledger):
        return await asyncio.wrap_future(lane.thread.submit(call))
    if ledger is None or locks.is_enclosed():
        # A call from inside a transaction must not queue behind those that wait for it.
        own = ThreadPoolExecutor(1)
        future = own.submit(call)
        own.shutdown(wait=False)
        return await asyncio.wrap_future(future)
    pools = _pools.get(ledger) or _pools.setdefault(
        ledger, _Pools(ThreadPoolExecutor(), ThreadPoolExecutor())
    )
    return await asyncio.wrap_future((pools.waiting if may_wait else pools.reading).submit(call))


@asynccontextmanager
async def transaction(
    ledger: object, begin: Callable[[], AbstractContextManager[object]]
) -> AsyncIterator[None]:
    """Hold a transaction open on one thread, and run this task's calls on that thread too."""
    import asyncio

    outer = _lane_of(ledger)
    lane = _Lane(ledger, outer.thread if outer else ThreadPoolExecutor(1))
    token, block = _lanes.set((*_lanes.get(), lane)), ExitStack()
    failure: tuple[Any, Any, Any] = (None, None, None)
    try:
        await run(ledger, lambda: block.enter_context(begin()))
        with locks.sharing(await run(ledger, locks.held_here)):
            yield
    except BaseException as error:
        failure = (type(error), error, error.__traceback__)
        raise
    finally:
        # Queued before any await, so that no cancellation can leave the writer lock held.
        ending = lane.thread.submit(block.__exit__, *failure)
        lane.is_open = False
        _lanes.reset(token)
        if not outer:
            lane.thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(ending))


def shut_down(ledger: object) -> None:
    """Let a closed ledger's threads end."""
    for pool in _pools.pop(ledger, ()):
        pool.shutdown(wait=False)

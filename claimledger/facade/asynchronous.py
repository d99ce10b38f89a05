"""The asyncio front. Each call runs on a thread, so the event loop never waits for the ledger."""

import os
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from contextvars import ContextVar, copy_context
from datetime import tzinfo
from functools import partial, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, Self, TypeVar
from weakref import WeakKeyDictionary

from claimledger.errors import InputError
from claimledger.facade import connect
from claimledger.facade.ledger import Ledger
from claimledger.facade.view import View
from claimledger.ledger.db import locks
from claimledger.ledger.db.connect import Location
from claimledger.model.checks import shown
from claimledger.model.time import TimeLike

_P = ParamSpec("_P")
_R = TypeVar("_R")


class _Lane:
    """The one thread on which a transaction runs, for as long as it `is_open`."""

    def __init__(self, ledger: Ledger, thread: Executor) -> None:
        self.ledger, self.thread, self.is_open = ledger, thread, True


_lanes: ContextVar[tuple[_Lane, ...]] = ContextVar("lanes", default=())


def _lane_of(ledger: Ledger | None) -> _Lane | None:
    return next((it for it in _lanes.get() if it.ledger is ledger and it.is_open), None)


class _Pools(NamedTuple):
    """A ledger's threads. Calls that may wait for its writer lock can fill one pool, but no more.

    The loop's own executor is left alone: the holder of the lock may need it in order to finish.
    """

    waiting: Executor
    reading: Executor


_pools: WeakKeyDictionary[Ledger, _Pools] = WeakKeyDictionary()

if hasattr(os, "register_at_fork"):  # a child has none of their threads
    os.register_at_fork(after_in_child=_pools.clear)


async def _run(ledger: Ledger | None, call: Callable[[], _R], *, may_wait: bool = True) -> _R:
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


def _threaded(
    method: Callable[Concatenate[Any, _P], _R],
) -> Callable[Concatenate[Any, _P], Coroutine[Any, Any, _R]]:
    @wraps(method)
    async def call(self: Any, /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        bound = partial(method, self._plain, *args, **kwargs)
        return await _run(self._ledger, bound, may_wait=self._may_wait)

    return call


class AsyncView:
    """A `View` whose reads are awaited. Get one from `AsyncLedger.as_of`."""

    def __init__(self, ledger: Ledger, view: View) -> None:
        self._ledger, self._plain = ledger, view
        self._may_wait = view._audit is not None

    @property
    def position(self) -> int:
        return self._plain.position

    @property
    def known_at(self) -> str:
        return self._plain.known_at

    @property
    def valid_at(self) -> str:
        return self._plain.valid_at

    conflicts = _threaded(View.conflicts)
    context = _threaded(View.context)
    diff = _threaded(View.diff)
    digest = _threaded(View.digest)
    duplicates = _threaded(View.duplicates)
    entities = _threaded(View.entities)
    examples = _threaded(View.examples)
    facts = _threaded(View.facts)
    gaps = _threaded(View.gaps)
    get = _threaded(View.get)
    graph = _threaded(View.graph)
    history = _threaded(View.history)
    holds = _threaded(View.holds)
    log = _threaded(View.log)
    overview = _threaded(View.overview)
    path = _threaded(View.path)
    procedure = _threaded(View.procedure)
    query = _threaded(View.query)
    receipts = _threaded(View.receipts)
    require = _threaded(View.require)
    rules = _threaded(View.rules)
    search = _threaded(View.search)
    show = _threaded(View.show)
    sources = _threaded(View.sources)
    stats = _threaded(View.stats)
    why = _threaded(View.why)


class AsyncLedger:
    """A `Ledger` whose calls are awaited. Wrap one, or get one from `claimledger.open_async`.

    Cancelling a call does not stop it: its write is then there whole or not at all.
    """

    _may_wait = True

    def __init__(self, ledger: Ledger) -> None:
        if not isinstance(ledger, Ledger):
            raise InputError(f"{shown(ledger)} is no Ledger; give one, or await open_async")
        self._ledger = self._plain = ledger
        self._name, self._zone = ledger.name, ledger.zone

    @property
    def name(self) -> str:
        return self._name

    @property
    def zone(self) -> tzinfo:
        return self._zone

    async def position(self) -> int:
        """How many entries the log has now."""
        return await _run(self._ledger, lambda: self._ledger.position, may_wait=False)

    async def as_of(
        self,
        known_at: TimeLike | int | None = None,
        valid_at: TimeLike | None = None,
        *,
        receipts: bool | None = None,
        reference: str | None = None,
    ) -> AsyncView:
        """As `Ledger.as_of`."""
        locate = partial(self._ledger.as_of, receipts=receipts, reference=reference)
        is_time = not isinstance(known_at, int | None)
        view = await _run(self._ledger, partial(locate, known_at, valid_at), may_wait=is_time)
        return AsyncView(self._ledger, view)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Self]:
        """As `Ledger.transaction`, for this task and those that it starts in the block."""
        import asyncio

        outer = _lane_of(self._ledger)
        lane = _Lane(self._ledger, outer.thread if outer else ThreadPoolExecutor(1))
        token, block = _lanes.set((*_lanes.get(), lane)), ExitStack()
        failure: tuple[Any, Any, Any] = (None, None, None)
        try:
            await _run(self._ledger, lambda: block.enter_context(self._ledger.transaction()))
            with locks.sharing(await _run(self._ledger, locks.held_here)):
                yield self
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

    async def close(self) -> None:
        await _run(self._ledger, self._ledger.close)
        for pool in _pools.pop(self._ledger, ()):
            pool.shutdown(wait=False)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    adopt_rules = _threaded(Ledger.adopt_rules)
    bundle = _threaded(Ledger.bundle)
    checkpoint = _threaded(Ledger.checkpoint)
    claim = _threaded(Ledger.claim)
    claim_many = _threaded(Ledger.claim_many)
    context = _threaded(Ledger.context)
    decide = _threaded(Ledger.decide)
    define = _threaded(Ledger.define)
    distinguish = _threaded(Ledger.distinguish)
    drop_rules = _threaded(Ledger.drop_rules)
    embed = _threaded(Ledger.embed)
    erase = _threaded(Ledger.erase)
    examples = _threaded(Ledger.examples)
    expire = _threaded(Ledger.expire)
    export = _threaded(Ledger.export)
    extract = _threaded(Ledger.extract)
    extract_path = _threaded(Ledger.extract_path)
    feedback = _threaded(Ledger.feedback)
    get = _threaded(Ledger.get)
    hold = _threaded(Ledger.hold)
    import_table = _threaded(Ledger.import_table)
    ingest = _threaded(Ledger.ingest)
    ingest_bytes = _threaded(Ledger.ingest_bytes)
    ingest_path = _threaded(Ledger.ingest_path)
    link = _threaded(Ledger.link)
    prefer = _threaded(Ledger.prefer)
    preview_erasure = _threaded(Ledger.preview_erasure)
    procedure = _threaded(Ledger.procedure)
    propose = _threaded(Ledger.propose)
    prove = _threaded(Ledger.prove)
    rebuild = _threaded(Ledger.rebuild)
    record = _threaded(Ledger.record)
    record_episode = _threaded(Ledger.record_episode)
    reextract = _threaded(Ledger.reextract)
    release = _threaded(Ledger.release)
    remember = _threaded(Ledger.remember)
    replay = _threaded(Ledger.replay)
    report = _threaded(Ledger.report)
    require = _threaded(Ledger.require)
    retain = _threaded(Ledger.retain)
    retract = _threaded(Ledger.retract)
    revoke = _threaded(Ledger.revoke)
    seal = _threaded(Ledger.seal)
    search = _threaded(Ledger.search)
    set_procedure = _threaded(Ledger.set_procedure)
    unlink = _threaded(Ledger.unlink)
    verify = _threaded(Ledger.verify)


async def open_async(
    database: Location,
    name: str = "default",
    *,
    actor: str | None = None,
    create: bool = True,
    read_only: bool = False,
    zone: str | None = None,
    importing: bool = False,
) -> AsyncLedger:
    """As `open`, without blocking the loop."""
    how: Any = {"create": create, "read_only": read_only, "zone": zone, "importing": importing}
    return AsyncLedger(await _run(None, lambda: connect.open(database, name, actor=actor, **how)))

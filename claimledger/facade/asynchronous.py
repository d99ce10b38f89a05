"""The async twins of `Ledger` and `View`, made from the table of calls."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from datetime import tzinfo
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Self, TypeVar

from claimledger.errors import InputError
from claimledger.facade import functions
from claimledger.facade.calls import LEDGER_CALLS, VIEW_CALLS, Call
from claimledger.facade.ledger import Ledger
from claimledger.facade.view import View
from claimledger.ledger.db.connect import Location
from claimledger.model.checks import shown
from claimledger.model.time import TimeLike
from claimledger.results import Token
from claimledger.services import thread_pools
from claimledger.services.receipts import Auditing, ReadResult
from claimledger.services.thread_pools import run

# A type checker cannot see methods that are added at run time, so a generated stub shows it them.
if TYPE_CHECKING:
    from claimledger.facade.twins import LedgerTwins, ViewTwins
else:
    LedgerTwins = ViewTwins = object

_Class = TypeVar("_Class", bound=type)


def _with_twins(calls: Mapping[str, Call]) -> Callable[[_Class], _Class]:
    """A class decorator that adds an async version of each call, run on a worker thread."""

    def twin(method: Callable[..., Any]) -> Callable[..., Any]:
        # `diff` finds the position for a time, which can mean waiting for a write under way.
        always_waits = method is View.diff

        @wraps(method)
        async def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
            bound = partial(method, self._plain, *args, **kwargs)
            return await run(self._ledger, bound, may_wait=self._may_wait or always_waits)

        return call

    def add(twins: _Class) -> _Class:
        for name, call in calls.items():
            setattr(twins, name, twin(call.method))
        return twins

    return add


@_with_twins(VIEW_CALLS)
class AsyncView(ViewTwins):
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


@_with_twins(LEDGER_CALLS)
class AsyncLedger(LedgerTwins):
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

    @property
    def scope(self) -> str | None:
        """The scope that it writes in, or None if it is unrestricted."""
        return self._plain.scope

    def within(self, scope: str, *, also: Iterable[str] = ()) -> Self:
        """As `Ledger.within`. It touches no database, so it is not awaited."""
        return self._lent(self._plain.within(scope, also=also))

    def acting_as(self, actor: str) -> Self:
        """As `Ledger.acting_as`. It touches no database, so it is not awaited."""
        return self._lent(self._plain.acting_as(actor))

    def _lent(self, plain: Ledger) -> Self:
        twin = type(self)(plain)
        twin._ledger = self._ledger  # whose threads and transactions it shares
        return twin

    async def authenticate(self, secret: str) -> Token | None:
        """As `Ledger.authenticate`."""
        return await run(self._ledger, partial(self._plain.authenticate, secret), may_wait=False)

    async def once(
        self, key: str, write: Callable[[Ledger], ReadResult], *, request: str | bytes = ""
    ) -> dict[str, Any]:
        """As `Ledger.once`. `write` runs on a thread, and is given a `Ledger` to write with."""
        plain = self._plain
        return await run(
            self._ledger, lambda: plain.once(key, lambda: write(plain), request=request)
        )

    async def position(self) -> int:
        """How many entries the log has now."""
        return await run(self._ledger, lambda: self._ledger.position, may_wait=False)

    async def as_of(
        self,
        known_at: TimeLike | int | None = None,
        valid_at: TimeLike | None = None,
        *,
        receipts: Auditing = None,
        reference: str | None = None,
        retention: str | None = None,
    ) -> AsyncView:
        """As `Ledger.as_of`."""
        locate = partial(
            self._plain.as_of, receipts=receipts, reference=reference, retention=retention
        )
        is_time = not isinstance(known_at, int | None)
        view = await run(self._ledger, partial(locate, known_at, valid_at), may_wait=is_time)
        return AsyncView(self._ledger, view)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Self]:
        """As `Ledger.transaction`, for this task and those that it starts in the block."""
        async with thread_pools.transaction(self._ledger, self._ledger.transaction):
            yield self

    async def close(self) -> None:
        if self.scope is None and self._plain is self._ledger:
            await run(self._ledger, self._ledger.close)
            thread_pools.shut_down(self._ledger)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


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
    return AsyncLedger(await run(None, lambda: functions.open(database, name, actor=actor, **how)))

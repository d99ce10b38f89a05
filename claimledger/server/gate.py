"""The way in to a server's ledgers: from a credential to a caller, and from that to an `Access`."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import anyio

import claimledger
from claimledger import Ledger, Token
from claimledger.server.access import Access
from claimledger.server.callers import Caller
from claimledger.server.problems import Forbidden, Unauthenticated
from claimledger.server.provider import Verifier
from claimledger.server.rates import Rate
from claimledger.server.settings import THREADS, Settings

_R = TypeVar("_R")
_UNKNOWN = "that token is not known; an operator makes one with `claimledger token add`"


class Gate:
    """Holds the open ledgers. Its plain methods block, so the loop calls them through `run`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        provider = settings.provider
        self._verifier = provider and Verifier(provider, settings.ledger)
        self._rate = Rate(settings.rate)
        self._ledgers: dict[str, Ledger] = {}
        self._opening = threading.Lock()
        # Apart, so that calls which wait for the writer lock hold up no refusal and no /health.
        self._calls, self._checks = anyio.CapacityLimiter(THREADS), anyio.CapacityLimiter(THREADS)

    async def run(self, work: Callable[[], _R]) -> _R:
        """Do some work on a thread. It runs to its end, even if its request is dropped."""
        return await anyio.to_thread.run_sync(work, limiter=self._calls)

    async def identify(self, secret: str) -> Caller:
        """The bearer of a credential. This counts towards their rate."""
        caller = await anyio.to_thread.run_sync(partial(self._caller, secret), limiter=self._checks)
        self._rate.count((caller.name, caller.ledgers, caller.scopes))
        return caller

    async def check_database(self) -> None:
        """Raise `StorageError` unless the database answers."""
        ask = lambda: self.ledger(self.settings.ledger).position  # noqa: E731
        await anyio.to_thread.run_sync(ask, limiter=self._checks)

    def access(
        self,
        caller: Caller,
        ledger: str | None = None,
        scope: str | None = None,
        also: Sequence[str] | None = None,
    ) -> Access:
        """A caller's way to one of their ledgers, in one of their scopes.

        Either can be left out by someone who has only one.
        """
        if ledger is None and len(caller.ledgers) != 1:
            raise Forbidden(f"give a ledger, of: {', '.join(caller.ledgers) or 'none'}")
        name = caller.ledgers[0] if ledger is None else ledger
        self.check_ledger(caller, name)
        if caller.checked_in not in (None, name):
            caller = self._bearer(caller.secret, [name])
        restriction = caller.restriction(scope, also)
        opened = self.ledger(name).acting_as(caller.name)
        if restriction:
            opened = opened.within(restriction.scope, also=restriction.also)
        return Access(caller, opened, self.settings)

    @staticmethod
    def check_ledger(caller: Caller, name: str) -> None:
        """Raise unless it is the caller's, in the same words whether or not it exists."""
        if name not in caller.ledgers:
            theirs = ", ".join(caller.ledgers) or "none"
            raise Forbidden(f"the ledger {name[:100]!r} is not among yours: {theirs}")

    def ledger(self, name: str, *, create: bool = False) -> Ledger:
        """A ledger, unrestricted, which stays open until `close`."""
        if name not in self._ledgers:
            with self._opening:
                if name not in self._ledgers:
                    self._ledgers[name] = self._open(name, create)
        return self._ledgers[name]

    def close(self) -> None:
        while self._ledgers:
            self._ledgers.popitem()[1].close()

    def _open(self, name: str, create: bool) -> Ledger:
        try:
            return claimledger.open(self.settings.database, name, create=create)
        except claimledger.NotFoundError:
            if create:
                raise
            # The library's message names the other ledgers.
            raise claimledger.NotFoundError(f"there is no ledger named {name!r}") from None

    def _caller(self, secret: str) -> Caller:
        if self._verifier and secret.count(".") == 2:
            return self._verifier.caller(secret)
        return self._bearer(secret, Token.ledgers_of(secret))

    def _bearer(self, secret: str, ledgers: Sequence[str]) -> Caller:
        """The caller whose token is active in the first of these ledgers that has it so."""
        refusal = _UNKNOWN
        for name in ledgers:
            try:
                token = self.ledger(name).authenticate(secret)
            except claimledger.InputError:  # anyone can make up a secret that names any ledger
                continue
            if token and token.state == "active":
                its = Token.ledgers_of(secret)
                return Caller(
                    token.name, (token.role,), its, token.scopes, token.also, name, secret
                )
            if token:
                refusal = f"that token is {token.state}; ask for a new one"
        raise Unauthenticated(refusal)

"""The ledger as callers see it: one class, put together from a part for each job. All delegate."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from claimledger.facade.ledger.claims import Claims
from claimledger.facade.ledger.erasure import Erasures
from claimledger.facade.ledger.evidence import Evidence
from claimledger.facade.ledger.memory import Memory
from claimledger.facade.ledger.proofs import Proofs
from claimledger.facade.ledger.queue import Review
from claimledger.facade.ledger.reads import Reads
from claimledger.facade.ledger.receipts import Receipts
from claimledger.facade.ledger.rules import Rules
from claimledger.facade.ledger.sources import Sources
from claimledger.facade.observation import observed
from claimledger.ledger import transactions
from claimledger.model.scopes import read_restriction
from claimledger.results import Token, Verification, Write
from claimledger.services import admin, repeats, tokens
from claimledger.services.receipts import ReadResult


@observed
class Ledger(Sources, Rules, Claims, Memory, Reads, Review, Receipts, Proofs, Evidence, Erasures):
    """One named ledger. Threads may share it. Get one from `claimledger.open`.

    A write is durable when it returns, and writes nothing if it raises. While a ledger is
    importing, every write needs `recorded_at`; otherwise none may have it.
    """

    def within(self, scope: str, *, also: Iterable[str] = ()) -> Self:
        """This ledger, restricted: it writes in `scope`, and reads that, `also` and the shared.

        It answers as if nothing else had been written. It costs nothing to make, and needs no
        closing. What concerns the whole ledger, such as `define`, `erase` or `verify`, raises
        `RestrictedError`. See docs/scopes.md.
        """
        return type(self)(self._own_store.within(read_restriction(scope, also)))

    def acting_as(self, actor: str) -> Self:
        """This ledger, logging its writes and receipts as another `actor`.

        Like `within`, it costs nothing to make and needs no closing.
        """
        return type(self)(self._own_store.acting_as(admin.check_actor(actor)))

    def authenticate(self, secret: str) -> Token | None:
        """This ledger's token with this secret, if any. Check that its `state` is "active"."""
        return tokens.authenticate(self._whole("authenticate"), secret)

    def scopes(self, prefix: str | None = None) -> dict[str, int]:
        """The scopes, or those that start with `prefix`, in order, with how many entries."""
        return admin.scopes(self._whole("scopes"), prefix)

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        """All that this thread writes in the block commits as one, or not at all if it raises.

        Its reads see those writes. Other writers wait until it ends, so keep it short.
        """
        with transactions.transaction(self._store):
            yield self

    def once(
        self, key: str, write: Callable[[], ReadResult], *, request: str | bytes = ""
    ) -> dict[str, Any]:
        """Call `write`, unless this actor has used the `key` in this scope. Returns its `to_dict`.

        All that it writes to this ledger commits together with the key, which is kept for a week.
        So a retry from any process gets the first reply and writes nothing. `request` is whatever
        tells one request from another: a key that comes again with another is refused. Raises
        `AlreadyDoneError` if an erasure has taken the reply. See docs/operations.md.
        """
        return repeats.once(self._store, key, write, request)

    def seal(self) -> Write:
        """End importing for good. From here on the ledger alone sets transaction time."""
        return admin.seal(self._whole("seal"))

    def rebuild(self) -> Verification:
        """Remake every derived table from the log, in one transaction."""
        return admin.rebuild(self._committed("rebuild"))

    def close(self) -> None:
        """Let go of the database. After `within` or `acting_as`, this does nothing."""
        if self._own_store.whole is self._own_store:
            self._committed("close").database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        within = "" if self.scope is None else f" within {self.scope!r}"
        return f"<Ledger {self.name!r}{within} in {self._store.database.label}>"

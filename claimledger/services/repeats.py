"""Making a write once, however often it is asked for."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

import msgspec

from claimledger.errors import AlreadyDoneError, Error, InputError
from claimledger.ledger import transactions
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.store import Store
from claimledger.ledger.tables.replies import KeptReply, find_reply, keep_reply
from claimledger.model import canonical
from claimledger.model.checks import check_text, shown
from claimledger.services.receipts import ReadResult


class _Overtaken(Exception):
    """Another caller had the lock first, and used the key.

    It is no `Error`, since an ingest would report that as one file's fault and go on.
    """


def once(
    store: Store, key: object, write: Callable[[], ReadResult], request: str | bytes
) -> dict[str, Any]:
    if not isinstance(request, str | bytes):
        raise InputError(f"request is {shown(request)}; give text or bytes")
    own = canonical.encode([store.actor, store.scope, check_text(key, "the key", limit=255)])
    asked = request if isinstance(request, bytes) else request.encode(errors="surrogatepass")
    hashed, fingerprint = sha256(own).digest(), sha256(own + asked).digest()

    def earlier(seen_by: Store) -> KeptReply | None:
        return seen_by.database.glance(
            lambda it: find_reply(Prefix(it, store.ledger.id, 0), hashed)
        )

    def check_unused() -> None:
        if earlier(transactions.current(store)):
            raise _Overtaken

    if kept := earlier(store):
        return _repeated(kept, fingerprint)
    try:
        with transactions.late_transaction(store, check_unused) as late:
            reply = write().to_dict()
            late.take_lock(store.ledger.id)
            with transactions.current(store).reading() as prefix:  # in that transaction
                # What cannot be in a transaction is an erasure or its like, and its reply has
                # the very text that went.
                text = None if late.was_left else msgspec.json.encode(reply).decode()
                keep_reply(prefix, hashed, fingerprint, text)
            return reply
    except (_Overtaken, Error):
        # A retry can also fail just because the first try has got there meanwhile.
        if kept := earlier(store):
            return _repeated(kept, fingerprint)
        raise


def _repeated(kept: KeptReply, fingerprint: bytes) -> dict[str, Any]:
    if kept.request not in (None, fingerprint):
        raise InputError("that key was used for another request; give each request its own key")
    if kept.reply is None:
        raise AlreadyDoneError(
            f"a write with this key was made by position {kept.position}, so nothing was done now; "
            "its reply is not kept, since that could repeat what has been erased",
            kept.position,
        )
    return msgspec.json.decode(kept.reply, type=dict)

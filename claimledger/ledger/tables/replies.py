"""The replies that `Ledger.once` keeps, by which a write that is sent again is not made again.

This table is neither part of the log nor derived from it, so `verify` does not vouch for its rows.
A reply can repeat users' text. An erasure therefore blanks it, but leaves its key: a late retry
must not bring back what was erased.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import BigInteger, LargeBinary, bindparam, delete, or_, select, update

from claimledger.ledger.db.prefix import Prefix, in_ledger, in_ledger_by_index
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import SCOPED, SHARED, replies
from claimledger.ledger.log.positions import now
from claimledger.model.scopes import PRIVATE
from claimledger.model.time import SECOND

_KEPT_FOR = 7 * 24 * 3600 * SECOND
# One key in 64 clears out the old ones, so that most writes pay nothing for that.
_SWEEPING = 256 // 64

_FIND = Prepared(
    select(*replies.c["done_by", "request", "reply"]).where(
        in_ledger(replies), replies.c.key == bindparam("key", type_=LargeBinary)
    )
)
_OLD = delete(replies).where(
    in_ledger_by_index(replies), replies.c.kept_at < bindparam("before", type_=BigInteger)
)
_BLANK = (
    update(replies)
    .where(in_ledger(replies), replies.c.request.is_not(None))
    .values(request=None, reply=None, seen=None)
)


class KeptReply(NamedTuple):
    """The log's `position` after a write, a hash of its `request`, and its result as JSON."""

    position: int
    request: bytes | None
    reply: str | None


def find_reply(prefix: Prefix, key: bytes) -> KeptReply | None:
    return next(map(KeptReply._make, prefix.fetch(_FIND, key=key)), None)


def keep_reply(prefix: Prefix, key: bytes, request: bytes | None, reply: str | None) -> None:
    """Store a reply. `prefix` is the log after the write, as its writer sees it."""
    present = now(prefix).time
    sections = prefix.sections if prefix.is_restricted else (SHARED, SCOPED)
    seen = "".join(map(_mark, sections))
    prefix.load(replies, [(prefix.ledger_id, key, present, prefix.position, seen, request, reply)])
    if key[0] < _SWEEPING:
        prefix.run(_OLD, before=present - _KEPT_FOR)


def blank_replies(prefix: Prefix, scopes: Collection[int | None]) -> None:
    """Blank the replies to every writer that sees one of these scopes. None is the shared."""
    sections = {SCOPED, *(scope or SHARED for scope in scopes if scope != PRIVATE)}
    # A condition for each of thousands of scopes would be too deep for SQLite.
    marks = map(_mark, sections if len(sections) < 100 else [SHARED])
    prefix.run(_BLANK.where(or_(*map(replies.c.seen.contains, marks))))


def _mark(section: int) -> str:
    return f"[{section}]"

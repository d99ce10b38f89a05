"""The unread passages of an answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.textindex import cache
from claimledger.ledger.textindex.writer import count_passages
from claimledger.results import Answer, Unread

if TYPE_CHECKING:
    from claimledger.ledger.textindex.memo import Memo
    from claimledger.retrieve.unread.net import Net


def unread(reader: Reader, answer: Answer) -> tuple[Unread, ...]:
    """The later passages that cast doubt on an answer's values, newest first: five at most."""
    net = net_of(reader, 0) if answer.values else None
    return net.unread(answer) if net else ()


def unread_of_each(
    reader: Reader, answers: Sequence[Answer], min_trust: int = 0
) -> list[tuple[Unread, ...]]:
    """As `unread`, for each answer, among the sources that are trusted at least so much."""
    has_values = any(answer.values for answer in answers)
    net = net_of(reader, min_trust) if has_values else None
    return [net.unread(answer) if net else () for answer in answers]


def net_of(reader: Reader, min_trust: int, memo: "Memo | None" = None) -> "Net | None":
    """What finds unread passages at the reader's viewpoint, unless the ledger has no text."""
    if not _may_have_text(reader.prefix):
        return None
    # Imported here so that a ledger with no text loads no word lists.
    from claimledger.ledger.textindex.memo import Memo
    from claimledger.retrieve.unread.net import Net
    from claimledger.retrieve.unread.texts import Library

    return Net(reader, Library(memo or Memo(reader.prefix)), min_trust)


def _may_have_text(prefix: Prefix) -> bool:
    """False only if the prefix sees no passage, which seldom takes a query to tell."""
    shelf = cache.shelf(prefix)
    if prefix.position <= shelf.get("no text up to", 0):
        return False
    if "has text" not in shelf:
        if not count_passages(prefix):
            shelf["no text up to"] = prefix.head.tip[0] if prefix.head else 0
            return False
        shelf["has text"] = True
    return True

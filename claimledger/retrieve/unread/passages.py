"""The unread passages of an answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from claimledger.ledger.read.reader import Reader
from claimledger.ledger.textindex import cache
from claimledger.ledger.textindex.memo import Memo
from claimledger.ledger.textindex.writer import count_passages
from claimledger.results import Answer, Unread

if TYPE_CHECKING:
    from claimledger.retrieve.unread.net import Net


def unread(reader: Reader, answer: Answer) -> tuple[Unread, ...]:
    """The later passages that cast doubt on an answer's values, newest first: five at most."""
    return unread_of_each(reader, [answer])[0]


def unread_of_each(
    reader: Reader, answers: Sequence[Answer], min_trust: int = 0
) -> list[tuple[Unread, ...]]:
    """As `unread`, for each answer, among the sources that are trusted at least so much."""
    has_values = any(answer.values for answer in answers)
    net = net_of(reader, min_trust) if has_values else None
    return [net.unread(answer) if net else () for answer in answers]


def net_of(reader: Reader, min_trust: int, memo: Memo | None = None) -> "Net | None":
    """What finds unread passages at the reader's viewpoint, unless the ledger has no text."""
    shelf = cache.shelf(reader.prefix)
    if "has text" not in shelf:
        if not count_passages(reader.prefix):
            return None
        shelf["has text"] = True
    # Imported here so that a ledger with no text loads no word lists.
    from claimledger.retrieve.unread.net import Net
    from claimledger.retrieve.unread.texts import Library

    return Net(reader, Library(memo or Memo(reader.prefix)), min_trust)

"""The unread passages of an answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from claimledger.ledger.read.reader import Reader
from claimledger.ledger.textindex.memo import Memo
from claimledger.ledger.textindex.tails import tails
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
    net = net_of(Memo(reader.prefix), reader, min_trust) if any(a.values for a in answers) else None
    return [net.unread(answer) if net else () for answer in answers]


def net_of(memo: Memo, reader: Reader, min_trust: int) -> "Net | None":
    """What finds unread passages at the reader's viewpoint, unless the ledger has no text."""
    if not any(tail.total for tail in tails(memo)):
        return None
    # Imported here so that a ledger with no text loads no word lists.
    from claimledger.retrieve.unread.net import Net
    from claimledger.retrieve.unread.texts import Library

    return Net(reader, Library(memo), min_trust)

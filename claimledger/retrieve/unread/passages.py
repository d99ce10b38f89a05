"""The unread passages of an answer."""

from collections.abc import Sequence

from claimledger.ledger.read.reader import Reader
from claimledger.ledger.textindex.writer import count_passages
from claimledger.results import Answer, Unread


def unread(reader: Reader, answer: Answer) -> tuple[Unread, ...]:
    """The later passages that cast doubt on an answer's values, newest first: five at most."""
    return unread_of_each(reader, [answer])[0]


def unread_of_each(
    reader: Reader, answers: Sequence[Answer], min_trust: int = 0
) -> list[tuple[Unread, ...]]:
    """As `unread`, for each answer, among the sources that are trusted at least so much."""
    total = count_passages(reader.prefix) if any(answer.values for answer in answers) else 0
    if not total:
        return [() for _ in answers]
    # Imported here so that a ledger with no text loads no word lists.
    from claimledger.retrieve.unread.net import Net
    from claimledger.retrieve.unread.texts import Library

    return list(map(Net(reader, Library(reader.prefix, total), min_trust).unread, answers))

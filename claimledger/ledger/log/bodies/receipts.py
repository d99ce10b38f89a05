"""What was read, and what was done about it."""

from claimledger.ledger.log.bodies.base import Shape


class ReceiptBody(Shape, frozen=True):
    """`lists` has the name and length of each list in the result; its items are among the parts."""

    operation: str
    position: int
    known_at: int
    valid_at: int
    valid_at_given: bool
    ranker: int
    lists: tuple[tuple[str, int], ...]
    claims: tuple[int, ...]
    sources: tuple[int, ...]
    outcome: str | None = None
    reference: str | None = None


class ActionBody(Shape, frozen=True):
    """Its one part says what was done."""

    receipts: tuple[int, ...]
    reference: str | None = None

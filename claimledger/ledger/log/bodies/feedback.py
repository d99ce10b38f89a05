"""What someone thought of a piece of memory."""

from claimledger.ledger.log.bodies.base import Shape


class FeedbackBody(Shape, frozen=True):
    """`about` is the entry of a source, or of a claim that quotes nothing.

    With a `span` it concerns only that part of the source. Its one part, if any, is a comment.
    """

    about: int
    helpful: bool | None = None
    span: tuple[int, int] | None = None
    receipt: int | None = None

"""Retractions, rulings and judgements of identity."""

from claimledger.ledger.log.bodies.base import Shape
from claimledger.model.time import ALWAYS, FOREVER, Interval
from claimledger.results import Entity, Verdict


class RetractionBody(Shape, frozen=True):
    """The numbers of the claims, sources, rulings or holds withdrawn.

    `reextracted` claims were withdrawn by a change of rules, so another change may make them again.
    """

    entries: tuple[int, ...]
    reextracted: bool = False


class RulingBody(Shape, frozen=True):
    """Entry numbers: all the claims that it saw, and those of the winner. None if it abstained."""

    claims: tuple[int, ...]
    winners: tuple[int, ...]
    negated: bool = False
    valid_from: int | None = None
    valid_to: int | None = None
    judge: str | None = None

    @property
    def interval(self) -> Interval:
        start, end = self.valid_from, self.valid_to
        return Interval(ALWAYS if start is None else start, FOREVER if end is None else end)


class JudgementBody(Shape, frozen=True):
    verdict: Verdict
    one: str
    other: str
    one_id: str | None = None
    other_id: str | None = None

    @classmethod
    def of(cls, verdict: Verdict, one: Entity, other: Entity) -> "JudgementBody":
        return cls(verdict, one.name, other.name, one.id, other.id)

    def names(self) -> tuple[Entity, Entity]:
        return Entity(self.one, self.one_id), Entity(self.other, self.other_id)


# How the reason starts when a correction retracts a source.
REPLACED_BY = "replaced by "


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


class FeedbackBody(Shape, frozen=True):
    """`about` is the entry of a source, or of a claim that quotes nothing.

    With a `span` it concerns only that part of the source. Its one part, if any, is a comment.
    """

    about: int
    helpful: bool | None = None
    span: tuple[int, int] | None = None
    receipt: int | None = None


class HoldBody(Shape, frozen=True):
    """With neither field, it holds the whole ledger."""

    source: str | None = None
    entity: str | None = None


class ErasureBody(Shape, frozen=True):
    """Only numbers: the bodies and the parts that went, or else what stood in the way."""

    entries: tuple[int, ...] = ()
    parts: tuple[tuple[int, int], ...] = ()
    touched: tuple[int, ...] = ()
    blocked_by: tuple[int, ...] = ()


class EmbeddingBody(Shape, frozen=True):
    """`vectors` has a vector for each of the source's passages in turn: signed bytes, in base64.

    `model` is the hash of the files that made them, and `name` is what people call that model.
    """

    source: int
    model: str
    name: str
    dimensions: int
    vectors: str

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

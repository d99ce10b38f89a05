"""The bodies that record an act: a retraction, a ruling, a read, an erasure and the like.

This decides stored bytes: change it only as `model.formats` says.
"""

from claimledger.ledger.log.bodies.base import Shape
from claimledger.model.doubts import Doubt, Place
from claimledger.model.time import ALWAYS, FOREVER, Interval
from claimledger.results import Entity, Verdict


class RetractionBody(Shape, frozen=True):
    """The withdrawal of claims, sources, rulings or holds, given by their entry numbers.

    `reextracted` claims were withdrawn by a change of rules, so another change may make them again.
    """

    entries: tuple[int, ...]
    reextracted: bool = False


class RulingBody(Shape, frozen=True):
    """A ruling on a conflict, over an interval of valid time.

    `claims` are the entries of all the claims that it saw, and `winners` those of the winning side.
    There are no winners if it abstained. One that is `pending` counts only once another ruling,
    by another actor, `approves` it.
    """

    claims: tuple[int, ...]
    winners: tuple[int, ...]
    negated: bool = False
    valid_from: int | None = None
    valid_to: int | None = None
    judge: str | None = None
    pending: bool = False
    approves: int | None = None

    @property
    def interval(self) -> Interval:
        start, end = self.valid_from, self.valid_to
        return Interval(ALWAYS if start is None else start, FOREVER if end is None else end)


class JudgementBody(Shape, frozen=True):
    """A judgement on whether two names stand for the same entity."""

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
# The ordinals of a receipt's first two parts.
REQUEST, FRAME = 1, 2


class ReceiptBody(Shape, frozen=True):
    """The record of a read: what was asked, at what viewpoint, and which entries it showed.

    `lists` has the name and length of each list in the result; its items are among the parts.
    A `review` is someone looking the ledger over, who relies on nothing unless an action says so.
    """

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
    retention: str | None = None
    review: bool = False


class ActionBody(Shape, frozen=True):
    """Something that was done in reliance on these receipts. Its one part says what.

    One that is `undated` was logged in an importing ledger with no time of its own.
    """

    receipts: tuple[int, ...]
    reference: str | None = None
    retention: str | None = None
    undated: bool = False


class FeedbackBody(Shape, frozen=True):
    """What someone thought of a piece of memory. Its one part, if any, is a comment.

    `about` is the entry of a source, or of a claim that quotes nothing. With a `span` it concerns
    only that part of the source.
    """

    about: int
    helpful: bool | None = None
    span: tuple[int, int] | None = None
    receipt: int | None = None


class DismissalBody(Shape, frozen=True):
    """That an unread passage, or a discrepancy, needs no more attention. Its one part says why.

    Each of `places` is a source's entry with a start and an end. An unread passage has one, and the
    `predicate` that it was thought to bear on. A discrepancy has two.
    """

    places: tuple[tuple[int, int, int], ...]
    predicate: str | None = None

    @property
    def doubt(self) -> Doubt:
        return Doubt(tuple(Place(*each) for each in self.places), self.predicate)

    @property
    def sources(self) -> list[int]:
        return sorted({source for source, _, _ in self.places})


class HoldBody(Shape, frozen=True):
    """A bar on erasing a source, an entity or a scope. With no field, it holds the whole ledger.

    With a `source`, the `scope` is the one that has it.
    """

    source: str | None = None
    entity: str | None = None
    scope: str | None = None


class ErasureBody(Shape, frozen=True):
    """The record of an erasure, which holds entry numbers and no text.

    `entries` and `parts` were blanked, and `touched` are the surviving claims that this may affect.
    From format 2, `passages` pairs each source that lost text with how many passages it had.
    `touched_since` has further such claims, each group with the erased entry that one must see to
    know of it; for `touched`, that is the first of `entries`.
    The groups of `touched_past` may be affected only in views from before this erasure. Those of
    `touched_until` may in later views too, at valid times before an instant, or all if it is None.
    `deferred` are parts that repeat what went, but that a class or a hold still keeps. They go
    with a later erasure, and the one that leaves none of them `settles` this one.
    A refused erasure has only `blocked_by`: the entries that barred it.
    """

    entries: tuple[int, ...] = ()
    parts: tuple[tuple[int, int], ...] = ()
    touched: tuple[int, ...] = ()
    blocked_by: tuple[int, ...] = ()
    passages: tuple[tuple[int, int], ...] = ()
    touched_since: tuple[tuple[int, tuple[int, ...]], ...] = ()
    touched_until: tuple[tuple[int, int | None, tuple[int, ...]], ...] = ()
    touched_past: tuple[tuple[int, tuple[int, ...]], ...] = ()
    deferred: tuple[tuple[int, int], ...] = ()
    settles: tuple[int, ...] = ()


class EmbeddingBody(Shape, frozen=True):
    """A source's vectors for the dense route, logged because a model's floats differ between CPUs.

    `vectors` has a vector for each of the source's passages in turn: signed bytes, in base64.

    `model` is the hash of the files that made them, and `name` is what people call that model.
    """

    source: int
    model: str
    name: str
    dimensions: int
    vectors: str

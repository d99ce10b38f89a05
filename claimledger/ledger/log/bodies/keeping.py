"""What must be kept, and what was erased."""

from claimledger.ledger.log.bodies.base import DefinitionShape, Shape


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


class RetentionBody(DefinitionShape, frozen=True, tag="retention"):
    """In days from when a source was recorded."""

    name: str
    at_least: int | None = None
    at_most: int | None = None

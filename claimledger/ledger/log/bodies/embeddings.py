"""Vectors for the dense route. A model's floats differ between CPUs, so its output is logged."""

from claimledger.ledger.log.bodies.base import Shape


class EmbeddingBody(Shape, frozen=True):
    """`vectors` has a vector for each of the source's passages in turn: signed bytes, in base64.

    `model` is the hash of the files that made them, and `name` is what people call that model.
    """

    source: int
    model: str
    name: str
    dimensions: int
    vectors: str

"""The body of a file that is kept as it came.

This decides stored bytes: change it only as `model.formats` says.
"""

from claimledger.ledger.log.bodies.base import Shape


class OriginalBody(Shape, frozen=True):
    """The bytes from which `sources` were read. They are in its parts, in base64."""

    sources: tuple[int, ...]

"""The body of a file that is kept as it came, and how its bytes are laid out in parts.

This decides stored bytes: change it only as `model.formats` says.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256

from claimledger.ledger.log.bodies.base import Shape

# A multiple of three, so that the parts joined are base64 too.
_PART_BYTES = 3 * 2**18


class OriginalBody(Shape, frozen=True):
    """The file from which `sources` were read. Its `size` bytes are in its parts, in base64.

    One of the sources logs the same `sha256`, unless the file was `split`: then each has the hash
    of its own mail or line, or none.
    """

    name: str
    sha256: str
    size: int
    sources: tuple[int, ...]
    split: bool = False

    def chunks(self, texts: Iterable[str | None]) -> Iterator[bytes]:
        """The bytes in each of these parts.

        They are right only if it runs to its end: it raises `ValueError` if they are not the file.
        """
        hashed, size = sha256(), 0
        for text in texts:
            chunk = b64decode(text or "", validate=True)
            hashed.update(chunk)
            size += len(chunk)
            yield chunk
        if (hashed.hexdigest(), size) != (self.sha256, self.size):
            raise ValueError("its bytes do not have its hash")


def parts_of(data: bytes) -> list[str]:
    starts = range(0, len(data), _PART_BYTES)
    return [b64encode(data[start : start + _PART_BYTES]).decode() for start in starts]

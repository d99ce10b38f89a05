"""The Merkle tree of RFC 6962."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple


class Node(NamedTuple):
    """The full subtree over leaves `place << height` up to `(place + 1) << height`."""

    height: int
    place: int
    hash: bytes


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\0" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def peaks(size: int) -> Iterator[tuple[int, int]]:
    """The height and place of each full subtree of a tree of `size` leaves, left to right."""
    for height in reversed(range(size.bit_length())):
        if size >> height & 1:
            yield height, (size >> height) - 1


class Frontier:
    """The peaks of a growing tree, which are all that it takes to extend it and know its root."""

    def __init__(self, nodes: Iterable[Node] = ()) -> None:
        self._peaks = list(nodes)
        self.size = sum(1 << node.height for node in self._peaks)

    def append(self, leaf: bytes) -> list[Node]:
        """Add a leaf, and return the inner nodes that it completes."""
        node = Node(0, self.size, leaf)
        completed = []
        while node.place & 1:
            node = Node(
                node.height + 1, node.place >> 1, node_hash(self._peaks.pop().hash, node.hash)
            )
            completed.append(node)
        self._peaks.append(node)
        self.size += 1
        return completed

    def root(self) -> bytes:
        if not self._peaks:
            return sha256().digest()
        root = self._peaks[-1].hash
        for peak in reversed(self._peaks[:-1]):
            root = node_hash(peak.hash, root)
        return root

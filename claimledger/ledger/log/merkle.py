"""The Merkle tree of RFC 6962.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
    """The roots of a Merkle tree's full subtrees: enough to add leaves and compute its root."""

    def __init__(self, nodes: Iterable[Node] = ()) -> None:
        self._peaks = list(nodes)
        self.size = sum(1 << node.height for node in self._peaks)

    def extend(self, leaves: Sequence[bytes], lowest: int = 1) -> list[Node]:
        """Add leaves, and return the nodes of at least the `lowest` height that they complete."""
        level, height, first = list(leaves), 0, self.size
        completed: list[Node] = []
        new_peaks = []
        while level:
            if height >= lowest:
                completed += [Node(height, place, each) for place, each in enumerate(level, first)]
            if first & 1:
                level.insert(0, self._peaks.pop().hash)
                first -= 1
            if len(level) & 1:
                new_peaks.append(Node(height, first + len(level) - 1, level.pop()))
            level = list(map(node_hash, level[::2], level[1::2]))
            height, first = height + 1, first >> 1
        self._peaks += reversed(new_peaks)
        self.size += len(leaves)
        return completed

    def is_of(self, size: int, root: bytes) -> bool:
        """Whether these are the peaks of the tree with this size and root."""
        # Two hashes of other lengths could run together into the same bytes.
        whole = all(type(it.hash) is bytes and len(it.hash) == len(root) for it in self._peaks)
        return whole and (self.size, self.root()) == (size, root)

    def root(self) -> bytes:
        if not self._peaks:
            return sha256().digest()
        root = self._peaks[-1].hash
        for peak in reversed(self._peaks[:-1]):
            root = node_hash(peak.hash, root)
        return root


# The hash of the subtree over the leaves from one index up to another.
Subtree = Callable[[int, int], bytes]


def _split(size: int) -> int:
    """How many of a tree's leaves are on its left: the greatest power of two below `size`."""
    return 1 << (size - 1).bit_length() - 1


def inclusion_proof(index: int, size: int, subtree: Subtree) -> list[bytes]:
    """The hashes that lead from the leaf at `index` to the root, lowest first."""
    start, end, proof = 0, size, []
    while end - start > 1:
        middle = start + _split(end - start)
        if index < middle:
            proof.append(subtree(middle, end))
            end = middle
        else:
            proof.append(subtree(start, middle))
            start = middle
    return proof[::-1]


def consistency_proof(old_size: int, size: int, subtree: Subtree) -> list[bytes]:
    """The hashes that show the tree of `size` leaves to extend that of `old_size`."""
    start, end, proof = 0, size, []
    while end != old_size:
        middle = start + _split(end - start)
        if old_size <= middle:
            proof.append(subtree(middle, end))
            end = middle
        else:
            proof.append(subtree(start, middle))
            start = middle
    # The verifier has the old root already, if that is the subtree at which we stopped.
    return ([*proof, subtree(start, end)] if start else proof)[::-1]


def _sides(index: int, size: int) -> list[bool]:
    """For each step from a leaf up to the root, whether the sibling is on the left."""
    sides = []
    while size > 1:
        half = _split(size)
        sides.append(index >= half)
        index, size = (index - half, size - half) if index >= half else (index, half)
    return sides[::-1]


def is_included(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> bool:
    """Whether an inclusion proof leads from this leaf to this root."""
    sides = _sides(index, size)
    if not 0 <= index < size or len(leaf) != sha256().digest_size or len(sides) != len(proof):
        return False
    for sibling, is_left in zip(proof, sides, strict=True):
        leaf = node_hash(sibling, leaf) if is_left else node_hash(leaf, sibling)
    return leaf == root


def is_consistent(
    old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]
) -> bool:
    """Whether a consistency proof shows that the tree with `root` extends that with `old_root`."""
    if not 0 < old_size < size:
        return 0 < old_size == size and not proof and old_root == root
    # The proof starts from the old tree's last peak, and climbs as an inclusion proof does.
    height = (old_size & -old_size).bit_length() - 1
    hashes = [old_root, *proof] if old_size == 1 << height else list(proof)
    sides = _sides(old_size - 1, size)[height:]
    if len(hashes) != len(sides) + 1:
        return False
    old = new = hashes[0]
    for sibling, is_left in zip(hashes[1:], sides, strict=True):
        old = node_hash(sibling, old) if is_left else old
        new = node_hash(sibling, new) if is_left else node_hash(new, sibling)
    return (old, new) == (old_root, root)

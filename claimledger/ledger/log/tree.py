"""The stored part of the Merkle tree.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

Only nodes over sixteen or more leaves are kept. The rest are cheaper to hash again than to store,
and most writes then have no node to add.
"""

from collections.abc import Callable, Sequence
from functools import partial

from sqlalchemy import BigInteger, bindparam, select

from claimledger.errors import StorageError
from claimledger.ledger.db.prefix import POSITION, Prefix, in_ledger, ours
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import entries, nodes
from claimledger.ledger.log.merkle import Frontier, Node, consistency_proof, inclusion_proof, peaks

_LOWEST = 4

_NODE = Prepared(
    select(nodes.c.hash).where(
        ours(nodes), nodes.c.height == bindparam("height"), nodes.c.place == bindparam("place")
    )
)
_LEAVES = Prepared(
    select(entries.c.leaf)
    .where(in_ledger(entries), entries.c.number > bindparam("after", type_=BigInteger))
    .where(entries.c.number <= POSITION)
    .order_by(entries.c.number)
)


def extend_tree(prefix: Prefix, covered: int) -> Callable[[], None]:
    """Ask for what is needed to store the nodes that new entries complete.

    Returns the function that stores them, so that other queries can share the round trip. `covered`
    is the position before the entries.
    """
    changed = (covered ^ prefix.position).bit_length()
    if changed <= _LOWEST:
        return lambda: None
    # No node outside this subtree is completed, or needed.
    start = covered >> changed << changed
    grown = _growing(prefix, start, covered)

    def store() -> None:
        rows = [(height, (start >> height) + place, it) for height, place, it in grown()[1]]
        prefix.load(nodes, [(prefix.ledger_id, *row) for row in rows])

    return store


def root(prefix: Prefix) -> bytes:
    """The root of the tree at the position."""
    return _subtree(prefix, 0, prefix.position)


def prove_inclusion(prefix: Prefix, number: int) -> list[bytes]:
    """The proof that an entry is under the root at the position."""
    return inclusion_proof(number - 1, prefix.position, partial(_subtree, prefix))


def prove_consistency(prefix: Prefix, since: int) -> list[bytes]:
    """The proof that the log at the position extends the log at `since`."""
    return consistency_proof(since, prefix.position, partial(_subtree, prefix))


def frontier_at(prefix: Prefix) -> Frontier:
    """The tree at the position, as the stored nodes give it, ready to take more leaves."""
    return _growing(prefix, 0, prefix.position)()[0]


def has_nodes(prefix: Prefix, frontier: Frontier, leaves: Sequence[bytes]) -> bool:
    """Add leaves to a frontier, and say whether the nodes that they complete are stored."""
    return all(
        prefix.fetch(_NODE, height=node.height, place=node.place) == [(node.hash,)]
        for node in frontier.extend(leaves, _LOWEST)
    )


def _subtree(prefix: Prefix, start: int, end: int) -> bytes:
    return _growing(prefix.at(end), start, end)()[0].root()


def _growing(prefix: Prefix, start: int, covered: int) -> Callable[[], tuple[Frontier, list[Node]]]:
    """Ask for the Merkle tree over the leaves from index `start` up to the prefix's position.

    The function returned gives its frontier, and the nodes to store that it completed, placed from
    `start`. It builds on the nodes already stored for the first `covered` leaves.

    A subtree of a proof starts where a full one does, so its peaks are stored or are small.
    """
    stored = (covered - start) >> _LOWEST << _LOWEST
    places = [(height, (start >> height) + place) for height, place in peaks(stored)]
    hashes = [prefix.ask(_NODE, height=height, place=place) for height, place in places]
    leaves = prefix.ask(_LEAVES, after=start + stored)

    def grown() -> tuple[Frontier, list[Node]]:
        frontier = Frontier(_node(*at, rows()) for at, rows in zip(places, hashes, strict=True))
        return frontier, frontier.extend([leaf for (leaf,) in leaves()], _LOWEST)

    return grown


def _node(height: int, place: int, rows: list[Row]) -> Node:
    for (found,) in rows:
        return Node(height, place, found)
    raise StorageError("a node of the Merkle tree is missing; run `verify`, then `rebuild`")

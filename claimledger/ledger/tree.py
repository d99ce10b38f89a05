"""The stored part of the Merkle tree.

Only nodes over sixteen or more leaves are kept. The rest are cheaper to hash again than to store,
and most writes then have no node to add.
"""

from sqlalchemy import BigInteger, bindparam, select

from claimledger.errors import StorageError
from claimledger.ledger.merkle import Frontier, Node, peaks
from claimledger.ledger.prefix import POSITION, Prefix, ours
from claimledger.ledger.schema import entries, nodes

_LOWEST = 4

_NODE = select(nodes.c.hash).where(
    ours(nodes), nodes.c.height == bindparam("height"), nodes.c.place == bindparam("place")
)
_LEAVES = (
    select(entries.c.leaf)
    .where(ours(entries), entries.c.number > bindparam("after", type_=BigInteger))
    .where(entries.c.number <= POSITION)
    .order_by(entries.c.number)
)


def extend_tree(prefix: Prefix, covered: int) -> None:
    """Store the nodes that the entries after the first `covered` complete."""
    if covered >> _LOWEST != prefix.position >> _LOWEST:
        _, completed = _grown(prefix, covered)
        prefix.insert(nodes, [node._asdict() for node in completed if node.height >= _LOWEST])


def root(prefix: Prefix) -> bytes:
    frontier, _ = _grown(prefix, prefix.position)
    return frontier.root()


def _grown(prefix: Prefix, covered: int) -> tuple[Frontier, list[Node]]:
    stored = covered >> _LOWEST << _LOWEST
    frontier = Frontier(_node(prefix, height, place) for height, place in peaks(stored))
    leaves = prefix.run(_LEAVES, after=stored).scalars()
    return frontier, [node for leaf in leaves for node in frontier.append(leaf)]


def _node(prefix: Prefix, height: int, place: int) -> Node:
    found = prefix.run(_NODE, height=height, place=place).scalar()
    if found is None:
        raise StorageError("a node of the Merkle tree is missing; run `verify`, then `rebuild`")
    return Node(height, place, found)

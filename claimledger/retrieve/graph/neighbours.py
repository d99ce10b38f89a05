"""One entity's profile, and the part of the graph around an entity or the whole of it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import msgspec

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.bounds import Exhausted
from claimledger.algebra.inference.edges import Edge
from claimledger.algebra.inference.rules import Face
from claimledger.algebra.inference.spells import overlap
from claimledger.ledger.db.prefix import batched
from claimledger.ledger.read.entities import identity_of
from claimledger.ledger.read.graph import adjacency, index
from claimledger.ledger.read.graph.reader import InferringReader
from claimledger.ledger.read.reader import HOLDING, Reader, Selection
from claimledger.model.checks import check_whole
from claimledger.model.names import check_entity
from claimledger.model.time import Interval
from claimledger.results import Entity
from claimledger.results.graph import Graph, Profile
from claimledger.retrieve.graph.base import GraphRead

# So that raising the limit is enough to export a ledger of any size.
_WORK_PER_EDGE = 50
# A hub's aliases are taken from this many of its claims each way.
_SPELLINGS = 20_000


def profile(reader: Reader, entity: object, limit: object) -> Profile:
    """One entity's names, facts, history, conflicts and edges, each cut to `limit`."""
    read, most = GraphRead(reader), check_whole(limit, "limit", 1)
    node = read.node(entity, "the entity")
    known = identity_of(_spellings(read, node) or Counter([check_entity(entity, "the entity")]))
    edges = _up_to(read, most, _around(read, node, read.now))
    neighbours = [read.edge(edge, [read.now]) for edge in edges]
    facts = read.cut_to(most, list(reader.facts(Selection(entity))))
    history = read.cut_to(most, [c for c in reader.history(entity, None) if c.state not in HOLDING])
    conflicts = read.cut_to(most, list(reader.conflicts(Selection(entity))))
    shown = [*facts, *history, *(claim for edge in neighbours for claim in edge.claims)]
    return Profile(
        name=known.name,
        aliases=known.aliases,
        ids=known.ids,
        facts=facts,
        history=history,
        conflicts=conflicts,
        neighbours=tuple(neighbours),
        **read.frame(shown, timed=True),
    )


def _spellings(read: GraphRead, node: Node) -> Counter[Entity]:
    nodes = read.graph.nodes
    keys = nodes.linked(node.key)
    uses: Counter[Entity] = Counter()
    for way in (True, False):
        uses.update(entity for _, entity in index.mentions(read.prefix, keys, way, _SPELLINGS))
        if adjacency.degree(read.prefix, keys, way, _SPELLINGS + 1) > _SPELLINGS:
            read.bounds.cuts.add("size")
    return Counter(
        {entity: count for entity, count in uses.items() if nodes.of_entity(entity) == node}
    )


def subgraph(reader: Reader, around: object, depth: object, limit: object) -> Graph:
    """The edges within `depth` steps of an entity, or all of them if `around` is None."""
    read, most = GraphRead(reader), check_whole(limit, "limit", 1)
    deepest = check_whole(depth, "depth", 1, 20)
    read.bounds.allow(_WORK_PER_EDGE * most)
    spelt: dict[Node, Entity] = {}
    if around is None:
        edges = _up_to(read, most, _everywhere(read))
    else:
        centre = read.node(around, "the entity")
        edges = _up_to(read, most, _spreading(read, centre, deepest))
        spelt = {} if edges else {centre: check_entity(around, "the entity")}
    shown = [read.edge(edge, [read.within]) for edge in edges]
    ends = [
        pair
        for edge, each in zip(edges, shown, strict=True)
        for pair in ((edge.subject, each.subject), (edge.target, each.value))
    ]
    for node, entity in sorted(ends, key=lambda pair: not pair[1].id):
        spelt.setdefault(node, entity)
    alike = (
        msgspec.structs.replace(each, subject=spelt[edge.subject], value=spelt[edge.target])
        for edge, each in zip(edges, shown, strict=True)
    )
    entities = tuple(spelt[node] for node in sorted(spelt))
    return Graph(entities, tuple(alike), **read.frame(c for each in shown for c in each.claims))


def _up_to(read: GraphRead, most: int, edges: Iterator[Edge]) -> tuple[Edge, ...]:
    found: list[Edge] = []
    with suppress(Exhausted):
        for edge in islice(edges, most + 1):
            found.append(edge)  # one by one, so that a cut keeps those found
    return read.cut_to(most, found)


def _derived(read: GraphRead) -> list[str]:
    reader = read.reader
    return reader.ruled() if isinstance(reader, InferringReader) else []


def _holding(edges: list[Edge], during: Interval) -> Iterator[Edge]:
    for edge in edges:
        if edge.joins_entities and any(overlap(spell.interval, during) for spell in edge.spells):
            yield edge


def _around(read: GraphRead, node: Node, during: Interval) -> Iterator[Edge]:
    """The edges that leave the node, then those that come to it.

    They are loaded a few at a time, in case it is a hub.
    """
    graph, derived = read.graph, _derived(read)
    keys = graph.nodes.linked(node.key)
    for forward in (True, False):
        for name in derived:
            edges = read.facts.edges(node, Face(name, forward))
            yield from _holding([e for e in edges if forward or e.subject != node], during)
        slots = index.slots_at(read.prefix, keys, forward)
        read.bounds.spend(len(slots) // 4)
        seen = set()
        for batch in batched((key for key in slots if key.predicate not in derived), 100):
            found = graph.edges_in(batch) if forward else graph.edges_to(batch, keys)
            for edge in _holding(found, during):
                is_own = edge.far_end(not forward) == node and (forward or edge.subject != node)
                if is_own and edge.key not in seen:
                    seen.add(edge.key)
                    yield edge


def _spreading(read: GraphRead, centre: Node, depth: int) -> Iterator[Edge]:
    reached, seen, frontier = {centre}, set(), [centre]
    for _ in range(depth):
        fresh = set()
        for edge in (edge for node in frontier for edge in _around(read, node, read.within)):
            if edge.key not in seen:
                seen.add(edge.key)
                fresh |= {edge.subject, edge.target}
                yield edge
        frontier = sorted(fresh - reached)
        reached |= fresh


def _everywhere(read: GraphRead) -> Iterator[Edge]:
    derived, seen = _derived(read), set()
    slots = (key for key in index.live_slots(read.prefix) if key.predicate not in derived)
    for batch in batched(slots, 500):
        for edge in _holding(read.graph.edges_in(batch), read.within):
            if edge.key not in seen:  # linked names share a slot
                seen.add(edge.key)
                yield edge
    for face in map(Face, derived):
        for node in read.facts.starts(face):
            yield from _holding(list(read.facts.edges(node, face)), read.within)

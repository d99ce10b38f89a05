"""The shortest chains of edges between two entities, whose times fit together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations
from typing import NamedTuple

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.bounds import Exhausted
from claimledger.algebra.inference.edges import Edge
from claimledger.algebra.inference.spells import Period, both, either, overall, strength, weakest
from claimledger.errors import InputError
from claimledger.ledger.read.reader import Reader
from claimledger.model.checks import check_flag, check_whole
from claimledger.model.names import check_entity
from claimledger.model.time import ALWAYS, FOREVER, Interval
from claimledger.results import Entity
from claimledger.results.graph import Path, Paths
from claimledger.retrieve.graph.base import GraphRead
from claimledger.retrieve.graph.corridors import Corridors, Layer, trimmed

# A layer of at most this many steps is loaded first, which may rule out a wide one unread.
_NARROW = 24

Times = tuple[Period, ...]


class _Step(NamedTuple):
    """One edge of a path. `times` are the periods in which the path up to here can hold."""

    edge: Edge
    forward: bool
    times: Times


def paths(
    reader: Reader, start: object, end: object, depth: object, limit: object, chronological: object
) -> Paths:
    read = GraphRead(reader)
    deepest, most = check_whole(depth, "depth", 1, 20), check_whole(limit, "limit", 1, 1000)
    in_order = check_flag(chronological, "chronological")
    if in_order and read.is_timed:
        raise InputError("a chronological path spans many times; leave out the valid time")
    search = _Search(read, read.node(start, "start"), read.node(end, "end"), in_order)
    walks: list[list[_Step]] = []
    with suppress(Exhausted):
        for walk in islice(search.shortest(deepest), most + 1):
            walks.append(walk)  # one by one, so that a cut keeps those found
    origin = check_entity(start, "start")
    found = [search.shown(walk, origin) for walk in walks]
    kept = read.cut_to(most, sorted(found, key=lambda path: -strength(path.status)))
    return Paths(kept, **read.frame(claim for path in kept for claim in path.claims))


class _Search:
    """A search for the shortest walks between two nodes whose times fit together.

    The shortest walk whose times fit has no loop, since it would still fit without it.
    """

    def __init__(self, read: GraphRead, start: Node, end: Node, in_order: bool) -> None:
        self._read, self._graph = read, read.graph
        self._start, self._end, self._in_order = start, end, in_order
        self._between: dict[tuple[str, str], list[tuple[Edge, bool]]] = {}
        self._dead_ends: set[tuple[Node, int, tuple[Interval, ...]]] = set()

    def shortest(self, deepest: int) -> Iterator[list[_Step]]:
        if self._start == self._end:
            yield []
            return
        ends = (self._graph.nodes.least(node.key) for node in (self._start, self._end))
        corridors = Corridors(self._graph, *ends)
        found = set()
        for length in range(1, deepest + 1):
            for layers in corridors.of_length(length):
                for walk in self._walks(layers):
                    if (route := tuple(step.edge.key for step in walk)) not in found:
                        found.add(route)
                        yield walk
            if found or not corridors.may_exceed(length):
                return
        self._read.bounds.cuts.add("depth")

    def _walks(self, layers: list[Layer]) -> Iterator[list[_Step]]:
        times: Times = (Period(self._read.within, "supported"),)
        for place in sorted(range(len(layers)), key=lambda place: _width(layers[place])):
            if _width(layers[place]) <= _NARROW:
                times = self._narrow(layers, place, times)
        self._dead_ends.clear()
        return self._onward(layers, [self._start], times)

    def _narrow(self, layers: list[Layer], place: int, times: Times) -> Times:
        """Drop from `layers[place]`, in place, the steps that have no edge during `times`.

        Returns the times at which a path is still possible.
        """
        pairs = [(near, far) for near, names in layers[place].items() for far in names]
        self._load(pairs)
        kept: Layer = defaultdict(set)
        left = []
        for near, far in pairs:
            for edge, _ in self._between[near, far]:
                if common := both(times, edge.spells):
                    kept[near].add(far)
                    left += [period._replace(status="supported") for period in common]
        layers[place] = kept
        trimmed(layers)
        return times if self._in_order else tuple(either(left))

    def _onward(
        self, layers: list[Layer], visited: list[Node], times: Times
    ) -> Iterator[list[_Step]]:
        node, place = visited[-1], len(visited) - 1
        if place == len(layers):
            yield from [[]] if node == self._end else []
            return
        state = node, place, tuple(period.interval for period in times)
        if state in self._dead_ends:
            return
        is_dead_end = True
        for edge, forward in self._leaving(node, layers[place]):
            self._read.bounds.spend(1)
            far, common = edge.far_end(forward), tuple(both(times, edge.spells))
            if common and far not in visited:
                later = (Period(Interval(common[0].interval.start, FOREVER), "supported"),)
                for rest in self._onward(
                    layers, [*visited, far], later if self._in_order else common
                ):
                    is_dead_end = False
                    yield [_Step(edge, forward, common), *rest]
        if is_dead_end:
            self._dead_ends.add(state)

    def _leaving(self, node: Node, layer: Layer) -> Iterator[tuple[Edge, bool]]:
        near = self._graph.nodes.least(node.key)
        names = sorted(layer.get(near, ()))
        for first in range(0, len(names), _NARROW):
            pairs = [(near, far) for far in names[first : first + _NARROW]]
            self._load(pairs)
            found = (each for pair in pairs for each in self._between[pair])
            yield from ((edge, way) for edge, way in found if edge.far_end(not way) == node)

    def _load(self, pairs: Sequence[tuple[str, str]]) -> None:
        if not (wanted := {pair for pair in pairs if pair not in self._between}):
            return
        graph, nodes = self._graph, self._graph.nodes
        near, far = (nodes.with_linked(set(names)) for names in zip(*wanted, strict=True))
        edges = {
            edge.key: edge for ends in permutations([near, far]) for edge in graph.between(*ends)
        }
        self._between |= {pair: [] for pair in wanted}
        for _, edge in sorted(edges.items()):
            pair = nodes.least(edge.subject.key), nodes.least(edge.target.key)
            for ends, forward in ((pair, True), (pair[::-1], False)):
                if ends in wanted and edge.joins_entities:
                    self._between[ends].append((edge, forward))

    def shown(self, walk: list[_Step], origin: Entity) -> Path:
        read = self._read
        during = self._in_turn(walk) if self._in_order else [walk[-1].times for _ in walk]
        edges = [
            read.edge(step.edge, [period.interval for period in times])
            for step, times in zip(walk, during, strict=True)
        ]
        ends = [
            (edge.subject, edge.value) if step.forward else (edge.value, edge.subject)
            for step, edge in zip(walk, edges, strict=True)
        ]
        together = walk[-1].times if walk and not self._in_order else ()
        status = weakest("supported", *(edge.status for edge in edges))
        return Path(
            entities=(ends[0][0] if walk else origin, *(far for _, far in ends)),
            status=overall(period.status for period in together) if together else status,
            contested=status == "contested",
            periods=() if read.is_timed else read.presenter.periods(together),
            edges=tuple(edges),
            claims=tuple(claim for edge in edges for claim in edge.claims),
        )

    def _in_turn(self, walk: list[_Step]) -> list[Times]:
        """For each edge of a chronological walk, its times, cut off where the next edge's end."""
        found: list[Times] = []
        for step in reversed(walk):
            until = found[0][-1].interval.end if found else FOREVER
            found.insert(0, tuple(both(step.times, [Period(Interval(ALWAYS, until), "supported")])))
        return found


def _width(layer: Layer) -> int:
    return sum(map(len, layer.values()))

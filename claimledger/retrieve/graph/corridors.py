"""Narrows a path search to the names that a path could pass through, using the index alone.

Two frontiers grow towards each other, the cheaper one each time, and the last step between them is
only looked for. So a hub in the middle of a path is seldom opened, and then only until enough paths
are found. The index knows of no time or namesake, so a corridor may hold no path; but no path lies
outside it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import product

from claimledger.ledger.read.graph import adjacency, index
from claimledger.ledger.read.graph.stated import StatedGraph

# For each name, the names that the next step may lead to. Linked names go by the least of them.
Layer = dict[str, set[str]]
_WAYS = (True, False)


class _Side:
    def __init__(self, origin: str) -> None:
        self.reached = {origin}
        self.frontier = {origin}


class Corridors:
    """The corridors between two names. A corridor is a `Layer` for each step of a path."""

    def __init__(self, graph: StatedGraph, start: str, end: str) -> None:
        self._graph = graph
        self._sides = _Side(start), _Side(end)
        self._start, self._end = start, end
        self._adjacent: Layer = defaultdict(set)
        self._all_from = cache(partial(adjacency.all_from, graph.prefix))

    def of_length(self, length: int) -> Iterator[list[Layer]]:
        """Yield the corridor for paths of `length` steps, wider each time until it is complete.

        Call it with 1, then 2, and so on: each call builds on the one before.
        """
        if length == 1:
            self._bridge({self._start}, {self._end})
        elif self._is_open:
            sizes = (partial(self._size, side.frontier, _WAYS) for side in self._sides)
            nearer = adjacency.cheaper(*sizes)
            for fresh in self._grow(self._sides[nearer]):
                self._bridge(fresh, self._sides[1 - nearer].frontier)
                yield self._layers(length)
            return
        yield self._layers(length)

    def may_exceed(self, length: int) -> bool:
        """Whether there could be a path of more than `length` steps.

        A path has fewer steps than there are entities connected to its ends.
        """
        if self._is_open:
            return True
        whole = next(side for side in self._sides if not side.frontier).reached
        if not {self._start, self._end} <= whole:
            return False
        if len(whole) > length + 1:
            return True
        prefix, keys = self._graph.prefix, self._keys(whole)
        named = {entity for way in _WAYS for _, entity in index.mentions(prefix, keys, way)}
        return len(set(map(self._graph.nodes.of_entity, named))) > length + 1

    @property
    def _is_open(self) -> bool:
        """Whether the searches from both ends still have names to expand."""
        return all(side.frontier for side in self._sides)

    def _keys(self, names: set[str]) -> set[str]:
        return self._graph.nodes.with_linked(names)

    def _size(self, names: set[str], ways: Iterable[bool], most: int) -> int:
        prefix, keys = self._graph.prefix, self._keys(names)
        return sum(adjacency.degree(prefix, keys, way, most) for way in ways)

    def _join(self, pairs: Iterable[tuple[str, str]]) -> set[str]:
        reached, adjacent, least = set(), self._adjacent, self._graph.nodes.least
        is_linked = self._graph.nodes.any_judged
        for near, far in pairs:
            if far[0] != "#" or index.is_name_key(far):
                if is_linked:
                    near, far = least(near), least(far)
                adjacent[near].add(far)
                adjacent[far].add(near)
                reached.add(far)
        return reached

    def _grow(self, side: _Side) -> Iterator[set[str]]:
        """Move the side's frontier one step outwards, yielding the newly reached names in batches.

        Each batch is large enough to be worth a search of its own.
        """
        keys, fresh = self._keys(side.frontier), set()
        side.frontier = set()
        for page in adjacency.pages(self._graph.prefix, self._graph.bounds, keys):
            fresh |= self._join(page) - side.reached
            side.reached |= fresh
            if len(fresh) > adjacency.FEW // 4 + len(side.frontier):
                side.frontier |= fresh
                yield fresh
                fresh = set()
        side.frontier |= fresh
        yield fresh

    def _bridge(self, ones: set[str], others: set[str]) -> None:
        """Record in `_adjacent` the steps between two sets of names.

        Each pair is looked up or, if they are many, the claims of the end with fewer are followed.
        """
        prefix, bounds = self._graph.prefix, self._graph.bounds
        ends = sorted([ones, others], key=len)
        if len(ends[0]) <= adjacency.FEW // 8 and len(ones) * len(others) <= adjacency.FEW**2:
            self._probe(*map(self._keys, ends))
            return
        for forward in _WAYS:
            turn = adjacency.cheaper(
                partial(self._size, ends[0], [forward]), partial(self._size, ends[1], [not forward])
            )
            near, far = (self._keys(ends[place]) for place in (turn, 1 - turn))
            rows = adjacency.pairs(prefix, bounds, near, forward != bool(turn))
            self._join(row for row in rows if row[1] in far)

    def _probe(self, few: set[str], many: set[str]) -> None:
        """Record in `_adjacent` the steps between a few name keys and many.

        A key with few neighbours has them all read once. Only a hub is looked up against `many`.
        """
        prefix, bounds = self._graph.prefix, self._graph.bounds
        for key, forward in product(sorted(few), _WAYS):
            if (reached := self._all_from(key, forward)) is not None:
                self._join((key, far) for far in reached & many)
            else:
                ends = ([key], many) if forward else (many, [key])
                self._join(adjacency.pairs_between(prefix, bounds, *ends))

    def _layers(self, length: int) -> list[Layer]:
        """Build the corridor of this length from the steps found so far, from each end inwards."""
        reach = [{self._start}], [{self._end}]
        for _ in range(length - 1):
            sets = min(reach, key=lambda sets: sum(len(self._adjacent[n]) for n in sets[-1]))
            sets.append(set().union(*(self._adjacent[name] for name in sets[-1])))
            self._graph.bounds.spend(len(sets[-1]))
        stops = [*reach[0], *reversed(reach[1])]
        middle = len(reach[0])
        layers: list[Layer] = [{} for _ in range(length)]
        for place in (*range(middle - 1, -1, -1), *range(middle, length)):
            onward = ((name, self._adjacent[name] & stops[place + 1]) for name in stops[place])
            layers[place] = {name: names for name, names in onward if names}
            stops[place], stops[place + 1] = (
                set(layers[place]),
                set().union(*layers[place].values()),
            )
        return trimmed(layers)


def trimmed(layers: list[Layer]) -> list[Layer]:
    """Drop, in place, the steps that nothing leads to or that lead nowhere. Returns the layers."""
    for place in range(len(layers) - 2, -1, -1):
        onward = ((name, names & layers[place + 1].keys()) for name, names in layers[place].items())
        layers[place] = {name: names for name, names in onward if names}
    for place in range(1, len(layers)):
        reached = set().union(*layers[place - 1].values())
        layers[place] = {name: names for name, names in layers[place].items() if name in reached}
    return layers

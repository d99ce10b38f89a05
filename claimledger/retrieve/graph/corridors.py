"""Where a path of a given length could run, from the index alone.

Two frontiers grow towards each other, the cheaper one each time, and the last step between them is
only looked for. So a hub in the middle of a path is never opened. The index knows of no time or
namesake, so a corridor may hold no path; but no path lies outside it.
"""

from collections import defaultdict

from claimledger.ledger.graph import index
from claimledger.ledger.graph.stated import StatedGraph

# For each name, the names that the next step may lead to. Linked names go by the least of them.
Layer = dict[str, set[str]]
_WAYS = (True, False)


class _Side:
    def __init__(self, origin: str) -> None:
        self.distance = {origin: 0}
        self.frontier = {origin}
        self.depth = 0
        self.degrees: dict[bool, int] | None = None


class Corridors:
    def __init__(self, graph: StatedGraph, start: str, end: str) -> None:
        self._graph = graph
        self._sides = _Side(start), _Side(end)
        self._start, self._end = start, end
        self._adjacent: Layer = defaultdict(set)

    def of_length(self, length: int) -> list[Layer]:
        """Ask for one step, then two, and so on."""
        if length > 1 and self._is_open:
            self._grow(min(self._sides, key=lambda side: sum(self._degrees(side).values())))
        if self._is_open:
            self._bridge()
        return self._layers(length)

    def may_exceed(self, length: int) -> bool:
        """Whether there could be a longer path. None has as many steps as there are entities."""
        if self._is_open:
            return True
        whole = set(next(side for side in self._sides if not side.frontier).distance)
        if not {self._start, self._end} <= whole:
            return False
        if len(whole) > length + 1:
            return True
        prefix, keys = self._graph.prefix, self._keys(whole)
        named = {entity for way in _WAYS for _, entity in index.mentions(prefix, keys, way)}
        return len(set(map(self._graph.nodes.of_entity, named))) > length + 1

    @property
    def _is_open(self) -> bool:
        """Until one side has come to the end of all that it is joined to."""
        return all(side.frontier for side in self._sides)

    def _keys(self, names: set[str]) -> set[str]:
        return self._graph.nodes.with_linked(names)

    def _degrees(self, side: _Side) -> dict[bool, int]:
        if side.degrees is None:
            keys = self._keys(side.frontier)
            side.degrees = {way: index.degree(self._graph.prefix, keys, way) for way in _WAYS}
        return side.degrees

    def _follow(self, side: _Side, forward: bool, towards: _Side | None) -> set[str]:
        graph, reached = self._graph, set()
        others = self._keys(towards.frontier) if towards else None
        least = graph.nodes.least
        for pair in index.pairs(
            graph.prefix, graph.bounds, self._keys(side.frontier), forward, others
        ):
            near, far = map(least, pair)
            self._adjacent[near].add(far)
            self._adjacent[far].add(near)
            reached.add(far)
        return reached

    def _grow(self, side: _Side) -> None:
        reached = self._follow(side, True, None) | self._follow(side, False, None)
        side.frontier = reached - side.distance.keys()
        side.depth += 1
        side.distance |= dict.fromkeys(side.frontier, side.depth)
        side.degrees = None

    def _bridge(self) -> None:
        """A claim between the frontiers can be found from either end, so take the cheaper."""
        small, large = sorted(self._sides, key=lambda side: len(side.frontier))
        for forward in _WAYS:
            cost = self._degrees(small)[forward]
            # Counting the other way costs a look-up for each name, which may be no saving.
            if cost <= 4 * len(large.frontier) or cost <= self._degrees(large)[not forward]:
                self._follow(small, forward, large)
            else:
                self._follow(large, not forward, small)

    def _layers(self, length: int) -> list[Layer]:
        """Worked inwards from the ends, along what is known, to meet at the frontiers."""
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
    """Without the steps that nothing leads to, or that lead nowhere."""
    for place in range(len(layers) - 2, -1, -1):
        onward = ((name, names & layers[place + 1].keys()) for name, names in layers[place].items())
        layers[place] = {name: names for name, names in onward if names}
    for place in range(1, len(layers)):
        reached = set().union(*layers[place - 1].values())
        layers[place] = {name: names for name, names in layers[place].items() if name in reached}
    return layers

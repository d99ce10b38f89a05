"""The small entity graph of one stop, as trees. The browser lays them out, so nothing overprints.

Every link leads to a box of its own. So an entity that is reached twice is drawn twice, the second
time marked as a repeat. One drawing serves every valid time: only the states of its links change.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from claimledger.algebra.identity import Node
from claimledger.model.names import name_key
from claimledger.model.time import ALWAYS, FOREVER, Interval
from claimledger.report import bounds
from claimledger.report.eras import Course, Era, course_of, joined
from claimledger.results import Answer, Entity, wording

_DEEPEST = 2
_IN_CONFLICT = ("contested", "upheld", "overruled")
_ABSENT = "at another time"


class Edge(NamedTuple):
    """A link between entities. `state` is the one of its `states` that the page opens with."""

    subject: Entity
    predicate: str
    value: Entity
    state: str
    states: Course[str]


class Box(NamedTuple):
    """An entity with its branches.

    `link` joins it to the box whose branch it is, and points at it unless `is_subject`.
    """

    name: str
    is_repeat: bool
    link: Edge | None
    is_subject: bool
    branches: "tuple[Box, ...]"


class Drawing(NamedTuple):
    roots: tuple[Box, ...]
    more: int


def edges_in(answer: Answer, eras: Sequence[Era], opening: int) -> list[Edge]:
    """The links that an answer's subject has in any of these eras."""
    held: dict[Node, list[tuple[Interval, str]]] = defaultdict(list)
    names: dict[Node, Entity] = {}
    for interval, readings in () if answer.candidates else eras:
        for reading in readings or ():
            for side in reading.standing.values:
                if side.value.type == "entity" and not side.negated:
                    value = Entity(side.value.text, side.claims[0].value.id)
                    names.setdefault(Node.of(value), value)
                    held[Node.of(value)].append((interval, reading.state(side.claims[0])))
    unanswered = [(era.interval, "") for era in eras if era.readings is None]
    subject, edges = Entity(answer.subject, answer.subject_id), []
    for node, states in held.items():
        states += unanswered
        times = [edge for interval in joined(it for it, _ in states) for edge in interval]
        gaps = map(Interval, [ALWAYS, *times[1::2]], [*times[::2], FOREVER])
        states += [(gap, _ABSENT) for gap in gaps if gap.start < gap.end]
        state = next(state for interval, state in states if interval.holds(opening))
        edges.append(Edge(subject, answer.predicate, names[node], state, course_of(states)))
    return edges


def draw(topics: Iterable[list[Edge]], centre: Entity | None) -> Drawing:
    """Arrange each topic's edges, with `centre` as a root if it is among them."""
    groups = sorted(topics, key=lambda edges: not any(it.state in _IN_CONFLICT for it in edges))
    kept: list[Edge] = []
    for edges in groups:
        is_few = len(edges) <= bounds.EDGES_A_TOPIC
        wanted = edges if is_few else [edge for edge in edges if edge.state != _ABSENT]
        # All of these or none, so that no side stands without its rivals.
        kept += wanted if len(kept) + len(wanted) <= bounds.EDGES else ()
    forest = _Forest(kept, name_key(centre.name) if centre else None)
    return Drawing(tuple(forest.roots), sum(map(len, groups)) - len(kept))


class _Forest:
    def __init__(self, edges: list[Edge], centre: str | None) -> None:
        self.roots: list[Box] = []
        self._waiting = edges
        self._drawn: set[Node] = set()
        self._links: dict[Node, list[Edge]] = defaultdict(list)
        for edge in edges:
            for end in dict.fromkeys(map(Node.of, (edge.subject, edge.value))):
                self._links[end].append(edge)
        while self._waiting:
            # Subjects first, so that most arrows point the way that the page is read.
            ends = [it.subject for it in self._waiting] + [it.value for it in self._waiting]
            counts = Counter(map(Node.of, ends))
            root = max(ends, key=lambda it: (name_key(it.name) == centre, counts[Node.of(it)]))
            self.roots.append(self._grown(root, None, 0))

    def _grown(self, entity: Entity, link: Edge | None, depth: int) -> Box:
        """The entity's box, with a branch for each of its links that is not yet drawn."""
        node = Node.of(entity)
        is_repeat = node in self._drawn
        self._drawn.add(node)
        own = [it for it in self._links[node] if it in self._waiting and depth < _DEEPEST]
        self._waiting = [it for it in self._waiting if it not in own]
        branches = tuple(
            self._grown(it.value if Node.of(it.subject) == node else it.subject, it, depth + 1)
            for it in own
        )
        is_subject = link is not None and Node.of(link.value) != node
        return Box(wording.spelt(entity), is_repeat, link, is_subject, branches)

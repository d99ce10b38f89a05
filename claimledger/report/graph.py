"""The small entity graph of one stop, laid out as trees so that no line crosses another.

Every link leads to a box of its own. So an entity that is reached twice is drawn twice, the second
time marked as a repeat.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from claimledger.algebra.identity import Node
from claimledger.model.names import name_key
from claimledger.report import bounds
from claimledger.report.frames import Frame
from claimledger.results import Entity, wording

# In the drawing's own units.
WIDTH, BOX = 1000, 188
_COLUMN, _ROW, _DEEPEST = (WIDTH - BOX) // 2, 40, 2
_IN_CONFLICT = ("contested", "upheld", "overruled")


class Edge(NamedTuple):
    subject: Entity
    predicate: str
    value: Entity
    state: str


class Box(NamedTuple):
    """An entity, placed in the drawing.

    `link` joins it to the box at `parent`, and points at it unless `is_subject`.
    """

    name: str
    x: int
    y: int
    is_repeat: bool
    link: Edge | None
    parent: tuple[int, int] | None
    is_subject: bool


class Drawing(NamedTuple):
    boxes: tuple[Box, ...]
    width: int
    height: int
    more: int


def draw(frames: Iterable[Frame], centre: Entity | None) -> Drawing:
    """Lay out the edges of one stop's frames, with `centre` as a root if it is among them."""
    groups = [edges for frame in frames if (edges := list(_edges(frame)))]
    groups.sort(key=lambda edges: not any(edge.state in _IN_CONFLICT for edge in edges))
    kept: list[Edge] = []
    for edges in groups:
        # All of a topic or none of it, so that no side stands without its rivals.
        kept += edges if len(kept) + len(edges) <= bounds.EDGES else ()
    forest = _Forest(kept, name_key(centre.name) if centre else None)
    width = max((box.x for box in forest.boxes), default=0) + BOX
    return Drawing(
        tuple(forest.boxes), width, forest.rows * _ROW, sum(map(len, groups)) - len(kept)
    )


def _edges(frame: Frame) -> Iterator[Edge]:
    answer = frame.answer
    for side in () if answer.candidates else answer.values:
        claim = side.claims[0]
        if claim.value_type == "entity" and not side.negated:
            subject = Entity(answer.subject, answer.subject_id)
            yield Edge(subject, answer.predicate, Entity(side.value, claim.value_id), claim.state)


class _Forest:
    def __init__(self, edges: list[Edge], centre: str | None) -> None:
        self.boxes: list[Box] = []
        self.rows = 0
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
            self._grow(root, None, 0)

    def _grow(self, entity: Entity, link: Edge | None, depth: int) -> int:
        """Add a box for the entity and, recursively, its branches. Returns the box's index.

        The box is placed level with the middle of its branches.
        """
        node = Node.of(entity)
        is_repeat = node in self._drawn
        self._drawn.add(node)
        own = [it for it in self._links[node] if it in self._waiting and depth < _DEEPEST]
        self._waiting = [it for it in self._waiting if it not in own]
        first = self.rows
        children = [
            self._grow(it.value if Node.of(it.subject) == node else it.subject, it, depth + 1)
            for it in own
        ]
        self.rows += not children
        x, y = depth * _COLUMN, (first + self.rows) * _ROW // 2
        for child in children:
            self.boxes[child] = self.boxes[child]._replace(parent=(x + BOX, y))
        is_subject = link is not None and Node.of(link.value) != node
        name = wording.named(entity.name, entity.id)
        self.boxes.append(Box(name, x, y, is_repeat, link, None, is_subject))
        return len(self.boxes) - 1

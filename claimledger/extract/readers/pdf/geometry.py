"""Places on a page, in points from its lower left corner as it is shown."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> Self:
        across, up = zip(*points, strict=True)
        return cls(min(across), min(up), max(across), max(up))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def mirrored(self) -> "Box":
        return Box(-self.right, self.bottom, -self.left, self.top)

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.bottom <= point[1] <= self.top

    def contains(self, other: "Box") -> bool:
        return self.holds(other[:2]) and self.holds(other[2:])

    def meets(self, other: "Box") -> bool:
        is_across = self.left < other.right and other.left < self.right
        return is_across and self.bottom < other.top and other.bottom < self.top


class Boxes:
    """Many boxes, to be asked at once which of them meet another."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._sides = np.array(boxes, dtype=float).reshape(-1, 4).T

    def meeting(self, box: Box) -> list[int]:
        left, bottom, right, top = self._sides
        if not left.size:
            return []
        meets = (left < box.right) & (box.left < right) & (bottom < box.top) & (box.bottom < top)
        return [int(index) for index in np.flatnonzero(meets)]


class Rules:
    """Thin lines that run one way, each as where it lies and where it starts and ends."""

    def __init__(self, rules: Iterable[tuple[float, float, float]] = ()) -> None:
        self._rules = sorted(rules)

    def __bool__(self) -> bool:
        return bool(self._rules)

    def between(self, low: float, high: float) -> list[tuple[float, float]]:
        """The ends of each line that lies between these two places."""
        return [(start, stop) for _, start, stop in self._within(low, high)]

    def first(self, low: float, high: float, at: float) -> float | None:
        """Where the first line between two places lies, of those that pass the point `at`."""
        passing = (place for place, start, stop in self._within(low, high) if start <= at <= stop)
        return next(passing, None)

    def cross(self, low: float, high: float, at: float) -> bool:
        return self.first(low, high, at) is not None

    def _within(self, low: float, high: float) -> list[tuple[float, float, float]]:
        first = bisect_left(self._rules, low, key=lambda rule: rule[0])
        return self._rules[first : bisect_right(self._rules, high, key=lambda rule: rule[0])]


class Ruling(NamedTuple):
    """A page's thin lines: those that are level, and those that are upright."""

    level: Rules
    upright: Rules

    @classmethod
    def of(cls, strokes: list[Box]) -> Self:
        level = ((it.middle[1], it.left, it.right) for it in strokes if it.width > it.height)
        upright = ((it.middle[0], it.bottom, it.top) for it in strokes if it.width <= it.height)
        return cls(Rules(level), Rules(upright))

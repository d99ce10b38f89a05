"""Pieces of the page that come and go as the control moves."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

_Piece = TypeVar("_Piece", bound=Hashable)


class Versions(Generic[_Piece]):
    """Each distinct piece once, with the stops at which it shows. The script only picks them."""

    def __init__(self, each_stop: Iterable[Iterable[_Piece]]) -> None:
        self.stops: dict[_Piece, list[int]] = {}
        for stop, pieces in enumerate(each_stop):
            for piece in dict.fromkeys(pieces):
                self.stops.setdefault(piece, []).append(stop)

    def __iter__(self) -> Iterator[tuple[_Piece, list[int]]]:
        return iter(self.stops.items())

    def __len__(self) -> int:
        return len(self.stops)

"""Stores once each piece of the page that is shown at only some stops of the time control."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

_Piece = TypeVar("_Piece", bound=Hashable)


class Versions(Generic[_Piece]):
    """Maps each distinct piece of the page to the stops at which it is shown.

    The page's script then only has to hide and show pieces.
    """

    def __init__(self, each_stop: Iterable[Iterable[_Piece]]) -> None:
        self.stops: dict[_Piece, list[int]] = {}
        for stop, pieces in enumerate(each_stop):
            for piece in dict.fromkeys(pieces):
                self.stops.setdefault(piece, []).append(stop)

    def __iter__(self) -> Iterator[tuple[_Piece, list[int]]]:
        return iter(self.stops.items())

    def __len__(self) -> int:
        return len(self.stops)

"""Finds the sequences of a thread's logged turns that match a list of messages.

A conversation with regenerated and edited turns is a tree, logged in the order in which it grew,
with no link from a turn to its parent. So a history is a path that steps from a place to the next,
or jumps ahead to where a branch may begin. A set of places is an integer with a bit for each, which
lets every path be followed at once, however often the thread repeats itself.
"""

from collections.abc import Sequence
from itertools import takewhile
from operator import or_
from typing import NamedTuple

# For each message in turn, the index of the place that it matches.
Path = list[int]


class Paths(NamedTuple):
    """Searches for paths. `fits` has, for each message, the set of places with the same words.

    `holes` are the places of erased sources, which a path may pass over, and `open_holes` has those
    that each message may have filled. `forks` has the places to which each message may be a jump.
    """

    fits: Sequence[int]
    holes: int
    open_holes: Sequence[int]
    forks: Sequence[int]

    def longest(self, first: int, starts: int, *, ends: int = -1, jumps: bool = True) -> Path:
        """The longest path of the messages from `first` on, from one of `starts` to one of `ends`.

        It never ends in a hole: anything fits one, so only a turn after it shows it was filled.
        """
        reached: list[int] = []
        ahead = self.through_holes(starts)
        for index in range(first, len(self.fits)):
            if reached:
                ahead = self.through_holes(reached[-1] << 1)
                if jumps:
                    ahead |= self.forks[index] & -((reached[-1] & -reached[-1]) << 1)
            if not (places := ahead & (self.fits[index] | self.open_holes[index])):
                break
            reached.append(places)
        while reached and not reached[-1] & ends & ~self.holes:
            reached.pop()
        if not reached:
            return []
        path = [(reached.pop() & ends & ~self.holes).bit_length() - 1]
        for places in reversed(reached):
            path.append(self._before(path[-1], places))
        return path[::-1]

    def most_steps(self) -> int:
        """How many messages there are before the first that can be at no place."""
        return sum(1 for _ in takewhile(bool, map(or_, self.fits, self.open_holes)))

    def through_holes(self, places: int) -> int:
        """These places, and all that are reached from them by passing over holes."""
        # The carry of the sum runs to the end of each row of holes.
        return places | (((places & self.holes) + self.holes) ^ self.holes)

    def is_step(self, place: int, following: int) -> bool:
        """Whether `following` comes after `place` with nothing but holes between them."""
        return bool(self.through_holes(2 << place) >> following & 1)

    def _before(self, place: int, among: int) -> int:
        """The place, in the set `among`, from which a path came to `place`.

        A step is preferred to a jump, and a turn to a hole.
        """
        if (among & ~self.holes) >> (place - 1) & 1:
            return place - 1
        below = (1 << place) - 1
        last_turn = max((below & ~self.holes).bit_length() - 1, 0)
        near = (among & below) >> last_turn << last_turn or among & below
        return (near & ~self.holes or near).bit_length() - 1

"""How much work one read of the graph may do. It is counted, not timed, so a cut replays."""

from claimledger.results.base import Cut

# In units of one index row or one step of a walk. Loading a claim costs `CLAIM` of them.
SIZE = 500_000
CLAIM = 5


class Exhausted(Exception):
    """The read has done all the work that it may.

    It is raised, rather than going on with part of the facts, since absence is evidence too.
    """


class Bounds:
    """The work that one read has left, and the ways in which it has been cut short."""

    def __init__(self) -> None:
        self.left = SIZE
        self.cuts: set[Cut] = set()

    def allow(self, work: int) -> None:
        """Make sure that at least this much work is left."""
        self.left = max(self.left, work)

    def spend(self, work: int) -> None:
        if work > self.left:
            self.left = 0
            self.cuts.add("size")
            raise Exhausted
        self.left -= work

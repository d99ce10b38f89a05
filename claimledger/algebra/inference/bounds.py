"""How much work one read of the graph may do. It is counted, not timed, so a cut replays."""

from claimledger.results.base import Cut

# In units of one index row or one step of a walk. Loading a claim costs `CLAIM` of them.
SIZE = 500_000
CLAIM = 5


class Exhausted(Exception):
    """Raised, rather than going on with part of the facts, since absence is evidence too."""


class Bounds:
    def __init__(self) -> None:
        self.left = SIZE
        self.cuts: set[Cut] = set()

    def allow(self, work: int) -> None:
        self.left = max(self.left, work)

    def spend(self, work: int) -> None:
        if work > self.left:
            self.left = 0
            self.cuts.add("size")
            raise Exhausted
        self.left -= work

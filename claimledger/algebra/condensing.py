"""One holding at a time for each value, so that a sweep need not carry every source of it along."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise

from claimledger.algebra.holdings import Holding
from claimledger.model.time import ALWAYS, NEVER, Interval


def condensed(holdings: Iterable[Holding], *, by_claim: bool) -> Iterator[Holding]:
    """Each value is possible and certain just when it was, and begins with the same claim.

    With `by_claim`, it has the same first claim at every moment.
    """
    values = defaultdict(list)
    for holding in holdings:
        values[holding.negated, holding.value.key].append(holding)
    for members in values.values():
        if len(members) == 1:
            yield members[0]
            continue
        pieces: list[tuple[int, int, Holding, bool]] = []
        for start, end, first, is_certain in _pieces(members):
            if pieces:
                began, ended, earlier, was_certain = pieces[-1]
                if (ended, was_certain) == (start, is_certain) and (
                    earlier is first or not by_claim
                ):
                    pieces[-1] = began, end, earlier, is_certain
                    continue
            pieces.append((start, end, first, is_certain))
        for start, end, first, is_certain in pieces:
            interval = Interval(start, end)
            yield Holding(first.claim, first.negated, interval, interval if is_certain else NEVER)


def _pieces(members: Sequence[Holding]) -> Iterator[tuple[int, int, Holding, bool]]:
    """From each bound to the next: the first that is possible, and whether any is certain."""
    bounds = sorted({bound for each in members for bound in each.possible + each.certain})
    coming = sorted(((each.possible.start, n) for n, each in enumerate(members)), reverse=True)
    sure = sorted((each.certain for each in members), reverse=True)
    begun: list[int] = []
    certain_to = ALWAYS
    for start, end in pairwise(bounds):
        while coming and coming[-1][0] <= start:
            heappush(begun, coming.pop()[1])
        while begun and members[begun[0]].possible.end <= start:
            heappop(begun)
        while sure and sure[-1].start <= start:
            certain_to = max(certain_to, sure.pop().end)
        if begun:
            yield start, end, members[begun[0]], start < certain_to

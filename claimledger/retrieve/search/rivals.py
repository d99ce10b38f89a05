"""A claim's rivals, and the few of them that an item shows when there are many."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from claimledger.algebra.answers import Reading
from claimledger.model.claims import CitedClaim
from claimledger.retrieve.search.filters import time_of

# For each claim of an item's own.
MOST_RIVALS = 8
_MOST_KEPT = 64
_FIRST_STATES = {"upheld": 0, "contested": 1}

_Members = list[tuple[int, CitedClaim]]


class Rivals:
    """Who is in conflict with whom in one reading: at its time if `is_timed`, or else at any."""

    def __init__(self, reading: Reading, is_timed: bool) -> None:
        self._reading = reading
        timed = () if is_timed else reading.timeline.conflicts
        conflicts = reading.standing.conflicts if is_timed else [it.conflict for it in timed]
        # For each claim, the members of each conflict that it is in, and where its own side is.
        self._places: dict[int, list[tuple[_Members, int, int]]] = defaultdict(list)
        self._kept: dict[int, tuple[dict[int, CitedClaim], list[CitedClaim]]] = {}
        for conflict in conflicts:
            members: _Members = []
            for side in conflict.sides:
                place = members, len(members), len(members) + len(side.claims)
                for claim in side.claims:
                    members.append((claim.entry, claim))
                    self._places[claim.entry].append(place)

    def of(self, entry: int) -> tuple[dict[int, CitedClaim], list[CitedClaim]]:
        """All the rivals of the claim at this entry, by their own entries; and those to show."""
        found = self._kept.get(entry)
        if found is None:
            every: dict[int, CitedClaim] = {}
            for members, start, end in self._places.get(entry, ()):
                every.update(members[:start])
                every.update(members[end:])
            if len(self._kept) > _MOST_KEPT:
                self._kept = {}
            found = self._kept[entry] = every, self._weightiest(list(every.values()))
        return found

    def _weightiest(self, rivals: list[CitedClaim]) -> list[CitedClaim]:
        """These rivals or, if there are too many, the first few, with every side before any twice.

        One that a ruling upheld is first, then one that is in conflict now, then the most trusted,
        and then the latest.
        """
        if len(rivals) <= MOST_RIVALS:
            return rivals

        def rank(claim: CitedClaim) -> tuple[int, ...]:
            state = _FIRST_STATES.get(self._reading.state(claim), len(_FIRST_STATES))
            return state, -claim.trust, -time_of(claim), -claim.entry

        seen: Counter[Hashable] = Counter()

        def earlier_on_its_side(claim: CitedClaim) -> int:
            seen[side := (claim.subject, claim.value.key, claim.negated)] += 1
            return seen[side]

        return sorted(sorted(rivals, key=rank), key=earlier_on_its_side)[:MOST_RIVALS]

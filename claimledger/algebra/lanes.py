"""An index of claims by their stated times, so that none is compared with all the others.

This decides stored bytes: change it only as `model.formats` says.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

from claimledger.algebra.updates import ENDS, is_update
from claimledger.model.claims import CitedClaim
from claimledger.model.predicates import Predicate
from claimledger.model.time import Time

Bound = Literal["valid_from", "valid_to", "seen_at"]


class Lane:
    """The claims that state one bound, such as `valid_from`, sorted by that time.

    Claims below `trust` are left out. `since` and `before` skip the claims with the same value and
    polarity as `unlike`, a whole run of them in one step.
    """

    def __init__(self, claims: Sequence[CitedClaim], bound: Bound, trust: int) -> None:
        self._stated: list[tuple[Time, CitedClaim]] = [
            (time, claim)
            for claim in claims
            if (time := getattr(claim, bound)) and claim.trust >= trust
        ]
        self._stated.sort(key=_earliest)

    @cached_property
    def longest(self) -> int:
        """The length of the vaguest time in the lane: a year, if one is "2019"."""
        return max((time.end - time.earliest for time, _ in self._stated), default=0)

    def since(
        self, instant: int, unlike: CitedClaim | None = None
    ) -> Iterator[tuple[Time, CitedClaim]]:
        """The claims whose time starts at or after the instant, earliest first."""
        index = bisect_left(self._stated, instant, key=_earliest)
        while index < len(self._stated):
            if unlike and _say_the_same(unlike, self._stated[index][1]):
                index = self._runs[bisect_right(self._runs, index)]
            else:
                yield self._stated[index]
                index += 1

    def before(
        self, instant: int, unlike: CitedClaim | None = None
    ) -> Iterator[tuple[Time, CitedClaim]]:
        """The claims whose time starts before the instant, latest first."""
        index = bisect_left(self._stated, instant, key=_earliest) - 1
        while index >= 0:
            if unlike and _say_the_same(unlike, self._stated[index][1]):
                index = self._runs[bisect_right(self._runs, index) - 1]
            else:
                yield self._stated[index]
            index -= 1

    @cached_property
    def _runs(self) -> list[int]:
        """The index at which each run of claims with one value starts, then the lane's length."""
        keys = [claim.value.key for _, claim in self._stated]
        return [0, *(n for n in range(1, len(keys)) if keys[n] != keys[n - 1]), len(keys)]


class Lanes:
    """The lanes of one timeline's claims, each made when it is first asked for."""

    def __init__(self, claims: Sequence[CitedClaim], predicate: Predicate) -> None:
        self._claims = claims
        self._has_denials = any(claim.negated for claim in claims)
        self._contenders = [
            claim
            for claim in claims
            if not claim.negated and (predicate.cardinality == "one" or claim.value.exclusive)
        ]
        self.updates = [claim for claim in claims if claim.qualifiers and is_update(claim)]
        self._is_single = predicate.cardinality == "one"
        self._made: dict[object, Lane] = {}

    def kin(self, claim: CitedClaim, negated: bool) -> Sequence[CitedClaim]:
        """The denials (if `negated`) or else the assertions in `claim`'s family of values."""
        return self._families.get((claim.value.family, negated), ())

    def of_kin(self, claim: CitedClaim, negated: bool, bound: Bound, trust: int) -> Lane:
        """The lane of the claim's `kin` that state this bound and have at least this trust."""
        key = (bound, trust, claim.value.family, negated)
        if key not in self._made:
            self._made[key] = Lane(self.kin(claim, negated), bound, trust)
        return self._made[key]

    def of_rivals(self, claim: CitedClaim, bound: Bound) -> list[Lane]:
        """Lanes that include every rival of `claim` that states `bound` and has at least its trust.

        They also hold claims that are not rivals, which the caller must filter out.
        """
        lanes = []
        if not claim.negated and (self._is_single or claim.value.exclusive):
            if (key := (bound, claim.trust)) not in self._made:
                self._made[key] = Lane(self._contenders, bound, claim.trust)
            lanes.append(self._made[key])
        if self._has_denials:
            lanes.append(self.of_kin(claim, not claim.negated, bound, claim.trust))
        return lanes

    def of_updates(self, claim: CitedClaim) -> Lane:
        """The lane of the updates that have at least the claim's trust, by their starts."""
        if (key := (ENDS, claim.trust)) not in self._made:
            self._made[key] = Lane(self.updates, "valid_from", claim.trust)
        return self._made[key]

    @cached_property
    def _families(self) -> dict[object, list[CitedClaim]]:
        families: dict[object, list[CitedClaim]] = {}
        for claim in self._claims:
            families.setdefault((claim.value.family, claim.negated), []).append(claim)
        return families


def _earliest(stated: tuple[Time, CitedClaim]) -> int:
    return stated[0].earliest


def _say_the_same(one: CitedClaim, other: CitedClaim) -> bool:
    return one.value.key == other.value.key and one.negated == other.negated

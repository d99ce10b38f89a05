"""Weighs the speakers and sources (voices) on each side of a conflict, in exact integers.

Receipts hold what this gives, so a change to it needs a new version of each read that shows it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from claimledger.algebra.conflicts import HeldValue
from claimledger.model.characters import sparing_newer
from claimledger.model.claims import CitedClaim

ONE = 1_000_000
_ROUNDS = 10
_USUAL_TRUST = 50
# Two voices copy each other if they took the same side in at least this many conflicts, and in
# nine of every ten that either spoke in.
_FEWEST_SHARED = 5
# Two people do not write the same sentence of this many words by chance.
_VERBATIM_WORDS = 12

# A speaker or the name of a source, each with the highest trust that it speaks with.
Voice = tuple[str, str]
Ballot = dict[Voice, int]


def ballot(side: HeldValue) -> Ballot:
    """The voices that speak for one side of a conflict."""
    return voices_of(side.claims)


def voices_of(claims: Sequence[CitedClaim]) -> Ballot:
    """The independent speakers or sources behind these claims, each with its highest trust.

    Repeating oneself, or another word for word, adds no voice.
    """
    # A model has no knowledge of its own: beside anyone else, it is an echo.
    firsthand = [claim for claim in claims if claim.origin not in ("model", "agent")]
    if not firsthand:
        return {("model", ""): max(claim.trust for claim in claims)}
    voices: Ballot = {}
    quoted: dict[tuple[str, ...], Voice] = {}
    for claim in sorted(firsthand, key=_voice):
        words = tuple(sparing_newer(str.casefold, claim.citation.quote or "").split())
        is_prose = len(words) >= _VERBATIM_WORDS and claim.cell is None
        voice = quoted.setdefault(words, _voice(claim)) if is_prose else _voice(claim)
        voices[voice] = max(claim.trust, voices.get(voice, 0))
    return voices


def _voice(claim: CitedClaim) -> Voice:
    return ("speaker", claim.speaker) if claim.speaker else ("source", claim.source_key)


class Reliability:
    """How much each voice counts, learnt from conflicts.

    A voice counts for more the more often the others side with it.
    """

    def __init__(self, conflicts: Iterable[Sequence[HeldValue]]) -> None:
        votes = [[ballot(side) for side in sides] for sides in conflicts]
        self._copies = _copiers(votes)
        self._odds: dict[Voice, int] = {}
        shared = [[self.shares(side) for side in sides] for sides in votes]
        for _ in range(_ROUNDS):
            if (odds := self._reckon(shared)) == self._odds:
                break
            self._odds = odds

    def shares(self, voices: Ballot) -> dict[Voice, int]:
        """Each voice's vote, in millionths, scaled by its trust.

        Voices that copy each other split one vote between them.
        """
        return {
            voice: ONE * trust // _USUAL_TRUST // (1 + len(self._copies[voice] & voices.keys()))
            for voice, trust in voices.items()
        }

    def weight(self, shares: dict[Voice, int]) -> int:
        """The weight of a side with these shares, in thousandths of a vote."""
        exact = sum(share * self._odds.get(voice, ONE) for voice, share in shares.items())
        # Rounded, so that three thirds of a vote tie with a whole one.
        return (exact // ONE + 500) // 1000

    def independent(self, voices: Ballot) -> int:
        """How many voices these come to, when those that copy each other count as one."""
        alike = self.shares(dict.fromkeys(voices, _USUAL_TRUST))
        return max(1, (sum(alike.values()) + ONE // 2) // ONE)

    def _reckon(self, conflicts: list[list[dict[Voice, int]]]) -> dict[Voice, int]:
        """Each voice's odds of being on the heavier side, by the weights so far."""
        won: Counter[Voice] = Counter()
        lost: Counter[Voice] = Counter()
        for sides in conflicts:
            weights = [self.weight(side) for side in sides]
            if weights.count(best := max(weights)) == 1:
                for side, weight in zip(sides, weights, strict=True):
                    (won if weight == best else lost).update(side.keys())
        return {voice: ONE * (won[voice] + 1) // (lost[voice] + 1) for voice in won | lost}


def _copiers(conflicts: list[list[Ballot]]) -> dict[Voice, set[Voice]]:
    """For each voice, those that side with it so often that they count as copies."""
    spoke = Counter(voice for sides in conflicts for side in sides for voice in side)
    together = Counter(
        pair
        for sides in conflicts
        for side in sides
        for pair in combinations(sorted(v for v in side if spoke[v] >= _FEWEST_SHARED), 2)
    )
    copies: dict[Voice, set[Voice]] = defaultdict(set)
    for (one, other), shared in together.items():
        if shared >= _FEWEST_SHARED and 10 * shared >= 9 * max(spoke[one], spoke[other]):
            copies[one].add(other)
            copies[other].add(one)
    return copies

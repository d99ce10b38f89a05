"""The letters by which people name the sides of a conflict.

Receipts hold what this gives, so a change to it needs a new version of each read that shows it.
"""

from string import ascii_uppercase

from claimledger.algebra.conflicts import HeldValue, InstantConflict


def letter(place: int) -> str:
    """A, B, ... Z, AA, AB: the letter of the side at this place, from 0."""
    rest, last = divmod(place, len(ascii_uppercase))
    return (letter(rest - 1) if rest else "") + ascii_uppercase[last]


def in_letter_order(conflict: InstantConflict) -> list[HeldValue]:
    """The sides, by nothing that the conflict's id leaves out, so a letter keeps its meaning."""

    def rank(side: HeldValue) -> tuple[int, bool, list[str]]:
        sources = {claim.source_key for claim in side.claims}
        return -len(sources), side.negated, sorted(claim.id for claim in side.claims)

    return sorted(conflict.sides, key=rank)

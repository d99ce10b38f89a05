"""What the text says that no claim does: discrepancies between passages.

An answer's unread passages are with it, in `answers`.
"""

from claimledger.results.answers import Citation
from claimledger.results.base import Result


class DiscrepancySide(Result, frozen=True):
    """One sentence of a discrepancy. `words` are those of it that differ from the other's."""

    citation: Citation
    words: str
    time: str | None
    speaker: str | None


class Discrepancy(Result, frozen=True):
    """Two sentences that say nearly the same of one subject, and differ in what `reason` names.

    It is a hint, and changes no status. `dismiss` and `contest` take its `id`.
    """

    id: str
    reason: str
    sides: tuple[DiscrepancySide, DiscrepancySide]
    imported: bool = False


class ItemDiscrepancy(Result, frozen=True):
    """A discrepancy of a search item, whose own side is first. `citation` is the other side's."""

    id: str
    reason: str
    sides: tuple[DiscrepancySide, DiscrepancySide]
    citation: Citation

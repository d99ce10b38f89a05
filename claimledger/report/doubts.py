"""The unread passages and discrepancies that a report shows, as at one position."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from claimledger.ledger.read.reader import Reader
from claimledger.report import bounds
from claimledger.results import Answer, Discrepancy, Entity, Unread, wording
from claimledger.retrieve.discrepancies.sweep import sweep
from claimledger.retrieve.unread.passages import unread_of_each


class Doubts(NamedTuple):
    """The answers that have unread passages, each with its own, and the discrepancies."""

    position: int
    unread: list[tuple[Answer, tuple[Unread, ...]]]
    discrepancies: list[Discrepancy]
    more_discrepancies: int

    @property
    def words(self) -> str:
        unread = wording.count(sum(len(own) for _, own in self.unread), "unread passage")
        found = len(self.discrepancies) + self.more_discrepancies
        discrepancies = wording.count(found, "discrepancy", "discrepancies")
        return f"{discrepancies}, and {unread} on this page’s timelines"


def doubts_of(
    reader: Reader, answers: Iterable[Answer], sources: Set[str] | None, entity: Entity | None
) -> Doubts:
    """The doubts on these answers, and the discrepancies that touch `sources` or name `entity`.

    `sources` has ids. If it is None, every discrepancy counts.
    """
    given = list(answers)
    unread = [pair for pair in zip(given, unread_of_each(reader, given), strict=True) if pair[1]]
    swept = sweep(reader.prefix, reader.viewpoint)
    found = [it for it in swept if sources is None or _touches(it, sources, entity)]
    shown = found[: bounds.DISCREPANCIES]
    return Doubts(reader.viewpoint.position, unread, shown, len(found) - len(shown))


def _touches(discrepancy: Discrepancy, sources: Set[str], entity: Entity | None) -> bool:
    cited = [side.citation for side in discrepancy.sides]
    is_named = entity is not None and any(entity.name in (it.quote or "") for it in cited)
    return is_named or any(it.source_id in sources for it in cited)

"""How reliable each voice (a speaker or source) is, for the `evidence` policy."""

from typing import NamedTuple

from claimledger.algebra.voices import Reliability
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.reader import Selection
from claimledger.ledger.tables.erased import erased_since, kinds_since
from claimledger.ledger.tables.rectangles import Filter, slots_in_view
from claimledger.ledger.textindex import cache


class _Kept(NamedTuple):
    """The reliability at `position`, as it was read when the log ended at `head`."""

    position: int
    head: int
    reliability: Reliability


def read_reliability(prefix: Prefix) -> Reliability:
    """An estimate from every conflict that the prefix sees, whatever its predicate or valid time.

    The last is used again if only receipts and actions lie between, and nothing was erased since.
    """
    head, shelf = prefix.head.tip[0] if prefix.head else 0, cache.shelf(prefix)
    if prefix.position > head:  # as in a write, which may yet be rolled back
        return _estimate(prefix)
    kept: _Kept | None = shelf.get("reliability")
    if kept:
        earlier, later = sorted((kept.position, prefix.position))
        is_same = later <= head and kinds_since(prefix.at(later), earlier) <= {"receipt", "action"}
        if is_same and not erased_since(prefix.at(head), kept.head):
            return kept.reliability
    kept = shelf["reliability"] = _Kept(prefix.position, head, _estimate(prefix))
    return kept.reliability


def _estimate(prefix: Prefix) -> Reliability:
    timelines = Selection().timelines(prefix, slots_in_view(prefix, Filter(), in_conflict=True))
    conflicts = {timed.id: timed for timeline in timelines for timed in timeline.conflicts}
    return Reliability(
        list(map(c.conflict.supporters, c.conflict.sides)) for c in conflicts.values()
    )

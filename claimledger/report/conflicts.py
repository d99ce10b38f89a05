"""Conflicts as the page sets them out: side by side, with their rulings."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from claimledger.algebra.answers import Reading, ruling_of
from claimledger.algebra.timeline import TimedConflict
from claimledger.ledger.read.reader import Reader
from claimledger.report import bounds
from claimledger.results import Conflict, Ruling, Side


class ShownConflict(NamedTuple):
    """A conflict, cut down to what the page has room for.

    `conflict.values` is emptied. The sides are in `sides` instead, each with the number of its
    claims that were left out.
    """

    conflict: Conflict
    sides: tuple[tuple[Side, int], ...]
    more_sides: int
    # The rulings that weighed any of its claims, whether they still stand or not.
    rulings: tuple[Ruling, ...]

    @property
    def order(self) -> tuple[str, str, str]:
        return self.conflict.subject, self.conflict.predicate, self.conflict.valid_from or ""

    @property
    def cited(self) -> set[int]:
        claims = [claim for side, _ in self.sides for claim in side.claims]
        return {claim.entry for claim in (*claims, *self.conflict.possible)}


def conflicts_in(reader: Reader, readings: Sequence[Reading]) -> tuple[list[ShownConflict], int]:
    """The conflicts to show, and the number left out.

    Those that hold at the valid time come first, and then the latest.
    """
    conflicts = [(reading, timed) for reading in readings for timed in reading.timeline.conflicts]
    conflicts.sort(key=lambda it: (not it[1].interval.holds(it[0].instant), -it[1].interval.start))
    shown = [_shown(reader, *each) for each in conflicts[: bounds.CONFLICTS]]
    return shown, len(conflicts) - len(shown)


def _shown(reader: Reader, reading: Reading, timed: TimedConflict) -> ShownConflict:
    conflict, timeline = reader.presenter.conflict(reading, timed), reading.timeline
    entries = {claim.entry for claim in timed.conflict.claims}
    bearing = [it for it in timeline.rulings if not entries.isdisjoint(it.seen)]
    bearing.sort(key=lambda ruling: ruling is timed.conflict.ruling)
    most = bounds.CLAIMS_A_SIDE
    sides = conflict.values
    if len(sides) > bounds.VALUES:
        sides = tuple(sorted(sides, key=lambda side: not side.preferred))[: bounds.VALUES]
    return ShownConflict(
        msgspec.structs.replace(conflict, values=(), possible=conflict.possible[:most]),
        tuple(
            (msgspec.structs.replace(side, claims=side.claims[:most]), len(side.claims[most:]))
            for side in sides
        ),
        len(conflict.values) - len(sides) + len(conflict.possible[most:]),
        tuple(ruling_of(timeline, ruling) for ruling in bearing[-bounds.RULINGS :]),
    )

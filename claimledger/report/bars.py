"""A claim as a bar along valid time."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.algebra.answers import Reading
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.read.reader import HOLDING
from claimledger.model.claims import CitedClaim
from claimledger.model.time import ALL_TIME, ALWAYS, FOREVER, Interval
from claimledger.report import bounds
from claimledger.results import ViewedClaim


class Row(NamedTuple):
    """One claim's bar.

    Each of `pieces` is an interval and the style to draw it in, such as "holds" or "maybe". Later
    pieces are drawn over earlier ones.
    """

    claim: ViewedClaim
    order: tuple[int, int]
    pieces: tuple[tuple[Interval, str], ...]
    seen: int | None

    @property
    def instants(self) -> list[int]:
        edges = [edge for interval, _ in self.pieces for edge in interval]
        return edges if self.seen is None else [*edges, self.seen]


def row_of(reading: Reading, claim: CitedClaim) -> Row:
    viewed, timeline = reading.viewed(claim), reading.timeline
    start = claim.valid_from or claim.seen_at
    end = claim.valid_to.latest if claim.valid_to else FOREVER
    stated = Interval(start.earliest if start else ALWAYS, end)
    if viewed.state in ("retracted", "unconfirmed"):
        pieces = [(stated, "void")]
    else:
        pieces = list(_pieces(timeline, claim, "holds" if viewed.state in HOLDING else "held"))
    return Row(
        claim=viewed,
        order=(stated.start, claim.entry),
        pieces=tuple(piece for piece in pieces if piece[0].start < piece[0].end),
        seen=claim.seen_at.earliest if claim.seen_at and not timeline.predicate.timeless else None,
    )


def _pieces(timeline: Timeline, claim: CitedClaim, kind: str) -> Iterator[tuple[Interval, str]]:
    # A claim whose ending is contested has a second holding, as a denial. The first is its own.
    own = next(it for it in timeline.holdings if it.claim.entry == claim.entry)
    possible, certain = own.possible, own.certain
    if certain.start < certain.end:
        yield Interval(possible.start, certain.start), "maybe"
        yield Interval(certain.end, possible.end), "maybe"
        yield certain, "denies" if claim.negated else "always" if certain == ALL_TIME else kind
    else:
        yield possible, "maybe"
    conflicts = [
        (
            timed.interval,
            held.negated == claim.negated,
            "decided" if timed.conflict.ruling else "contested",
        )
        for timed in timeline.conflicts
        for held in timed.conflict.sides
        if any(each.entry == claim.entry for each in held.claims)
    ]
    for (start, end), is_own, status in conflicts[-bounds.STRETCHES :]:
        within = certain if is_own else ALL_TIME
        yield Interval(max(start, within.start), min(end, within.end)), status

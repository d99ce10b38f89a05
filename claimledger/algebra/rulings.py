"""Rulings as a view shows them: what each chose over what, and why one no longer stands.

Receipts hold what this gives, so a change to it needs a new version of each read that shows it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import tzinfo
from typing import NamedTuple

from msgspec.structs import asdict, replace

from claimledger.algebra.conflicts import LoggedRuling, winner_among
from claimledger.algebra.relations import agree
from claimledger.algebra.timeline import TimedConflict, Timeline
from claimledger.model.claims import CitedClaim
from claimledger.model.time import format_bound
from claimledger.results import ViewedClaim
from claimledger.results.answers import ViewedRuling
from claimledger.results.wording import named, spelt


class RulingPresenter(NamedTuple):
    """Makes the `ViewedRuling`s of one timeline. `viewed` turns claims into results."""

    timeline: Timeline
    viewed: Callable[[Iterable[CitedClaim]], list[ViewedClaim]]
    zone: tzinfo

    def ruling(self, ruling: LoggedRuling) -> ViewedRuling:
        state = self.timeline.state_of(ruling)
        conflicts = [timed for timed in self.timeline.conflicts if self._bears_on(ruling, timed)]
        undoing = {c.entry: c for timed in conflicts for c in self._undoing(ruling, timed)}
        first = next((c for c in ruling.claims if c.entry in ruling.winners), ruling.claims[0])
        chosen, over = self._labels(ruling)
        return ViewedRuling(
            **asdict(replace(ruling.record, state=state)),
            subject=first.subject.name,
            subject_id=first.subject.id,
            chosen=chosen,
            over=tuple(over),
            valid_from=format_bound(ruling.interval.start, self.zone),
            valid_to=format_bound(ruling.interval.end, self.zone),
            conflicts=tuple(timed.id for timed in conflicts),
            lapsed_by=tuple(self.viewed(undoing.values())) if "lapsed" in state else (),
            imported=any(claim.imported for claim in ruling.claims),
        )

    def unsettled(
        self, timed: TimedConflict
    ) -> tuple[tuple[ViewedRuling, ...], ViewedRuling | None]:
        """The rulings on a conflict that await approval, and the last that no longer covers it."""
        rulings = () if timed.conflict.ruling else self.timeline.rulings
        live = [it for it in rulings if it.winners and not it.record.revocation]
        found = [self.ruling(ruling) for ruling in live if self._bears_on(ruling, timed)]
        lapsed = [it for it in found if it.state not in ("pending", "moot")]
        return tuple(it for it in found if it.state == "pending"), lapsed[-1] if lapsed else None

    def _bears_on(self, ruling: LoggedRuling, timed: TimedConflict) -> bool:
        (start, end), own = timed.interval, ruling.interval
        is_then = start < own.end and own.start < end
        return is_then and self.timeline.concerns(ruling, timed.conflict)

    def _undoing(self, ruling: LoggedRuling, timed: TimedConflict) -> Iterator[CitedClaim]:
        """The rivals that the ruling did not see or, if its winner is gone, the winner's claims."""
        conflict = timed.conflict
        if conflict.ruling is ruling:
            return
        if not (winner := winner_among(conflict.sides, ruling)):
            yield from (c for c in self._as_read(ruling) if c.entry in ruling.winners)
            return
        for side in conflict.sides:
            if conflict.opposes(winner, side, self.timeline.predicate):
                unseen = side.own_entries - ruling.seen
                yield from (claim for claim in side.claims if claim.entry in unseen)
        yield from (c for c in conflict.possible if c.entry not in ruling.seen)

    def _as_read(self, ruling: LoggedRuling) -> list[CitedClaim]:
        """The claims that the ruling saw, with the links and tolerance that now apply to them."""
        own = {claim.entry: claim for claim in self.timeline.claims}
        return [own.get(claim.entry, claim) for claim in ruling.claims]

    def _labels(self, ruling: LoggedRuling) -> tuple[str | None, list[str]]:
        """The side that was chosen, or None if none was or it is erased; and the others."""
        winner = next((claim for claim in ruling.claims if claim.entry in ruling.winners), None)
        others = [claim for claim in ruling.claims if claim.entry not in ruling.winners]
        chosen = _label(winner, ruling.negated) if winner else None
        # A later link or tolerance may have made the sides agree, which they did not as written.
        rivals = _rivals(self._as_read(ruling), ruling) or _rivals(ruling.claims, ruling)
        holders = dict.fromkeys(claim.subject for claim in others)
        if winner is None:
            is_unique = len(rivals) == 1 < len(holders)
            return None, list(map(spelt, holders)) if is_unique else rivals
        holders.pop(winner.subject, None)
        has_end = any(claim.valid_to for claim in others) and not self.timeline.predicate.unique
        if holders and not (rivals or has_end):
            return spelt(winner.subject), list(map(spelt, holders))
        if not rivals and any(claim.valid_to for claim in others):
            return chosen, [_label(winner, not ruling.negated)]
        return chosen, rivals


def _rivals(claims: Sequence[CitedClaim], ruling: LoggedRuling) -> list[str]:
    """The values, among the claims that a ruling saw, which disagree with its winner."""
    winner = next((claim for claim in claims if claim.entry in ruling.winners), None)
    # A claim that gives an end stands for a denial after it, so its own sign may mislead.
    is_ending = winner is not None and winner.negated != ruling.negated
    rivals: dict[object, str] = {}
    for claim in claims:
        if claim.entry in ruling.winners:
            continue
        label = _label(claim, claim.negated)
        is_same = winner is not None and label == _label(winner, ruling.negated)
        if winner is None or (not is_same and (is_ending or not agree(claim, winner))):
            rivals.setdefault((claim.negated, claim.value.key), label)
    return list(rivals.values())


def _label(claim: CitedClaim, negated: bool) -> str:
    return f"{'not ' * negated}{named(claim.value.text, claim.value.id)}"

"""How the claims that one search meets stand at its valid time."""

from collections.abc import Collection, Iterator

from claimledger.algebra.answers import Reading, Viewpoint
from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.slots import read_slots


class Context:
    def __init__(self, prefix: Prefix, viewpoint: Viewpoint) -> None:
        self.prefix = prefix
        self.viewpoint = viewpoint
        self._by_slot: dict[SlotKey, list[Reading]] = {}
        self._by_entry: dict[int, Reading] = {}

    def readings(self, keys: Collection[SlotKey]) -> Iterator[Reading]:
        self._load([key for key in keys if key not in self._by_slot])
        return (reading for key in sorted(keys) for reading in self._by_slot[key])

    def reading_of(self, claim: CitedClaim) -> Reading:
        if claim.entry not in self._by_entry:
            self._load([SlotKey.of(claim)])
        return self._by_entry[claim.entry]

    def admits(self, claim: CitedClaim) -> bool:
        """A valid time, if the caller chose one, leaves out the claims that do not hold then."""
        if claim.retraction:
            return False
        if not self.viewpoint.valid_at_given:
            return True
        return self.reading_of(claim).state(claim) not in ("upcoming", "superseded", "ended")

    def rivals(self, claim: CitedClaim) -> list[CitedClaim]:
        """Every claim in a conflict with this one, at the chosen valid time or else at any."""
        reading = self.reading_of(claim)
        if self.viewpoint.valid_at_given:
            rivalries = reading.standing.rivalries
        else:
            rivalries = [clash.rivalry for clash in reading.timeline.conflicts]
        return [
            rival
            for rivalry in rivalries
            for own in rivalry.sides
            if any(member.entry == claim.entry for member in own.claims)
            for side in rivalry.sides
            if side is not own
            for rival in side.claims
        ]

    def _load(self, keys: Collection[SlotKey]) -> None:
        for key, slot in read_slots(self.prefix, keys).items():
            readings = [Reading(line, self.viewpoint.valid_at) for line in slot.timelines]
            self._by_slot[key] = readings
            self._by_entry |= {c.entry: r for r in readings for c in r.timeline.claims}

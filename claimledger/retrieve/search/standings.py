"""The state that the steps of one search share, and each claim's standing at its valid time."""

from bisect import bisect_right
from collections.abc import Collection, Iterator

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.textindex.reader import Index
from claimledger.model.claims import CitedClaim
from claimledger.retrieve.search.filters import Filters
from claimledger.retrieve.search.readings import KeptReading, KeptSlot, kept_slots
from claimledger.retrieve.search.rivals import Rivals
from claimledger.retrieve.search.versions import Versions


class SearchContext:
    """What the steps of one search share: the index, the filters and the timelines read so far."""

    def __init__(self, index: Index, viewpoint: Viewpoint, filters: Filters) -> None:
        self.index = index
        self.prefix, self.memo = index.prefix, index.memo
        self.allowed = filters.passages(index)
        self.filters = filters
        self.viewpoint = viewpoint
        self.versions = Versions(index, viewpoint)
        self._by_slot: dict[SlotKey, tuple[KeptSlot, list[KeptReading]]] = {}

    def readings(self, keys: Collection[SlotKey]) -> Iterator[KeptReading]:
        self.load(keys)
        return (each for key in sorted(set(keys)) for each in self._by_slot[key][1])

    def reading_of(self, claim: CitedClaim) -> KeptReading:
        if (key := SlotKey.of(claim)) not in self._by_slot:
            self.load([key])
        slot, readings = self._by_slot[key]
        return readings[slot.place_of(claim)]

    def admits(self, claim: CitedClaim) -> bool:
        """Whether the claim is live and, if the caller chose a valid time, not ruled out by it."""
        if claim.retraction:
            return False
        if not self.viewpoint.valid_at_given:
            return True
        return self.reading_of(claim).state(claim) not in ("upcoming", "superseded", "ended")

    def passage_of(self, claim: CitedClaim) -> int:
        """The ordinal of the passage in which the claim's quote starts."""
        place = claim.source_entry, claim.span[0] if claim.span else 0
        return self.memo.pure(_passage_at, place, self.index)

    def rivals(self, claim: CitedClaim) -> tuple[dict[int, CitedClaim], list[CitedClaim]]:
        """Every claim in a conflict with this one, by entry, and those of them to show.

        That is at the chosen valid time, or else at any.
        """
        return self.reading_of(claim).derived(Rivals, self.viewpoint.valid_at_given).of(claim.entry)

    def load(self, keys: Collection[SlotKey]) -> None:
        for key, slot in kept_slots(self.memo, set(keys) - self._by_slot.keys()).items():
            self._by_slot[key] = slot, slot.at(self.viewpoint.valid_at)


def _passage_at(place: tuple[int, int], index: Index) -> int:
    ordinals = index.ordinals_of(place[0])
    return ordinals[max(bisect_right(ordinals, place[1], key=index.start.__getitem__) - 1, 0)]

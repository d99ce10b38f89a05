"""The slots that searches read, kept with their readings from one search to the next."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from claimledger.algebra.answers import Reading
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.slots import read_slots
from claimledger.ledger.textindex.memo import MARKS, PREDICATE, SLOT, Memo, Topic
from claimledger.model.claims import CitedClaim

_Value = TypeVar("_Value")

_MOST_DERIVED = 32


class KeptReading(Reading):
    """A reading that searches share, with what they have worked out from it."""

    def __init__(self, timeline: Timeline, instant: int) -> None:
        super().__init__(timeline, instant)
        self._derived: dict[Hashable, Any] = {}

    def derived(
        self, make: Callable[..., _Value], *arguments: Hashable, using: Sequence[object] = ()
    ) -> _Value:
        """`make(self, *arguments, *using)`, whose result the `arguments` alone decide."""
        key, kept = (make, arguments), self._derived
        if key not in kept:
            if len(kept) >= _MOST_DERIVED:
                kept = self._derived = {}
            kept[key] = make(self, *arguments, *using)
        value: _Value = kept[key]
        return value


class KeptSlot:
    """A slot, and its readings at the valid time that was last asked for.

    They serve for any instant between the same two `turns`, the times at which anything in the slot
    starts or ends. So the `instant` of one need not be the one asked for.
    """

    def __init__(self, slot: Slot) -> None:
        self.slot = slot
        self.turns = sorted({time for line in slot.timelines for time in turns_of(line)})
        self.size = sum(len(line.claims) for line in slot.timelines)
        self._last: tuple[int, list[KeptReading]] = (-1, [])

    def at(self, instant: int) -> list[KeptReading]:
        """A reading of each timeline."""
        last, stretch = self._last, bisect_right(self.turns, instant)
        if last[0] != stretch:
            readings = [KeptReading(line, instant) for line in self.slot.timelines]
            last = self._last = stretch, readings
        return last[1]

    def place_of(self, claim: CitedClaim) -> int:
        """Which of the timelines has this claim."""
        return self._places[claim.entry]

    @cached_property
    def _places(self) -> dict[int, int]:
        return {c.entry: at for at, line in enumerate(self.slot.timelines) for c in line.claims}

    @property
    def topics(self) -> list[Topic]:
        """What the slot depends on. Under a unique predicate, that is every subject's claims."""
        name = self.slot.predicate.name
        if self.slot.predicate.unique:
            return [MARKS, (PREDICATE, name)]
        return [MARKS, *((SLOT, (key, name)) for key in self.slot.subject_keys)]


def kept_slots(memo: Memo, keys: Collection[SlotKey]) -> dict[SlotKey, KeptSlot]:
    return memo.each(_read, keys, on=lambda _, it: it.topics, size=lambda it: 2 * it.size)


def _read(prefix: Prefix, keys: list[SlotKey]) -> dict[SlotKey, KeptSlot]:
    return {key: KeptSlot(slot) for key, slot in read_slots(prefix, keys).items()}


def turns_of(timeline: Timeline) -> Iterator[int]:
    """The valid times at which a reading of the timeline may change."""
    others = (holding for _, holdings in timeline.outsiders for holding in holdings)
    for holding in (*timeline.holdings, *others):
        yield from (*holding.possible, *holding.certain)
    for ruling in timeline.rulings:
        yield from ruling.interval

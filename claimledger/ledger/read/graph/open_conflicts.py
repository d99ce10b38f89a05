"""The open conflicts of a whole ledger, to count and to rank without loading each one's slot."""

from collections import Counter
from typing import NamedTuple

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.read.graph.index import judged_keys
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.rectangles import stored_conflicts, unstored_slots
from claimledger.ledger.tables.rulings import slots_ruled_since


class OpenConflict(NamedTuple):
    """A conflict, with the slot under which it is listed. `opened` is None unless it was stored."""

    id: str
    key: SlotKey
    is_decided: bool
    opened: int | None


def open_conflicts(reader: Reader) -> list[OpenConflict]:
    """The conflicts that a plain reader lists, in order of slot."""
    prefix = reader.prefix
    stored = stored_conflicts(prefix, reader.filter(Selection()))
    ruled, holders = slots_ruled_since(prefix, 0), Counter(it for _, it, _ in stored)
    linked = judged_keys(prefix) if ruled else ()
    # Only its slot says whether a ruling covers a conflict, or who has one over a unique value.
    loaded = unstored_slots(prefix) | {
        key for key, it, _ in stored if key in ruled or key.subject_key in linked or holders[it] > 1
    }
    found = [OpenConflict(it, key, False, at) for key, it, at in stored if key not in loaded]
    for reading, timed in reader.timed_conflicts(Selection(), sorted(loaded)):
        key = SlotKey(reading.timeline.entity.key, reading.timeline.predicate.name)
        found.append(OpenConflict(timed.id, key, bool(timed.conflict.ruling), None))
    return sorted(found, key=lambda it: it.key)

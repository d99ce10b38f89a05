"""The open conflicts of a whole ledger, to count and to rank without loading each one's slot."""

from bisect import bisect_left, insort
from collections import Counter
from typing import NamedTuple

from sqlalchemy import func, select

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims
from claimledger.ledger.log.positions import ends_of_writes
from claimledger.ledger.read.graph.index import judged_keys
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.rectangles import stored_conflicts, with_linked
from claimledger.ledger.tables.rulings import slots_ruled_since

_FIRST_CLAIMS = Prepared(
    select(claims.c.subject_key, claims.c.predicate, func.min(claims.c.number))
    .where(indexed(claims), written(claims), claims.c.subject_key.in_(AMONG))
    .group_by(claims.c.subject_key, claims.c.predicate)
)


class OpenConflict(NamedTuple):
    """A conflict, with the slot under which it is listed. `opened` is None unless it was stored."""

    id: str
    key: SlotKey
    is_decided: bool
    opened: int | None


def open_conflicts(reader: Reader, unstored: set[SlotKey]) -> list[OpenConflict]:
    """The conflicts that a plain reader lists, in order of slot.

    `unstored` are the slots that may have one, and are not in the materialised view.
    """
    prefix = reader.prefix
    stored = stored_conflicts(prefix, reader.filter(Selection()))
    ruled, holders = slots_ruled_since(prefix, 0), Counter(it for _, it, _ in stored)
    linked = judged_keys(prefix) if ruled else ()
    # Only its slot says whether a ruling covers a conflict, or who has one over a unique value.
    loaded = with_linked(prefix, unstored) | {
        key for key, it, _ in stored if key in ruled or key.subject_key in linked or holders[it] > 1
    }
    found = [OpenConflict(it, key, False, at) for key, it, at in stored if key not in loaded]
    for reading, timed in reader.timed_conflicts(Selection(), sorted(loaded)):
        key = SlotKey(reading.timeline.entity.key, reading.timeline.predicate.name)
        found.append(OpenConflict(timed.id, key, bool(timed.conflict.ruling), None))
    return sorted(found, key=lambda it: it.key)


def oldest_of(reader: Reader, listed: list[OpenConflict], most: int) -> list[OpenConflict]:
    """The first few of these conflicts to have opened.

    Telling when takes a slot's past if it is not stored, so it is not asked of one that is too new.
    """
    begun = _first_writes(reader.prefix, {it.key for it in listed if not it.opened})
    floors = sorted((it.opened or begun.get(it.key, 0), at) for at, it in enumerate(listed))
    oldest: list[tuple[int, int]] = []
    for floor, at in floors:
        if len(oldest) >= most and oldest[most - 1] < (floor, at):
            break
        conflict_id, key, _, opened = listed[at]
        insort(oldest, (opened or reader.presenter.opening(key, conflict_id)[0], at))
    return [listed[at] for _, at in oldest[:most]]


def _first_writes(prefix: Prefix, keys: set[SlotKey]) -> dict[SlotKey, int]:
    """The position at which each of these slots first had a claim, unless it was ever linked."""
    subjects = {key.subject_key for key in keys} - judged_keys(prefix)
    rows = prefix.fetch_among(_FIRST_CLAIMS, subjects)
    firsts = {key: row[2] for row in rows if (key := SlotKey(*row[:2])) in keys}
    ends = list(ends_of_writes(prefix, firsts.values()))
    return {key: ends[bisect_left(ends, number)] for key, number in firsts.items()}

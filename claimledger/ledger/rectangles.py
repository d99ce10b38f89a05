"""The bitemporal view, materialised.

A row says how one value stood over an interval of valid time, as known over an interval of
positions. A write closes the rows that it makes untrue and opens new ones; it alters no other.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import bindparam, or_, select, text, update

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Rectangle
from claimledger.ledger.claims import read_slots
from claimledger.ledger.prefix import AMONG, POSITION, Prefix, batched, ours
from claimledger.ledger.schema import CONTESTED, rectangles

_row = rectangles.c
_KEY = [column.name for column in rectangles.primary_key if column.name != "ledger_id"]

_OPEN = select(rectangles).where(
    ours(rectangles),
    _row.subject_key.in_(AMONG),
    _row.predicate == bindparam("predicate"),
    _row.known_to.is_(None),
)
_CLOSE = (
    update(rectangles)
    .where(ours(rectangles), *(_row[name] == bindparam(f"at_{name}") for name in _KEY))
    .values(known_to=POSITION)
)
_KNOWN = (
    select(_row.subject_key, _row.predicate)
    .where(ours(rectangles), _row.known_from <= POSITION)
    .where(or_(_row.known_to.is_(None), _row.known_to > POSITION))
    .distinct()
)


def refresh_rectangles(prefix: Prefix, keys: Collection[SlotKey]) -> None:
    """Bring these slots up to the end of the write that `prefix` ends with."""
    subjects: dict[str, list[str]] = defaultdict(list)
    for key in sorted(keys):
        subjects[key.predicate].append(key.subject_key)
    for predicate, subject_keys in subjects.items():
        for batch in batched(subject_keys, 500):
            _refresh(prefix, predicate, batch)


def _refresh(prefix: Prefix, predicate: str, subject_keys: list[str]) -> None:
    slots = read_slots(prefix, [SlotKey(subject_key, predicate) for subject_key in subject_keys])
    wanted = {
        (key.subject_key, rectangle)
        for key, slot in slots.items()
        for timeline in slot.timelines.values()
        for rectangle in timeline.rectangles()
    }
    held = {
        (row.subject_key, Rectangle(*(getattr(row, name) for name in Rectangle._fields))): row
        for row in prefix.among(_OPEN, subject_keys, predicate=predicate)
    }
    stale = [row for shape, row in held.items() if shape not in wanted]
    prefix.run_each(_CLOSE, [{f"at_{name}": getattr(row, name) for name in _KEY} for row in stale])
    opened = {"predicate": predicate, "known_from": prefix.position}
    fresh = sorted(wanted - held.keys())
    prefix.insert(
        rectangles, [{"subject_key": key, **opened, **shape._asdict()} for key, shape in fresh]
    )


def slots_in_view(
    prefix: Prefix,
    *,
    valid_at: int | None,
    subject_key: str | None,
    predicate: str | None,
    contested: bool = False,
) -> list[SlotKey]:
    """The slots in which something holds, or is contested. None stands for "any"."""
    query = _KNOWN.where(text(CONTESTED)) if contested else _KNOWN
    if valid_at is not None:
        query = query.where(_row.valid_from <= valid_at, _row.valid_to > valid_at)
    if subject_key is not None:
        query = query.where(_row.subject_key == subject_key)
    if predicate is not None:
        query = query.where(_row.predicate == predicate)
    return sorted(map(SlotKey._make, prefix.run(query)))

"""Who has done what to an item since a reviewer saw it."""

import re
from collections.abc import Iterator

from claimledger import Entity, NotFoundError, QueueItem
from claimledger.report.changes import ShownChange, shown_change
from claimledger.server.console.visit import Visit

# No read tells of a dismissal but the log, of which this many are looked through.
_DISMISSALS = 50


def changes_to(visit: Visit, asked: str) -> list[ShownChange]:
    """What has happened to the item with this id, since the position at which it was `seen`."""
    seen = visit.number("seen")
    if not seen or "known_at" in visit.times:
        return []
    try:
        item, *_ = visit.read("queue", item=asked, known_at=seen)
    except NotFoundError:
        return []
    found = [*_of_claims(visit, item, seen), *_dismissals(visit, item, seen)]
    # That a conflict closed or opened only follows from the writes, which say more.
    written = [change for change in found if change.entry]
    return sorted(dict.fromkeys(written or found), key=lambda change: change.entry)


def _of_claims(visit: Visit, item: QueueItem, seen: int) -> Iterator[ShownChange]:
    subjects = [Entity(item.subject, item.subject_id)] if item.subject else []
    if item.duplicate:
        subjects = list(item.duplicate.names)
    elif item.conflict and item.conflict.kind == "unique":
        holders = (side.claims[0] for side in item.conflict.values)
        subjects = [Entity(it.subject, it.subject_id) for it in holders]
    for subject in subjects:
        diff = visit.read("diff", since=seen, subject=subject, predicate=item.predicate)
        yield from (shown_change(change, seen) for change in diff.changes)


def _dismissals(visit: Visit, item: QueueItem, seen: int) -> Iterator[ShownChange]:
    if not (item.discrepancy or item.unread):
        return
    places = sorted([*map(int, it)] for it in re.findall(r"(\d+):(\d+)-(\d+)", item.id))
    for entry in visit.call("log", kind="dismissal", limit=_DISMISSALS):
        own = sorted(map(list, entry.body.get("places", ()))), entry.body.get("predicate")
        if entry.number > seen and own == (places, item.predicate):
            written = entry.number, entry.actor, entry.recorded_at, entry.reason or ""
            yield ShownChange("dismissed", False, item.summary, (), *written)

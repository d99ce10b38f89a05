"""Who has done what to an item since a reviewer saw it."""

import re
from collections.abc import Iterator, Sequence

from claimledger import Change, ConflictChangedError, Diff, Entity, NotFoundError, QueueItem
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


def check_unsettled(visit: Visit, item: QueueItem) -> None:
    """Raise if someone has settled the item since it was `seen`, though that was then undone.

    Undoing gives an item its old id back, so the id alone cannot tell.
    """
    if item.conflict:
        own = {claim.id for side in item.conflict.values for claim in side.claims}
        for subject in _subjects(item):
            for change in _since_seen(visit, subject, item.predicate):
                if change.ruling and not own.isdisjoint(change.ruling.claims):
                    raise ConflictChangedError(f"ruling {change.ruling.entry} has come between")
    elif item.unread:
        source = item.unread.citation.source_id
        for change in _since_seen(visit, _subjects(item)[0], item.predicate):
            if (claim := change.claim) and claim.citation.source_id == source:
                raise ConflictChangedError(f"{claim.actor} has logged what it says")


def check_unjudged(visit: Visit, one: Entity, other: Entity) -> None:
    """Raise if someone has linked, told apart or unlinked these two since the page was `seen`."""
    its, others = ([it.judgement for it in _since_seen(visit, name, None)] for name in (one, other))
    for judgement in its:
        if judgement and judgement in others:
            raise ConflictChangedError(
                f"{judgement.actor} has judged these two names since: {judgement.reason}"
            )


def _since_seen(visit: Visit, subject: Entity, predicate: str | None) -> Sequence[Change]:
    diff: Diff = visit.call(
        "diff", since=visit.number("seen"), subject=subject, predicate=predicate
    )
    if diff.truncated:
        raise ConflictChangedError(f"much has been logged about {subject.name} since")
    return diff.changes


def _subjects(item: QueueItem) -> list[Entity]:
    if item.duplicate:
        return list(item.duplicate.names)
    if item.conflict and item.conflict.kind == "unique":
        holders = (side.claims[0] for side in item.conflict.values)
        return [Entity(it.subject, it.subject_id) for it in holders]
    return [Entity(item.subject, item.subject_id)] if item.subject else []


def _of_claims(visit: Visit, item: QueueItem, seen: int) -> Iterator[ShownChange]:
    for subject in _subjects(item):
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

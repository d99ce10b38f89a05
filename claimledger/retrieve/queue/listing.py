"""Selects the queue's items, sorts them, and shows a page."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, get_args

from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.read.listings import listing_of
from claimledger.ledger.read.queue import Reliances, Written, when_written
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.model.actors import is_same_actor
from claimledger.model.checks import check_choice, check_whole
from claimledger.model.time import format_instant
from claimledger.results import FrozenMap
from claimledger.results.queue import Queue, QueueItem, QueueKind, QueueOrder
from claimledger.retrieve.graph import cautions
from claimledger.retrieve.queue import conflicts, doubts, names
from claimledger.retrieve.queue.items import ItemId, OpenItem, read_id
from claimledger.retrieve.queue.notes import Notes, assignee_in, read_assignee

KINDS: tuple[QueueKind, ...] = get_args(QueueKind)
# A conflict makes `require` refuse. The rest are hints, and a discrepancy bears on no answer.
_WEIGHTS = {"approval": 2, "conflict": 2, "unread": 1, "duplicate": 1, "discrepancy": 0}


def queue(
    reader: Reader,
    selection: Selection,
    *,
    item: object,
    kind: object,
    assignee: object,
    sort: object,
    limit: object,
    offset: object,
) -> Queue:
    kinds, order = _kinds(kind), check_choice(sort, "sort", get_args(QueueOrder))
    start = check_whole(offset, "offset", 0)
    end = None if limit is None else start + check_whole(limit, "limit", 1)
    notes = Notes(reader.prefix)
    if item is None:
        found = open_items(reader, selection, kinds)
    elif kind is None and assignee is None and not (selection.subject or selection.predicate):
        found = find(reader, read_id(item))
    else:
        raise InputError("give an item or filters, not both")
    if assignee is not None:
        name = read_assignee(assignee)
        found = [it for it in found if is_same_actor(assignee_in(notes.on(it)) or "", name)]

    opened = {it.id: it.opened(reader) for it in found}
    found.sort(key=lambda it: opened[it.id])
    if order == "sources":
        found.sort(key=lambda it: -it.source_count)
    relied = _reliance(reader, found if order == "relied" else found[start:end])
    if order == "relied":
        found.sort(key=lambda it: (relied[it.id], _WEIGHTS[it.kind]), reverse=True)

    page = found[start:end]
    times = when_written(reader.prefix, {opened[it.id] for it in page})
    shown = (_shown(reader, it, relied[it.id], times[opened[it.id]], notes) for it in page)
    counts = Counter(it.kind for it in found)
    listing = listing_of(reader, shown, timed=True)
    totals: Any = FrozenMap((each, counts[each]) for each in kinds)
    fields: dict[str, Any] = vars(listing) | {"truncated": start + len(page) < len(found)}
    has_gaps = item is None and "conflict" in kinds
    gaps = cautions.cautions(reader, selection, any_format=True) if has_gaps else ()
    return Queue(**fields, totals=totals, offset=start, gaps=gaps)


def open_items(
    reader: Reader, selection: Selection, kinds: Collection[QueueKind]
) -> list[OpenItem]:
    found: list[OpenItem] = []
    if "conflict" in kinds or "approval" in kinds:
        found += conflicts.still_open(reader, conflicts.conflicts(reader, selection))
    if "discrepancy" in kinds:
        found += doubts.discrepancies(reader, selection)
    if "unread" in kinds:
        found += doubts.unread(reader, selection)
    if "duplicate" in kinds:
        found += names.duplicates(reader, selection)
    return [item for item in found if item.kind in kinds]


def find(reader: Reader, wanted: ItemId) -> list[OpenItem]:
    """The open item with an id. That of a conflict gives whatever the conflict has become.

    Raises `NotFoundError` if nothing of it is open.
    """
    found: list[OpenItem]
    if wanted.kind == "conflict":
        earlier = conflicts.as_last_known(reader, wanted.text)
        now = conflicts.successors(reader, earlier) if earlier else []
        found = [*conflicts.still_open(reader, now)]
        if not found and now and (ruling := now[0].timed.conflict.ruling):
            raise NotFoundError(
                f"conflict {wanted.text} has been decided by {ruling.record.actor} "
                f"(ruling {ruling.record.entry}); `rulings` shows it"
            )
    else:
        items = open_items(reader, Selection(), [wanted.kind])
        found = [item for item in items if item.id == wanted.text]
    if not found:
        raise NotFoundError(f"nothing that is open has the id {wanted.text}; `queue` lists what is")
    return found


def _kinds(given: object) -> tuple[QueueKind, ...]:
    named = given if isinstance(given, list | tuple) else [given]
    wanted = KINDS if given is None else {check_choice(it, "kind", KINDS) for it in named}
    if not wanted:
        raise InputError(f"kind is empty; leave it out, or use any of: {', '.join(KINDS)}")
    return tuple(kind for kind in KINDS if kind in wanted)


def _reliance(reader: Reader, items: Sequence[OpenItem]) -> dict[str, tuple[int, int]]:
    """By id, how many actions and how many receipts relied on each item."""
    shown = {each for item in items for each in item.basis}
    claims = [each for each in shown if isinstance(each, int)]
    reliances = Reliances(reader.prefix, claims, (it for it in shown if isinstance(it, str)))
    return {item.id: reliances.on(item.basis) for item in items}


def _shown(
    reader: Reader, item: OpenItem, relied: tuple[int, int], opened: Written, notes: Notes
) -> QueueItem:
    own = notes.on(item)
    fields: dict[str, Any] = dict.fromkeys(("subject", "subject_id", "predicate", "lapsed"))
    fields |= item.particulars(reader)
    inner = fields.get("conflict") or fields.get("duplicate")
    return QueueItem(
        **fields,
        id=item.id,
        kind=item.kind,
        sources=item.source_count,
        actions=relied[0],
        receipts=relied[1],
        opened_at=format_instant(opened.recorded_at),
        assignee=assignee_in(own),
        notes=own,
        imported=opened.imported or bool(inner and inner.imported),
    )

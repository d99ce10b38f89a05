"""Items of the queue as a CSV sheet, which a person fills in and `decide_many` reads back."""

import csv
import io
from collections.abc import Iterator, Sequence

from claimledger.results.cells import cell
from claimledger.results.queue_items import QueueItem, QueueKind, QueueNote, QueueSide
from claimledger.results.wording import choice, extent, lapse, minute, named, some

# The columns that are read back, beside `id`.
TO_FILL = ("winner", "reason", "note", "assign")
# What `winner` may say of an item that is no conflict.
WORDS: dict[QueueKind, tuple[str, ...]] = {
    "approval": ("approve", "reject"),
    "discrepancy": ("dismiss",),
    "unread": ("dismiss",),
    "duplicate": ("link", "distinguish"),
}
_FIRST = ("id", "kind", "subject", "predicate", *TO_FILL, "choices", "preferred")
# The last is never empty, so a row that a stray comma has lengthened is noticed.
_LAST = (
    "detail",
    "lapsed",
    "assigned so far",
    "notes so far",
    "sources",
    "receipts",
    "actions",
    "opened_at",
    "position",
)
# Any further sides share the last of these columns.
_MOST_SIDES = 26
_SOURCES_NAMED = 4


def sheet_of(items: Sequence[QueueItem], position: int) -> str:
    """Every field is quoted, so that none can be split at a semicolon into a formula.

    It starts with a byte-order mark if it needs one, without which Excel would not read UTF-8.
    """
    widest = max((item.sides for item in items), key=len, default=())[:_MOST_SIDES]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow([*_FIRST, *(f"side {side.letter}" for side in widest), *_LAST])
    # With a word in front, no spreadsheet formats it as a number.
    written_at = f"position {position}"
    writer.writerows(map(cell, (*_row(item, len(widest)), written_at)) for item in items)
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()


def _row(item: QueueItem, width: int) -> Iterator[object]:
    # With a word in front, no spreadsheet takes an id for a number or a time.
    yield item.id if item.kind in ("approval", "duplicate") else f"{item.kind}-{item.id}"
    yield from (item.kind, item.subject and named(item.subject, item.subject_id), item.predicate)
    yield from [""] * len(TO_FILL)
    yield " or ".join(WORDS.get(item.kind, ())) or f"A to {item.sides[-1].letter}"
    yield next((side.letter for side in item.sides if side.preferred), "")
    sides = [_side(side) for side in item.sides[:width]]
    sides[-1] += "".join(f" | {side.letter}: {_side(side)}" for side in item.sides[width:])
    yield from sides + [""] * (width - len(sides))
    yield _detail(item)
    lapsed = item.conflict and item.conflict.lapsed
    yield lapsed and f"ruling {lapsed.entry}, for {choice(lapsed)}: {lapse(lapsed)}"
    yield item.assignee
    yield remarks(item.notes)
    yield from (item.sources, item.receipts, item.actions, minute(item.opened_at))


def remarks(notes: Sequence[QueueNote]) -> str:
    return " | ".join(f"{note.actor}: {note.text}" for note in notes if note.text)


def is_written(heading: str) -> bool:
    """Whether a sheet is written with a column of this name."""
    return heading in _FIRST + _LAST or heading.startswith("side ")


def _side(side: QueueSide) -> str:
    """The brackets also keep a spreadsheet from turning "1/2" into a date."""
    return f"{side.value} [{some(list(side.sources), _SOURCES_NAMED)}]"


def _detail(item: QueueItem) -> str:
    if item.ruling:
        return f"{item.summary}: {item.ruling.reason}"
    if conflict := item.conflict:
        lead = f"{conflict.values[0].value} has several holders, " * (conflict.kind == "unique")
        return lead + extent(conflict)
    if item.discrepancy:
        return " | ".join(f"“{side.citation.quote}”" for side in item.discrepancy.sides)
    if item.unread:
        return f"{item.unread.citation.source} {item.unread.reason}: {item.summary}"
    return item.duplicate.reason if item.duplicate else ""

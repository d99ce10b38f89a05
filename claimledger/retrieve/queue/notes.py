"""Tells which of the logged notes are on which item."""

from collections import defaultdict
from collections.abc import Sequence

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.notes import CONFLICT, UNIQUE
from claimledger.ledger.read.notes import LoggedNote, read_notes
from claimledger.model.checks import check_text
from claimledger.results.queue import QueueNote
from claimledger.retrieve.queue.conflicts import ConflictItem
from claimledger.retrieve.queue.items import OpenItem

_LONGEST_NAME = 200


class Notes:
    """A prefix's notes. One on a conflict is found by its claims, and any other by its id."""

    def __init__(self, prefix: Prefix) -> None:
        self._filed: dict[int | str, list[LoggedNote]] = defaultdict(list)
        for note in read_notes(prefix):
            body = note.body
            for key in body.about if body.item in (CONFLICT, UNIQUE) else [body.item]:
                self._filed[key].append(note)

    def on(self, item: OpenItem) -> tuple[QueueNote, ...]:
        """The item's remarks and assignments, oldest first."""
        if not (self._filed and isinstance(item, ConflictItem)):
            return tuple(note.record for note in self._filed.get(item.id, ()))
        near = {it.record.entry: it for claim in item.ancestry for it in self._filed.get(claim, ())}
        return tuple(near[n].record for n in sorted(near) if item.continues(near[n].body))


def read_assignee(given: object) -> str:
    """A name as a caller gives it, or "" for nobody."""
    name = "" if given == "" else check_text(given, "the assignee", limit=_LONGEST_NAME).strip()
    return "" if name.casefold() == "nobody" else name


def assignee_in(notes: Sequence[QueueNote]) -> str | None:
    """To whom the last assignment among these notes gave the item, if to anyone."""
    return next((it.assignee for it in reversed(notes) if it.assignee is not None), None) or None

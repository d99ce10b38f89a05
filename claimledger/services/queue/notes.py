"""Logs remarks on the queue's items, and who is to work on them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.errors import InputError
from claimledger.ledger.store import Store
from claimledger.ledger.write.appender import Appender
from claimledger.model.checks import check_text
from claimledger.results import Conflict, Discrepancy, Unread, Write
from claimledger.results.queue import QueueItem, QueueNote
from claimledger.retrieve.queue import listing
from claimledger.retrieve.queue.items import OpenItem, read_id
from claimledger.retrieve.queue.notes import Notes, assignee_in, read_assignee

_LONGEST_NOTE = 10_000


class Annotation(NamedTuple):
    """A remark, a new assignee, or both. An empty `assignee` means nobody."""

    text: str | None
    assignee: str | None

    @classmethod
    def checked(cls, text: object, assign: object) -> "Annotation":
        remark = None if text is None else check_text(text, "the note", limit=_LONGEST_NOTE)
        return cls(remark, None if assign is None else read_assignee(assign))

    def log(self, write: Appender, item: OpenItem, earlier: Sequence[QueueNote]) -> bool:
        """Append the remark, and the assignment unless it is in force. Returns whether it did any.

        Each is an entry of its own, so that erasing an assignee's name leaves the remark.
        """
        before = write.position
        if self.text is not None:
            write.append(item.blank_note, self.text)
        if self.assignee is not None and self.assignee != (assignee_in(earlier) or ""):
            write.append(replace(item.blank_note, assignee=self.assignee))
        return write.position > before


def note(store: Store, item: object, text: object, assign: object, recorded_at: object) -> Write:
    wanted = read_id(
        item.id if isinstance(item, QueueItem | Conflict | Discrepancy | Unread) else item
    )
    if text is None and assign is None:
        raise InputError("there is nothing to note; give a text, or someone to assign it to")
    annotation = Annotation.checked(text, assign)
    if wanted.kind not in ("conflict", "approval"):
        with store.reader() as reader:  # so that a first, slow sweep does not hold up other writers
            listing.find(reader, wanted)
    with store.write(recorded_at) as write:
        found, notes = listing.find(store.reader_of(write.before), wanted), Notes(write.before)
        is_new = False
        # A conflict may have split since it was listed. Two approvals of one share their notes.
        for each in {it.blank_note: it for it in found}.values():
            earlier = notes.on(each)
            last = next((it for it in reversed(earlier) if it.text is not None), None)
            is_repeat = last and (last.actor, last.text) == (store.actor, annotation.text)
            wanted_here = annotation._replace(text=None) if is_repeat else annotation
            is_new |= wanted_here.log(write, each, earlier)
        return Write(write.finish().position, duplicate=not is_new)

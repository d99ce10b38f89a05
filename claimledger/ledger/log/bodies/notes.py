"""The body of a note on something in the queue.

This decides stored bytes: change it only as `model.formats` says.
"""

from claimledger.ledger.log.bodies.base import Shape
from claimledger.model.time import ALWAYS, FOREVER, Interval

# The `item` of a note on a conflict, and on one over a unique value. A conflict's id would not do:
# it changes, and is a hash of content.
CONFLICT, UNIQUE = "conflict", "unique conflict"


class NoteBody(Shape, frozen=True):
    """A remark on an item of the queue, which is its one part; or else the item's `assignee`.

    An empty `assignee` means nobody. `about` are the entries of the claims or sources that the item
    rested on. The note is seen only with them, and is erased with any of them. A note on a conflict
    has that conflict's interval.
    """

    item: str
    about: tuple[int, ...]
    assignee: str | None = None
    valid_from: int | None = None
    valid_to: int | None = None

    @property
    def interval(self) -> Interval:
        start, end = self.valid_from, self.valid_to
        return Interval(ALWAYS if start is None else start, FOREVER if end is None else end)

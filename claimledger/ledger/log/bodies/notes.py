"""The body of a note on something in the queue.

This decides stored bytes: change it only as `model.formats` says.
"""

from claimledger.ledger.log.bodies.base import Shape


class NoteBody(Shape, frozen=True):
    """A remark on an item of the queue, or who is to work on it. Its one part, if any, is the text.

    `about` are the entries of the claims or sources that the item rested on. The note is seen only
    with them, and is erased with any of them.
    """

    item: str
    about: tuple[int, ...]
    assignee: str | None = None

"""Keeps what is slow to find between reads, so that working the queue does not find it again."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar

from claimledger.ledger.log.positions import last_number
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.erased import erased_since, kinds_since
from claimledger.ledger.textindex import cache
from claimledger.model.time import Interval

_Found = TypeVar("_Found")
# The kinds of entry that add no claim, text or link, and take none away.
_INERT = frozenset({"receipt", "action", "note", "ruling", "dismissal", "feedback", "hold"})


class _Kept(NamedTuple):
    """What was found at `position`, when the log ended at `head`. It is true over `interval`."""

    asked: Hashable
    position: int
    head: int
    interval: Interval
    found: Any


def kept(
    reader: Reader,
    name: str,
    asked: Hashable,
    find: Callable[[], tuple[_Found, Interval]],
    inert: Iterable[str] = (),
) -> _Found:
    """What `find` gives, or gave for the same `asked` if only inert entries have come since.

    It also returns the valid times at which that holds. What it gives must never be altered.
    `inert` has any further kinds of entry that cannot change it.
    """
    prefix = reader.prefix
    shelf = cache.shelves(prefix).passing(prefix)
    head = last_number(prefix.connection, prefix.ledger_id)
    last: _Kept | None = shelf.get(name)
    if last and last.asked == asked and last.interval.holds(reader.viewpoint.valid_at):
        harmless = _INERT.union(inert)
        is_same = (
            last.position <= prefix.position and kinds_since(prefix, last.position) <= harmless
        )
        if is_same and not erased_since(prefix.at(head), last.head):
            found: _Found = last.found
            return found
    found, interval = find()
    shelf[name] = _Kept(asked, prefix.position, head, interval, found)
    return found

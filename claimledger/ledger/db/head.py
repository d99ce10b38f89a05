"""The end of the log, which each transaction reads first, and which spares it other queries."""

from collections.abc import Hashable, Iterable
from typing import Any

import msgspec

# An entry's number and leaf. The leaf is salted, so no other entry has it: not even one that takes
# the same number after a rollback, or in a restored copy. It is None for an entry of this write.
Landmark = tuple[int, bytes | None]
NO_ENTRY: Landmark = (0, b"")


class History:
    """One history of a ledger, for caches that go by entries' numbers alone.

    After a failover or a restore, other entries can have those numbers. So it lasts only while the
    log still has the entry that was last `seen`.
    """

    def __init__(self) -> None:
        self.seen = NO_ENTRY
        # What `textindex.cache` keeps.
        self.shelves: Any = None
        # The last head that `positions.shared_head` read, and what was `seen` at the time.
        self.shared: tuple[Head, Landmark] | None = None


class Head(msgspec.Struct):
    """A ledger's last entry, as one transaction sees it. Its own writes move it on.

    It is of the whole log, so it may spare a restricted read a query, but never shape its result.
    """

    number: int
    version: int
    recorded_at: int
    imported_at: int | None
    # Every entry from this one on is known to have that `version`.
    version_since: int
    # The last entry of each kind but sources, claims, receipts and actions.
    last: dict[str, Landmark]
    # How far the server's clock is ahead of `time.monotonic`, in microseconds. SQLite has none.
    clock_lead: int | None
    # Where `kept` keeps the ledger's values. None if this write erases, or adopts a new format.
    kept: dict[Hashable, Any] | None
    history: History
    # The last entry as it was read, before any write of this transaction.
    tip: Landmark
    # The last definition in each section that a restricted prefix with this head reads.
    defined: dict[int, Landmark] = {}
    # Whether it still says all that reading it again would.
    is_settled: bool = True

    def extend(self, kinds: Iterable[str], version: int, times: tuple[int, int | None]) -> None:
        """Move on past new entries of these kinds, which were recorded and imported at `times`."""
        if version != self.version:
            self.version, self.version_since = version, self.number + 1
            self.kept, self.is_settled = None, False
        self.recorded_at, self.imported_at = times
        for kind in kinds:
            self.number += 1
            if kind in self.last:
                self.last[kind], self.is_settled = (self.number, None), False
            if kind == "erasure":
                self.kept = None

"""The index's passages in memory, as arrays: those of one section, and of several in log order.

Tombstones are left out, so an ordinal here is not always the stored one. Searches share these, so
none is ever changed.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.schema import blocks
from claimledger.ledger.textindex import BLOCK
from claimledger.ledger.textindex.blocks import analyses, damaged
from claimledger.ledger.textindex.features import (
    BLANK,
    COLUMNS,
    FIRST,
    SPOKEN,
    UNTHREADED,
    Analysis,
)
from claimledger.ledger.textindex.segments import Postings, merged, paged

Numbers = NDArray[np.int64]

_BLOCKS = (
    select(blocks.c.data)
    .where(ours(blocks), blocks.c.first >= bindparam("least", type_=BigInteger))
    .order_by(blocks.c.first)
)


class Passages:
    """Some passages in the order of the log. `columns` has an array for each of `COLUMNS`."""

    def __init__(self, columns: dict[str, Numbers]) -> None:
        self.columns = columns
        self.count = len(columns["source"])
        self.flags: NDArray[np.uint8] = columns["flags"].astype(np.uint8)
        self.blanks = np.flatnonzero(columns["frame"] == BLANK)
        self.threads, is_unthreaded = columns["thread"], self.flags & UNTHREADED > 0
        if is_unthreaded.any():
            self.threads = np.where(is_unthreaded, 0, self.threads)

    def ordinals_of(self, source: int) -> range:
        return range(*np.searchsorted(self.columns["source"], [source, source + 1]).tolist())

    def section_at(self, ordinal: int) -> int:
        """The place of a passage's section among those that these passages are from."""
        return 0

    @cached_property
    def topics(self) -> tuple[Numbers, Numbers]:
        """Two parallel arrays: the passages' topic terms, sorted, and each one's ordinal."""
        having = np.flatnonzero(self.columns["topic"])
        order = having[np.argsort(self.columns["topic"][having], kind="stable")]
        return self.columns["topic"][order], order

    @cached_property
    def strands(self) -> Numbers:
        """For each passage, the ordinal of the first passage in its strand.

        A strand is a thread or, for a passage with no thread, its source. All of a scope's turns
        that have a speaker and no thread are one strand.
        """
        thread, is_spoken = self.columns["thread"], self.columns["flags"] & SPOKEN > 0
        keys = np.where((thread != 0) | is_spoken, thread, self.columns["source"])
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return firsts[places]

    @cached_property
    def firsts(self) -> Numbers:
        """For each passage, the ordinal of the first passage of its source."""
        return np.maximum.accumulate(np.arange(self.count) * (self.flags & FIRST > 0))

    @cached_property
    def neighbours(self) -> tuple[Numbers, Numbers]:
        """Two arrays, `before` and `after`, that link each source to its neighbours in its strand.

        At the ordinal of a source's first passage, they hold the first passage of the previous and
        of the next source. They hold -1 where there is none, and at every other passage.
        """
        firsts = np.flatnonzero(self.flags & FIRST)
        order = firsts[np.argsort(self.strands[firsts], kind="stable")]
        joined = np.flatnonzero(self.strands[order[1:]] == self.strands[order[:-1]])
        before, after = np.full(self.count, -1), np.full(self.count, -1)
        before[order[joined + 1]], after[order[joined]] = order[joined], order[joined + 1]
        return before, after


class SectionPassages(Passages):
    """Every passage of one section, and the postings of those that are not yet in a block.

    `total` and `packed` count stored ordinals. `kept` lists those that are not tombstones, and is
    None if none is. It reuses what it can of an `earlier` one.
    """

    def __init__(self, prefix: Prefix, total: int, earlier: "SectionPassages | None") -> None:
        self.total = total
        self.packed = total - total % BLOCK
        rows = np.empty(0, COLUMNS)
        self.tail: list[Analysis] = []
        if earlier and earlier.total < total:
            rows = earlier.rows[: earlier.packed]
            self.tail = list(earlier.tail) if earlier.packed == self.packed else []
        is_read = len(rows) < self.packed
        stored = b"".join(prefix.run(_BLOCKS, least=len(rows)).scalars()) if is_read else b""
        if len(stored) != (self.packed - len(rows)) * COLUMNS.itemsize:
            raise damaged()
        if self.packed + len(self.tail) < total:
            self.tail += analyses(prefix, self.packed + len(self.tail), total)
        unpacked = np.array([each.row for each in self.tail], COLUMNS)
        self.rows: NDArray[Any] = np.frombuffer(
            b"".join((rows.tobytes(), stored, unpacked.tobytes())), COLUMNS
        )
        self.kept = None if self.rows["size"].all() else np.flatnonzero(self.rows["size"])
        rows = self.rows if self.kept is None else self.rows[self.kept]
        super().__init__({name: rows[name].astype(np.int64) for name in COLUMNS.names or ()})
        [self.tail_page] = paged(merged([(0, Postings.of([each.terms for each in self.tail]))]), 1)

    def renumbered(self, stored: Numbers) -> Numbers:
        """The ordinals here of the passages with these stored ordinals."""
        return stored if self.kept is None else self._ordinals[stored]

    @cached_property
    def _ordinals(self) -> Numbers:
        return np.cumsum(self.rows["size"] > 0) - 1


class MergedPassages(Passages):
    """The passages of several `sections`. `places` has, for each, its passages' ordinals here.

    No strand crosses sections, so what each has worked out for itself is only renumbered.
    """

    def __init__(self, sections: Sequence[SectionPassages]) -> None:
        self.sections = tuple(sections)
        self._order = np.argsort(self._joined("source"), kind="stable")
        super().__init__({name: self._joined(name)[self._order] for name in COLUMNS.names or ()})
        places = np.empty(self.count, np.int64)
        places[self._order] = np.arange(self.count)
        self._ends = np.cumsum([each.count for each in sections])
        self.places = np.split(places, self._ends[:-1])

    def section_at(self, ordinal: int) -> int:
        return int(self._ends.searchsorted(self._order[ordinal], "right"))

    def _joined(self, column: str) -> Numbers:
        return np.concatenate([each.columns[column] for each in self.sections])

    @cached_property
    def topics(self) -> tuple[Numbers, Numbers]:
        pairs = zip(self.places, self.sections, strict=True)
        having = np.concatenate([places[each.topics[1]] for places, each in pairs])
        order = having[np.argsort(self.columns["topic"][having], kind="stable")]
        return self.columns["topic"][order], order

    @cached_property
    def strands(self) -> Numbers:
        pairs = zip(self.places, self.sections, strict=True)
        return np.concatenate([places[each.strands] for places, each in pairs])[self._order]

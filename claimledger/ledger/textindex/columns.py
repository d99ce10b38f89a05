"""The index's passages in memory, as arrays: those of one section, and of several in log order.

Tombstones are left out, so an ordinal here is not always the stored one. Searches share these, so
none is ever changed.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.schema import blocks
from claimledger.ledger.textindex.blocks import analyses_of, damaged, zone_at
from claimledger.ledger.textindex.features import (
    BLANK,
    COLUMNS,
    FIRST,
    SPOKEN,
    UNTHREADED,
    Analysis,
)
from claimledger.ledger.textindex.lookups import bodies_of
from claimledger.ledger.textindex.memo import Memo
from claimledger.ledger.textindex.tails import Tail

Numbers = NDArray[np.int64]

# A `segments.POSTING`.
_POSTING = Struct("<HB")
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

    def __init__(
        self, memo: Memo, prefix: Prefix, tail: Tail, earlier: "SectionPassages | None"
    ) -> None:
        self.total, self.packed = tail.total, tail.packed
        rows = np.empty(0, COLUMNS)
        # By term, the postings of the passages after the last block, as a page would have them.
        self.tail: dict[int, bytes] = {}
        if earlier and earlier.total < self.total:
            is_same_block = earlier.packed == self.packed
            rows = earlier.rows if is_same_block else earlier.rows[: earlier.packed]
            self.tail = dict(earlier.tail) if is_same_block else {}
        is_read = len(rows) < self.packed
        stored = b"".join(prefix.run(_BLOCKS, least=len(rows)).scalars()) if is_read else b""
        if len(stored) != max(self.packed - len(rows), 0) * COLUMNS.itemsize:
            raise damaged()
        first = max(len(rows), self.packed)
        fresh = list(_analyses(memo, tail, first))
        for ordinal, analysis in enumerate(fresh, first - self.packed):
            for term, count in analysis.terms.items():
                posting = _POSTING.pack(ordinal, min(count, 255))
                self.tail[term] = self.tail.get(term, b"") + posting
        unpacked = np.array([each.row for each in fresh], COLUMNS)
        self.rows: NDArray[Any] = np.frombuffer(
            b"".join((rows.tobytes(), stored, unpacked.tobytes())), COLUMNS
        )
        self.kept = None if self.rows["size"].all() else np.flatnonzero(self.rows["size"])
        rows = self.rows if self.kept is None else self.rows[self.kept]
        super().__init__({name: rows[name].astype(np.int64) for name in COLUMNS.names or ()})

    def renumbered(self, stored: Numbers) -> Numbers:
        """The ordinals here of the passages with these stored ordinals."""
        return stored if self.kept is None else self._ordinals[stored]

    @cached_property
    def _ordinals(self) -> Numbers:
        return np.cumsum(self.rows["size"] > 0) - 1


def _analyses(memo: Memo, tail: Tail, first: int) -> Iterator[Analysis]:
    """The analysis of each passage of a section's tail, from the ordinal `first` on."""
    if wanted := [it for it in tail.unpacked if it.end > first]:
        bodies = bodies_of(memo, [it.entry for it in wanted])
        zone = zone_at(memo.prefix.at(wanted[-1].entry))
        for it in wanted:
            places = range(max(first - it.first, 0), it.end - it.first)
            yield from analyses_of(it.entry, bodies.get(it.entry), zone, places)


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

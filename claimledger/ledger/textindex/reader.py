"""Reads the search index as it was at one position."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, bindparam, select

from claimledger.errors import StorageError
from claimledger.ledger.db.prefix import AMONG, Prefix, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import blocks, postings
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.sources import retracted_sources
from claimledger.ledger.textindex import BLOCK, cache
from claimledger.ledger.textindex.blocks import analyses
from claimledger.ledger.textindex.features import COLUMNS, FIRST, SPOKEN, Analysis
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.segments import (
    POSTING,
    Postings,
    find,
    merged,
    paged,
    segments_of,
)
from claimledger.ledger.textindex.writer import count_passages

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_BLOCKS = (
    select(blocks.c.data)
    .where(ours(blocks), blocks.c.first >= bindparam("least", type_=BigInteger))
    .order_by(blocks.c.first)
)
_PAGES = Prepared(
    select(postings.c.page, postings.c.data).where(ours(postings), postings.c.page.in_(AMONG))
)


class Hits(NamedTuple):
    """The live passages that have a term, in order, and how often each has it."""

    ordinals: Numbers
    counts: Numbers


class Holders(NamedTuple):
    """Parallel arrays that pair terms with the live passages that contain them.

    The term at index `places[i]` of the caller's list is in passage `ordinals[i]`.
    """

    places: Numbers
    ordinals: Numbers


class _AllPassages:
    """The columns of every passage in the log, and the postings of those not yet in a block.

    Searches share it, so it is never changed. It reuses what it can of an `earlier` one.
    """

    def __init__(self, prefix: Prefix, total: int, earlier: "_AllPassages | None") -> None:
        self.total = total
        self.packed = total - total % BLOCK
        rows = np.empty(0, COLUMNS)
        self.tail: list[Analysis] = []
        if earlier and earlier.total < total:
            rows = earlier.rows[: earlier.packed]
            self.tail = list(earlier.tail) if earlier.packed == self.packed else []
        stored = b"".join(prefix.run(_BLOCKS, least=len(rows)).scalars())
        if len(stored) != (self.packed - len(rows)) * COLUMNS.itemsize:
            raise _damaged()
        if self.packed + len(self.tail) < total:
            self.tail += analyses(prefix, self.packed + len(self.tail), total)
        unpacked = np.array([each.row for each in self.tail], COLUMNS)
        self.rows: NDArray[Any] = np.frombuffer(
            b"".join((rows.tobytes(), stored, unpacked.tobytes())), COLUMNS
        )
        self.columns = {name: self.rows[name].astype(np.int64) for name in COLUMNS.names or ()}
        self.flags: NDArray[np.uint8] = self.rows["flags"].copy()
        [self.tail_page] = paged(merged([(0, Postings.of([each.terms for each in self.tail]))]), 1)

    @cached_property
    def topics(self) -> tuple[Numbers, Numbers]:
        """Two parallel arrays: the passages' topic terms, sorted, and each one's passage
        ordinal.
        """
        having = np.flatnonzero(self.columns["topic"])
        order = having[np.argsort(self.columns["topic"][having], kind="stable")]
        return self.columns["topic"][order], order

    @cached_property
    def strands(self) -> Numbers:
        """For each passage, the ordinal of the first passage in its strand.

        A strand is a thread or, for a passage with no thread, its source. All the turns that have a
        speaker and no thread are one strand.
        """
        thread, is_spoken = self.columns["thread"], self.columns["flags"] & SPOKEN > 0
        keys = np.where((thread != 0) | is_spoken, thread, self.columns["source"])
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return firsts[places]

    @cached_property
    def firsts(self) -> Numbers:
        """For each passage, the ordinal of the first passage of its source."""
        is_first = self.columns["flags"] & FIRST > 0
        return np.maximum.accumulate(np.arange(self.total) * is_first)

    @cached_property
    def neighbours(self) -> tuple[Numbers, Numbers]:
        """Two arrays, `before` and `after`, that link each source to its neighbours in its strand.

        At the ordinal of a source's first passage, they hold the first passage of the previous and
        of the next source. They hold -1 where there is none, and at every other passage.
        """
        firsts = np.flatnonzero(self.columns["flags"] & FIRST)
        order = firsts[np.argsort(self.strands[firsts], kind="stable")]
        joined = np.flatnonzero(self.strands[order[1:]] == self.strands[order[:-1]])
        before, after = np.full(self.total, -1), np.full(self.total, -1)
        before[order[joined + 1]], after[order[joined]] = order[joined], order[joined + 1]
        return before, after


class Index:
    """The search index at one position, for one search.

    Arrays here have a value for each passage up to the position, `live` or retracted.
    """

    def __init__(self, prefix: Prefix) -> None:
        self.prefix = prefix
        self.shelf = cache.shelf(prefix)
        total, whole = count_passages(prefix), self.shelf.get("passages")
        if whole is None or whole.total != total:
            whole = self.shelf["passages"] = _AllPassages(prefix, total, whole)
        self._whole: _AllPassages = whole
        self.size = int(np.searchsorted(whole.columns["source"], prefix.position, "right"))
        self.source, self.start, self.length, self.time, self.thread, self.topic, self.frame = (
            self._whole.columns[name][: self.size]
            for name in ("source", "start", "length", "time", "thread", "topic", "frame")
        )
        self.characters = whole.columns["size"][: self.size]
        self.live = ~self.of_sources(retracted_sources(prefix))
        self.passages = int(np.count_nonzero(self.live))
        self._segments = [each for each in segments_of(total) if each.first < self.size]
        self._firsts = np.array([*(each.first for each in self._segments), whole.packed])
        self._pieces: dict[int, Sequence[bytes]] = {}
        self._bodies: dict[int, SourceBody] = {}

    @property
    def strands(self) -> Numbers:
        """For each passage, the ordinal of the first in its strand: see `_AllPassages.strands`."""
        return self._whole.strands[: self.size]

    @property
    def firsts(self) -> Numbers:
        """For each passage, the ordinal of the first passage of its source."""
        return self._whole.firsts[: self.size]

    def flagged(self, flag: int, ordinals: Numbers | None = None) -> Mask:
        """Whether each passage, or each of `ordinals`, has `flag`, such as `features.SPOKEN`."""
        flags = self._whole.flags
        return (flags[: self.size] if ordinals is None else flags[ordinals]) & flag > 0

    def of_sources(self, numbers: Collection[int]) -> Mask:
        """Whether each passage is from one of the sources at these entries."""
        if not numbers:
            return np.zeros(self.size, np.bool_)
        return np.isin(self.source, np.fromiter(numbers, np.int64))

    def ordinals_of(self, source: int) -> range:
        return range(*np.searchsorted(self.source, [source, source + 1]).tolist())

    def span(self, ordinal: int) -> tuple[int, int]:
        start = int(self.start[ordinal])
        return start, start + int(self.characters[ordinal])

    def bodies(self, sources: Iterable[int]) -> dict[int, SourceBody]:
        wanted = set(sources)
        self._bodies |= read_bodies(self.prefix, sorted(wanted - self._bodies.keys()))
        return {number: self._bodies[number] for number in wanted}

    def texts(self, ordinals: Iterable[int]) -> list[str]:
        places = [(int(self.source[each]), slice(*self.span(each))) for each in ordinals]
        bodies = self.bodies(source for source, _ in places)
        return [(bodies[source].text or "")[span] for source, span in places]

    def beside(self, ordinals: Numbers, *, after: bool) -> Numbers:
        """Map each source's first passage to the first passage of the previous source in its
        strand.

        With `after`, it is the next source instead. The result is -1 where there is none, and for
        an ordinal of -1.
        """
        found = np.where(ordinals < 0, -1, self._whole.neighbours[after][ordinals])
        return np.where(found < self.size, found, -1)

    def about(self, topics: Numbers) -> Iterable[tuple[int, Numbers]]:
        """Yield (index in `topics`, passage ordinals) for each topic that live passages are
        about.
        """
        known, having = self._whole.topics
        if not len(known):
            return
        lows = np.searchsorted(known, topics)
        for place in np.flatnonzero(known[np.minimum(lows, len(known) - 1)] == topics).tolist():
            found = having[lows[place] : np.searchsorted(known, topics[place], "right")]
            found = found[found < self.size]
            if len(found := found[self.live[found]]):
                yield place, found

    def hits(self, terms: Collection[int]) -> dict[int, Hits]:
        """The live passages that have each term. It takes one query, so ask for many at once."""
        self.fetch(terms)
        return {term: self._unpacked(self._pieces[term]) for term in terms}

    def holders(self, terms: Sequence[int]) -> Holders:
        """As `hits`, in one pass: for each posting, its term's place in `terms` and its passage."""
        self.fetch(terms)
        pieces = [piece for term in terms for piece in self._pieces[term]]
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces)) // POSTING.itemsize
        ordinals = np.tile(self._firsts, len(terms)).repeat(sizes)
        ordinals += np.frombuffer(b"".join(pieces), POSTING)["ordinal"]
        places = np.arange(len(terms)).repeat(sizes.reshape(-1, len(self._firsts)).sum(axis=1))
        is_kept = (ordinals < self.size) & self.live.take(ordinals, mode="clip")
        return Holders(places[is_kept], ordinals[is_kept])

    def fetch(self, terms: Collection[int]) -> None:
        """Read the postings of these terms ahead, in one query, for later calls."""
        fresh = [term for term in terms if term not in self._pieces]
        if not fresh:
            return
        numbers = [list(map(segment.page_of, fresh)) for segment in self._segments]
        wanted = set().union(*numbers)
        pages: dict[int, bytes] = dict(self.prefix.fetch_among(_PAGES, sorted(wanted)))
        if len(pages) != len(wanted):
            raise _damaged()
        pieces = [map(find, map(pages.__getitem__, each), fresh) for each in numbers]
        pieces.append(map(find, repeat(self._whole.tail_page), fresh))
        self._pieces.update(zip(fresh, zip(*pieces, strict=True), strict=True))

    def _unpacked(self, pieces: Sequence[bytes]) -> Hits:
        if not any(pieces):
            return NO_HITS
        found = np.frombuffer(b"".join(pieces), POSTING)
        sizes = [len(piece) // POSTING.itemsize for piece in pieces]
        ordinals = self._firsts.repeat(sizes) + found["ordinal"]
        known = ordinals.searchsorted(self.size)
        hits = Hits(ordinals[:known], found["count"][:known].astype(np.int64))
        if self.passages == self.size:
            return hits
        is_live = self.live[hits.ordinals]
        return Hits(hits.ordinals[is_live], hits.counts[is_live])


NO_HITS = Hits(np.empty(0, np.int64), np.empty(0, np.int64))


def _damaged() -> StorageError:
    return StorageError("the search index does not match the log; run `verify`, then `rebuild`")

"""Reads the search index as it was at one position."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.sources import retracted_sources
from claimledger.ledger.textindex import cache
from claimledger.ledger.textindex.blocks import read_pages
from claimledger.ledger.textindex.columns import MergedPassages, Passages, SectionPassages
from claimledger.ledger.textindex.lookups import bodies_of
from claimledger.ledger.textindex.memo import SOURCES, Memo
from claimledger.ledger.textindex.segments import POSTING, find, segments_of, terms_in
from claimledger.ledger.textindex.tails import Tail, tails
from claimledger.ledger.textindex.writer import sections_of

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Sources with so many parts are kept in memory, up to so much text for each section.
_MANY_PARTS, _MOST_CHARACTERS = 8, 8_000_000
# So many bytes of a section's pages are kept too.
_MOST_BYTES = 4_000_000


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


class _LongBodies:
    """The bodies of long sources, kept between searches since each part of one is a row to read."""

    def __init__(self) -> None:
        self._bodies: dict[int, SourceBody] = {}
        self._characters = 0

    def among(self, entries: Iterable[int]) -> dict[int, SourceBody]:
        kept = self._bodies
        return {entry: kept[entry] for entry in entries if entry in kept}

    def keep(self, entry: int, body: SourceBody) -> None:
        if self._characters > _MOST_CHARACTERS:
            self._bodies, self._characters = {}, 0
        self._bodies[entry] = body
        self._characters += len(body.text or "")


class _Pages:
    """The pages of postings that were last read. A merge rewrites one, but in a longer segment."""

    def __init__(self) -> None:
        self._pages: dict[tuple[int, int], bytes] = {}
        self._bytes = 0

    def read(self, prefix: Prefix, sizes: dict[int, int]) -> dict[int, bytes]:
        """By number, these pages, which are given with the sizes of their segments."""
        kept = self._pages
        found = {key[0]: kept[key] for key in sizes.items() if key in kept}
        if len(found) < len(sizes):
            if self._bytes > _MOST_BYTES:
                self._pages, self._bytes = {}, 0
            for number, page in read_pages(prefix, sizes.keys() - found.keys()).items():
                found[number] = self._pages[number, sizes[number]] = page
                self._bytes += len(page)
        return found


class Section:
    """One section of the index, for one search. Its ordinals come out as those of the `Index`."""

    def __init__(self, memo: Memo, prefix: Prefix, tail: Tail) -> None:
        self.prefix, total = prefix, tail.total
        self.shelf = memo.shelves.of(prefix)
        kept: SectionPassages | None = self.shelf.get("passages")
        if kept is None or kept.total != total:
            kept = self.shelf["passages"] = SectionPassages(memo, prefix, tail, kept)
        self.passages = kept
        self.bodies: _LongBodies = self.shelf.setdefault("bodies", _LongBodies())
        self._pages: _Pages = self.shelf.setdefault("pages", _Pages())
        # The ordinal in the index of each of `passages`, unless it is the only section.
        self.places: Numbers | None = None
        sources = kept.rows["source"]
        self._segments = [it for it in segments_of(total) if sources[it.first] <= prefix.position]
        self._firsts = np.array([*(each.first for each in self._segments), kept.packed])
        self._pieces: dict[int, Sequence[bytes]] = {}

    def placed(self, ordinals: Numbers) -> Numbers:
        """The ordinals in the index of these of `passages`."""
        return ordinals if self.places is None else self.places[ordinals]

    def fetch(self, terms: Collection[int]) -> None:
        fresh = [term for term in terms if term not in self._pieces]
        if not fresh:
            return
        numbers = [list(map(segment.page_of, fresh)) for segment in self._segments]
        pairs = zip(self._segments, numbers, strict=True)
        sizes = {number: segment.size for segment, each in pairs for number in each}
        pages = self._pages.read(self.prefix, sizes)
        pieces = [list(map(find, map(pages.__getitem__, each), fresh)) for each in numbers]
        pieces.append([self.passages.tail.get(term, b"") for term in fresh])
        self._pieces.update(zip(fresh, zip(*pieces, strict=True), strict=True))

    def filed(self, terms: Collection[int]) -> set[int]:
        """Those of these terms that any passage is filed under."""
        wanted = np.fromiter(terms, np.uint64)
        sizes = {page: it.size for it in self._segments for page in it.pages_of(wanted)}
        held = terms_in(self._pages.read(self.prefix, sizes).values())
        return {*wanted[is_among(wanted, held)].tolist(), *filter(self.passages.tail.get, terms)}

    def hits(self, term: int) -> Hits | None:
        """The passages that have a fetched term, retracted and later ones too."""
        pieces = self._pieces[term]
        if not any(pieces):
            return None
        found = np.frombuffer(b"".join(pieces), POSTING)
        sizes = [len(piece) // POSTING.itemsize for piece in pieces]
        ordinals = self.passages.renumbered(self._firsts.repeat(sizes) + found["ordinal"])
        return Hits(self.placed(ordinals), found["count"].astype(np.int64))

    def holders(self, terms: Sequence[int]) -> Holders:
        """As `hits`, for several terms in one pass."""
        pieces = [piece for term in terms for piece in self._pieces[term]]
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces)) // POSTING.itemsize
        ordinals = np.tile(self._firsts, len(terms)).repeat(sizes)
        ordinals += np.frombuffer(b"".join(pieces), POSTING)["ordinal"]
        places = np.arange(len(terms)).repeat(sizes.reshape(-1, len(self._firsts)).sum(axis=1))
        return Holders(places, self.placed(self.passages.renumbered(ordinals)))


class Index:
    """The search index at one position, for one search.

    Arrays here have a value for each passage up to the position, `live` or retracted. They are in
    the order of the log, whichever of the prefix's `sections` has each.
    """

    def __init__(self, prefix: Prefix) -> None:
        self.prefix, self.memo = prefix, Memo(prefix)
        self.shelf = self.memo.shelves.of(prefix)
        ends = list(zip(sections_of(prefix), tails(self.memo), strict=True))
        filled = [(each, tail) for each, tail in ends if tail.total] or ends[:1]
        self.sections = [Section(self.memo, each, tail) for each, tail in filled]
        self._whole = whole = _merged(self.sections, self.memo.shelves.passing(prefix))
        self.size = int(np.searchsorted(whole.columns["source"], prefix.position, "right"))
        self.source, self.start, self.length, self.time, self.topic, self.frame = (
            self._whole.columns[name][: self.size]
            for name in ("source", "start", "length", "time", "topic", "frame")
        )
        self.thread = whole.threads[: self.size]
        self.characters = whole.columns["size"][: self.size]
        self.live = ~self.of_sources(self.memo.one(_retracted, size=len))
        self.live[whole.blanks[whole.blanks < self.size]] = False
        self.passages = int(np.count_nonzero(self.live))
        self._bodies: dict[int, SourceBody] = {}

    @property
    def has_topics(self) -> bool:
        return len(self._whole.topics[0]) > 0

    @property
    def strands(self) -> Numbers:
        """For each passage, the ordinal of the first in its strand: see `Passages.strands`."""
        return self._whole.strands[: self.size]

    @property
    def firsts(self) -> Numbers:
        """For each passage, the ordinal of the first passage of its source."""
        return self._whole.firsts[: self.size]

    def flagged(self, flag: int, ordinals: Numbers | None = None) -> Mask:
        """Whether each passage, or each of `ordinals`, has `flag`, such as `features.SPOKEN`."""
        flags = self._whole.flags
        return (flags[: self.size] if ordinals is None else flags[ordinals]) & flag > 0

    def of_sources(self, numbers: Collection[int] | Numbers) -> Mask:
        """Whether each passage is from one of the sources at these entries."""
        if not len(numbers):
            return np.zeros(self.size, np.bool_)
        is_array = isinstance(numbers, np.ndarray)
        return np.isin(self.source, np.asarray(numbers if is_array else list(numbers)))

    def in_section(self, number: int) -> Mask:
        """Whether each passage is in this one of the prefix's sections."""
        inside = np.zeros(self._whole.count, np.bool_)
        for section in self.sections:
            if section.prefix.sections == (number,):
                inside[section.placed(np.arange(section.passages.count))] = True
        return inside[: self.size]

    def section_of(self, ordinal: int) -> Section:
        return self.sections[self._whole.section_at(ordinal)]

    def ordinals_of(self, source: int) -> range:
        return range(self.source.searchsorted(source), self.source.searchsorted(source, "right"))

    def span(self, ordinal: int) -> tuple[int, int]:
        start: int = self.start.item(ordinal)
        return start, start + self.characters.item(ordinal)

    def bodies(self, sources: Iterable[int]) -> dict[int, SourceBody]:
        wanted = set(sources)
        for section in self.sections:
            self._bodies |= section.bodies.among(wanted)
        for entry, body in bodies_of(self.memo, wanted.difference(self._bodies)).items():
            self._bodies[entry] = body
            if len(body.passages) >= _MANY_PARTS and (ordinals := self.ordinals_of(entry)):
                self.section_of(ordinals.start).bodies.keep(entry, body)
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
            found = np.sort(found[found < self.size])
            if len(found := found[self.live[found]]):
                yield place, found

    def hits(self, terms: Collection[int]) -> dict[int, Hits]:
        """The live passages that have each term. It takes one query, so ask for many at once."""
        return self.memo.each(Index._read_hits, terms, _of_sources, _size_of, using=self)

    def filed(self, terms: Collection[int]) -> set[int]:
        """Those of many terms that may have `hits`. It is quicker than asking for those."""
        return set().union(*(section.filed(terms) for section in self.sections))

    def holders(self, terms: Sequence[int]) -> Holders:
        """As `hits`, in one pass: for each posting, its term's place in `terms` and its passage."""
        self.fetch(terms)
        (places, ordinals), *others = (each.holders(terms) for each in self.sections)
        if others:
            places, ordinals = map(np.concatenate, zip((places, ordinals), *others, strict=True))
            order = np.argsort(places * self._whole.count + ordinals, kind="stable")
            places, ordinals = places[order], ordinals[order]
        is_kept = ordinals < self.size
        if self.passages < self.size:
            is_kept &= self.live.take(ordinals, mode="clip")
        return Holders(places[is_kept], ordinals[is_kept])

    def fetch(self, terms: Collection[int]) -> None:
        """Read the postings of these terms ahead, in one query a section, for later calls."""
        for section in self.sections:
            section.fetch(terms)

    def _read_hits(self, terms: list[int]) -> dict[int, Hits]:
        self.fetch(terms)
        return {term: self._hits(term) for term in terms}

    def _hits(self, term: int) -> Hits:
        found = [hits for section in self.sections if (hits := section.hits(term))]
        if not found:
            return NO_HITS
        ordinals, counts = found[0]
        if len(found) > 1:
            ordinals, counts = map(np.concatenate, zip(*found, strict=True))
            order = np.argsort(ordinals, kind="stable")
            ordinals, counts = ordinals[order], counts[order]
        known = None if self.size == self._whole.count else ordinals.searchsorted(self.size)
        hits = Hits(ordinals[:known], counts[:known])
        if self.passages == self.size:
            return hits
        is_live = self.live[hits.ordinals]
        return Hits(hits.ordinals[is_live], hits.counts[is_live])


NO_HITS = Hits(np.empty(0, np.int64), np.empty(0, np.int64))


def is_among(values: NDArray[Any], wanted: NDArray[Any]) -> Mask:
    """As `np.isin`, which takes several times as long over a few hundred."""
    if not len(wanted):
        return np.zeros(len(values), np.bool_)
    wanted = np.sort(wanted)
    found: Mask = wanted.take(wanted.searchsorted(values), mode="clip") == values
    return found


def _of_sources(*_: object) -> list[str]:
    return [SOURCES]


def _size_of(hits: Hits) -> int:
    return len(hits.ordinals) // 64


def _retracted(memo: Memo) -> Numbers:
    return np.fromiter(retracted_sources(memo.prefix), np.int64)


def _merged(sections: Sequence[Section], shelf: cache.Shelf) -> Passages:
    """The passages of these sections in the order of the log. It gives each its `places`."""
    if len(sections) == 1:
        return sections[0].passages
    parts = tuple(each.passages for each in sections)
    kept: MergedPassages | None = shelf.get("merged")
    if kept is None or kept.sections != parts:
        kept = shelf["merged"] = MergedPassages(parts)
    for section, places in zip(sections, kept.places, strict=True):
        section.places = places
    return kept

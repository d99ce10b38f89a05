"""Packs postings (which passages have each term, and how often) into pages of bytes. No SQL here.

This decides stored bytes: see `vocabulary`.

A segment is a run of passages whose length is a block times a power of four, and which starts at a
multiple of its length. Its terms are spread over pages by their hashes, and a page is numbered from
the segment's first ordinal, so the page that holds a term is known without asking.

A page is little-endian: the number of terms (u32), the terms in order (u64), where each one's
postings end (u32), and then the postings: an ordinal within the segment (u16) and a count (u8).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from struct import unpack_from
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from claimledger.ledger.textindex import BLOCK

POSTING = np.dtype([("ordinal", "<u2"), ("count", "u1")])
_FAN = 4
_LONGEST = 1 << 16
_PASSAGES_PER_PAGE = 8


class Segment(NamedTuple):
    """A run of `size` passages, from ordinal `first`, whose postings are stored together."""

    first: int
    size: int

    @property
    def pages(self) -> int:
        return self.size // _PASSAGES_PER_PAGE

    def has(self, ordinal: int) -> bool:
        return self.first <= ordinal < self.first + self.size

    def page_of(self, term: int) -> int:
        return self.first + (term * self.pages >> 64)

    def pages_of(self, terms: NDArray[np.uint64]) -> set[int]:
        """As `page_of`, for many terms. The count of pages is a power of two."""
        places = terms >> np.uint64(65 - self.pages.bit_length())
        return {self.first + place for place in set(places.tolist())}


def segments_of(passages: int) -> list[Segment]:
    """The segments that cover the full blocks among so many passages, longest first."""
    found, first, size = [], 0, _LONGEST
    while size >= BLOCK:
        if first + size <= passages:
            found.append(Segment(first, size))
            first += size
        else:
            size //= _FAN
    return found


class Postings(NamedTuple):
    """The postings of many terms, in arrays.

    `terms[i]` has the next `sizes[i]` of `postings`. A term may come more than once.
    """

    terms: NDArray[np.uint64]
    sizes: NDArray[np.int64]
    postings: NDArray[Any]

    @classmethod
    def of(cls, passages: Sequence[Mapping[int, int]]) -> "Postings":
        """The postings of some passages, given the count of each term in each."""
        terms = np.fromiter(chain.from_iterable(passages), np.uint64)
        counts = np.fromiter(chain.from_iterable(each.values() for each in passages), np.int64)
        postings = np.empty(len(terms), POSTING)
        postings["ordinal"] = np.repeat(np.arange(len(passages)), [len(p) for p in passages])
        postings["count"] = np.minimum(counts, 255)
        return cls(terms, np.ones(len(terms), np.int64), postings)

    @classmethod
    def unpacked(cls, pages: Iterable[bytes]) -> "Postings":
        """The postings in these stored pages."""
        terms, starts, ends, postings = [], [], [], []
        for page in pages:
            count = int.from_bytes(page[:4], "little")
            terms.append(page[4 : 4 + 8 * count])
            ends.append(page[4 + 8 * count : 4 + 12 * count])
            starts.append((bytes(4) + ends[-1])[:-4])
            postings.append(page[4 + 12 * count :])
        sizes = _read(ends, "<u4").astype(np.int64) - _read(starts, "<u4")
        return cls(_read(terms, "<u8"), sizes, _read(postings, POSTING))


def _read(pieces: list[bytes], kind: Any) -> NDArray[Any]:
    return np.frombuffer(b"".join(pieces), kind)


def merged(parts: Sequence[tuple[int, Postings]]) -> Postings:
    """Join postings so that each term comes once, in order.

    Each part comes with what to add to its ordinals.
    """
    terms, sizes, postings = map(np.concatenate, zip(*(part for _, part in parts), strict=True))
    shifts = np.array([shift for shift, _ in parts], np.uint16)
    postings["ordinal"] += np.repeat(shifts, [len(part.postings) for _, part in parts])
    order = np.argsort(terms, kind="stable")
    starts = (np.cumsum(sizes) - sizes)[order]
    terms, sizes = terms[order], sizes[order]
    moves = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    moves += np.arange(len(moves))
    firsts = _starts(terms)
    return Postings(terms[firsts], np.add.reduceat(sizes, firsts), postings.take(moves))


def refiled(whole: Postings, fresh: Mapping[int, Mapping[int, int]]) -> Postings:
    """Postings, as `merged` gives them, with those of some passages replaced.

    `fresh` has the count of each term that they now have, by ordinal. A term with no postings goes.
    """
    is_stale = np.zeros(_LONGEST, np.bool_)
    is_stale[list(fresh)] = True
    is_kept = ~is_stale[whole.postings["ordinal"]]
    terms, postings = whole.terms.repeat(whole.sizes)[is_kept], whole.postings[is_kept]
    added = Postings.of(list(fresh.values()))
    if len(added.terms):
        added.postings["ordinal"] = np.array(list(fresh))[added.postings["ordinal"]]
        terms = np.concatenate((terms, added.terms))
        postings = np.concatenate((postings, added.postings))
        order = np.lexsort((postings["ordinal"], terms))
        terms, postings = terms[order], postings[order]
    firsts = _starts(terms)
    return Postings(terms[firsts], np.diff(firsts, append=len(terms)), postings)


def _starts(terms: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Where each run of equal terms starts."""
    return np.flatnonzero(np.concatenate(([True], terms[1:] != terms[:-1]))[: len(terms)])


def paged(whole: Postings, pages: int, only: Iterable[int] | None = None) -> Iterator[bytes]:
    """Pack postings, as `merged` gives them, into so many pages.

    If they all belong in some of those pages, `only` can list these, in order.
    """
    wanted = range(pages) if only is None else only
    least = np.array([(page << 64) // pages for page in wanted], np.uint64)
    edges = [*np.searchsorted(whole.terms, least).tolist(), len(whole.terms)]
    ends = np.concatenate(([0], np.cumsum(whole.sizes)))
    for low, high in pairwise(edges):
        yield b"".join(
            (
                (high - low).to_bytes(4, "little"),
                whole.terms[low:high].astype("<u8").tobytes(),
                (ends[low + 1 : high + 1] - ends[low]).astype("<u4").tobytes(),
                whole.postings[ends[low] : ends[high]].tobytes(),
            )
        )


def terms_in(pages: Iterable[bytes]) -> NDArray[np.uint64]:
    return _read([page[4 : 4 + 8 * int.from_bytes(page[:4], "little")] for page in pages], "<u8")


def find(page: bytes, term: int) -> bytes:
    """The term's postings in this page, still packed."""
    count = int.from_bytes(page[:4], "little")
    wanted, ends = term.to_bytes(8, "little"), 4 + 8 * count
    at = page.find(wanted, 4, ends)
    while at >= 0 and at % 8 != 4:  # the bytes of two neighbours, by chance
        at = page.find(wanted, at + 1, ends)
    if at < 0:
        return b""
    start, end = unpack_from("<2I", page, ends + 4 * (at // 8) - 4)
    start = start if at > 4 else 0
    first = ends + 4 * count
    return page[first + POSTING.itemsize * start : first + POSTING.itemsize * end]

"""Relates the passages of a source's other versions to the version that is in force."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from operator import attrgetter

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.textindex.reader import Index
from claimledger.ledger.textindex.terms import words
from claimledger.retrieve.search.matches import Matches
from claimledger.retrieve.versions.alignment import Alignment
from claimledger.retrieve.versions.comparison import aligned
from claimledger.retrieve.versions.standings import VersionStanding, not_in_force

_MOST_KEPT = 64
_START, _END = attrgetter("start"), attrgetter("end")


class Versions:
    """Says, for one search, which words the version in force lacks, and what it has instead."""

    def __init__(self, index: Index, viewpoint: Viewpoint) -> None:
        self._index, self._viewpoint = index, viewpoint
        self._loaded: set[int] = set()
        self._others: dict[int, VersionStanding] = {}
        self._alignments: dict[tuple[int, int], Alignment] = {}

    def load(self, names: Mapping[int, str]) -> None:
        """Read the histories of these sources, given by entry, which the other methods go by."""
        fresh = {entry: name for entry, name in names.items() if entry not in self._loaded}
        if not fresh:
            return
        others = not_in_force(self._index.prefix, self._viewpoint, fresh)
        self._loaded.update(fresh, others, (each.current for each in others.values()))
        self._others |= others

    def others_among(self, names: Mapping[int, str]) -> set[int]:
        """Those of these sources, given by entry, that are not the version in force."""
        self.load(names)
        return names.keys() & self._others.keys()

    def is_other(self, entry: int) -> bool:
        """Whether the source at this entry is a version that is not in force."""
        return entry in self._others

    def label(self, entry: int, start: int, end: int) -> str | None:
        """The label of these words of a source, or None if the version in force has them too."""
        if not self.is_other(entry):
            return None
        alignment = self._alignment(entry)
        is_kept = all(at in alignment.same for at in _within(alignment, start, end))
        return None if is_kept else self._others[entry].label

    def successor(self, ordinal: int, matches: Matches) -> int | None:
        """The passage in force that has what became of this one's best sentence for the question.

        A sentence that was dropped does not count, so it is None if all were.
        """
        index = self._index
        entry = int(index.source[ordinal])
        alignment = self._alignment(entry)
        ranked = []
        for at in _within(alignment, *index.span(ordinal)):
            if (after := alignment.same.get(at, alignment.changed.get(at))) is not None:
                worth = matches.worth(words(alignment.old[at].wording))
                ranked.append((-worth, at in alignment.same, after))
        ordinals = index.ordinals_of(self._others[entry].current)
        if not ranked or not ordinals:
            return None
        start = alignment.new[min(ranked)[-1]].start
        return ordinals[max(bisect_right(ordinals, start, key=index.start.__getitem__) - 1, 0)]

    def _alignment(self, entry: int) -> Alignment:
        """The source at this entry as the old side, and the version in force as the new."""
        pair = (entry, self._others[entry].current)
        if pair not in self._alignments:
            # Texts never change, so searches share the latest alignments. Threads share the shelf
            # too, so what is on it is replaced and not altered.
            shelf = self._index.section_of(self._index.ordinals_of(entry).start).shelf
            kept = shelf.get("alignments", {})
            if pair not in kept:
                bodies = self._index.bodies(pair)
                kept = dict(list(kept.items())[-_MOST_KEPT:])
                kept[pair] = aligned(*(bodies[each] for each in pair))
                shelf["alignments"] = kept
            self._alignments[pair] = kept[pair]
        return self._alignments[pair]


def _within(alignment: Alignment, start: int, end: int) -> range:
    """The places of the old sentences that overlap a span."""
    old = alignment.old
    return range(bisect_right(old, start, key=_END), bisect_left(old, end, key=_START))

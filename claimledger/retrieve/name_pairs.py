"""Finds the pairs of names that are alike, without comparing each name with all the others.

Each name has a few keys. Those that share one make a block, in which a name is compared only with
its neighbours in sorted order. So a new name can change the outcome only in its own blocks.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Set
from itertools import combinations, repeat
from typing import NamedTuple

from claimledger.algebra.name_similarity import (
    LIKELY,
    Likeness,
    Parts,
    likeness,
    parts_of,
    sound_of,
)

_NEIGHBOURS = 6
_WORDS_IN_KEYS = 4


class _Match(NamedTuple):
    """Two names that are alike, by their labels, and the key of a block in which they met."""

    one: Hashable
    other: Hashable
    key: str
    likeness: Likeness


class Pairing:
    """The alike pairs among some names, each of which is given under a label of its own.

    Of an `earlier` pairing, it takes over all that the names which came or went cannot have
    changed. The labels that both have must be in the same order, and stand for the same names.
    """

    def __init__(self, names: Mapping[Hashable, str], earlier: "Pairing | None" = None) -> None:
        known = dict(zip(earlier._labels, earlier.parts, strict=True)) if earlier else {}
        self._labels: list[Hashable] = list(names)
        self.parts: list[Parts] = [known.get(it) or parts_of(name) for it, name in names.items()]
        # Names with different numbers are never alike.
        numbered = defaultdict(list)
        for index, parts in enumerate(self.parts):
            numbered[parts.numbers].append(index)
        groups = [group for group in numbered.values() if len(group) > 1]
        before: dict[Hashable, tuple[str, ...]] = earlier._keys if earlier else {}
        self._keys: dict[Hashable, tuple[str, ...]] = {
            label: before.get(label) or _keys_of(self.parts[index].words)
            for group in groups
            for index in group
            for label in [self._labels[index]]
        }
        every = before | self._keys
        changed = {key for label in before.keys() ^ self._keys.keys() for key in every[label]}
        self._matches: list[_Match] = [
            *(it for it in (earlier._matches if earlier else ()) if it.key not in changed),
            *(match for group in groups for match in self._compare(group, changed)),
        ]

    def pairs(self) -> list[tuple[int, int, Likeness]]:
        """The pairs that are likely to be the same, by index, each with its likeness."""
        place = {label: index for index, label in enumerate(self._labels)}
        found = {(place[it.one], place[it.other]): it.likeness for it in self._matches}
        for one, other in map(sorted, self._spelt_out()):
            alike = likeness(self.parts[one], self.parts[other])
            if one != other and alike.score >= LIKELY:
                found[one, other] = alike
        return [(*pair, found[pair]) for pair in sorted(found)]

    def _compare(self, group: list[int], wanted: Set[str]) -> Iterator[_Match]:
        """Compare each of these names with the last few before it in each of the wanted blocks."""
        labels, parts = self._labels, self.parts
        members = [it for it in group if not wanted.isdisjoint(self._keys[labels[it]])]
        blocks: dict[str, tuple[int, ...]] = {}
        for index in sorted(members, key=lambda it: sorted(parts[it].words)):
            met = {}
            for key in self._keys[labels[index]]:
                if block := blocks.get(key):
                    met[key], blocks[key] = block, (index, *block[: _NEIGHBOURS - 1])
                elif key in wanted:
                    blocks[key] = (index,)
            for near in set().union(*met.values()):
                one, other = (near, index) if near < index else (index, near)
                if (alike := likeness(parts[one], parts[other])).score >= LIKELY:
                    keys = (key for key, block in met.items() if near in block)
                    yield from (_Match(labels[one], labels[other], key, alike) for key in keys)

    def _spelt_out(self) -> Iterator[tuple[int, int]]:
        """Pair each name that is written like an acronym with the first few that it may mean."""
        acronyms = {index: each.acronym for index, each in enumerate(self.parts) if each.acronym}
        having: dict[str, list[int]] = {letters: [] for letters in acronyms.values()}
        for index, each in enumerate(self.parts if having else ()):
            for initials in each.initials & having.keys():
                having[initials].append(index)
        for short, letters in acronyms.items():
            yield from zip(having[letters][:_NEIGHBOURS], repeat(short))


def _keys_of(words: tuple[str, ...]) -> tuple[str, ...]:
    """Keys that survive a slip in one word, a change of order, an initial, or a word left out."""
    joined = "".join(words)
    keys = {f"sound {sound_of(joined)}"}
    if len(words) == 1:
        keys.update((f"head {joined[:4]}", f"tail {joined[-4:]}"))
    if len(words) > _WORDS_IN_KEYS:
        words = (*words[:2], *words[-2:])
    keys.update([word for word in words if len(word) > 2])
    for one, other in combinations(words, 2):
        keys.add("sounds " + " ".join(sorted((sound_of(one), sound_of(other)))))
        for whole, part in ((one, other), (other, one)):
            if len(whole) > 1:
                keys.update((f"first {whole} {part[0]}", f"last {whole} {part[-2:]}"))
    return tuple(keys)

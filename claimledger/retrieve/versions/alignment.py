"""Pairs the sentences of one version with those of another: the same, moved, or changed."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import product

from rapidfuzz.distance import LCSseq, Levenshtein

from claimledger.ledger.textindex.terms import words
from claimledger.retrieve.versions.sentences import Sentence

# The share of their words, in percent, that makes one sentence a change of another: anywhere in the
# text, and where one stands in the other's place.
_ALIKE = 55
_ALIKE_IN_PLACE = 30
# These bound the pairs that are tried for each sentence.
_RAREST_WORDS = 8
_MOST_HOLDERS = 20
_WIDEST_GAP = 400


class Alignment:
    """How the sentences of two texts correspond, by their places in the lists.

    `same` and `changed` map an old sentence to its new one. `removed` and `added` have the rest.
    """

    def __init__(self, old: Sequence[Sentence], new: Sequence[Sentence]) -> None:
        self.old, self.new = old, new
        self.same: dict[int, int] = {}
        self.changed: dict[int, int] = {}
        self.removed, self.added = set(range(len(old))), set(range(len(new)))
        self._gaps: list[tuple[range, range]] = []
        self._pair_in_order()
        self._pair_moved()
        self._pair_rewrapped()
        self._pair_changed()

    def _keep(self, olds: Sequence[int], news: Sequence[int]) -> None:
        self.same |= dict.fromkeys(olds, news[0])
        self.removed.difference_update(olds)
        self.added.difference_update(news)

    def _pair_in_order(self) -> None:
        # Given strings, the library would compare their hashes.
        numbers: dict[str, int] = {}
        old, new = (
            [numbers.setdefault(each.wording, len(numbers)) for each in side]
            for side in (self.old, self.new)
        )
        before = after = 0
        for block in Levenshtein.opcodes(old, new).as_matching_blocks():
            self._gaps.append((range(before, block.a), range(after, block.b)))
            for step in range(block.size):
                self._keep([block.a + step], [block.b + step])
            before, after = block.a + block.size, block.b + block.size

    def _pair_moved(self) -> None:
        places: dict[str, deque[int]] = defaultdict(deque)
        for after in sorted(self.added):
            places[self.new[after].wording].append(after)
        for before in sorted(self.removed):
            if found := places.get(self.old[before].wording):
                self._keep([before], [found.popleft()])

    def _pair_rewrapped(self) -> None:
        """Pair runs that have the same words but are cut differently, as new line breaks can do."""
        opening: dict[str, list[int]] = defaultdict(list)
        for after in sorted(self.added):
            opening[self.new[after].wording.partition(" ")[0]].append(after)
        for before in sorted(self.removed):
            others = opening[self.old[before].wording.partition(" ")[0]]
            for after in others[:_WIDEST_GAP]:
                if runs := self._same_runs(before, after):
                    self._keep(*runs)
                    others.remove(after)
                    break

    def _same_runs(self, before: int, after: int) -> tuple[range, range] | None:
        """The shortest runs of unpaired sentences, from these two on, that read the same."""
        sides, unpaired = (self.old, self.new), (self.removed, self.added)
        ends, behind, owed = [before, after], 0, ""
        while ends[behind] in unpaired[behind]:
            sentence = sides[behind][ends[behind]]
            ends[behind] += 1
            said = f"{sentence.wording} "
            # A line that happens to start with "-" or "30." was taken for an item of a list.
            if owed and sentence.marker and owed.startswith(f"{sentence.marker} "):
                said = f"{sentence.marker} {said}"
            if owed.startswith(said):
                owed = owed[len(said) :]
            elif said.startswith(owed):
                behind, owed = 1 - behind, said[len(owed) :]
            else:
                return None
            if not owed:
                return range(before, ends[0]), range(after, ends[1])
        return None

    def _pair_changed(self) -> None:
        old = {at: words(self.old[at].wording) for at in sorted(self.removed)}
        new = {at: words(self.new[at].wording) for at in sorted(self.added)}
        least = dict.fromkeys(_sharing_rare_words(old, new), _ALIKE)
        for gap in self._gaps:
            olds, news = [at for at in gap[0] if at in old], [at for at in gap[1] if at in new]
            if len(olds) * len(news) <= _WIDEST_GAP:
                least |= dict.fromkeys(product(olds, news), _ALIKE_IN_PLACE)
        ranked = []
        for (before, after), needed in least.items():
            one, other = old[before], new[after]
            alike = 200 * LCSseq.similarity(one, other) // max(len(one) + len(other), 1)
            # A row is known by its first cell, however many of the others have changed.
            label = self.old[before].label
            is_same_row = bool(label) and label == self.new[after].label
            if is_same_row or alike >= needed:
                ranked.append((not is_same_row, -alike, needed, before, after))
        for *_, before, after in sorted(ranked):
            if before in self.removed and after in self.added:
                self.changed[before] = after
                self.removed.remove(before)
                self.added.remove(after)

    def differences(self) -> list[tuple[Sentence | None, Sentence | None]]:
        """Each sentence that differs, as old and new, in the order of the new text.

        One that was removed follows whatever came before it in the old.
        """
        placed = [(after, -1, None, self.new[after]) for after in self.added]
        found: list[tuple[int, int, Sentence | None, Sentence | None]] = [*placed]
        place = -1
        for before, sentence in enumerate(self.old):
            place = self.same.get(before, self.changed.get(before, place))
            if before not in self.same:
                successor = self.new[place] if before in self.changed else None
                found.append((place, before, sentence, successor))
        return [(old, new) for _, _, old, new in sorted(found, key=lambda each: each[:2])]


def _sharing_rare_words(
    old: dict[int, list[str]], new: dict[int, list[str]]
) -> Iterator[tuple[int, int]]:
    """The pairs worth comparing: each old sentence, with new ones that have its rarest words."""
    holders: dict[str, list[int]] = defaultdict(list)
    for after, said in new.items():
        for word in set(said):
            holders[word].append(after)
    for before, said in old.items():
        rarest = sorted((len(holders[word]), word) for word in set(said) if word in holders)
        for _, word in rarest[:_RAREST_WORDS]:
            yield from ((before, after) for after in holders[word][:_MOST_HOLDERS])

"""Which patterns are worth trying on a sentence, and where. Nearly all are ruled out at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from claimledger.extract.grammar.patterns.shapes import Shape, known_as
from claimledger.extract.grammar.syntax.titles import TITLE, title_starts
from claimledger.extract.grammar.syntax.units import NAME, ROUGH, Units
from claimledger.extract.kinds import NAMED, Kinds, passes_for


@cache
def _signs(kinds: Kinds | None, is_lax: bool) -> tuple[str, ...]:
    def passes(wanted: Kinds) -> bool:
        if kinds is None:
            return is_lax
        return not kinds.isdisjoint(wanted) if is_lax else passes_for(kinds, wanted)

    return (NAME, *{known_as(wanted) for wanted in NAMED.values() if passes(wanted)})


class Sieve:
    """An index of patterns by the words that they need.

    Each set in any `Shape.needs` is given a bit, which is on for a sentence that contains an item
    of the set. A pattern is tried only if all of its bits are on.
    """

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        bits: dict[frozenset[str], int] = {}
        self._needed = [
            sum(1 << bits.setdefault(each, len(bits)) for each in set(shape.needs))
            for shape in shapes
        ]
        met: dict[str, int] = defaultdict(int)
        for signs, bit in bits.items():
            for sign in signs:
                met[sign] |= 1 << bit
        self._met = dict(met)
        cued: dict[str, list[int]] = defaultdict(list)
        for order, shape in enumerate(shapes):
            for sign in shape.needs[0]:
                cued[sign].append(order)
        self._cued = dict(cued)

    def candidates(self, units: Units, is_lax: bool) -> Iterator[tuple[Shape, list[int]]]:
        """The patterns that could match, in the packs' order, each with its possible starts.

        With `is_lax`, a name counts as every kind that it might be, not only those it is known to
        be.
        """
        places: dict[str, list[int]] = defaultdict(list)
        for index, unit in enumerate(units):
            places[unit.word].append(index)
            if unit.symbol == NAME:
                # A name's slot can start at its description: "the Dutch engineer Ana Roe".
                for sign in _signs(unit.referent.kinds if unit.referent else None, is_lax):
                    places[sign] += range(unit.lead, index + 1)
            elif unit.symbol != unit.word:
                places[ROUGH.get(unit.symbol, unit.symbol)].append(index)
                for word in unit.when.preposition.split() if unit.when else ():
                    places[word].append(index)
        if titles := title_starts(units):
            places[TITLE] = titles
        missing = -1
        for sign in places.keys() & self._met.keys():
            missing &= ~self._met[sign]
        needed = self._needed
        cued = (self._cued[sign] for sign in places.keys() & self._cued.keys())
        for order in sorted({it for orders in cued for it in orders if not needed[it] & missing}):
            shape = self.shapes[order]
            if shape.first is None:
                yield shape, list(range(len(units)))
            else:
                starts = {it for sign in shape.first.intersection(places) for it in places[sign]}
                yield shape, sorted(starts)

"""Which patterns are worth trying on a sentence, and where. Nearly all are ruled out at once."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from claimledger.extract.grammar.patterns.shapes import Shape
from claimledger.extract.grammar.patterns.signs import Signs, frequency, known_as
from claimledger.extract.grammar.syntax.spans import NUMBER
from claimledger.extract.grammar.syntax.titles import TITLE, title_starts
from claimledger.extract.grammar.syntax.units import NAME, ROUGH, Units
from claimledger.extract.kinds import NAMED, Kinds, passes_for

# So many starts are quicker to try than to thin out.
_FEW = 2
_SAME = ROUGH | {"<quantity>": NUMBER}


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
    of the set. A pattern is tried only if all of its bits are on. To find those quickly, each
    pattern has a bit too, which is on for the signs of its two rarest sets.
    """

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self._needed: list[int] = []
        bits: dict[Signs, int] = {}
        cued: dict[Signs, int] = defaultdict(int)
        for order, shape in enumerate(shapes):
            needs = sorted(dict.fromkeys(shape.needs()), key=frequency)
            self._needed.append(sum(1 << bits.setdefault(each, len(bits)) for each in needs))
            cued[needs[0]] |= 1 << order
            cued[needs[:2][-1]] |= 1 << (len(shapes) + order)
        # For each sign: the bits of the rarest sets, those of the next rarest, and the sets' own.
        self._bits: dict[str, int] = {}
        for signs, bit in bits.items():
            own = cued[signs] | 1 << (2 * len(shapes) + bit)
            for sign in signs:
                self._bits[sign] = self._bits[sign] | own if sign in self._bits else own

    def candidates(self, units: Units, is_lax: bool) -> Iterator[tuple[Shape, Sequence[int]]]:
        """The patterns that could match, in the packs' order, each with its possible starts.

        With `is_lax`, a name counts as every kind that it might be, not only those it is known to
        be.
        """
        places, found, count = _places(units, is_lax), 0, len(self.shapes)
        if TITLE in self._bits and (titles := title_starts(units)):
            places[TITLE] = titles
        present = frozenset(places)
        for bits in filter(None, map(self._bits.get, present)):
            found |= bits
        cued, missing = found & (found >> count) & ((1 << count) - 1), ~(found >> 2 * count)
        orders = []
        while cued:
            order = cued.bit_length() - 1
            cued ^= 1 << order
            if not self._needed[order] & missing:
                orders.append(order)
        for order in reversed(orders):
            shape = self.shapes[order]
            starts: Sequence[int] = range(len(units))
            if shape.first is not None:
                starts = sorted({it for sign in shape.first & present for it in places[sign]})
            for need in shape.needed_words if len(starts) > _FEW else ():
                last = max([places[sign][-1] for sign in need & present])
                starts = starts[: bisect_right(starts, last)]
            if starts:
                yield shape, starts


def _places(units: Units, is_lax: bool) -> dict[str, list[int]]:
    """The indexes at which each sign is found, but for `TITLE`."""
    places: dict[str, list[int]] = defaultdict(list)
    for index, unit in enumerate(units):
        symbol = unit.symbol
        places[unit.word].append(index)
        if symbol == NAME:
            # A name's slot can start at its description: "the Dutch engineer Ana Roe".
            for sign in _signs(unit.referent.kinds if unit.referent else None, is_lax):
                places[sign] += range(unit.lead, index + 1)
        elif symbol != unit.word:
            places[_SAME.get(symbol, symbol)].append(index)
            for word in unit.when.preposition.split() if unit.when else ():
                places[word].append(index)
        elif "0" < symbol < ":":  # it starts with a digit
            places[NUMBER].append(index)
    return places

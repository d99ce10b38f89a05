"""Which patterns are worth trying on a sentence, and where. Nearly all are ruled out at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from operator import or_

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

    def candidates(self, units: Units, is_lax: bool) -> Iterator[tuple[Shape, list[int]]]:
        """The patterns that could match, in the packs' order, each with its possible starts.

        With `is_lax`, a name counts as every kind that it might be, not only those it is known to
        be.
        """
        places = _places(units, is_lax)
        if TITLE in self._bits and (titles := title_starts(units)):
            places[TITLE] = sum(1 << index for index in titles)
        present = frozenset(places)

        def where(signs: Signs) -> int:
            return reduce(or_, map(places.__getitem__, signs & present), 0)

        for shape in self._met_by(present):
            starts = (1 << len(units)) - 1 if shape.first is None else where(shape.first)
            for need in shape.needed_words if starts.bit_count() > _FEW else ():
                starts &= (1 << where(need).bit_length()) - 1
            if starts:
                yield shape, _indexes(starts)

    def _met_by(self, present: Signs) -> list[Shape]:
        """The patterns of which each need has one of these signs."""
        found, count = reduce(or_, filter(None, map(self._bits.get, present)), 0), len(self.shapes)
        cued, missing = found & (found >> count) & ((1 << count) - 1), ~(found >> 2 * count)
        return [self.shapes[it] for it in _indexes(cued) if not self._needed[it] & missing]


def _indexes(bits: int) -> list[int]:
    """Which bits of a number are on, from the lowest."""
    found = []
    while bits:
        found.append(highest := bits.bit_length() - 1)
        bits ^= 1 << highest
    return found[::-1]


def _places(units: Units, is_lax: bool) -> dict[str, int]:
    """Where each sign but `TITLE` is found, as a number with a bit for each unit."""
    places: dict[str, int] = {}
    bit = 1
    for unit in units:
        symbol, word = unit.symbol, unit.word
        places[word] = places.get(word, 0) | bit
        if symbol == NAME:
            # A name's slot can start at its description: "the Dutch engineer Ana Roe".
            described = (2 * bit - 1) >> unit.lead << unit.lead
            for sign in _signs(unit.referent.kinds if unit.referent else None, is_lax):
                places[sign] = places.get(sign, 0) | described
        elif symbol != word:
            prepositions = unit.when.preposition.split() if unit.when else ()
            for sign in (_SAME.get(symbol, symbol), *prepositions):
                places[sign] = places.get(sign, 0) | bit
        elif "0" < word < ":":  # it starts with a digit
            places[NUMBER] = places.get(NUMBER, 0) | bit
        bit *= 2
    return places

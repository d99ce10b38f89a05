"""Which patterns are worth trying on a sentence, and where. Nearly all are ruled out at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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


class _Bits(dict[str, int]):
    """For each sign, the bits of all the sets that have it."""

    def __init__(self, bits: Mapping[Signs, int]) -> None:
        for signs, own in bits.items():
            for sign in signs:
                self[sign] = self[sign] | own if sign in self else own

    def of(self, signs: Iterable[str]) -> int:
        return reduce(or_, filter(None, map(self.get, signs)), 0)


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
        rarest: dict[Signs, int] = defaultdict(int)
        next_rarest: dict[Signs, int] = defaultdict(int)
        for order, shape in enumerate(shapes):
            needs = sorted(dict.fromkeys(shape.needs()), key=frequency)
            self._needed.append(sum([bits.setdefault(each, 1 << len(bits)) for each in needs]))
            rarest[needs[0]] |= 1 << order
            next_rarest[needs[:2][-1]] |= 1 << order
        self._sets, self._rarest, self._next_rarest = map(_Bits, (bits, rarest, next_rarest))

    def candidates(self, units: Units, is_lax: bool) -> Iterator[tuple[Shape, list[int]]]:
        """The patterns that could match, in the packs' order, each with its possible starts.

        With `is_lax`, a name counts as every kind that it might be, not only those it is known to
        be.
        """
        places = _places(units, is_lax)
        if TITLE in self._sets and (titles := title_starts(units)):
            places[TITLE] = sum(1 << index for index in titles)
        shapes = self._met_by(places)
        if not shapes:
            return
        present = frozenset(places)
        # Many patterns share a set.
        known: dict[Signs, int] = {}

        def where(signs: Signs) -> int:
            if (bits := known.get(signs)) is None:
                bits = known[signs] = reduce(or_, map(places.__getitem__, signs & present), 0)
            return bits

        for shape in shapes:
            starts = (1 << len(units)) - 1 if shape.first is None else where(shape.first)
            for need in shape.needed_words if starts.bit_count() > _FEW else ():
                starts &= (1 << where(need).bit_length()) - 1
            if starts:
                yield shape, _indexes(starts)

    def _met_by(self, present: Iterable[str]) -> list[Shape]:
        """The patterns of which each need has one of these signs."""
        cued = self._rarest.of(present)
        if not (cued := cued and cued & self._next_rarest.of(present)):
            return []
        missing = ~self._sets.of(present)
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

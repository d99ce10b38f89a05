"""Matches patterns against the units of a sentence."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from claimledger.english.lexicon import words
from claimledger.extract.grammar.patterns.parser import (
    BE,
    BE_FORMS,
    EMPTY,
    ROLES,
    Choice,
    Marker,
    Node,
    PatternSlot,
    Phrases,
    Sequence,
    Word,
    children,
)
from claimledger.extract.grammar.patterns.shapes import Shape
from claimledger.extract.grammar.patterns.sieve import Sieve
from claimledger.extract.grammar.patterns.signs import Roles, Signs, first_words
from claimledger.extract.grammar.syntax import spans
from claimledger.extract.grammar.syntax.chunker import in_words
from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.phrases import ADVERBS, fold, head_of, is_open
from claimledger.extract.grammar.syntax.rates import is_rate
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.trade.descriptions import described_firm
from claimledger.extract.grammar.syntax.trade.stakes import is_security
from claimledger.extract.grammar.syntax.units import (
    ADDRESS,
    COMPOSITE,
    DATE,
    DURATION,
    NAME,
    NATIONALITY,
    ROUGH,
    Units,
)
from claimledger.extract.kinds import NAMES, PLACE, Kinds

_BEFORE_BE = ADVERBS | words("modals", "negators") | {"has", "have", "had", "to", "used", DATE}
_AFTER_BE = ADVERBS | words("negators") | {"been"}
_PERIOD = ("a", "period", "of", DURATION)
_ENDS_A_BOUND = frozenset("to of than as at a an".split())
_MAY_BE_SKIPPED = ADVERBS | {DATE, ",", "a"}
_LONGEST_PHRASE = 12
# A pattern full of choices and gaps could otherwise be tried for ever.
_MOST_STEPS = 2000


class FilledSlot(msgspec.Struct, frozen=True):
    """The range of units that a slot matched. `slot` is None for the pattern's `be`.

    If the slot holds a name, the name is the last unit, and any before it describe it.
    """

    slot: PatternSlot | None
    start: int
    end: int


class Match(msgspec.Struct, frozen=True):
    """One way in which a pattern fits the units from `start` up to `end`."""

    shape: Shape
    start: int
    end: int
    filled: tuple[FilledSlot, ...]

    @property
    def has_verb(self) -> bool:
        return any(each.slot is None for each in self.filled)


_Filled = tuple[FilledSlot, ...]
_Partial = tuple[int, _Filled]
_Finder = Callable[[Units, int], list[int]]


def matches(sieve: Sieve, units: Units, is_lax: bool) -> Iterator[list[Match]]:
    """Yield a list of matches, longest first, for each pattern and each unit at which it fits."""
    matcher = None
    for shape, starts in sieve.candidates(units, is_lax):
        matcher = matcher or _Matcher(units)
        for start in starts:
            if found := matcher.at(shape, start):
                found.sort(key=itemgetter(0), reverse=True)
                yield [Match(shape, start, *each) for each in found]


def readings(
    sieve: Sieve, sentence: Sentence, clauses: Clauses, is_lax: bool
) -> Iterator[tuple[Clauses, list[list[Match]]]]:
    """The matches in a stretch of a sentence, with the units that they index.

    A duration, a clock time or a rough amount is one unit to a pattern with a slot that takes it.
    To any other it is plain words, so that `within {number} days` matches too.
    """
    units = clauses.units
    found = matches(sieve, units, is_lax)
    if units.lacks(COMPOSITE):
        yield clauses, list(found)
        return
    yield (
        clauses,
        [ways for ways in found if ways[0].shape.is_timed or _takes_rough(ways[0], units)],
    )
    plain = Clauses(fold(in_words(sentence, units)))
    found = matches(sieve, plain.units, is_lax)
    yield plain, [ways for ways in found if not ways[0].shape.is_timed]


def _takes_rough(match: Match, units: Units) -> bool:
    return any(units.symbol(each.start) in ROUGH for each in match.filled)


def reach(shape: Shape, units: Units, start: int) -> tuple[int, bool]:
    """How far a pattern gets from unit `start`, and whether that is to its own end.

    It gets nowhere unless one of its words matches.
    """
    matcher = _Matcher(units)
    is_whole = bool(matcher.at(shape, start))
    return matcher.furthest if matcher.has_word else start, is_whole


class _Taken(NamedTuple):
    """What a slot takes: its kinds, the symbols of the units that are of them, and its finders."""

    kinds: Kinds
    symbols: frozenset[str]
    takes_name: bool
    finders: tuple[_Finder, ...]


@lru_cache(maxsize=4096)
def _taken_by(slot: PatternSlot, roles: Roles) -> _Taken:
    kinds = roles.kinds_for(slot)
    symbols = frozenset(f"<{kind}>" for kind in kinds) - {NAME}
    finders = tuple(find for kind, find in spans.FINDERS.items() if kind in kinds)
    return _Taken(kinds, symbols, not kinds.isdisjoint(NAMES), finders)


class _Step(NamedTuple):
    """A child of a node, with the method that matches it.

    If `first` is given, it matches only where the next word is one of those. Elsewhere one that
    `is_optional` is passed over.
    """

    match: "Callable[[_Matcher, Any, int, _Filled], list[_Partial]]"
    node: Node
    first: Signs | None
    is_optional: bool


@lru_cache(maxsize=16_384)
def _steps(node: Sequence | Choice) -> list[_Step]:
    steps = []
    for child in node.children:
        is_optional = isinstance(child, Choice) and child.children[1:] == (EMPTY,)
        first = first_words(children(child)[0] if is_optional else child)
        first = None if first is None or "" in first else first
        steps.append(_Step(_METHODS[type(child)], child, first, is_optional))
    return steps


class _Matcher:
    """Tries patterns on the units of one sentence.

    For each kind of node there is a method, which takes an index and the slots filled so far, and
    returns the same for each way in which the node matches there.
    """

    _shape: Shape

    def __init__(self, units: Units) -> None:
        self._units = units
        # The word at each index where no unit can be skipped, so that only it can come next.
        self._next_words = {
            index: unit.word
            for index, unit in enumerate(units)
            if unit.symbol not in _MAY_BE_SKIPPED or not self._may_skip(index)
        }
        self._found: dict[tuple[_Finder, int], list[int]] = {}
        self._start = self._steps = self.furthest = 0
        self.has_word = False

    def at(self, shape: Shape, start: int) -> list[_Partial]:
        self._shape, self._start, self._steps = shape, start, 0
        found = _METHODS[type(shape.body)](self, shape.body, start, ())
        return found and [it for it in found if it[0] > start and not self._stops_at_rate(*it)]

    def _stops_at_rate(self, end: int, filled: _Filled) -> bool:
        """Whether a match would take a rate for a total, as by leaving out "per share"."""
        packed = self._shape.packed
        if self._shape.roles.value_kinds.isdisjoint(["money", "number"]):
            return False
        figures = (it.end - 1 for it in filled if it.slot and it.slot.name == "value")
        if (last := max(figures, default=None)) is None:
            return False
        if not is_rate(self._units, last, end):
            return False
        before = (unit.word for unit in self._units[:last])
        return bool(packed.period) or words("rates").isdisjoint(before)

    def _opens_date(self, word: Word, index: int) -> bool:
        """Whether a word is the preposition of a date for a slot: "on" in `due on {value}`."""
        when = self._units[index].when
        if when is None or not self._shape.has_date:
            return False
        return not word.spellings.isdisjoint(when.preposition.split())

    def _spells_bound(self, index: int) -> bool:
        """Whether the pattern has the words, such as "up to", before a rough amount."""
        for unit in (self._units.at(index - step) for step in (1, 2, 3)):
            if index == self._start or unit.word not in self._shape.spellings:
                return False
            if unit.word not in _ENDS_A_BOUND:
                break
        return True

    def _sequence(self, node: Sequence, index: int, filled: _Filled) -> list[_Partial]:
        found, next_words = [(index, filled)], self._next_words
        for match, part, first, is_optional in _steps(node):
            self._steps += len(found)
            if self._steps > _MOST_STEPS:
                return []
            ways, found = found, []
            for way in ways:
                at, so_far = way
                if first is None or at not in next_words or next_words[at] in first:
                    found += match(self, part, at, so_far)
                elif is_optional:
                    found.append(way)
            if not found:
                break
            if found[0][0] > self.furthest or found[-1][0] > self.furthest:
                self.furthest = max(found[0][0], found[-1][0])
        return found

    def _choice(self, node: Choice, index: int, filled: _Filled) -> list[_Partial]:
        self._steps += len(node.children)
        word, found = self._next_words.get(index), []
        for match, option, first, is_optional in _steps(node):
            if option is not EMPTY and (first is None or word is None or word in first):
                found += match(self, option, index, filled)
            elif is_optional or option is EMPTY:
                found.append((index, filled))
        return found

    def _word(self, node: Word, index: int, filled: _Filled) -> list[_Partial]:
        found = []
        for at in (index,) if index in self._next_words else self._onwards(index):
            unit = self._units[at]
            if unit.word in node.spellings:
                found.append((at + 1, filled))
                self.has_word = True
            elif unit.when and at == index and self._opens_date(node, at):
                found.append((at, filled))
        return found

    def _phrases(self, node: Phrases, index: int, filled: _Filled) -> list[_Partial]:
        found = []
        for at in self._onwards(index):
            ahead = tuple(unit.word for unit in self._units[at : at + _LONGEST_PHRASE])
            found += [
                (at + n, filled) for n in range(len(ahead), 1, -1) if ahead[:n] in node.listed
            ]
        return found

    def _slot(self, node: PatternSlot, index: int, filled: _Filled) -> list[_Partial]:
        found = []
        for at in (index,) if index in self._next_words else self._onwards(index):
            for end in self._fill(node, at):
                found.append((end, (*filled, FilledSlot(node, at, end))))
        return found

    def _marker(self, node: Marker, index: int, filled: _Filled) -> list[_Partial]:
        if node != BE:
            return [(end, filled) for end in spans.side_phrases(self._units, index)]
        ends = ((at, end) for at in self._onwards(index) for end in self._be(at))
        return [(end, (*filled, FilledSlot(None, at, end))) for at, end in ends]

    def _may_skip(self, index: int) -> bool:
        """Whether any pattern could skip the unit at `index`."""
        symbol = self._units[index].symbol
        if symbol == "a":
            return self._is_period(index)
        return symbol != "," or self._is_set_off(index)

    def _is_period(self, index: int) -> bool:
        return tuple(it.symbol for it in self._units[index : index + 4]) == _PERIOD

    def _is_set_off(self, comma: int) -> bool:
        return DATE in (self._units.symbol(comma - 1), self._units.symbol(comma + 1))

    def _onwards(self, index: int) -> list[int]:
        """The indexes at which to try the pattern's next piece: `index`, then past skippable units.

        Dates can be skipped inside any match, as can "a period of" before a duration. Adverbs can
        be too inside a clause pattern.
        """
        units, found = self._units, []
        while index < len(units):
            found.append(index)
            symbol = units[index].symbol
            if symbol == "a" and self._is_period(index):
                found.append(index + 3)
            is_adverbial = symbol in ADVERBS or (symbol == "," and self._is_set_off(index))
            if index == self._start or not (
                symbol == DATE or (self._shape.leading and is_adverbial)
            ):
                break
            index += 1
        return found

    def _be(self, index: int) -> list[int]:
        units = self._units
        while units.symbol(index) in _BEFORE_BE:
            index += 1
        if units.symbol(index) not in BE_FORMS:
            return []
        index += 1
        while units.symbol(index) in _AFTER_BE:
            index += 1
        return [index]

    def _fill(self, slot: PatternSlot, index: int) -> list[int]:
        """Where the slot can end, if it starts at `index`."""
        units, unit, roles = self._units, self._units[index], self._shape.roles
        if roles.values is not None and slot.name == "value":
            return spans.one_of(units, index, roles.values)
        kinds, symbols, takes_name, finders = _taken_by(slot, roles)
        symbol, ends = unit.symbol, []
        if symbol in symbols or (symbol == ADDRESS and kinds >= PLACE and unit.referent):
            ends.append(index + 1)
        if symbol in ROUGH and ROUGH[symbol] in symbols and self._spells_bound(index):
            ends.append(index + 1)
        if takes_name:
            ends += self._names(slot, index, kinds)
        if unit.when and "range" in kinds and unit.when.role == "range":
            ends.append(index + 1)
        if "word" in kinds and (is_open(unit) or symbol == NATIONALITY):
            ends.append(index + 1)
        for find in finders:
            if (found := self._found.get((find, index))) is None:
                found = self._found[find, index] = find(units, index)
            ends += found
        return ends

    def _names(self, slot: PatternSlot, index: int, kinds: Kinds) -> list[int]:
        """The possible ends of a name slot that starts at `index`.

        The slot can take a name at `index`, or a description and its name: "the engineer Ana Roe".
        """
        units = self._units
        is_leading = index == self._start and self._shape.leading is None
        described = None if is_leading else head_of(units, index)
        if described in (None, index) and not is_leading and self._shape.is_between_firms:
            described = described_firm(units, index)
        heads = [described] if described is not None and described != index else []
        heads += [index] if units[index].symbol == NAME else []
        if not heads:
            return heads
        if slot.kind == "country":
            heads = [head for head in heads if units[head].word in words("countries")]
        if slot.name in ROLES and self._shape.is_between_firms:
            heads = [head for head in heads if not is_security(units[head].word)]
        if slot.name in ROLES or slot.kind == "other":
            return [head + 1 for head in heads]
        # A name in a slot that is neither subject nor value must be known to be of the slot's kind.
        referents = [(head, units[head].referent) for head in heads]
        return [head + 1 for head, it in referents if it and it.is_known_as(kinds)]


_METHODS: dict[type, Callable[[_Matcher, Any, int, _Filled], list[_Partial]]] = {
    Sequence: _Matcher._sequence,
    Choice: _Matcher._choice,
    Word: _Matcher._word,
    Phrases: _Matcher._phrases,
    PatternSlot: _Matcher._slot,
    Marker: _Matcher._marker,
}

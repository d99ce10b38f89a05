"""Matches patterns against the units of a sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.patterns.parser import (
    BE,
    BE_FORMS,
    ROLES,
    Choice,
    Node,
    PatternSlot,
    Phrases,
    Sequence,
    Word,
)
from claimledger.extract.grammar.patterns.shapes import Shape
from claimledger.extract.grammar.patterns.sieve import Sieve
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
_LONGEST_PHRASE = 12
# A pattern full of choices and gaps could otherwise be tried for ever.
_MOST_STEPS = 2000


class FilledSlot(NamedTuple):
    """The range of units that a slot matched. `slot` is None for the pattern's `be`.

    If the slot holds a name, the name is the last unit, and any before it describe it.
    """

    slot: PatternSlot | None
    start: int
    end: int


class Match(NamedTuple):
    """One way in which a pattern fits the units from `start` up to `end`."""

    shape: Shape
    start: int
    end: int
    filled: tuple[FilledSlot, ...]

    @property
    def has_verb(self) -> bool:
        return any(each.slot is None for each in self.filled)


_Partial = tuple[int, tuple[FilledSlot, ...]]


def matches(sieve: Sieve, units: Units, is_lax: bool) -> Iterator[list[Match]]:
    """Yield a list of matches, longest first, for each pattern and each unit at which it fits."""
    for shape, starts in sieve.candidates(units, is_lax):
        matcher = _Matcher(shape, units)
        for start in starts:
            found = matcher.at(start)
            if found:
                yield [Match(shape, start, *each) for each in sorted(found, key=lambda it: -it[0])]


def readings(
    sieve: Sieve, sentence: Sentence, clauses: Clauses, is_lax: bool
) -> Iterator[tuple[Clauses, list[list[Match]]]]:
    """The matches in a stretch of a sentence, with the units that they index.

    A duration, a clock time or a rough amount is one unit to a pattern with a slot that takes it.
    To any other it is plain words, so that `within {number} days` matches too.
    """
    units = clauses.units
    found = matches(sieve, units, is_lax)
    if COMPOSITE.isdisjoint(unit.symbol for unit in units):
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
    matcher = _Matcher(shape, units)
    is_whole = bool(matcher.at(start))
    return matcher.furthest if matcher.has_word else start, is_whole


class _Matcher:
    def __init__(self, shape: Shape, units: Units) -> None:
        self._shape, self._units = shape, units
        self._start = self._steps = self.furthest = 0
        self.has_word = False

    def at(self, start: int) -> list[_Partial]:
        self._start, self._steps = start, 0
        found = self._match(self._shape.body, start, ())
        return [each for each in found if each[0] > start and not self._stops_at_rate(*each)]

    def _stops_at_rate(self, end: int, filled: tuple[FilledSlot, ...]) -> bool:
        """Whether a match would take a rate for a total, as by leaving out "per share"."""
        figures = (it.end - 1 for it in filled if it.slot and it.slot.name == "value")
        last, packed = max(figures, default=None), self._shape.packed
        if last is None or packed.value_kinds.isdisjoint(["money", "number"]):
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

    def _match(self, node: Node, index: int, filled: tuple[FilledSlot, ...]) -> list[_Partial]:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            return []
        if isinstance(node, Sequence):
            found = [(index, filled)]
            for part in node.parts:
                found = [each for at, so_far in found for each in self._match(part, at, so_far)]
                if not found:
                    break
                self.furthest = max(self.furthest, found[-1][0], found[0][0])
            return found
        if isinstance(node, Choice):
            return [each for option in node.options for each in self._match(option, index, filled)]
        units, found = self._units, []
        for at in self._onwards(index):
            if isinstance(node, Word):
                if units[at].word in node.spellings:
                    found.append((at + 1, filled))
                    self.has_word = True
                elif at == index and self._opens_date(node, at):
                    found.append((at, filled))
            elif isinstance(node, Phrases):
                ahead = tuple(unit.word for unit in units[at : at + _LONGEST_PHRASE])
                lengths = range(len(ahead), 1, -1)
                found += [(at + n, filled) for n in lengths if ahead[:n] in node.listed]
            elif isinstance(node, PatternSlot):
                found += [
                    (end, (*filled, FilledSlot(node, at, end))) for end in self._fill(node, at)
                ]
            elif node == BE:
                found += [(end, (*filled, FilledSlot(None, at, end))) for end in self._be(at)]
            else:
                return [(end, filled) for end in spans.side_phrases(units, index)]
        return (
            found
            if isinstance(node, Word | Phrases | PatternSlot) or node == BE
            else found or [(index, filled)]
        )

    def _onwards(self, index: int) -> Iterator[int]:
        """The indexes at which to try the pattern's next piece: `index`, then past skippable units.

        Dates can be skipped inside any match, as can "a period of" before a duration. Adverbs can
        be too inside a clause pattern.
        """
        units = self._units
        while index < len(units):
            yield index
            symbol = units[index].symbol
            if symbol == "a" and tuple(it.symbol for it in units[index : index + 4]) == _PERIOD:
                yield index + 3
            is_set_off = symbol == "," and DATE in (
                units.symbol(index - 1),
                units.symbol(index + 1),
            )
            if index == self._start or not (
                symbol == DATE or (self._shape.leading and (symbol in ADVERBS or is_set_off))
            ):
                return
            index += 1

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
        units, unit = self._units, self._units[index]
        values = self._shape.packed.values
        if slot.name == "value" and values:
            return spans.one_of(units, index, [word for each in values.values() for word in each])
        kinds = self._shape.kinds_for(slot)
        ends = []
        is_town = unit.symbol == ADDRESS and kinds >= PLACE and unit.referent
        if is_town or (unit.symbol[1:-1] in kinds and unit.symbol != NAME):
            ends.append(index + 1)
        if ROUGH.get(unit.symbol, "")[1:-1] in kinds and self._spells_bound(index):
            ends.append(index + 1)
        if not kinds.isdisjoint(NAMES):
            ends += self._names(slot, index, kinds)
        if "range" in kinds and unit.when and unit.when.role == "range":
            ends.append(index + 1)
        if "word" in kinds and (is_open(unit) or unit.symbol == NATIONALITY):
            ends.append(index + 1)
        for kind, find in spans.FINDERS.items():
            ends += find(units, index) if kind in kinds else ()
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
        if slot.kind == "country":
            heads = [head for head in heads if units[head].word in words("countries")]
        if slot.name in ROLES and self._shape.is_between_firms:
            heads = [head for head in heads if not is_security(units[head].word)]
        if slot.name in ROLES or slot.kind == "other":
            return [head + 1 for head in heads]
        # A name in a slot that is neither subject nor value must be known to be of the slot's kind.
        referents = [(head, units[head].referent) for head in heads]
        return [head + 1 for head, it in referents if it and it.is_known_as(kinds)]

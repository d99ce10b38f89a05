"""The pack's patterns, compiled for spaCy's PhraseMatcher.

Each pattern is spelt out into every phrase that it stands for. Matching is then one pass over a
sentence, however many rules there are.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc

from claimledger.extract.pack import PackedPredicate, Rule, english, words
from claimledger.extract.sentences import language
from claimledger.extract.units import DATE, NAME, RANGE, Unit

_PIECE = re.compile(r"\\[()]|[()\[\]|]|[^\s()\[\]|]+")
_NAMES = ("{subject}", "{value}", "{other}")
_SYMBOLS = dict.fromkeys(_NAMES, NAME) | {"{date}": DATE, "{range}": RANGE}
# Stands, in the sequence that is matched, for any word that no pattern has.
_ANY = "<word>"
_JOB = "<job>"


class Shape(NamedTuple):
    """One phrase of a rule. The slots at its two ends are found by grammar, not by matching."""

    predicate: str
    packed: PackedPredicate
    rule_name: str
    rule: Rule
    is_clause: bool
    wants_be: bool
    leading: str | None
    inner: tuple[tuple[int, str], ...]
    trailing: str | None


class Match(NamedTuple):
    shape: Shape
    start: int
    end: int


def expand(pattern: str) -> list[tuple[str, ...]]:
    while macro := re.search(r"\$(\w+)", pattern):
        pattern = pattern.replace(macro[0], f"({english().macros[macro[1]]})", 1)
    pattern = pattern.replace("{words}", f"({_ANY}|{_JOB}|{_ANY} ({_ANY}|{_JOB}))")
    return _choices(iter(_PIECE.findall(pattern.replace("{job}", f"[{_ANY}] {_JOB}"))))


def _choices(pieces: Iterator[str]) -> list[tuple[str, ...]]:
    """The phrases of a group, read up to its closing bracket."""
    finished: list[tuple[str, ...]] = []
    current: list[tuple[str, ...]] = [()]
    for piece in pieces:
        if piece in (")", "]"):
            break
        if piece == "|":
            finished, current = finished + current, [()]
            continue
        if piece in ("(", "["):
            options = _choices(pieces) + [()] * (piece == "[")
        else:
            options = [(piece.removeprefix("\\"),)]
        current = [before + option for before, option in product(current, options)]
    return finished + current


def _shapes() -> Iterator[tuple[tuple[str, ...], Shape]]:
    for predicate, packed in english().predicates.items():
        for rule_name, rule in packed.rules.items():
            for pattern in (*rule.clauses, *rule.phrases):
                is_clause = pattern in rule.clauses
                for phrase in map(list, expand(pattern)):
                    leading = phrase.pop(0) if is_clause else None
                    wants_be = is_clause and phrase[0] == "be" and bool(phrase.pop(0))
                    trailing = phrase.pop() if phrase[-1] in _NAMES else None
                    inner = tuple((i, slot) for i, slot in enumerate(phrase) if slot in _NAMES)
                    how = (is_clause, wants_be, leading, inner, trailing)
                    symbols = tuple(_SYMBOLS.get(piece, piece) for piece in phrase)
                    yield symbols, Shape(predicate, packed, rule_name, rule, *how)


class Patterns:
    def __init__(self) -> None:
        self._vocab = language().vocab
        self._shapes: dict[tuple[str, ...], list[Shape]] = defaultdict(list)
        for symbols, shape in _shapes():
            self._shapes[symbols].append(shape)
        self._literals = frozenset(symbol for symbols in self._shapes for symbol in symbols)
        self._matcher = PhraseMatcher(self._vocab)
        self._matcher.add("rules", [Doc(self._vocab, list(symbols)) for symbols in self._shapes])

    def matches(self, units: Sequence[Unit]) -> list[Match]:
        """In order. Of one rule's phrases that start at one word, only the longest."""
        symbols = [self._symbol(unit.symbol) for unit in units]
        spans = [(start, end) for _, start, end in self._matcher(Doc(self._vocab, symbols))]
        longest: dict[tuple[int, int, bool], int] = {}
        return [
            Match(shape, start, end)
            for start, end in sorted(spans, key=lambda span: (span[0], -span[1]))
            for shape in self._shapes[tuple(symbols[start:end])]
            if longest.setdefault((start, id(shape.rule), shape.is_clause), end) == end
        ]

    def _symbol(self, symbol: str) -> str:
        if symbol in self._literals:
            return symbol
        return _JOB if symbol in words("jobs") else _ANY


patterns = cache(Patterns)

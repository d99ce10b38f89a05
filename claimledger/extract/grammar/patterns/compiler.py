"""Turns a rulebook's packs into the patterns and labels that are matched against sentences."""

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

from claimledger.english import lexicon
from claimledger.extract.grammar.patterns.shapes import Label, Shape, included, nouns_of, shapes_of
from claimledger.extract.grammar.patterns.sieve import Sieve
from claimledger.extract.rules.book import Rulebook


class CompiledRules(NamedTuple):
    """A rulebook ready to match: an index of its patterns, and each form label's predicates."""

    sieve: Sieve
    labels: dict[str, list[Label]]
    # The nouns and their parts, which are no names even when written with capitals.
    plain: frozenset[str]


_COMPILED: WeakKeyDictionary[Rulebook, CompiledRules] = WeakKeyDictionary()


def compiled(book: Rulebook) -> CompiledRules:
    """The book's rules, compiled on first use. Raises `InputError` for a mistake in a pattern."""
    if book not in _COMPILED:
        _COMPILED[book] = _compile(book)
    return _COMPILED[book]


def _compile(book: Rulebook) -> CompiledRules:
    shapes: list[Shape] = []
    labels: dict[str, list[Label]] = defaultdict(list)
    nouns: set[str] = set()
    for pack in book.packs:
        names: dict[str, frozenset[str] | str] = {**lexicon.classes(), **pack.head.macros}
        names |= {name: lexicon.split(listed) for name, listed in pack.head.words.items()}
        for name in pack.predicates:
            shapes += shapes_of(pack, name, book.predicates[name], names)
            for field in ("nouns", "inverse_nouns", "labels"):
                for noun in sorted(nouns_of(pack, name, field, names)):
                    labels[noun].append(
                        Label(name, book.predicates[name], field == "inverse_nouns")
                    )
                    nouns.update([noun] if field != "labels" else [])
    for name, packed in book.predicates.items():
        shapes += [
            included(each, name, packed) for each in shapes if each.predicate in packed.includes
        ]
        for listed in labels.values():
            listed += [
                Label(name, packed, each.is_inverse)
                for each in listed
                if each.predicate in packed.includes
            ]
    return CompiledRules(Sieve(shapes), dict(labels), _parts(nouns))


def _parts(nouns: set[str]) -> frozenset[str]:
    """Each noun, and each run of two or more words within one."""
    split = [noun.split() for noun in nouns]
    return frozenset(
        " ".join(parts[start:end])
        for parts in split
        for start in range(len(parts))
        for end in range(start + 1, len(parts) + 1)
        if end - start > 1 or len(parts) == 1
    )

"""Turns a rulebook's packs into the patterns and labels that are matched against sentences."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from claimledger import lazy
from claimledger.english import lexicon
from claimledger.extract.grammar.patterns.cues import (
    Cue,
    Setting,
    TableShape,
    settings_of,
    table_shapes,
)
from claimledger.extract.grammar.patterns.parser import Names
from claimledger.extract.grammar.patterns.shapes import Label, Shape, included, nouns_of, shapes_of
from claimledger.extract.grammar.patterns.sieve import Sieve
from claimledger.extract.grammar.patterns.stipulations import term_shapes
from claimledger.extract.kinds import AGREEMENT
from claimledger.extract.rules.book import Rulebook
from claimledger.extract.rules.pack import Pack, PackedPredicate


class CompiledRules(NamedTuple):
    """A rulebook ready to match: an index of its patterns, and each form label's predicates."""

    sieve: Sieve
    # The patterns of predicates whose subject is an agreement.
    terms: Sieve
    settings: dict[Shape, Setting]
    tables: list[TableShape]
    # Every phrase that a rule looks for in the caption of a list.
    captions: Cue
    labels: dict[str, list[Label]]
    # The nouns and their parts, which are no names even when written with capitals.
    plain: frozenset[str]


_COMPILED: WeakKeyDictionary[Rulebook, CompiledRules] = WeakKeyDictionary()
_BUILT_IN: dict[tuple[str, str], tuple[tuple[object, ...], list[Shape]]] = {}


def compiled(book: Rulebook) -> CompiledRules:
    """The book's rules, compiled on first use. Raises `InputError` for a mistake in a pattern."""
    if book not in _COMPILED:
        _COMPILED[book] = _compile(book)
    return _COMPILED[book]


def _built_in_shapes(
    pack: Pack, name: str, packed: PackedPredicate, make: Callable[[], Iterable[Shape]]
) -> list[Shape]:
    """The shapes of a built-in pack's predicate, which every book with the same one shares."""
    given = pack.head, pack.predicates[name], packed
    known = _BUILT_IN.get((pack.name, name))
    # Settings are filed under the identity of a rule, so an equal pack will not do.
    if known is None or known[0][0] is not pack.head or known[0] != given:
        known = _BUILT_IN[pack.name, name] = given, list(make())
    return known[1]


@lazy.loading()
def _compile(book: Rulebook) -> CompiledRules:
    shapes: list[Shape] = []
    tables: list[TableShape] = []
    settings: dict[int, Setting] = {}
    labels: dict[str, list[Label]] = defaultdict(list)
    nouns: set[str] = set()
    for pack in book.packs:
        classes = {name: lexicon.split(listed) for name, listed in pack.head.words.items()}
        names = Names({**lexicon.classes(), **pack.head.macros, **classes})
        is_own = any(pack is each for each in book.own)
        for name in pack.predicates:
            packed = book.predicates[name]
            is_term = packed.subject_kinds == AGREEMENT
            make = partial(term_shapes if is_term else shapes_of, pack, name, packed, names)
            shapes += make() if is_own else _built_in_shapes(pack, name, packed, make)
            tables += table_shapes(pack, name, packed, names)
            settings |= settings_of(pack, name, names, is_term)
            for field in ("nouns", "inverse_nouns", "labels"):
                for noun in sorted(nouns_of(pack, name, field, names)):
                    labels[noun].append(Label(name, packed, field == "inverse_nouns"))
                    nouns.update([noun] if field != "labels" and not is_term else [])
    for name, packed in book.predicates.items():
        if not packed.includes:
            continue
        shapes += [
            included(each, name, packed) for each in shapes if each.predicate in packed.includes
        ]
        for listed in labels.values():
            listed += [
                Label(name, packed, each.is_inverse)
                for each in listed
                if each.predicate in packed.includes
            ]
    terms = [shape for shape in shapes if shape.roles.subject_kinds == AGREEMENT]
    captions = Cue(
        tuple({it for each in tables if each.rule.lists for it in each.cues["caption"].phrases})
    )
    return CompiledRules(
        Sieve([shape for shape in shapes if shape.roles.subject_kinds != AGREEMENT]),
        Sieve(terms),
        {shape: settings[id(shape.rule)] for shape in shapes if id(shape.rule) in settings},
        tables,
        captions,
        dict(labels),
        _parts(nouns),
    )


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

"""A ledger's own packs beside the built-in ones, in an order that their content decides."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from claimledger.extract.rules.book import Rulebook, rulebook
from claimledger.extract.rules.pack import Pack, load


class PackText(NamedTuple):
    """`place` is what a mistake in it is reported under."""

    text: str
    place: str


@lru_cache(maxsize=16)
def rulebook_with(texts: tuple[PackText, ...]) -> Rulebook:
    built_in = rulebook(())
    own = [load(*text) for text in texts]
    return Rulebook([*built_in.packs, *_arranged(own, built_in.predicates)]) if own else built_in


def checked_rulebook(texts: tuple[PackText, ...]) -> Rulebook:
    """With every pattern compiled, so that any mistake is raised now."""
    book = rulebook_with(texts)
    _ = book.compiled
    return book


def defined_by(pack: Pack) -> list[str]:
    """Not the predicates that it only adds rules to."""
    return [name for name, packed in pack.predicates.items() if packed.subject]


def _arranged(packs: list[Pack], predicates: Iterable[str]) -> list[Pack]:
    """By name, but each after those that it builds on. The order of adoption has no part."""
    waiting, known = sorted(packs, key=lambda pack: pack.name), set(predicates)
    arranged = []
    while waiting:
        # If none is ready, the rulebook says what the first one lacks.
        ready = next((index for index, pack in enumerate(waiting) if _needs(pack) <= known), 0)
        arranged.append(waiting.pop(ready))
        known.update(arranged[-1].predicates)
    return arranged


def _needs(pack: Pack) -> set[str]:
    included = (name for packed in pack.predicates.values() for name in packed.includes)
    return {*pack.predicates, *included} - set(defined_by(pack))

"""What a sentence must have for a pattern to match it, worked out from the pattern's tree.

A sign is a word, or a symbol such as "<date>", under which `Sieve` finds a unit.
"""

from functools import lru_cache
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.patterns.parser import (
    BE,
    BE_FORMS,
    EMPTY,
    Choice,
    Node,
    PatternSlot,
    Phrases,
    Sequence,
    Word,
)
from claimledger.extract.grammar.syntax.spans import NUMBER, OFFICES
from claimledger.extract.grammar.syntax.titles import TITLE
from claimledger.extract.grammar.syntax.trade.industries import OPENING_A_TRADE
from claimledger.extract.grammar.syntax.units import ADDRESS, DATE, NAME
from claimledger.extract.kinds import ANY, NAMED, NAMES, PLACE, UNITS, Kinds
from claimledger.extract.rules.pack import PackedPredicate

Signs = frozenset[str]

_COMMON = words("prepositions", "determiners", "be", "joiners", "auxiliaries").union(
    ",.:;()–", ["'s", DATE]
)
_WRITTEN_AS = {
    frozenset(["office"]): OFFICES | {"executive", "general", "member"},
    frozenset(["title"]): frozenset([TITLE]),
    frozenset(["calling"]): words("callings", "callings_of_a_sector"),
    frozenset(["mark"]): frozenset([NAME]),
    frozenset(["number"]): frozenset([NUMBER]),
}
_OPENING = {
    frozenset(["office"]): _WRITTEN_AS[frozenset(["office"])] | words("office_modifiers"),
    frozenset(["trade"]): OPENING_A_TRADE,
    frozenset(["calling"]): OPENING_A_TRADE,
    frozenset(["number"]): frozenset(),
}
# How many sets of signs a choice needs.
_RANKS = 3


class Roles(NamedTuple):
    """What may fill `{subject}` and `{value}`. `values` has the spellings of any fixed values."""

    subject_kinds: Kinds
    value_kinds: Kinds
    values: frozenset[str] | None

    @classmethod
    def of(cls, packed: PackedPredicate) -> "Roles":
        values = frozenset().union(*packed.values.values()) if packed.values else None
        return cls(packed.subject_kinds, packed.value_kinds, values)

    def kinds_for(self, slot: PatternSlot) -> Kinds:
        if slot.kind:
            return NAMED.get(slot.kind) or (ANY if slot.kind == "other" else frozenset([slot.kind]))
        return self.subject_kinds if slot.name == "subject" else self.value_kinds


def known_as(kinds: Kinds) -> str:
    """The sign of a name that is known to be of these kinds: "<name person>"."""
    return f"<name {' '.join(sorted(kinds))}>"


def needs(node: Node, roles: Roles) -> list[Signs]:
    """What a sentence must contain to match `node`: one sign from each returned set."""
    if isinstance(node, Word):
        return [node.spellings]
    if isinstance(node, Sequence):
        return [each for part in node.children for each in needs(part, roles)]
    if isinstance(node, Choice):
        return [] if EMPTY in node.children else _needs_of_any(node, roles)
    if isinstance(node, PatternSlot):
        if node.name == "value" and roles.values is not None:
            return [_signs_in(node, roles), _endings(roles.values)]
        return [signs] if (signs := _signs_in(node, roles)) else []
    if isinstance(node, Phrases):
        return [frozenset(phrase[end] for phrase in node.listed) for end in (0, -1)]
    return [BE_FORMS] if node == BE else []


@lru_cache(maxsize=256)
def _endings(spellings: frozenset[str]) -> Signs:
    """What the last unit of one of these spellings may be. "On hold" needs more than its "on"."""
    split = [each.split(" ") for each in spellings]
    return frozenset(" ".join(parts[start:]) for parts in split for start in range(len(parts)))


@lru_cache(maxsize=4096)
def _needs_of_any(choice: Choice, roles: Roles) -> list[Signs]:
    """The rarest need of every option as one set, then the next rarest, and so on."""
    found = []
    for option in choice.children:
        own = needs(option, roles)
        if not own:
            return []
        found.append(sorted(own, key=frequency) if isinstance(option, Sequence) else own)
    return [
        frozenset().union(*(own[min(rank, len(own) - 1)] for own in found))
        for rank in range(_RANKS)
    ]


def openings(node: Node, roles: Roles) -> Signs | None:
    """The signs with which a match of `node` can start, or None if any can.

    The set includes "" if the match may be empty.
    """
    if isinstance(node, PatternSlot):
        return _OPENING.get(roles.kinds_for(node), _signs_in(node, roles)) or None
    return _openings(node, roles)


def first_words(node: Node) -> Signs | None:
    """`openings`, but None if a slot can come first."""
    return _openings(node, None)


@lru_cache(maxsize=8192)
def _openings(node: Node, roles: Roles | None) -> Signs | None:
    if isinstance(node, Word):
        return node.spellings
    if isinstance(node, Phrases):
        return frozenset(phrase[0] for phrase in node.listed)
    if not isinstance(node, Sequence | Choice):
        return None
    is_choice = isinstance(node, Choice)
    found = frozenset() if is_choice else frozenset([""])
    for child in node.children:
        if (own := openings(child, roles) if roles else first_words(child)) is None:
            return None
        found = (found if is_choice else found - {""}) | own
        if not is_choice and "" not in own:
            break
    return found


@lru_cache(maxsize=4096)
def _signs_in(slot: PatternSlot, roles: Roles) -> Signs:
    """The signs of which whatever fills a slot has one. Empty if it need have none."""
    if slot.name == "value" and roles.values is not None:
        # A spelling may be several words, or one name.
        return roles.values | {each.split()[0] for each in roles.values}
    kinds = roles.kinds_for(slot)
    if not kinds <= UNITS | NAMES | {"range"}:
        return _WRITTEN_AS.get(kinds, frozenset())
    signs = {f"<{kind}>" for kind in kinds & UNITS}
    if kinds & NAMES:
        signs.add(known_as(kinds) if slot.kind and kinds != ANY else NAME)
        signs |= {ADDRESS} if kinds >= PLACE else set()
    return frozenset(signs | ({DATE} if "range" in kinds else set()))


@lru_cache(maxsize=8192)
def has_name(signs: Signs) -> bool:
    return any(sign.startswith("<name") for sign in signs)


def is_telling(signs: Signs) -> bool:
    """Whether a need asks for more than a name or a number, which any text may have."""
    return NUMBER not in signs and not has_name(signs)


@lru_cache(maxsize=8192)
def frequency(signs: Signs) -> int:
    """A guess at how many sentences have one of these signs, by which to put the rarest first."""
    return len(signs) + 1000 * sum(it in _COMMON or it[:5] == "<name" for it in signs)

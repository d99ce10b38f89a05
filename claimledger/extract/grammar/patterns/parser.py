"""The text of a pattern, read into a tree. docs/rule-packs.md gives the syntax."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from claimledger.english.lexicon import words
from claimledger.errors import InputError
from claimledger.extract.kinds import NAMED, WRITTEN
from claimledger.extract.regexes import regex

_PIECE = regex(r"\\[()]|[()\[\]|]|\{[^{}]*\}|[^\s()\[\]|{}]+|\S")
_SLOT = regex(r"\{ *([a-z_][a-z0-9_]*) *(?:: *([a-z]+) *)?\}")
_CLOSERS = {"(": ")", "[": "]"}
ROLES = ("subject", "value")
# Slots whose filler is matched but not kept. A slot named for a kind, like {date}, is one too.
FILLERS = ("other", "word", "words", "someone", "range")
# Kinds that a slot may ask for, though no predicate's value is of them.
_WRITTEN = WRITTEN | {"calling", "mark"}
BE_FORMS = words("be") | {"remains", "remained"}
_DEEPEST = 12
_LONGEST = 600
_MOST_PHRASES = 500
# A class with more phrases than this is one `Phrases`.
_MOST_LISTED = 50
_MOST_PIECES = 5000


class Word(NamedTuple):
    """Any one of `spellings`."""

    spellings: frozenset[str]


class Phrases(NamedTuple):
    """Any one of many phrases of several words. They are looked up, and not tried one by one."""

    listed: frozenset[tuple[str, ...]]


class PatternSlot(NamedTuple):
    """A `{...}` in a pattern, which a name or a value fills.

    `name` is "subject", "value", a qualifier's name, or empty if the filler is not kept. If `kind`
    is set, a name must be known to be of that kind.
    """

    name: str
    kind: str


class _Branch:
    """A node made of others. Patterns share their nodes, so one is known by its identity.

    `size` counts its pieces, and `has_blanks` says whether any of them is a `Blank`.
    """

    __slots__ = ("children", "has_blanks", "size")

    def __init__(self, children: "tuple[Node, ...]") -> None:
        self.children, self.size, self.has_blanks = children, 1, False
        for each in children:
            if isinstance(each, _Branch):
                self.size += each.size
                self.has_blanks |= each.has_blanks
            else:
                self.size += 1
                self.has_blanks |= isinstance(each, Blank)


class Sequence(_Branch):
    """Each of its `children` in turn."""

    __slots__ = ()


class Choice(_Branch):
    """Any one of its `children`."""

    __slots__ = ()


@dataclass(frozen=True)
class Blank:
    """A place in a template, for which `filled_in` puts another node."""

    name: str


class Marker(NamedTuple):
    """A special piece of a pattern: `be` or `...`.

    `be` matches any form of that verb with its auxiliaries and adverbs. `...` skips phrases such as
    "in 1998" or "as a nurse".
    """

    text: str


Node: TypeAlias = Word | Phrases | PatternSlot | Sequence | Choice | Marker | Blank
EMPTY = Sequence(())
BE, GAP = Marker("be"), Marker("...")


class Names:
    """What each `$name` stands for: a class of words, another pattern, or one already read."""

    def __init__(self, given: Mapping[str, frozenset[str] | str | Node]) -> None:
        self.given = given
        # Each macro and pattern is read once, or macros that repeat each other would take for ever.
        self.read: dict[str, Node] = {}


def parse(pattern: str, names: Names) -> Node:
    """The tree of a pattern. Raises `InputError` if it is malformed or too large."""
    if pattern not in names.read:
        names.read[pattern] = _parse(pattern, names, 0)
    return names.read[pattern]


def filled_in(node: Node, fillings: dict[Node, Node]) -> Node:
    """A template with a node for each `Blank`. What it makes on the way is added to `fillings`."""
    if isinstance(node, Blank):
        return fillings[node]
    if not (isinstance(node, _Branch) and node.has_blanks):
        return node
    if node not in fillings:
        parts = [filled_in(each, fillings) for each in node.children]
        fillings[node] = sequence(parts) if isinstance(node, Sequence) else Choice(tuple(parts))
    return fillings[node]


def _parse(pattern: str, names: Names, depth: int) -> Node:
    if len(pattern) > _LONGEST:
        raise InputError(f"the pattern has over {_LONGEST} characters; split it")
    node = _group(iter(_PIECE.findall(pattern)), "", names, depth)
    if isinstance(node, _Branch) and node.size > _MOST_PIECES:
        raise InputError(f"with its macros, the pattern has over {_MOST_PIECES:,} pieces; split it")
    return node


def _group(pieces: Iterator[str], closer: str, names: Names, depth: int) -> Node:
    if depth > _DEEPEST:
        raise InputError("the pattern is nested too deeply, or a macro uses itself; simplify it")
    options: list[list[Node]] = [[]]
    for piece in pieces:
        if piece == closer:
            break
        if piece == "|":
            options.append([])
        elif piece in _CLOSERS:
            inner = _group(pieces, _CLOSERS[piece], names, depth + 1)
            options[-1].append(Choice((inner, EMPTY)) if piece == "[" else inner)
        elif piece != "the":
            options[-1].append(_leaf(piece, names, depth))
    else:
        if closer:
            raise InputError(f"a bracket is never closed; add its {closer}")
    if not all(options):
        raise InputError("a choice has an empty side; write [word] for something optional")
    return _choice([sequence(parts) for parts in options])


def _leaf(piece: str, names: Names, depth: int) -> Node:
    if piece in (")", "]", "{", "}"):
        raise InputError(f"{piece} has no partner; balance the brackets")
    if piece[0] == "{":
        return _slot(piece)
    if piece[0] == "$" and len(piece) > 1:
        named = names.read.get(piece) or names.given.get(piece[1:])
        if named is None:
            raise InputError(f"{piece} is not defined; add it under [words] or [macros]")
        if isinstance(named, frozenset):
            return phrases(named)
        if isinstance(named, str):
            named = names.read[piece] = _parse(named, names, depth + 1)
        return named
    if piece.endswith("'s") and len(piece) > 2:
        return Sequence((_leaf(piece[:-2], names, depth), _word("'s")))
    if piece in ("be", "..."):
        return Marker(piece)
    return _word(piece.removeprefix("\\").lower())


@lru_cache(maxsize=8192)
def _word(spelling: str) -> Word:
    return Word(frozenset([spelling]))


def _slot(piece: str) -> PatternSlot:
    found = _SLOT.fullmatch(piece)
    name, kind = found.groups("") if found else ("", "")
    is_kind = name in NAMED or name in _WRITTEN or name in FILLERS
    if is_kind and not kind:
        return PatternSlot("", name)
    if (name in ROLES and not kind) or kind in NAMED or kind in _WRITTEN:
        return PatternSlot(name, kind)
    raise InputError(
        f"{piece} is no slot; write {{subject}}, {{value}}, a kind such as {{date}}, "
        "or a qualifier such as {share:percent}"
    )


@lru_cache(maxsize=1024)
def phrases(listed: frozenset[str]) -> Node:
    """A node that matches any one of the `listed` words or phrases.

    Phrases of several words are tried first, word by word. Each is also kept whole, to match a
    name, which is a single unit.
    """
    split = [phrase.split() for phrase in sorted(listed) if " " in phrase]
    if len(split) > _MOST_LISTED:
        return _choice([Phrases(frozenset(map(tuple, split))), Word(listed)])
    longer = [sequence([*map(_word, phrase)]) for phrase in split]
    return _choice([*longer, Word(listed)])


def sequence(parts: list[Node]) -> Node:
    """A node for these parts in turn, with nested sequences flattened."""
    flat: list[Node] = []
    for part in parts:
        if isinstance(part, Sequence):
            flat += part.children
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else Sequence(tuple(flat))


def _choice(options: list[Node]) -> Node:
    if len(options) == 1:
        return options[0]
    single = frozenset().union(*(each.spellings for each in options if isinstance(each, Word)))
    merged = [each for each in options if not isinstance(each, Word)] + [Word(single)] * bool(
        single
    )
    return merged[0] if len(merged) == 1 else Choice(tuple(merged))


def children(node: Node) -> tuple[Node, ...]:
    return node.children if isinstance(node, _Branch) else ()


@lru_cache(maxsize=4096)
def slots(node: Node) -> frozenset[PatternSlot]:
    own = frozenset([node] if isinstance(node, PatternSlot) else ())
    return own.union(*map(slots, children(node)))


def spellings(node: Node) -> frozenset[str]:
    if isinstance(node, Phrases):
        return frozenset().union(*node.listed)
    own = node.spellings if isinstance(node, Word) else frozenset()
    return own.union(*map(spellings, children(node)))


def spell_out(node: Node) -> list[str]:
    """Every phrase that a pattern matches: "[chief] editor" gives "chief editor" and "editor".

    Raises `InputError` if it has anything but plain words, or multiplies out to too many phrases.
    """
    if isinstance(node, Word):
        return sorted(node.spellings)
    if isinstance(node, Phrases):
        return []  # the `Word` beside it has each of them whole
    if not isinstance(node, _Branch):
        raise InputError("a noun or label is plain words; put slots in clauses or phrases")
    spelt = [spell_out(each) for each in children(node)]
    if isinstance(node, Choice):
        return [phrase for option in spelt for phrase in option]
    found = [""]
    for part in spelt:
        found = [f"{before} {after}".strip() for before, after in product(found, part)]
        if len(found) > _MOST_PHRASES:
            raise InputError(f"it stands for over {_MOST_PHRASES} phrases; split it")
    return found

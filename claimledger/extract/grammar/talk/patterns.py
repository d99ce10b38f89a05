"""The patterns that are matched against an `Utterance`, as regular expressions.

A pattern has words, `(a|b)`, `[a|b]` and `$class`, as in a pack. `*` is any one word, `#` any that
starts with a digit, and `...` up to six words. `^` is the start of a clause, and `.` any mark or
the end.
"""

import re
from collections.abc import Iterator
from functools import cache

from claimledger.english.lexicon import words
from claimledger.extract.grammar.numerals import any_of
from claimledger.extract.regexes import regex

_PIECE = regex(r"\.\.\.|[()\[\]|]|[^\s()\[\]|]+")
_SYNTAX = {
    "(": "(?:",
    ")": ")",
    "[": "(?:",
    "]": ")?",
    "|": "|",
    "*": r"[\w$£€#<'][^ ]* ",
    "#": r"[$£€]?\d[^ ]* ",
    "...": r"(?:[\w$£€#<'][^ ]* ){0,6}?",
    ".": r"(?:[^\w$£€<'] |$)",
    "^": r"(?:^|(?<=[.,;:!?(-] )|(?<=\band )|(?<=\bbut )|(?<=\bso ))",
}
_NOTHING = frozenset([""])
_COMMON = words("prepositions", "determiners", "be", "joiners", "auxiliaries").union(
    "i we you it my our me not 's".split(), ",.!?"
)


@cache
def compiled(pattern: str, ending: str = "") -> re.Pattern[str]:
    """A pattern for words that each have a space after them. `ending` is added as it is."""
    pieces = (_SYNTAX.get(it) or _choice(it) for it in _PIECE.findall(pattern))
    return re.compile(f"(?<![^ ])(?:{''.join(pieces)}){ending}")


@cache
def needed(pattern: str) -> frozenset[str]:
    """Some words, as rare as may be, of which every match has one. With "" if it need have none.

    Most sentences have none of them, and so most patterns are never compiled or run.
    """
    return _needed(iter(_PIECE.findall(pattern)))


def _needed(pieces: Iterator[str]) -> frozenset[str]:
    """`needed`, for the pieces up to the end of their group."""
    options = [[_NOTHING]]
    for piece in pieces:
        if piece in (")", "]"):
            break
        if piece == "|":
            options.append([_NOTHING])
        elif piece == "(":
            options[-1].append(_needed(pieces))
        elif piece == "[":
            _needed(pieces)
        elif piece not in _SYNTAX:
            options[-1].append(_first_words(piece))
    return frozenset().union(*(min(option, key=_frequency) for option in options))


@cache
def _choice(piece: str) -> str:
    return f"(?:{any_of(words(piece[1:]))}) " if piece[0] == "$" else f"{re.escape(piece)} "


@cache
def _first_words(piece: str) -> frozenset[str]:
    listed = words(piece[1:]) if piece[0] == "$" else [piece]
    return frozenset(phrase.partition(" ")[0] for phrase in listed)


def _frequency(listed: frozenset[str]) -> tuple[bool, int, int]:
    return "" in listed, len(listed & _COMMON), len(listed)

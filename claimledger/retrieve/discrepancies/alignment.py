"""Aligns two sentences token by token, and pairs what is left over.

A figure is paired with a figure, a name with a name, and a word with its opposite.
"""

from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.retrieve.discrepancies.figures import are_comparable, disagree
from claimledger.retrieve.discrepancies.tokens import Token, is_common

_TYPO_LENGTH = 5


class Change(NamedTuple):
    """Tokens of one sentence, and those that stand in their place in the other."""

    reason: str
    left: list[Token]
    right: list[Token]


class Gap(NamedTuple):
    """What each sentence has between two runs that they share, less what has been paired."""

    left: list[Token]
    right: list[Token]


def aligned(left: list[Token], right: list[Token]) -> tuple[list[Token], list[Gap]]:
    """The tokens of `left` that `right` has too, if elsewhere or in other words, and the gaps."""
    shared, gaps, start, other_start = [], [], 0, 0
    edits = LCSseq.editops([it.key for it in left], [it.key for it in right])
    for block in edits.as_matching_blocks():
        if start < block.a or other_start < block.b:
            gaps.append(Gap(left[start : block.a], right[other_start : block.b]))
        start, other_start = block.a + block.size, block.b + block.size
        shared += left[block.a : start]
    for gap, other in permutations(gaps, 2):
        if not {it.key for it in gap.left}.isdisjoint(it.key for it in other.right):
            shared += [it for it, _ in _take(gap.left, other.right, lambda a, b: a.key == b.key)]
    for gap in gaps:
        shared += [it for it, _ in _take(gap.left, gap.right, are_alike)]
        for side, opposite in (gap, gap[::-1]):
            if side and _spell_one_name(side, opposite):
                shared.append(side[0])
                side.clear()
                opposite.clear()
    return shared, [gap for gap in gaps if gap.left or gap.right]


def _take(
    left: list[Token], right: list[Token], fits: Callable[[Token, Token], bool]
) -> list[tuple[Token, Token]]:
    """Remove from both lists the pairs that fit, in order, and return them."""
    pairs = []
    for token in list(left) if right else ():
        if partner := next((it for it in right if fits(token, it)), None):
            left.remove(token)
            right.remove(partner)
            pairs.append((token, partner))
    return pairs


def are_alike(one: Token, other: Token) -> bool:
    """Whether two tokens say the same: figures that agree, synonyms, or a word and its typo."""
    if one.figure and other.figure:
        return are_comparable(one.figure, other.figure) and not disagree(one.figure, other.figure)
    if not {one.kind, other.kind} <= {"word", "name"}:
        return one.word == other.word
    if vocabulary.are_antonyms(one.word, other.word):
        return False
    if one.kind == other.kind == "name" and _is_short_for(one.word, other.word):
        return True
    return vocabulary.are_synonyms(one.word, other.word) or _is_typo(one.word, other.word)


def _is_short_for(one: str, other: str) -> bool:
    """Whether one name starts with the other: "Sam" and "Samuel", "Brazil" and "Brazilian"."""
    shorter, longer = sorted((one, other), key=len)
    return longer.startswith(shorter)


def _is_typo(one: str, other: str) -> bool:
    """Whether a letter was dropped or doubled, or two were swapped.

    A changed letter too often makes another word or name.
    """
    shorter, longer = sorted((one, other), key=len)
    if len(longer) < _TYPO_LENGTH or len(longer) - len(shorter) > 1 or shorter[0] != longer[0]:
        return False
    if len(shorter) == len(longer):
        return sorted(one) == sorted(other) and sum(map(str.__ne__, one, other)) == 2
    return any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))


def _spell_one_name(short: list[Token], long: list[Token]) -> bool:
    """Whether one word is several run together, or their initials: "UK", "United Kingdom"."""
    if len(short) != 1 or len(long) < 2:
        return False
    initials = "".join(it.word[0] for it in long)
    return short[0].word in ("".join(it.word for it in long), initials, initials + "a")


def take_changes(gaps: list[Gap], is_casual: bool) -> list[Change]:
    """Take from the gaps all that can be paired. Figures come first.

    Two alternatives, such as "red" and "blue", are paired only if nothing else is.

    `is_casual` means that a sentence has no capitals, so any of its words may be a name.
    """
    found = []
    for gap in gaps:
        found += [_figure_change(*pair) for pair in _take(*gap, _are_rival_figures)]
    if not found:
        found += _moved_figure(gaps)
    for gap in gaps:
        found += _opposites(gap)
    for gap in gaps:
        for kind in ("code", "name"):
            left, right = ([it for it in side if it.kind == kind] for side in gap)
            if kind == "name" and (left or right):
                left, right = (_whole_name(side, is_casual) for side in gap)
            if left and right:
                gap.left[:] = [it for it in gap.left if it not in left]
                gap.right[:] = [it for it in gap.right if it not in right]
                found.append(Change(kind, left, right))
    for gap in () if found else gaps:
        pairs = _take(*gap, lambda a, b: vocabulary.are_alternatives(a.word, b.word))
        found += [Change("alternative", [a], [b]) for a, b in pairs]
    return found


def _whole_name(tokens: list[Token], is_casual: bool) -> list[Token]:
    """The names among a gap's tokens, or all of them if they could be one typed in lower case."""
    names = [it for it in tokens if it.kind == "name"]
    could_be = len(tokens) <= 2 and all(
        it.kind == "name" or (it.kind == "word" and not is_common(it.word)) for it in tokens
    )
    return list(tokens) if could_be and (names or is_casual) else names


def _are_rival_figures(one: Token, other: Token) -> bool:
    return bool(one.figure and other.figure and are_comparable(one.figure, other.figure))


def _figure_change(one: Token, other: Token) -> Change:
    assert one.figure
    return Change(one.figure.kind, [one], [other])


def _moved_figure(gaps: list[Gap]) -> list[Change]:
    """The change, if all that is left over is a figure on each side, in different places."""
    left, right = ([token for gap in gaps for token in gap[side]] for side in (0, 1))
    if not (len(left) == len(right) == 1 and _are_rival_figures(*left, *right)):
        return []
    gaps.clear()
    return [] if are_alike(*left, *right) else [_figure_change(*left, *right)]


def _opposites(gap: Gap) -> list[Change]:
    """A gap's negation or opposites. Two of them cancel out: "not excluded" is "included"."""
    pairs = _take(*gap, lambda a, b: vocabulary.are_antonyms(a.word, b.word))
    found = [Change("antonym", [a], [b]) for a, b in pairs]
    left, right = ([it for it in side if it.kind == "negator"] for side in gap)
    if not (left or right):
        return found
    for side in gap:
        side[:] = [it for it in side if it.kind != "negator"]
    is_odd = (len(left) + len(right) + len(found)) % 2
    return [Change("negation", left, right)] if is_odd else []

"""Whether two sentences say nearly the same, and differ in a way that both cannot be right.

They are aligned token by token. What is left over is paired: figure with figure, name with name,
word with its opposite. Whatever is still left may be what tells two subjects apart ("windscreen
claims", "theft claims"), so it counts against the pair, and only many shared words outweigh it.
"""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from claimledger.retrieve.discrepancies import vocabulary
from claimledger.retrieve.discrepancies.figures import RATE, RELATIVE_DAY, disagree
from claimledger.retrieve.discrepancies.tokens import Token, Wording

Span = tuple[int, int]

# How many shared tokens it takes to outweigh each thing that counts against a pair.
_STRAY = 3  # a word that only one has, in the clause that differs or in a setting
_DISTANT = 1  # the same, elsewhere
_SECOND_FIGURE = 2
_SECOND_CHANGE = 7  # a name or an opposite, besides what the reason names
# How many it takes in any case.
_LEAST = 2
_LEAST_FOR_NAME = 4
_LEAST_IN_SUBJECT = 7
_TYPO_LENGTH = 5


class Difference(NamedTuple):
    """Why two sentences disagree, and where in each. `shared` are the tokens that both have."""

    reason: str
    spans: tuple[Span, Span]
    shared: list[Token]


class _Change(NamedTuple):
    """Tokens of one sentence, and those that stand in their place in the other."""

    reason: str
    left: list[Token]
    right: list[Token]


class _Gap(NamedTuple):
    """What each sentence has between two runs that they share, less what has been paired."""

    left: list[Token]
    right: list[Token]


def difference(one: Wording, other: Wording, allowance: int = 0) -> Difference | None:
    """How two sentences disagree, if they do. `allowance` counts as so many more shared tokens."""
    shared, gaps = _aligned(one.tokens, other.tokens)
    if len(shared) < _LEAST or not gaps or _differ_in_mood(one, other, gaps):
        return None
    changes = _changes(gaps)
    if not changes or any(_is_other_subject(it, changes, one, other) for it in changes):
        return None
    main = changes[0]
    needed = _least(main, one, other) + _against(changes, gaps, one, other)
    if len(shared) + allowance < needed:
        return None
    alike = [it for it in changes if it.reason == main.reason]
    spans = (
        _span([token for it in alike for token in it.left], main.right, other, one),
        _span([token for it in alike for token in it.right], main.left, one, other),
    )
    return Difference("number" if main.reason == "code" else main.reason, spans, shared)


def _aligned(left: list[Token], right: list[Token]) -> tuple[list[Token], list[_Gap]]:
    """The tokens of `left` that `right` has too, if elsewhere or in other words, and the gaps."""
    matcher = SequenceMatcher(None, [it.key for it in left], [it.key for it in right], False)
    shared, gaps = [], []
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        if tag == "equal":
            shared += left[start:end]
        else:
            gaps.append(_Gap(left[start:end], right[other_start:other_end]))
    whole = [(gap, other) for gap in gaps for other in gaps]
    for gap, other in whole:
        shared += [it for it, _ in _take(gap.left, other.right, lambda a, b: a.key == b.key)]
    for gap in gaps:
        shared += [it for it, _ in _take(gap.left, gap.right, _are_alike)]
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


def _are_alike(one: Token, other: Token) -> bool:
    if one.figure and other.figure:
        return one.figure.unit == other.figure.unit and not disagree(one.figure, other.figure)
    if not {one.kind, other.kind} <= {"word", "name"}:
        return one.word == other.word
    if vocabulary.are_antonyms(one.word, other.word):
        return False
    return vocabulary.are_synonyms(one.word, other.word) or _is_typo(one.word, other.word)


def _is_typo(one: str, other: str) -> bool:
    """Whether a letter was dropped or doubled, or two were swapped.

    A changed letter too often makes another word or name.
    """
    shorter, longer = sorted((one, other), key=len)
    if len(longer) < _TYPO_LENGTH or shorter[0] != longer[0]:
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


def _differ_in_mood(one: Wording, other: Wording, gaps: list[_Gap]) -> bool:
    """Whether only one is a plan, a condition or a thing of the past, or adds to the other."""
    for listed in (vocabulary.UNREAL, vocabulary.CONDITIONS, vocabulary.ADDITIONS):
        if listed.isdisjoint(one.words) != listed.isdisjoint(other.words):
            return True
    return any(
        "will" in a.words and "will" not in b.words and b.is_past
        for a, b in ((one, other), (other, one))
    )


def _changes(gaps: list[_Gap]) -> list[_Change]:
    """Take from the gaps all that can be paired. Figures come first."""
    found = []
    for gap in gaps:
        found += [_figure_change(*pair) for pair in _take(*gap, _are_comparable)]
    if not found:
        found += _moved_figure(gaps)
    turns = []
    for gap in gaps:
        turns += _turns(gap)
    for gap in gaps:
        for kind in ("code", "name"):
            left, right = ([it for it in side if it.kind == kind] for side in gap)
            if left and right:
                gap.left[:] = [it for it in gap.left if it not in left]
                gap.right[:] = [it for it in gap.right if it not in right]
                turns.append(_Change(kind, left, right))
    return found + turns


def _are_comparable(one: Token, other: Token) -> bool:
    return bool(one.figure and other.figure and one.figure.unit == other.figure.unit)


def _figure_change(one: Token, other: Token) -> _Change:
    assert one.figure
    return _Change(one.figure.kind, [one], [other])


def _moved_figure(gaps: list[_Gap]) -> list[_Change]:
    """The change, if all that is left over is a figure on each side, in different places."""
    left, right = ([token for gap in gaps for token in gap[side]] for side in (0, 1))
    if not (len(left) == len(right) == 1 and _are_comparable(*left, *right)):
        return []
    gaps.clear()
    return [] if _are_alike(*left, *right) else [_figure_change(*left, *right)]


def _turns(gap: _Gap) -> list[_Change]:
    """A gap's negation or opposites. Two of them cancel out: "not excluded" is "included"."""
    pairs = _take(*gap, lambda a, b: vocabulary.are_antonyms(a.word, b.word))
    found = [_Change("antonym", [a], [b]) for a, b in pairs]
    left, right = ([it for it in side if it.kind == "negator"] for side in gap)
    if not (left or right):
        return found
    for side in gap:
        side[:] = [it for it in side if it.kind != "negator"]
    return (
        [] if (len(left) + len(right) + len(found)) % 2 == 0 else [_Change("negation", left, right)]
    )


def _is_other_subject(
    change: _Change, changes: list[_Change], one: Wording, other: Wording
) -> bool:
    """Whether the change says what each sentence is about, and not what is so of it."""
    sides = [(it, one) for it in change.left[:1]] + [(it, other) for it in change.right[:1]]
    token, wording = sides[0]
    in_subject = all(whole.is_subject(it) for it, whole in sides)
    is_supposed = wording.openers.get(token.clause) in vocabulary.CONDITIONS
    if change.reason == "code":
        at = wording.tokens.index(token)
        is_section = at > 0 and wording.tokens[at - 1].word in vocabulary.SECTIONS
        return in_subject or is_section or len(changes) > 1
    if change.reason in ("name", "negation", "antonym"):
        return is_supposed or (change.reason == "name" and in_subject)
    unit = token.figure.unit if token.figure else ""
    if change.reason in ("date", "time", "ordinal") or unit == RATE:
        others = [it for it in changes if it.reason != change.reason]
        return unit == RELATIVE_DAY or in_subject or bool(others)
    return (is_supposed or in_subject) and len(changes) > 1


def _least(main: _Change, one: Wording, other: Wording) -> int:
    if main.reason == "name":
        return _LEAST_FOR_NAME
    if main.reason == "antonym" and one.is_subject(main.left[0]):
        return _LEAST_IN_SUBJECT
    return _LEAST


def _against(changes: list[_Change], gaps: list[_Gap], one: Wording, other: Wording) -> int:
    """How many shared tokens it takes to outweigh all that differs besides the first change."""
    main = changes[0]
    total = sum(
        _SECOND_FIGURE if it.left and it.left[0].figure else _SECOND_CHANGE for it in changes[1:]
    )
    for side, wording in enumerate((one, other)):
        own = (main.left, main.right)[side] or _beside(main[2 - side], (other, one)[side], wording)
        clauses = {it.clause for it in own}
        for token in (token for gap in gaps for token in gap[side]):
            is_setting = wording.openers.get(token.clause) in vocabulary.SETTINGS
            is_near = token.clause in clauses or is_setting or wording.is_subject(token)
            total += _STRAY if is_near else _DISTANT
    return total


def _beside(negators: list[Token], denying: Wording, plain: Wording) -> list[Token]:
    """The token of the plain sentence that the other denies."""
    at = denying.tokens.index(negators[0])
    around = [*denying.tokens[at + 1 :], *reversed(denying.tokens[:at])]
    return next(([it] for near in around for it in plain.tokens if it.key == near.key), [])


def _span(own: list[Token], opposite: list[Token], other: Wording, wording: Wording) -> Span:
    tokens = own or _beside(opposite, other, wording) or wording.tokens
    return min(it.start for it in tokens), max(it.end for it in tokens)

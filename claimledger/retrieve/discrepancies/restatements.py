"""Finds two figures that one person gave, in any words, for what a question asks."""

import re
from itertools import pairwise
from typing import NamedTuple

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.retrieve.discrepancies.differences import Difference
from claimledger.retrieve.discrepancies.figures import (
    RATE,
    RELATIVE_DAY,
    Figure,
    are_comparable,
    disagree,
)
from claimledger.retrieve.discrepancies.sentences import Sentence, roots_of
from claimledger.retrieve.discrepancies.tokens import Token, Wording

# How many tokens on each side of a figure may say what it is a figure of.
_REACH = 2
# So many of a question's words in both sentences are enough, however long it is.
_ENOUGH = 3
# The kinds of figure that a question asks for, by the first of these that it has. With none, they
# are those that its words name, as "budget" does. A sum, or "when did", may span several occasions.
_PHRASES = {
    re.compile(rf"\b(?:{pattern})\b", re.I): frozenset(kinds.split())
    for pattern, kinds in (
        ("between|across|compare|compared|combined|altogether|total (?:days|hours|time)", ""),
        ("how many", "number duration"),
        ("how much", "number amount duration"),
        ("how long", "duration"),
        ("when(?:['’]s| is| are| do| does| will)", "date time"),
        (r"\A(?:have|has|did|how|why|when)", ""),
    )
}
_MARGIN = frozenset("more less fewer over under off extra cheaper".split())


class Asked(NamedTuple):
    """The roots of a question's words, and the kinds of figure that would answer it."""

    roots: frozenset[str] = frozenset()
    kinds: frozenset[str] = frozenset()


class _Answer(NamedTuple):
    """A figure, with the question's words that are beside it and those in its clause."""

    figure: Figure
    beside: frozenset[str]
    in_clause: frozenset[str]


def asked_by(question: str) -> Asked:
    roots = roots_of(question)
    named = frozenset(kind for kind, it in vocabulary.ASKING.items() if not roots.isdisjoint(it))
    return Asked(roots, next((it for by, it in _PHRASES.items() if by.search(question)), named))


def may_restate(one: Sentence, other: Sentence, asked: Asked) -> bool:
    """Whether a figure is asked for, and both have digits and the question's words."""
    least = min(max(2, len(asked.roots) // 2), _ENOUGH)
    return (
        bool(asked.kinds)
        and len(asked.roots & one.roots & other.roots) >= least
        and one.has_digits
        and other.has_digits
    )


def restatement(one: Sentence, other: Sentence, asked: Asked) -> Difference | None:
    """The difference, if each gives another figure for what is asked."""
    if not may_restate(one, other, asked):
        return None
    left, right = _answers(one, other, asked), _answers(other, one, asked)
    for a in left:
        for b in right:
            if not (are_comparable(a.figure, b.figure) and disagree(a.figure, b.figure)):
                continue
            if a.beside & b.beside or (
                _is_sole(a, left) and _is_sole(b, right) and len(a.in_clause & b.in_clause) > 1
            ):
                return Difference(a.figure.kind, (a.figure[:2], b.figure[:2]), [])
    return None


def _is_sole(answer: _Answer, answers: list[_Answer]) -> bool:
    """Whether it has a unit, as a count has not, and no other answer has that unit."""
    unit = answer.figure.unit
    return bool(unit) and sum(it.figure.unit == unit for it in answers) == 1


def _answers(sentence: Sentence, other: Sentence, asked: Asked) -> list[_Answer]:
    """The figures that may answer the question, but for those that the other sentence has too."""
    wording, tokens, found = sentence.wording, sentence.wording.tokens, []
    # "Sprint 2" is not the sprint that the other sentence means.
    if any(
        a.key in asked.roots
        and b.kind == "code"
        and b.key not in other.keys
        and a.word in vocabulary.LABELS
        for a, b in pairwise(tokens)
    ):
        return []
    for at, token in enumerate(tokens):
        figure = token.figure
        if not figure or figure.kind not in asked.kinds or figure.unit in (RATE, RELATIVE_DAY):
            continue
        # A count comes before what it counts.
        first = max(at - _REACH, 0) if figure.unit else at
        beside = {it.key for it in tokens[first : at + 1 + _REACH] if it.clause == token.clause}
        # "..., which is 15%" and "..., so it is at 3 pm" go on from the clauses before them.
        goes_on = wording.openers[token.clause] in ("which", "so", "that")
        least = token.clause - 2 * goes_on
        in_clause = {it.key for it in tokens if least <= it.clause <= token.clause}
        if goes_on and not figure.unit and beside == {token.key}:
            beside = in_clause
        # Asked for a budget, what was spent is no answer.
        sums = asked.roots & vocabulary.ASKING["amount"] if figure.kind == "amount" else frozenset()
        is_other_sum = sums and sums.isdisjoint(in_clause if goes_on else beside)
        if not (token.key in other.keys or is_other_sum or _is_margin(token, wording)):
            found.append(_Answer(figure, asked.roots & beside, asked.roots & in_clause))
    return found


def _is_margin(token: Token, wording: Wording) -> bool:
    """Whether the figure is the difference between two others: "by $50", "$8 over"."""
    if token.figure is None or token.figure.parts:
        return False
    at = wording.starts.index(token.start)
    return wording.words[at - 1 : at] == ["by"] or not _MARGIN.isdisjoint(
        wording.words[at + 1 : at + 2]
    )

"""Whether two sentences say nearly the same, and differ in a way that both cannot be right.

Whatever `alignment` cannot pair may be what tells two subjects apart ("windscreen claims", "theft
claims"), so it counts against the pair, and only many shared words outweigh it.
"""

import re
from itertools import pairwise
from typing import NamedTuple

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.retrieve.discrepancies.alignment import (
    Change,
    Gap,
    aligned,
    are_alike,
    take_changes,
)
from claimledger.retrieve.discrepancies.figures import RATE, RELATIVE_DAY
from claimledger.retrieve.discrepancies.tokens import Token, Wording

Span = tuple[int, int]

# How many shared tokens it takes to outweigh each thing that counts against a pair.
_STRAY = 3  # a word that only one has, in the clause that differs or in a setting
_MOST_STRAYS = 2  # of one run
_DISTANT = 1  # a run of such words elsewhere
_SECOND_FIGURE = 2
_SECOND_TURN = 5  # an opposite or a negation, besides what the reason names
_OTHER_SUBJECT = 7  # a second name, or another word in the subject or a setting
# How many it takes in any case.
_LEAST = 2
_LEAST_FOR_NAME = 4
_LEAST_FOR_ALTERNATIVE = 6
_LEAST_IN_SUBJECT = 7
_LEAST_IN_REPORT = 12
# One name for another is weak evidence, so all else that differs counts so many times over.
_FOR_NAME = 4
# Each shared token beyond this many counts twice, since so long a likeness is no coincidence.
_LONG = 10
# More tokens than this are a list, and slow to align.
_LONGEST = 100
_CONTRASTS = {"mr": ("mrs", "ms"), "mrs": ("mr",), "ms": ("mr",), "to": ("from",), "from": ("to",)}
_DENIED_REACH = 3
_REASONS = {"code": "number", "alternative": "antonym"}


class Difference(NamedTuple):
    """Why two sentences disagree, and where in each. `shared` are the tokens that both have."""

    reason: str
    spans: tuple[Span, Span]
    shared: list[Token]


class Ties(NamedTuple):
    """What suggests, besides their words, that two sentences are of one subject."""

    # Both bear on one question.
    is_asked: bool
    has_one_title: bool
    # That title names a thing, and not a kind of document.
    has_one_name: bool


def difference(one: Wording, other: Wording, ties: Ties) -> Difference | None:
    """How two sentences disagree, if they do."""
    if max(len(one.tokens), len(other.tokens)) > _LONGEST:
        return None
    shared, gaps = aligned(one.tokens, other.tokens)
    if len(shared) < _LEAST:
        return None
    if not gaps:
        return _exchange(one, other, shared)
    if _differ_in_mood(one, other) or _differ_in_light_words(one, other):
        return None
    is_casual = one.is_lower_case or other.is_lower_case
    changes = [it for it in take_changes(gaps, is_casual) if _is_direct(it, one, other)]
    if ties.has_one_title and one.words[:2] == other.words[:2] == ["as", "of"]:
        # A running total: under one title, the later figure makes the earlier stale.
        changes = [it for it in changes if it.reason != "date"] or changes
    if not changes or _can_both_hold(changes, one, other):
        return None
    main = changes[0]
    if any(_is_other_subject(it, changes, one, other) for it in changes) and not (
        _is_renamed(changes, gaps, shared, one, ties)
    ):
        return None
    against = _against(changes, gaps, one, other)
    if main.reason in ("name", "code", "alternative"):
        against *= _FOR_NAME
    elif ties.has_one_name:
        against //= 2
    weight = len(shared) + max(len(shared) - _LONG, 0) + ties.is_asked + ties.has_one_title
    if weight < _least(changes, one, other) + against:
        return None
    spans = (
        _span(_own(main.left, main.right, one, other)),
        _span(_own(main.right, main.left, other, one)),
    )
    return Difference(_REASONS.get(main.reason, main.reason), spans, shared)


def _exchange(one: Wording, other: Wording, shared: list[Token]) -> Difference | None:
    """The difference, if two names or figures have changed places and no other word has moved."""
    left, right = _terms(one), _terms(other)
    if len(left) != len(right) or sorted(one.words) != sorted(other.words):
        return None
    places = [at for at, (a, b) in enumerate(zip(left, right, strict=True)) if _keys(a) != _keys(b)]
    if len(places) != 2:
        return None
    first, last = left[places[0]], left[places[1]]
    kinds = {it.figure.unit if it.figure else it.kind for it in first + last}
    if len(kinds) > 1 or not (first[0].figure or "name" in kinds):
        return None
    between = [
        word
        for word, start in zip(one.words, one.starts, strict=True)
        if first[-1].start < start < last[0].start
    ]
    is_listed = places[1] - places[0] == 1 or all(
        it[0].kind == first[0].kind for it in left[places[0] : places[1]]
    )
    is_mutual = "name" in kinds and not vocabulary.MUTUAL.isdisjoint(map(vocabulary.root, between))
    if is_listed or is_mutual:
        return None
    reason = first[0].figure.kind if first[0].figure else "name"
    return Difference(reason, (_span(first), _span(right[places[0]])), shared)


def _terms(wording: Wording) -> list[list[Token]]:
    """The tokens one by one, but with the words of each name together."""
    terms: list[list[Token]] = []
    for token in wording.tokens:
        last = terms[-1][-1] if terms else None
        if last and last.kind == token.kind == "name" and last.end + 1 == token.start:
            terms[-1].append(token)
        else:
            terms.append([token])
    return terms


def _keys(tokens: list[Token]) -> list[str]:
    return [it.key for it in tokens]


def _can_both_hold(changes: list[Change], one: Wording, other: Wording) -> bool:
    """Whether two denials cancel out ("not enter without a badge"), or one only adds ("also")."""
    denials = [_first(it, one, other)[0].word for it in changes if it.reason == "negation"]
    if len(denials) == 2 and "without" in denials:
        return True
    adds = {vocabulary.ADDITIONS.isdisjoint(it.words) for it in (one, other)}
    return len(adds) > 1 and changes[0].reason != "negation"


def _is_renamed(
    changes: list[Change], gaps: list[Gap], shared: list[Token], one: Wording, ties: Ties
) -> bool:
    """Whether a long sentence has another name, and nothing else that differs.

    Terms and conditions are the same for many parties, but the report of an event is not.
    """
    verb, _ = _predicate(one)
    is_report = one.is_past and len(shared) >= _LEAST_IN_REPORT
    return (
        [it.reason for it in changes] == ["name"]
        and not any(gap.left or gap.right for gap in gaps)
        and (is_report or (ties.has_one_name and len(shared) >= _LEAST_IN_SUBJECT))
        and vocabulary.root(verb) not in vocabulary.MANY
    )


def _predicate(wording: Wording) -> tuple[str, str]:
    """The two words after the subject, each "" if there is none."""
    verb, after = [*wording.words[len(wording.subject) :], "", ""][:2]
    return verb, after


def _differ_in_mood(one: Wording, other: Wording) -> bool:
    """Whether only one is a plan, a condition or a thing of the past."""
    for listed in (vocabulary.UNREAL, vocabulary.CONDITIONS):
        if listed.isdisjoint(one.words) != listed.isdisjoint(other.words):
            return True
    return any(
        "will" in a.words and "will" not in b.words and b.is_past
        for a, b in ((one, other), (other, one))
    )


def _differ_in_light_words(one: Wording, other: Wording) -> bool:
    """Whether words that are no tokens tell two subjects apart: Mr and Mrs, or to and from."""
    left, right = (set(pairwise(it.words)) for it in (one, other))
    return any(
        (opposite, word) in right - left
        for first, word in left - right
        for opposite in _CONTRASTS.get(first, ())
    )


def _is_direct(change: Change, one: Wording, other: Wording) -> bool:
    """False if a name has only moved, or if the other sentence lacks what a negation denies."""
    if change.reason == "name":  # the names of a list, in another order
        keys = [{it.key for it in wording.tokens} for wording in (other, one)]
        return not any(
            all(it.key in known for it in names)
            for names, known in zip((change.left, change.right), keys, strict=True)
        )
    if change.reason != "negation":
        return True
    (negator, denying), plain = _first(change, one, other), other if change.left else one
    at = denying.tokens.index(negator)
    before, after = denying.tokens[max(at - 1, 0) : at], denying.tokens[at + 1 : at + 2]
    places = [
        [at for at, it in enumerate(plain.tokens) if it.key == token.key or are_alike(it, token)]
        for token in before + after
    ]
    if len(places) < 2:
        return any(places) and negator.word != "without"
    return any(-1 <= b - a <= _DENIED_REACH for a in places[0] for b in places[1])


def _is_other_subject(change: Change, changes: list[Change], one: Wording, other: Wording) -> bool:
    """Whether the change gives the two sentences different subjects or occasions."""
    token, wording = _first(change, one, other)
    in_subject = _is_in_subject(change, one, other)
    is_supposed = wording.openers.get(token.clause) in vocabulary.CONDITIONS
    before = wording.tokens[: wording.tokens.index(token)]
    if change.reason == "code":
        is_section = bool(before) and before[-1].word in vocabulary.SECTIONS
        return in_subject or is_section or len(changes) > 1 or _is_one_of_many(before, wording)
    if change.reason == "name":
        is_open = len(changes) == 1 and _is_one_of_many(before, wording)
        is_role = len(changes) == 1 and _has_sole_role(one) and _has_sole_role(other)
        return is_supposed or is_open or (in_subject and not (is_role or _is_part(token, wording)))
    if change.reason == "alternative":
        return is_supposed or _selects(token, wording) or _is_one_of_many(before, wording)
    if change.reason in ("negation", "antonym"):
        return is_supposed or _is_in_relative_clause(token, wording)
    unit = token.figure.unit if token.figure else ""
    if change.reason in ("date", "time", "ordinal") or unit == RATE:
        has_others = any(it.reason != change.reason and not _is_day(it, one) for it in changes)
        is_event = change.reason == "date" and not token.word.endswith(("day", "days"))
        return unit == RELATIVE_DAY or has_others or (in_subject and not is_event)
    return is_supposed and len(changes) > 1


def _is_day(change: Change, one: Wording) -> bool:
    """Whether a changed number is a day that shares the next one's month: "6 and 7 May"."""
    if change.reason != "number" or not (
        change.left[0].word.isdigit() and len(change.left[0].word) <= 2
    ):
        return False
    after = one.tokens[one.tokens.index(change.left[0]) + 1 :]
    following = next((it for it in after if not (it.word.isdigit() and len(it.word) <= 2)), None)
    return bool(
        following
        and following.figure
        and following.figure.kind == "date"
        and re.match(r"\d\d? ", following.word)
    )


def _first(change: Change, one: Wording, other: Wording) -> tuple[Token, Wording]:
    return (change.left[0], one) if change.left else (change.right[0], other)


def _is_in_subject(change: Change, one: Wording, other: Wording) -> bool:
    return all(map(one.is_subject, change.left[:1])) and all(
        map(other.is_subject, change.right[:1])
    )


def _has_sole_role(wording: Wording) -> bool:
    """Whether only one subject can be what the sentence says: "... is the chair", "... chaired"."""
    verb, after = _predicate(wording)
    is_definite = verb in ("is", "was", "are", "were") and after in ("the", "our")
    return is_definite or (vocabulary.root(verb) in vocabulary.SOLE_ROLES and after == "the")


def _is_part(token: Token, wording: Wording) -> bool:
    """Whether the token is a middle name or surname in a sentence that also gives a birth."""
    at = wording.tokens.index(token)
    is_inner = at > 0 and wording.tokens[at - 1].end + 1 == token.start
    return is_inner and wording.tokens[at - 1].kind == "name" and "born" in wording.words


def _is_one_of_many(before: list[Token], wording: Wording) -> bool:
    """Whether what follows these tokens need not be the only one: "has an office in Leeds"."""
    has_one = any(a in ("has", "have") and b in ("a", "an") for a, b in pairwise(wording.words))
    return has_one or any(it.key in vocabulary.MANY and it.kind == "word" for it in before[-1:])


def _is_in_relative_clause(token: Token, wording: Wording) -> bool:
    """Whether the token picks out whom the sentence is about: "staff who do not drive"."""
    return any(it in ("who", "that", "whose") for it in wording.words[1:3]) and (
        token in wording.tokens[:3]
    )


def _least(changes: list[Change], one: Wording, other: Wording) -> int:
    main = changes[0]
    if main.reason == "name":
        before = one.words[: one.starts.index(main.left[0].start)]
        return _LEAST_FOR_NAME - (not vocabulary.ONLY_ONE.isdisjoint(before[-1:]))
    if main.reason == "alternative":
        return _LEAST_FOR_ALTERNATIVE
    if not _is_in_subject(main, one, other):
        return _LEAST
    if main.reason in ("antonym", "date"):
        return _LEAST_IN_SUBJECT
    if len(changes) == 1:
        return _LEAST
    # Two figures differ, and the first may choose the second: "after two years, 26 days".
    is_count = main.reason == "number" and one.openers[main.left[0].clause] == main.left[0].word
    return _LEAST + _SECOND_FIGURE if is_count else _LEAST_IN_SUBJECT + _SECOND_FIGURE


def _against(changes: list[Change], gaps: list[Gap], one: Wording, other: Wording) -> int:
    """How many shared tokens it takes to outweigh all that differs besides the first change."""
    main = changes[0]
    total = sum(_cost(it, one, other) for it in changes[1:] if not _repeats(it, main))
    owns = _own(main.left, main.right, one, other), _own(main.right, main.left, other, one)
    replaced = 0
    for gap in gaps:
        for strays, own, wording in zip(gap, owns, (one, other), strict=True):
            near = [it for it in strays if _is_near(it, own[0], wording)]
            total += _STRAY * min(len(near), _MOST_STRAYS) + _DISTANT * (len(near) < len(strays))
        if gap.left and gap.right:
            first, changed = gap.left[0], owns[0][0]
            if _selects(first, one) and changed.figure:
                replaced = _OTHER_SUBJECT
            elif _selects(first, one) or (
                first.clause == changed.clause and first.start < changed.start
            ):
                replaced = max(replaced, _STRAY)
    return total + replaced


def _cost(change: Change, one: Wording, other: Wording) -> int:
    """How much a second change counts against a pair."""
    token, wording = _first(change, one, other)
    if token.figure:
        return _SECOND_FIGURE
    return _OTHER_SUBJECT if change.reason == "name" or _selects(token, wording) else _SECOND_TURN


def _repeats(change: Change, main: Change) -> bool:
    """Whether it is the main change again, as when a name comes twice."""
    again, first = ({token.key for token in it.left + it.right} for it in (change, main))
    return again <= first and change.reason != "negation"


def _is_near(stray: Token, changed: Token, wording: Wording) -> bool:
    """Whether a word that only one sentence has may narrow what it says, as a greeting does not."""
    is_setting = wording.openers.get(stray.clause) in vocabulary.SETTINGS
    return stray.clause == changed.clause or (is_setting and _selects(stray, wording))


def _selects(token: Token, wording: Wording) -> bool:
    """Whether the token helps to say what, when or where the sentence is about."""
    opener = wording.openers.get(token.clause)
    is_afterthought = token.clause > 0 and opener in ("with", "including")
    return wording.is_subject(token) or (opener in vocabulary.SETTINGS and not is_afterthought)


def _own(own: list[Token], opposite: list[Token], wording: Wording, other: Wording) -> list[Token]:
    """A sentence's side of a change. Opposite a negator, it is the token that is denied."""
    if own:
        return own
    at = other.tokens.index(opposite[0])
    around = [*other.tokens[at + 1 :], *reversed(other.tokens[:at])]
    denied = ([it] for near in around for it in wording.tokens if it.key == near.key)
    return next(denied, wording.tokens)


def _span(tokens: list[Token]) -> Span:
    return min(it.start for it in tokens), max(it.end for it in tokens)

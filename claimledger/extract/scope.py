"""Whether a sentence asserts what it mentions: negation, hedges, conditions and questions."""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.extract.pack import words
from claimledger.extract.units import Unit

_CLAUSE_BREAKS = (";", ":", "but", "because", "although", "though", "however", "so")


class Stance(NamedTuple):
    negated: bool = False
    hedged: bool = False
    # "Used to", "former": over, at some time not given.
    former: bool = False
    past_tense: bool = False
    # "No longer": the denial of something that once held.
    lapsed: bool = False


def stance_of(
    units: Sequence[Unit], first: int, last: int, verbal: Sequence[Unit]
) -> Stance | None:
    """For a match over `first` to `last` with these `verbal` words. None if it asserts nothing."""
    symbols = [unit.symbol for unit in units]
    before, after = symbols[:first], symbols[last + 1 :]
    if "?" in after or not words("conditions").isdisjoint(before) or {"if", "unless"} & set(after):
        return None
    frame = _frame(before)
    if frame is None or (after[:1] == ["is"] and not words("discrediting").isdisjoint(after[:3])):
        return None
    inside = [unit.symbol for unit in verbal]
    lapsed = "longer" in inside
    negations = sum(word in words("negators") for word in inside) + ("no" in inside)
    hedges = words("modals", "hedges") - {"in"}
    closing = [word for word in after[-4:] if word[0].isalpha()]
    afterthought = bool(closing) and closing[-1] in words("hedges") | {"think", "believe", "guess"}
    finite = next(
        (word for word in inside if word in words("be", "past_forms") or word in _PRESENT), None
    )
    return Stance(
        negated=frame.negated != (negations % 2 == 1),
        hedged=frame.hedged or afterthought or not hedges.isdisjoint(inside),
        former=not words("formerly").isdisjoint(inside),
        past_tense=finite in words("past_forms") if finite else False,
        lapsed=lapsed,
    )


_PRESENT = ("has", "have", "do", "does")


def _frame(before: list[str]) -> Stance | None:
    """What the words before the subject do to its clause."""
    starts = [index + 1 for index, word in enumerate(before) if word in _CLAUSE_BREAKS]
    clause = before[max(starts, default=0) :]
    if clause[:2] == ["no", ","]:
        clause = clause[2:]
    negated = False
    for frame in words("denial_frames"):
        pattern = [*frame.split(), "that"]
        if clause[-len(pattern) :] == pattern:
            negated, clause = True, clause[: -len(pattern)]
            break
    # A negation in an earlier clause, joined by "and", has no hold on this one.
    own = clause if "that" in clause or clause[-1:] != ["and"] else []
    if not words("discrediting").isdisjoint(own):
        return None
    if not words("denying").isdisjoint(own):
        return Stance(negated=not negated, hedged=True)
    return Stance(negated, hedged=not words("doubting", "hedges").isdisjoint(own))

"""Whether a sentence asserts what it mentions: negation, hedges, conditions and questions."""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.extract.pack import words
from claimledger.extract.units import Unit

_CLAUSE_BREAKS = (";", ":", "but", "because", "although", "though", "however", "so")
_FINITE = ("has", "have", "had", "do", "does", "did")


class Stance(NamedTuple):
    negated: bool = False
    hedged: bool = False
    # "Used to", "former": over, at some time not given.
    former: bool = False
    past_tense: bool = False
    # "No longer": the denial of something that once held.
    lapsed: bool = False
    # "Has left", "just quit": news, and so true as it is written.
    recent: bool = False
    # "Joins", "will move": a date with no year lies ahead.
    prospective: bool = False
    # Told as one step of a story, and so not as how things now stand.
    narrated: bool = False


def stance_of(
    units: Sequence[Unit], first: int, last: int, verbal: list[str], verb: str
) -> Stance | None:
    """For a match from `first` to `last`, given the words that qualify its verb, if it has one.

    None if the sentence neither asserts nor denies it.
    """
    symbols = [unit.symbol for unit in units]
    before, after = symbols[:first], symbols[last + 1 :]
    is_conditional = not words("conditions").isdisjoint(before) or {"if", "unless"} & set(after)
    is_disowned = after[:1] == ["is"] and not words("discrediting").isdisjoint(after[:3])
    frame = _frame(before)
    if frame is None or "?" in after or is_conditional or is_disowned:
        return None
    negations = sum(word in words("negators") or word == "no" for word in verbal)
    negated = frame.negated != (negations % 2 == 1)
    # "Not on Fridays" and "not just at Norvane" deny only part of it.
    is_partial = (after[:1] and after[0] in words("prepositions")) or {"just", "only"} & set(verbal)
    if (negated and is_partial) or "respectively" in after:
        return None
    closing = [word for word in after if word[0].isalpha()][-1:]
    is_hedged = not words("modals", "hedges").isdisjoint(verbal)
    finite = next((word for word in verbal if word in words("be") or word in _FINITE), verb)
    past_tense = finite in words("past_forms") or finite.endswith("ed")
    is_perfect = finite in ("has", "have")
    return Stance(
        negated=negated,
        hedged=frame.hedged or is_hedged or not words("hedges", "doubting").isdisjoint(closing),
        former=not words("formerly").isdisjoint(verbal),
        past_tense=past_tense,
        lapsed="longer" in verbal,
        recent=is_perfect or not {"just", "recently"}.isdisjoint(verbal),
        prospective=bool(finite) and not (past_tense or is_perfect),
        narrated=not words("narration", "sequence").isdisjoint(symbols),
    )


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

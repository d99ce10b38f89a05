"""When an appointment to a post, or a departure from one, takes effect.

Notices of these give two dates: that of the decision, and the one from which it is "effective".
"""

import re
from itertools import pairwise, takewhile

from claimledger.english.lexicon import words
from claimledger.english.verbs import forms, is_finite
from claimledger.extract.grammar.binding.anchors import AnchoredMatch
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.syntax.hedges import HEDGES, Stance
from claimledger.extract.grammar.syntax.phrases import head_of
from claimledger.extract.grammar.syntax.titles import title
from claimledger.extract.grammar.syntax.units import NAME, Dropped, Unit, Units, Unlike
from claimledger.extract.kinds import FIRM, ORG, PERSON
from claimledger.extract.regexes import regex

_TAKING_EFFECT = ("effective", "with effect", "with immediate", "commencing", "beginning", "start")
# With a date, these tell what is settled. Any other hedge, such as "expects to", leaves a plan.
_SETTLED = frozenset(["will", "shall", "would", "decided"])
# A match with one of these words tells of something still to come.
_FORETELLING = frozenset("decision intention intent will would".split())
_AWAITING = frozenset("upon at following after when once immediately concurrently".split())
_OCCASIONS = frozenset("closing completion consummation conclusion approval meeting".split())
_SAME_DAY = regex(
    r"\b(?:effective|on|as of) (?:the same|that same|that|such) (?:date|day)\b", re.IGNORECASE
)
_REACH = 12


def is_post(found: AnchoredMatch) -> bool:
    """Whether a match is about a person's job or office, or a firm's as auditor."""
    packed = found.shape.packed
    if packed.subject_kinds >= PERSON:
        return packed.value_kinds <= ORG | {"title", "office"} and not packed.timeless
    is_held_by_a_firm = packed.value_kinds == FIRM and packed.cardinality == "one"
    return (packed.value_kinds == PERSON or is_held_by_a_firm) and packed.subject_kinds <= ORG


def is_foretold(found: AnchoredMatch, end: int) -> bool:
    """Whether a state is told as a start: "will serve as CFO, effective 1 May"."""
    chain = {unit.symbol for unit in found.link.chain}
    is_new = "will" in chain and chain.isdisjoint(["continue", "remain", "longer", "not"])
    return is_new and _effective_date(found, _rest_of_clause(found, end)) is not None


def staying_on(found: AnchoredMatch, told: Stance) -> Stance:
    """The stance of a post that someone holds. Whoever "will remain" in it holds it now."""
    is_staying = any(unit.symbol in ("continue", "remain") for unit in found.link.chain)
    is_sure = is_staying and not told.negated and _is_only_future(found, told)
    return told._replace(hedged=False) if is_sure else told


def taking_effect(
    found: AnchoredMatch, end: int, told: Stance, dates: list[When]
) -> tuple[Stance, list[When]]:
    """The stance and dates of a post's start or end, given when it is said to take effect.

    With such a date it is a fact, even in the future tense. If it waits for some other event, or is
    only a nomination, it is hedged. Raises `Dropped` for a notice that names no day.
    """
    _check_whole_post(found, end)
    rest = _rest_of_clause(found, end)
    effective = _effective_date(found, rest) or _same_day(found)
    chain = {unit.symbol for unit in found.link.chain}
    if not chain.isdisjoint(forms("nominate")) or (not effective and _is_awaited(found, rest)):
        return told._replace(hedged=True), []
    later = [unit.when for unit in found.units[found.link.start + 1 :]]
    day = next((when for when in dates if _is_day(when) and when in later), None)
    own = _own_words(found)
    if day and own[-2:] in (["will", "commence"], ["will", "begin"]):
        return told._replace(hedged=False, prospective=True), [day]
    if not effective and not _FORETELLING.isdisjoint(own):
        raise Dropped("it does not say when that takes effect")
    if (effective or day) and _is_only_future(found, told):
        told = told._replace(hedged=False, prospective=True)
    if effective:
        return told, [effective]
    return told, dates or _opening_date(found)


def day_announced(found: AnchoredMatch) -> list[When]:
    """The day in "today announced that it has", as a list of at most one.

    What is news on that day is first known to hold then. "Today" is the day of any dateline.
    """
    before = found.units[: found.link.start]
    dateline = [unit.when for unit, dash in pairwise(before) if unit.when and dash.symbol == "–"]
    beside = [
        unit.when
        for pair in pairwise(before)
        for unit in pair
        if unit.when and any(each.symbol == "announced" for each in pair)
    ]
    return [when for when in [*dateline, *beside] if _is_day(when)][:1] if beside else []


def _is_day(when: When) -> bool:
    return when.time is not None and when.time.precision == "day" and when.role != "vague"


def _own_words(found: AnchoredMatch) -> list[str]:
    """The words that the pattern itself matched, without those in its slots."""
    match = found.match
    taken = {index for each in match.filled for index in range(each.start, each.end)}
    return [found.units[at].symbol for at in range(match.start, match.end) if at not in taken]


def _is_only_future(found: AnchoredMatch, told: Stance) -> bool:
    """Whether nothing hedges a match but a word such as "will", in a notice about someone else."""
    hedges = {unit.symbol for unit in found.link.chain} & HEDGES
    said = {unit.symbol for unit in found.units}
    is_doubted = not said.isdisjoint(words("doubting", "hedges", "informants", "supposing"))
    is_reported = not said.isdisjoint(words("reporting") | {"informed", "notified", "agreed"})
    is_settled = bool(hedges) and hedges <= _SETTLED and (is_reported or "would" not in hedges)
    return is_settled and not (is_doubted or told.firsthand)


def _rest_of_clause(found: AnchoredMatch, end: int) -> list[Unit]:
    """The units after a match, up to the next clause or the next verb of its own subject."""
    units, clauses = found.units, found.context.clauses
    starts = {each.start for each in clauses.all if each.names and not each.is_subordinate}

    def goes_on(index: int) -> bool:
        symbol = units[index].symbol
        is_verb = symbol in ("and", "but") and is_finite(units.symbol(index + 1))
        return not (is_verb or index in starts or symbol in (";", "who", "until", "while"))

    return [units[index] for index in takewhile(goes_on, range(end, len(units)))]


def _effective_date(found: AnchoredMatch, rest: list[Unit]) -> When | None:
    """The date that is called "effective" in the match, after it, or at the sentence's opening."""
    units, sentence = found.units, found.context.sentence
    said = [*units[found.link.start : found.match.end], *rest]
    main = found.context.clauses.main
    for index, unit in enumerate([*said, *units[: main.start if main else 1]]):
        if unit.when is None or unit.when.role in ("vague", "range", "until"):
            continue
        written = sentence.between(unit.start, unit.end).lower()
        if "immediate" in written:
            return next(iter(_opening_date(found, is_reported=True)), unit.when)._replace(
                role="from"
            )
        # "Effective at the close of business on 1 May"
        before = said[max(0, index - _REACH) : index] if index < len(said) else []
        if written.startswith(_TAKING_EFFECT) or any(it.symbol in _TAKING_EFFECT for it in before):
            return unit.when._replace(role="from")
    return None


def _same_day(found: AnchoredMatch) -> When | None:
    """The day that "effective the same date" refers to: the last that an earlier claim has."""
    if not _SAME_DAY.search(found.context.sentence.text) or any(it.when for it in found.units):
        return None
    days = [when for each in found.context.earlier for when in each.dates if _is_day(when)]
    return days[-1]._replace(role="from") if days else None


def _opening_date(found: AnchoredMatch, *, is_reported: bool = False) -> list[When]:
    """The day that opens the sentence, as a list of at most one.

    Unless `is_reported`, it is none if it is only the day on which something was announced.
    """
    before = found.units[: found.link.start]
    dated = [unit.when for unit in before if unit.when]
    is_announced = any(unit.symbol in words("reporting", "relatives") for unit in before)
    has_own_verb = found.link.is_main or found.shape.leading is None
    is_sure = len(dated) == 1 and (is_reported or (has_own_verb and not is_announced))
    return dated if is_sure and _is_day(dated[0]) and dated[0].role in ("at", "from") else []


def _is_awaited(found: AnchoredMatch, rest: list[Unit]) -> bool:
    """Whether it is "effective upon the closing", or at some other event that has no date."""
    said = [unit.word for unit in rest] or [""]
    for cue in (said, [unit.word for unit in found.units[:_REACH]]):
        if "effective" in cue:
            after = cue[cue.index("effective") + 1 :][:_REACH]
            is_occasion = any(word.rpartition(" ")[2] in _OCCASIONS for word in after[:5])
            if is_occasion or not _AWAITING.isdisjoint(after[:1]):
                return True
    return False


def _check_whole_post(found: AnchoredMatch, end: int) -> None:
    """Raise `Unlike` if a post is only filled for now, or is of a body that the match lacks.

    "The Board appointed Ida Lund Chair of the Audit Committee" makes her no chair of the firm.
    """
    units, match = found.units, found.match
    if not found.shape.is_noun or units[end - 1].symbol == NAME:
        return
    named = [each.end for each in match.filled if each.slot and each.slot.kind in ("", "aside")]
    if any(unit.word in ("interim", "acting") for unit in units[max(named, default=end) : end]):
        raise Unlike
    end = past_other_titles(units, end)
    if units.symbol(end) == "of" and units.at(end + 1).word != "board":
        head = head_of(units, end + 1)
        own = {units[each.end - 1].referent for each in match.filled if each.slot}
        own |= {units[index].referent for index in found.link.subjects}
        if head is None or units[head].referent is None or units[head].referent not in own:
            raise Unlike
        if units.symbol(head + 1) == "'s" and not units.symbol(end - 1).startswith("chair"):
            raise Unlike


def past_other_titles(units: Units, end: int) -> int:
    """The index after any more titles that are listed from `end`: ", Treasurer, and Director"."""
    while units.symbol(end) in (",", "and"):
        ends = title(units, end + 1 + (units.symbol(end + 1) == "and"))
        if not ends:
            break
        end = ends[0]
    return end

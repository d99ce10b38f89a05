"""Reads whether a sentence asserts what it mentions: denials, hedges, conditions and questions.

This is the rules' reader. A rule's pattern shows which words qualify its verb, and
`binding/events.py` passes those to `stance_of`. A proposed claim has no pattern, so
`proposals/cues.py` picks out the words and then calls `stance_of` too. A change here therefore
affects both, but the extra cues that `cues.py` knows affect only proposals.
"""

import re
from collections.abc import Sequence, Set
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import AUXILIARIES, forms, is_finite, is_gerund, is_past
from claimledger.extract.grammar.syntax.units import DATE, NAME, Dropped, Unit
from claimledger.extract.regexes import regex

_CLAUSE_BREAKS = (";", ":", "but", "because", "although", "though", "however", "so")
_FINITE = words("be") | {"has", "have", "had", "do", "does", "did"}
HEDGES = words("modals", "hedges", "not_yet") - {"next"}
_CONDITIONS = words("conditions")
# These hedge only before "to": "is reported to own", but not "reported a loss" or "set up".
_NEEDING_TO = ("set", "reported")
# Pairs in which a word of `conditions` supposes nothing and asks for no fact.
UNCONDITIONAL = {("please", verb) for verb in "note be update amend find use".split()} | {
    (word, "confirm") for word in "i we hereby can".split()
}
NEGATORS = words("negators") | {"no", "cannot"}
THIRD_PERSON = frozenset(["he", "she", "it", "they"])
_ECHO_LINKS = frozenset(", ; – ( but and yet though although however or which".split())
_LATELY = frozenset("longer more anymore now nowadays".split())
_OTHER_TIMES = words("formerly") | {"always", "before", "then", "first", "originally", "initially"}
_ECHO_WORDS = AUXILIARIES | NEGATORS | _LATELY | _OTHER_TIMES | words("adverbs", "sequence")
_ECHO_WORDS |= {"any", "to", "yet"}
_AWAITING = regex(
    r"\b(?:when|whenever|once|until|till|before|after|as soon as)$"
    r"|\b(?:(?:date|day|time|moment) (?:(?:on|at|upon|as of) which|that|when)|such (?:time|date) as"
    r"|(?:so|as) long as|in event(?! of)|to extent)\b(?!.* , (?!or|and))(?!.* ,$)"
)
_SAYING = forms("say") | forms("tell")


class Stance(NamedTuple):
    """How a sentence puts a claim: whether it is denied or hedged, and what its tense implies."""

    negated: bool = False
    hedged: bool = False
    # "Used to", "former": over, at some time not given.
    former: bool = False
    past_tense: bool = False
    # "No longer": the denial of something that once held.
    lapsed: bool = False
    # "Has left", "just quit": news, and so true as it is written.
    recent: bool = False
    # "I have moved": the writer's own news.
    firsthand: bool = False
    # "Joins", "will move": a date with no year lies ahead.
    prospective: bool = False
    # Told as one step of a story, and so not as how things now stand.
    narrated: bool = False
    # "Is moving": under way, and not yet done.
    progressive: bool = False


class Echo(NamedTuple):
    """A short later clause that confirms or retracts a claim: "but I don't", "or she will".

    `verbal` has its auxiliaries, negators and adverbs. `is_reported` is whether the earlier clause
    was someone's reported words. `is_sure` is False if the echo's subject may be someone else.
    `is_correction` is whether it follows "or".
    """

    verbal: list[str]
    is_reported: bool
    is_sure: bool
    is_correction: bool


def echo_of(before: Sequence[Unit], after: Sequence[Unit], pronouns: Set[str]) -> Echo | None:
    """The `Echo`, such as "but I don't", at the start of the units `after` a claim, or None.

    Its subject's `anaphor` has to be one of `pronouns`. After "or", it may have no subject.
    """
    rest = list(dropwhile(lambda unit: unit.symbol in _ECHO_LINKS, after))
    links = {unit.symbol for unit in after[: len(after) - len(rest)]}
    if not links:
        return None
    subject = rest.pop(0).anaphor if rest and rest[0].symbol == NAME else ""
    verbal = list(takewhile(_ECHO_WORDS.__contains__, (unit.symbol for unit in rest)))
    following = rest[len(verbal)].symbol if len(verbal) < len(rest) else "."
    is_bare = following in words("subordinators", "joiners") - {"that"} or following in ".,;!)–"
    is_bare |= "once" in verbal  # as in "I will once it is signed"
    is_correction = "or" in links
    is_bare |= is_correction and following == DATE
    is_own = subject in pronouns or (subject == "" and is_correction)
    if not (is_own and is_bare) or (AUXILIARIES | {"used"}).isdisjoint(verbal):
        return None
    # No one contradicts themselves, so in "Tor drives, but she doesn't" there are two people.
    is_reported = any(unit.symbol in words("reporting", "doubting") for unit in before)
    is_sure = subject not in THIRD_PERSON or is_reported or "which" in links
    return Echo(verbal, is_reported, is_sure, is_correction)


def is_hearsay(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether a claim is put down to someone unnamed: "according to people familiar with it"."""
    symbols = [*before, *after]
    if words("informants").isdisjoint(symbols):
        return False
    closing = len([*dropwhile(lambda word: not word.isalpha(), reversed(symbols))]) - 1
    for index, word in enumerate(symbols):
        if word in words("informants"):
            earlier = symbols[max(index - 3, 0) : index]
            verb = next((i for i in range(index, len(symbols)) if symbols[i] in _SAYING), -1)
            is_teller = verb == index + 1 or symbols[index + 1 : index + 2] == ["familiar"]
            is_saying = is_teller and (0 <= verb < len(before) or verb == closing)
            if is_saying or ("according" in earlier and NAME not in earlier):
                return True
    return False


def stance_of(
    units: Sequence[Unit], first: int, last: int, verbal: list[str], echo: Echo | None
) -> Stance:
    """Whether a sentence denies or hedges the claim in units `first` to `last`, and in what tense.

    Both ends are included. `verbal` has the claim's verb with its auxiliaries and adverbs. Raises
    `Dropped` if the sentence neither asserts nor denies the claim.
    """
    symbols = [unit.symbol for unit in units]
    before, after = symbols[:first], symbols[last + 1 :]
    if "?" in after:
        raise Dropped("it is a question")
    spelt = [unit.word or unit.symbol for unit in units]
    if _is_conditional(spelt[:first], spelt[last + 1 :]):
        raise Dropped("it is under a condition, or only asked for")
    if _is_disowned(before, after, verbal):
        raise Dropped("the writer disowns it")
    if "respectively" in after:
        raise Dropped("it pairs two lists")
    frame = _frame(before)
    negated = frame.negated != (sum(word in NEGATORS for word in verbal) % 2 == 1)
    # "Not on Fridays" and "not just at Norvane" deny only part of it.
    is_partial = (after[:1] and after[0] in words("prepositions")) or {"just", "only"} & set(verbal)
    if negated and is_partial:
        raise Dropped("only a part of it is denied")
    # ", I think" is a tag, and ", denied the allegations" is not.
    ending = [unit for unit in units[last + 1 :] if unit.symbol[:1].isalpha()][-1:]
    closing = [unit.symbol for unit in ending if not unit.has_article]
    is_tagged = after[:1] in ([","], ["–"]) and not words("hedges", "doubting").isdisjoint(closing)
    verbs = [word for word in verbal if word in _FINITE or is_past(word) or word.endswith("s")]
    finite = next(
        (word for word in verbs if word not in ("as", "previously")), verbal[-1] if verbal else ""
    )
    # "Said it was buying" is under way, as "is buying" is.
    is_reported = finite in ("was", "were") and not words("reporting").isdisjoint(before[-2:])
    is_current = is_reported or finite in ("is", "are", "am")
    past_tense, is_perfect = is_past(finite), finite in ("has", "have")
    if not past_tense and finite and not is_gerund(finite) and _awaits(spelt[:first]):
        raise Dropped("it is under a condition, or only asked for")
    stance = Stance(
        negated=negated,
        hedged=frame.hedged or is_tagged or _is_hedged(verbal) or is_hearsay(before, after),
        former=not words("formerly").isdisjoint(verbal),
        past_tense=past_tense,
        lapsed="longer" in verbal or (negated and "anymore" in (*verbal, *after[:3])),
        recent=is_perfect or not {"just", "recently"}.isdisjoint(verbal),
        firsthand=any(unit.anaphor == "i" for unit in units[first : first + 1]),
        prospective=bool(finite) and not (past_tense or is_perfect),
        narrated=not words("narration", "sequence").isdisjoint(symbols)
        or "prior to becoming" in " ".join(symbols),
        progressive=is_current and any(map(is_gerund, verbal)),
    )
    return _echoed(stance, echo) if echo else stance


def _echoed(stance: Stance, echo: Echo) -> Stance:
    """`stance`, overruled by a later clause such as "but I don't" if that contradicts it.

    Raises `Dropped` if the later clause contradicts it but may be about someone else.
    """
    is_denial = not NEGATORS.isdisjoint(echo.verbal)
    is_earlier = any(map(is_past, echo.verbal))
    if echo.is_correction:
        return stance._replace(former=True) if is_earlier else stance._replace(hedged=True)
    # "I lived there, but I don't now" and "I do, but I didn't before" are each about two times.
    is_other_time = stance.former or (stance.past_tense and not is_earlier)
    is_other_time |= not (_OTHER_TIMES | HEDGES - {"can"} | {"to"}).isdisjoint(echo.verbal)
    # Only a denial that someone else made is overturned: "you say I don't, but I do".
    is_answer = echo.is_reported and stance.past_tense == is_earlier and "can" not in echo.verbal
    if is_other_time or is_denial == stance.negated or not (is_denial or is_answer):
        return stance
    if not echo.is_sure:
        raise Dropped("the words after it may take it back")
    return stance._replace(negated=is_denial, lapsed=not _LATELY.isdisjoint(echo.verbal))


def _is_disowned(before: list[str], after: list[str], verbal: list[str]) -> bool:
    """Whether the words after a claim call it false: "reports that she left are unfounded"."""
    if "that" in before and verbal and after and is_finite(after[0]):
        return not words("discrediting", "denying").isdisjoint(after[:5])
    return after[:1] == ["is"] and not words("discrediting").isdisjoint(after[:3])


def is_unproven(heading: str) -> bool:
    """Whether a heading, such as "Allegations", marks the text under it as alleged or proposed."""
    return not words("unproven_headings").isdisjoint(re.findall(r"\w+", heading.lower()))


def _is_hedged(verbal: list[str]) -> bool:
    # "Would later join" looks back from after it happened.
    if "would" in verbal and not words("sequence").isdisjoint(verbal):
        return False
    is_next = "next" in verbal[1:] or (verbal[:1] == ["next"] and len(verbal) == 1)
    # "Was to acquire" was only arranged.
    verbs = [word for word in verbal if word not in words("adverbs", "negators", "sequence")]
    is_next |= any(
        word in words("be") and then == "to" and not is_gerund(verb)
        for (word, then), verb in zip(pairwise(verbs), [*verbs[2:], ""], strict=False)
    )
    hedges = HEDGES if "to" in verbal else HEDGES.difference(_NEEDING_TO)
    return is_next or not hedges.isdisjoint(verbal)


def _is_conditional(before: list[str], after: list[str]) -> bool:
    is_inverted = before[:1] in (["should"], ["had"], ["were"])
    pairs = set(pairwise(before))
    harmless = {word for pair in pairs & UNCONDITIONAL for word in pair}
    cues = [word for word in before if word in _CONDITIONS and word not in harmless]
    # "Provided" and "example" have other uses, but not before "that" or after "for".
    is_supposed = ("provided", "that") in pairs or ("for", "example") in pairs
    is_cued = any(word not in ("provided", "example") for word in cues)
    later = set(pairwise([*after, ""]))
    is_pending = ("subject", "to") in pairs | later
    # "Ring me on this number if you need to" gives the number either way.
    is_limited = any(word in ("if", "unless") and then != "you" for word, then in later)
    return is_inverted or is_supposed or is_cued or is_pending or is_limited


def _awaits(before: list[str]) -> bool:
    """Whether the words before a clause in the present tense make it an event that may come.

    Examples are "until", "at such time as" and "on the first date on which".
    """
    starts = [index + 1 for index, word in enumerate(before) if word in (";", "but", "because")]
    return bool(_AWAITING.search(" ".join(before[max(starts, default=0) :])))


def _frame(before: list[str]) -> Stance:
    """Whether the words before the subject deny or hedge its clause: "it is not true that".

    Raises `Dropped` if they discredit the clause.
    """
    starts = [index + 1 for index, word in enumerate(before) if word in _CLAUSE_BREAKS]
    clause = before[max(starts, default=0) :]
    if clause[-2:] == ["no", ","]:  # an answer, and no negation
        clause = clause[:-2]
    clause = clause[2:] if clause[:2] == ["no", ","] else clause
    negated = False
    for frame in words("denial_frames"):
        pattern = [*frame.split(), "that"]
        if clause[-len(pattern) :] == pattern:
            negated, clause = True, clause[: -len(pattern)]
            break
    # A negation in an earlier clause, joined by "and", has no hold on this one.
    own = clause if "that" in clause or clause[-1:] != ["and"] else []
    if not words("discrediting").isdisjoint(own):
        raise Dropped("the words before it doubt or disown it")
    if not words("denying").isdisjoint(own):
        return Stance(negated=not negated, hedged=True)
    return Stance(negated, hedged=not words("doubting", "hedges").isdisjoint(own))

"""Decides whether a sentence, read by itself, casts doubt on a value or confirms it."""

import re
from typing import NamedTuple

from claimledger.english.topics import cues
from claimledger.retrieve.unread.marks import Marked, Span, clause_of, gap

_RESTATED = re.compile(r"\bmy (?:\w+ )?THING (?:is|s|are) (?!not\b|still\b)\S")
_OF_ANOTHER_KIND = re.compile(r"(?:ELSE|\b(?:old|previous|former|last) THING) (?:[^ ,]+ ){0,2}$")
_YEAR = re.compile(r"\b(?:in|until|to|on|of|from)(?: [^ ,]+){0,2}(?: ,)? ((?:19|20)\d\d)\b")
_NAMED_OTHERWISE = re.compile(r"\bmy (?:\w+ ){1,2}is $")
_ELSEWHERE = re.compile("OTHER|PLACE|NAME")
_STAY = re.compile(r"\b(?:staying|stopping|sleeping|at my|with my)\b")
# How many words may lie between a cue and what it is said of.
_NEAR, _NEAR_IN_TALK = 4, 8


class Sign(NamedTuple):
    """A span that bears on some `values`, given by their places in the answer.

    It casts doubt on them for a `reason`, or with none confirms them. One that `takes_back` counts
    even in the turn that gave them. `year` is when its event happened, if it says. If the values
    were read from this very text ("I joined Wexo"), it doubts the `rest` of the answer's instead.
    """

    start: int
    end: int
    reason: str | None
    values: tuple[int, ...]
    takes_back: bool = False
    year: int | None = None
    rest: tuple[int, ...] = ()


def sign_of(said: Marked) -> Sign | None:
    """The sentence's sign, if it plainly gives another value, tells of a change, or confirms."""
    sign = _sign_of_topic(said)
    if not (ended := _ended(said)):
        return sign
    if sign and sign.reason:
        return sign._replace(values=tuple(sorted({*sign.values, *ended})))
    reason = f"speaks of a change of {said.topic.name}"
    return Sign(said.sentence.start, said.sentence.end, reason, ended, year=year_of(said))


def _ended(said: Marked) -> tuple[int, ...]:
    """The held values whose own kind of ending the subject tells of."""
    topic = said.topic

    def is_told(at: int) -> bool:
        told = topic.endings[at].told_in(said.sentence)
        return any(said.is_fact(*it) and not said.is_denied(*it) for it in told)

    if not said.whole.is_spoken:
        return ()
    named = {at for word in said.sentence.text.split() for at in topic.by_form.get(word, ())}
    ended = list(filter(is_told, named))
    # To a sentence that has none of their words, the values that end by the same events are alike.
    for alike in topic.by_events.values():
        if (at := next((it for it in alike if it not in named), None)) is not None and is_told(at):
            ended += (it for it in alike if it not in named)
    return tuple(sorted(ended))


def _sign_of_topic(said: Marked) -> Sign | None:
    name, span = said.topic.name, (said.sentence.start, said.sentence.end)
    if _gives_another(said):
        return Sign(*span, f"gives another {name}", said.topic.values.all)
    if any(said.is_real(said.text, it) for it in said.spans("gainsaying")):
        return Sign(*span, f"speaks of a change of {name}", (*said.values, *said.rest))
    if said.named and said.has("repeating") and not said.has("ending"):
        # It may give the latest value of a list, and so end the others.
        is_change = said.rest and (
            said.has("displacing") or _tells_event(said) or _tells_change(said)
        )
        return Sign(*span, f"speaks of a change of {name}", said.rest) if is_change else None
    if _tells_event(said) or _tells_change(said) or (said.rest and said.has("displacing")):
        reason = f"speaks of a change of {name}"
        return Sign(*span, reason, said.values, year=year_of(said), rest=said.rest)
    if not said.whole.is_spoken:
        return None
    if said.has("confirming") and not (said.has("denial") or said.has("shift")):
        is_fact = all(said.is_fact(said.text, span) for span in said.marks("VALUE"))
        return Sign(*span, None, said.values) if is_fact else None
    return None


def year_of(said: Marked) -> int | None:
    """The latest year that it dates something to, unless a word such as "now" ties it to today."""
    years = list(map(int, _YEAR.findall(said.text)))
    return max(years) if years and not (said.topic.is_timeless or said.has("present")) else None


def _tells_event(said: Marked) -> bool:
    """Whether it has one of the topic's events, such as a move or a dismissal."""
    for text in dict.fromkeys([said.unmarked, said.text]):
        for span in said.topic.wording.events.spans(text, set(text.split())):
            event = text[slice(*span)]
            is_passing = (_ELSEWHERE.search(event) and said.has("passing")) or (
                _STAY.search(event) and said.has("fleeting")
            )
            if (
                not (is_passing or said.has("second"))
                and said.is_fact(text, span)
                and not said.is_denied(text, span)
            ):
                return True
    return False


def _tells_change(said: Marked) -> bool:
    """Whether a cue of change is said of the thing, or of the value."""
    topic, text, is_spoken = said.topic, said.text, said.whole.is_spoken
    if not (marks := said.own_marks("VALUE", *["THING"] * topic.is_replaceable)):
        return False
    if topic.is_timeless:
        kind = "correction"
    else:
        kind = "ending" if not topic.is_replaceable else "change" if is_spoken else "report"
    if topic.wording.is_office:
        return _tells_succession(said, marks)
    near = _NEAR if not is_spoken else _NEAR_IN_TALK if topic.wording.is_known else _NEAR + 1
    if not said.named and is_of_another_kind(said):
        return False
    changes = [span for span in said.spans(kind) if not said.is_denied(text, span)]
    for mark in marks:
        if is_steady(text[slice(*clause_of(text, mark))]):
            continue
        if text[slice(*mark)] == "VALUE" and not mark[0] and said.has("momentary"):
            continue  # "Mill Lane is closed today"
        start, end = said.reach(mark)
        # "My new number" takes the change for granted, even in a question.
        is_given = text[: mark[0]].endswith(("my new ", "my old ", "our new ", "our old "))
        if _is_modified(said, mark) and said.is_real(text, mark, even_asked=is_given):
            return True
        for cue in (it for it in changes if start <= it[0] < end and gap(text, it, mark) <= near):
            if said.is_real(text, max(cue, mark), even_asked=is_given):
                return True
    return False


def is_steady(text: str) -> bool:
    """Whether it says that something is as it was: "still", "the same"."""
    return cues("steady").are_in(text) and not cues("unsteady").are_in(text)


def _is_modified(said: Marked, mark: Span) -> bool:
    """Whether "new", "old" or the like comes just before the mark of what can be replaced."""
    if not said.topic.is_replaceable or said.topic.is_timeless:
        return False
    return any(
        it[0] < mark[1] and gap(said.text, it, mark) <= 2 and not said.is_denied(said.text, it)
        for it in said.spans("modifier")
    )


def _tells_succession(said: Marked, marks: list[Span]) -> bool:
    """Whether its holder is said to leave an office, or another to come to it."""
    text = said.text
    # One who is named as the holder is not the one who arrives.
    found = said.spans("leaving") + ([] if said.named else said.spans("arriving"))
    return any(
        gap(text, cue, mark) <= _NEAR_IN_TALK + _NEAR * (text[slice(*mark)] == "VALUE")
        and not said.is_denied(text, cue)
        and said.is_fact(text, mark)
        and said.is_real(text, cue)
        for mark in marks
        for cue in found
    )


def _gives_another(said: Marked) -> bool:
    """Whether it gives the subject another value of the type, or says anew what the thing is."""
    topic, text, is_spoken = said.topic, said.text, said.whole.is_spoken
    if not topic.is_replaceable:
        return False
    things, is_replacing = said.own_marks("THING"), "OTHER" in said.words and said.has("replacing")
    for other in said.marks("OTHER"):
        if _OF_ANOTHER_KIND.search(text, 0, other[0]):
            continue
        if not (topic.wording.is_known or things) and _NAMED_OTHERWISE.search(text, 0, other[0]):
            continue
        if not said.is_fact(text, other, even_asked=is_replacing or "my THING" in text):
            continue
        if not topic.is_telling:
            if any(span[0] <= other[0] < span[1] for span in said.spans("giving")) and (
                things or (topic.values.shape in ("money", "duration") and said.has("amending"))
            ):
                return True
        elif (is_replacing or not said.is_passing) and (is_spoken or things or said.has("placing")):
            return True
    is_wordy = not (topic.wording.is_known or said.named or topic.values.shape)
    restated = _RESTATED.search(text) if is_wordy else None
    return bool(restated and said.is_fact(text, restated.span()))


def is_of_another_kind(said: Marked) -> bool:
    """Whether each other value in it is a former one, or something else's: an order's number."""
    others = said.marks("OTHER")
    return bool(others) and all(_OF_ANOTHER_KIND.search(said.text, 0, at) for at, _ in others)

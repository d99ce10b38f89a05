"""Decides whether a sentence, read by itself, casts doubt on a value or confirms it."""

import re
from typing import NamedTuple

from claimledger.english.topics import cues
from claimledger.retrieve.unread.marks import Marked, clause_of, gap

_RESTATED = re.compile(r"\bmy (?:\w+ )?THING (?:is|s|are) (?!not\b|still\b)\S")
_OF_ANOTHER_KIND = re.compile(r"(?:ELSE|\b(?:old|previous|former|last) THING) (?:[^ ,]+ ){0,2}$")
# How many words may lie between a cue and what it is said of.
_NEAR, _NEAR_IN_TALK = 4, 8
_LONGEST_HINT = 30


class Sign(NamedTuple):
    """A span that bears on some `values`, given by their places in the answer.

    With no `reason` it confirms them. One that `takes_back` counts even in the turn that gave them.
    """

    start: int
    end: int
    reason: str | None
    values: tuple[int, ...]
    takes_back: bool = False


def sign_of(said: Marked) -> Sign | None:
    name, span = said.topic.name, (said.sentence.start, said.sentence.end)
    if _gives_another(said):
        return Sign(*span, f"gives another {name}", said.topic.values.all)
    if said.named and said.has("repeating") and not said.has("ending"):
        # It may give the latest value of a list, and so end the others.
        rest = tuple(it for it in said.topic.values.all if it not in said.named)
        is_change = rest and said.topic.is_replaceable and not said.is_passing
        if is_change and (_tells_event(said) or _tells_change(said)):
            return Sign(*span, f"speaks of a change of {name}", rest)
        return None
    if _tells_event(said) or _tells_change(said):
        return Sign(*span, f"speaks of a change of {name}", said.values)
    if not said.whole.is_spoken:
        return None
    if said.named and said.has("held") and not said.has("denial"):
        is_fact = all(said.is_fact(said.text, span) for span in said.marks("VALUE"))
        return Sign(*span, None, said.values) if is_fact and said.has("confirming") else None
    return Sign(*span, f"may speak of a change of {name}", said.values) if _hints(said) else None


def _tells_event(said: Marked) -> bool:
    """Whether it has one of the topic's events, such as a move or a dismissal."""
    for text in dict.fromkeys([said.unmarked, said.text]):
        for span in said.topic.wording.events.spans(text, set(text.split())):
            is_passing = re.search("OTHER|PLACE|NAME", text[slice(*span)]) and said.has("passing")
            if not is_passing and said.is_fact(text, span) and not said.is_denied(text, span):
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
    if topic.wording.is_office and not is_spoken:
        return False  # its events have all the words for that
    near = _NEAR_IN_TALK if is_spoken and topic.wording.is_known else _NEAR
    if not said.named and _is_of_another_kind(said):
        return False
    changes = [span for span in said.spans(kind) if not said.is_denied(text, span)]
    for mark in marks:
        if cues("steady").are_in(text[slice(*clause_of(text, mark))]):
            continue
        start, end = said.reach(mark)
        # "My new number" takes the change for granted, even in a question.
        is_given = text[: mark[0]].endswith(("my new ", "my old ", "our new ", "our old "))
        for cue in (it for it in changes if start <= it[0] < end and gap(text, it, mark) <= near):
            if said.is_fact(text, max(cue, mark), even_asked=is_given):
                return True
    return False


def _gives_another(said: Marked) -> bool:
    """Whether it gives the subject another value of the type, or says anew what the thing is."""
    topic, text, is_spoken = said.topic, said.text, said.whole.is_spoken
    if not topic.is_replaceable:
        return False
    things, is_replacing = said.own_marks("THING"), "OTHER" in said.words and said.has("replacing")
    for other in said.marks("OTHER"):
        if _OF_ANOTHER_KIND.search(text, 0, other[0]):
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


def _hints(said: Marked) -> bool:
    """Whether a short turn has a word of the topic beside one that sets the present apart."""
    topic, text = said.topic, said.text
    if not topic.is_replaceable or topic.is_timeless or text.count(" ") > _LONGEST_HINT:
        return False
    named = said.marks("VALUE", *["THING"] * topic.wording.is_known)
    field = topic.wording.field.spans(text, said.words)
    if _is_of_another_kind(said):
        return False
    if not (named or field) or said.has("steady") or said.has("momentary"):
        return False
    shifts, turns = said.spans("shift"), said.spans("turn")
    pairs = [(mark, cue) for mark in named for cue in (*shifts, *said.spans("denial"))]
    pairs += [
        (mark, cue)
        for mark in (*named, *field)
        for cue in turns
        if gap(text, mark, cue) <= (2 if cue < mark else 1)
    ]
    pairs += [(mark, cue) for mark in field for cue in shifts if gap(text, mark, cue) <= _NEAR + 2]
    return any(
        said.is_fact(text, mark) and not cues("constancy").are_in(text[cue[0] :][:30])
        for mark, cue in pairs
    )


def _is_of_another_kind(said: Marked) -> bool:
    """Whether each other value in it is a former one, or something else's: an order's number."""
    others = said.marks("OTHER")
    return bool(others) and all(_OF_ANOTHER_KIND.search(said.text, 0, at) for at, _ in others)

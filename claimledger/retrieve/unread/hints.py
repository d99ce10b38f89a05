"""Loose signs, for a change that is told in words that no list has.

A hint is a word of the topic near any word of change, or another value that is said to last. Both
are common by chance, so only the subject's own turns give hints.
"""

import re
from functools import cache
from itertools import takewhile

from claimledger.english.topics import listed, things_of_others
from claimledger.retrieve.unread.marks import Marked, Span, clause_of, gap, has
from claimledger.retrieve.unread.signs import Sign, is_of_another_kind, is_steady, year_of

# In words. A longer turn has some loose word of most topics, and of a change, by chance.
_SHORT = 25
# How many words may lie between a cue and what it is said of.
_NEAR, _CLOSE, _BESIDE = 10, 6, 4
# So many different words of the topic show that a long sentence is about it.
_MANY = 2
_NAMED = re.compile(r"\b(?:the|my|that) THING\b|VALUE")
_OBJECT = re.compile(r"(?:(?<=new|old)|(?<=wrong|other)|(?<=different)| (?:my|our|the|your|an?)) ")


def hint_of(said: Marked) -> Sign | None:
    """The hint in a sentence, if it has one."""
    return _hint_of_topic(said) or _hint_of_ending(said)


def _hint_of_ending(said: Marked) -> Sign | None:
    """The hint in a short turn that has a word of one value's field beside a word of change."""
    if not (said.whole.is_spoken and said.topic.endings[0].words and _is_short(said)):
        return None
    said = Marked(said.sentence, said.topic, said.whole, is_bare=True)
    found = [_mentions(said, it.mentions(said.text)) for it in said.topic.endings]
    if not any(found) or _is_no_change(said) or said.has("everyday"):
        return None
    cues = [it for it in _upsets(said) if said.text[slice(*it)] not in listed("ordinary")]
    cues += _own(said, _stated(said, "turning"))
    values = tuple(at for at, it in enumerate(found) if _are_within(_CLOSE, said.text, it, cues))
    reason, sentence = f"may speak of a change of {said.topic.name}", said.sentence
    return (
        Sign(sentence.start, sentence.end, reason, values, year=year_of(said)) if values else None
    )


def _hint_of_topic(said: Marked) -> Sign | None:
    topic, span = said.topic, (said.sentence.start, said.sentence.end)
    if not (said.whole.is_spoken and topic.is_replaceable) or topic.is_timeless:
        return None
    if topic.wording.is_detail and _faults_the_record(said):
        return Sign(*span, "says that the record is wrong", topic.values.all)
    reason = f"may speak of a change of {topic.name}"
    if _may_replace(said):
        return Sign(*span, reason, said.rest)
    if "THING" in said.words and _stated(said, "slip"):
        return Sign(*span, reason, said.values)
    if _is_no_change(said) or not (_has_upset(said) or _has_lasting_value(said)):
        return None
    return Sign(*span, reason, said.values, year=year_of(said))


def _may_replace(said: Marked) -> bool:
    """Whether it gives one of several numbers or addresses that are held, amid talk of a change."""
    if not (said.topic.is_telling and said.rest) or _is_no_change(said):
        return False
    near = (Marked(it, said.topic, said.whole) for it in said.around)
    return any(_stated(it, "upset", "shift", "change", "slip") for it in near)


def is_disowning(said: Marked) -> bool:
    """Whether it tells of a change to "that" or "the other one", and names nothing else."""
    if not (said.topic.wording.is_detail and _told(said, said.spans("pointing"))):
        return False
    is_changed = _upsets(said) or _happenings(said)
    return bool(is_changed) and not (_is_no_change(said) or _names_another_thing(said))


def _names_another_thing(said: Marked) -> bool:
    others = things_of_others(said.topic.predicate)
    return any(others.spans(it.text, it.words) for it in said.around)


def _faults_the_record(said: Marked) -> bool:
    """Whether it says that what is held is wrong, and the turn names nothing else that is."""
    return bool(_told(said, _stated(said, "faulting"))) and not _names_another_thing(said)


def _is_no_change(said: Marked) -> bool:
    """Whether it is about a few days or a further value, or says that the value stays."""
    return (
        (said.has("fleeting") and not said.has("for_good"))
        or any(has("keeping", it) and not has("unsteady", it) for it in said.around)
        or is_of_another_kind(said)
        or (said.has("besides") and not said.named)
    )


def _has_upset(said: Marked) -> bool:
    """Whether a word of the topic goes with a word of change, or with something that happened.

    The longer the turn, the looser the word and the weaker the cue, the closer they must be.
    """
    wording, text = said.topic.wording, said.text
    values = [] if said.has("repeating") else said.marks("VALUE", "TOWN")
    names = _mentions(said, values + (said.marks("THING") if wording.is_known else []))
    plain = names + _mentions(said, wording.field.spans(text, said.words))
    loose = _mentions(said, wording.fringe.spans(text, said.words))
    if not (plain or loose):
        return False
    upsets, happenings = _upsets(said), _happenings(said) if wording.is_detail else []
    count = len({text[slice(*it)] for it in plain + loose})
    if not _is_short(said):
        return (
            _are_within(_BESIDE, text, plain, upsets)
            or _are_within(_BESIDE, text, names, happenings)
            or bool(upsets and count >= _MANY)
        )
    others = (Marked(it, said.topic, said.whole) for it in said.around if it is not said.sentence)
    return (
        _are_within(_SHORT, text, plain, upsets + happenings)
        or _are_within(_NEAR, text, loose, upsets + happenings * (count > 1))
        or _are_within(1, text, loose, happenings)
        or (bool(plain) and any(map(_upsets, others)))
    )


def _has_lasting_value(said: Marked) -> bool:
    """Whether it has another value of the kind, with something to say that it is to last."""
    text, others = said.text, _told(said, said.marks("OTHER", "PLACE"))
    if said.topic.is_telling and others and "OTHER" in said.words:
        return bool(_stated(said, "lasting", "modifier"))
    if not said.topic.wording.is_detail or said.has("away"):
        return False
    places = _told(said, said.spans("whereabouts"))
    if not _is_short(said):
        return _are_within(_BESIDE, text, places, _stated(said, "for_good"))
    return (
        _are_within(_BESIDE, text, others, _stated(said, "for_good", "lately"))
        or _are_within(_SHORT, text, places, _stated(said, "lasting", "for_good"))
        or (said.topic.values.shape == "firm" and _are_within(_SHORT, text, others, _upsets(said)))
    )


def _is_short(said: Marked) -> bool:
    return sum(it.text.count(" ") + 1 for it in said.around) <= _SHORT


def _are_within(most: int, text: str, marks: list[Span], cues: list[Span]) -> bool:
    """Whether at most so many words lie between one of the marks and one of the cues."""
    return any(cue != mark and gap(text, cue, mark) <= most for cue in cues for mark in marks)


def _mentions(said: Marked, marks: list[Span]) -> list[Span]:
    """The topic's words that are told of the subject. "The bank's app" is about an app."""
    wares = listed("wares")
    return [
        it
        for it in _told(said, marks)
        if wares.isdisjoint(said.text[it[1] :].removeprefix(" s ").split()[:1])
    ]


def _upsets(said: Marked) -> list[Span]:
    """Its words of change, but for those that are said of someone or something else."""
    cues = _own(said, _stated(said, "upset", "shift", "change", "lately"))
    return [it for it in cues if not _has_other_object(said, it)]


def _happenings(said: Marked) -> list[Span]:
    """Its denials and its verbs in the past, but for those that are known to change nothing."""
    if said.has("momentary"):
        return []
    found = (it for it in _happening().finditer(said.text) if it[1] not in listed("harmless"))
    spans = said.spans("past") + [it.span() for it in found]
    return _own(said, [it for it in spans if said.is_real(said.text, it)])


@cache
def _happening() -> re.Pattern[str]:
    pasts = "|".join(sorted(listed("pasts")))
    return re.compile(rf"\b(?:(?:not|never|no) |(?=(?:[a-z]{{2,}}[^e ]ed|{pasts})\b))(\w+)")


def _own(said: Marked, cues: list[Span]) -> list[Span]:
    """The cues that are told of the subject, or in one clause with its value."""
    # "My number is my daughter's now" tells of the number, though the daughter comes between.
    named = [it for it in cues if _NAMED.search(said.text, *clause_of(said.text, it))]
    return named + _told(said, cues)


def _has_other_object(said: Marked, cue: Span) -> bool:
    """Whether the cue is followed by a thing that is off the topic: "left my coat", "a new app"."""
    if "THING" in said.text[slice(*cue)] or not (found := _OBJECT.match(said.text, cue[1])):
        return False
    light, after = listed("light") | {","}, said.text[found.end() :].split()[:2]
    named = set(takewhile(lambda word: word not in light, after))
    on_topic = said.topic.cues | listed("vague")
    return bool(named) and all(it.islower() and it not in on_topic for it in named)


def _stated(said: Marked, *cues: str) -> list[Span]:
    """Where it has these cues, neither denied nor supposed."""
    spans = (span for cue in cues for span in said.spans(cue))
    return [it for it in spans if not said.is_denied(said.text, it) and said.is_real(said.text, it)]


def _told(said: Marked, marks: list[Span]) -> list[Span]:
    """The marks that are stated of the subject. "That number" is, whoever has it."""
    text = said.text
    # In "went to my sister's when the lease ended", the lease is not the sister's.
    alone = text
    for start, end in said.spans("hosting") if marks else ():
        alone = alone[:start] + "-" * (end - start) + alone[end:]
    return [
        it
        for it in marks
        if (text.endswith("that ", 0, it[0]) or said.is_own(alone, it))
        and said.is_real(text, it)
        and not is_steady(text[slice(*clause_of(text, it))])
    ]

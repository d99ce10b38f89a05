"""Signs that rest on the make-up of a short turn, for a change told in words that no list has."""

import re
from collections.abc import Iterator

from claimledger.english.topics import things_of_others
from claimledger.retrieve.unread.marks import Marked, Span, clause_of, gap, has
from claimledger.retrieve.unread.sentences import Text
from claimledger.retrieve.unread.signs import Sign, is_of_another_kind, is_steady, year_of

# In words. A longer turn has some word of most topics, and of a change, by chance.
_SHORT = 25
_NEAR, _BESIDE = 10, 4
_US = re.compile(r"\b(?:me|us)\b")
_ANY_CHANGE = ("upset", "shift", "turn", "change")


def hint_of(said: Marked) -> Sign | None:
    """The sign in a sentence of the subject's own, on a detail that goes on their record."""
    topic, turn, span = said.topic, said.whole, (said.sentence.start, said.sentence.end)
    if not (turn.is_spoken and topic.wording.is_detail):
        return None
    if _faults_the_record(said):
        return Sign(*span, "says that the record is wrong", topic.values.all)
    is_fleeting = said.has("fleeting") and not said.has("for_good")
    is_kept = any(has("keeping", it) and not has("unsteady", it) for it in turn.sentences[:_SHORT])
    if is_fleeting or is_kept or is_of_another_kind(said):
        return None
    if _dwells_on_the_value(said) or (
        _is_short(turn)
        and not said.has("besides")
        and (_brings_up_another(said) or _is_upset(said))
    ):
        reason = f"may speak of a change of {topic.name}"
        return Sign(*span, reason, said.values, year=year_of(said))
    return None


def _faults_the_record(said: Marked) -> bool:
    """Whether it says that what is held is wrong, and the turn names nothing else that is."""
    if not _told(said, _stated(said, "faulting")):
        return False
    others = things_of_others(said.topic.predicate)
    return not any(others.spans(it.text, it.words) for it in said.whole.sentences[:_SHORT])


def _dwells_on_the_value(said: Marked) -> bool:
    """Whether it names the value that is held, in the past or with something against it."""
    marks = said.marks("VALUE", "TOWN")
    if not marks or said.has("repeating") or is_steady(said.text):
        return False
    if any(has("no", it.sentence) or _stated(it, *_ANY_CHANGE) for it in _turn_of(said)):
        return any(said.is_real(said.text, it, even_asked=True) for it in marks)
    return said.has("past") and bool(_told(said, marks))


def _brings_up_another(said: Marked) -> bool:
    """Whether it has another value of the kind, with something to say that it is to last."""
    others = _told(said, said.marks("OTHER", "PLACE"))
    if said.topic.is_telling and others and "OTHER" in said.words:
        return bool(_stated(said, "lasting", "modifier"))
    if said.has("away"):
        return False
    is_firm = others and said.topic.values.shape == "firm"
    if is_firm and any(_stated(it, *_ANY_CHANGE) for it in _turn_of(said)):
        return True
    cues = _stated(said, "for_good", "lately") if others else []
    if any(gap(said.text, it, cue) <= _BESIDE for it in others for cue in cues):
        return True
    return bool(_told(said, said.spans("whereabouts")) and _stated(said, "lasting"))


def _is_upset(said: Marked) -> bool:
    """Whether it has a word of the topic and one of change: the looser the first, the plainer."""
    wording, text = said.topic.wording, said.text
    field = _told(said, said.marks("THING") + wording.field.spans(text, said.words))
    if field and said.has("past") and not said.whole.sentences[-1].is_question:
        return True
    if field and any(
        cue not in field or len(field) > 1 or it is not said
        for it in _turn_of(said)
        for cue in _told(it, _stated(it, *_ANY_CHANGE, "lately", "parting"))
    ):
        return True
    fringe = _told(said, wording.fringe.spans(text, said.words))
    cues = _stated(said, "upset", "turn", "shift", "lately", "parting") if fringe else []
    return any(cue != mark and gap(text, cue, mark) <= _NEAR for cue in cues for mark in fringe)


def _turn_of(said: Marked) -> Iterator[Marked]:
    """The sentence and, in a short turn, the rest."""
    yield said
    for sentence in said.whole.sentences if _is_short(said.whole) else ():
        if sentence is not said.sentence:
            yield Marked(sentence, said.topic, said.whole)


def _is_short(turn: Text) -> bool:
    return sum(it.text.count(" ") + 1 for it in turn.sentences[: _SHORT + 1]) <= _SHORT


def _stated(said: Marked, *cues: str) -> list[Span]:
    """Where it has these cues, neither denied nor supposed."""
    spans = (span for cue in cues for span in said.spans(cue))
    return [it for it in spans if not said.is_denied(said.text, it) and said.is_real(said.text, it)]


def _told(said: Marked, marks: list[Span]) -> list[Span]:
    """The marks that are stated of the subject. "That number" is, whoever has it."""
    text = said.text
    # Whoever is only stayed with, or gone to, is not who the rest is about; "me" and "us" are.
    alone = _US.sub("we", text)
    for start, end in said.spans("hosting") if marks else ():
        alone = alone[:start] + "-" * (end - start) + alone[end:]
    return [
        it
        for it in marks
        if (text.endswith("that ", 0, it[0]) or said.is_own(alone, it))
        and said.is_real(text, it)
        and not is_steady(text[slice(*clause_of(text, it))])
    ]

"""Decides whether a sentence casts doubt on a value, or confirms it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from claimledger.english.topics import Phrases, cues, listed
from claimledger.retrieve.unread.sentences import Sentence, Text
from claimledger.retrieve.unread.topic import Topic

Span = tuple[int, int]

_CLAUSE = re.compile(
    r" , | (?:but|so|because|although|though|while|whereas) "
    r"| and (?=(?:i|we|it|he|she|they|my|the) )"
)
_WITH_US = re.compile(r"\b(?:me|i) and my \w+\b")
_PRONOUN = re.compile(r"(?:\w+ )?(?:it|that|which|they|this)\b")
_DENIED = re.compile(r"\b(?:not|never|no|nothing|without|nor|nobody) (?:\w+ ){0,2}$")
_FOR_ANOTHER = re.compile(r" (?:\w+ )?(?:for|of) (?:my|our|a|the) (\w+)")
_RESTATED = re.compile(r"\bmy (?:\w+ )?THING (?:is|was|s|are) (?:(?:now|actually) )?(?!VALUE)\S")
_SELF = frozenset(["i", "we"])
_NEAR_IN_TALK, _NEAR_IN_PROSE = 8, 4
_SHORT_REPLY = 12


class Sign(NamedTuple):
    """A span that bears on some `values`, given by their places in the answer.

    With no `reason` it confirms them. One that `takes_back` counts even in the turn that gave them.
    """

    start: int
    end: int
    reason: str | None
    values: tuple[int, ...]
    takes_back: bool = False


def signs_in(text: Text, topic: Topic, before: Callable[[Text], Text | None]) -> Iterator[Sign]:
    """The signs in a text, in order. `before` finds the turn that it may answer."""
    sentences, last = text.sentences, None
    if text.is_spoken and sentences and (reply := _reply(text, topic, before)):
        yield reply
        if reply.reason:
            return
    for sentence in sentences:
        marked = _Marked(sentence, topic, text) if _may_bear(sentence, topic) else None
        if marked and (sign := marked.sign()):
            yield sign
        elif text.is_spoken and last and last.is_own_topic and _takes_back(sentence):
            span = (sentence.start, sentence.end)
            yield Sign(*span, f"takes back what was said of the {topic.name}", last.values, True)
        last = marked


def _may_bear(sentence: Sentence, topic: Topic) -> bool:
    return not topic.wording.words.isdisjoint(sentence.words) or topic.values.may_be_in(sentence)


def _has(name: str, sentence: Sentence) -> bool:
    return bool(cues(name).spans(sentence.text, sentence.words))


def _takes_back(sentence: Sentence) -> bool:
    """Whether it takes something back without saying what, as "scrap that" does."""
    is_short = len(sentence.words) <= _SHORT_REPLY
    return is_short and not sentence.is_question and _has("retraction", sentence)


def _reply(text: Text, topic: Topic, before: Callable[[Text], Text | None]) -> Sign | None:
    """The sign that a turn gives as an answer to the one before it, if that was on the topic."""
    first = text.sentences[0]
    is_short, is_no = len(first.words) <= _SHORT_REPLY, _has("no", first)
    if not (is_short or is_no) or not (earlier := before(text)):
        return None
    # Only its last words, and its questions, can be what is answered.
    said = [it for it in earlier.sentences[-4:] if it.is_question] or earlier.sentences[-2:]
    asked = [_Marked(it, topic, earlier) for it in earlier.sentences[-4:]]
    on_topic = [it for it in asked if it.is_about_hearer(earlier.body.speaker == text.body.speaker)]
    if not on_topic:
        return None
    question, answer = on_topic[-1], _Marked(first, topic, text)
    values, span = question.values, (first.start, first.end)
    if not (question.named or topic.is_replaceable):
        return None
    doubt = Sign(*span, f"answers a question about the {topic.name}", values)
    if _takes_back(first):
        return doubt._replace(reason=f"takes back what was said of the {topic.name}")
    if earlier.body.speaker == text.body.speaker or first.is_question:
        return None
    if "OTHER" in answer.words and topic.is_replaceable and not answer.is_passing:
        return doubt
    is_asked = question.sentence in said
    is_open = is_asked and question.has("open") and not question.has("held")
    if question.has("moved") and not is_open and is_asked:
        return doubt if _has("yes", first) and not answer.has("steady") else None
    if answer.named or _has("yes", first) or answer.has("steady"):
        is_confirmed = question.named and question.has("held") and not is_no
        return Sign(*span, None, values) if is_confirmed and _has("yes", first) else None
    if (
        is_open
        and topic.is_replaceable
        and (question.sentence.is_question or question.has("request"))
    ):
        return None if _has("evasion", first) else doubt
    return doubt if is_no and (question.named or question.has("closed")) else None


class _Marked:
    """A sentence with the topic's things and values marked, and its other senses passed over."""

    def __init__(self, sentence: Sentence, topic: Topic, whole: Text) -> None:
        self.sentence, self._topic, self._whole = sentence, topic, whole
        text, self.named = topic.values.marked(sentence)
        text = _WITH_US.sub("we", text)
        text = _replaced(text, topic.wording.unlike, "ELSE")
        self._plain, self._plain_words = text, frozenset(text.split())
        self.text = _replaced(text, topic.wording.things, "THING")
        self.words = frozenset(self.text.split())
        self.values = tuple(sorted(self.named)) or topic.values.all

    def has(self, cue: str) -> bool:
        return bool(cues(cue).spans(self.text, self.words))

    @property
    def is_passing(self) -> bool:
        """Whether another value in it is for a while, or beside the one that is held."""
        return self.has("passing") or any(_has("beside", it) for it in self._whole.sentences[:20])

    @property
    def is_own_topic(self) -> bool:
        return any(self._is_own(self.text, span) for span in self._marks("THING", "VALUE"))

    def is_about_hearer(self, is_own_turn: bool) -> bool:
        """Whether it speaks of the topic to the subject, or else in the subject's own turn."""
        if is_own_turn:
            return self.is_own_topic
        if not self.words.isdisjoint(listed("kin") - self._topic.wording.own):
            return False
        is_asked = self.sentence.is_question and self._topic.wording.asks.are_in(self.text)
        return bool(self.named) or "THING" in self.words or is_asked

    def sign(self) -> Sign | None:
        name, span = self._topic.name, (self.sentence.start, self.sentence.end)
        if self._tells_event() or self._tells_change():
            return Sign(*span, f"speaks of a change of {name}", self.values)
        if self._gives_another():
            return Sign(*span, f"gives another {name}", self._topic.values.all)
        is_kept = self._whole.is_spoken and self.has("held") and not self.words & {"not", "no"}
        if (
            is_kept
            and self.named
            and all(self._holds(self.text, it) for it in self._marks("VALUE"))
        ):
            return Sign(*span, None, self.values)
        return None

    def _tells_event(self) -> bool:
        events = self._topic.wording.events
        for text, words in {self._plain: self._plain_words, self.text: self.words}.items():
            for span in events.spans(text, words):
                if self._holds(text, span) and not self._is_denied(text, span):
                    is_placed = re.search("OTHER|PLACE", text[slice(*span)])
                    if not (is_placed and self.has("passing")):
                        return True
        return False

    def _tells_change(self) -> bool:
        """Whether a cue of change is said of the thing, or of the value."""
        topic, text = self._topic, self.text
        marks = self._marks("VALUE", *["THING"] * topic.is_replaceable)
        if not marks:
            return False
        is_spoken = self._whole.is_spoken
        name = "correction" if topic.is_timeless else "change" if is_spoken else "report"
        if not topic.is_replaceable and not topic.is_timeless:
            name = "ending"
        near = _NEAR_IN_TALK if is_spoken and topic.wording.is_known else _NEAR_IN_PROSE
        changes = [it for it in cues(name).spans(text, self.words) if not self._is_denied(text, it)]
        for mark in marks:
            start, end = _clause(text, mark)
            if not self._is_own(text, mark) or cues("steady").are_in(text[start:end]):
                continue
            if (
                is_spoken
                and (after := _CLAUSE.match(text, end))
                and _PRONOUN.match(text, after.end())
            ):
                end = _clause(text, (after.end(), after.end()))[1]
            for cue in changes:
                between = text[min(cue[1], mark[1]) : max(cue[0], mark[0])]
                is_close = start <= cue[0] < end and between.count(" ") <= near
                # "My new number" takes the change for granted, even in a question.
                is_given = text[: mark[0]].endswith(("my new ", "my old ", "our new ", "our old "))
                if is_close and self._holds(text, max(cue, mark), even_asked=is_given):
                    return True
        return False

    def _gives_another(self) -> bool:
        topic, text = self._topic, self.text
        if not topic.is_replaceable:
            return False
        things = [it for it in self._marks("THING") if self._is_own(text, it)]
        for other in self._marks("OTHER"):
            is_replacing = self.has("replacing")
            if not self._holds(text, other, even_asked=bool(things) or is_replacing):
                continue
            is_its = self._whole.is_spoken or things or "i" in self.words
            if topic.is_telling and is_its and (is_replacing or not self.is_passing):
                return True
            near = _NEAR_IN_TALK if self._whole.is_spoken else _NEAR_IN_PROSE
            gaps = (text[min(it[1], other[1]) : max(it[0], other[0])] for it in things)
            if any(gap.count(" ") <= near for gap in gaps) and not (
                topic.is_telling and self.is_passing
            ):
                return True
        is_plain = not topic.wording.is_known and not self.named and topic.values.shape is None
        restated = _RESTATED.search(text) if is_plain else None
        return bool(restated and self._holds(text, restated.span()))

    def _marks(self, *names: str) -> list[Span]:
        if self.words.isdisjoint(names):
            return []
        return [it.span() for it in re.finditer("|".join(names), self.text)]

    def _holds(self, text: str, span: Span, *, even_asked: bool = False) -> bool:
        """Whether the words are said of the subject, as a fact of the present."""
        start, end = _clause(text, span)
        clause, upto = text[start:end], text[start : span[1]]
        supposed = text[: span[1]].rpartition(" but ")[2]
        if cues("unreal").are_in(supposed) or cues("bygone").are_in(clause):
            return False
        if not self._is_own(text, span):
            return False
        if cues("request").are_in(upto):
            return True
        if cues("unsure").are_in(_without_months(upto)):
            return False
        return (
            even_asked
            or not cues("asking").are_in(" ".join(clause.split()[:3]))
            or not self._whole.is_spoken
        )

    def _is_own(self, text: str, span: Span) -> bool:
        """Whether the last person mentioned before these words is the subject, or nobody is."""
        others = listed("others") - self._topic.wording.own
        inside = text[slice(*span)].split()
        if (whose := _FOR_ANOTHER.match(text, span[1])) and whose[1] in others:
            return False
        if not {"i", "we", "me", "us", "my", "our"}.isdisjoint(inside):
            return True
        if text[: span[0]].endswith(" s ") and inside != ["VALUE"]:
            return text[: span[0]].split()[-2] in self._topic.wording.own | {"it", "that"}
        if inside == ["VALUE"]:
            return True
        after = ""
        for word in reversed(text[: span[0]].split()):
            if word in others and not (word == "your" and after != "" and after != "THING"):
                return False
            if word in _SELF or word in ("my", "our"):
                return True
            after = word
        following = text[span[1] :].split()[:3]
        return self._whole.is_spoken or "i" in following or not text[span[1] :].startswith(" of ")

    def _is_denied(self, text: str, span: Span) -> bool:
        said = text[slice(*span)]
        if said.endswith(("anymore", "longer", "instead")):
            return False
        return bool(_DENIED.search(text, _clause(text, span)[0], span[0]))


def _without_months(text: str) -> str:
    return re.sub(r"\b(?:in|of|by|since|from|on|last|this|until|\d\w*) may\b", "", text)


def _clause(text: str, span: Span) -> Span:
    """The clause or clauses that a span lies in."""
    start, end = 0, len(text)
    for found in _CLAUSE.finditer(text):
        if found.end() <= span[0]:
            start = found.end()
        elif found.start() >= span[1]:
            return start, found.start()
    return start, end


def _replaced(text: str, phrases: Phrases, mark: str) -> str:
    """The text with a mark for each of the phrases, which keeps a leading "my" or "i"."""
    pieces, done = [], 0
    for start, end in phrases.spans(text, set(text.split())):
        if start >= done:
            kept = re.match(
                r"(?:(?:my|our|i|we|that|new|old|wrong|different|another|same"
                r"|changed?|updated?) )*",
                text[start:end],
            )
            pieces += [text[done:start], kept[0] if kept and mark == "THING" else "", mark]
        done = max(done, end)
    return "".join([*pieces, text[done:]])

"""A sentence as one topic sees it: whose each word is, and whether it is said as a fact."""

import re
from bisect import bisect_left
from functools import cached_property

from claimledger.english.topics import Phrases, cues, listed, vocabulary
from claimledger.retrieve.unread.sentences import Sentence, Text
from claimledger.retrieve.unread.topic import Topic

Span = tuple[int, int]

_PAUSE = re.compile(
    r" , | (?:but|so|because|although|though|while|whereas) "
    r"| and (?=(?:i|we|it|he|she|they|my|the) )"
)
_WITH_US = re.compile(r"\b(?:me|i) (?:and|n) (?:my|the) \w+\b|\bmy \w+ and i\b")
_PRONOUN = re.compile(r"(?:\w+ )?(?:it|that|which|they|this)\b")
_DENIED = re.compile(
    r"\b(?:not|never|no|nothing|without|nor|nobody) "
    r"(?:(?!(?:i|we|my|it|that)\b)\w+ ){0,2}$"
)
_FOR_ANOTHER = re.compile(r" (?!because)(?:\w+ )?(?:for|of) (?:my|our|a|the) (\w+)")
_OF_A_NAME = re.compile(r" (?:officer )?(?:of|at|for) (?!i\b|my\b|the board\b|VALUE|OTHER|\d)")
_MONTH_OF_MAY = re.compile(r"\b(?:in|of|by|since|from|on|last|this|until|\d\w*) may\b")
# The words that open a thing's phrase and say something of it, which its mark leaves in place.
_MODIFIERS = re.compile(
    r"(?:(?:my|our|i|we|that|new|old|wrong|different|another|same|changed?|updated?) )*"
)
_MODIFIER = re.compile(r"\bthe (\w+) $")
_AUXILIARIES = re.compile(r"(?:\b(?:has|have|had|is|was|been|just|recently|also) )*$")
_SELF_DESCRIBED = re.compile(r"\bi (?:am|was|became|work as) an? [^,]*")
# A row of figures may have hundreds, and each is weighed against the whole sentence.
_MOST_MARKS = 8
# How many words may lie between a value and what says that it is for a while.
_PASSING = 12
_SELF = frozenset(["i", "we", "me", "us", "my", "our", "mine"])


class Marked:
    """A sentence whose `text` has marks in place of the words that a topic knows.

    For a phone, "my mobile is 07700 900123, not the order number" may become "my THING is VALUE ,
    not the ELSE". THING names the predicate, and ELSE is such a word in another sense. The marks
    for values are those of `values.Values`. `unmarked` is the same text without THING.

    `values` are the places, in the answer, of the values that it bears on: those `named`, or all.
    One that `is_bare` has no marks.
    """

    def __init__(
        self, sentence: Sentence, topic: Topic, whole: Text, *, is_bare: bool = False
    ) -> None:
        self.sentence, self.topic, self.whole = sentence, topic, whole
        text, self.named = topic.values.marked(sentence)
        self.unmarked = _replaced(_WITH_US.sub("we", text), topic.wording.unlike, "ELSE")
        self.text = _replaced(self.unmarked, topic.wording.things, "THING")
        if self.named or topic.is_telling or "OTHER" in self.text:
            self.text = _replaced(self.text, topic.wording.borrowed, "THING")
        if is_bare:
            self.text = self.unmarked = _WITH_US.sub("we", sentence.text)
        self.words = frozenset(self.text.split())
        self.values = tuple(sorted(self.named)) or topic.values.all

    def has(self, cue: str) -> bool:
        return bool(self.spans(cue))

    def spans(self, cue: str) -> list[Span]:
        return cues(cue).spans(self.text, self.words)

    def marks(self, *names: str) -> list[Span]:
        if self.words.isdisjoint(names):
            return []
        return [it.span() for it in re.finditer("|".join(names), self.text)][:_MOST_MARKS]

    def own_marks(self, *names: str) -> list[Span]:
        return [span for span in self.marks(*names) if self.is_own(self.text, span)]

    @cached_property
    def around(self) -> list[Sentence]:
        """The sentence, with the two on either side of it."""
        sentences = self.whole.sentences
        at = bisect_left(sentences, self.sentence.start, key=lambda it: it.start)
        return sentences[max(at - 2, 0) : at + 3]

    @cached_property
    def is_passing(self) -> bool:
        """Whether another value in it is for a while, or beside the one that is held."""
        values = self.marks("OTHER") or self.marks("VALUE")
        return any(has("beside", it) for it in self.around) or any(
            not values or any(gap(self.text, cue, it) <= _PASSING for it in values)
            for cue in self.spans("passing")
        )

    @property
    def rest(self) -> tuple[int, ...]:
        """The held values that it does not name, if one that it names may replace them."""
        if not self.topic.is_replaceable:
            return ()
        rest = tuple(it for it in self.topic.values.all if it not in self.values)
        return rest if rest and not self.is_passing else ()

    def is_fact(self, text: str, span: Span, *, even_asked: bool = False) -> bool:
        """Whether these words of `text` or `unmarked` are said of the subject, and not supposed."""
        return self.is_own(text, span) and self.is_real(text, span, even_asked=even_asked)

    def is_real(self, text: str, span: Span, *, even_asked: bool = False) -> bool:
        """Whether they are not supposed, asked about, or told of long ago. A request is real."""
        start, end = clause_of(text, span)
        clause, upto = text[start:end], text[start : span[1]]
        supposed = text[: span[1]].rpartition(" but ")[2]
        if cues("unreal").are_in(supposed) or cues("bygone").are_in(clause):
            return False
        if self.sentence.is_question and cues("unreal").are_in(text[span[1] : end]):
            return False
        if cues("request").are_in(upto) or self.has("rumour"):
            return True
        # In a report, "would" is only the future of what was said.
        modal = upto if self.whole.is_spoken else upto.replace(" would ", " will ")
        if cues("unsure").are_in(_MONTH_OF_MAY.sub("", modal)):
            return False
        if even_asked or not self.whole.is_spoken or cues("presuming").are_in(upto):
            return True
        return not cues("asking").are_in(" ".join(clause.split()[:4]))

    def is_own(self, text: str, span: Span) -> bool:
        """Whether the last person mentioned before these words is the subject, or nobody is."""
        own = self.topic.wording.own
        others, inside, before = listed("others") - own, text[slice(*span)].split(), text[: span[0]]
        if (whose := _FOR_ANOTHER.match(text, span[1])) and whose[1] in others:
            return False
        if not self.whole.is_spoken and self._is_anothers(text, span):
            return False
        modifier = None if self.topic.wording.is_known else _MODIFIER.search(before)
        if modifier and inside == ["THING"] and modifier[1] not in vocabulary():
            return False
        if inside == ["VALUE"] or not _SELF.isdisjoint(inside):
            return True
        if before.endswith(" s "):
            return before.split()[-2] in own | {"it", "that", "THING", "VALUE"}
        for distance, word in enumerate(reversed(_SELF_DESCRIBED.sub("i", before).split())):
            if word in others or (word == "your" and distance < 3 and not before.endswith(", ")):
                return False
            if word in _SELF:
                return True
        return True

    def _is_anothers(self, text: str, span: Span) -> bool:
        """Whether a document says these words of someone whom it names, and not of the subject."""
        inside, before = text[slice(*span)], text[: span[0]]
        if inside.endswith("THING") and _OF_A_NAME.match(text, span[1]):
            return True
        if inside == "VALUE":
            return False
        bare = _AUXILIARIES.sub("", before)
        is_kin = any(word in listed("kin") - self.topic.wording.own for word in bare.split()[-1:])
        return (
            is_kin
            or before.endswith(" whose ")
            or (
                "THING" not in inside
                and any(
                    f" {bare}".endswith(f" {name} ")
                    for name in (*self.sentence.names, "PLACE", "NAME")
                )
            )
        )

    def is_denied(self, text: str, span: Span) -> bool:
        """Whether "not" or the like comes just before these words, and does not belong to them."""
        said = text[slice(*span)]
        if said.startswith(("i ", "we ")) or said.endswith(("anymore", "longer", "instead")):
            return False
        return bool(_DENIED.search(text, clause_of(text, span)[0], span[0]))

    def reach(self, span: Span) -> Span:
        """The clause of a mark and, in a turn, the next one too if that goes on with a pronoun."""
        start, end = clause_of(self.text, span)
        pause = _PAUSE.match(self.text, end) if self.whole.is_spoken else None
        if pause and _PRONOUN.match(self.text, pause.end()):
            end = clause_of(self.text, (pause.end(), pause.end()))[1]
        return start, end


def has(cue: str, sentence: Sentence) -> bool:
    """As `Marked.has`, for a sentence that is not marked."""
    return bool(cues(cue).spans(sentence.text, sentence.words))


def gap(text: str, one: Span, other: Span) -> int:
    """About how many words lie between two spans."""
    return text.count(" ", min(one[1], other[1]), max(one[0], other[0]))


def clause_of(text: str, span: Span) -> Span:
    """The clause or clauses that a span lies in."""
    start = 0
    for found in _PAUSE.finditer(text):
        if found.end() <= span[0]:
            start = found.end()
        elif found.start() >= span[1]:
            return start, found.start()
    return start, len(text)


def _replaced(text: str, phrases: Phrases, mark: str) -> str:
    pieces, done = [], 0
    for start, end in sorted(
        phrases.spans(text, set(text.split())), key=lambda it: (it[0], -it[1])
    ):
        if start >= done:
            kept = _MODIFIERS.match(text, start, end) if mark == "THING" else None
            pieces += [text[done:start], kept[0] if kept else "", mark]
        done = max(done, end)
    return "".join([*pieces, text[done:]])

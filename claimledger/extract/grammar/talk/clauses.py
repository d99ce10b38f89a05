"""Which words of an utterance are asserted, and the clauses in which "I" is the subject."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance

# A "request" is put as a question: "could you change my number to ...".
Mood = Literal["stated", "request", "asked", "supposed"]

_BREAKS = MARKS | {"but", "so"}
_JOINTS = _BREAKS | {"and", "or", "plus", "because", "though"}
_REASONS = ("because", "since", "as")
_OPENS_QUESTION = (
    "$question_words|$question_verbs (i|we|you|it|that|this|there|my|the|they|he|she|a|#|<phone>"
    "|<email>|<address>|<iban>)|any (chance|idea)"
)
_REQUEST = "(can|could|would|will) you|(can|could) (i|we) [please] (change|update|have|get my)"
# These have a word of supposing in them, and suppose nothing.
_HARMLESS = (
    "if (it|that|this) (helps|matters|is relevant)|[just] in case it (helps|matters)|(as"
    "|like) i said|should (say|have said)"
    "|i (said|told you)|i am afraid|(i|we) would like|case (number|no|id|reference|#)|(my|the) case"
    "|(doctor|gp|consultant|specialist|dr *) (says|said|told me)|sure (.|it is)|once (a"
    "|daily|every)"
    "|before (tax|#|noon)|until (#|after)|i like"
)
_INVERTING = words("question_verbs") - {"is", "was"}
_SARCASM = "[oh] (sure|yes right|right) , and i"
_UNSTATED = f"?|{_OPENS_QUESTION}|{_SARCASM}"
_PLAIN_VERBS = {
    "are": "am",
    "taking": "take",
    "using": "use",
    "earning": "earn",
    "making": "make",
    "working": "work",
    "living": "live",
    "residing": "live",
    "reside": "live",
    "receiving": "receive",
    "claiming": "receive",
    "claim": "receive",
    "getting": "get",
    "suffering": "suffer",
    "caring": "care",
    "renting": "rent",
    "were": "was",
    "got": "have",
}
_PASSIVE = "made redundant|laid off|let go|fired|sacked|dismissed|diagnosed|prescribed|scammed|born"
# With no subject, these open a statement about the speaker. Other verbs would be commands.
_CLIPPED = (
    "(am|been|got|moved|relocated|emigrated|quit|resigned|retired|left|lost|started|joined|switched"
    "|diagnosed|allergic|taking|living|working|earn|(live|work) (in|at|as|for)|was (made|laid)"
    "|changed (banks|jobs|numbers)|(do not|no longer)"
    " (live|work|have)|not (in|at|with|allergic))"
)
_HABIT = "(mostly|mainly) (write|use|code)"
_OPENS_CLAUSE = f"i|we|{_CLIPPED}|{_HABIT}"
_SHARED = frozenset(
    """am was have had take use need earn make get receive claim work live speak own drive run rent
    wear play write code suffer study owe pay care look do moved relocated quit resigned retired
    left lost started joined switched upgraded got been can""".split()
)


class Clause(NamedTuple):
    """A clause whose subject is the speaker. `at` is the index after its `verb`.

    The verb is plain: "I've been taking" has "take", and "I've got" has "have". A clause that
    `is_carried` has no verb of its own, as the "diabetic" of "I'm 72 and diabetic".
    """

    start: int
    verb: str
    at: int
    negated: bool = False
    is_plural: bool = False
    is_carried: bool = False


class Heard(NamedTuple):
    """An utterance, with the mood of each of its words."""

    said: Utterance
    mood: list[Mood]

    def meant(self, pattern: str) -> list[tuple[int, int]]:
        """The matches that are stated or requested, and not denied."""
        return [
            (start, end)
            for start, end in self.said.find(pattern)
            if self.mood[start] in ("stated", "request")
            and not self.said.follows(start, "(not|never|nearly|almost|no) [been|to|want to]")
        ]


def moods(said: Utterance) -> list[Mood]:
    """The mood of each word."""
    supposing, fillers = words("supposing_words"), words("interjections")
    if said.lacks(supposing) and not said.has(_UNSTATED):
        return ["stated"] * len(said)
    found: list[Mood] = []
    mood: Mood = "stated"
    opening, harmless, is_conditional = 0, 0, False
    for index, word in enumerate(said.words):
        if word in _BREAKS or (word in _REASONS and mood == "asked"):
            if word == "?" and mood == "stated" and not said.has("and", opening, index):
                # The rest of "Could you note my new number, 07700 900123?" is still a request.
                ending: Mood = "request" if found[:1] == ["request"] else "asked"
                found[opening:] = [ending] * (index - opening)
            is_conditional &= word == ","
            is_conditional |= index < 3 and bool(said.after(0, _SARCASM))
            mood, opening = "supposed" if is_conditional else "stated", index + 1
        elif index == opening and (word in fillers or word == "and"):
            opening += 1
        elif (
            mood == "stated"
            and (index == opening or said.word(index - 1) == "and")
            and said.after(index, _OPENS_QUESTION)
            and not said.after(index, "which|who|have (a|#|the)")
        ):
            mood = "request" if said.after(index, _REQUEST) else "asked"
        if word in supposing and index >= harmless:
            starts = range(max(0, index - 2), index + 1)
            harmless = max(said.after(start, _HARMLESS) for start in starts)
            if index >= harmless:
                mood = "supposed"
                is_conditional |= index == opening and word in ("if", "unless", "suppose", "say")
        found.append(mood)
    return found


def clause_end(said: Utterance, start: int) -> int:
    """The index of the mark or the joining word that ends the clause at `start`."""
    return next((at for at in range(start, len(said)) if said.words[at] in _JOINTS), len(said))


def clauses(said: Utterance, mood: list[Mood]) -> Iterator[Clause]:
    """The clauses in which the speaker asserts something of themselves, in order."""
    if not said.may_have(_OPENS_CLAUSE):
        return
    last: Clause | None = None
    is_first, opening = True, 0
    for index, word in enumerate(said.words):
        if word in _JOINTS:
            opening = index + 1
            if word in (".", "!", "?"):
                last, is_first = None, True
        elif mood[index] != "stated":
            last, is_first = None, False
        elif word in ("i", "we"):
            is_inverted = said.word(index - 1) in _INVERTING
            last, is_first = None if is_inverted else _clause(said, index, index + 1), False
            if last:
                yield last
        elif index == opening and word in words("interjections") and word != "no":
            opening += 1
        elif index == opening:
            is_aside = said.word(index + 1) in MARKS and word == "no"
            last = _without_subject(said, index, last, is_first)
            is_first = is_first and (is_aside or not (last or _has_subject(said, index)))
            if last:
                yield last
        elif word in ("who", "he", "she", "they", "how", "what", "that"):
            last = None


def _has_subject(said: Utterance, start: int) -> bool:
    """Whether the words at `start` may be about someone else, who could own a later verb."""
    return said.has_capital(start) or said.has(
        "$other_people|it|the", start, clause_end(said, start)
    )


def _without_subject(
    said: Utterance, index: int, last: Clause | None, is_first: bool
) -> Clause | None:
    at = index
    while said.word(at) in words("light_adverbs"):
        at += 1
    word = said.word(at)
    is_gerund = word.endswith("ing") and word in _PLAIN_VERBS
    if is_gerund and last and (last.verb != "am" or said.has("on|in|of|at", last.at, index)):
        return None  # "keen on counselling or working in health"
    is_habit = said.after(index, _HABIT)
    if (is_first or last) and (is_habit or said.after(at, _CLIPPED)):
        if word in ("allergic", "not"):
            return Clause(index, "am", at + (word == "not"), negated=word == "not")
        return _clause(said, index, index)
    if last is None:
        return None
    if word in _SHARED or word in _PLAIN_VERBS or word in words("habits"):
        return _clause(said, index, index)._replace(is_plural=last.is_plural)
    if last.negated != (said.word(index - 1) == "or") or said.word(index - 1) not in (
        ",",
        "and",
        "or",
        "plus",
    ):
        return None
    return last._replace(start=index, at=at, is_carried=True)


def _clause(said: Utterance, start: int, at: int) -> Clause:
    """The clause whose verb, with its auxiliaries and adverbs, begins at `at`."""
    verb, negated = "", False
    while word := said.word(at):
        if word in ("not", "never") or (word == "no" and said.word(at + 1) == "longer"):
            negated, at = True, at + (word == "no")
        elif word in words("light_adverbs") or (not verb and _is_auxiliary_do(said, at)):
            pass
        elif not verb or _takes_over(said, verb, at):
            verb = "am" if word == "been" else _PLAIN_VERBS.get(word, word)
            if word == "had" and said.follows(at, "have [$light_adverbs|not|never]"):
                verb = "have"
        else:
            break
        at += 1
    if verb in ("am", "have") and said.after(at, _PASSIVE):
        verb = "was"
    return Clause(start, verb, at, negated, said.word(start) == "we")


def _is_auxiliary_do(said: Utterance, at: int) -> bool:
    if said.word(at) != "do":
        return False
    return said.word(at + 1) == "not" or not said.after(at + 1, "* work|nights|shifts")


def _takes_over(said: Utterance, verb: str, at: int) -> bool:
    """Whether the word at `at` is the main verb, and `verb` only its auxiliary."""
    word = said.word(at)
    if verb == "am":
        return word.endswith("ing") and word in _PLAIN_VERBS
    if verb != "have" or said.after(at, _PASSIVE):
        return False
    is_participle = word.endswith("ed") and word not in ("advanced", "limited", "reduced", "mixed")
    return is_participle or word in ("been", "got", "had", "left", "lost", "quit", "broken", "gone")

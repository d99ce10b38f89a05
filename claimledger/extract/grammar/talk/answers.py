"""The findings of a bare answer, such as "shellfish", given what it was `asked` for."""

from collections.abc import Iterator
from itertools import islice

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.complements import described
from claimledger.extract.grammar.talk.contacts import town_of
from claimledger.extract.grammar.talk.findings import ANY_VALUE, PREVIOUS, Finding
from claimledger.extract.grammar.talk.labels import NOUNS, value_of
from claimledger.extract.grammar.talk.phrases import (
    GIVEN,
    Phrase,
    amount,
    code,
    is_ordinary,
    personal_name,
    phrase,
)
from claimledger.extract.grammar.talk.preferences import WHEN
from claimledger.extract.grammar.talk.proper_names import firm, place
from claimledger.extract.grammar.talk.questions import COMING, CONTACT, NEW, OTHER, STILL, WHETHER
from claimledger.extract.grammar.talk.utterances import CONTACTS, MARKS, Utterance
from claimledger.extract.regexes import regex

_LEAD = (
    "(it|that|mine) (is|would be|will be|should be)|they are|i am|we are|just|only|use|try|by|via"
    "|now"
)
_DENIAL = (
    "(no|not (any more|now)|no longer) (.|i|we|it|that|not|sorry|use|moved|left|changed|my|mine"
    "|<phone>|<email>|<address>|<iban>)"
)
_NO_CHANGE = "no (change|changes)|not (changed|moved)|same|still|unchanged"
_DIFFERENT = (
    "^ (it|that) is actually|^ actually it is|these days|nowadays|now (.|since)|changed|different"
    "|new one|out of date|(that|it) is (wrong|old|my old|the old)|as of|since ($months|last)"
)
# A refusal, a request to wait, or a command to the assistant.
_NO_ANSWER = (
    "[i] [would] (prefer|rather) not|(one|a|1|two|2) (moment|minute|min|mins|sec|secs|second|tick)"
    "|(gimme|give me|lemme|decline|declined|refuse|anonymous|anon)|(hold|hang) on|bear with|(main"
    "|previous) menu|(live|real) (agent|person|chat)|never mind"
    "|customer (service|services|support)|(go|start) (back|over|again)|$commands (.|*)"
)
_DIGITS = regex(r"\+?\d[\d ().-]{7,18}\d")
_ENDABLE = ("residence", "employer")


def answered(asked: str, said: Utterance, turn: list[Utterance]) -> Iterator[Finding]:
    """The findings of `said`, the first sentence of a turn that has more than "yes" or "no"."""
    manner, _, topic = asked.rpartition(" ")
    if manner == WHETHER or topic == "marketing":
        yield from _yes_or_no(topic, turn[0])
        return
    if manner in (OTHER, COMING) or said.after(start_of_answer(said), _NO_ANSWER):
        return
    if "," in topic:
        starts = [start_of_answer(said), *(end for _, end in said.find(",|and|;"))]
        for each in topic.split(","):
            values = (it for at in starts for it in _values(each, said, said.skip(at, "born|dob")))
            yield from islice(values, 1)
        return
    is_change = bool(changed_topics(asked, turn))
    if (manner == STILL and not is_change) or (said.word(len(said) - 1) == "?" and len(said) < 4):
        return
    found = list(_values(topic, said, start_of_answer(said)))
    if is_change:
        found = [it._replace(is_change=True, ends=ANY_VALUE) for it in found]
    yield from found
    # "Are you still with us?" may have been taken to ask for an employer, so "no" is too little.
    has_left = any(it.has("left|quit|moved|retired|any more") for it in turn)
    if (
        manner == STILL
        and not found
        and _is_denied(turn)
        and (topic in CONTACTS or (topic in _ENDABLE and has_left))
    ):
        yield Finding(topic, PREVIOUS, "answer", 0, True, True, ANY_VALUE)


def changed_topics(asked: str, turn: list[Utterance]) -> tuple[str, ...]:
    """The topics of which an answer gives a new value, if it gives any."""
    manner, _, topic = asked.rpartition(" ")
    if manner in (OTHER, COMING):
        return ()
    if any(it.has(_NO_CHANGE) for it in turn) or (manner == STILL and turn[0].has("yes")):
        return ()
    is_told = topic in (*CONTACTS, *_ENDABLE) and any(it.has(_DIFFERENT) for it in turn)
    if not (manner == NEW or is_told or (manner == STILL and _is_denied(turn))):
        return ()
    homes = ("address", "residence")
    return CONTACTS if topic == CONTACT else homes if topic in homes else (topic,)


def _is_denied(turn: list[Utterance]) -> bool:
    return bool(turn[0].after(0, _DENIAL))


def _yes_or_no(topic: str, said: Utterance) -> Iterator[Finding]:
    """What "yes" or "no" says of a listed word. A "no" is kept only for health and marketing."""
    is_yes = said.after(0, "(yes|i (do|am|have)) (.|i|type|#|since|for|but)")
    is_no = said.after(0, "(no|never|i (do|am) not) (.|thanks|thank|i|but|never|not)")
    word = topic.replace("_", " ")
    if topic == "marketing":
        yield from [Finding("opt_out", word, "answer", 0)] if is_no else []
    elif word in words("ailments", "health_states"):
        if is_no or (is_yes and not said.has("my (* 's|$relations)")):
            yield Finding("health_condition", word, "answer", 0, negated=bool(is_no))
    elif is_yes:
        lists = {"employment": "employment_states", "diet": "diets", "described_as": "standings"}
        predicate = next((it for it in lists if word in words(lists[it])), "does")
        yield Finding(predicate, word, "answer", 0)


def start_of_answer(said: Utterance) -> int:
    """The index after the "yes", "sure" and "it's" that lead up to an answer."""
    at = 0
    while after := said.after(at, f"$interjections|of course|not any more|.|{_LEAD}"):
        if after == at:
            break
        at = after
    return at


def _values(topic: str, said: Utterance, at: int) -> Iterator[Finding]:
    if topic == CONTACT or topic in CONTACTS or (topic == "residence" and said.contacts):
        yield from _contact(topic, said, said.skip(at, "at|on|to"))
    elif topic == "residence":
        if town := place(said, said.skip(at, "in|to"), is_expected=True):
            yield town.found(topic, "answer")
    elif topic == "employer":
        if name := firm(said, said.skip(at, "at|with|for"), is_expected=True):
            yield name.found(topic, "answer")
    elif topic == "dependants":
        if end := said.after(at, "(#|$small_numbers) [$dependants]"):
            yield Phrase(said, at, end).found(topic, "attribute.answer")
    elif topic == "contact_time":
        if end := said.after(at, WHEN):
            yield Phrase(said, at, end).found("contact_preference", "answer")
    elif topic == "described_as":
        if end := said.after(at, "[a] (homeowner|renting|tenant|rent|own) ."):
            yield (
                phrase(said, at)
                ._replace(end=end - (said.word(end - 1) in MARKS))
                .found(topic, "answer")
            )
    elif topic in NOUNS and not said.after(at, "my $other_people"):
        # "I'm busy" and "I'm retired" give no job, and are read as any other statement is.
        is_statement = said.follows(at, "i am") and said.word(at) not in ("a", "an", "the")
        states = [
            it for it in described(said, at) if it.predicate in ("employment", "described_as")
        ]
        if states and topic in ("job_title", "employment"):
            yield from states
        elif not is_statement or topic == "name":
            found = value_of(topic, said, said.skip(at, "on|in"), "answer")
            yield from (it for it in found if topic != "name" or _is_name(it.value))
    elif topic.replace("_", " ") in words("personal_attributes") - {"postcode", "zip code"}:
        if value := _own_thing(said, at):
            yield value.found(topic, "attribute.answer")
    elif topic not in NOUNS and (value := code(said, at) or _username(topic, said, at)):
        yield value.found(topic, "attribute.answer")


def _is_name(answer: str) -> bool:
    """Capitals prove nothing in a bare answer, which may be a button's label: "Order Status"."""
    parts = answer.lower().split()
    return parts[0] in words(*GIVEN) or not all(map(is_ordinary, parts))


def _own_thing(said: Utterance, at: int) -> Phrase:
    """The answer to "Who's your GP?" or "What car do you drive?": a sum, or what may be a name."""
    at = said.skip(at, "my")
    value = max(
        amount(said, at), personal_name(said, at) or phrase(said, at), key=lambda it: it.end
    )
    is_reply = not words("talk_verbs", "no_answers", "judging_words").isdisjoint(value.words)
    is_name = value.is_named or not words("common_words").issuperset(value.words)
    return value if is_name and not is_reply else Phrase(said, at, at)


def _username(topic: str, said: Utterance, at: int) -> Phrase:
    name = phrase(said, at)
    is_alone = name.end == len(said) == at + 1 and said.word(at) not in words("common_words")
    return name if topic == "username" and is_alone else Phrase(said, at, at)


def _contact(topic: str, said: Utterance, at: int) -> Iterator[Finding]:
    kind = said.word(at)[1:-1]
    if said.has("$other_people|'s|work|office|old|temporary|for now", at):
        return
    if at in said.contacts and (
        topic in (kind, CONTACT) or (topic, kind) == ("residence", "address")
    ):
        yield Finding(kind, said.contacts[at], "answer", at)
        yield from town_of(said, at, "answer")
    elif (
        topic == "phone"
        and at < len(said)
        and (digits := _DIGITS.fullmatch(said.typed(at, len(said)).rstrip(".!")))
    ):
        yield Finding(topic, digits[0], "answer", at)

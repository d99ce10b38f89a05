"""The signs in a whole text, with those that it gives only as a reply: "nope", "scrap that"."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from claimledger.english.topics import cues, listed
from claimledger.retrieve.unread.hints import hint_of, is_disowning
from claimledger.retrieve.unread.marks import Marked, has
from claimledger.retrieve.unread.sentences import Sentence, Text
from claimledger.retrieve.unread.signs import Sign, is_steady, sign_of
from claimledger.retrieve.unread.topic import Topic

Before = Callable[[Text], Text | None]

# In words: a reply that may leave its topic unsaid, and one that is nothing but a value.
_SHORT, _BARE = 14, 6
# Only so many of a turn's last sentences can be what is answered.
_LAST = 3


def signs_in(text: Text, topic: Topic, before: Before) -> Iterator[Sign]:
    """The signs in a text, in order. `before` finds the turn before another."""
    sentences, last = text.sentences, None
    reply = _reply(text, topic, before) if text.is_spoken and sentences else None
    if reply:
        yield reply
    for sentence in sentences[bool(reply and (reply.reason or not reply.values)) :]:
        said = Marked(sentence, topic, text) if topic.may_be_in(sentence) else None
        if said and (sign := sign_of(said)):
            yield sign
        elif text.is_spoken and last and _takes_back(sentence) and _is_on_topic(last):
            yield _taken_back(sentence, last)
        elif said and not reply and (sign := hint_of(said)):
            yield sign
        last = said


def _reply(text: Text, topic: Topic, before: Before) -> Sign | None:
    """The sign that a turn's first sentence gives as an answer to what came before it."""
    first = text.sentences[0]
    is_reply = len(first.words) <= _SHORT or has("no", first) or has("pointing", first)
    if not is_reply or not (earlier := before(text)):
        return None
    is_own = earlier.body.speaker == text.body.speaker
    if not is_own and (question := _last_on_topic(earlier, topic, _is_asked)):
        return _answer(Marked(first, topic, text), question)
    if not is_own and _names_what_changed(text, topic, earlier):
        reason = f"answers a question about the {topic.name}"
        return Sign(first.start, first.end, reason, topic.values.all)
    if not (_takes_back(first) or _corrects(Marked(first, topic, text))):
        return None
    # A mere "noted" may lie between a statement and its taking back.
    if not is_own and not any(sentence.is_question for sentence in earlier.sentences):
        earlier = before(earlier)
    if earlier and earlier.body.speaker == text.body.speaker:
        stated = _last_on_topic(earlier, topic, _is_on_topic)
        return _taken_back(first, stated) if stated else None
    return None


def _names_what_changed(text: Text, topic: Topic, earlier: Text) -> bool:
    """Whether it names the topic, when asked what has changed or is to be changed."""
    if not any(it.is_question and has("enquiring", it) for it in earlier.sentences[-_LAST:]):
        return False
    answer = Marked(text.sentences[0], topic, text)
    named = answer.marks("THING") + topic.wording.field.spans(answer.text, answer.words)
    is_named = any(answer.is_own(answer.text, it) for it in named)
    return is_named and topic.is_replaceable and not is_steady(answer.text)


def _last_on_topic(turn: Text, topic: Topic, test: Callable[[Marked], bool]) -> Marked | None:
    """Its last sentence that passes the test, unless a question on something else comes after."""
    for sentence in reversed(turn.sentences[-_LAST:]):
        if topic.may_be_asked_in(sentence) and test(said := Marked(sentence, topic, turn)):
            return said
        refers_back = not sentence.words.isdisjoint(["that", "there"])
        if sentence.is_question and not (refers_back or _is_light(sentence.text, "following_up")):
            break
    return None


def _is_on_topic(said: Marked) -> bool:
    return bool(said.own_marks("VALUE", *["THING"] * said.topic.is_replaceable))


def _is_asked(said: Marked) -> bool:
    """Whether another speaker's sentence is about the subject's value."""
    wording = said.topic.wording
    if said.named:
        return True
    if not (said.topic.is_replaceable or wording.is_known):
        return False
    if not said.words.isdisjoint(listed("kin") - wording.own) or "my THING" in said.text:
        return False
    is_question = said.sentence.is_question or said.has("request")
    if "THING" in said.words:
        return is_question or "your" in said.words
    field = wording.field.spans(said.text, said.words)
    is_theirs = any(said.text.endswith("your ", 0, start) for start, _ in field)
    is_offer = is_question or said.has("offering")
    return is_offer and (is_theirs or wording.asks.are_in(said.unmarked))


def _answer(answer: Marked, question: Marked) -> Sign | None:
    """The sign that a reply gives, to a sentence on the topic."""
    topic, first = answer.topic, answer.sentence
    doubt = Sign(
        first.start, first.end, f"answers a question about the {topic.name}", question.values
    )
    if question.has("occasion"):
        # The address for one parcel bears on no value, and is not to be read again as a new one.
        return doubt if _takes_back(first) else doubt._replace(reason=None, values=())
    if "OTHER" in answer.words and topic.is_replaceable and not answer.is_passing:
        return doubt if answer.is_own(answer.text, answer.marks("OTHER")[0]) else None
    is_change = question.has("change") or answer.has("change")
    if answer.rest and (answer.has("no") or is_change or _asks_for_a_value(question)):
        return doubt._replace(values=answer.rest)
    if question.sentence.is_question and question.has("moved") and not question.has("open"):
        is_admitted = answer.has("yes") or answer.has("change")
        return doubt if is_admitted and not answer.has("constancy") else None
    if _agrees(answer):
        is_confirmed = answer.has("yes") and _checks_the_value(question)
        return doubt._replace(reason=None) if is_confirmed else None
    is_evasion = answer.has("evasion") and not answer.has("upset")
    if answer.named or is_evasion or answer.has("asking"):
        return None
    is_bare = len(first.words) <= _BARE or "NAME" in answer.words
    is_given = is_bare and topic.is_replaceable and _asks_for_a_value(question)
    return doubt if is_given or _objects(answer, question) else None


def _agrees(answer: Marked) -> bool:
    is_yes = answer.has("yes") and not answer.has("ending")
    return is_yes or answer.has("constancy") or is_steady(answer.text)


def _objects(answer: Marked, question: Marked) -> bool:
    """Whether a reply that does not agree is an objection. For a detail, little is needed."""
    if _takes_back(answer.sentence):
        return True
    is_checked = _is_question(question) and bool(question.named or question.has("closed"))
    if is_checked and answer.has("demurring"):
        return True
    if not answer.topic.wording.is_detail:
        return False
    is_upset = any(map(answer.has, ("demurring", "upset", "shift")))
    return (is_checked and question.has("held")) or (
        is_upset and not _is_light(answer.text, "declining")
    )


def _is_question(said: Marked) -> bool:
    """Whether it is one, or leads up to one: "I have you at Mill Lane. Is that right?"."""
    return any(it.is_question for it in said.whole.sentences[-_LAST:])


def _asks_for_a_value(question: Marked) -> bool:
    # "And your email?" asks as plainly as "what is your email?".
    is_terse = len(question.words) < _BARE and not (question.named or question.has("closed"))
    return (
        (question.sentence.is_question or question.has("request"))
        and (is_terse or question.has("open"))
        and not (question.has("besides") or question.has("held"))
    )


def _checks_the_value(question: Marked) -> bool:
    """Whether it asks if a held value is so, and not whether to use it or to change it."""
    is_meant = question.named or ("THING" in question.words and len(question.values) == 1)
    is_check = question.has("held") or question.has("checking")
    return bool(is_meant) and is_check and _is_question(question) and not question.has("change")


def _takes_back(sentence: Sentence) -> bool:
    """Whether it takes something back without saying what, as "scrap that" does."""
    if sentence.is_question or not has("retraction", sentence):
        return False
    # In "I have a new card, the old one expired", what is taken back has just been named.
    clauses = takewhile(listed("wares").isdisjoint, map(str.split, sentence.text.split(" , ")[:3]))
    texts = map(" ".join, clauses)
    return any(cues("retraction").are_in(it) and _is_light(it, "taking_back") for it in texts)


def _corrects(said: Marked) -> bool:
    """Whether it owns to a slip and names nothing else that it was in, or disowns "that"."""
    is_elsewhere = has("naming", said.sentence) and "OTHER" not in said.words
    is_slip = any(said.is_real(said.text, it) for it in said.spans("slip"))
    return (is_slip and not is_elsewhere) or is_disowning(said)


def _is_light(text: str, more: str) -> bool:
    """Whether it names nothing: it has only figures, function words and the list `more`."""
    return not any(map(str.isalpha, set(text.split()) - listed("light") - listed(more)))


def _taken_back(sentence: Sentence, stated: Marked) -> Sign:
    reason = f"takes back what was said of the {stated.topic.name}"
    return Sign(sentence.start, sentence.end, reason, stated.values, takes_back=True)

"""What a turn asks the next speaker for, so that a bare answer can be read without it.

The result is logged with the answer as its `asked`. It is made of listed words, and has nothing of
the question that erasure would have to reach.
"""

import re
from html import unescape

from claimledger.english.lexicon import words
from claimledger.english.markup import without_tags
from claimledger.extract.grammar.talk.labels import NOUNS, label_of
from claimledger.extract.grammar.talk.owners import leads_to_own
from claimledger.extract.grammar.talk.phrases import GIVEN, Phrase
from claimledger.extract.grammar.talk.prospects import is_to_come
from claimledger.extract.grammar.talk.utterances import CONTACTS, MARKS, Utterance
from claimledger.extract.regexes import regex

NEW, STILL, WHETHER = "new", "still", "whether"
# The value that is asked for may be another's, or is not the speaker's yet.
OTHER, COMING = "other", "coming"
# What is asked for when a question has only "the new one": the answer's own form has to tell.
CONTACT = "contact"
_YOUR = "(your|the|an|a) [new|current|best|correct|updated|full|home|preferred|right] [contact]"
_REFERENCE = (
    "($numbered_things|$reference_kinds) (number|no|id|reference|code)|postcode|zip|username"
)
# In order: "email address" is no address, and "account number" no phone.
_TOPICS = {
    "email": f"{_YOUR} email|(what|which) email|<email>|^ [and] email [address] .",
    "iban": "iban|bank (details|account)|<iban>",
    "phone": f"{_YOUR} (phone|mobile|landline|number)|(what|which) [phone|mobile] number|<phone>"
    "|^ [and] (phone|mobile|contact) [number] .",
    "address": f"{_YOUR} [mailing|postal|street] address|(what|which) address|<address>"
    "|^ [and] [home] address .|where ... send your (post|mail|letters|statements)",
    "residence": "(where|city|town) ... you [currently|still] (live|living|based|moved)"
    "|(you|^) still [live|living|based] in|whereabouts ... you (based|living)"
    "|your [home] (city|town)|where (did|have) you (move|moved)|(city|town) are you in"
    "|where is home|^ have you (moved|relocated)",
    "employer": "your [new|current] employer|(who|where|company) ... you [currently] (work|working)"
    "|(you|^) still (work|working|employed) (at|for|by|with|there)|you still (with|at)",
    "job_title": (
        "what do you do (for (a living|work)|.)|your [current|new] (job|role|position)|(line|kind"
        "|sort|type) of work"
    ),
    "date_of_birth": "when were you born",
    "age": "how old are you",
    "name": (
        "who (am i|i am) (speaking|talking|chatting)|what (should|shall|can) i call you"
        "|what name is|name"
        " on (the|your) (account|policy|booking)"
    ),
    "income": "(much|what) do you (earn|make|bring in|take home)",
    "allergy": "you allergic",
    "employment": "are you [currently] (employed|working|in work) .",
    "marital_status": "are you (married|single) (or|,)",
    "described_as": "(homeowner|own) ... (renting|rent|tenant)",
    "contact_time": "(best|good) time to (call|reach|ring|contact)",
    "marketing": "(like|want|happy) to (receive|get|hear) ... $mailings",
    "medication": "you [currently] (take|taking|on) ... (medication|medicines|tablets)"
    "|(what|which) (medication|medicines) ... you|what do you take",
    "plan": "(which|what) (plan|tariff|package|tier) (are you [currently] on|do you have)"
    "|your current (plan|package)",
    "language": "(which|what) (language|languages) (do|would) you",
    "contact_preference": (
        "how ... (contact you|reach you|remind you|update you|get in touch|be contacted)"
        "|best way to (contact|reach) you|you prefer [a|an] $channels (or|,)"
    ),
    "dependants": "how many (children|kids|dependants|dependents) do you",
}
_REQUEST = (
    "[could|can] [you] please (confirm|provide|enter|tell|give|share|send|type)|i [will"
    "|just] need your|go ahead"
)
_CHANGE = (
    "new|now|these days|nowadays|replace|instead|updated|correct|(change|update) it to|moved|move"
    "|changed|(change|update) your|from now on|going forward|in future"
)
_AT_PRESENT = "current|currently|at (the moment|present)"
_ELSEWHERE = (
    "$relations|$kin|he|she|his|her|their|them|recipient|payee|beneficiary|sender"
    "|'s|$pets|deliver|delivery|(parcel|gift) going|ship|shipping|billing|work (email|number"
    "|phone|address)"
    "|(the|your) old|previous|former|business|company (name|address|number)|office"
    "|emergency|maiden|other|second"
    "|additional|alternative|temporary|on (the|your) card"
    "|(does|do|has|is) (anyone|anybody|the (patient|guest|child|passenger|person))"
    "|(in|of|for|among) (the|your) (family|party|group|guests|household|patient)"
)
_ABOUT_ANOTHER = (
    "$other_people|$wrongdoers|office|delivery|order|gift|scam|phishing|suspicious|spam"
    "|(call|calls|text|message|email) from"
)
# A question may as well ask for another's value of these, so its every word must be known.
_ANYONES = {
    "email": "email",
    "phone": "phone|mobile|landline|number",
    "address": "address",
    "iban": "iban|bank",
    "name": "name",
    "date_of_birth": "date|dob|birth|birthdate",
    "postcode": "postcode",
    "zip_code": "zip",
    "account_number": "account",
    "sort_code": "sort",
    "username": "username",
}
_OF_THE_USER = (
    "(reach|contact|call|ring|text|email|get|get hold of|write to|send|pay|refund|for) you [back]"
    "|(did|do) you [use to] (sign up|register|log in|sign in)|(who|whom) (am i|i am) * (to|with)"
    "|when were you born|do you live|(are you|you are) [still] (living|at)|you [have] (moved|move)"
    "|send (the|a|your) (confirmation|code|link|receipt|form|statement|statements|bill|bills)"
    "|(on|for|with|to|under) (the|your|this) (account|policy|booking|file)|(is|was) the booking"
    "|(pay|send) your (refund|salary|wages|pension)|(verify|confirm) your identity|for security"
    "|for (our|the) records|where ... send your (post|mail|letters|statements)"
    "|from now on|going forward|in future"
)
_OPENING = "(,|-|:|;) ($question_words|$question_verbs|please|and|may)"
_TOLD_APART = frozenset(["name", "date_of_birth", "email", "phone", "address", "postcode"])
_MAY_ASK = regex(r"\?|pl[ez]|pls|need|ahead", re.IGNORECASE)
_NAME = regex(r"[A-Z][a-z]+")
_SENTENCE = regex(r"[^\n]+?(?:[.!?]+(?=\s|$)|$)", re.MULTILINE)
# A question comes at the end of its turn.
_REACH = 400


def asked_for(question: str, before: str = "") -> str | None:
    """What a turn asks for, such as "allergy", "new address" or "still email".

    `before` is the turn that it replies to, which tells what "the new one" is, and whose. It is
    None if the turn asks for nothing, for several things, or outright for what is someone else's.
    """
    if not _MAY_ASK.search(question, max(0, len(question) - _REACH)):
        return None
    asking = [
        said
        for sentence in _SENTENCE.findall(_plain(question))
        if (said := Utterance(sentence)).has(f"?|{_REQUEST}")
    ]
    if not asking or (said := asking[-1]).has(_ELSEWHERE):
        return None
    topics = _topics(said)
    if not all(_is_own(said, topic) for topic in topics):
        return None
    earlier = Utterance(_plain(before))
    asked = _asked(said, topics, earlier)
    manner, _, topic = (asked or "").rpartition(" ")
    if topic in (*CONTACTS, CONTACT) and _may_be_anothers(said, earlier, manner, topic):
        return f"{OTHER} {topic}"
    if not said.has("your|you") and earlier.has(_ABOUT_ANOTHER):
        return None
    is_sought = manner == NEW or (asked == "address" and not said.has("your"))
    is_coming = is_sought and is_to_come(earlier, "address" if topic == CONTACT else topic)
    return f"{COMING} {topic}" if is_coming else asked


def _may_be_anothers(said: Utterance, earlier: Utterance, manner: str, topic: str) -> bool:
    """Whether neither a question nor the turn before it makes a contact detail the user's own."""
    if manner == STILL or said.has(_OF_THE_USER):
        return False
    if said.has("your"):
        return earlier.has("(my|our) [*] $firm_places [has|is] [just] (moved|moving|relocated)")
    if not said.has("you") and earlier.has(_ABOUT_ANOTHER):
        return True
    # One more number or mailbox displaces nothing, so "What's the email?" needs less.
    is_weighty = manner == NEW or topic == "address" or earlier.has("$change_words|add")
    return is_weighty and not leads_to_own(earlier, CONTACTS if topic == CONTACT else [topic])


def _asked(said: Utterance, topics: list[str], earlier: Utterance) -> str | None:
    is_new = said.has(_CHANGE)
    if not topics and said.has(
        "new (one|ones)|(change|update) it to|what should it be|(correct|right) one"
    ):
        topics, is_new = _topics(earlier)[:1] or [CONTACT], True
    if not topics:
        return _whether(said) or _follow_up(said, earlier)
    if len(topics) > 1:
        # Each of these has a form of its own, so an answer can be shared out among them.
        is_apart = _TOLD_APART.issuperset(topics[1:]) or _TOLD_APART.issuperset(topics[:-1])
        return ",".join(topics) if is_apart and said.has("and") and not said.has("or") else None
    if said.has("still|the same ?|keep using") or said.has(
        "(is|as) (<address>|<email>|<phone>|<iban>)"
    ):
        return f"{STILL} {topics[0]}"
    # Someone has one home, so the present one has taken the place of any other.
    is_new |= topics[0] in ("address", "residence") and said.has(_AT_PRESENT)
    is_new |= _topics(earlier) == topics and earlier.has("(change|update) my|changed|new|moved")
    return f"{NEW} {topics[0]}" if is_new else topics[0]


def is_put_to(question: str, speaker: str) -> bool:
    """Whether a turn among people may be meant for this speaker: it names nobody else."""
    named = {it.lower() for it in _NAME.findall(question[-_REACH:])} & words(*GIVEN)
    return named - words("common_words") <= set(speaker.lower().split())


def _plain(turn: str) -> str:
    """The end of a turn, without its markup."""
    text = without_tags(turn[-_REACH:], breaks_lines=True)
    return unescape(text).replace("’", "'").replace("*", "").replace("employer's name", "employer")


def _is_own(said: Utterance, topic: str) -> bool:
    """Whether a question plainly asks for the user's own value, and not "the scammer's number"."""
    start = max((at for at, _ in said.find(_OPENING)), default=0)
    if said.has("$wrongdoers|they|someone", start):
        return False
    if topic not in _ANYONES or said.has(f"your [*] [*] [*] [and|,] ({_ANYONES[topic]})"):
        return True
    known = {at for first, end in said.find(_OF_THE_USER) for at in range(first, end)}
    plain = words("asking_words", "interjections") | MARKS
    return all(
        at in known or at in said.contacts or said.word(at) in plain
        for at in range(start, len(said))
    )


def _follow_up(said: Utterance, earlier: Utterance) -> str | None:
    """What a question with no topic asks for: "Where to?" after "I've moved"."""
    known = words("asking_words", "neutral_words", "interjections") | MARKS | {"who", "pay", "send"}
    is_bare = known.issuperset(said.words) and said.has(
        "what|which|where|who|another|(have|take) (it|the)|go ahead"
    )
    if not is_bare or earlier.has(_ABOUT_ANOTHER):
        return None
    if said.has("where") and earlier.has(
        "(i|we|^) [have] [$light_adverbs] (moved|relocated) [house] (.|$time_words)"
    ):
        return f"{NEW} residence"
    if said.has("who|where") and earlier.has("(changed|switched|new) (job|jobs|employer)"):
        return f"{NEW} employer"
    topics = _topics(earlier)
    is_changing = earlier.has("(change|changed|update|new|wrong) [my]|has changed") and earlier.has(
        "my|i"
    )
    if (
        is_changing
        and len(topics) == 1
        and said.has("what is (it|the)|(it|that) (to be|be|to)|(have|take) it|go ahead")
    ):
        return f"{NEW} {topics[0]}"
    is_replacing = said.has("(account|one|another) ... use instead")
    return f"{NEW} {CONTACT}" if is_replacing else None


def _whether(said: Utterance) -> str | None:
    """For a question such as "Are you pregnant?", the listed word that "yes" would affirm."""
    for _, at in said.find(
        "^ (are you [currently] [a|an]|do you (have|suffer from)|do you|any history of"
        "|have you [ever] had [a])"
    ):
        end = said.after(at, "$ailments|$health_states|$standings|$employment_states|$diets|smoke")
        if end and said.after(end, "?|at all|at the moment"):
            return f"{WHETHER} {said.plain(at, end).replace(' ', '_')}"
    return None


def _topics(said: Utterance) -> list[str]:
    found: list[str] = []
    for start, end in said.find(_REFERENCE):
        found += filter(None, [label_of(Phrase(said, start, end))])
    for _, at in said.find("(what|who) is your [current]|what|which"):
        end = said.after(at, "next of kin|$personal_attributes")
        if end and said.after(end, "?|(do|are) you (use|with|drive|have|see|registered)"):
            found += filter(None, [label_of(Phrase(said, at, end))])
    lead = "(your|any|my|and|,|^) [current|new|other|known|regular|total]"
    found += (name for name, noun in NOUNS.items() if said.has(f"{lead} ({noun})"))
    found += (
        name for name, it in _TOPICS.items() if said.has(it.replace("(your|the", "(my|your|the"))
    )
    if "address" in found and "employer" in found:  # "are you still at 14 Harbour Road?"
        found.remove("employer")
    return list(dict.fromkeys(found))

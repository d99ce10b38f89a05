"""What a turn asks the next speaker for, so that a bare answer can be read without it.

The result is logged with the answer as its `asked`. It is made of listed words, and has nothing of
the question that erasure would have to reach.
"""

import re

from claimledger.extract.grammar.talk.findings import Phrase
from claimledger.extract.grammar.talk.labels import NOUNS, label_of
from claimledger.extract.grammar.talk.utterances import Utterance

NEW, STILL, WHETHER = "new", "still", "whether"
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
    "|^ [and] [home] address .",
    "residence": "(where|city|town) ... you [currently|still] (live|living|based|moved)"
    "|you still (live|living|based) in|(you|^) still in|your (city|town)|where did you move",
    "employer": "your [new|current] employer|(who|where|company) ... you [currently] (work|working)"
    "|you still (work|working|employed) (at|for|by|with|there)|you still (with|at)",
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
    "contact_preference": "how ... (contact you|reach you|get in touch|be contacted)"
    "|best way to (contact|reach) you|you prefer [a|an] $channels (or|,)",
    "dependants": "how many (children|kids|dependants|dependents) do you",
}
_REQUEST = (
    "[could|can] [you] please (confirm|provide|enter|tell|give|share|send|type)|i [will"
    "|just] need your"
)
_CHANGE = (
    "new|now|these days|nowadays|replace|instead|updated|correct|(change|update) it to|moved|move"
)
_ELSEWHERE = (
    "$relations|$kin|he|she|his|her|their|them|recipient|payee|beneficiary|sender"
    "|'s|$pets|deliver|delivery|ship|shipping|billing|work (email|number|phone|address)"
    "|(the|your) old|previous|former|business|company (name|address|number)|office"
    "|emergency|maiden|other|second"
    "|additional|alternative|temporary|on (the|your) card"
)
_TOLD_APART = frozenset(["name", "date_of_birth", "email", "phone", "address", "postcode"])
_SENTENCE = re.compile(r"[^\n]+?(?:[.!?]+(?=\s|$)|$)", re.MULTILINE)
# A question comes at the end of its turn.
_REACH = 400


def asked_for(question: str, before: str = "") -> str | None:
    """What a turn asks for, such as "allergy", "new address" or "still email".

    `before` is the turn that it replies to, which tells what "the new one" is, and whose. It is
    None if the turn asks for nothing, for several things, or for what is someone else's.
    """
    asking = [
        said
        for sentence in _SENTENCE.findall(question[-_REACH:].replace("’", "'").replace("*", ""))
        if (said := Utterance(sentence)).has(f"?|{_REQUEST}")
    ]
    if not asking or (said := asking[-1]).has(_ELSEWHERE):
        return None
    topics = _topics(said)
    earlier = Utterance(before[-_REACH:].replace("’", "'"))
    if not said.has("your|you") and earlier.has("$other_people|office|delivery|order"):
        return None
    is_new = said.has(_CHANGE)
    if not topics and said.has(
        "new one|(change|update) it to|what should it be|(correct|right) one"
    ):
        topics, is_new = _topics(earlier)[:1] or [CONTACT], True
    if not topics:
        return _whether(said)
    if len(topics) > 1:
        # Each of these has a form of its own, so an answer can be shared out among them.
        is_apart = _TOLD_APART.issuperset(topics[1:]) or _TOLD_APART.issuperset(topics[:-1])
        return ",".join(topics) if is_apart and said.has("and") and not said.has("or") else None
    if said.has("still") or said.after(0, "is (<address>|<email>|<phone>|<iban>)"):
        return f"{STILL} {topics[0]}"
    is_new |= _topics(earlier) == topics and earlier.has("(change|update) my|changed|new|moved")
    return f"{NEW} {topics[0]}" if is_new else topics[0]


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

"""A speaker's address, phone number, e-mail address and IBAN: given, changed or ended.

The words that tell of a change may be in another sentence of the turn than the new value.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.changes import PASSING, Setting, Topic, is_new
from claimledger.extract.grammar.talk.clauses import Heard, clause_end
from claimledger.extract.grammar.talk.findings import ANY_VALUE, PREVIOUS, Finding
from claimledger.extract.grammar.talk.phrases import Phrase
from claimledger.extract.grammar.talk.utterances import Utterance
from claimledger.extract.regexes import regex

_NOUNS = {
    "address": "([home|postal|mailing|street|residential] address|postcode|house number)",
    "phone": (
        "([home|contact|work] (phone|mobile|landline) [phone] [number]|[home|contact"
        "|work|best] (number|numbers))"
    ),
    "email": "[personal|work|contact] email [address]",
    "iban": "(iban|bank (details|account)|account details)",
}
_HINTS = {
    "address": {"address", "moved", "there", "old"},
    "phone": {"number", "mobile", "landline"},
    "email": {"email"},
    "iban": {"iban", "bank"},
}
_ANY_HINT = frozenset(["ending"]).union(*_HINTS.values())
EVENTS = {
    "address": (
        "(i|we|^) [have] [$light_adverbs] (moved|relocated) (.|house|home|out|in|to|into|and|so"
        "|$time_words|on|a|#)|(completed|closed|exchanged) on (the|a|our) (house|flat)"
        "|(got|picked up|collected) the keys|(^|my|our) new (place|house|flat|home|gaff)"
        "|(that|this) is home now|rehoused|downsized|upsized|renumbered"
        "|(we|i) [have] sold (up|the house)"
        "|(our|my) (tenancy|lease) [has] (ended|ran out)|we exchanged"
        "|(i|we|^) [am|are] (no longer (at|live)|not (at|living|* $street_words) ... any more)"
    ),
    "phone": (
        "(^|a|my) new (sim|no)|(switched|changed) (network|networks|carrier|carriers|provider)"
        "|(could not|can not) (port|keep (the|my) number)|replacement ... (new|different) number"
    ),
    "email": (
        "(provider|address|account) (is|was) (shutting|closing) down|made a (new|fresh) one"
        "|locked out of my (email|inbox)|my email (got|was|has been) hacked"
    ),
    "iban": "(i|we|^) [have] [just] (switched|changed|moved|swapped) [my] (bank|banks)|i bank with",
}
_USED = "use|using|put|try|set up|(send|write) [me] [everything|stuff|things|anything|it|them] to"
_SENT = "(post|mail|letters|statements|bills|correspondence|emails|everything|texts|calls|codes)"
_LEADS = {
    "address": (
        f"{_USED}|{_SENT} ... to|(bought|taken|got|rent|renting|rented) (a|an) [*] [*] at"
        "|keys (to|for)|(downsized|upsized|rehoused) (to|at|in)|new NOUN at|bought|renting"
        "|(been|now) at"
    ),
    "phone": f"{_USED}|{_SENT} ... to|ring|call|text",
    "email": f"{_USED}|{_SENT} ... to",
    "iban": "use|using|put|(pay|paid|send) [it|everything] (to|into)|everything ... to",
}
_TAILS = "is [now] (my|our|the) [*] (NOUN|one)|is home|replaces"
_OWN = {
    "address": (
        "(i|we|^) [am|are|have] [been] [$light_adverbs] (live|living|reside|residing|based|moved"
        "|relocated|settled) [now|house|home] [from <address>] (at|to|into|in)"
        "|(i|we) (am|are|have been) [$light_adverbs] [over|in] (at|in) [number]"
        "|(me|us) (at|down as)|mine is"
        "|(i|we) [have] moved in with my * at|my (post|mail|letters|statements"
        "|correspondence) ... to"
    ),
    "phone": "(me|us) (on|at)|(i|we) (am|are) [now] on|mine is|i use [now] is|i [have] switched to",
    "email": (
        "(me|us) (on|at)|(i|we) (am|are) [now] (on|at)|mine is|i [now] (use|go by|am)"
        "|i [have] switched to"
    ),
    "iban": (
        "pay me (to|into|on|at)|mine is|(my [*] (wages|salary|pay|pension|direct debit)|refunds"
        "|take [the|my|all] [future] payments)"
        " ... (to|into|from)"
    ),
}
_OTHERS = "$other_people|your|$firm_places"
_LABEL = "[new|current|correct] NOUN [is|'s|:|-|,] [now|still|actually]"
_REACHED = "(reach|call|ring|text|email|contact|get) me (on|at)"
_LIVED = "(i|we|^) [am|are|have been] [$light_adverbs] (live|living|reside) [now] at"
# With these, the wrong or new value may well be that of a payee, a parcel or a second property.
_ELSEWHERE = (
    "transfer|payee|(sent|rang|called|dialled|paid) ... wrong|as usual|buy to let|buy-to-let|rental"
    "|(delivery|shipping|billing|work|business) address|(second|holiday) home"
)
_BEFORE_THE_OLD = (
    "no longer (live at|at|use|on|have)|(do not|not) (live at|use|have)|(stop|stopped) using|moved"
    " [out] (from|of)"
    "|replace|swap|remove|delete|instead of|, not|(changed|moved) ... from"
)
_GIVEN_UP = (
    "((i|we|^) [have] [$light_adverbs] (closed|cancelled|deleted|deactivated|ditched|got rid of"
    "|gave up)|remove|delete) (my|our|the|that) [old] (NOUN|account)"
)
_AFTER_THE_OLD = (
    "is (no longer|my old|not my|dead|disconnected|out of date|wrong|closed)|no longer"
    "|(does not|will not) work|has been (closed|disconnected|cut off)|off (.|and|my|the|your)"
)
_GONE = (
    "(that|my|this|the old) NOUN (is|has been|was|got) [now] (disconnected|cut off"
    "|closed|deactivated"
    "|dead|no longer (in use|valid|active|mine|working)|out of date|not mine)"
    "|(that|my|this) NOUN (no longer (works|exists)|does not (work|exist) any more)"
    "|i (no longer (have|use) (that|this) NOUN|do not (have|use) (that|this) NOUN any more)"
    "|(that|this) is my old NOUN|i (got rid of|gave up) (the|my|that) NOUN"
    "|i (can not|no longer) (access|get into) that NOUN any more"
)
_ALSO_GONE = {
    "address": (
        "(i|we|^) no longer live (there|at that address)"
        "|(i|we|^) do not live (there|at that address) any more"
        "|(i|we|^) (am|are) (not at that address any more|no longer at that address)"
        "|(i|we|^) [have] [$light_adverbs] moved (out|house|home)"
        " (.|$time_words|in|on|#|and|so|a)"
    ),
    "phone": "^ [please] (remove|delete) (my|that) NOUN (.|from|please)",
    "email": "(i|^) [have] [just] (deleted|closed|deactivated) (that|my) email (account|address)",
    "iban": "(i|^) [have] [just] closed (that|my) bank account",
}
_NO_OWNERS = ("number", "email", "address", "one", "account", "iban", "mobile", "phone", "postcode")
_LINES = {
    "work": "work|office|business",
    "mobile": "mobile",
    "landline": "landline|home (phone|number)",
}
_POSTCODE = regex(r",? +(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]{2} \d{5}(?:-\d{4})?)$", re.I)


def contacts(setting: Setting) -> Iterator[Finding]:
    """The findings of one sentence."""
    heard, turn, _, _ = setting
    said = heard.said
    for index, value in said.contacts.items():
        kind = said.word(index)[1:-1]
        if heard.mood[index] not in ("stated", "request") or _is_anothers(heard, index, turn):
            continue
        line = _line(said, kind, index)
        found = Finding(kind, value, "own", index, line=line)
        if _is_old(said, index):
            yield found._replace(rule="ended", negated=True, is_change=True, ends=value)
            continue
        is_owned = _is_owned(said, index, kind)
        is_elsewhere = any(it.said.has(_ELSEWHERE) for it in turn)
        typed = Phrase(said, index, index + 1)
        if not is_elsewhere and is_new(typed, _topic(kind), setting, is_owned=is_owned):
            ends = None if line == "work" else ANY_VALUE
            yield found._replace(rule="changed", is_change=True, ends=ends)
            yield from (it._replace(is_change=True) for it in town_of(said, index, "changed"))
        elif is_owned and not said.has(f"{PASSING}|will be"):
            yield found
    yield from _endings(heard)


def town_of(said: Utterance, index: int, rule: str) -> Iterator[Finding]:
    """The speaker's residence, if the address at `index` names a known town."""
    if said.word(index) == "<address>":
        parts = _POSTCODE.sub("", said.contacts[index]).split(", ")[1:]
        if town := next((it for it in parts if it.lower() in words("cities", "towns")), None):
            yield Finding("residence", town, rule, index)


def _with(pattern: str, kind: str) -> str:
    return pattern.replace("NOUN", _NOUNS[kind])


def _is_owned(said: Utterance, index: int, kind: str) -> bool:
    """Whether the words beside a value say that it is the speaker's."""
    if said.follows(index, _with(f"my {_LABEL}", kind)):
        return True
    # With no "my", what follows may say whose it is: "Tel: 0800 123456 is the bank's".
    is_closed = said.after(index + 1, ".|and|thanks|please|now|if")
    if is_closed and said.follows(index, _with(f"^ {_LABEL}", kind)):
        return True
    is_named = said.after(index + 1, _with("(is|[down] as) my [new|main] NOUN", kind))
    return bool(is_named) or said.follows(index, _LIVED if kind == "address" else _REACHED)


def _is_anothers(heard: Heard, index: int, turn: Sequence[Heard]) -> bool:
    """Whether someone else is named nearer before a value than the speaker is."""
    said = heard.said
    if said.has(f"(is|for) [my] ({_OTHERS})", index, clause_end(said, index)):
        return True
    if said.follows(index, "(i|we|^) [have] [$light_adverbs] moved in with my * at"):
        return False
    earlier = [(it.said, len(it.said)) for it in turn[: turn.index(heard)]]
    for each, end in reversed([*earlier, (said, index)]):
        for at in reversed(range(end)):
            word = each.words[at]
            is_owner = word == "'s" and each.word(at - 1) not in _NO_OWNERS
            if is_owner or word in words("other_people", "firm_places"):
                return True
            if word == "your" and each.word(at + 1) not in ("records", "system", "files"):
                return True
            if word in ("my", "mine", "me", "i", "we"):
                return False
    return False


def _is_old(said: Utterance, index: int) -> bool:
    if said.follows(index, "do not use|do not have|not live at"):
        return said.has("any more", index) or said.follows(index, "^ [please] do not use")
    if said.follows(index, _with(_GIVEN_UP, said.word(index)[1:-1])):
        return True
    # "I want to change my email from X" has yet to end it.
    is_replaced = said.follows(index, "(change|update) ... from") and said.word(index + 1) == "to"
    return (
        is_replaced
        or said.follows(index, _BEFORE_THE_OLD)
        or bool(said.after(index + 1, _AFTER_THE_OLD))
    )


@cache
def _topic(kind: str) -> Topic:
    def values(said: Utterance) -> list[Phrase]:
        return [Phrase(said, at, at + 1) for at in said.contacts if said.word(at) == f"<{kind}>"]

    return Topic(kind, f"{_LEADS[kind]}|NOUN [now]", _OWN[kind], _TAILS, EVENTS[kind], values)


def _line(said: Utterance, kind: str, index: int) -> str | None:
    """Which phone or mailbox is meant, by the last word before `index` that tells."""
    if kind not in ("phone", "email"):
        return None
    start = max([0, index - 6, *(at + 1 for at in said.contacts if at < index)])
    lines = _LINES if kind == "phone" else {"work": _LINES["work"]}
    return next((line for line, it in lines.items() if said.has(it, start, index)), None)


def _endings(heard: Heard) -> Iterator[Finding]:
    """The endings that name no whole value: "that landline has been disconnected"."""
    said = heard.said
    if said.lacks(_ANY_HINT):
        return
    for kind, hints in _HINTS.items():
        if hints.isdisjoint(said.words) or f"<{kind}>" in said.words:
            continue
        for start, end in heard.meant(_with(f"{_GONE}|{_ALSO_GONE[kind]}", kind)):
            # A phone that is dead, or was cut off, may well keep its number.
            is_handset = said.has("my (phone|mobile) (is|has|was|got|does|no)", start, end)
            is_other = kind == "address" and said.has("email|work", 0, end)
            if not (is_handset or is_other or said.has("but|back|temporarily|for now", end)):
                line = _line(said, kind, end)
                yield Finding(kind, PREVIOUS, "ended", start, True, True, ANY_VALUE, line)
    if "ending" in said.words and said.has("not mine|any more|no longer|old number|stop"):
        for _, at in said.find("(number|mobile|one) ending [in|with]"):
            if (
                said.word(at).isdecimal()
                and len(said.word(at)) > 2
                and not said.has("card|account")
            ):
                digits = said.word(at)
                yield Finding("phone", PREVIOUS, "ended", at, True, True, digits)
    if "old" in said.words:
        for start, _ in heard.meant(
            "* $street_words [,] [that] is (my|our) old (address|place|house|flat)"
        ):
            street = Phrase(said, start, start + 2).text
            yield Finding("address", street, "ended", start, True, True, street)

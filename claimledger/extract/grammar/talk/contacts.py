"""A speaker's address, phone number, e-mail address and IBAN: given, changed or ended.

The words that tell of a change may be in another sentence of the turn than the new value.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Mood, clause_end
from claimledger.extract.grammar.talk.findings import ANY_VALUE, PREVIOUS, Finding
from claimledger.extract.grammar.talk.phrases import Phrase
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance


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
_CHANGED = (
    "new NOUN|(update|amend|correct) (your|my) (records|details)|old NOUN|(wrong"
    "|incorrect|correct|updated|right) NOUN|change of NOUN"
    "|(change|changed|changing|update|updated|swap|switch|amend|correct|replace) [my|the|our] NOUN"
    "|NOUN ... (changed|is now|is wrong|is incorrect|out of date|wrong way)"
    "|(got|have|has) my NOUN wrong|that NOUN ('s|is) (wrong|old)|forwarding NOUN"
    "|(change|update|replace) my (login|[contact|payment] details)"
    "|(typo|mistake|error) in (my|the) NOUN|NOUN ... (any more|no longer)"
)
_ALSO_CHANGED = {
    "address": (
        "(i|we|^) [have] [$light_adverbs] (moved|relocated)|(completed|closed) on (the|a|our) house"
        "|got the keys|(^|my|our) new (place|house|flat|home)|(that|this) is home now"
    ),
    "phone": "new (sim|no)|(switched|changed) (network|networks|carrier|carriers|provider)",
    "email": "email ('s|is) (gone|dead)|locked out of my|email (got|was|has been) hacked",
    "iban": (
        "(switched|changed|moved) [my] (bank|banks)|new bank|my new account|^ wrong (account|acct)"
    ),
}
_REPLACED = (
    "from now on|going forward|in future|instead|(new|right|correct) one|old one|out of date"
    "|should (be|read|say)|no longer|replace|old account|fresh one|from (this|last) (week|month)"
    "|(bin|binned|scrap|ditch|ditched|forget|ignore|delete|deleted|closed|lost) the (other|old)"
    "|(check|read|use|have|at) the other (one|.)|the other [one] belonged"
)
_CORRECTED = re.compile(
    r"\b(?:i meant|typo|correction|oops|my (?:mistake|bad)|mis-?typed|misspel[lt]|misread|wrong way"
    r"|scratch that)",
    re.I,
)
_BESIDES = "also|too .|as well|second|another|additional|alternative|backup|extra|spare|add"
_PASSING = (
    "temporary|temporarily|for now|(today|tonight) only|this (once|time|week|weekend|one|order"
    "|parcel)|holiday|vacation|staying|until|borrowing|borrowed|hotel|for today|moving"
    "|(will|going to) (be|move|change)|next (week|month|year)"
)
_OTHERS = "$other_people|your|$firm_places"
_LABEL = "[new|current|correct] NOUN [is|'s|:|-|,] [now|still|actually]"
_REACHED = "(reach|call|ring|text|email|contact|get) me (on|at)"
_LIVED = "(i|we|^) [am|are|have been] [$light_adverbs] (live|living|reside) [now] at"
# The words just before a value that make it the speaker's, if the turn tells of a change.
_OFFERED = (
    "NOUN ... (to|for|with|is|:|,|-) [now]|(new|correct) NOUN|(it|one|which|that) (is|:)"
    " [now|actually]"
    "|should (be|read|say)|meant|^ [please] [just] [use|put|try|write to|now]|(please|you) use"
    "|(i am|we are) [now] (on|at)|(moved|relocated) ... (to|into)|me (at|on|to)"
    "|(my|all|the|send) (post|mail|letters|statements|salary|wages|pay|refunds) ... (to|into)"
    "|put me down as|pay me (to|into)|take [the|my] payments from|send (stuff|things) to"
    "|(^|please|pls|just) (ring|call|text|use|try|email)|(i|we) have been (at|on)|home is"
    "|(i am|we are) (over|now) at|i now * [a *] at|(^|my|our) new (no|place|flat|home) (is|.)"
    "|my new account is|fresh one ,|login to|details with|so i am"
    "|(statements|post|mail|letters|bills|correspondence) ... (go|come) to"
    "|(refunds|payments|everything) ... to|keys to|(<address>|<email>|<phone>|<iban>) (with|to)"
)
_AFTER_THE_NEW = (
    "now|these days|as of|, that is home"
    "|[,] not (#|<address>|<email>|<phone>|<iban>|the (other|old) one)"
)  # With these, the wrong or new value may well be that of a payee, a parcel or a second property.
_ELSEWHERE = (
    "transfer|payee|(sent|rang|called|dialled|paid) ... wrong|as usual|buy to let|buy-to-let|rental"
    "|(delivery|shipping|billing|work|business) address|(second|holiday) home"
)
_BEFORE_THE_OLD = (
    "no longer (live at|at|use|on|have)|(do not|not) (live at|use|have)|stop using|moved"
    " [out] (from|of)"
    "|replace|remove|delete|instead of|, not|(change|changed|update) ... from"
)
_AFTER_THE_OLD = (
    "is (no longer|my old|not my|dead|disconnected|out of date|wrong|closed)|no longer"
    "|(does not|will not) work|has been (closed|disconnected|cut off)"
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
_NO_OWNERS = ("number", "email", "address", "one", "account")
_LINES = {
    "work": "work|office|business",
    "mobile": "mobile",
    "landline": "landline|home (phone|number)",
}
_POSTCODE = re.compile(r",? +(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]{2} \d{5}(?:-\d{4})?)$", re.I)


def contacts(heard: Heard, turn: Sequence[Heard], text: str) -> Iterator[Finding]:
    """The findings of one sentence. `turn` has it and those around it, and `text` is as typed."""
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
        is_offered = is_owned or said.follows(index, _with(_OFFERED, kind))
        # A value that stands alone is offered, as in "I changed numbers. 07700 900574".
        is_offered |= bool(said.after(index + 1, "is the (one|number|address) to"))
        is_offered |= said.word(index - 1) in MARKS and said.word(index + 1) in MARKS
        if is_offered and _is_changed(heard, index, turn, text):
            ends = None if line == "work" else ANY_VALUE
            yield found._replace(rule="changed", is_change=True, ends=ends)
            yield from (it._replace(is_change=True) for it in town_of(said, index, "changed"))
        elif is_owned and not said.has(_PASSING):
            yield found
    yield from _endings(heard, turn)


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
    is_named = said.after(index + 1, _with("(is|as) my [new] NOUN", kind))
    return bool(is_named) or said.follows(index, _LIVED if kind == "address" else _REACHED)


def _is_anothers(heard: Heard, index: int, turn: Sequence[Heard]) -> bool:
    """Whether someone else is named nearer before a value than the speaker is."""
    said = heard.said
    if said.has(f"(is|for) [my] ({_OTHERS})", index, clause_end(said, index)):
        return True
    earlier = [(it.said, len(it.said)) for it in turn[: turn.index(heard)]]
    for each, end in reversed([*earlier, (said, index)]):
        for at in reversed(range(end)):
            word = each.words[at]
            is_owner = word == "'s" and each.word(at - 1) not in _NO_OWNERS
            if is_owner or word in words("other_people", "firm_places"):
                return True
            if word == "your" and each.word(at + 1) not in ("records", "system", "files"):
                return True
            if word in ("my", "me", "i", "we"):
                return False
    return False


def _is_old(said: Utterance, index: int) -> bool:
    if said.follows(index, "do not use|do not have|not live at"):
        return said.has("any more", index) or said.follows(index, "^ [please] do not use")
    return said.follows(index, _BEFORE_THE_OLD) or bool(said.after(index + 1, _AFTER_THE_OLD))


def _is_changed(heard: Heard, index: int, turn: Sequence[Heard], text: str) -> bool:
    said, kind = heard.said, heard.said.word(index)[1:-1]
    start = next((at for at in range(index, 0, -1) if said.word(at - 1) in (",", "but")), 0)
    if said.has(f"{_BESIDES}|{_PASSING}", start) or said.has(
        "(old|previous|former|last) * [*] (is|was)", start, index
    ):
        return False
    if any(
        it.said.has("same (number|address|email)|keep (the|my) (old|other)|keep both")
        for it in turn
    ):
        return False
    if any(it.said.has(_ELSEWHERE) for it in turn):
        return False
    is_urgent = said.follows(index, "(call|ring|text) me (on|at)")
    is_now = said.follows(index, "now [live|living|rent a *] [at|on]") or said.has(
        "as of|since", 0, index
    )
    is_now |= bool(said.after(index + 1, _AFTER_THE_NEW)) and not is_urgent
    cue = f"{_with(_CHANGED, kind)}|{_ALSO_CHANGED[kind]}|{_REPLACED}"
    return is_now or bool(_CORRECTED.search(text)) or any(it.meant(cue) for it in turn)


def _line(said: Utterance, kind: str, index: int) -> str | None:
    """Which phone or mailbox is meant, by the last word before `index` that tells."""
    if kind not in ("phone", "email"):
        return None
    start = max([0, index - 6, *(at + 1 for at in said.contacts if at < index)])
    lines = _LINES if kind == "phone" else {"work": _LINES["work"]}
    return next((line for line, it in lines.items() if said.has(it, start, index)), None)


def _endings(heard: Heard, turn: Sequence[Heard]) -> Iterator[Finding]:
    """The endings that name no whole value: "that landline has been disconnected"."""
    said = heard.said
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

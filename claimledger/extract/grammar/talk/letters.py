"""Whether a turn is someone else's letter, pasted in: "We have moved. Regards, Fenn Motors"."""

from collections.abc import Sequence

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.phrases import GIVEN, Phrase
from claimledger.extract.grammar.talk.proper_names import COMPANY
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance

_SIGN_OFF = (
    "^ [kind|best|warm|many|yours|with] (regards|wishes|sincerely|faithfully|thanks|love|from) [,]"
)
_TO_CUSTOMERS = (
    "dear [valued] (customer|customers|patient|patients|client|clients|member|members|parents)"
    "|our [new] (customers|patients|clients|premises|showroom|surgery|practice|$firm_places)"
)


def is_anothers_letter(turn: Sequence[Utterance], speaker: str) -> bool:
    """Whether a turn greets customers, or a firm heads or signs it: its "we" is no household."""
    first, last = turn[0], turn[-1]
    if any(it.has(_TO_CUSTOMERS) for it in turn[:3]):
        return True
    if (colon := first.after(0, "* * ... :")) and _is_firm(Phrase(first, 0, colon - 1)):
        return True
    start = max((end for _, end in last.find(f"{_SIGN_OFF}|-")), default=0)
    end = len(last) - (last.word(len(last) - 1) in MARKS)
    name = Phrase(last, last.skip(start, "[all at] [the]"), end)
    if len(name.words) < 2 or not set(name.words).isdisjoint(speaker.lower().split()):
        return False
    is_signed = last.has(_SIGN_OFF) or any(it.after(0, f"{_SIGN_OFF} .") for it in turn[-2:-1])
    is_person = len(name.words) == 2 and name.words[0] in words(*GIVEN)
    return _is_firm(name) or (is_signed and _is_name(name) and not is_person)


def _is_name(name: Phrase) -> bool:
    said = name.said
    return all(
        (said.has_capital(at) and at not in said.contacts) or said.word(at) in ("and", "'s", "team")
        for at in range(name.start, name.end)
    )


def _is_firm(name: Phrase) -> bool:
    is_listed = name.ends_in("firm_words", "firm_places", *COMPANY)
    return _is_name(name) and (is_listed or name.words[-1] in ("team", "practice", "surgery"))

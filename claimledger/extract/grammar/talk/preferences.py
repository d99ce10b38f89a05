"""How and when a speaker wants to be contacted, and what they opt out of."""

from collections.abc import Iterator

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Mood
from claimledger.extract.grammar.talk.findings import Finding
from claimledger.extract.grammar.talk.phrases import Phrase, listed, phrase
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance

_HINTS = frozenset(
    """contact contacted reach prefer rather ring call calls phone text email write send sending opt
    opted unsubscribe unsubscribed off remove consent share sell stop want no best only
    leave keep""".split()
)
_PLEASE = "^ [please] [only [ever]|just|always]"
_CHANNEL = "(text message|text messages|phone call|phone calls|$channels)"
_BY = "[only] (by|via|in|through|over|on)"
# Each is followed by the channel.
_BEFORE_A_CHANNEL = (
    f"({_PLEASE}|you [can] [please] [only]) (contact|reach|message) me {_BY}",
    f"i [would] (prefer|like|want) (to be (contacted|reached)|contact|you to contact me) {_BY}",
    "i [would] [much] (prefer|rather) [you|if you|to get|to receive|to be]",
    (
        "(best|easiest) (way to (contact|reach|get hold of) me is [by|via]|to (contact"
        f"|reach) me {_BY})"
    ),
    f"{_PLEASE} use",
    f"{_PLEASE} send (everything|all *|my *) {_BY}",
)
_AFTER_A_CHANNEL = (
    ".|only|please|to|over|than|rather|as|because|if|not|and|or|but|me|from now|in future|i"
)
_CHANNEL_FIRST = (
    f"^ [please] {_CHANNEL} ((is|are|works) ([the] best|better|easiest|preferred|fine)|[me] only ."
    "|me (rather than|instead))"
)
_HOUR = "(# [am|pm]|noon|midday|lunch|work)"
WHEN = (
    f"[only] ((after|before) {_HOUR}|between {_HOUR} and {_HOUR}"
    "|[in the|on|at] (mornings|afternoons|evenings|weekends|weekdays)|(in|during) the (day|morning"
    "|afternoon|evening))"
)
_CALL = "(ring|call|phone|contact|text) [me]"
_NOT = "^ [please] (do not|never|stop)"
_OPTING_OUT = (
    (
        "(opt me|i [have|am] [already] (opt|opted|opting)|(like|want) to opt|^ [please] opt)"
        " out (of|from)"
    ),
    "(unsubscribe me|i [have] unsubscribed|(like|want) to unsubscribe|^ [please] unsubscribe) from",
    "i (withdraw|do not give) [my] consent (to|for)",
    "i (do not|never) (consent|consented) to",
)
# These opt out only of what is plainly a mailing.
_REFUSING = (
    f"({_NOT}|you [please] stop) [send|sending|emailing|texting] [me]",
    (
        "i (do not want [to (get|receive|hear about|be (contacted|called|emailed) (about|for"
        "|with))]|never (agreed to|signed up for))"
    ),
    "(take|remove) me (off|from)",
    "^ [please] no",
)
_OPTING_IN = (
    "(put|add) me [back] (on|onto|to|on to)|opt [me] [back] (in (to|for)|into)"
    "|sign [me] [back] up [again] (to|for)|(resubscribe|re-subscribe|subscribe) [me] to"
    "|(go|be) back on|get|receive|start sending me|send me"
)
# "You put me back on the list" and "do not put me back on it" ask for no such thing.
_WISHING = (
    "^ [$interjections] [$interjections] [just]|(can|could|would|will) you [please]|you can"
    "|i (would like|want|do want|am happy) [you] to"
)
_FILLER = "[all|any] [more] [of] [your|the|these|those]"


def preferences(said: Utterance, mood: list[Mood]) -> Iterator[Finding]:
    yield from _opting_in(said, mood)
    if _HINTS.isdisjoint(said.words) and words("channels").isdisjoint(said.words):
        return

    def meant(pattern: str) -> list[tuple[int, int]]:
        return [it for it in said.find(pattern) if mood[it[0]] in ("stated", "request")]

    if not words("channels").isdisjoint(said.words) or "contact" in said.words:
        for pattern in _BEFORE_A_CHANNEL:
            for _, at in meant(pattern):
                if (end := said.after(at, _CHANNEL)) and said.after(end, _AFTER_A_CHANNEL):
                    yield _preferred(said, at, said.skip(end, "only"))
        for start, _ in meant("^ [please] only [ever] (email|text|call|phone|write to) me ."):
            at = said.skip(start, "please")
            yield _preferred(said, at, said.after(at, "... me"))
        for start, _ in meant(_CHANNEL_FIRST):
            at = said.skip(start, "please")
            yield _preferred(said, at, said.after(at, _CHANNEL))
        for start, end in meant("^ [please] no (phone calls|calls|texts|emails) (please|.)"):
            yield _preferred(
                said, said.skip(start, "please"), end - (said.word(end - 1)[-1] != "s")
            )
    for start, end in meant(
        f"{_NOT} (call|ring|phone|text|email|calling|ringing|phoning|texting|emailing) me ."
    ):
        yield _preferred(said, said.skip(start, "please"), end - (said.word(end - 1) != "me"))
    if not said.has("today|tomorrow|tonight|back"):
        for start, end in meant(f"({_PLEASE}|{_NOT}) {_CALL} {WHEN}"):
            yield _preferred(said, said.skip(start, "please"), end)
    for start, end in meant(
        f"{_NOT} leave [me] [any|a] (voicemail|voicemails|messages)|{_PLEASE} write to me ."
    ):
        yield _preferred(said, said.skip(start, "please"), end - (said.word(end - 1) in MARKS))
    for start, end in meant(f"{_PLEASE} keep (your|the|it) [*] (short|brief|simple|concise)"):
        yield Phrase(said, said.skip(start, "please"), end).found("prefers", "asked")
    for _, at in meant(f"{_PLEASE} (contact|reach) me (through|via)"):
        if end := said.after(at, "my $other_people"):
            yield _preferred(said, at - 1, end)
    for start, end in meant(
        "^ (mornings|afternoons|evenings|weekends) (are|is|work) (best|better) (for calls|to call"
        "|to ring)"
    ):
        yield _preferred(said, start, end)
    free = "i (can [only] (take calls|talk|answer)|am [only] (available|free|reachable))"
    for _, at in meant(f"best time to (reach|{_CALL}) [me] is|{free}"):
        if end := said.after(at, WHEN):
            yield _preferred(said, at, end)
    for pattern in _OPTING_OUT:
        for _, at in meant(pattern):
            yield from (_refused(it, "asked") for it in listed(said, said.skip(at, _FILLER)))
    if not words("mailings").isdisjoint(said.words):
        for pattern in _REFUSING:
            for _, at in meant(pattern):
                what = phrase(said, said.skip(at, _FILLER))
                if not words("mailings").isdisjoint(what.words):
                    yield _refused(what, "refused")
    for _, at in meant(f"({_NOT}|i do not want you to) (share|sell|sharing|selling|pass on) my"):
        if end := said.after(
            at, "[personal] (data|details|information|info) [(with|to) * [parties]]"
        ):
            yield Phrase(said, at - 2, end).found("opt_out", "sharing")


def _opting_in(said: Utterance, mood: list[Mood]) -> Iterator[Finding]:
    """The end of an opt-out. It has to name the mailing, so that no other refusal is lost."""
    if words("mailings").isdisjoint(said.words):
        return
    for start, at in said.find(_OPTING_IN):
        what = phrase(said, said.skip(at, _FILLER))
        is_meant = mood[start] in ("stated", "request") and said.follows(start, _WISHING)
        is_again = not said.follows(at, "get|receive|sending me|send me") or said.has("again", at)
        if is_meant and is_again and not words("mailings").isdisjoint(what.words):
            ends = what.text.removesuffix("s")
            yield what.found("opt_out", "ended")._replace(negated=True, is_change=True, ends=ends)


def _refused(what: Phrase, rule: str) -> Finding:
    """An opt-out starts when it is asked for, and so succeeds an earlier opt-in."""
    return what.found("opt_out", rule)._replace(is_change=True)


def _preferred(said: Utterance, start: int, end: int) -> Finding:
    return Phrase(said, start, end).found("contact_preference", "asked")

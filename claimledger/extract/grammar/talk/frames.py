"""The words of a turn that say "I" or "my", and that its speaker does not stand by.

They are reported ("your letter says I live in"), framed ("in the game I live in"), or a value that
someone else put there ("a hacker changed my email to").
"""

from collections.abc import Iterator, Sequence

from claimledger.extract.grammar.talk.utterances import Utterance

_REPORT = (
    "(says|said|saying|states|stated|stating|shows|showing|claims|claimed|thinks|thought|reckons"
    "|believes|insists|insisted|assumes|assumed|suggests|implies|indicates|(told|tells"
    "|telling) [my] *"
    "|(you|they|people|records|details|letters|documents) [all|still|seem to] (say|show|think|claim"
    "|state|believe|assume|reckon)|(seems|seem) to think|rumour|rumor)"
    " [here|there] [that|:] (i|my|we|our)|(wrote|heard|claiming) [that] (i|we)"
    "|(email|text|message|letter|notification|notice|alert|told|informed"
    "|notified) [from * [*]] that"
    " (i|my|we|our)|(was|been|am) (told|informed) (i|my|we|our)"
    "|(has|have|got|put|lists|listed) me (down as|as living)"
)
# Before the verb of a report, these make it the speaker's own word, or one that they go by.
_OWN_WORD = (
    "(i|we|^|doctor|gp|consultant|specialist|dr *) [have|has|had|am|was] [$light_adverbs]"
    "|^ (that|that being|having)"
)
_RESUMING = "but|;|however|(,|-|and|when|so) (actually|really|in fact)|(,|-|when|so) (i|my|we|it)"
_FRAME = (
    "^ in (the|this|that|my|our|a) [*] $fictions (,|:|i|my|we)"
    "|^ (in|on) (minecraft|roblox|fortnite|the sims|second life|game|paper|theory) [,] (i|my|we)"
    "|^ (in-game|for (example|instance)|as an example|e.g|eg|hypothetically)"
    "|^ according to (you|them|your|their|the|this|that|his|her)"
    "|^ [writing|sent|speaking] on behalf of|^ (a|an|one) (sample|example) (would be|is|:)"
    "|i (lied|pretended|pretend|joked|dreamt|dreamed)"
)
# These frame the clause before them.
_AFTERTHOUGHT = (
    "in (the|this|that|my|our) $fictions .|according to (you|them|your|their)"
    "|[,] (but|which|and) [that|this] is (wrong|not (true|right|correct)|incorrect|false|a lie) ."
)
_FOR_ANOTHER = (
    "on behalf of ... [. ...] :|on ... behalf :|(writing|typing|asking|message|note) (for|from)"
    " (my $other_people|(mr|mrs|ms|miss|dr) [.] *) [*] :|(asked|wants) me to (say|write|type|send"
    "|pass on|tell you) [this] :|in (his|her|their) [own] words :"
)
_NOUNS = {
    "address": "address|postcode|post|mail",
    "email": "email",
    "phone": "number|phone|mobile|landline",
    "iban": "iban|bank|account",
}
_ALTERED = (
    "changed|changing|updated|switched|swapped|replaced|altered|amended|edited|set|reset"
    "|redirected|diverted|ported|put|entered|recorded|listed|added"
)
_ATTEMPTED = "(wants|wanted|tried|tries|trying|attempted|managed|threatened|(asked|told) me) to"
_BY_THE_SPEAKER = (
    "(i|we|^) [$interjections] [$light_adverbs] [have|had|am|are|was"
    "|will be] [now] [$light_adverbs] [$light_adverbs] [been]"
    "|please|about|for|need|like|want|to"
)
_UNWANTED = (
    "without (my (permission|consent|knowledge|say)|asking|telling me|me knowing)|was not me"
    "|i (did not|never) (do|did|make|made|request|requested|authorise|authorised|authorize"
    "|authorized|ask for|asked for|change|changed) (that|this|it)|not by me|unauthorised"
    "|unauthorized|(changed|updated|set|switched) ... (by (mistake|accident)|in error)"
    "|$wrongdoers ... and now my|(accidentally|mistakenly|wrongly) (changed|updated|set|switched)"
)
# The words before a value that the speaker wants in place of one that was forced on them.
_RECLAIMED = (
    "should (be|read|say) [still]|back to|(real|actual|correct|right|proper|own) * [*] (is|:)"
    "|(please|you|^) (change|update|set|correct|restore|revert) ... to|(please|^) use|mine is"
    "|wrong [,|.] it is|me (on|at)|is (still|actually|really)|i [still|actually] live at"
)
# How many sentences on each side may tell that a value was forced on the speaker.
_NEAR = 2


def disowned(turn: Sequence[Utterance]) -> Iterator[set[int]]:
    """For each sentence of a turn, the indexes of the words that its speaker does not stand by."""
    is_relayed = False
    for number, said in enumerate(turn):
        found = set(range(len(said))) if is_relayed else set(_framed(said))
        if ":" in said.words and (handover := next(iter(said.find(_FOR_ANOTHER)), None)):
            found.update(range(handover[1], len(said)))
            is_relayed = True
        if said.contacts:
            found.update(_forced(said, turn[max(0, number - _NEAR) : number + _NEAR + 1]))
        yield found


def _forced(said: Utterance, near: Sequence[Utterance]) -> Iterator[int]:
    """The indexes of the contact details that were forced on the speaker."""
    kinds = {said.word(at)[1:-1] for at in said.contacts}
    forced = {f"<{kind}>" for kind in kinds if any(_is_forced(it, kind) for it in near)}
    return (
        at for at in said.contacts if said.word(at) in forced and not said.follows(at, _RECLAIMED)
    )


def _framed(said: Utterance) -> Iterator[int]:
    if {"i", "my", "me", "we", "our"}.isdisjoint(said.words):
        return
    for start, end in said.find(_REPORT):
        is_theirs = said.after(start, "you|they|people|records|was|been|am")
        is_request = said.word(start) == "put" and said.follows(start, "please|$question_verbs you")
        if not is_request and (is_theirs or not said.follows(start, _OWN_WORD)):
            yield from range(start, _resumption(said, end, _RESUMING))
    for start, end in said.find(_FRAME):
        yield from range(start, _resumption(said, end, "but|;|in real life|irl|in reality"))
    for start, _ in said.find(_AFTERTHOUGHT):
        opening = (at for at in range(start - 1, 0, -1) if said.after(at, "but|;|, (i|my|we)"))
        yield from range(next(opening, 0), start)


def _resumption(said: Utterance, start: int, pattern: str) -> int:
    return next((at for at in range(start, len(said)) if said.after(at, pattern)), len(said))


def _is_forced(said: Utterance, kind: str) -> bool:
    """Whether a sentence tells of a change to this kind of value that the speaker did not want."""
    noun = f"({_NOUNS[kind]}|details)"
    if said.has(_UNWANTED):
        others = "|".join(it for other, it in _NOUNS.items() if other != kind)
        return said.has(f"{noun}|<{kind}>") or not said.has(f"{others}|password|payment|order")
    for start, _ in said.find(f"({_ALTERED}) ((my|our|the) [*] {noun}|it to <{kind}>|<{kind}> as)"):
        if not _is_speakers_act(said, start):
            return True
    for start, _ in said.find(f"{noun} ... (was|were|got|been) [$light_adverbs] ({_ALTERED})"):
        if not said.has("by me|at my request|as i asked", start):
            return True
    attempts = said.find(f"{_ATTEMPTED} (change|update|set|switch|swap) (my|our) [*] {noun}")
    return any(not _is_speakers_act(said, start) for start, _ in attempts)


def _is_speakers_act(said: Utterance, verb: int) -> bool:
    if said.word(verb - 1) == "you":  # "you changed" reports, where "can you set" asks
        return said.follows(verb, "$question_verbs you")
    if said.follows(verb, "(and|,) [then] [has|have] [$light_adverbs]"):
        # The verb shares the last subject: "someone got in and changed my email".
        own = max((at for at in range(verb) if said.word(at) in ("i", "we")), default=0)
        subjects = "^ (the|a|an|your|you|my|some) *|$wrongdoers|someone|somebody|he|she|they"
        return not said.has(subjects, own, verb)
    return said.follows(verb, _BY_THE_SPEAKER)

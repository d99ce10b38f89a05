"""What a speaker is, has, takes and does: the findings of a clause such as "I have asthma".

`verbs` reads each clause. This says whether what it found is asserted, denied, changed or ended.
"""

from collections.abc import Iterable

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Clause, Mood, clause_end
from claimledger.extract.grammar.talk.complements import JEST
from claimledger.extract.grammar.talk.findings import ANY_VALUE, Finding, Findings
from claimledger.extract.grammar.talk.phrases import Phrase, is_medicine, phrase
from claimledger.extract.grammar.talk.statements import statements
from claimledger.extract.grammar.talk.utterances import Utterance
from claimledger.extract.grammar.talk.verbs import READERS

_KIND_OF_AILMENT = "type #|severe|chronic|mild|rheumatoid|sleep|breast|daily|usual|blue|brown"
# After an illness, these make it a figure of speech: "a heart attack when I saw the bill".
_PROVOKED = (
    "[just] ((when|after|as|once|every time|whenever) (i|we) [first|just] (saw|see|read|opened|open"
    "|heard|looked|look|checked|noticed|realised|realized|found out|got (the|my|your|this|that))"
    "|[from|after|on|just] (seeing|reading|opening|looking|hearing|trying to|dealing with)"
    "|(at|over|from|when) (the|your|that|this|these|my) [*] (bill|bills|price|prices|cost|quote"
    f"|invoice|fees|total|app|website|service)|of (luck|genius)|[,] ({JEST}))"
)
_ONE_AT_A_TIME = frozenset(
    ["marital_status", "plan", "income", "employment", "age", "name", "job_title"]
)
_NOW = "now|these days|nowadays"
_BESIDES = "also|too|as well|extra|another|on top|on the side"
_NO_ALLERGIES = (
    "i [$light_adverbs] (have [got] no|(do not|no longer) [$light_adverbs] have [any]|have not got"
    " any) [known] allergies (.|now|any more|at all|after all)"
    "|i am not [$light_adverbs] allergic to"
    " anything (.|now|any more|at all|after all)"
)
_EXCEPT = "but|except|apart|other|besides|aside|bar|just|only|though|unless"
_RULED_OUT = (
    "(turns|turned) out [that] it (was|is) not|(allergy|reaction|rash) (was|is) not (to|from)"
    "|(tests|test|allergist|doctor) [has|have] ruled out"
)
# A denial is kept only where it matters that something is not so.
_DENIABLE = frozenset(["allergy", "diet", "health_condition", "medication"])


def profile(said: Utterance, found: Iterable[Clause]) -> Findings:
    """The findings of an utterance's clauses."""
    may_carry = has_given = False
    for clause in found:
        if clause.is_carried and not may_carry:
            continue
        read = READERS.get(clause.verb)
        findings = list(read(said, clause)) if read else []
        findings = [it for it in findings if not _is_hyperbole(said, it)]
        # A list may go on past an unknown item, but then only with listed ones.
        is_open = has_given or not clause.is_carried
        has_given = bool(findings)
        if is_open and not findings and (others := list(statements(said, clause))):
            may_carry = has_given = True
            yield from others
            continue
        end = clause_end(said, clause.at)
        # In "I'm married to Tom, a nurse", the nurse is someone else.
        is_shared = clause.verb == "am" and said.has("to|with|for|of", clause.at, end)
        is_list = clause.verb in ("have", "take") and not said.has("$other_people", clause.at, end)
        may_carry = is_list or (bool(findings) and not (is_shared and said.word(end) == ","))
        if clause.is_plural and clause.verb not in ("have", "own", "rent", "am", "receive"):
            continue
        for each in findings:
            if not clause.negated and clause.verb != "stopped":
                yield as_of_now(each, said, clause.start, end)
            elif clause.verb == "stopped" or said.has("no longer|any more", clause.start, end):
                if not (clause.verb == "stopped" and clause.negated):
                    yield each._replace(negated=True, is_change=True)
            elif each.predicate in _DENIABLE and each.rule != "for":
                yield each._replace(negated=True)


def as_of_now(found: Finding, said: Utterance, start: int, end: int) -> Finding:
    """A finding as a change, if its clause has "now" and a person has one such value at a time."""
    is_added = found.rule == "has" or said.has(_BESIDES, start, end + 2)
    is_now = said.has(_NOW, start, end) or said.follows(start, f"^ ({_NOW})")
    if found.predicate in _ONE_AT_A_TIME and (is_now or found.rule == "turned") and not is_added:
        return found._replace(is_change=True, ends=ANY_VALUE)
    return found


def denials(said: Utterance, mood: list[Mood]) -> Findings:
    """The denials of an allergy that have no "allergic to" before its cause."""
    if {"no", "not"}.isdisjoint(said.words):
        return
    for start, _ in said.find(_NO_ALLERGIES):
        if mood[start] == "stated" and not said.has(_EXCEPT):
            yield Finding("allergy", "any allergy", "ended", start, True, True, ANY_VALUE)
    for start, at in said.find(_RULED_OUT):
        cause = phrase(said, at)
        is_cause = cause.ends_in("foods", "allergens") or any(map(is_medicine, cause.words))
        is_closed = said.after(cause.end, ".|after all|at all|but|it was")
        # It may be of something else, so it contests the allergy and does not end it.
        if mood[start] == "stated" and is_cause and is_closed:
            yield cause.found("allergy", "ruled_out")._replace(negated=True)


def _is_hyperbole(said: Utterance, found: Finding) -> bool:
    is_health = found.predicate in ("health_history", "health_condition") and found.rule in (
        "had",
        "has",
    )
    return is_health and bool(said.after(phrase(said, found.at).end, _PROVOKED))


def presupposed(said: Utterance, index: int) -> Findings:
    """The illness or medicine that "my asthma" takes for granted. `index` is after the "my"."""
    what = phrase(said, index)
    end = next((i for i in range(index, what.end) if said.word(i) in words("after_an_ailment")), 0)
    own = what._replace(end=end or what.end)
    # Only these may come before the noun: "my wife takes warfarin" has other words.
    first = said.skip(index, _KIND_OF_AILMENT)
    if not own or said.word(first) in words("other_people", "pets"):
        return
    if own.end - first == 1 and is_medicine(said.word(first)):
        yield own.found("medication", "my")
    elif own.end - first == 2 and own.words[-1] == "allergy":
        yield Phrase(said, first, first + 1).found("allergy", "my")
    elif said.plain(first, own.end).removesuffix(" 's") in words("named_ailments"):
        yield own.found("health_condition", "my")

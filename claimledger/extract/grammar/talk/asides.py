"""What is added to a clause about the speaker: "I've been off sick with a slipped disc"."""

from collections.abc import Iterator

from claimledger.extract.grammar.talk.clauses import Clause, Mood
from claimledger.extract.grammar.talk.findings import Finding
from claimledger.extract.grammar.talk.phrases import (
    Phrase,
    age,
    amount,
    is_ailment,
    is_medicine,
    phrase,
)
from claimledger.extract.grammar.talk.utterances import Utterance

_VERBS = frozenset(
    ["am", "have", "was", "travel", "live", "work", "get", "take", "use", "struggle"]
)
# An aside is no longer the speaker's, or no longer a fact, after any of these.
_ENDS = (
    "$other_people|$pets|people|patients|clients|students|anyone|you|it|not|no|never|without|risk"
    "|but|about|dealing|working|familiar|helping|research|researching|(test|tested|screened) for"
)
_PAY = "(salary|wage|stipend|pension|income) of"
_LEADS = frozenset("with from due because aged on salary wage stipend pension income".split())


def asides(said: Utterance, mood: list[Mood], found: list[Clause]) -> Iterator[Finding]:
    """The findings between each clause's verb and the next clause that has a subject."""
    if _LEADS.isdisjoint(said.words):
        return
    whole = [it for it in found if not it.is_carried]
    for clause, following in zip(whole, [*whole[1:], None], strict=False):
        # "I work with dementia" tells of a trade.
        is_trade = clause.verb == "work" or said.after(clause.at, "(a|an) [*] $jobs with")
        if clause.negated or clause.is_plural or clause.verb not in _VERBS or is_trade:
            continue
        for at in range(clause.at, following.start if following else len(said)):
            if mood[at] != "stated" or said.word(at) in (".", ";") or said.after(at, _ENDS):
                break
            if said.word(at) in _LEADS:
                yield from _aside(said, at)


def _aside(said: Utterance, at: int) -> Iterator[Finding]:
    if said.word(at) == "aged" and (years := age(said, at)):
        yield years.found("age", "aside")
    elif after := said.after(at, _PAY):
        yield from [pay.found("income", "aside")] if (pay := amount(said, after)) else []
    elif said.word(at) == "on":
        what = phrase(said, at + 1)
        if what and is_medicine(what.words[0]) and not said.follows(at, "[*] (information|advice)"):
            yield what.found("medication", "aside")
    elif after := said.after(at, "(with|from|due to|because of) [my]"):
        what = phrase(said, after)
        if is_ailment(what) and said.after(what.end, ".|and|so|since|for|at|in"):
            yield what.found("health_condition", "aside")
        elif what.ends_in("aids") and said.word(at) == "with":
            yield what.found("uses", "aside")
        elif (
            what.ends_in("personal_attributes")
            and len(what.words) == 2
            and (money := amount(said, what.start))
        ):  # "with a £250 excess"
            yield Phrase(said, money.start, what.start + 1).found(what.words[1], "attribute.aside")

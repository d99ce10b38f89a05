"""What speakers list of themselves with no "I": "on warfarin", "rent is 700", "nurse here".

A fragment opens a sentence, or follows a comma.
"""

from collections.abc import Iterator

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Heard, clause_end
from claimledger.extract.grammar.talk.complements import being_on, described
from claimledger.extract.grammar.talk.findings import Findings
from claimledger.extract.grammar.talk.labels import NOUNS
from claimledger.extract.grammar.talk.phrases import amount, is_job, phrase, plan
from claimledger.extract.grammar.talk.utterances import Utterance

_HINTS = frozenset(
    "on here since use mostly mainly rent mortgage budget take income salary wage wages pay".split()
)
_CLOSE = ".|and|but|so"
_RECEIVED = ("medication", "benefit")
_OUTGOINGS = "rent|mortgage|budget"
_STANDINGS = frozenset(["health_condition", "employment", "job_title", "described_as"])


def fragments(heard: Heard) -> Findings:
    """The findings of a sentence in a turn that has spoken of nobody else."""
    said, mood = heard
    if _HINTS.isdisjoint(said.words) and words("marital_states", "plan_nouns").isdisjoint(
        said.words
    ):
        return
    for at in _starts(said):
        if not words("other_people").isdisjoint(said.words[: clause_end(said, at)]):
            return
        if mood[at] == "stated":
            yield from _fragment(said, at)


def _starts(said: Utterance) -> Iterator[int]:
    yield 0
    yield from (at + 1 for at, word in enumerate(said.words[:-1]) if word == ",")


def _fragment(said: Utterance, at: int) -> Findings:
    if said.word(at) == "on" and (at == 0 or said.has("i", 0, at)):
        if said.after(phrase(said, at + 1).end, f"{_CLOSE}|for|since"):
            yield from (it for it in being_on(said, at + 1) if it.predicate in _RECEIVED)
    elif after := said.after(at, f"({NOUNS['income']}|{_OUTGOINGS}) (is|:)"):
        if (money := amount(said, after)) and said.after(money.end, _CLOSE):
            is_paid = said.after(at, _OUTGOINGS)
            yield money.found(*(said.word(at), "attribute.own") if is_paid else ("income", "label"))
    elif said.after(at, "$marital_states ,") and said.has("i am|born"):
        yield from described(said, at)
    elif at == 0:
        yield from _opening(said)
    elif said.has("i am|my", 0, at) and not said.has("not|want|need|like"):
        chosen = plan(said, at)
        is_whole = len(chosen.words) > 1 and chosen.end == clause_end(said, at)
        if is_whole and chosen.is_named and chosen.ends_in("plan_nouns"):
            yield chosen.found("plan", "listed")


def _opening(said: Utterance) -> Findings:
    who = phrase(said, 0)
    if who.start or not said.after(who.end, "here (,|!|-)|since (i|birth|#)|, (use|mostly|mainly)"):
        return
    if is_job(who):
        yield who.found("job_title", "listed")
    else:
        yield from (it for it in described(said, 0) if it.predicate in _STANDINGS)

"""A reader for each verb by which speakers tell of themselves: "I earn", "I use", "I owe"."""

from collections.abc import Callable

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Clause, clause_end
from claimledger.extract.grammar.talk.complements import (
    allergies,
    being_on,
    besides,
    described,
    languages,
    possessed,
    taken,
)
from claimledger.extract.grammar.talk.findings import ANY_VALUE, Findings
from claimledger.extract.grammar.talk.phrases import (
    Phrase,
    amount,
    is_ailment,
    is_job,
    is_medicine,
    is_model,
    listed,
    personal_name,
    phrase,
    plan,
    with_field,
)
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance


def _am(said: Utterance, clause: Clause) -> Findings:
    found = described(said, clause.at, is_carried=clause.is_carried)
    return (it for it in found if not clause.is_plural or it.predicate in ("plan", "benefit"))


def _have(said: Utterance, clause: Clause) -> Findings:
    yield from possessed(said, clause.at)
    if (what := phrase(said, clause.at)).ends_in("benefits") and not is_ailment(what):
        yield from [] if what.ends_in("belongings") else [what.found("benefit", "has")]


def _had(said: Utterance, clause: Clause) -> Findings:
    """An illness of the past is kept if it is one that stays on a record."""
    what = phrase(said, clause.at)
    if what.ends_in("lasting_ailments") and not said.has("nearly|almost|mini heart"):
        yield what.found("health_history", "had")


def _was(said: Utterance, clause: Clause) -> Findings:
    at = clause.at
    if after := said.after(at, "diagnosed ... (with|as)"):
        yield from (it.found("health_condition", "diagnosed") for it in listed(said, after))
    elif after := said.after(at, "prescribed|put on"):
        yield from taken(said, after, is_prescribed=said.word(at) == "prescribed")
    elif after := said.after(at, "made redundant|laid off|let go|fired|sacked|dismissed"):
        if not said.after(after, "up|of|by|from"):
            yield Phrase(said, at, after).found("life_event", "was")
    elif after := said.after(
        at, "scammed|defrauded|burgled|mugged|robbed|evicted|declared bankrupt"
    ):
        yield Phrase(said, at, after).found("life_event", "was")
    elif after := said.after(at, "widowed"):
        yield Phrase(said, at, after).found("marital_status", "was")


def _diagnosed(said: Utterance, clause: Clause) -> Findings:
    return _was(said, clause._replace(at=clause.at - 1))


def _take(said: Utterance, clause: Clause) -> Findings:
    if after := said.after(clause.at, "home"):
        return _earn(said, clause._replace(at=after))
    if after := said.after(clause.at, "care of"):
        return _care(said, clause._replace(at=after - 1))
    return taken(said, said.skip(clause.at, "taking|using|my"))


def _earn(said: Utterance, clause: Clause) -> Findings:
    pay = amount(said, said.skip(clause.at, "paid|in"))
    is_plain = clause.verb in ("earn", "take") or said.word(clause.at) == "paid"
    if (
        pay
        and (is_plain or pay.words[-1] in words("units_of_time") or pay.words[-1][-1] == "k")
        and (said.word(pay.end) in MARKS or said.word(pay.end) in words("phrase_ends"))
    ):
        yield pay.found("income", "earns")
        yield from besides(said, pay.end)


def _receive(said: Utterance, clause: Clause) -> Findings:
    yield from _earn(said, clause)
    what = phrase(said, said.skip(clause.at, "by on"))
    is_grant = (
        what.ends_in("grants") and len(what.words) > 1 and said.word(clause.at - 1) != "getting"
    )
    if (what.ends_in("benefits") or is_grant) and not what.is_judged:
        yield what.found("benefit", "receives")
    elif clause.verb == "get" and is_ailment(what):
        yield what.found("health_condition", "gets")


def _work(said: Utterance, clause: Clause) -> Findings:
    if clause.is_carried:
        return
    at, end = clause.at, clause_end(said, clause.at)
    if after := said.after(at, "for myself"):
        yield Phrase(said, at - 1, after).found("employment", "works")
        if said.word(after) == "doing" and (trade := phrase(said, after + 1)):
            yield trade.found("job_title", "as")
    elif after := said.after(at, "nights|shifts|night shifts|(part|full) time|from home|remotely"):
        yield Phrase(said, at - 1, after).found("does", "works")
    elif (
        (after := said.after(at, "in"))
        and (field := phrase(said, after))
        and not words("fields", "departments", "sectors").isdisjoint(field.words)
    ):
        yield Phrase(said, at - 1, field.end).found("does", "works")
    if (after := said.after(at, "... (on|earning|for)")) and after < end:
        pay = amount(said, after)
        is_wage = pay and (pay.words[-1].endswith("k") or pay.words[-1] in ("year", "hour"))
        if is_wage and said.after(pay.end, ".|$phrase_ends"):
            yield pay.found("income", "earns")
    if (
        (after := said.after(at, "... as (a|an|the)"))
        and after < end
        and (job := phrase(said, after))
        and not job.ends_in("no_trades")
    ):
        yield with_field(job).found("job_title", "as")


def _use(said: Utterance, clause: Clause) -> Findings:
    what = phrase(said, said.skip(clause.at, "in|with") if clause.verb != "use" else clause.at)
    if not what or what.is_judged:
        return
    if any(map(is_medicine, what.words)) or what.ends_in("medicine_forms"):
        yield what.found("medication", "uses")
        return
    # "I'm using Flask" tells of today's task, and "I use Flask" of a habit.
    is_habit = clause.verb == "use" == said.word(clause.at - 1) and not clause.is_carried
    is_product = is_habit and said.has_capital(what.start) and said.has_capital(what.end - 1)
    if what.ends_in("aids", "software", "devices") or is_model(what) or is_product:
        yield what.found("uses", "uses")


def _need(said: Utterance, clause: Clause) -> Findings:
    what = phrase(said, said.skip(clause.at, "[my|your|all] (everything|*) in"))
    if (
        what.ends_in("access_needs")
        and what.words not in (["access"], ["assistance"], ["audio"])
        and (what.words[-1] != "access" or what.words[0] in ("wheelchair", "step-free", "disabled"))
    ):
        yield what.found("needs", "needs")


def _own(said: Utterance, clause: Clause) -> Findings:
    what = phrase(said, said.skip(clause.at, "(my|our) [own]"))
    is_thing = what.ends_in("belongings", "homes") or (what.is_named and clause.verb != "run")
    if clause.verb == "run" and what.ends_in("software"):
        yield what.found("uses", "uses")
    elif what and not what.is_judged and (is_thing or said.after(what.end, "for a living")):
        if clause.is_carried:
            yield what.found("has", "has")
        else:
            yield Phrase(said, clause.at - 1, what.end).found("does", clause.verb)


def _does(pattern: str) -> Callable[[Utterance, Clause], Findings]:
    """A reader that keeps the verb with the words after it, if they match this pattern."""

    def read(said: Utterance, clause: Clause) -> Findings:
        if not clause.is_carried and (end := said.after(clause.at, pattern)):
            yield Phrase(said, clause.at - 1, end).found("does", clause.verb)

    return read


_care = _does("(for|after|of) (my|our) [*] ($relations|$dependants)")


def _can(said: Utterance, clause: Clause) -> Findings:
    if after := said.after(clause.at, "speak"):
        yield from languages(said, after)
    elif clause.negated and (after := said.after(clause.at, "eat|have")):
        yield from _food(said, after)


def _food(said: Utterance, at: int) -> Findings:
    """The foods at `at`. Only a denial of one is kept, as in "I don't eat pork"."""
    return (it.found("diet", "eats") for it in listed(said, at) if it.ends_in("foods"))


def _react(said: Utterance, clause: Clause) -> Findings:
    if after := said.after(clause.at, "badly to"):
        yield from allergies(listed(said, after))


def _keep(said: Utterance, clause: Clause) -> Findings:
    if end := said.after(clause.at, "kosher|halal"):
        yield Phrase(said, clause.at, end).found("diet", "keeps")
    elif (what := phrase(said, clause.at)).ends_in("pets"):
        yield what.found("pet", "keeps")


def _go(said: Utterance, clause: Clause) -> Findings:
    if said.word(clause.at) == "by" and (name := personal_name(said, clause.at + 1)):
        yield name.found("name", "called")
    elif said.word(clause.at) == "by" and said.has_capital(clause.at + 1):
        yield Phrase(said, clause.at + 1, clause.at + 2).found("name", "called")


def _became(said: Utterance, clause: Clause) -> Findings:
    if end := said.after(clause.at, "(part|full) time|self employed|freelance"):
        yield Phrase(said, clause.at, end).found("employment", "became")
    elif end := said.after(clause.at, "$diets"):
        yield Phrase(said, clause.at, end).found("diet", "became")


def _retrained(said: Utterance, clause: Clause) -> Findings:
    if (after := said.after(clause.at, "as (a|an)")) and is_job(job := phrase(said, after)):
        yield job.found("job_title", "changed")._replace(is_change=True, ends=ANY_VALUE)


def _turned(said: Utterance, clause: Clause) -> Findings:
    if said.word(clause.at).isdecimal() and said.after(clause.at + 1, ".|in|last|this|today|on"):
        yield Phrase(said, clause.at, clause.at + 1).found("age", "turned")


def _parted(said: Utterance, clause: Clause) -> Findings:
    if said.after(clause.at, ".|in|last|recently|#") and not said.has("from|into"):
        yield Phrase(said, clause.at - 1, clause.at).found("marital_status", "parted")


def _switched(said: Utterance, clause: Clause) -> Findings:
    if clause.verb == "changed" and (after := said.after(clause.at, "my name [from * [*]] to")):
        if name := personal_name(said, after):
            yield name.found("name", "changed")._replace(is_change=True, ends=ANY_VALUE)
        return
    at = said.skip(clause.at, "[over|up|down] [from * [*]] (to|for)|up (to|for)|out")
    if (chosen := plan(said, at)) and (
        chosen.is_named or not words("plan_names").isdisjoint(chosen.words)
    ):
        is_added = clause.verb in ("joined", "signed", "subscribed", "took")
        ends = None if is_added else ANY_VALUE
        yield chosen.found("plan", "changed")._replace(is_change=True, ends=ends)


def _suffer(said: Utterance, clause: Clause) -> Findings:
    what = phrase(said, said.skip(clause.at, "from|with"))
    is_rare = what and what.words[-1] not in words("common_words") and not clause.is_carried
    if is_ailment(what) or (is_rare and said.word(clause.at) == "from"):
        yield what.found("health_condition", "suffers")


def _live(said: Utterance, clause: Clause) -> Findings:
    what = phrase(said, clause.at + 1)
    if said.word(clause.at) == "with" and is_ailment(what):
        yield what.found("health_condition", "has")
    elif (after := said.after(clause.at, "(on|off) [my]")) and (pay := phrase(said, after)).ends_in(
        "benefits"
    ):
        yield pay.found("benefit", "on")
    elif said.after(clause.at, "in (a|an)") and what.ends_in("homes") and not what.is_judged:
        yield Phrase(said, clause.at - 1, what.end).found("does", "live")
    yield from _does("alone|on my own|with (my|our) [*] ($relations|$dependants)")(said, clause)


def _lost(said: Utterance, clause: Clause) -> Findings:
    lost = "(my|our) [*] ($valuables|job|husband|wife|partner|mum|mom|mother|dad|father)"
    if (end := said.after(clause.at, lost)) and said.after(end, ".|$phrase_ends"):
        yield Phrase(said, clause.at - 1, end).found("life_event", "lost")


def _owe(said: Utterance, clause: Clause) -> Findings:
    if debt := amount(said, clause.at):
        yield debt.found("debt", "owes")


def _retired(said: Utterance, clause: Clause) -> Findings:
    if not clause.is_carried and said.after(clause.at, ".|in|at|last|from|early|#|and|this"):
        yield Phrase(said, clause.at - 1, clause.at).found("employment", "retired")


READERS: dict[str, Callable[[Utterance, Clause], Findings]] = {
    "am": _am,
    "have": _have,
    "held": _have,
    "had": _had,
    "was": _was,
    "diagnosed": _diagnosed,
    "work": _work,
    "need": _need,
    "require": _need,
    "suffer": _suffer,
    "live": _live,
    "lost": _lost,
    "owe": _owe,
    "can": _can,
    "subscribe": lambda said, clause: being_on(said, said.skip(clause.at, "to")),
    "went": _became,
    "gone": _became,
    "react": _react,
    "keep": _keep,
    "go": _go,
    "turned": _turned,
    "retrained": _retrained,
    "separated": _parted,
    "divorced": _parted,
    "struggle": _live,
    "eat": lambda said, clause: _food(said, clause.at) if clause.negated else iter(()),
    "drink": lambda said, clause: _food(said, clause.at) if clause.negated else iter(()),
    "do": _does("(shift|night|agency|freelance|contract|voluntary) work|nights|shifts"),
    "retired": _retired,
    "care": _care,
    "look": _care,
    "speak": lambda said, clause: languages(said, clause.at),
    "play": _does("[the] $instruments_and_sports"),
    "smoke": _does("# (a|per) day|cigarettes|cigars"),
    "study": _does("$fields|law|medicine|nursing|history|maths|physics|biology|psychology"),
    **dict.fromkeys(["take", "inject", "stopped", "started"], _take),
    **dict.fromkeys(["earn", "make", "bring", "clear", "net"], _earn),
    **dict.fromkeys(["receive", "get"], _receive),
    **dict.fromkeys(["use", "wear", "write", "code", "program", "carry"], _use),
    **dict.fromkeys(["own", "drive", "run", "rent"], _own),
    **dict.fromkeys(
        [
            "upgraded",
            "downgraded",
            "switched",
            "moved",
            "changed",
            "joined",
            "signed",
            "subscribed",
            "took",
        ],
        _switched,
    ),
}

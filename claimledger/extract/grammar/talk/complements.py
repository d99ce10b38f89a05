"""The findings of the words after "I am", "I am on", "I have" and "I take".

A lead that says what its object is, as "allergic to" does, takes any short phrase. After a vague
one, as in "I have great news", the phrase has to end in a listed noun, or be a name.
"""

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import clause_end
from claimledger.extract.grammar.talk.findings import Finding, Findings
from claimledger.extract.grammar.talk.phrases import (
    Phrase,
    age,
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
from claimledger.extract.grammar.talk.utterances import Utterance
from claimledger.extract.regexes import regex

_STATES = {
    "employment_states": "employment",
    "marital_states": "marital_status",
    "health_states": "health_condition",
    "diets": "diet",
    "other_states": "described_as",
}
_DEGREE = (
    "[#|$small_numbers|$tens] (weeks|months)|type (#|one|two)|severely|profoundly"
    "|registered|legally"
    "|a (bit|little)|partially|partly|totally|completely|mildly|heavily|clinically|medically"
    "|strictly|strict|fully"
)
_AFTER_A_STATE = ".|$phrase_ends|full time|part time"
# "Blind to the risks", "engaged in a dispute" and "married to my job" are figures of speech.
_FIGURATIVE = (
    "(blind|deaf) to|engaged (in|with|by)|married to (my|the)|separated (by|into)|single out"
)
_DOSE = regex(r"\d[\d.]*(?:mg|mcg|ml|g|iu)")
_DOSED = "# (mg|mcg|ml|units)"
_REGULARLY = "daily|nightly|(once|twice|* times) (a day|daily)|every (morning|night|day)|at night"
_AGE = regex(r"(\d\d?)(?:-years?-old|yo|y/o|[mf])")
JEST = "lol|haha|lmao"
_COUNT = "#|$small_numbers"
_NO_ALLERGENS = frozenset(
    """work mornings mondays exercise people drama nothing fees charges bills paperwork forms queues
    waiting service nonsense excuses adverts ads spam meetings""".split()
)


def described(said: Utterance, at: int, *, is_carried: bool = False) -> Findings:
    """The findings of what follows "I am"."""
    if after := said.after(
        at, "[severely|very|highly|badly] (allergic|intolerant|anaphylactic) (to|too|of)"
    ):
        yield from allergies(listed(said, after))
    elif after := said.after(at, "[*] (intolerant|allergic)"):
        if after - at == 2 and said.word(at) not in words("phrase_ends"):
            yield Phrase(said, at, after).found("allergy", "am")
    elif after := said.after(
        at, "being treated for|recovering from|in recovery from|struggling with|undergoing"
    ):
        if (what := phrase(said, after)) and (
            is_ailment(what) or what.words[-1] in ("surgery", "alcohol", "drugs", "gambling")
        ):
            yield what.found("health_condition", "treated")
    elif states := list(_states(said, at)):
        yield from states
    elif after := said.after(at, "[with you|here|surviving|back] on [my]"):
        yield from being_on(said, after)
    elif after := said.after(at, "fluent in"):
        yield from languages(said, after)
    elif after := said.after(at, "in (a|an) [*] [*] (plan|iva|arrangement|scheme)"):
        yield Phrase(said, at + 2, after).found("plan", "am")
    elif said.word(at) in ("a", "an", "the") or (is_carried and is_job(phrase(said, at))):
        yield from _one_who(said, at)
    elif years := age(said, at):
        yield years.found("age", "am")
    elif is_carried:
        yield from taken(said, at)
    elif (name := personal_name(said, said.skip(at, "called"))) and not name.ends_in(
        "demonyms", "months"
    ):
        yield name.found("name", "am")


def _states(said: Utterance, at: int) -> Findings:
    graded = said.skip(at, _DEGREE)
    for listing, predicate in _STATES.items():
        first = at if said.after(at, f"${listing}") else graded
        end = said.after(first, f"${listing}")
        if end and said.after(end, _AFTER_A_STATE) and not said.after(first, _FIGURATIVE):
            if not said.after(first, "employed (by|at|with)"):
                yield Phrase(said, at, said.skip(end, "(full|part) time")).found(predicate, "am")
            yield from besides(said, end)


def besides(said: Utterance, at: int) -> Findings:
    """What may follow a description: "as a plasterer", "with two kids", "earning 40k"."""
    if after := said.after(at, "as (a|an)"):
        if job := phrase(said, after):
            yield job.found("job_title", "as")
    elif after := said.after(at, "with"):
        yield from possessed(said, after)
    elif (after := said.after(at, "earning|making|on")) and (pay := amount(said, after)):
        yield pay.found("income", "earns")
    elif after := said.after(at, "on"):
        yield from being_on(said, after)


def _one_who(said: Utterance, at: int) -> Findings:
    """The findings of "a 44-year-old retired teacher"."""
    first = at + (said.word(at) in ("a", "an", "the"))
    if years := _AGE.fullmatch(said.word(first)):
        yield Finding("age", years[1], "am", first)
        first += 1
    elif after := said.after(first, "# (year|years) old"):
        yield Phrase(said, first, first + 1).found("age", "am")
        first = after
    who = phrase(said, first)
    who = who._replace(
        end=next((i for i in range(first + 1, who.end) if _is_pay(said, i)), who.end)
    )
    if not who or who.is_judged or "'s" in who.words:
        return
    # "I'm the driver" tells who did what.
    is_post = said.after(
        who.end, "here|at|of|for" if len(who.words) == 1 else ".|here|at|of|for|and"
    )
    if said.word(at) == "the" and not (is_post and (is_job(who) or who.ends_in("standings"))):
        return
    if after := said.after(first, "retired|unemployed|self employed"):
        yield Phrase(said, first, after).found("employment", "am")
        who = who._replace(start=after)
        if said.word(first) != "self":
            yield from [who._replace(start=first).found("described_as", "am")] if who else []
            return
    if who.ends_in("standings"):
        end = said.skip(who.end, f"(of|to) (({_COUNT}) [$dependants]|twins|triplets)")
        yield who._replace(end=end).found("described_as", "am")
        who = who._replace(end=end)
    elif who.ends_in("health_states"):
        yield who.found("health_condition", "am")
    elif who.ends_in("diets"):
        yield who.found("diet", "am")
    elif who.ends_in("plan_holders") and not words("plan_names").isdisjoint(who.words):
        yield who._replace(end=who.end - 1).found("plan", "am")
    elif is_job(who):
        yield with_field(who).found("job_title", "am")
    yield from besides(said, who.end)


def _is_pay(said: Utterance, index: int) -> bool:
    return said.word(index) in ("earning", "making", "working", "living", "looking", "based")


def being_on(said: Utterance, at: int) -> Findings:
    if visa := said.after(at, "(a|an) * [*] visa"):
        yield Phrase(said, at + 1, visa).found("has", "on")
    elif (pay := amount(said, at)) and (pay.words[-1].endswith("k") or pay.words[-1] == "year"):
        yield pay.found("income", "on")
    elif (what := phrase(said, at)).ends_in("benefits"):
        yield what.found("benefit", "on")
    elif medicines := list(taken(said, at)):
        yield from medicines
    elif what.words[-1:] == ["diet"] and len(what.words) > 1:
        yield what.found("diet", "on")
    elif chosen := plan(said, at):
        yield chosen.found("plan", "on")
    elif what.ends_in("devices", "software"):
        yield what.found("uses", "on")


def taken(said: Utterance, at: int, *, is_prescribed: bool = False) -> Findings:
    """The medicine at `at`, without its dose, and what it is taken for."""
    at = said.skip(at, "[a] (low|high|small) dose [of]")
    dose = said.after(at, _DOSED) or (at + 1 if _DOSE.fullmatch(said.word(at)) else 0)
    what = phrase(said, said.skip(dose, "of") if dose else at)
    doses = (i for i in range(what.start, what.end) if said.word(i)[0].isdigit())
    name = what._replace(end=next((i for i in doses if i > what.start), what.end))
    if not name or name.is_judged:
        return
    end = clause_end(said, name.end)
    reasons = (
        phrase(said, said.skip(i + 1, "my")) for i in range(name.end, end) if said.word(i) == "for"
    )
    reason = next(filter(is_ailment, reasons), None)
    is_dosed = dose or _DOSE.fullmatch(said.word(name.end)) or said.after(name.end, _DOSED)
    is_known = any(map(is_medicine, name.words)) or name.ends_in("medicines", "medicine_forms")
    is_rare = len(name.words) == 1 and name.words[0] not in words("common_words", "talk_verbs")
    is_regular = is_rare and said.word(at) == name.words[0] and said.after(name.end, _REGULARLY)
    is_listed = is_rare and said.word(at - 1) == "and" and is_medicine(said.word(at - 2))
    if is_known or is_dosed or is_listed or is_prescribed or (is_rare and reason) or is_regular:
        yield name.found("medication", "takes")
    if reason:
        yield reason.found("health_condition", "for")


def allergies(items: list[Phrase]) -> Findings:
    real = (it for it in items if _NO_ALLERGENS.isdisjoint(it.words) and not it.said.has(JEST))
    return (it.found("allergy", "to") for it in real)


def languages(said: Utterance, at: int) -> Findings:
    spoken = (it for it in listed(said, at) if it.ends_in("spoken_languages"))
    return (it.found("language", "speaks") for it in spoken)


def possessed(said: Utterance, at: int) -> Findings:
    """The findings of what follows "I have"."""
    what = phrase(said, said.skip(at, "a history of|any"))
    if not what or "'s" in what.words[:-2] or said.word(at) in words("participles"):
        return
    head, is_kept = what.words[-1], not what.is_judged
    if head in ("allergy", "allergies", "intolerance"):
        if after := said.after(what.end, "to"):
            yield from allergies(listed(said, after))
        elif (first := said.skip(what.start, "severe|mild|serious|bad|slight")) < what.end - 1:
            yield Phrase(said, first, what.end - (head != "intolerance")).found("allergy", "has")
    elif is_ailment(what):
        if not said.after(what.end, "about|over"):
            yield what.found("health_condition", "has")
    elif what.ends_in("relations", "dependants"):
        if is_kept and not said.after(what.end, "over|round|here|with me"):
            yield _with_name(what).found("family", "has")
    elif what.ends_in("pets"):
        yield _with_name(what).found("pet", "has")
    elif what.ends_in("medicines"):
        yield what.found("medication", "has")
    elif said.after(what.start, "fully (comp|comprehensive)|third party [fire]"):
        yield what.found("plan", "has")
    elif what.ends_in("plan_nouns") and (chosen := plan(said, at)):
        kinds = words("plan_names", "plan_kinds")
        if (
            said.word(at) == "the"
            or chosen.is_named
            or not kinds.isdisjoint(chosen.words)
            or chosen.text[0].isdigit()
        ):
            yield chosen.found("plan", "has")
    elif what.is_named and what.ends_in("plan_names") and (chosen := plan(said, at)):
        yield chosen.found("plan", "has")
    elif is_kept and (what.ends_in("belongings") or is_model(what)) and what.words != ["account"]:
        yield what.found("has", "has")


def _with_name(who: Phrase) -> Phrase:
    after = who.said.after(who.end, "called|named")
    name = after and personal_name(who.said, after, is_expected=True)
    return who._replace(end=name.end) if name else who

"""What a speaker is, has, takes and does: the findings of a clause such as "I have asthma".

A verb that says what its object is, as "allergic to" does, takes any short phrase. After a vague
one, as in "I have great news", the phrase has to end in a listed noun, or be a name.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Clause, Mood, clause_end
from claimledger.extract.grammar.talk.findings import (
    ANY_VALUE,
    PREVIOUS,
    Finding,
    Phrase,
    amount,
    listed,
    personal_name,
    phrase,
)
from claimledger.extract.grammar.talk.statements import statements
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance

_Findings = Iterator[Finding]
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
    "|partially|partly|totally|completely|mildly|heavily|clinically|medically|strictly|strict|fully"
)
_AFTER_A_STATE = ".|$phrase_ends|full time|part time"
# "Blind to the risks", "engaged in a dispute" and "married to my job" are figures of speech.
_FIGURATIVE = (
    "(blind|deaf) to|engaged (in|with|by)|married to (my|the)|separated (by|into)|single out"
)
_DOSE = re.compile(r"\d[\d.]*(?:mg|mcg|ml|g|iu)")
_DOSED = "# (mg|mcg|ml|units)"
_REGULARLY = "daily|nightly|(once|twice|* times) (a day|daily)|every (morning|night|day)|at night"
_AGE = re.compile(r"(\d\d?)(?:-years?-old|yo|y/o|[mf])")
_KIND_OF_AILMENT = "type #|severe|chronic|mild|rheumatoid|sleep|breast|daily|usual|blue|brown"
_JEST = "lol|haha|lmao"
_COUNT = "#|$small_numbers"
_NO_ALLERGENS = frozenset(
    """work mornings mondays exercise people drama nothing fees charges bills paperwork forms queues
    waiting service nonsense excuses adverts ads spam meetings""".split()
)
# After an illness, these make it a figure of speech: "a heart attack when I saw the bill".
_PROVOKED = (
    "[just] ((when|after|as|once|every time|whenever) (i|we) [first|just] (saw|see|read|opened|open"
    "|heard|looked|look|checked|noticed|realised|realized|found out|got (the|my|your|this|that))"
    "|[from|after|on|just] (seeing|reading|opening|looking|hearing|trying to|dealing with)"
    "|(at|over|from|when) (the|your|that|this|these|my) [*] (bill|bills|price|prices|cost|quote"
    f"|invoice|fees|total|app|website|service)|of (luck|genius)|[,] ({_JEST}))"
)
_ONE_AT_A_TIME = frozenset(["marital_status", "plan", "income", "employment", "age", "name"])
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


def profile(said: Utterance, found: Iterable[Clause]) -> _Findings:
    """The findings of an utterance's clauses."""
    may_carry = has_given = False
    for clause in found:
        if clause.is_carried and not may_carry:
            continue
        read = _VERBS.get(clause.verb)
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


def denials(said: Utterance, mood: list[Mood]) -> _Findings:
    """The denials of an allergy that have no "allergic to" before its cause."""
    if {"no", "not"}.isdisjoint(said.words):
        return
    for start, _ in said.find(_NO_ALLERGIES):
        if mood[start] == "stated" and not said.has(_EXCEPT):
            yield Finding("allergy", PREVIOUS, "ended", start, True, True, ANY_VALUE)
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


def described(said: Utterance, at: int, *, is_carried: bool = False) -> _Findings:
    """The findings of what follows "I am"."""
    if after := said.after(
        at, "[severely|very|highly|badly] (allergic|intolerant|anaphylactic) (to|too|of)"
    ):
        yield from _allergies(listed(said, after))
    elif after := said.after(at, "[*] (intolerant|allergic)"):
        if after - at == 2 and said.word(at) not in words("phrase_ends"):
            yield Phrase(said, at, after).found("allergy", "am")
    elif after := said.after(
        at, "being treated for|recovering from|in recovery from|struggling with|undergoing"
    ):
        if (what := phrase(said, after)) and (is_ailment(what) or what.words[-1] == "surgery"):
            yield what.found("health_condition", "treated")
    elif states := list(_states(said, at)):
        yield from states
    elif after := said.after(at, "[with you|here] on [my]"):
        yield from _on(said, after)
    elif after := said.after(at, "fluent in"):
        yield from _languages(said, after)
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


def age(said: Utterance, at: int) -> Phrase:
    start = at = said.skip(at, "aged|age")
    at = said.skip(at, "nearly|almost")
    word = said.word(at)
    spelt = word.partition("-")[0] in words("tens", "teens")
    end = at + 1 + (word in words("tens") and said.word(at + 1) in words("small_numbers"))
    is_age = spelt or (word.isdecimal() and len(word) < 4 and 12 < int(word) < 110)
    is_closed = said.after(end, "years (old|of age)|yo|.|and|but|so|now|with|i|this year|today")
    is_share = said.word(end) in ("%", "/", "-", "+") and said.word(end + 1)[:1].isalnum()
    return Phrase(said, start, end if is_age and is_closed and not is_share else start)


def _states(said: Utterance, at: int) -> _Findings:
    graded = said.skip(at, _DEGREE)
    for listing, predicate in _STATES.items():
        first = at if said.after(at, f"${listing}") else graded
        end = said.after(first, f"${listing}")
        if end and said.after(end, _AFTER_A_STATE) and not said.after(first, _FIGURATIVE):
            if not said.after(first, "employed (by|at|with)"):
                yield Phrase(said, at, said.skip(end, "(full|part) time")).found(predicate, "am")
            yield from _besides(said, end)


def _besides(said: Utterance, at: int) -> _Findings:
    """What may follow a description: "as a plasterer", "with two kids", "earning 40k"."""
    if after := said.after(at, "as (a|an)"):
        if job := phrase(said, after):
            yield job.found("job_title", "as")
    elif after := said.after(at, "with"):
        yield from possessed(said, after)
    elif (after := said.after(at, "earning|making|on")) and (pay := amount(said, after)):
        yield pay.found("income", "earns")
    elif after := said.after(at, "on"):
        yield from _on(said, after)


def _one_who(said: Utterance, at: int) -> _Findings:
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
        end = said.skip(who.end, f"of ({_COUNT}) [$dependants]")
        yield who._replace(end=end).found("described_as", "am")
    elif who.ends_in("health_states"):
        yield who.found("health_condition", "am")
    elif who.ends_in("diets"):
        yield who.found("diet", "am")
    elif who.ends_in("plan_holders") and not words("plan_names").isdisjoint(who.words):
        yield who._replace(end=who.end - 1).found("plan", "am")
    elif is_job(who):
        yield with_field(who).found("job_title", "am")
    yield from _besides(said, who.end)


def _is_pay(said: Utterance, index: int) -> bool:
    return said.word(index) in ("earning", "making", "working", "living", "looking", "based")


def is_job(who: Phrase) -> bool:
    head = who.words[-1] if who else ""
    is_listed = head in words("jobs", "more_jobs") or head.endswith(("ologist", "ician", "apist"))
    is_bare = len(who.words) == 1 and head in words("titles_with_field", "bare_jobs")
    is_pastime = head in words("pastimes", "no_jobs") and head not in words("more_jobs")
    return is_listed and not (is_bare or is_pastime or who.ends_in("no_jobs"))


def with_field(job: Phrase) -> Phrase:
    """A title with the "of procurement" that follows it."""
    field = phrase(job.said, job.end + 1)
    has_field = job.said.word(job.end) == "of" and field.ends_in("fields", "departments")
    return job._replace(end=field.end) if has_field else job


def _on(said: Utterance, at: int) -> _Findings:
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


def plan(said: Utterance, at: int) -> Phrase:
    """A plan or tier: "the Bronze tier", "Fibre 500" or "pay as you go"."""
    if end := said.after(at, "pay as you go"):
        return Phrase(said, at, end)
    what = phrase(said, said.skip(at, "your"))
    if not what or not words("judging_words").isdisjoint(set(what.words) - {"high", "low"}):
        return Phrase(said, at, at)
    kinds = words("plan_names")
    is_account = what.is_named and what.words[-1] == "account"
    is_plan = (what.ends_in("plan_nouns") or is_account) and len(what.words) > 1
    is_tier = not kinds.isdisjoint(what.words) and all(
        what.said.word(i) in kinds or said.has_capital(i) or said.word(i)[0].isdigit()
        for i in range(what.start, what.end)
    )
    return what if is_plan or is_tier else Phrase(said, at, at)


def is_ailment(what: Phrase) -> bool:
    head = what.words[-1] if what else ""
    is_coined = len(head) > 7 and head.endswith(tuple(words("ailment_endings")))
    return what.ends_in("ailments") or (is_coined and head not in words("no_ailments"))


def is_medicine(word: str) -> bool:
    is_coined = len(word) > 6 and word.endswith(tuple(words("medicine_endings")))
    return is_coined or word in words("medicines")


def taken(said: Utterance, at: int, *, is_prescribed: bool = False) -> _Findings:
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


def _allergies(items: list[Phrase]) -> _Findings:
    real = (it for it in items if _NO_ALLERGENS.isdisjoint(it.words) and not it.said.has(_JEST))
    return (it.found("allergy", "to") for it in real)


def _languages(said: Utterance, at: int) -> _Findings:
    spoken = (it for it in listed(said, at) if it.ends_in("spoken_languages"))
    return (it.found("language", "speaks") for it in spoken)


def possessed(said: Utterance, at: int) -> _Findings:
    """The findings of what follows "I have"."""
    what = phrase(said, said.skip(at, "a history of|any"))
    if not what or "'s" in what.words[:-2] or said.word(at) in words("participles"):
        return
    head, is_kept = what.words[-1], not what.is_judged
    if head in ("allergy", "allergies", "intolerance"):
        if after := said.after(what.end, "to"):
            yield from _allergies(listed(said, after))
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
    elif is_kept and (what.ends_in("belongings") or _is_model(what)) and what.words != ["account"]:
        yield what.found("has", "has")


def _is_model(what: Phrase) -> bool:
    """Whether a phrase is like "a 2018 Honda Civic" or "a Pixel 8"."""
    said = what.said
    is_name = all(
        said.has_capital(i) or said.word(i).isdecimal() for i in range(what.start, what.end)
    )
    has_figure = any(word.isdecimal() for word in what.words)
    has_figure |= not words("devices").isdisjoint(what.words)
    return is_name and what.is_named and has_figure and said.word(what.start - 1) in ("a", "an")


def _with_name(who: Phrase) -> Phrase:
    after = who.said.after(who.end, "called|named")
    name = after and personal_name(who.said, after, is_expected=True)
    return who._replace(end=name.end) if name else who


def _am(said: Utterance, clause: Clause) -> _Findings:
    found = described(said, clause.at, is_carried=clause.is_carried)
    return (it for it in found if not clause.is_plural or it.predicate in ("plan", "benefit"))


def _have(said: Utterance, clause: Clause) -> _Findings:
    yield from possessed(said, clause.at)
    if (what := phrase(said, clause.at)).ends_in("benefits") and not is_ailment(what):
        yield from [] if what.ends_in("belongings") else [what.found("benefit", "has")]


def _had(said: Utterance, clause: Clause) -> _Findings:
    """An illness of the past is kept if it is one that stays on a record."""
    what = phrase(said, clause.at)
    if what.ends_in("lasting_ailments") and not said.has("nearly|almost|mini heart"):
        yield what.found("health_history", "had")


def _was(said: Utterance, clause: Clause) -> _Findings:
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


def _diagnosed(said: Utterance, clause: Clause) -> _Findings:
    return _was(said, clause._replace(at=clause.at - 1))


def _take(said: Utterance, clause: Clause) -> _Findings:
    if after := said.after(clause.at, "home"):
        return _earn(said, clause._replace(at=after))
    if after := said.after(clause.at, "care of"):
        return _care(said, clause._replace(at=after - 1))
    return taken(said, said.skip(clause.at, "taking|using|my"))


def _earn(said: Utterance, clause: Clause) -> _Findings:
    pay = amount(said, said.skip(clause.at, "paid|in"))
    is_plain = clause.verb in ("earn", "take") or said.word(clause.at) == "paid"
    if (
        pay
        and (is_plain or pay.words[-1] in words("units_of_time") or pay.words[-1][-1] == "k")
        and (said.word(pay.end) in MARKS or said.word(pay.end) in words("phrase_ends"))
    ):
        yield pay.found("income", "earns")
        yield from _besides(said, pay.end)


def _receive(said: Utterance, clause: Clause) -> _Findings:
    yield from _earn(said, clause)
    what = phrase(said, clause.at)
    if what.ends_in("benefits") and not what.is_judged:
        yield what.found("benefit", "receives")
    elif clause.verb == "get" and is_ailment(what):
        yield what.found("health_condition", "gets")


def _work(said: Utterance, clause: Clause) -> _Findings:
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
    if (
        (after := said.after(at, "... as (a|an|the)"))
        and after < end
        and (job := phrase(said, after))
        and not job.ends_in("no_trades")
    ):
        yield with_field(job).found("job_title", "as")


def _use(said: Utterance, clause: Clause) -> _Findings:
    what = phrase(said, said.skip(clause.at, "in|with") if clause.verb != "use" else clause.at)
    if not what or what.is_judged:
        return
    if any(map(is_medicine, what.words)) or what.ends_in("medicine_forms"):
        yield what.found("medication", "uses")
        return
    # "I'm using Flask" tells of today's task, and "I use Flask" of a habit.
    is_habit = clause.verb == "use" == said.word(clause.at - 1) and not clause.is_carried
    is_product = is_habit and said.has_capital(what.start) and said.has_capital(what.end - 1)
    if what.ends_in("aids", "software", "devices") or _is_model(what) or is_product:
        yield what.found("uses", "uses")


def _need(said: Utterance, clause: Clause) -> _Findings:
    what = phrase(said, said.skip(clause.at, "[my|your|all] (everything|*) in"))
    if (
        what.ends_in("access_needs")
        and what.words not in (["access"], ["assistance"], ["audio"])
        and (what.words[-1] != "access" or what.words[0] in ("wheelchair", "step-free", "disabled"))
    ):
        yield what.found("needs", "needs")


def _own(said: Utterance, clause: Clause) -> _Findings:
    what = phrase(said, said.skip(clause.at, "(my|our) [own]"))
    is_thing = what.ends_in("belongings", "homes") or (what.is_named and clause.verb != "run")
    if clause.verb == "run" and what.ends_in("software"):
        yield what.found("uses", "uses")
    elif what and not what.is_judged and (is_thing or said.after(what.end, "for a living")):
        if clause.is_carried:
            yield what.found("has", "has")
        else:
            yield Phrase(said, clause.at - 1, what.end).found("does", clause.verb)


def _does(pattern: str) -> Callable[[Utterance, Clause], _Findings]:
    """A reader that keeps the verb with the words after it, if they match this pattern."""

    def read(said: Utterance, clause: Clause) -> _Findings:
        if not clause.is_carried and (end := said.after(clause.at, pattern)):
            yield Phrase(said, clause.at - 1, end).found("does", clause.verb)

    return read


_care = _does("(for|after|of) (my|our) [*] ($relations|$dependants)")


def _can(said: Utterance, clause: Clause) -> _Findings:
    if after := said.after(clause.at, "speak"):
        yield from _languages(said, after)
    elif clause.negated and (after := said.after(clause.at, "eat|have")):
        yield from _food(said, after)


def _food(said: Utterance, at: int) -> _Findings:
    """The foods at `at`. Only a denial of one is kept, as in "I don't eat pork"."""
    return (it.found("diet", "eats") for it in listed(said, at) if it.ends_in("foods"))


def _react(said: Utterance, clause: Clause) -> _Findings:
    if after := said.after(clause.at, "badly to"):
        yield from _allergies(listed(said, after))


def _keep(said: Utterance, clause: Clause) -> _Findings:
    if end := said.after(clause.at, "kosher|halal"):
        yield Phrase(said, clause.at, end).found("diet", "keeps")
    elif (what := phrase(said, clause.at)).ends_in("pets"):
        yield what.found("pet", "keeps")


def _go(said: Utterance, clause: Clause) -> _Findings:
    if said.word(clause.at) == "by" and (name := personal_name(said, clause.at + 1)):
        yield name.found("name", "called")
    elif said.word(clause.at) == "by" and said.has_capital(clause.at + 1):
        yield Phrase(said, clause.at + 1, clause.at + 2).found("name", "called")


def _became(said: Utterance, clause: Clause) -> _Findings:
    if end := said.after(clause.at, "(part|full) time|self employed|freelance"):
        yield Phrase(said, clause.at, end).found("employment", "became")
    elif end := said.after(clause.at, "$diets"):
        yield Phrase(said, clause.at, end).found("diet", "became")


def _turned(said: Utterance, clause: Clause) -> _Findings:
    if said.word(clause.at).isdecimal() and said.after(clause.at + 1, ".|in|last|this|today|on"):
        yield Phrase(said, clause.at, clause.at + 1).found("age", "turned")


def _parted(said: Utterance, clause: Clause) -> _Findings:
    if said.after(clause.at, ".|in|last|recently|#") and not said.has("from|into"):
        yield Phrase(said, clause.at - 1, clause.at).found("marital_status", "parted")


def _switched(said: Utterance, clause: Clause) -> _Findings:
    at = said.skip(clause.at, "[over|up|down] [from * [*]] (to|for)|up (to|for)|out")
    if (chosen := plan(said, at)) and (
        chosen.is_named or not words("plan_names").isdisjoint(chosen.words)
    ):
        is_added = clause.verb in ("joined", "signed", "subscribed", "took")
        ends = None if is_added else "any"
        yield chosen.found("plan", "changed")._replace(is_change=True, ends=ends)


def _suffer(said: Utterance, clause: Clause) -> _Findings:
    what = phrase(said, said.skip(clause.at, "from|with"))
    is_rare = what and what.words[-1] not in words("common_words") and not clause.is_carried
    if is_ailment(what) or (is_rare and said.word(clause.at) == "from"):
        yield what.found("health_condition", "suffers")


def _live(said: Utterance, clause: Clause) -> _Findings:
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


def _lost(said: Utterance, clause: Clause) -> _Findings:
    lost = "(my|our) [*] ($valuables|job|husband|wife|partner|mum|mom|mother|dad|father)"
    if (end := said.after(clause.at, lost)) and said.after(end, ".|$phrase_ends"):
        yield Phrase(said, clause.at - 1, end).found("life_event", "lost")


def _owe(said: Utterance, clause: Clause) -> _Findings:
    if debt := amount(said, clause.at):
        yield debt.found("debt", "owes")


def _retired(said: Utterance, clause: Clause) -> _Findings:
    if not clause.is_carried and said.after(clause.at, ".|in|at|last|from|early|#|and|this"):
        yield Phrase(said, clause.at - 1, clause.at).found("employment", "retired")


_VERBS: dict[str, Callable[[Utterance, Clause], _Findings]] = {
    "am": _am,
    "have": _have,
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
    "subscribe": lambda said, clause: _on(said, said.skip(clause.at, "to")),
    "went": _became,
    "gone": _became,
    "react": _react,
    "keep": _keep,
    "go": _go,
    "turned": _turned,
    "separated": _parted,
    "divorced": _parted,
    "struggle": _live,
    "eat": lambda said, clause: _food(said, clause.at) if clause.negated else iter(()),
    "drink": lambda said, clause: _food(said, clause.at) if clause.negated else iter(()),
    "do": _does("(shift|night|agency|freelance|contract|voluntary) work|nights|shifts"),
    "retired": _retired,
    "care": _care,
    "look": _care,
    "speak": lambda said, clause: _languages(said, clause.at),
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


def presupposed(said: Utterance, index: int) -> _Findings:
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

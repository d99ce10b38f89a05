"""Where a speaker lives and works, and their moves."""

import re
from collections.abc import Iterator, Sequence

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.changes import Setting, Topic, is_new, may_tell_of_change
from claimledger.extract.grammar.talk.clauses import Clause, Heard, clause_end
from claimledger.extract.grammar.talk.findings import ANY_VALUE, PREVIOUS, Finding
from claimledger.extract.grammar.talk.phrases import Phrase, is_job, phrase
from claimledger.extract.grammar.talk.proper_names import (
    COMPANY,
    firm,
    firms,
    may_employ,
    place,
    places,
)
from claimledger.extract.grammar.talk.tails import is_unqualified
from claimledger.extract.grammar.talk.utterances import Utterance
from claimledger.extract.regexes import regex

_NOW = "now|these days|nowadays|as of"
_MOVED = "moved|relocated|emigrated|for good|permanently"
_OF_WORK = (
    "job|jobs|employer|employers|role|position|i work|i am working|resigned|redundant|my last day"
)
_BESIDES = (
    "also|too .|as well|second|side|weekends|evenings|volunteer|volunteering|freelance|temp|extra"
)
_FOR_A_WHILE = (
    "for (a|the|#|$small_numbers) [few|long] ($units_of_time|while|bit|summer|weekend)|until"
    "|temporarily|on (mondays|tuesdays|wednesdays|thursdays|fridays|weekdays)"
)
_LONG_AGO = (
    "when|as a (child|kid|teenager)|originally|once|years (ago|back)|back in|then|later|before"
)
_A_LIFE_STORY = "when i|as a (child|kid|teenager|student)|then (to|moved|went|came)|later"
_TAKEN_THERE = "(work|job|company) [has] (moved|relocated) (me|us) to|upped sticks [and *] (to|for)"
_JOB_LOST = "made redundant|laid off|let go|fired|sacked|dismissed"
_RAISING = {
    topic: words(f"{topic}_nouns") | {"longer", "more", "bust", "swapped"}
    for topic in ("residence", "employer")
}
_MEANT = regex(r"\bi meant\b", re.IGNORECASE)


def is_custom(name: str, said: Utterance, turn: Sequence[Utterance]) -> bool:
    """Whether the speaker may have gone to a firm as its customer: "I moved to Vodafone"."""
    if any(
        it.has(f"{_OF_WORK}|work|working|career|team|salary|hired|as (a|an|the|their)")
        for it in turn
    ):
        return False
    if said.has("left|quit") and name.lower() not in words("suppliers"):
        return False
    leads = said.find("(move|moved|moving) [over|back|across] [from * [*]] to [the]")
    is_moved = any(at < len(said) and said.typed(at, at + 1) in name.split() for _, at in leads)
    return is_moved or (said.has("joined|rejoined") and name.lower() in words("suppliers"))


def moves(setting: Setting, found: Sequence[Clause]) -> Iterator[Finding]:
    """The findings of one sentence, which has these clauses."""
    heard, turn, text, _ = setting
    said = heard.said
    for clause in found:
        if not clause.is_carried:
            yield from _home(said, clause)
            yield from _work(said, clause, turn)
    for topic in (_RESIDENCE, _EMPLOYER) if may_tell_of_change(setting) else ():
        yield from _new_values(topic, setting)
    if said.may_have(_TAKEN_THERE) and not said.has(f"{_LONG_AGO}|{_FOR_A_WHILE}"):
        for _, at in heard.meant(_TAKEN_THERE):
            if town := place(said, at):
                yield _changed(town, "residence")
    if "not" in said.words and _MEANT.search(text):
        for index in range(len(said)):
            if (
                (town := place(said, index))
                and (after := said.after(town.end, "[,] not"))
                and (old := place(said, after))
            ):
                # It may be where they are flying to, so it only ends a residence of that name.
                yield _ended(old, "residence")
    if "employer" in said.words or (
        "it" in said.words and any(it.said.has("my employer") for it in turn)
    ):
        yield from _employer(heard, turn)
    if "me" in said.words and not said.has(_LONG_AGO):
        for start, _ in heard.meant(
            "(they|work|company|employer) [have|has] [just] (made me redundant|laid me"
            " off|(fired|sacked) me)"
        ):
            yield Finding("employer", PREVIOUS, "ended", start, True, True, ANY_VALUE)
    if "left" in said.words:
        yield from _successor(heard)
    if "day" in said.words:
        for _, at in heard.meant("my last day (at|with)"):
            if (name := firm(said, at)) and said.word(name.end) == "was":
                yield _ended(name, "employer")


def _new_values(topic: Topic, setting: Setting) -> Iterator[Finding]:
    heard, turn, _, asked = setting
    nouns = _RAISING[topic.name]
    is_raised = topic.name in asked or not all(it.said.lacks(nouns) for it in turn)
    if not is_raised or heard.said.has(_A_LIFE_STORY):
        return
    for name in topic.values(heard.said):
        if heard.mood[name.start] in ("stated", "request") and is_new(name, topic, setting):
            yield _changed(name, topic.name)


_RESIDENCE = Topic(
    "residence",
    leads=(
        "((i|we) (am|are|have been)|^ been|^ were) [now|finally|permanently] in"
        "|(bought|taken|rent|renting) (a|an) [*] (house|flat|place"
        "|home) in|(my|our) new (house|flat|place|home) [is] in|(took|brought) (me|us) to"
        "|made the move to|home is [now] in|roots in"
        "|(i|we) [now] (call|have made)|(i|we) (am|are) [now] (a|an)"
        "|(upped sticks and|^) (went|moved|came) to|settling (in|into life in)"
    ),
    tails="is [now] (where (i|we) live|[my|our] home)|has been [my|our] home",
    own=(
        "(i|we|^|since|having) [am|are|have] [been] [$light_adverbs] [back] (live|living|reside"
        "|based|settled|moved|relocated|emigrated) [now|back|up|down|over] (in|to|out of)"
        "|(since|after) (moving|relocating|emigrating) [back|up|down|over] to"
        "|(i|we|^) [have] swapped * [*] for|(i|we) [have] (gone|went|come"
        "|came) to live [with my *] in"
    ),
    event=(
        "(i|we|^|having) [have] [$light_adverbs] (moved|relocated|emigrated) (.|house|home|to|for"
        "|in|and|so|$time_words|away|back)|(since|after) (moving|relocating"
        "|emigrating)|sold up|upped sticks"
        "|am [now] permanently in|made the move|made * [*] [my|our] [permanent] home"
        "|that is home now"
        "|(gone|went|come|came) to live|(am|are) back living|put down roots"
        "|(not [living] in * [*] any more|no longer [living] in)"
    ),
    values=places,
)
_EMPLOYER = Topic(
    "employer",
    leads=(
        "(i|^) [am|have been|been] [now] (at|with)|found work (at|with)"
        "|(job|role|position|post) [is] (at|with|for)"
        "|on the (payroll|books) (at|of|with)|(started|starting) [work|working] (at|with|for)"
        "|joined"
        "|(i|^) [have] (moved|switched|went|gone) [over] [from VALUE] to"
        "|(salary|wages|pay) (come|comes) from"
        "|it is (at|with)|put|new employer"
    ),
    tails="is [now] my [new|current] employer",
    own=(
        "(i|^) [am|have] [been] [$light_adverbs] (work|working) [now] (at|for)"
        "|(i|we|^) [am|have|got|was|were] [all] [been] [$light_adverbs] ((employed|hired|headhunted"
        "|poached|recruited) by|(tupe'd|tuped) [over|across] to)"
    ),
    event=(
        "(i|^) [have] [$light_adverbs] (changed|switched|moved|swapped) (job|jobs|employer"
        "|employers)"
        "|(got|was|been) (headhunted|poached)|tupe'd|tuped|found (work|a job)|handed in my notice"
        "|(i|^) [have] [$light_adverbs] (took|taken|landed|got|started) a [new] job"
        "|^ new (job|employer)|went (bust|under|into (liquidation|administration))"
        "|(i|^) [have] [just] (quit (.|my job|in|last)|resigned)"
        "|i was (made redundant|laid off|let go)"
    ),
    values=firms,
)


def _changed(name: Phrase, predicate: str) -> Finding:
    ends = ANY_VALUE if predicate == "employer" else None
    return name.found(predicate, "changed")._replace(is_change=True, ends=ends)


def _ended(name: Phrase, predicate: str) -> Finding:
    """A denial from now on. A name that may be short for the earlier one `ends` that too."""
    ends = None if name.ends_in("legal_endings") else name.text
    return name.found(predicate, "ended")._replace(negated=True, is_change=True, ends=ends)


def _home(said: Utterance, clause: Clause) -> Iterator[Finding]:
    verb, at = clause.verb, clause.at
    if verb not in ("live", "am", "moved", "relocated", "emigrated", "settled", "left"):
        return
    end = clause_end(said, at)
    if said.has(_FOR_A_WHILE, at, end):
        return
    if verb in ("live", "am"):
        after = said.after(at, "[now] in" if verb == "live" else "(based|settled) in")
        town = place(said, after or said.after(at, "in"), is_expected=bool(after))
        if not town or said.word(town.start - 1) not in ("in", "the"):
            return
        is_now = said.has(_NOW, clause.start, end)
        if clause.negated:
            if said.has("no longer|any more", clause.start, end):
                yield _ended(town, "residence")
        elif is_now and after:
            yield _changed(town, "residence")
        elif after:
            yield town.found("residence", "own")
    elif clause.negated or said.has(_LONG_AGO):
        return
    elif after := said.after(at, "[house|home|back|over|up|down|out] [from * [*]] to|in"):
        is_home = verb != "moved" or said.has("house|home|for good", at, end)
        if (
            (said.word(at) == "in") == (verb == "settled")
            and verb != "left"
            and (town := place(said, after, is_expected=is_home and verb != "settled"))
        ):
            yield _changed(town, "residence")
    elif (
        after := said.after(at, "away from|out of") or (verb == "left" and said.has(_MOVED) and at)
    ) and (town := place(said, after)):
        yield _ended(town, "residence")


def _work(said: Utterance, clause: Clause, turn: Sequence[Heard]) -> Iterator[Finding]:
    verb, at = clause.verb, clause.at
    if clause.is_plural or verb not in _WORK_VERBS:
        return
    end = clause_end(said, at)
    is_over = said.has("no longer|any more", clause.start, end)
    gone = Finding("employer", PREVIOUS, "ended", clause.start, True, True, ANY_VALUE)
    if clause.negated:
        after = said.after(at, "for|at" if verb == "work" else "employed (by|at)|with|at")
        if is_over and said.after(
            at, "there|for them|any more" if verb == "work" else "employed ."
        ):
            yield gone
        elif is_over and after and verb in ("work", "am") and (name := firm(said, after)):
            yield _ended(name, "employer")
    elif name := _joined(said, clause, turn):
        is_new = (
            verb == "have"
            and said.has("new|got", clause.start, at + 2)
            and not said.has("have got")
        )
        is_start = (
            verb in ("started", "joined", "moved") or is_new or said.has(_NOW, clause.start, end)
        )
        if said.has(_BESIDES) or said.has(_LONG_AGO):
            yield from [name.found("employer", "own")] if verb == "work" else []
        elif is_start or any(it.meant("(new|changed|switched) (job|jobs|employer)") for it in turn):
            yield _changed(name, "employer")
        elif verb == "work" or is_job(phrase(said, at)):
            yield name.found("employer", "own")
    elif said.has(f"{_LONG_AGO}|second job|other job|one of"):
        return
    elif after := _leaving(said, clause):
        name = firm(said, said.skip(after, "from|by|at|with"))
        is_compound = name.start == after and said.word(after - 1) == "job"  # "my job sheet"
        if (
            name
            and not is_compound
            and (verb != "left" or not said.has("at #|early|today|this *|to", name.end, end))
        ):
            yield _ended(name, "employer")
        elif (after > at or verb in ("resigned", "retired")) and is_unqualified(
            said, said.skip(after, "from my job"), "employer", is_change=True
        ):
            yield gone
    elif (
        verb == "am"
        and said.after(at, "retired|unemployed|out of work|between jobs")
        and said.has(f"{_NOW}|recently|just|newly|since", clause.start, end)
    ):
        yield gone


_WORK_VERBS = frozenset(
    "work am have was started joined left quit resigned retired lost moved took went".split()
)


def _joined(said: Utterance, clause: Clause, turn: Sequence[Heard]) -> Phrase:
    """The employer that a clause says the speaker has, or has joined."""
    verb, at = clause.verb, clause.at
    if verb == "am" and is_job(job := phrase(said, at)) and said.word(job.end) in ("at", "with"):
        return firm(said, job.end + 1)
    leads = {
        "work": "[now] [as (a|an) * [*]] (for|at)",
        "am": "employed (by|at)|with|at",
        "moved": "to",
        "started": "[work|working|(a|my) [new] (job|role)] (at|with|for)",
        "have": "a [new] job (at|with)",
    }
    after = at if verb == "joined" else verb in leads and said.after(at, leads[verb])
    if not after:
        return Phrase(said, at, at)
    is_work = verb == "work" or any(it.said.has(_OF_WORK) for it in turn) or said.has("employed")
    name = firm(said, after, is_expected=is_work)
    if name and not may_employ(name) and verb in ("am", "work"):
        return Phrase(said, at, at)
    if verb == "moved" and (place(said, after) or not said.has("job|role|position")):
        return Phrase(said, at, at)
    is_firm = name.ends_in(*COMPANY) and verb != "am"
    is_firm |= verb == "started" and name.ends_in("firm_words") and not name.ends_in("school_words")
    is_firm |= verb == "joined" and said.has("left|quit", 0, at)
    return name if is_work or is_firm else Phrase(said, at, at)


def _leaving(said: Utterance, clause: Clause) -> int:
    """The index after the words by which a clause tells of leaving a job, or 0."""
    verb, at = clause.verb, clause.at
    if verb == "was":
        return said.after(at, _JOB_LOST)
    if verb in ("took", "went"):
        return said.after(at, "[early|voluntary] (retirement|redundancy)|self employed|freelance")
    job = said.after(at, "my job") if verb in ("left", "quit", "lost") else 0
    return job or at * (verb in ("left", "quit", "resigned", "retired"))


def _successor(heard: Heard) -> Iterator[Finding]:
    """The company in "I left Kelpworks for Orrin Ltd". It may be no employer, so it ends none."""
    said = heard.said
    for _, at in heard.meant("(i|^) [have] [$light_adverbs] left"):
        old = firm(said, at)
        lead = "... [,] (for|to (join|work for)|[and] [i] am [now] (at|with))"
        new = firm(said, said.after(old.end, lead))
        is_company = new.start > old.end and (
            new.ends_in(*COMPANY)
            or (len(new.words) > 1 and said.follows(new.start, "am [now] at") and said.has("now"))
        )
        if old and is_company and old.text.lower() not in words("suppliers"):
            yield new.found("employer", "changed")._replace(is_change=True)


def _employer(heard: Heard, turn: Sequence[Heard]) -> Iterator[Finding]:
    said = heard.said
    changes = (
        "my (new employer is|employer ((is|'s) now|[has] changed to))|(change|update) my"
        " employer to"
    )
    leads = heard.meant(changes)
    if any(
        it.meant("(wrong|changed|change|update) ... employer|employer [has] changed") for it in turn
    ):
        leads += heard.meant("^ it (is|should be) [now|actually]")
    for _, at in leads:
        if name := firm(said, at, is_expected=True):
            yield _changed(name, "employer")
    for _, at in [] if leads else heard.meant("my [current] employer is"):
        if (name := firm(said, at)) and (name.is_named or name.ends_in("firms", *COMPANY)):
            yield name.found("employer", "own")

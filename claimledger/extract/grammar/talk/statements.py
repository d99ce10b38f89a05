"""What else a speaker says of themselves, kept in their own words: "I commute by train".

These are read only where `profile` finds nothing. Any noun will do, unless it is listed as one
that tells nothing lasting, as in "I have a question" or "I'm a fan".
"""

from collections.abc import Iterator

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Clause
from claimledger.extract.grammar.talk.findings import Finding
from claimledger.extract.grammar.talk.phrases import Phrase, amount, phrase
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance

_ABSTRACT = ("ness", "tion", "sion", "ment", "ity", "ence", "ance", "ship", "ing", "ed", "ly")
# A comma alone is not enough: "a practical, no-nonsense attitude".
_AFTER_A_THING = "[,] (and (a|an|i|my|#|$small_numbers)|but|so|which|i)|!|;|too|at home|with you"
_LINKS = "by|with|to|for|at|in|on|from|of|as|through"
_BODY = "(my|a|an) [left|right] $body_parts"
# By the verb: what has to follow it for the clause to tell of an event worth keeping.
_EVENTS = {
    "had": (
        f"{_BODY} (removed|replaced|out|amputated)|(a|an) [car|bad|major|serious] (baby"
        "|operation|accident|fall"
        "|miscarriage|crash|flood|burglary|break-in|bereavement)"
    ),
    "have": "(a|an) [*] (operation|accident|fall|miscarriage|crash|bereavement)",
    "was": "[involved] in (a|an) [*] (accident|crash|collision)|[admitted] (in|to) hospital",
    **dict.fromkeys(["broke", "broken", "fractured", "sprained", "injured", "tore"], _BODY),
    **dict.fromkeys(["bought", "sold", "inherited"], "(a|an|my|our) [*] (house|flat|home|car)"),
    "gave": "birth",
    **dict.fromkeys(["declared", "filed", "went"], "[for] (bankruptcy|bankrupt)"),
}
_CIRCUMSTANCES = (
    "[(#|$small_numbers|a) (month|months|weeks)] (behind|in arrears) (on|with) [my|the|our] *"
    "|in the (army|navy|raf|military|forces|marines"
    "|air force|reserves|police)|going through [a] [*] (divorce|separation|menopause|ivf"
    "|bankruptcy)"
    "|(a|the) victim of [a] [*] (theft|fraud|scam|abuse|violence|burglary)"
    "|in my (first|second|third|fourth|final) year [of *]"
    "|expecting (twins|a baby|our first|my first)|a family of (#|$small_numbers)"
    "|(my [*] * 's|his|her|their) [(full|part) time|main|unpaid] (carer|caregiver"
    "|guardian|executor|attorney)|(renting|house hunting|job hunting)"
)
_IN_CHARGE = "[up] (the|our) * [*] (team|department|depot|branch|office|store|ward|division)"
_INABILITY = (
    "(climb|manage|use|do) [the] (stairs|steps|phone|apps|internet|computers)|(walk"
    "|stand) (far|long)"
    "|(hear|see|read) (well|very well|small print|english)|(drive|read|swim|walk|work) ."
)


def statements(said: Utterance, clause: Clause) -> Iterator[Finding]:
    verb, at = clause.verb, clause.at
    if clause.negated:
        if verb == "can" and (end := said.after(at, _INABILITY)):
            yield Phrase(said, at, end - (said.word(end - 1) in MARKS)).found("unable_to", "cannot")
    elif verb in _EVENTS and (end := said.after(at, _EVENTS[verb])):
        yield Phrase(said, at - 1, end).found("life_event", verb)
    elif verb == "am":
        yield from _being(said, clause)
    elif verb in ("have", "hold", "own"):
        yield from _having(said, clause)
    elif verb in ("manage", "head", "lead", "supervise") and (end := said.after(at, _IN_CHARGE)):
        yield Phrase(said, at - 1, end).found("does", "leads")
    elif verb in ("prefer", "want", "need") and (wish := _whole(phrase(said, at))):
        kinds = ("preferred_things",) if verb != "need" else ("access_needs", "spoken_languages")
        is_sized = verb != "want" or not words("formats").isdisjoint(wish.words)
        if is_sized and (wish.ends_in(*kinds) or (verb == "need" and "accessible" in wish.words)):
            yield wish.found("needs" if verb == "need" else "prefers", verb)
    elif verb in words("habits") and not clause.is_carried:
        yield from _doing(said, at)


def _being(said: Utterance, clause: Clause) -> Iterator[Finding]:
    at = clause.at
    if end := said.after(at, _CIRCUMSTANCES):
        start = at + (said.word(at) == "a")
        yield Phrase(said, start, end).found("described_as", "am")
    elif clause.is_plural:
        return
    elif said.word(at) == "on" and (name := phrase(said, at + 1)).is_named:
        if (
            name.start == at + 1
            and not name.ends_in("street_words")
            and said.has_capital(name.end - 1)
        ):
            yield Phrase(said, at, name.end).found("described_as", "on")
    elif said.word(at) in words("pursuits") and not said.after(at, "learning (about|from|more)"):
        yield from _doing(said, at + 1)
    elif (
        said.word(at) in ("a", "an")
        and _is_telling(who := phrase(said, at))
        and who.words[-1].endswith(("er", "or", "ist", "ian", "man", "ant", "ent", "ee"))
    ):
        is_trade = said.after(who.end, "at|by trade|by profession")
        yield who.found("job_title" if is_trade else "described_as", "am")


def _having(said: Utterance, clause: Clause) -> Iterator[Finding]:
    at = clause.at
    if end := said.after(at, "[lasting] power of attorney"):
        yield Phrase(said, at, end).found("has", "has")
    elif (money := amount(said, at)) and (
        end := said.after(money.end, "(in|of) [*] (savings|debt|debts|loans|equity)|saved")
    ):
        yield money._replace(end=end).found("has", "has")
    elif said.word(at - 1) == "got" and not said.follows(at, "have [$light_adverbs] got"):
        return  # "got two strikes" tells of an event
    elif said.after(at, "a|an|#|$small_numbers") and _is_telling(what := phrase(said, at)):
        is_person = not words("other_people", "jobs").isdisjoint(what.words)
        is_abstract = what.words[-1].removesuffix("s").endswith(_ABSTRACT)
        # "A copy of ..." and "a meeting tomorrow" are about what follows.
        is_whole = said.after(what.end, _AFTER_A_THING) or said.word(what.end) in ("", ".")
        if is_whole and not (is_person or is_abstract) and what.words[-1][0].isalpha():
            yield what.found("has", "has")


def _doing(said: Utterance, at: int) -> Iterator[Finding]:
    """The verb before `at`, with its object or its one prepositional phrase."""
    if what := _object(said, said.skip(at, _LINKS)):
        yield Phrase(said, at - 1, what.end).found("does", "habit")


def _object(said: Utterance, at: int) -> Phrase:
    what = phrase(said, said.skip(at, "about|around"))
    if not _is_telling(what) or said.word(at) == "the":
        return Phrase(said, at, at)
    return _whole(what)


def _whole(what: Phrase) -> Phrase:
    """A phrase with any "of twelve" or "in Polish" after it. It is empty if it is a judgement."""
    more = phrase(what.said, what.end + 1)
    has_more = what and what.said.word(what.end) in ("of", "in") and _is_telling(more)
    return what._replace(end=what.start if what.is_judged else more.end if has_more else what.end)


def _is_telling(what: Phrase) -> bool:
    if not what or what.is_judged or "'s" in what.words or len(what.words) > 4:
        return False
    head = what.words[-1]
    idle = words("idle_nouns", "opinions", "no_jobs", "talk_verbs")
    if not words("units_of_time").isdisjoint(what.words):
        return False
    return head not in idle and head.removesuffix("s") not in idle

"""What else in a turn keeps a claim from ending, replacing or contesting a true value.

The value may be another's, yet to come, for the moment, undone since, or meant in another sense.
Such a claim is dropped, whichever rule read it, and its sentence is left to show as unread.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.changes import A_SPELL, LASTING
from claimledger.extract.grammar.talk.clauses import clause_end
from claimledger.extract.grammar.talk.contacts import EVENTS
from claimledger.extract.grammar.talk.owners import is_plain, names_own
from claimledger.extract.grammar.talk.phrases import Phrase
from claimledger.extract.grammar.talk.proper_names import place
from claimledger.extract.grammar.talk.prospects import HOMES, JOBS, is_to_come
from claimledger.extract.grammar.talk.questions import COMING, OTHER
from claimledger.extract.grammar.talk.tails import is_unqualified
from claimledger.extract.grammar.talk.utterances import Utterance
from claimledger.extract.regexes import regex


class Reading(NamedTuple):
    """A claim about the speaker, with the sentences around its own.

    `value` is empty, and at the start of the sentence, if the claim has none of its words. A claim
    that `is_change` starts or ends a value, and one that `is_dated_ahead` does so after the turn.
    `asked` is what the turn was asked for, and `is_anothers_letter` that someone else signs it.
    """

    predicate: str
    value: Phrase
    negated: bool
    is_change: bool
    ends_others: bool
    is_dated_ahead: bool
    before: Sequence[Utterance]
    after: Sequence[Utterance]
    asked: str
    is_anothers_letter: bool

    @property
    def turn(self) -> list[Utterance]:
        return [*self.before, self.value.said, *self.after]

    def has(self, pattern: str) -> bool:
        return any(it.has(pattern) for it in self.turn)


_THOUSANDS = regex(r"\dk\b", re.IGNORECASE)
_UNDONE = (
    "(i|we|^|then) [have] [$light_adverbs|then|soon|later] ((came|come|moved|went|gone|switched"
    "|changed|swapped) [it] [straight|right] (back|home again)|returned (.|home|to|in|after|a)"
    "|restarted|resumed|rejoined|started [taking] [it|them] again|left again"
    "|[am] (take|taking|on) (it|them) again|(am|are) [now] back (on|home|in|there|with|at)"
    "|got (it|my job) back|(was|got) (rehired|reinstated))"
    "|(took|taken|hired|put) me back|(it|that|^) (did not|only) (last|lasted|work out)"
)
_UNDOING = frozenset(
    "back again returned restarted resumed rejoined rehired reinstated last lasted work".split()
)
_OUT_OF_REACH = "battery|signal|reception|charger|charging|(phone|mobile) (is|'s) (dead|flat|dying)"
_CHANGED = f"{LASTING}|no longer|any more|since"
_DENYING = "not|never|no longer|left|quit|stopped|stop|resigned|retired"
_OF_WORK = (
    "job|jobs|work|working|career|role|promoted|promotion|retrained|qualified|employer|hired"
    "|occupation|profession|for a living|full time|part time|no longer|any more|used to|quit|left"
)
_NOT_A_LIVING = (
    "now and (then|again)|as a (volunteer|favour|hobby)|voluntarily|unpaid|for (free|fun)"
    "|on the side|occasionally|from time to time|once in a while|in my (spare|free) time"
    "|(on|at) (saturdays|sundays|weekends)"
)
_FIGURE_OF_SPEECH = "honestly|basically|practically|literally|virtually|pretty much|lol|haha|lmao"


def has_caveat(reading: Reading) -> bool:
    """Whether the turn gives a reason not to make this claim."""
    checks = (_is_anothers, _is_to_come, _is_for_now, _is_undone, _is_qualified, _is_unrelated)
    return any(check(reading) for check in checks)


def _is_anothers(reading: Reading) -> bool:
    said, start, _ = reading.value
    kind = said.word(start)[1:-1] if reading.value and start in said.contacts else None
    if not (kind or reading.predicate == "residence"):
        return False
    if reading.is_anothers_letter and said.has("we|our|us") and not said.has("i|my"):
        return True
    if not kind or said.has("i|my|me|mine|we|our|us", _clause_start(said, start)):
        return False
    if reading.asked:
        return reading.asked.startswith(f"{OTHER} ")
    earlier = [*((it, len(it)) for it in reading.before), (said, _clause_start(said, start))]
    if not reading.is_change or any(names_own(it, kind) for it in reading.before):
        return False
    if said.has(EVENTS[kind], 0, start) or names_own(said, kind, earlier[-1][1]):
        return False
    return any(_names_a_thing(it, kind, end) for it, end in earlier)


def _names_a_thing(said: Utterance, kind: str, end: int) -> bool:
    """Whether the words before `end` name what could own a value: "my vet", "keyholder changed"."""
    starts = [at for _, at in said.find("my|our|the|(a|an) (new|different)")]
    starts += (at for at, _ in said.find("^ * [*] [*] [has|have] $change_words"))
    return any(
        at < end and not is_plain(said, kind, min(end, clause_end(said, at)), at) for at in starts
    )


def _clause_start(said: Utterance, at: int) -> int:
    """Where the words that offer a value begin. A comma just before the value is among them."""
    return next(
        (i for i in range(at - 1, 0, -1) if said.word(i - 1) in (",", ";", ":", "-", "so")), 0
    )


def _is_to_come(reading: Reading) -> bool:
    is_new = reading.is_change and not reading.negated and not reading.is_dated_ahead
    is_asked = reading.asked.startswith(f"{COMING} ")
    return is_new and (is_asked or any(is_to_come(it, reading.predicate) for it in reading.turn))


def _is_for_now(reading: Reading) -> bool:
    """Whether "I'm at" or "call me on ... instead" comes with other news, and none of a change."""
    said, start, end = reading.value
    if reading.predicate in HOMES and reading.value and said.after(end, A_SPELL):
        return said.has("moved|relocated", 0, start)
    if not reading.is_change or reading.negated or reading.asked or start not in said.contacts:
        return False
    kind = said.word(start)[1:-1]
    if kind == "phone" and reading.has(_OUT_OF_REACH) and not reading.has(f"new|old|{LASTING}"):
        return True
    if kind == "address":
        is_vague = said.follows(start, "(am|are) [$light_adverbs] (at|in) [number]")
        told = f"{_CHANGED}|$change_words|live|living|address|you know"
    else:
        is_vague = said.follows(start, "(me|us) [back] (on|at)|use|try|ring|call|text")
        is_vague &= said.has("instead", start, end + 2) or said.follows(start, "instead * [*] [*]")
        told = f"{_CHANGED}|new|old|changed|wrong|instead of|lost|stolen|closed"
    if not is_vague or reading.has(told):
        return False
    is_plain_turn = all(is_plain(it, kind) for it in reading.turn)
    return reading.has("where|not find|today|tonight") or not is_plain_turn


def _is_undone(reading: Reading) -> bool:
    if not (reading.is_change or reading.predicate in HOMES):
        return False
    said, _, end = reading.value
    for each, first in ((said, end), *((it, 0) for it in reading.after)):
        if _UNDOING.isdisjoint(each.words):
            continue
        for start, at in each.find(_UNDONE):
            # "I quit Orrin and went back to college" goes somewhere else.
            is_onward = reading.negated and (each.word(at) == "to" or each.word(at - 1) == "to")
            is_onward &= not each.after(each.skip(at, "to"), "it|them")
            is_onward &= reading.value.words[:1] != [each.word(each.skip(at, "to"))]
            if start >= first and not is_onward:
                return True
    return False


def _is_qualified(reading: Reading) -> bool:
    """Whether the clause of an ending or a denial goes on in a way that may change its sense."""
    said, start, end = reading.value
    if not (reading.negated and reading.value and said.has(_DENYING, max(0, start - 5), start)):
        return False
    if reading.predicate == "opt_out" or said.after(end, "is|was|has"):
        return False
    if start in said.contacts and not said.follows(start, "use|using|(live|living) at"):
        return False
    is_dated = not said.has("not|never|no longer", max(0, start - 5), start)
    # In "not a US citizen", the rule has read the noun after the value too.
    has_noun = said.follows(start, "(am|are|was|were) (not|never|no longer) (a|an)")
    ends = (end, end + 1) if has_noun else (end,)
    return not any(is_unqualified(said, at, reading.predicate, is_change=is_dated) for at in ends)


def _is_unrelated(reading: Reading) -> bool:
    """Whether a value that would take the place of the earlier ones is of another kind."""
    predicate, value = reading.predicate, reading.value
    said, start, end = value
    if reading.negated or not value or reading.asked or start in said.contacts:
        return False
    if predicate == "residence":
        return _is_no_home(reading)
    if predicate == "marital_status" and said.after(start, "engaged (on|at) (a|an|another|the)"):
        return True
    if not reading.ends_others:
        return False
    if predicate in JOBS and said.has(_NOT_A_LIVING):
        return True
    if predicate not in ("plan", "income", "job_title", "marital_status", "employment"):
        return False
    if not is_unqualified(said, end, predicate, is_change=True):
        return True
    if predicate == "plan":
        return _is_no_plan(reading)
    if predicate == "income":
        is_yearly = said.has("year|annum|pa", start, end) or _THOUSANDS.search(value.text)
        return said.follows(start, "(get|getting|receive|receiving) [now]") and not is_yearly
    is_everyday = value.text.lower() in words("everyday_roles") and not said.after(
        end, "[now] (at|for)"
    )
    return predicate == "job_title" and is_everyday and not reading.has(_OF_WORK)


def _is_no_plan(reading: Reading) -> bool:
    """Whether a tier is of some other product: "Spotify Premium", or a seat on a flight."""
    value = reading.value
    if value.ends_in("plan_nouns"):
        return False
    if reading.has("flight|seat|cabin|room|train"):
        return True
    if not words("suppliers", "software").isdisjoint(value.words):
        return True
    known = words("plan_names", "plan_kinds", "plan_nouns")
    is_tier = value.text.lower() in known or all(
        it in known or it[0].isdigit() for it in value.words
    )
    is_told = reading.has("$plan_nouns|your|with you")
    return not (is_tier or is_told)


def _is_no_home(reading: Reading) -> bool:
    """Whether a place is in a game, or is a name that is lived in only as a figure of speech."""
    said, start, end = reading.value
    at = said.skip(end, "[now] [from * [*]] (in|on) [the|my|our|a]")
    if at > end and said.has("$fictions|$games", at, min(at + 3, clause_end(said, at))):
        return True
    if place(said, start):
        return False
    return reading.value.ends_in("software", "devices", "suppliers") or (
        said.has("now|these days|nowadays") and said.has(_FIGURE_OF_SPEECH)
    )

"""Whether a turn gives a value as the speaker's new one, in whatever wording.

Three things must hold: the value's clause offers it, the value is the speaker's, and a clause tells
of a change of that topic. The words that count against a value are too many to list, so those that
do not are listed: a clause is plain if it has no others. "The garage has a new number" is not.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Heard
from claimledger.extract.grammar.talk.phrases import Phrase
from claimledger.extract.grammar.talk.utterances import CONTACTS, MARKS, Utterance
from claimledger.extract.regexes import regex


class Topic(NamedTuple):
    """What may change. The classes NAME_nouns and NAME_words have its vocabulary.

    `leads` is a pattern for the words just before a value that offer it, and `own` for those that
    also make it the speaker's. `tails` follow a value that opens its clause. An `event` is a change
    of the speaker's own, whatever else its clause has.
    """

    name: str
    leads: str
    own: str
    tails: str
    event: str
    # The values of this topic in a sentence, new or old.
    values: Callable[[Utterance], list[Phrase]]

    @property
    def is_typed(self) -> bool:
        """Whether a value's form tells its topic, as a number's does and a firm's name does not."""
        return self.name in CONTACTS

    def pattern(self, general: str) -> str:
        """A pattern with this topic's nouns for NOUN, and one of its values for VALUE."""
        value = f"<{self.name}>" if self.is_typed else "* [*] [*]"
        return general.replace("NOUN", f"${self.name}_nouns").replace("VALUE", value)


class Setting(NamedTuple):
    """A sentence in its turn, which has it and those around it.

    `typed` ends with the sentence as it was typed, before any slip was blanked. `asked` has the
    topics whose new value the turn was asked for.
    """

    heard: Heard
    turn: Sequence[Heard]
    typed: str
    asked: Collection[str]


class _Part(NamedTuple):
    """A clause, or whatever else stands between two marks, as one topic sees it.

    `strange` says of each word of the sentence whether it is outside the topic's vocabulary.
    """

    heard: Heard
    start: int
    end: int
    topic: Topic
    strange: list[bool]

    @property
    def words(self) -> list[str]:
        return self.heard.said.words[self.start : self.end]

    def has(self, pattern: str) -> bool:
        return self.heard.said.has(self.topic.pattern(pattern), self.start, self.end)

    def opens_with(self, pattern: str) -> bool:
        return bool(self.heard.said.after(self.start, pattern))

    @property
    def is_plain(self) -> bool:
        return not any(self.strange[self.start : self.end])

    @property
    def is_supposed(self) -> bool:
        last = min(self.end, len(self.heard.mood)) - 1
        return self.heard.mood[last] == "supposed" and not self.has("i (think|guess)")

    @property
    def has_noun(self) -> bool:
        """Whether it names the topic. "On my account" and "my account number" name none."""
        said, nouns = self.heard.said, words(f"{self.topic.name}_nouns")
        idle = "(on|for) (my|the) account|account number|email address|(at|from|after|to) work"
        return any(
            word in nouns and not said.follows(at + 1, idle)
            for at, word in enumerate(self.words, self.start)
        )

    @property
    def has_event(self) -> bool:
        return any(self.start <= at < self.end for at, _ in self.heard.meant(self.topic.event))


_JOINTS = MARKS | {"and", "but", "so", "because", "though", "which", "then"}
_OPENINGS = "(as|since|now that|after) (i|we|my|the)|i|we|it is|instead of|rather than|not (the|my)"
# After these, "I" goes on with the same clause: "the number I gave you".
_BEFORE_A_RELATIVE = (
    "one|where|what|now that|as|since|after|when|if|can|could|do|should|number|email|address|iban"
    "|account|details|employer|now|days|nowadays"
)
# The words that lead up to a value of any topic. NOUN is one of the topic's nouns.
_LEADS = (
    "(is|'s|are|be|read|say|said|meant|mean) [$light_adverbs]|^ now"
    "|(change|update|amend|correct|swap|switch|replace|set|move|changing|changed|updated|swapped"
    "|switched"
    "|replaced|moved) ([my|the|our] [*] (NOUN|details|records)|it|that|VALUE) [(on|for) [my|the]"
    " (account|file|profile)|over|back|you (have|hold)|from VALUE] (to|2|with)"
    "|(swap|swapped) ([my|the|our] [*] NOUN|it|that|VALUE) [on [my|the] (account|file)] for"
    "|^ switch to|(NOUN|details|it) [has|have|'s] [just|now] (changed|updated) [from VALUE] to"
    "|NOUN (needs|need|wants) (changing|updating|to be changed) to|should have been"
    "|(put|set) (me|my NOUN) [down] as|records to (show|say|read)"
)
LASTING = (
    "from (now|here|today|this point) [on]|going forward|in [the] future|as (of|from)|these days"
    "|nowadays|from (this|last) (week|month)|with (immediate effect|effect from)|henceforth"
    "|for good|permanently|ever since"
)
_CHANGE = (
    f"$change_words|{LASTING}|no longer|any more|out of date"
    "|should (be|read|say|have said|have been)"
    "|ought to be|cut off|got rid of|given up|gave up|lost access|(current|right|fresh) (one|NOUN)"
    "|used to|(missed|left) ... (off|out)|missed (the|a)|i said|(is|'s|has) (gone|not right)"
    "|that was my|wrong way|stop using|forwarding NOUN|(digit|letter) (is|'s) out"
    "|(never|not) (check|use|access|get into|at) (the|that)|not the other"
)
# In the value's own clause, these too tell of a change.
_NOW = "now|actually|recently|just (got|started|taken|bought)|last (week|month|year)|# * ago"
# A clause with no noun tells of the value's change only if it has one of these, or nothing else.
_POINTING = (
    f"one|other|{LASTING}|(it|that|this|they) ... ($change_words|out of date|gone|not right)"
    "|$change_words (it|that|this)|i (said|meant)|used to|no longer|any more"
    "|(missed|left) ... (off|out)"
    "|missed (the|a)|not right"
)
_SORRY = regex(
    r"\b(?:i meant(?! to| send| pay)|typo|correction|oops|whoops|my (?:mistake|bad)|mis-?typed"
    r"|gave you [^.]{1,40} by mistake|transposed|misspel[lt]|wrong way|scratch that"
    r"|autocorrect|sorry,? (?:it'?s|it is)(?= \S*[\d@]))\b",
    re.IGNORECASE,
)
# A clause with one of these does not say what the speaker has now.
_NOT_HELD = (
    "(i|we) will|(was|were) (going|meant|to)|going to|(need|want|like) (a|an|another)"
    "|there is a new"
    "|(want|need|like|have|had|about) to (move (to|in|house)|live|work|join|start|relocate)"
    "|(am|are) (moving|relocating|starting|joining|emigrating)|^ (i|we) (move|start|join)"
    "|(tried|trying|went to|see) (the|a|an|that)|(rent|renting) out|to rent|opened a"
    "|from (a|an|the) [*] (number|address|account)"
)
_NOT_OFFERED = (
    "not|never|no longer|used to|instead of|rather than|nearly|almost"
    "|(old|previous|former|other|last|wrong) [*] [*] (is|was)|was (at|on|in|with)"
)
_DISOWNED = "was|were|used to|is (not|wrong|[my|the|our] (old|previous|former))|[,] right ?"
_NOT_THE_SPEAKERS = "'s|for (the|a|an)|[,] (my|our) $other_people (is|has|was|had|$talk_verbs|lost)"
# A value that stands alone after these is the old one: "That's my old number, 07700 900123".
_OLD_LABEL = "(old|previous|former|wrong|incorrect) [*] NOUN [on (file|record)] (,|:|-)"
# A new or dead phone may well keep its number.
_HANDSET = "new phone .|new phone (and|but|so|i)|(phone|mobile) (is|'s|was) dead"
_BESIDES = (
    "also|too .|as well|second|another|additional|alternative|backup|extra|spare|add|both|weekends"
)
PASSING = (
    "temporary|temporarily|for now|right now|(today|tonight) only|this (once|time|weekend|one|order"
    "|parcel)|holiday|vacation|staying|until|borrowing|borrowed|hotel|airbnb|for today|while|whilst"
    "|visiting|on (mondays|tuesdays|wednesdays|thursdays|fridays|weekdays)"
    "|since (noon|this|# (am|pm))"
    "|going to (be|move|change)|next (week|month|year)|years (ago|back)|originally|back in #"
)
A_SPELL = "for (a|the|#|$small_numbers) [few|long|next] [#|few] ($units_of_time|bit|summer|weekend)"
_UNCHANGED = (
    "same (number|address|email|account|firm|company|employer)|keep (the|my) (old|other)"
    "|keep (both|using)|changed my mind|fell through|staying put|scam|phishing|(text|message) :"
    "|hi (mum|mom|dad)|(abroad|away) this"
    "|(i|we) (am|are) [now] (at|in) * [now] . ... (driver|taxi|cab|courier|engineer|waiting"
    "|tomorrow)"
)
# How many clauses on each side of a value are looked at.
_REACH = 8


def may_tell_of_change(setting: Setting) -> bool:
    """A quick test, which most turns fail."""
    hints = words("change_words", "change_hints")
    return bool(setting.asked) or any(
        not said.lacks(hints) or said.has("as of") for said, _ in setting.turn
    )


def is_new(value: Phrase, topic: Topic, setting: Setting, *, is_owned: bool = False) -> bool:
    """Whether a value takes the place of the speaker's earlier ones.

    `is_owned` says that it is known to be the speaker's, so that only the change is in question.
    """
    heard, turn, typed, asked = setting
    parts = [part for each in turn for part in _parts(each, topic)]
    at = next(i for i, it in enumerate(parts) if it.heard is heard and value.start < it.end)
    own, before, after = parts[at], parts[:at][::-1][:_REACH], parts[at + 1 :][:_REACH]
    if _is_spoken_of(value, topic):
        return False
    if _is_for_a_while(value, own, before) or any(it.said.has(_UNCHANGED) for it in turn):
        return False
    if not (is_owned or _is_offered(value, own)):
        return False
    if topic.name in asked and not any(it.has("$other_people|'s") for it in before):
        return topic.is_typed or value.start > own.start or not before
    cues = [] if any(_overtakes(it, value) for it in after) else after
    is_told = any(map(_tells_of_change, before)) or any(
        _tells_of_change(it) and not _is_no_cue(it) for it in cues
    )
    is_told |= own.has(LASTING) or bool(_SORRY.search(typed))
    if not (is_owned or _is_own(value, own, before, after, is_told=is_told)):
        return False
    return is_told or _has_change(own._replace(end=value.start)) or _is_current(value, own)


def _parts(heard: Heard, topic: Topic) -> Iterator[_Part]:
    said = heard.said
    named = {at for it in topic.values(said) for at in range(it.start, it.end)}
    known = words("neutral_words", f"{topic.name}_nouns", f"{topic.name}_words")
    strange = [
        at not in named
        and word not in known
        and (word[0].isalpha() or word[0] in "$£€<")
        and "." not in word
        for at, word in enumerate(said.words)
    ]
    cuts = {at + 1 for at, word in enumerate(said.words) if word in _JOINTS and at not in named}
    cuts |= {at for at, _ in said.find(_OPENINGS) if not said.follows(at, _BEFORE_A_RELATIVE)}
    for start, end in pairwise(sorted({0, len(said), *cuts})):
        last = end - (said.word(end - 1) in _JOINTS)
        if last > start:
            yield _Part(heard, start, last, topic, strange)


def _is_spoken_of(value: Phrase, topic: Topic) -> bool:
    """Whether the change befalls the value itself: "my number 07700 900123 stopped working"."""
    said = value.said
    is_lost = said.follows(
        value.start, topic.pattern("(lost|left|quit) (my|the|that) NOUN [at|with]")
    )
    is_fated = said.after(value.end, "[is|has|was|got] [been] (gone|stopped|hacked|ended|over .)")
    is_moved = topic.is_typed and said.after(value.end, "to (a|an|my|the|another)")
    return bool(is_lost or is_fated or is_moved)


def _is_for_a_while(value: Phrase, own: _Part, before: list[_Part]) -> bool:
    """Whether a value is for the time being, or is one more beside the old."""
    said = value.said
    is_set = any(it.heard is own.heard and it.has("while|whilst|years (ago|back)") for it in before)
    is_brief = said.after(value.end, "today|tonight|this week|at the moment") or said.has(
        PASSING, own.start, own.end + 4
    )
    is_brief = is_brief or (said.has(A_SPELL, own.start, own.end + 4) and not own.has("been"))
    is_coming = own.has("will (be|move|change)") and not said.has("from now on|going forward")
    return bool(is_set or is_brief or is_coming or said.has(_BESIDES, own.start, own.end + 3))


def _is_offered(value: Phrase, own: _Part) -> bool:
    """Whether a value's clause puts it forward, and speaks of nothing else."""
    said, topic = value.said, own.topic
    lead = own._replace(end=value.start)
    if lead.has(_NOT_OFFERED) or own.has(_NOT_HELD) or said.after(value.end, _DISOWNED):
        return False
    if said.follows(value.start, topic.own) and not said.after(value.end, _NOT_THE_SPEAKERS):
        # "I moved to Leeds to be near my mum" may go on as it likes, as "I'm at" may not.
        is_vague = said.follows(value.start, "(am|are|been) [now] [over] (at|on|in)")
        return own.is_plain if is_vague else lead.is_plain
    if lead.words:
        return own.is_plain and said.follows(value.start, topic.pattern(f"{_LEADS}|{topic.leads}"))
    is_alone = value.end == own.end or said.after(value.end, "please|thanks|now|since|from|as|not")
    is_named = said.after(value.end, topic.pattern(topic.tails))
    is_old = said.follows(value.start, topic.pattern(_OLD_LABEL))
    return own.is_plain and bool(is_named or (is_alone and not is_old))


def _is_own(
    value: Phrase, own: _Part, before: list[_Part], after: list[_Part], *, is_told: bool
) -> bool:
    """Whether an offered value is the speaker's, by its clause or by those around it."""
    topic = own.topic
    if value.said.follows(value.start, topic.own) or (own.has_noun and own.has("i|we|my|our|me")):
        return True
    if topic.is_typed and any(it.has("is my [new|current] one") for it in (own, *after[:1])):
        return True
    for part in before:
        if _is_of_the_speaker(part):
            return topic.is_typed or _tells_of_change(part)
        is_adverbial = part.words[0] in words("prepositions") | {"when"} and not part.has(
            "$change_words"
        )
        if not (part.is_plain or is_adverbial) or part.has(_NOT_HELD):
            # "It" and "the new one" go back to this. "The new address" may look past a preamble.
            is_preamble = not part.opens_with("the") and not part.has(
                "$change_words|$other_people|'s|you"
            )
            if not (own.has_noun and is_preamble):
                return False
    if own.has_noun or any(_is_of_the_speaker(it) and _tells_of_change(it) for it in after):
        return True
    # Nothing says whose it is, so there must be nothing else that it could be for.
    is_sent = own.has("(send|forward|post|put|take|move|change) (it|this|that)|pay|paid")
    is_errand = own.has("ring|call|text|email|write|try|send") and not is_told
    return topic.is_typed and not (is_sent or is_errand)


def _is_of_the_speaker(part: _Part) -> bool:
    """Whether a clause is about the speaker's own value of the topic."""
    if part.is_supposed or part.has("$other_people|your [new|old] NOUN") or part.has(_NOT_HELD):
        return False
    if part.has_event:
        return True
    held = (
        "(my|me a|i * [you|in|out|down] the (wrong|old)) [$change_words] [*] NOUN"
        " (.|$phrase_ends|got|went|stopped|$change_words)|NOUN on my (policy|account|file|record)"
    )
    is_held = part.topic.is_typed and part._replace(end=part.end + 1).has(held)
    return part.has_noun and (is_held or part.is_plain)


def _has_change(part: _Part) -> bool:
    said, mood = part.heard
    denial = "(not|never|nearly|almost|no) [been|to|want to] $change_words"
    if part.is_supposed or part.has(denial) or part._replace(end=part.end + 1).has(_HANDSET):
        return False
    found = said.find(part.topic.pattern(_CHANGE))
    return any(part.start <= at < part.end and mood[at] != "asked" for at, _ in found)


def _is_current(value: Phrase, own: _Part) -> bool:
    """Whether a value's clause dates it, or sets it against another: "X now", or "X, not Y"."""
    said = value.said
    is_urgent = own.has("(call|ring|text) (me|us) [now] (on|at)")
    # "Since 2010" tells how long, and of no change.
    is_dated = (
        own.has(_NOW)
        or (own.has("since") and not own.has("since [$months] #"))
        or said.follows(own.start, "^ (since|as of) * [*] [*] [,]")
    )
    is_opposed = said.after(value.end, "[,] [and] not") and not said.after(
        value.end, "[,] [and] not (sure|that|yet|a|very|much|far|too|really|$talk_verbs|for|at|in)"
    )
    is_called = said.after(
        value.end, "[on] instead|replaces|(is|[down] as) (my|the|our) (new|current|right)"
    )
    return (is_dated and not is_urgent) or bool(is_opposed or is_called) or own.has_event


def _tells_of_change(part: _Part) -> bool:
    """Whether a clause tells of a change, and of no other topic's."""
    if part.has_event:
        return True
    if not _has_change(part):
        return False
    if part.has_noun:
        is_named = part.has("(wrong|old|different) NOUN") and not part.has("$other_people")
        return is_named or _is_of_the_speaker(part)
    is_pointed = part.has(_POINTING) or (part.topic.is_typed and part.has("records|details"))
    is_bare = words("change_words", "interjections", "light_adverbs").issuperset(part.words)
    return (
        part.is_plain
        and (is_pointed or is_bare)
        and not any(part.has(f"${it}_nouns") for it in CONTACTS)
    )


def _overtakes(later: _Part, value: Phrase) -> bool:
    """Whether a later clause offers another value or ends this one. The change is then its own."""
    others = (
        it for it in later.topic.values(later.heard.said) if later.start <= it.start < later.end
    )
    return any(
        later.has(_NOT_OFFERED) if it.words == value.words else _is_offered(it, later)
        for it in others
    )


def _is_no_cue(part: _Part) -> bool:
    """Whether a later clause faults the value ("but that's out of date"), or dates what follows."""
    if part.opens_with("as (of|from)|(since|after) (the|my)"):
        return True
    is_faulted = part.opens_with("it|that|this|is") and not part.has("new|home")
    return is_faulted or part.has("(change|replace|update|remove|delete) (it|this)")

"""Cuts a sentence at its punctuation and conjunctions, to find the clause of a claim's value.

A rule's pattern shows which verb a value belongs to. A proposed claim has no pattern, so a part is
assumed to affect the value unless it is plainly a clause of its own. `surroundings` starts at the
value's part, joins to it the neighbours that make up its clause, and sorts the rest for `cues`.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import AUXILIARIES, is_finite, is_participle
from claimledger.extract.grammar.syntax.phrases import ADVERBS, PREPOSITIONS, is_open
from claimledger.extract.grammar.syntax.units import NAME, Unit, Units

# The `anaphor` of a unit that is the claim's subject by name.
SUBJECT = "<subject>"
PRONOUNS = frozenset(["i", "he", "she", "it", "we", "they", "you"])
# A clause may follow one of these with no "that": "I doubt she lives there".
FRAMING = words("reporting", "doubting", "denying", "discrediting", "conditions", "certainty")
FRAMING = (FRAMING - words("negators", "negative_pairs") - {"no"}) | {"that"}
_STOPS = frozenset(",;:–()[]|.!?…") | {"..."}
_SET_OFF = (",", "–", "(", ")", "[", "]")
_CONTRASTS = frozenset("but because although though whereas however".split())
_RELATIVES = (words("relatives") - {"that"}) | {"where"}
# These open a clause only if a subject comes next: "since I moved", but not "since 2019".
_LINKS = (words("subordinators", "joiners") - {"that", "and"}) | {"or"}
_AHEAD = words("modal_verbs", "intending") - {"can", "cannot"} | {"going"}
_QUALIFIERS = ADVERBS | words("negators")
_ARTICLES = ("a", "an")


@dataclass(eq=False)
class Part:
    """A run of units with no punctuation or conjunction to divide it.

    `stop` is the punctuation before it, and `opener` its conjunction. Either may be empty.
    """

    stop: str = ""
    opener: str = ""
    units: Units = field(default_factory=Units)

    @property
    def symbols(self) -> list[str]:
        return [unit.symbol for unit in self.units]

    @property
    def names_subject(self) -> bool:
        return any(unit.anaphor == SUBJECT for unit in self.units)

    @property
    def spelt(self) -> list[Unit]:
        """Its units, with its conjunction or else its punctuation put back in front."""
        joint = self.opener or self.stop
        return [Unit(joint, joint, 0, 0)] * bool(joint) + self.units

    @property
    def opens_with_verb(self) -> bool:
        lead = self.lead
        is_present = is_open(lead) and lead.symbol.endswith("s")
        return not lead.has_article and (is_finite(lead.symbol) or is_present)

    @property
    def lead(self) -> Unit:
        """Its first unit that is no adverb or date, or failing that its very first."""
        plain = (unit for unit in self.units if unit.symbol not in ADVERBS and not unit.when)
        return next(plain, self.units[0])

    @property
    def is_apart(self) -> bool:
        """Whether it starts a new remark, as opposed to adding to the last."""
        return self.stop == ";" or self.opener in _CONTRASTS | {"and"}

    @property
    def is_clause(self) -> bool:
        """Whether it has a subject and a verb of its own."""
        lead = self.lead
        is_noun = lead.symbol == NAME or lead.has_article or lead.symbol in words("determiners")
        is_noun |= self.symbols[0] == "there"
        is_complement = lead.symbol == "that" and not is_finite(self.units.symbol(1))
        return is_noun and not is_complement and has_verb(self.units)


class Surroundings(NamedTuple):
    """The clause that contains a given word, and the other parts of the sentence around it.

    `own` is the word's clause, joined from its parts, and `opener` the conjunction of the part that
    the word is in. The parts `above` come earlier and may report that clause, as "Tor claims" does.
    The rest come `before` or `after` it, and can only comment on it. `is_aside` means that the word
    is in a description of the subject: the parts `after` are then the main clause, and no comment.
    """

    own: Units
    opener: str
    above: list[Part]
    before: list[Part]
    after: list[Part]
    is_aside: bool


def has_verb(units: Sequence[Unit]) -> bool:
    """Whether the units seem to include the verb of a clause.

    A verb in the present tense has no ending to show it, but comes straight after a subject.
    """
    plain = [unit for unit in units if unit.symbol not in _QUALIFIERS]
    return any(is_finite(unit.symbol) for unit in plain) or any(
        (one.symbol == "please" and is_open(other))
        or (one.word in PRONOUNS and (is_open(other) or other.symbol == "like"))
        or (one.symbol == NAME and is_open(other) and other.symbol.endswith("s"))
        for one, other in pairwise(plain)
    )


def surroundings(units: Units, word: Unit, pronouns: Set[str]) -> Surroundings:
    """Find the clause of `word` in a sentence, and sort the other parts around it.

    `pronouns` has each `anaphor` that may stand for the claim's subject.
    """
    parts = _parts(units)
    at = next(index for index, part in enumerate(parts) if any(it is word for it in part.units))
    own, above = _description(parts, at, word), list[Part]()
    is_aside = bool(own)
    if not is_aside:
        own, above = _leading(parts[:at], parts[at])
        own += _trailing(own, parts[at + 1 :], word)
        own += [part for part in parts[at + 1 : at + 2] if _qualifies(part, own, pronouns)]
    joined = Units()
    for part in own:
        if joined and part.opener == "but":  # "may live not in York but in Leeds"
            joined = Units(unit for unit in joined if unit.symbol not in words("negators"))
        joined += part.spelt if joined else part.units
    before = [part for part in parts[:at] if part not in own and part not in above]
    after = [part for part in parts[at + 1 :] if part not in own]
    return Surroundings(joined, parts[at].opener, above, before, after, is_aside)


def _description(parts: list[Part], at: int, word: Unit) -> list[Part]:
    """The parts that form a description linking subject and value, or [] if there is none.

    The main clause then does not affect the claim, as in "Dana Royle, CEO of Kelpworks, denied it"
    and "Based in Tain, Kelpworks may grow".
    """
    if at == 0 and len(parts) > 1 and parts[1].lead.anaphor == SUBJECT and not parts[1].opener:
        units = parts[0].units
        if is_participle(units.symbol(0)) and units.symbol(1) in PREPOSITIONS:
            return parts[:1]
    for index in range(max(at - 1, 0), min(at + 1, len(parts) - 1)):
        first, second, third = [*parts[index : index + 3], Part()][:3]
        *said, name = [unit for unit in first.units if unit.symbol != '"'] or first.units
        is_pair = second.names_subject if name is word else name.anaphor == SUBJECT and index < at
        is_noun = second.lead.symbol not in PREPOSITIONS and not has_verb(second.units)
        is_noun &= len(second.units) > 1 and "or" not in second.symbols
        is_resumed = third.stop == "," and not third.opener and third.opens_with_verb
        is_subject = index == 0 and not (said or first.opener) and is_resumed
        is_quoted = len(said) == 1 and said[0].symbol in words("reporting") and index > 0
        is_beside = second.stop == "," and not second.opener
        if is_pair and is_noun and is_beside and (is_subject or is_quoted):
            return [first, second]
    return []


def _qualifies(part: Part, own: list[Part], pronouns: Set[str]) -> bool:
    """Whether a part has the subject deny or hedge the value: "which I never ordered"."""
    units = part.units
    reach = 1 if part.opener in ("which", "whom", "who") else 4 * _describes(part)  # "a plan I"
    is_about = any(
        units.at(i).anaphor in pronouns and units.symbol(i + 1) != "'s" for i in range(reach)
    )
    is_cued = not words("negators", "modal_verbs", "intending").isdisjoint(part.symbols[1:])
    return is_about and is_cued and part not in own


def _parts(units: Units) -> list[Part]:
    """Cut a sentence into parts. The end of a sentence within it counts as a semicolon."""
    parts = [Part()]
    for index, unit in enumerate(units):
        symbol, following = unit.symbol, units.at(index + 1)
        is_link = symbol in _LINKS and (following.word in PRONOUNS or not parts[-1].units)
        is_link |= symbol in _LINKS - {"or"} and has_verb(units[index + 1 : index + 3])
        is_opener = is_link or symbol in _CONTRASTS or symbol in _RELATIVES or symbol == "and"
        if symbol not in _STOPS and not is_opener:
            parts[-1].units.append(unit)
            continue
        if parts[-1].units:
            parts.append(Part())
        if is_opener:
            parts[-1].opener = symbol
        elif parts[-1].stop != ";":
            parts[-1].stop = ";" if symbol in ".!?" else symbol
    return [part for part in parts if part.units]


def _leading(earlier: list[Part], last: Part) -> tuple[list[Part], list[Part]]:
    """The parts of the clause that ends with `last`, and those before it that may report it."""
    own, rest = [last], list(earlier)
    while rest and (_interrupts(own) or not _stands_alone(own[0], rest[-1])):
        part = rest.pop()
        is_answer = part.symbols[-1] == "no" and len(part.units) < 3 and own[0].stop == ","
        if not is_answer and not _is_parenthesis(part, own[0]):
            own.insert(0, part)
    above, below = [], own[0]
    for part in reversed(rest):
        is_apart = below.opener in _CONTRASTS and below.is_clause
        if below.stop == ";" or is_apart or below.opener in _RELATIVES:
            break
        # "I think so and I live in Leeds" is two remarks.
        is_reported = "that" in part.symbols and not below.stop
        if below.opener and below.lead.anaphor in ("i", "we") and not is_reported:
            break
        if not (part.opener in _CONTRASTS | _RELATIVES and below.stop):
            above.append(part)
        below = part
    return own, above


def _interrupts(own: list[Part]) -> bool:
    """Whether `own[0]` is an interruption inside a clause, which must then start further back.

    An example is "her mother says" in "Ana might, her mother says, be in Leeds".
    """
    first, following = own[0], own[1:2]
    is_resumed = any(part.stop in _SET_OFF and not part.opener for part in following)
    return first.stop in _SET_OFF and is_resumed and not first.names_subject


def _stands_alone(part: Part, previous: Part) -> bool:
    """Whether a part starts a clause, so that the words of `previous` do not govern it."""
    if part.stop == ";":
        return True
    if part.opener in _RELATIVES:
        is_free = part.stop in _SET_OFF
        return is_free and (previous.units[-1].anaphor == SUBJECT or part.names_subject)
    if _completes(part, previous):
        return False
    if part.opener in _CONTRASTS:
        return part.opener != "but" or has_verb(part.units) or "not" not in previous.symbols
    if part.is_clause:
        # In "I will work while I live there", the living is in the future, like the working.
        is_joined = part.opener == "and" and words("sequence").isdisjoint(part.symbols)
        is_ahead = not _AHEAD.isdisjoint(previous.symbols) and not is_joined
        # "Ana, Tor, and I live there" is one clause, but "I like tea, cake, and I drive" is two.
        is_fresh = part.stop == "," and part.opener == "and" and part.lead.word in ("i", "we")
        is_fresh &= previous.symbols[-1] != NAME
        is_fresh |= has_verb(previous.units) or part.opener not in ("", "and", "or")
        return is_fresh and not is_ahead
    if part.opener != "and" or not has_verb(previous.units):
        return False
    verb = part.lead.symbol
    # In "may have left York and settled in Leeds", the auxiliaries are shared.
    is_shared = is_participle(verb) and not AUXILIARIES.isdisjoint(set(previous.symbols) - {"does"})
    is_shared |= verb in ("have", "be") and not words("modal_verbs").isdisjoint(previous.symbols)
    is_shared |= is_participle(verb) and not words("formerly").isdisjoint(previous.symbols)
    return is_finite(verb) and verb != "been" and not is_shared


def _completes(part: Part, previous: Part) -> bool:
    """Whether a part finishes a denial in `previous`, and so falls under it.

    It does in "it is not because I live there" and "I do not remember when I lived there".
    """
    *_, first, second, last = ["", "", *previous.symbols]
    is_asking = part.opener == "when" and second in words("negators") and first not in words("be")
    is_cut_short = last in words("negators") and part.opener not in ("and", "but")
    return not part.stop and (is_asking or is_cut_short)


def _is_parenthesis(part: Part, following: Part) -> bool:
    """Whether a part is an aside between a subject and its verb, which opens `following`.

    There is one in "Ana, who does not drive, lives in Leeds" and "Ana, a former nurse, lives
    there".
    """
    if following.stop not in _SET_OFF or part.names_subject:
        return False
    # "Formerly of Bath" is about the other name.
    is_other = any(it.symbol == NAME and not it.anaphor for it in part.units[1:])
    is_other &= not has_verb(part.units) and FRAMING.isdisjoint(part.symbols)
    is_description = is_other or (_describes(part) and part.symbols[-1] not in FRAMING)
    is_aside = part.opener in _RELATIVES | _CONTRASTS or is_description
    return part.stop in _SET_OFF and following.opens_with_verb and is_aside


def _describes(part: Part) -> bool:
    """Whether a part opens with an article and no conjunction, as "a former port" does."""
    first = part.units[0]
    return not part.opener and (first.symbol in _ARTICLES or first.has_article)


def _trailing(own: list[Part], later: list[Part], word: Unit) -> list[Part]:
    """The `later` parts that belong to the clause `own`: up to its verb, then any with no verb."""
    said = [unit for part in own for unit in part.units]
    at = next(index for index, unit in enumerate(said) if unit is word)
    start = max((index + 1 for index in range(at) if said[index].symbol in FRAMING), default=0)
    is_whole = has_verb(said[start:])
    has_subject = any(part.names_subject or part.lead.word in PRONOUNS for part in own)
    is_bracketed = [part.stop for part in own if part.stop in ("(", ")")][-1:] == ["("]
    found = []
    for index, part in enumerate(later):
        if part.stop == ")" and is_bracketed:  # "Ana Roe (of Leeds) is not a customer"
            break
        if part.stop == ";" or (part.opener in _CONTRASTS and part.stop != "("):
            break
        is_about = part.names_subject or (part.opener in _RELATIVES and part.lead.word in PRONOUNS)
        if part.opener in _RELATIVES and (has_subject or not is_about):
            if is_whole:
                break
            continue
        is_new = bool(part.opener) or part.is_clause
        is_new |= has_verb(part.units) and part.lead.symbol not in FRAMING
        is_new |= own[0].opener in _RELATIVES and part.opens_with_verb  # the main clause goes on
        if is_whole and is_new and (has_subject or not is_about):
            break
        # ", not Bath" denies something else, and ", a former port" describes it.
        is_other = part.symbols[0] == "not" and part.stop != ":" and _has_content(part)
        is_between = any(_is_parenthesis(part, each) for each in later[index + 1 : index + 2])
        is_between &= has_subject or not is_about
        if not (is_other or is_between or (_describes(part) and not has_verb(part.units))):
            found.append(part)
            is_whole, has_subject = is_whole or has_verb(part.units), has_subject or is_about
    return found


def _has_content(part: Part) -> bool:
    """Whether a part has more in it than "not really" or "not any more" has."""
    return not (ADVERBS | {"not", "any", "more", "yet"}).issuperset(part.symbols)

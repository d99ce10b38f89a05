"""Links a match to the words before it, and rejects it if they change its meaning."""

from collections.abc import Sequence

import msgspec

from claimledger.english.lexicon import words
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.patterns.matcher import Match
from claimledger.extract.grammar.references.referents import Referents
from claimledger.extract.grammar.syntax.chains import Link
from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.links import Linker
from claimledger.extract.grammar.syntax.phrases import is_open
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import NAME, Dropped, Unit, Units, Unlike
from claimledger.extract.kinds import PERSON
from claimledger.model.time import Time

TELLING = words("formerly", "not_yet")
_HARMLESS = words("plain_modifiers") | TELLING
_INTRODUCING = words("reporting", "doubting", "openers")


class Context(msgspec.Struct, frozen=True):
    """The sentence that a match is in, with its clauses and the source's referents.

    `earlier` has the bindings of the last few sentences, including those so far from this one.
    `written` is the source's time, if that is a day or finer.
    """

    sentence: Sentence
    clauses: Clauses
    referents: Referents
    earlier: Sequence[Binding]
    written: Time | None = None


class AnchoredMatch:
    """A match, its context, and its `link`: the subject and the auxiliaries found before it."""

    def __init__(self, match: Match, context: Context, link: Link) -> None:
        self.match, self.context, self.link = match, context, link
        self.shape, self.units = match.shape, context.clauses.units


def anchor(match: Match, context: Context) -> AnchoredMatch:
    """Find the subject and the qualifying words before a match.

    Raises `Unlike` if the nearby words fail `only_with` or `never_with`, or the pattern's words are
    used in another sense. Raises `Dropped` if the subject or the meaning is unclear.
    """
    shape, units = match.shape, context.clauses.units
    if shape.rule.only_with or shape.packed.never_with:
        nearby = _nearby(match, units)
        said = nearby.union(unit.word for unit in units[match.start : match.end])
        is_lacking = shape.rule.only_with and said.isdisjoint(shape.rule.only_with)
        if is_lacking or not nearby.isdisjoint(shape.packed.never_with):
            raise Unlike
    if shape.leading is None or shape.voice is None:
        return AnchoredMatch(match, context, _prefix(match, units))
    is_strict = shape.packed.cardinality == "one" and shape.packed.value_kinds == PERSON
    is_strict |= shape.packed.value_kinds == {"title"}
    kinds = shape.kinds_for(shape.leading)
    link = Linker(context.clauses, shape.voice, kinds, is_strict=is_strict).link(match.start)
    if link is None:
        raise Dropped("it is not clear whom this is said of")
    return AnchoredMatch(match, context, link)


def _nearby(match: Match, units: Units) -> set[str]:
    """The symbols of a match and of up to four words before it: "wholly owned" + "subsidiary"."""
    start = match.start
    while match.start - start < 4 and units.symbol(start - 1)[:1].isalpha():
        start -= 1
    return {unit.symbol for unit in units[start : match.end]}


def _prefix(match: Match, units: Units) -> Link:
    """Build the `Link` for a phrase pattern, from the modifiers just before the match.

    It has no subjects, and its chain keeps words such as "former" in "former Kelpworks CEO". Raises
    `Dropped` if a word before the match may change its meaning, as in "the deputy CEO of".
    """
    start, first = match.start, units[match.start]
    is_name = first.symbol == NAME
    lead = min(start, first.lead) if is_name else start
    while units.symbol(lead - 1) in _HARMLESS and not units[lead].has_article:
        lead -= 1
    before = units.at(lead - 1)
    if before.symbol == "of" and match.shape.is_noun and not (match.has_verb or is_name):
        raise Dropped("the name after it may be that of the noun before it")
    is_bare_title = match.shape.is_noun and not (match.has_verb or is_name or first.has_article)
    if is_bare_title and before.symbol == "," and _is_a_person(units.at(lead - 2)):
        raise Unlike  # "Ana Roe, CTO of Tarn, Lev Marsh, a partner" says nothing of Lev
    is_governed = before.symbol in ("of", "to", "for", NAME, "'s") or before.symbol[:1].isdigit()
    is_inside = is_governed if match.has_verb else before.symbol == "'s" and not is_name
    is_qualified = (
        first.symbol[0] != "<"
        and not _opens_with_a_trade(match)
        and not units[lead].has_article
        and (is_open(before) or before.symbol in (NAME, "of", "to"))
        and before.symbol not in _INTRODUCING
    )
    if is_inside or is_qualified or before.symbol in words("stand_ins"):
        raise Dropped("it is part of a longer phrase, which may mean something else")
    chain = [unit for unit in units[lead:start] if unit.symbol in TELLING]
    return Link((), chain, lead, is_main=match.has_verb)


def _is_a_person(unit: Unit) -> bool:
    return bool(unit.text) and unit.referent is not None and unit.referent.kinds == PERSON


def _opens_with_a_trade(match: Match) -> bool:
    """Whether a match opens with an industry or a ware, which is always taken whole."""
    slots = (each.slot for each in match.filled if each.start == match.start)
    return any(
        slot and match.shape.kinds_for(slot) <= {"trade", "ware", "calling"} for slot in slots
    )

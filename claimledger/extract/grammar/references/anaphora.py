"""Resolves pronouns and phrases like "the company", to None if two candidates fit equally."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_participle
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun, read_name, sex_of_noun
from claimledger.extract.grammar.references.register import sexes_fit
from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.phrases import CLOSED
from claimledger.extract.grammar.syntax.units import NAME, Referent, Unit, Units
from claimledger.extract.kinds import NAMED, ORG, PERSON, THING

_ANY_ORGANISATION = frozenset(
    "company firm business corporation organisation organization group entity institution".split()
)
# What a firm is in itself, unlike a "supplier" or a "lender", which it is to another.
_ITS_OWN_SORT = frozenset(
    """agency airline bank brewery chain fund insurer institute label manufacturer network
    publisher railroad railway retailer startup store studio""".split()
)
_KIN = {"m": words("male_kin", "kin"), "f": words("female_kin", "kin")}
_NOT_BEFORE_A_PERSON = frozenset(
    "in at to from of for near joined joining founded founding co-founding into".split()
)
_DEPENDANTS = frozenset(
    "leader founder subsidiary subsidiaries parent affiliate affiliates partner rival owner".split()
)
_SEXES = {"his": "m", "her": "f"}


class Said(NamedTuple):
    """A sentence, or the part of one that precedes a pronoun."""

    units: Sequence[Unit]
    subject: Unit | None


def partner(units: Units, index: int) -> Referent | None:
    """Resolve "his", "her" or "its" after a name and "and": Lev, in "son of Lev and his wife".

    None if the unit at `index` is not used in that way.
    """
    word = units[index].word
    named = units.at(index - 2).referent if units.symbol(index - 1) == "and" else None
    if named is None or word not in ("his", "her", "its"):
        return None
    seated = units.at(index - 4).referent if units.symbol(index - 3) == "of" else None
    if seated and seated.kinds == PERSON and word != "its":
        named = seated  # "Lev Marsh of Tain and his wife"
    ahead = [unit.symbol for unit in units[index + 2 : index + 4]]
    if "mother" in ahead and any(unit.symbol == "father" for unit in units[:index]):
        return None  # "his father was Lev and his mother Ana"
    is_kin = any(sex_of_noun(noun) or noun in _DEPENDANTS for noun in ahead)
    fits = named.may_be(THING if word == "its" else PERSON)
    return named if is_kin and fits and sexes_fit(named.sex, _SEXES.get(word, "")) else None


def owner(clauses: Clauses, index: int) -> Referent | None:
    """Resolve "his" or "her" outside the main clause to the subject of its own clause, or None.

    In "Ana stayed, and Ida sold her shares", "her" is Ida.
    """
    units, sex = clauses.units, _SEXES.get(clauses.units[index].word)
    clause = clauses.before(index) if sex and units.symbol(index + 1) == "'s" else None
    if sex is None or clause is None or clause is clauses.main or len(clause.names) != 1:
        return None
    named = units[clause.names[0]].referent
    return named if named and named.kinds == PERSON and sexes_fit(named.sex, sex) else None


def bearer(clauses: Clauses, index: int, pronoun: Unit) -> Referent | None:
    """Resolve the `pronoun` of "until her death in 2007", a date at `index`, or return None.

    It is the subject of the open clause, unless another who would fit is named since.
    """
    units, sex = clauses.units, _SEXES[pronoun.word]
    clause = clauses.before(index)
    if clause is None or len(clause.names) != 1:
        return None
    own = units[clause.names[0]].referent
    others = (unit.referent for unit in units[clause.verb : index] if unit.referent is not own)
    has_rival = any(it and it.kinds == PERSON and sexes_fit(it.sex, sex) for it in others)
    has_rival |= any(unit.symbol in _KIN[sex] | {"who"} for unit in units[clause.verb : index])
    if own is None or has_rival or not (own.may_be(PERSON) and sexes_fit(own.sex, sex)):
        return None
    own.narrow(PERSON)
    return own


def object_of(said: Said, history: list[Said], topic: Referent | None) -> Referent | None:
    """Resolve "it" as the object of a verb, or return None if that is unclear.

    It is never the subject: in "Norvane bought Kelpworks and sold it", Norvane would be "itself".
    """
    own = said.subject.referent if said.subject else None
    named = [unit.referent for unit in said.units if unit.text and unit.referent is not own]
    if things := {each for each in named if each and each.may_be(ORG)}:
        return things.pop() if len(things) == 1 else None
    return thing("it", [*history, Said((), None)], topic, [own] if own else [])


def person(
    sex: str, history: list[Said], topic: Referent | None, speaker: Referent | None
) -> Referent | None:
    """Resolve "he" or "she" from the sentences in `history`, or else the topic. None if unclear."""

    def fits(referent: Referent | None) -> bool:
        if referent is None or referent is speaker:
            return False
        return referent.may_be(PERSON) and sexes_fit(referent.sex, sex)

    for units, subject in reversed(history):
        lead = subject.referent if subject and fits(subject.referent) else None
        if lead and lead.kinds != PERSON and lead is not topic and fits(topic):
            lead = None  # a name that could be anything does not outweigh the title's subject
        if subject and lead and (lead is topic or subject.anaphor):
            return lead
        if subject and subject.anaphor in ("he", "she") and subject.referent is None:
            return None
        people = {
            unit.referent
            for index, unit in enumerate(units)
            if unit.referent and fits(unit.referent) and _may_be_someone(units, index)
        }
        # "Her sister", with no name, is one more whom the pronoun may mean.
        has_kin = any(
            unit.symbol in _KIN[sex] and not any(each.text for each in units[index + 1 : index + 3])
            for index, unit in enumerate(units)
        )
        others = people - {lead}
        if lead and units is history[-1].units and not has_kin:
            return lead  # within a sentence, its subject
        if not lead and fits(topic) and not has_kin:
            return topic
        if has_kin or len(others) > (0 if lead else 1):
            return None
        if lead or others:
            return lead or others.pop()
    return topic if fits(topic) else None


def thing(
    noun: str, history: list[Said], topic: Referent | None, other_than: Sequence[Referent] = ()
) -> Referent | None:
    """Resolve "it", or the `noun` of a phrase like "the club", from `history` or the topic.

    It is never one of `other_than`, and is None if unclear.
    """
    kinds = ORG if noun in _ANY_ORGANISATION else kinds_of_noun(noun) or THING
    kinds = kinds - {"school", "party", "assembly"} if noun == "firm" else kinds

    def fits(referent: Referent | None) -> bool:
        if referent is None or referent.kinds == PERSON or referent in other_than:
            return False
        if noun == "it" or noun in referent.nouns or noun in referent.name.lower().split():
            return True
        is_open = noun in _ANY_ORGANISATION or (referent is topic and kinds <= ORG)
        return is_open and referent.may_be(kinds)

    for units, subject in reversed(history):
        if subject and fits(subject.referent):
            return subject.referent
        if noun == "it":
            # "It" looks back only as far as the last subject. If that does not fit, it is
            # unresolved.
            is_own = units is history[-1].units
            if not is_own and any(unit.referent is topic for unit in units[:3]):
                break
            if subject or not is_own:
                return None
            continue
        referents = (unit.referent for unit in units)
        named = {each for each in referents if each and each.kinds <= THING and fits(each)}
        if noun in _ANY_ORGANISATION - {"institution"}:  # not where someone once studied
            named = {each for each in named if each.kinds != NAMED["school"]}
        if named and not fits(topic):
            return named.pop() if len(named) == 1 else None
    return topic if fits(topic) else None


def may_stand_in(noun: str, organisation: Referent, history: list[Said]) -> bool:
    """Whether "it", or "the" and this noun, may mean an organisation that has not just been named.

    "It", and a noun such as "bank" that it was never called, may only where the source opens.
    """
    *earlier, own = history
    is_opening = not (earlier or own.subject or any(unit.text for unit in own.units))
    if noun == "it" or (is_opening and noun in _ITS_OWN_SORT):
        return is_opening
    kinds = kinds_of_noun(noun) or THING
    is_called_so = noun in organisation.nouns or noun in organisation.name.lower().split()
    return noun in _ANY_ORGANISATION or (is_called_so and kinds <= ORG)


def organisation_before(said: Said) -> Referent | None:
    """Resolve "its" where the subject is a person, to the one organisation named before it.

    In "Ida notified Tarn Ltd of her resignation from its board", that is Tarn Ltd.
    """
    subject = said.subject.referent if said.subject else None
    if subject is None or subject.kinds != PERSON:
        return None
    named = {it for unit in said.units if (it := unit.referent) and not it.may_be(PERSON)}
    named |= {
        unit.referent
        for verb, unit in pairwise(said.units)
        if verb.symbol in ("founded", "co-founded") and unit.referent
    }
    return named.pop() if len(named) == 1 and next(iter(named)).may_be(ORG) else None


def is_only_person(subject: Unit, units: Units) -> bool:
    """Whether a sentence mentions no one but its subject who could be a "he" or a "she"."""
    for index, unit in enumerate(units):
        if unit is subject:
            continue
        kinds = read_name(unit.text)[0] if unit.symbol == NAME and unit.text else THING
        is_placed = units.symbol(index - 1) in _NOT_BEFORE_A_PERSON
        if kinds == PERSON or (kinds >= PERSON and not is_placed):
            return False
        if kinds_of_noun(unit.symbol) == PERSON:
            return False
    return True


def _may_be_someone(units: Sequence[Unit], index: int) -> bool:
    referent = units[index].referent
    if referent and referent.kinds == PERSON:
        return True
    before = units[index - 1].symbol if index else ""
    following = units[index + 1].symbol if index + 1 < len(units) else ""
    is_qualifier = (
        following[:1].isalpha() and following not in CLOSED and not is_participle(following)
    )
    return before not in _NOT_BEFORE_A_PERSON and (index == 0 or not is_qualifier)

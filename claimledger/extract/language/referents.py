"""Whom each name and pronoun refers to, within one source. When that is unclear, no one."""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from claimledger.algebra.sources import Source
from claimledger.extract.kinds import ANY, ORG, PERSON, PLACE, THING, Kinds
from claimledger.extract.language.clauses import Clauses
from claimledger.extract.language.naming import kinds_of_noun, sex_of_noun
from claimledger.extract.language.phrases import CLOSED
from claimledger.extract.language.register import Register, sexes_fit
from claimledger.extract.language.units import ADDRESS, NAME, Referent, Unit, Units
from claimledger.extract.language.verbs import is_participle
from claimledger.extract.lexicon import words

# How many sentences back a pronoun can reach, unless it means what the title names.
_REACH = 3
_ANY_ORGANISATION = frozenset(
    "company firm business corporation organisation organization group entity institution".split()
)
_KIN = {"m": words("male_kin", "kin"), "f": words("female_kin", "kin")}
_NOT_BEFORE_A_PERSON = frozenset("in at to from of for near joined into".split())


class _Said(NamedTuple):
    """A sentence, or the part of one that precedes a pronoun."""

    units: Sequence[Unit]
    subject: Unit | None


def title_name(title: str | None) -> str | None:
    """What a title names, without its "(band)"."""
    name = " ".join(re.sub(r"\s*\([^()]*\)\s*$", "", title or "").split())
    return name if name and len(name) < 100 else None


class Referents:
    def __init__(self, source: Source, listed: Mapping[str, Kinds]) -> None:
        self._register = Register(listed)
        self._source_speaker = self._register.person(source.speaker) if source.speaker else None
        self._speaker = self._source_speaker
        self._title = set((title_name(source.title) or "").lower().split())
        self._terms: dict[str, Referent] = {}
        self._recent: deque[_Said] = deque(maxlen=_REACH)
        self._sentences = 0
        self.topic: Referent | None = None

    def resolve(self, clauses: Clauses, opens_block: bool) -> None:
        """Set the referent of each name in the next sentence."""
        if opens_block:
            self._speaker = self._source_speaker
        units, position = clauses.units, clauses.subject
        subject = None if position is None else units[position]
        for index, unit in enumerate(units):
            if unit.symbol == NAME and unit.text:
                self._name(units, index)
            elif unit.symbol == ADDRESS and unit.anaphor:
                unit.referent = self._register.find(unit.anaphor, PLACE, self.topic)
            elif unit.symbol == ":" and index:
                self._hand_over(units[:index])
            elif unit.anaphor:
                is_after = position is not None and position < index
                said = _Said(units[:index], subject if is_after else None)
                unit.referent = self._partner(units, index) or self._by_anaphor(unit, said)
                if unit.word == "its" and subject and not is_after and subject.text:
                    self._name(units, position or 0)  # "After its founding, Norvane ..."
                    is_other = unit.referent not in (None, subject.referent)
                    unit.referent = (
                        None
                        if is_other or not subject.referent or subject.referent.kinds == PERSON
                        else subject.referent
                    )
                if unit.word == "it" and said.subject and not _opens_clause(clauses, index):
                    unit.referent = self._object(said)
            if unit is subject and unit.referent and clauses.main:
                self._learn_subject(unit, _defining_nouns(units, clauses.main.verb))
            if unit.aside:
                self._aside(unit)
        if len(units) > 1 or not self._recent:
            self._recent.append(_Said(units, subject))
        if len(units) <= 2 and units[0].referent and not self._sentences:
            self._learn_subject(units[0], [])  # a heading
        self._sentences += 1

    def define(self, term: str, referent: Referent) -> None:
        self._terms[term] = referent

    def organisation(self, other_than: Sequence[Referent]) -> Referent | None:
        """The one under discussion as of the last sentence resolved, if there is one."""
        return self._thing("company", list(self._recent), other_than)

    def _hand_over(self, label: list[Unit]) -> None:
        """After "[10:02] Tom:" the speaker is Tom. After "Customer said:" it is not known."""
        spoken = [unit for unit in label if unit.symbol == NAME or unit.symbol[:1].isalpha()]
        if len(spoken) == 1 and spoken[0].text:
            self._speaker = spoken[0].referent
        elif not any(unit.anaphor == "i" or unit.word in words("asides") for unit in spoken):
            self._speaker = None

    def _name(self, units: Units, index: int) -> None:
        unit = units[index]
        noun = next(
            (
                u.symbol
                for u in reversed(units[unit.lead : index])
                if u.symbol not in CLOSED and u.symbol != ","
            ),
            "",
        )
        kinds = kinds_of_noun(noun) or ANY
        if unit.within or (unit.has_article and kinds == ANY):
            kinds = THING
        elif (
            kinds == ANY
            and unit.text
            and (
                units.symbol(index + 1) == "who"
                or (units.symbol(index + 1), units.symbol(index + 2)) == (",", "who")
            )
        ):
            kinds = ANY if units.symbol(unit.lead - 1) in ("of", "in", "at", "for") else PERSON
        elif kinds == ANY and index > 1 and units.symbol(index - 1) in ("and", ","):
            # "The poets Ana Roe and Lev Marsh".
            first = index - 2 - (units.symbol(index - 2) == ",")
            listed = units.at(first)
            is_plural = (
                listed.symbol == NAME
                and listed.lead < first
                and units.symbol(first - 1).endswith("s")
            )
            kinds = (kinds_of_noun(units.symbol(first - 1)) or ANY) if is_plural else ANY
        if index and self._is_alias(units, index):
            return
        unit.referent = referent = self._terms.get(unit.word) or self._register.find(
            unit.text or "", kinds, self.topic
        )
        if referent and noun:
            referent.nouns.add(noun)
            referent.sex = referent.sex or sex_of_noun(noun)
            if noun in words("parties"):
                self._terms[noun] = referent

    def _is_alias(self, units: Units, index: int) -> bool:
        """In "Ana Roe, also known as Nan", the second name is the first one's from here on."""
        before = [unit.symbol for unit in units[max(0, index - 2) : index]]
        if before[-1] != "née" and before not in (["known", "as"], ["trading", "as"]):
            return False
        named = [unit for unit in units[:index] if unit.symbol == NAME]
        is_plain = (
            len(named) == 1
            and named[0].referent
            and not any(u.symbol in words("be") for u in units[:index])
        )
        if is_plain and named[0].referent:
            units[index].referent = self._terms[units[index].word] = named[0].referent
        return bool(is_plain)

    def _aside(self, host: Unit) -> None:
        """Learn from `X (the "Company")` and `X (XYZ)`, and resolve the other names there."""
        aside = Units(host.aside or ())
        for index, unit in enumerate(aside):
            term = unit.anaphor or unit.word
            is_quoted = aside.symbol(index - 1) == '"' and aside.symbol(index + 1) in ('"', ",")
            is_short = len(aside) == 1 and (unit.text or "").isupper()
            is_party = len(aside) == 1 and unit.anaphor not in (None, "i", "he", "she", "it")
            if host.referent and (is_quoted or is_party or (is_short and term[0] in host.word)):
                if term == "you":  # "we", which in quotation marks would be someone else
                    term = "we"
                self._terms[term] = unit.referent = host.referent
                host.referent.narrow(kinds_of_noun(term) or ANY)
            elif unit.symbol == NAME and unit.text:
                unit.referent = self._register.find(unit.text, ANY, self.topic, is_passing=True)
        if host.referent and any(map(_tells_of_a_life, aside)):
            host.referent.narrow(PERSON)

    def _learn_subject(self, subject: Unit, nouns: list[str]) -> None:
        referent = subject.referent
        if referent is None:
            return
        heads = [noun for noun in nouns if kinds_of_noun(noun)]
        if heads:
            referent.nouns.update(heads)
            kinds = kinds_of_noun(heads[-1]) or ANY
            # What a source says that a thing is outweighs what its name suggests.
            is_surprise = not referent.may_be(kinds) and self._sentences < 2
            referent.kinds = kinds if is_surprise else referent.kinds & kinds or referent.kinds
        is_titled = not self._title.isdisjoint(referent.name.lower().split())
        if self._sentences < 2 and is_titled and (self.topic is None or nouns):
            self.topic = referent
            self._register.favour(referent)

    def _by_anaphor(self, unit: Unit, said: _Said) -> Referent | None:
        anaphor = unit.anaphor or ""
        if anaphor == "i":
            return self._speaker
        if anaphor in self._terms or anaphor in ("we", "you", "couple", *words("parties")):
            return self._terms.get(anaphor)
        history = [*self._recent, said]
        if anaphor == "they":
            team = self._thing("it", history)
            return team if team and team.is_known_as(frozenset(["team"])) else None
        if anaphor not in ("he", "she"):
            return self._thing(anaphor, history)
        sex = "m" if anaphor == "he" else "f"
        person = self._person(sex, history)
        if person:
            person.kinds, person.sex = PERSON, sex
        return person

    def _partner(self, units: Units, index: int) -> Referent | None:
        """In "the son of Lev Marsh and his wife", Lev."""
        named = units.at(index - 2).referent if units.symbol(index - 1) == "and" else None
        is_possessive = units[index].word in ("his", "her", "its")
        kinds = THING if units[index].word == "its" else PERSON
        is_kin = any(
            sex_of_noun(unit.symbol)
            or unit.symbol in ("leader", "founder", "subsidiary", "subsidiaries")
            for unit in units[index + 2 : index + 4]
        )
        sex = {"his": "m", "her": "f"}.get(units[index].word, "")
        return (
            named
            if named
            and is_possessive
            and is_kin
            and named.may_be(kinds)
            and sexes_fit(named.sex, sex)
            else None
        )

    def _object(self, said: _Said) -> Referent | None:
        """In "Norvane bought Kelpworks and sold it", not Norvane, which would be "itself"."""
        own = said.subject.referent if said.subject else None
        named = [unit.referent for unit in said.units if unit.text and unit.referent is not own]
        things = {each for each in named if each and each.may_be(ORG)}
        if things:
            return things.pop() if len(things) == 1 else None
        return self._thing("it", [*self._recent, _Said((), None)], [own] if own else [])

    def _person(self, sex: str, history: list[_Said]) -> Referent | None:
        def fits(referent: Referent | None) -> bool:
            if referent is None or referent is self._speaker:
                return False
            return referent.may_be(PERSON) and sexes_fit(referent.sex, sex)

        for units, subject in reversed(history):
            lead = subject.referent if subject and fits(subject.referent) else None
            if subject and lead and (lead is self.topic or subject.anaphor):
                return lead
            if subject and subject.anaphor in ("he", "she") and subject.referent is None:
                return None
            people = {
                u.referent
                for i, u in enumerate(units)
                if fits(u.referent) and _may_be_someone(units, i)
            }
            has_kin = any(
                unit.symbol in _KIN[sex] and not any(u.text for u in units[i + 1 : i + 3])
                for i, unit in enumerate(units)
            )
            others = people - {lead}
            if lead and units is history[-1].units and not has_kin:
                return lead  # within a sentence, its subject
            if not lead and self.topic in people and not has_kin:
                return self.topic
            if has_kin or len(others) > (0 if lead else 1):
                return None
            if lead or others:
                # Someone named in passing may not have taken over from the title's subject.
                return lead or (None if fits(self.topic) else others.pop())
        return self.topic if fits(self.topic) else None

    def _thing(
        self, noun: str, history: list[_Said], other_than: Sequence[Referent] = ()
    ) -> Referent | None:
        kinds = ORG if noun in _ANY_ORGANISATION else kinds_of_noun(noun) or THING

        def fits(referent: Referent | None) -> bool:
            if referent is None or referent.kinds == PERSON or referent in other_than:
                return False
            if noun == "it" or noun in referent.nouns or noun in referent.name.lower().split():
                return True
            is_open = noun in _ANY_ORGANISATION or (referent is self.topic and kinds <= ORG)
            return is_open and referent.may_be(kinds)

        for units, subject in reversed(history):
            if subject and fits(subject.referent):
                return subject.referent
            if noun == "it":
                # It reaches back only to the last subject, and one that is not a name ends that.
                is_own = units is history[-1].units
                if not is_own and any(unit.referent is self.topic for unit in units[:3]):
                    return self.topic if fits(self.topic) else None
                if subject or not is_own:
                    return None
                continue
            named = {
                u.referent
                for u in units
                if u.referent and u.referent.kinds <= THING and fits(u.referent)
            }
            if named and not fits(self.topic):
                return named.pop() if len(named) == 1 else None
        return self.topic if fits(self.topic) else None


def _tells_of_a_life(unit: Unit) -> bool:
    if unit.when and unit.when.time and unit.when.until:
        years = int(unit.when.until.text[:4]) - int(unit.when.time.text[:4])
        return 40 < years < 105 or (15 < years < 105 and unit.when.until.precision == "day")
    return unit.word in ("born", "née", "died", "dob")


def _opens_clause(clauses: Clauses, index: int) -> bool:
    return any(index in clause.names for clause in clauses.all)


def _may_be_someone(units: Sequence[Unit], index: int) -> bool:
    referent = units[index].referent
    if referent is None or referent.kinds == PERSON:
        return referent is not None
    before = units[index - 1].symbol if index else ""
    following = units[index + 1].symbol if index + 1 < len(units) else ""
    is_qualifier = (
        following[:1].isalpha() and following not in CLOSED and not is_participle(following)
    )
    return before not in _NOT_BEFORE_A_PERSON and (index == 0 or not is_qualifier)


def _defining_nouns(units: Units, verb: int) -> list[str]:
    """For "X is a Dutch shipping company in ...", the words "shipping company"."""
    first = units.at(verb + 1)
    if units.symbol(verb) not in words("be") or not (
        first.symbol in ("a", "an") or first.has_article
    ):
        return []
    nouns: list[str] = []
    for unit in units[verb + 1 + (not first.has_article) : verb + 10]:
        is_over = bool(nouns) and kinds_of_noun(nouns[-1]) is not None
        if (unit.symbol in CLOSED and (unit.symbol != "and" or is_over)) or (
            is_over and (unit.symbol == "," or is_participle(unit.symbol))
        ):
            break
        nouns.append(unit.symbol)
    return nouns

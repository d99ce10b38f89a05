"""Resolves each name and pronoun in one source to a `Referent`, or to None if that is unclear."""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import takewhile

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_participle
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun, read_name, sex_of_noun
from claimledger.extract.grammar.references.anaphora import (
    Said,
    object_of,
    owner,
    partner,
    person,
    thing,
)
from claimledger.extract.grammar.references.register import Register
from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.phrases import ADVERBS, CLOSED, is_open
from claimledger.extract.grammar.syntax.units import ADDRESS, NAME, Referent, Unit, Units
from claimledger.extract.kinds import ANY, NAMED, PERSON, PLACE, THING, Kinds
from claimledger.model.sources import Source

# How many sentences back a pronoun can reach, unless it means what the title names.
_REACH = 3
_ADJECTIVES = words("roles", "ranks", "offices")
# Words that refer to someone only after the source defines them, as in `X (the "Customer")`.
_DEFINED_ONLY = words("parties") | {"we", "you", "couple"}


def title_name(title: str | None) -> str | None:
    """A source's title without any final brackets: "Queen" for "Queen (band)".

    None if that is empty, or too long to be a name.
    """
    name = " ".join(re.sub(r"\s*\([^()]*\)\s*$", "", title or "").split())
    return name if name and len(name) < 100 else None


class Referents:
    """Resolves the names and pronouns of one source, sentence by sentence.

    `topic` is whom or what the source is about, once that is known.
    """

    def __init__(self, source: Source, listed: Mapping[str, Kinds]) -> None:
        self._register = Register(listed)
        self._source_speaker = self._register.person(source.speaker) if source.speaker else None
        self._speaker = self._source_speaker
        title = title_name(source.title) or ""
        self._title = set(title.lower().split())
        is_someone = len(self._title) in (2, 3) and title.istitle()
        self._named_in_title = title if is_someone and read_name(title)[0] == PERSON else None
        self._terms: dict[str, Referent] = {}
        self._recent: deque[Said] = deque(maxlen=_REACH)
        self._sentences = 0
        self.topic: Referent | None = None

    def resolve(self, clauses: Clauses, opens_block: bool) -> None:
        """Set `referent` on each name and pronoun of the next sentence, and update the topic.

        With `opens_block`, the speaker goes back to being the source's own.
        """
        if opens_block:
            self._speaker = self._source_speaker
        units, subject_at = clauses.units, clauses.subject
        subject = None if subject_at is None else units[subject_at]
        for index, unit in enumerate(units):
            if unit.symbol == NAME and unit.text:
                self._name(units, index)
            elif unit.symbol == ADDRESS and unit.anaphor:
                unit.referent = self._register.find(unit.anaphor, PLACE, self.topic)
            elif unit.symbol == ":" and index:
                self._hand_over(units[:index])
            elif unit.anaphor:
                unit.referent = self._anaphor(clauses, index)
            if unit is subject and unit.referent and clauses.main:
                self._learn_subject(unit, _defining_nouns(units, clauses.main.verb))
            if unit.aside:
                self._aside(unit)
        if len(units) > 1 or not self._recent:
            self._recent.append(Said(units, subject))
        if units[0].referent and not self._sentences and (len(units) <= 2 or self.topic is None):
            self._learn_subject(units[0], [])  # a heading, or an opening too tangled to parse
        self._sentences += 1

    def define(self, term: str, referent: Referent) -> None:
        """Make a term such as "customer" mean this referent from here on."""
        self._terms[term] = referent

    def organisation(self, other_than: Sequence[Referent]) -> Referent | None:
        """The organisation under discussion as of the last sentence resolved, if there is one."""
        return thing("company", list(self._recent), self.topic, other_than)

    def _hand_over(self, label: list[Unit]) -> None:
        """Change the speaker after a label: to Tom for "[10:02] Tom:".

        After "Customer said:" the speaker is not known.
        """
        spoken = [unit for unit in label if unit.symbol == NAME or unit.symbol[:1].isalpha()]
        if len(spoken) == 1 and spoken[0].text:
            self._speaker = spoken[0].referent
        elif not any(unit.anaphor == "i" or unit.word in words("asides") for unit in spoken):
            self._speaker = None

    def _name(self, units: Units, index: int) -> None:
        if index and self._is_alias(units, index):
            return
        unit = units[index]
        described = (each.symbol for each in reversed(units[unit.lead : index]))
        noun = next((word for word in described if word not in CLOSED and word != ","), "")
        unit.referent = referent = self._terms.get(unit.word) or self._register.find(
            unit.text or "", _kinds_in_context(units, index, noun), self.topic
        )
        if referent and noun:
            referent.nouns.add(noun)
            referent.sex = referent.sex or sex_of_noun(noun)
            if noun in words("parties"):
                self._terms[noun] = referent

    def _is_alias(self, units: Units, index: int) -> bool:
        """Whether the name at `index` is an alias, as in "Ana Roe, also known as Nan".

        If so, it is also recorded as meaning the first name's referent from here on.
        """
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
        """Resolve the names in the brackets after `host`, and record any alias that they define.

        `X (the "Company")` and `X (XYZ)` define aliases. A word like "born", or the dates of a
        life, mark `host` as a person.
        """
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
            is_born = any(unit.word == "born" for unit in aside)
            host.referent.kinds = PERSON if is_born else host.referent.kinds
            host.referent.narrow(PERSON)

    def _learn_subject(self, subject: Unit, nouns: list[str]) -> None:
        """Set a subject's kind from the `nouns` that define it, as in "X is a shipping company".

        In the first two sentences, a subject that shares a word with the title can become the
        topic.
        """
        referent = subject.referent
        if referent is None:
            return
        # "Official" is a person in "a tax official", but not in "the official publishing arm".
        last = next((noun for noun in reversed(nouns) if _may_be_noun(noun)), "")
        heads = [it for it in nouns if kinds_of_noun(it) and (it == last or it not in _ADJECTIVES)]
        if heads:
            referent.nouns.update(heads)
            kinds = kinds_of_noun(heads[-1]) or ANY
            # What a source says that a thing is outweighs what its name suggests.
            is_surprise = not referent.may_be(kinds) and self._sentences < 2
            referent.kinds = kinds if is_surprise else referent.kinds & kinds or referent.kinds
        is_vague = self.topic is not None and not self.topic.nouns  # only a heading has named it
        is_titled = not self._title.isdisjoint(referent.name.lower().split())
        if self._sentences < 2 and is_titled and (self.topic is None or (nouns and is_vague)):
            self.topic = referent
            self._register.favour(referent)

    def _anaphor(self, clauses: Clauses, index: int) -> Referent | None:
        units, subject_at, unit = clauses.units, clauses.subject, clauses.units[index]
        subject = None if subject_at is None else units[subject_at]
        is_after = subject_at is not None and subject_at < index
        said = Said(units[:index], subject if is_after else None)
        if unit.word == "it" and is_after and not _opens_clause(clauses, index):
            return object_of(said, list(self._recent), self.topic)
        meant = partner(units, index) or owner(clauses, index) or self._looked_back(unit, said)
        if unit.word == "its" and subject and subject.text and not is_after:
            self._name(units, subject_at or 0)  # "After its founding, Norvane ..."
            named = subject.referent
            return named if meant in (None, named) and named and named.kinds != PERSON else None
        return meant

    def _looked_back(self, unit: Unit, said: Said) -> Referent | None:
        anaphor, history = unit.anaphor or "", [*self._recent, said]
        if anaphor == "i":
            return self._speaker
        if anaphor in self._terms or anaphor in _DEFINED_ONLY:
            return self._terms.get(anaphor)
        if anaphor == "they":
            team = thing("it", history, self.topic)
            return team if team and team.is_known_as(NAMED["team"]) else None
        if anaphor not in ("he", "she"):
            return thing(anaphor, history, self.topic)
        sex = "m" if anaphor == "he" else "f"
        is_first = not self._recent and not any(each.text for each in said.units)
        if is_first and self._named_in_title:
            self.topic = self.topic or self._register.person(self._named_in_title)
        meant = person(sex, history, self.topic, self._speaker)
        if meant:
            meant.kinds, meant.sex = PERSON, sex
        return meant


def _may_be_noun(word: str) -> bool:
    return word.isalpha() and word not in ("best", "well", "most") and word not in ADVERBS


def _kinds_in_context(units: Units, index: int, noun: str) -> Kinds:
    unit, kinds = units[index], kinds_of_noun(noun)
    # In "the Marsh years", the article is not the name's.
    has_article = unit.has_article and not (is_open(units.at(index + 1)) and " " not in unit.word)
    if unit.within or (has_article and kinds is None):
        return THING
    if kinds:
        return kinds
    if units.symbol(index - 1) == "in" and units.symbol(index + 1) != "'s":
        return THING if " " not in unit.word else ANY  # "in Clayton" is no one called Clayton
    if units.symbol(index + 1 + (units.symbol(index + 1) == ",")) == "who":
        return ANY if units.symbol(unit.lead - 1) in ("of", "in", "at", "for") else PERSON
    if index > 1 and units[index - 1].symbol in ("and", ","):  # "the poets Ana Roe and Lev Marsh"
        first = index - 2 - (units.symbol(index - 2) == ",")
        plural = units.symbol(first - 1)
        if units.symbol(first) == NAME and units[first].lead < first and plural.endswith("s"):
            return kinds_of_noun(plural) or ANY
    return ANY


def _tells_of_a_life(unit: Unit) -> bool:
    if unit.when and unit.when.time and unit.when.until:
        years = int(unit.when.until.text[:4]) - int(unit.when.time.text[:4])
        return 40 < years < 105 or (15 < years < 105 and unit.when.until.precision == "day")
    return unit.word in ("born", "née", "died", "dob")


def _opens_clause(clauses: Clauses, index: int) -> bool:
    return any(index in clause.names for clause in clauses.all)


def _defining_nouns(units: Units, verb: int) -> list[str]:
    """The words that define a subject: "shipping company" in "X is a Dutch shipping company"."""
    first = units.at(verb + 1)
    if units.symbol(verb) not in words("be") or not (
        first.symbol in ("a", "an") or first.has_article
    ):
        return []
    nouns: list[str] = []
    for index in range(verb + 1 + (not first.has_article), min(verb + 10, len(units))):
        unit = units[index]
        is_over = bool(nouns) and kinds_of_noun(nouns[-1]) is not None
        # In "a film and television actor", the film is not what is meant.
        ahead = (kinds_of_noun(each.symbol) for each in units[index + 1 : index + 5])
        if is_over and unit.symbol in ("and", ",") and kinds_of_noun(nouns[-1]) != PERSON:
            is_over = PERSON not in takewhile(lambda kinds: kinds != PLACE, ahead) or any(
                each.symbol in CLOSED - {"and"} for each in units[index + 1 : index + 3]
            )
        if (unit.symbol in CLOSED and (unit.symbol != "and" or is_over)) or (
            is_over and (unit.symbol == "," or is_participle(unit.symbol))
        ):
            break
        nouns.append(unit.symbol)
    return nouns

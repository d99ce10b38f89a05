"""Resolves each name and pronoun in one source to a `Referent`, or to None if that is unclear."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_gerund, is_participle
from claimledger.extract.grammar.names.legal_forms import ends_in_form
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun, read_name, sex_of_noun
from claimledger.extract.grammar.references.anaphora import (
    Said,
    bearer,
    is_only_person,
    may_stand_in,
    object_of,
    organisation_before,
    owner,
    partner,
    person,
    thing,
)
from claimledger.extract.grammar.references.boards import BOARD
from claimledger.extract.grammar.references.register import Register
from claimledger.extract.grammar.references.terms import defined_in, described
from claimledger.extract.grammar.references.titles import organisation_in, telling_words, title_name
from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.phrases import ADVERBS, CLOSED, is_open, is_plural
from claimledger.extract.grammar.syntax.units import ADDRESS, NAME, Referent, Unit, Units
from claimledger.extract.kinds import ANY, FIRM, NAMED, ORG, PERSON, PLACE, THING, Kinds
from claimledger.extract.regexes import regex
from claimledger.model.sources import Source

# How many sentences back a pronoun can reach, unless it means what the title names.
_REACH = 3
# So many units before a name, a noun of kinship may make it a relative's.
_KIN_REACH = 12
_KIN = words("male_kin", "female_kin").union(
    "born married child children cousin parents sons daughters brothers sisters".split()
)
_REGIONS = words("regions")
_FOREMOST = ("leader", "pioneer", "innovator", "specialist", "expert")
_PERSON_NEXT = regex(r"\s{1,3}(?:He|She|His|Her) ")
_BEFORE_A_TOWN = ("in", "near", "outside", "call", "calls")
_LOCATING = frozenset("based headquartered located situated born raised lives resides".split())
# After a noun, these start a phrase of their own: "a director responsible for".
_POSTPOSED = frozenset(", responsible active famous notable best most currently now".split())
_ADJECTIVES = words("roles", "ranks", "offices")
# Words that refer to someone only after the source defines them, as in `X (the "Customer")`.
_DEFINED_ONLY = words("parties") | {"we", "you", "couple"}
# With a capital, these mean the organisation whose document it is.
_ITSELF = frozenset(["company", "corporation", "registrant", "issuer"])
# A press release says this of its issuer, within so many sentences.
_ANNOUNCING, _OPENING_SENTENCES = frozenset(["announced", "announces"]), 12


class Referents:
    """Resolves the names and pronouns of one source, sentence by sentence.

    `topic` is whom or what the source is about, once that is known. `principal` is the organisation
    whose document it is, such as a filer.
    """

    def __init__(self, source: Source, listed: Mapping[str, Kinds]) -> None:
        self._text = source.text or ""
        self._register = Register(listed)
        self._source_speaker = self._register.person(source.speaker) if source.speaker else None
        self._speaker = self._source_speaker
        self._labelled: set[Referent] = set()
        self._has_other_voice = False
        title = title_name(source.title) or ""
        self._title = telling_words(title)
        is_someone = len(title.split()) in (2, 3) and title.istitle()
        self._named_in_title = title if is_someone and read_name(title)[0] == PERSON else None
        self._terms: dict[str, Referent] = {}
        self._recent: deque[Said] = deque(maxlen=_REACH)
        self._sentences = 0
        self._titled = organisation_in(source.title)
        self.topic: Referent | None = None
        self.principal: Referent | None = None
        if about := source.about:
            self.topic = self.named(about, ANY)
            self._titled = None
            self._register.favour(self.topic)
            if self.topic.may_be(ORG):
                self.make_principal(self.topic)
        elif self._titled and read_name(self._titled)[0] <= ORG:
            self._register.favour_organisation(self._register.titled(self._titled))

    def resolve(self, clauses: Clauses, opens_block: bool) -> None:
        """Set `referent` on each name and pronoun of the next sentence, and update the topic.

        With `opens_block`, the speaker goes back to being the source's own, or in a transcript to
        no one.
        """
        if opens_block:
            is_own = len(self._labelled) < 2 and not self._has_other_voice
            self._speaker = self._source_speaker if is_own else None
        units, subject_at = clauses.units, clauses.subject
        subject = None if subject_at is None else units[subject_at]
        for index, unit in enumerate(units):
            if not (unit.text or unit.anaphor or unit.aside or unit.symbol == ":"):
                continue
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
                self._look_ahead(unit, units)
                self._notice_issuer(unit, units[clauses.main.verb :])
            if unit.aside and unit.when and unit.aside[0].word in ("his", "her"):
                unit.aside[0].referent = bearer(clauses, index, unit.aside[0])
            elif unit.aside:
                self._aside(units, index)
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
        return self._thing("company", list(self._recent), other_than)

    def named(self, name: str, kinds: Kinds) -> Referent:
        """The referent of a whole name or a defined term that stands alone, as in a cell."""
        found = self._terms.get(name.lower()) or self._register.find(name, kinds, self._favourite)
        return found or Referent(name, kinds)

    def defined(self, term: str) -> Referent | None:
        """What the source has defined a term such as "Borrower" to mean, if anything."""
        return self._terms.get(term.lower())

    def make_principal(self, organisation: Referent) -> None:
        """Take the source to be this organisation's own document."""
        self.principal = organisation
        self._register.favour_organisation(organisation)

    def last_resort(self) -> Referent | None:
        """The organisation that is meant when nothing nearer is: the principal, or the title's."""
        if self.principal or not self._titled:
            return self.principal
        if self.topic:
            return self.topic if self.topic.may_be(ORG) else None
        return self._register.titled(self._titled)

    def settle(self) -> None:
        """Give each referent the fullest name that the whole source has for it."""
        self._register.settle()

    @property
    def _favourite(self) -> Referent | None:
        """Who is meant by a short name that would fit several."""
        return self.topic or self.principal

    def _look_ahead(self, subject: Unit, units: Units) -> None:
        """Take a subject for a person if the next sentence opens with a "he" that fits no other."""
        referent = subject.referent
        if referent is None or referent.kinds != ANY or not subject.text:
            return
        if _PERSON_NEXT.match(self._text, units[-1].end) and is_only_person(subject, units):
            referent.narrow(PERSON)

    def _notice_issuer(self, subject: Unit, predicate: list[Unit]) -> None:
        """Make "Tarn Inc." the principal, if the source opens with "Tarn Inc. today announced"."""
        issuer = subject.referent
        is_open = self.principal is None and self._sentences < _OPENING_SENTENCES
        is_announcing = any(unit.symbol in _ANNOUNCING for unit in predicate[:3])
        if is_open and is_announcing and subject.text and issuer and issuer.is_known_as(ORG):
            self.make_principal(issuer)

    def _thing(
        self, noun: str, history: list[Said], other_than: Sequence[Referent] = ()
    ) -> Referent | None:
        """Resolve "it" or "the company" from `history`, or else to the subject of last resort."""
        near, fallback = thing(noun, history, self.topic, other_than), self.last_resort()
        if fallback is None or fallback in other_than or not may_stand_in(noun, fallback, history):
            return near
        if near is None or any(it.subject and it.subject.referent is near for it in history):
            return near or (None if self._has_rival(history, other_than) else fallback)
        # `near` was only mentioned in passing. A title outweighs that, but in a filing it is as
        # likely to be an earlier employer.
        if self.principal is None or self.principal is self.topic or near is fallback:
            return fallback
        return None if self._has_rival(history, other_than) else fallback

    def _has_rival(self, history: list[Said], other_than: Sequence[Referent]) -> bool:
        """Whether the last two sentences name a firm other than the principal, if there is one."""
        named = (unit.referent for said in history[-2:] for unit in said.units if unit.text)
        return self.principal not in (None, self.topic) and any(
            it and it.is_known_as(FIRM) and it is not self.principal and it not in other_than
            for it in named
        )

    def _hand_over(self, label: list[Unit]) -> None:
        """Change the speaker after a label: to Tom for "[10:02] Tom:".

        After "Customer said:" the speaker is not known.
        """
        spoken = [unit for unit in label if unit.symbol == NAME or unit.symbol[:1].isalpha()]
        if len(spoken) == 1 and spoken[0].text:
            self._speaker = speaker = spoken[0].referent
            if speaker and speaker.is_known_as(PERSON):
                self._labelled.add(speaker)
        elif not any(unit.anaphor == "i" or unit.word in words("asides") for unit in spoken):
            self._speaker = None

    def _name(self, units: Units, index: int) -> None:
        if index and self._is_alias(units, index):
            return
        unit = units[index]
        noun = _noun_before(units, index) if unit.lead < index else ""
        kinds = PLACE if _is_a_place(units, index) else _kinds_in_context(units, index, noun)
        unit.referent = referent = self._terms.get(unit.word) or self._register.find(
            unit.text or "", kinds, self._favourite
        )
        before = [each.symbol for each in units[max(0, index - _KIN_REACH) : index]]
        if referent and not _KIN.isdisjoint(before):
            self._register.set_apart(referent)
        if referent and self._speaker is None and _is_introduced(units, index):
            referent.narrow(PERSON)
            self._speaker = referent if referent.kinds == PERSON else None
        if referent and noun:
            referent.nouns.add(noun)
            referent.sex = referent.sex or sex_of_noun(noun)
            if noun in words("parties"):
                self._terms[noun] = referent

    def _is_alias(self, units: Units, index: int) -> bool:
        """Whether the name at `index` is an alias, as in "Ana Roe, also known as Nan".

        If so, it is also recorded as meaning the first name's referent from here on.
        """
        link = units[index - 1].symbol
        if link != "née" and not (link == "as" and units.symbol(index - 2) in ("known", "trading")):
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

    def _aside(self, units: Units, index: int) -> None:
        """Resolve the names in the brackets after a unit, and record any alias that they define.

        `X (the "Company")` and `X (XYZ)` define aliases. A word like "born", or the dates of a
        life, mark the unit as a person.
        """
        host = units[index]
        aside = Units(host.aside or ())
        terms = list(defined_in(aside))
        if len(aside) == 1 and (unit := aside[0]).symbol == NAME:
            is_short = (unit.text or "").isupper() and unit.word[0] in host.word
            if is_short or unit.anaphor not in (None, "i", "he", "she", "it"):
                terms.append((unit.anaphor or unit.word, unit))
        name = described(units, index, terms[0][0]) if terms else None
        if meant := name and name.referent:
            for term, unit in terms:
                self._terms[term] = unit.referent = meant
                meant.narrow(kinds_of_noun(term) or ANY)
                if (term in _ITSELF or term == "we") and self.principal is None:
                    self.make_principal(meant)
        for unit in aside:
            if unit.symbol == NAME and unit.text and unit.referent is None:
                unit.referent = self._terms.get(unit.word) or self._register.find(
                    unit.text, ANY, self.topic, is_passing=True
                )
        if host.referent and any(map(_tells_of_a_life, aside)):
            is_born = any(unit.word == "born" for unit in aside)
            is_born |= read_name(host.referent.name)[0] == PERSON
            host.referent.kinds = PERSON if is_born else host.referent.kinds
            host.referent.narrow(PERSON)
            if not (index or self._sentences or self._title or self.topic):
                self.topic = host.referent  # a life, with no title
                self._register.favour(self.topic)

    def _learn_subject(self, subject: Unit, nouns: list[str]) -> None:
        """Set a subject's kind from the `nouns` that define it, as in "X is a shipping company".

        In the first two sentences, a subject that shares a word with the title can become the
        topic.
        """
        referent = subject.referent
        if referent is None:
            return
        if nouns and nouns[-1] in _FOREMOST:
            return  # "a leader in pumps" is as often a firm
        # "Official" is a person in "a tax official", but not in "the official publishing arm".
        last = next((noun for noun in reversed(nouns) if _may_be_noun(noun)), "")
        heads = [it for it in nouns if kinds_of_noun(it) and (it == last or it not in _ADJECTIVES)]
        if heads:
            referent.nouns.update(heads)
            kinds = kinds_of_noun(heads[-1]) or ANY
            # What a source says that a thing is outweighs what its name suggests.
            is_surprise = not referent.may_be(kinds) and self._sentences < 2
            is_surprise &= not ends_in_form(referent.name)
            referent.kinds = kinds if is_surprise else referent.kinds & kinds or referent.kinds
        is_vague = self.topic is not None and not self.topic.nouns  # only a heading has named it
        is_titled = not self._title.isdisjoint(telling_words(referent.name))
        if self._sentences < 2 and is_titled and (self.topic is None or (nouns and is_vague)):
            self.topic = referent
            self._register.favour(referent)
        is_untitled = not (self._sentences or self._title or self.topic or self._source_speaker)
        if is_untitled and subject.text and nouns and referent.kinds == PERSON:
            self.topic = referent  # "Ana Roe is a poet" opens a life
            self._register.favour(referent)

    def _anaphor(self, clauses: Clauses, index: int) -> Referent | None:
        units, subject_at, unit = clauses.units, clauses.subject, clauses.units[index]
        subject = None if subject_at is None else units[subject_at]
        is_after = subject_at is not None and subject_at < index
        said = Said(units[:index], subject if is_after else None)
        if unit is subject and unit.word in ("he", "she") and _is_described_first(clauses):
            own = (b for a, b in pairwise(units[:index]) if a.symbol in ("born", "as") and b.text)
            said = Said(list(own), None)  # but "Born Ana Lund, she"
        if unit.word == "it" and is_after and not _opens_clause(clauses, index):
            return object_of(said, list(self._recent), self.topic)
        meant = partner(units, index) or owner(clauses, index) or self._looked_back(unit, said)
        if unit.word == "its" and is_after:
            return meant or organisation_before(said)
        # In "Its subsidiary, Wexo Bank, is", it only describes the subject.
        if unit.word == "its" and subject and subject.text and index < subject.lead:
            self._name(units, subject_at or 0)  # "After its founding, Norvane ..."
            named = subject.referent
            return named if meant in (None, named) and named and named.kinds != PERSON else None
        return meant

    def _looked_back(self, unit: Unit, said: Said) -> Referent | None:
        anaphor, history = unit.anaphor or "", [*self._recent, said]
        if anaphor == "i":
            self._has_other_voice |= self._speaker not in (None, self._source_speaker)
            return self._speaker
        if anaphor == BOARD:
            return self.principal or self._thing("company", history)
        if anaphor == "we" and not (self._speaker or "we" in self._terms):
            return self.last_resort()
        if anaphor in _ITSELF:
            return self._itself(unit, history)
        if anaphor in self._terms or anaphor in _DEFINED_ONLY:
            return self._terms.get(anaphor)
        if anaphor == "they":
            if not self._recent and not any(each.symbol == NAME for each in said.units):
                return self.last_resort()
            return self._they(history)
        if anaphor not in ("he", "she"):
            return self._thing(anaphor, history)
        sex = "m" if anaphor == "he" else "f"
        is_first = not self._recent and not any(each.text for each in said.units)
        if is_first and self._named_in_title:
            self.topic = self.topic or self._register.person(self._named_in_title)
        meant = person(sex, history, self.topic, self._speaker)
        if meant:
            meant.kinds, meant.sex = PERSON, sex
        return meant

    def _they(self, history: list[Said]) -> Referent | None:
        """Resolve "they" to a team, or to a firm if no plural is near that it could mean."""
        meant = thing("it", history, self.topic)
        if meant is None or meant.is_known_as(NAMED["team"]):
            return meant
        near = [unit for said in history[-2:] for unit in said.units]
        has_plural = any(is_plural(unit.symbol) or unit.symbol == "people" for unit in near)
        has_other = any(
            unit.text and unit.referent is not meant and _may_act(unit) for unit in near
        )
        return meant if meant.is_known_as(FIRM) and not (has_plural or has_other) else None

    def _itself(self, unit: Unit, history: list[Said]) -> Referent | None:
        """Resolve "the Company", which is a defined term, or "the company", which may be any."""
        noun = unit.anaphor or ""
        if self._text[unit.end - len(noun)].isupper() or noun in ("registrant", "issuer"):
            return self._terms.get(noun) or self.last_resort() or self._thing(noun, history)
        return self._thing(noun, history)


def _noun_before(units: Units, name: int) -> str:
    """The last content word of a name's description: "engineer" in "the engineer Ana Roe"."""
    described = (each.symbol for each in reversed(units[units[name].lead : name]))
    return next((word for word in described if word not in CLOSED and word != ","), "")


def _may_act(unit: Unit) -> bool:
    return unit.referent is None or unit.referent.may_be(ORG | PERSON)


def _may_be_noun(word: str) -> bool:
    return word.isalpha() and word not in ("best", "well", "most") and word not in ADVERBS


def _is_introduced(units: Units, index: int) -> bool:
    """Whether the name at `index` is the writer's own: "my name is Ana Roe"."""
    if units.at(index - 2).word != "name":
        return False
    said = [unit.anaphor or unit.word for unit in units[max(0, index - 4) : index]]
    return said == ["i", "'s", "name", "is"]


def _is_a_place(units: Units, index: int) -> bool:
    """Whether a name is where something is, and so not short for a firm that is named after it."""
    unit, following = units[index], units.at(index + 1)
    is_located = units.symbol(index - 1) == "in" and units.symbol(index - 2) in _LOCATING
    is_located &= not is_open(following) and following.symbol != "'s"
    if unit.within:
        is_located |= following.symbol == "-based" or units.symbol(index - 1) in _BEFORE_A_TOWN
        is_located |= (units.symbol(index - 2), units.symbol(index - 1)) == ("out", "of")
        is_located |= units.symbol(index - 1) == "from" and unit.within[0].lower() in _REGIONS
    return is_located and not unit.has_article and read_name(unit.text or "")[0] >= PLACE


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
    if units.symbol(index + 1) == "," and units.symbol(index + 2) in ("a", "an"):
        nouns = [it for it in _nouns_from(units, index + 3) if it != "."]
        if nouns and (apposed := kinds_of_noun(nouns[-1])) and apposed <= ORG:
            # "Norvane, an online store", but not "a shop in Tain, a firm that"
            return ANY if units.symbol(index - 1) in ("in", "near", "by") else apposed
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


def _is_described_first(clauses: Clauses) -> bool:
    """Whether all before the main subject describes it, so that no name there is the subject's.

    In "Born to Lev Marsh, he" and "Before joining Norvane, he", he is neither Lev nor Norvane.
    """
    opening = [unit.symbol for unit in clauses.units[:3]]
    is_phrase = is_participle(opening[0]) or any(map(is_gerund, opening))
    is_phrase |= any(map(sex_of_noun, opening))
    return is_phrase and clauses.all[0] is clauses.main


def _opens_clause(clauses: Clauses, index: int) -> bool:
    return any(index in clause.names for clause in clauses.all)


def _defining_nouns(units: Units, verb: int) -> list[str]:
    """The words that define a subject: "shipping company" in "X is a Dutch shipping company"."""
    first = units.at(verb + 1)
    if units.symbol(verb) not in words("be") or not (
        first.symbol in ("a", "an") or first.has_article
    ):
        return []
    return _nouns_from(units, verb + 1 + (not first.has_article))


def _nouns_from(units: Units, start: int) -> list[str]:
    """The words of the noun phrase that begins at `start`, after its article."""
    nouns: list[str] = []
    for index in range(start, min(start + 9, len(units))):
        unit = units[index]
        is_over = bool(nouns) and kinds_of_noun(nouns[-1]) is not None
        # In "a film and television actor", the film is not what is meant.
        ahead = (kinds_of_noun(each.symbol) for each in units[index + 1 : index + 5])
        if is_over and unit.symbol in ("and", ",") and kinds_of_noun(nouns[-1]) != PERSON:
            is_over = PERSON not in takewhile(lambda kinds: kinds != PLACE, ahead) or any(
                it.symbol in CLOSED and it.symbol != "and" for it in units[index + 1 : index + 3]
            )
        if (unit.symbol in CLOSED and (unit.symbol != "and" or is_over)) or (
            is_over and (unit.symbol in _POSTPOSED or is_participle(unit.symbol))
        ):
            break
        nouns.append(unit.symbol)
    return nouns

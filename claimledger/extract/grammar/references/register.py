"""Tracks the names in one source, so that a short form such as "Roe" resolves to "Ana Roe"."""

from collections import defaultdict
from collections.abc import Mapping

from claimledger.english.lexicon import words
from claimledger.extract.grammar.names.name_kinds import read_name
from claimledger.extract.grammar.syntax.units import Referent
from claimledger.extract.kinds import NAMED, ORG, PERSON, PLACE, THING, Kinds
from claimledger.model.names import HONORIFICS, LEGAL_FORMS, name_key

# Words that a short form cannot drop: Norvane and Norvane Holdings may well be two companies.
_NO_ORNAMENT = frozenset(["holdings", "holding", "group", "international"])
_ORNAMENTS = words("firm_words") - _NO_ORNAMENT
_NO_SHORT_NAMES = words("common_words", "countries", "regions", "cities", "demonyms", "compass")
_NAMED_FOR_TOWNS = frozenset(["team", "body", "school"])
# No source tells more namesakes apart than this, and looking further would take too long.
_MOST_NAMESAKES = 12


def sexes_fit(one: str, other: str) -> bool:
    return not (one and other) or one == other


class Register:
    """The referents of one source, by full name and by short form.

    `listed` has the kinds that a pack gives to names, by their keys.
    """

    def __init__(self, listed: Mapping[str, Kinds]) -> None:
        self._listed = listed
        self._named: dict[str, Referent] = {}
        self._shortened: dict[str, list[Referent]] = defaultdict(list)
        self._relatives: set[Referent] = set()

    def person(self, name: str) -> Referent:
        """Register a name as that of a person, and return its referent."""
        return self._enrol(Referent(name, PERSON, read_name(name)[1]))

    def favour(self, topic: Referent) -> None:
        """Let the source's topic be called by its first name or surname, if it may be a person.

        It need not be known to be one: a source may shorten its topic's name whatever its kind.
        """
        parts = _parts(name_key(topic.name))
        if len(parts) > 1 and topic.may_be(PERSON):
            self._add_forms(topic, _personal_forms(parts))

    def favour_organisation(self, principal: Referent) -> None:
        """Let the organisation whose document it is be called by the first words of its name."""
        parts = name_key(principal.name).split()
        openings = {" ".join(parts[:end]) for end in range(1, len(parts))}
        self._add_forms(principal, openings - _NO_SHORT_NAMES)

    def titled(self, title: str) -> Referent:
        """The organisation that a title names, whether or not the text has named it yet."""
        key = name_key(title)
        shorter = (self._named.get(form) for form in sorted(_corporate_forms(_parts(key))))
        known = self._named.get(key) or next(iter(self._shortened.get(key, ())), None)
        known = known or next((it for it in shorter if it and it.may_be(ORG)), None)
        return known or self._enrol(Referent(title, read_name(title)[0] & ORG))

    def set_apart(self, relative: Referent) -> None:
        """Note that a name was given as someone's kin, and so may share a name with them."""
        self._relatives.add(relative)

    def settle(self) -> None:
        """Rename each referent that was met by a short name before its one longer name was.

        "Mr. Klein" in a heading becomes the "Frank Klein" of the text below.
        """
        for key in sorted(self._named, key=len, reverse=True):
            short = self._named[key]
            longer = [
                each
                for each in self._shortened.get(key, ())
                if each is not short and _may_shorten(each, key, short.kinds, short.sex)
            ]
            longer = list({each.name: each for each in longer}.values())
            is_alike = len(longer) == 1 and (short.kinds == PERSON or longer[0].is_known_as(ORG))
            if is_alike and name_key(short.name) == key and not self._may_be_kin(short, longer[0]):
                short.name = longer[0].name
        for referent in self._named.values():
            if referent.kinds == PERSON:
                referent.name = _untitled(referent.name)

    def _may_be_kin(self, short: Referent, longer: Referent) -> bool:
        """Whether the longer name may be a relative's: "Lev Marsh" and "Lev Marsh, Sr."."""
        has_suffix = name_key(longer.name).split()[-1] in words("suffixes")
        return longer in self._relatives or (has_suffix and " " in name_key(short.name))

    def find(
        self, name: str, described: Kinds, topic: Referent | None, *, is_passing: bool = False
    ) -> Referent | None:
        """The referent of a name, created if the name is new. None if it is short for several.

        `described` is the kinds that the surrounding words allow, and the referent is narrowed to
        them. With `is_passing`, a new name is not registered, and so gets no short forms.
        """
        key = name_key(name)
        kinds, sex = read_name(name)
        if key.startswith("account "):
            kinds = NAMED["account"]
        kinds = self._listed.get(key) or kinds
        known = self._named.get(key)
        # "The Marsh show" must not make Marsh a thing for the rest of Lev Marsh's story.
        is_shadow = known is not None and " " not in key and not known.may_be(PERSON)
        if is_shadow and described >= PERSON and topic in self._shortened.get(key, ()):
            known = topic
        if known is None or not sexes_fit(known.sex if " " in name else "", sex):
            longer = [
                each
                for each in self._shortened.get(key, ())
                if _may_shorten(each, key, kinds & described or described, sex)
            ]
            longer = [it for it in longer if it is topic or not self._has_fuller(it, longer)]
            if len(longer) > 1 and topic not in longer:
                return None
            known = topic if len(longer) > 1 else longer[0] if longer else self._fuller(key, topic)
        if known is None:
            is_town = kinds == PERSON and described in (THING, PLACE) and " " not in name
            known = Referent(name, PLACE) if is_town else Referent(name, kinds, sex)
            if not is_passing:
                self._enrol(known)
        if known.name.isupper() and not name.isupper() and name_key(known.name) == key:
            known.name = name  # a cover page shouts the name that the text then spells
        known.narrow(described)
        if kinds == PERSON and known.may_be(PERSON):
            known.kinds, known.sex = PERSON, known.sex or sex
        return known

    def _has_fuller(self, short: Referent, others: list[Referent]) -> bool:
        """Whether one of the others is the same person: "Lev T. Marsh" for "Lev Marsh"."""
        fuller = (it for it in self._shortened.get(name_key(short.name), ()) if it is not short)
        return short.kinds == PERSON and any(
            it in others and not self._may_be_kin(short, it) for it in fuller
        )

    def _fuller(self, key: str, topic: Referent | None) -> Referent | None:
        """The topic, if `key` is a longer form of its name. `key` is then registered for it.

        For example, a heading says "Ana Roe", and the text begins "Ana Maria Roe".
        """
        if topic is None or not topic.may_be(PERSON):
            return None
        short, full = name_key(topic.name).split(), key.split()
        is_fuller = 1 < len(short) < len(full) and (short[0], short[-1]) == (full[0], full[-1])
        if is_fuller and len(self._named) < 3 and set(short) <= set(full):
            self._named[key] = topic
            return topic
        return None

    def _enrol(self, referent: Referent) -> Referent:
        key = name_key(referent.name)
        self._named[key] = referent
        parts = _parts(key)
        if len(parts) > 1 and referent.may_be(PERSON):
            self._add_forms(referent, _personal_forms(parts))
        if len(parts) > 1 and referent.is_known_as(ORG):
            self._add_forms(referent, _corporate_forms(parts))
        return referent

    def _add_forms(self, referent: Referent, forms: set[str]) -> None:
        for form in forms:
            bearers = self._shortened[form]
            if len(bearers) < _MOST_NAMESAKES and referent not in bearers:
                bearers.append(referent)


def _untitled(name: str) -> str:
    """A person's full name without a "Mr" or "Ms" that its given name makes needless.

    Before a surname alone, a title stays, for it tells two people apart.
    """
    title, _, rest = name.partition(" ")
    sex = HONORIFICS.get(title.lower().rstrip("."))
    return rest if sex and title.istitle() and " " in rest and read_name(rest)[1] == sex else name


def _parts(key: str) -> list[str]:
    parts = [bare for part in key.split() if (bare := part.strip('"()'))]
    return [part for part in parts if part not in words("suffixes")] or parts


def _personal_forms(parts: list[str]) -> set[str]:
    if "of" in parts:
        return {" ".join(parts[: parts.index("of")])}
    surnames = {" ".join(parts[start:]) for start in range(1, len(parts))}
    paired = {f"{given} {parts[-1]}" for given in parts[:-1]}
    return surnames | paired | {parts[0], " ".join(parts)}


def _corporate_forms(parts: list[str]) -> set[str]:
    bare = parts[:-1] if parts[-1] in LEGAL_FORMS else parts
    forms = {" ".join(bare)}
    initials = "".join(part[0] for part in bare if part not in ("of", "for", "and", "the"))
    if len(initials) > 2:
        forms.add(initials)
    if len(bare) == 2 and bare[1] in _ORNAMENTS:
        forms.add(bare[0])
    return forms


def _may_shorten(known: Referent, key: str, kinds: Kinds, sex: str) -> bool:
    if known.is_known_as(ORG):
        if key in words("cities") and not known.is_known_as(_NAMED_FOR_TOWNS):
            return False  # Leeds is not the Leeds Herald
        return not kinds.isdisjoint(ORG)
    # With nothing to say that it is a person, "New Haven" must not absorb "Haven".
    is_person = known.is_known_as(PERSON | ORG) or kinds == PERSON or bool(known.nouns)
    is_surname = name_key(known.name).endswith(key)
    fits = known.may_be(PERSON) and not kinds.isdisjoint(PERSON)
    # A surname may look like a given name, so that its sex means nothing.
    return (
        is_person
        and fits
        and (
            sexes_fit(known.sex, sex) or (is_surname and key in words("male_names", "female_names"))
        )
    )

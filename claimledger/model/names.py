"""When two names are one entity.

This decides stored bytes: change it only as `model.formats` says.

Claims keep names as written. Names are the same entity when their keys are equal and their marks
(an identifier; Mr against Mrs) do not separate them.

Whatever files or looks up a claim gives the `version` of the format. Code that only compares words
or speakers, as the extractor and the search index do, leaves it out and so keeps to the first rule.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from claimledger import lazy
from claimledger.errors import InputError
from claimledger.model.characters import sparing_newer
from claimledger.model.checks import check_text, shown
from claimledger.model.formats import FIRST, LATEST, SECOND, rule_for
from claimledger.results import Entity

NAME_LIMIT = 300
# Keys are indexed, and PostgreSQL refuses an index row of more than about 2,700 bytes.
_KEY_BYTES = 4 * NAME_LIMIT

# Each honorific, with the sex that it implies.
HONORIFICS = {
    **dict.fromkeys(["mr", "mister", "sir"], "m"),
    **dict.fromkeys(["mrs", "ms", "miss", "madam", "dame"], "f"),
    **dict.fromkeys(["mx", "dr", "doctor", "prof", "professor", "rev", "reverend"], ""),
}
_MOST_HONORIFICS = 4
_SHORT_LEGAL_FORMS = "ltd inc corp co plc llc llp lp gmbh ag sa nv bv ab asa oy spa srl pty pte"
LEGAL_FORMS = {form: form for form in _SHORT_LEGAL_FORMS.split()} | {
    "limited": "ltd",
    "incorporated": "inc",
    "corporation": "corp",
    "company": "co",
}

_TYPOGRAPHY = str.maketrans("‘’ʼ“”‐‑–", "'''\"\"---", "\u00ad\u200b\ufeff")
# Most names have nothing to normalise but case and spacing.
_PLAIN = lazy.pattern("[A-Za-z0-9 _'-]*")
_INITIALS = lazy.pattern(r"(?<![^\s(])[^\W\d_]\.(?: ?[^\W\d_]\.)+(?:[^\W\d_](?!\S))?")
# Capitals that may be a firm's or a person's initials, though they spell an honorific.
_CAPITALS = lazy.pattern(r"(?:[A-Z]{2,3}|[A-Z](?:\. ?[A-Z]){1,2}\.?)(?= )")
_TRAILING_STOP = lazy.pattern(r"(?<=[^\W\d_])[.,]+(?!\S)")


class Mark(NamedTuple):
    """The identifier and sex that can tell apart two entities with the same name.

    An empty field means "not known", and so tells nothing apart.
    """

    id: str = ""
    sex: str = ""

    def fits(self, other: "Mark") -> bool:
        """Whether both marks could belong to one entity. If both have an id, that alone decides."""
        if self.id and other.id:
            return self.id == other.id
        return not (self.sex and other.sex) or self.sex == other.sex


UNMARKED = Mark()


def check_entity(given: object, what: str) -> Entity:
    """A caller's name or `Entity` as an `Entity`, stripped and checked."""
    if type(given) is str:
        return _named(given, what)
    name, identifier = (given.name, given.id) if isinstance(given, Entity) else (given, None)
    return _checked(name, what, identifier)


def _checked(name: object, what: str, identifier: object = None) -> Entity:
    name = check_text(name, what, limit=NAME_LIMIT).strip()
    if not is_name(name):
        raise InputError(f"{what} {shown(name)} cannot be a name; use one short line of text")
    if identifier is not None:
        identifier = check_text(identifier, f"the id of {what}", limit=NAME_LIMIT).strip()
    return Entity(name, identifier)


_named = lru_cache(maxsize=16_384)(_checked)


def is_name(text: str, version: int = LATEST) -> bool:
    """Whether the text can be a name: one short line, whose key is not empty and fits an index."""
    short = len(text) <= NAME_LIMIT and "\n" not in text
    return short and 0 < len(name_key(text, version).encode()) <= _KEY_BYTES


def name_key(name: str, version: int = FIRST) -> str:
    """The normalised name by which entities are matched: "Dr Imara DOYLE" gives "imara doyle".

    Case, spacing, honorifics and a leading "the" are dropped, and "Limited" becomes "ltd".
    """
    return key_and_sex(name, version)[0]


def mark_of(entity: Entity, version: int = FIRST) -> Mark:
    sex = key_and_sex(entity.name, version)[1]
    return Mark(entity.id or "", sex) if entity.id or sex else UNMARKED


@lru_cache(maxsize=65_536)
def key_and_sex(name: str, version: int) -> tuple[str, str]:
    """The name's key, and the sex that its honorific implies: "m", "f" or ""."""
    return rule_for(RULES, version)(name)


def _key_and_sex_1(name: str) -> tuple[str, str]:
    words = (name.lower() if _PLAIN.fullmatch(name) else sparing_newer(_folded, name)).split()
    if len(words) > 1 and words[0] == "the":
        del words[0]
    sex = ""
    if len(words) > 1 and words[-1] in LEGAL_FORMS:
        # In a company's name, "Dr" or "MS" is no honorific.
        words[-1] = LEGAL_FORMS[words[-1]]
    else:
        while len(words) > 1 and words[0] in HONORIFICS:
            sex = HONORIFICS[words.pop(0)] or sex
    return " ".join(words), sex


def _key_and_sex_2(name: str) -> tuple[str, str]:
    """As the first rule, but initials are no honorific: "MS Orrin" and "D.R. Orrin" are not Orrin.

    In a name that is all in capitals, only full stops tell initials from an honorific.
    """
    key, sex = _key_and_sex_1(name)
    if not _CAPITALS.search(name) or key.rpartition(" ")[2] in LEGAL_FORMS:
        return key, sex
    words = name.split()
    for place, word in enumerate(words[:_MOST_HONORIFICS]):
        rest = " ".join(words[place:])
        if (capitals := _CAPITALS.match(rest)) and _plain(capitals[0]) in HONORIFICS:
            if "." in capitals[0] or re.search("[a-z]", rest):
                # "x" stands for a word that is no honorific, at which the first rule stops.
                sex = _key_and_sex_1(" ".join([*words[:place], "x"]))[1]
                return _key_and_sex_1(f"x {rest}")[0].removeprefix("x "), sex
        elif _plain(word) not in HONORIFICS and (place or _plain(word) != "the"):
            break
    return key, sex


def _plain(word: str) -> str:
    return word.replace(".", "").replace(" ", "").lower()


def former_spelling(name: str) -> str | None:
    """A spelling that keeps the key which the first rule gave this name. None if it has kept it."""
    first = key_and_sex(name, FIRST)
    if key_and_sex(name, SECOND) == first:
        return None
    respelt = _CAPITALS.sub(lambda found: _plain(found[0]).title(), name, count=1)
    return respelt if key_and_sex(respelt, SECOND) == first else sparing_newer(_folded, name)


def _folded(name: str) -> str:
    text = unicodedata.normalize("NFKC", name.translate(_TYPOGRAPHY)).casefold()
    text = _INITIALS.sub(lambda run: re.sub("[. ]", "", run[0]) + " ", " ".join(text.split()))
    return " ".join("and" if word == "&" else word for word in _TRAILING_STOP.sub("", text).split())


# By the version of the format that brought each in.
RULES = {1: _key_and_sex_1, 2: _key_and_sex_2}


class Namesakes:
    """The entities that share one key, given every mark that the name has been written with.

    A mention joins an entity only if it fits no other. Otherwise it stands apart, since either
    guess could put one person's facts in another's file.
    """

    def __init__(self, marks: Collection[Mark]) -> None:
        sexes: dict[str, set[str]] = {mark.id: set() for mark in marks if mark.id}
        for mark in marks:
            if mark.id and mark.sex:
                sexes[mark.id].add(mark.sex)
        identified = [
            Mark(identifier, found.pop() if len(found) == 1 else "")
            for identifier, found in sexes.items()
        ]
        titled = {mark for mark in marks if mark.sex and not mark.id}

        def is_absorbed(mark: Mark) -> bool:
            hosts = [entity for entity in identified if entity.fits(mark)]
            return any(host.sex for host in hosts) or (bool(hosts) and len(titled) == 1)

        self.entities = sorted([*identified, *(m for m in titled if not is_absorbed(m))])

    def candidates(self, mark: Mark) -> list[Mark]:
        """The entities that a mention with this mark may mean."""
        if not mark.id and mark in self.entities:
            return [mark]
        fitting = [entity for entity in self.entities if entity.fits(mark)]
        if mark.id:
            return [entity for entity in fitting if entity.id] or fitting
        return fitting

    def entity_of(self, mark: Mark) -> Mark:
        """The mark of the entity that a mention belongs to.

        A mention that fits several entities keeps its own mark, and so joins none of them.
        """
        candidates = self.candidates(mark)
        if len(candidates) == 1:
            return candidates[0]
        return mark if self.entities else UNMARKED


NO_NAMESAKES = Namesakes(())

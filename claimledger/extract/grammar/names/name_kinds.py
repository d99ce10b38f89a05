"""Guesses a name's kind (person, firm, place and so on) from its words or a describing noun."""

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word
from claimledger.extract.grammar.names.legal_forms import ends_in_form
from claimledger.extract.kinds import ANY, FIRM, NAMED, ORG, PERSON, PLACE, THING, WORK, Kinds
from claimledger.extract.regexes import regex
from claimledger.model.names import HONORIFICS, LEGAL_FORMS

_KINDS = ("work", "place", "assembly", "body", "team", "party", "firm", "school")
_IN_NAMES = dict.fromkeys(words("paper_words"), WORK)
_IN_NAMES |= {word: NAMED[kind] for kind in _KINDS for word in words(f"{kind}_words")}
# An academy may teach or elect, and an institute may teach or employ.
_IN_NAMES |= {"academy": frozenset(["school", "body"]), "institute": frozenset(["school", "firm"])}
_IN_NAMES |= {"group": ORG, "club": frozenset(["team", "body"])}

PEOPLE = words("jobs", "offices", "ranks", "roles", "kin", "male_kin", "female_kin")
_NOUNS = {word: NAMED[kind] for kind in (*_KINDS, "org") for word in words(f"{kind}_nouns")}
_NOUNS |= dict.fromkeys(PEOPLE, PERSON)
# These are as often said of a firm as of a person.
_NOUNS |= dict.fromkeys(
    """customer client partner parent publisher developer producer owner operator contractor rival
    competitor supplier distributor manufacturer broadcaster designer builder member successor
    predecessor investor agent adviser advisor auditor carrier trustee guarantor
    custodian brewer shipbuilder homebuilder wholesaler toymaker""".split(),
    ORG | PERSON,
)
_PLACES = words("countries", "regions", "cities")
GIVEN = words("male_names", "female_names", "given_names")
_TRADE = regex(r"[a-z]{3,}(?:ologist|onomist|eorist|ographer|ician|[a-z]smith|[ces]man|woman)")
_AFFIXED = regex(
    rf"(?:(?:{'|'.join(sorted(words('title_prefixes')))})-)*+(.+?)"
    rf"(?:-(?:{'|'.join(sorted(words('title_suffixes')))}))?"
)
_TITLES = PEOPLE | words("posts", "styles", "office_modifiers")
# No surname ends so.
ABSTRACT = regex(r"\w{4,}(?:ation|sition|ssion|ment|ndence|ship)s?")
_CODE = regex(r"[A-Z]{1,3}\d{5,}")
_INITIAL_OR_NICKNAME = regex(r"(?<!\S)[A-Z]\. |\w [\"“]")


@by_word
def kinds_of_noun(word: str) -> Kinds | None:
    """The kinds of thing that a noun, singular or plural, can describe. None if it is unknown."""
    word = plain_title(word)
    singular = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    return (
        _NOUNS.get(word) or _NOUNS.get(singular) or (PERSON if _TRADE.fullmatch(singular) else None)
    )


def plain_title(word: str) -> str:
    """The title within "ex-chairman" or "president-elect". Any other word is unchanged."""
    found = _AFFIXED.fullmatch(word) if "-" in word else None
    return found[1] if found and found[1] in _TITLES else word


@by_word
def sex_of_noun(word: str) -> str:
    """The sex that a noun of kinship shows, "m" or "f", or else ""."""
    return "m" if word in words("male_kin") else "f" * (word in words("female_kin"))


@by_word
def read_name(name: str) -> tuple[Kinds, str]:
    """The kinds of thing that a name may be, and the sex that it suggests: "m", "f" or ""."""
    whole = name.lower()
    parts = [part.strip(".,") for part in whole.split()]
    if whole in _PLACES or whole.replace(".", "") in _PLACES:
        # Georgia and Sydney are people too.
        if whole in GIVEN:
            return PERSON | PLACE, ""
        return PLACE, ""
    if whole in words("assembly_words") or whole.endswith(("states congress", "u.s. congress")):
        return NAMED["assembly"], ""
    if whole in words("party_names") or whole.removesuffix("s") in words("party_names"):
        return NAMED["party"], ""
    if whole in words("degrees"):
        return WORK, ""
    if whole in words("schools"):
        return NAMED["school"], ""
    has_form = (len(parts) > 1 and parts[-1].replace(".", "") in LEGAL_FORMS) or ends_in_form(name)
    if whole in words("firms") or has_form:
        return (FIRM if len(parts) > 1 else FIRM | {"body"}), ""
    if parts[0] in HONORIFICS and len(parts) > 1:
        return PERSON, HONORIFICS[parts[0]]
    if words("departments").issuperset(parts):
        return frozenset(["department"]), ""
    has_given_name = parts[0] in GIVEN
    # Ana Hill and Lev Church are people, but Ana Hill Road is not.
    is_surname = len(parts) == 2 and has_given_name and parts[1] in words("surnames")
    if not is_surname and (kinds := _by_head(parts)):
        return kinds, ""
    if "&" in parts:
        return ORG, ""
    if has_given_name and len(parts) == 2 and parts[1] in words("common_words"):
        return ANY, _sex_of(parts[0])  # Joy Division
    if has_given_name or _INITIAL_OR_NICKNAME.search(name) or parts[-1] in words("suffixes"):
        return PERSON, _sex_of(parts[0])
    if words("paper_words").issuperset(parts) or _CODE.fullmatch(name):
        return WORK, ""
    is_code = any(map(str.isdigit, name)) or (len(parts) == 1 and name.isupper())
    is_abstract = len(parts) > 1 and any(map(ABSTRACT.fullmatch, parts))
    return (THING if is_code or is_abstract else ANY), ""


def _by_head(parts: list[str]) -> Kinds | None:
    """The kinds that a name's main word implies: "Bank" in "Tain Bank" or "Bank of Tain".

    That is its last word, or the last before "of" or "for". Failing that, any word that is typical
    of organisations decides. None if there is none, or the name is a single word.
    """
    link = next(
        (i for i, part in enumerate(parts) if i and part in ("of", "for", "to")), len(parts)
    )
    if len(parts) == 1:
        return None
    if parts[link - 1] in ("house", "chamber") and link < len(parts):
        return NAMED["assembly"]
    if parts[link - 1] == "academy" and link < len(parts) and "sciences" in parts:
        return NAMED["body"]
    if parts[link - 1] == "games" and words("kinds_of_games", "demonyms").isdisjoint(parts):
        return FIRM | WORK  # a studio, most often
    if kinds := _IN_NAMES.get(parts[link - 1]):
        return kinds
    others = (_IN_NAMES.get(part) for part in parts if part not in GIVEN)
    return next((kinds for kinds in others if kinds and kinds <= ORG), None)


def _sex_of(given_name: str) -> str:
    return "m" if given_name in words("male_names") else "f" * (given_name in words("female_names"))

"""The one name of a country or state whose law applies: "Delaware" for "the State of Delaware"."""

import re
from functools import cache

from claimledger.english.lexicon import countries_by_demonym, words
from claimledger.extract.grammar.syntax.units import NAME, Unit, Units
from claimledger.extract.regexes import regex

_STYLE = regex(
    r"(?:the )?(?:(?:state|commonwealth|province|territory|emirate|canton) of (?:the )?)?",
    re.IGNORECASE,
)
_WIDER = regex(r"\s*(?:,|\(| - | – |/).*")
_STATES = dict(
    pair.replace("_", " ").split("=")
    for pair in """
    AL=Alabama AK=Alaska AZ=Arizona AR=Arkansas CA=California CO=Colorado CT=Connecticut DE=Delaware
    DC=District_of_Columbia FL=Florida GA=Georgia HI=Hawaii ID=Idaho IL=Illinois IN=Indiana IA=Iowa
    KS=Kansas KY=Kentucky LA=Louisiana ME=Maine MD=Maryland MA=Massachusetts MI=Michigan
    MN=Minnesota MS=Mississippi MO=Missouri MT=Montana NE=Nebraska NV=Nevada NH=New_Hampshire
    NJ=New_Jersey NM=New_Mexico NY=New_York NC=North_Carolina ND=North_Dakota OH=Ohio OK=Oklahoma
    OR=Oregon PA=Pennsylvania PR=Puerto_Rico RI=Rhode_Island SC=South_Carolina SD=South_Dakota
    TN=Tennessee TX=Texas UT=Utah VT=Vermont VA=Virginia WA=Washington WV=West_Virginia
    WI=Wisconsin WY=Wyoming
    """.split()
)
_REPUBLIC = regex(r"(?:(?:federal |islamic )?republic|kingdom|grand[ -]duchy) of (?:the )?")
_REGION = regex(r" (?:special administrative region|s\.?a\.?r\.?)$", re.IGNORECASE)
_LEGAL_TYPE = regex(
    r" (?:corporation|limited (?:liability (?:company|partnership)|partnership))$", re.IGNORECASE
)
_SMALL_WORDS = ("and", "of", "the")


def jurisdiction_in(text: str, *, has_codes: bool = False) -> str | None:
    """The jurisdiction that all of a text names, or None.

    "Delaware, USA" gives Delaware, and so does "USA (Delaware)". "English" gives England. With
    `has_codes`, two capitals are a state of the USA.
    """
    text = " ".join(text.replace("&", "and").replace("’", "'").split()).rstrip(",;")
    if has_codes and text in _STATES:
        return _STATES[text]
    first = _WIDER.sub("", text)
    rest = text[len(first) :].strip(" ,()-–/")
    outer, inner = _known(first), _known(rest)
    is_country = not words("countries").isdisjoint([first.lower(), first.lower().rstrip(".")])
    if outer and inner and is_country and inner.lower() not in words("countries"):
        return inner
    return outer if inner or not rest or rest.isdigit() else None


def is_jurisdiction(text: str) -> bool:
    return len(text) < 80 and jurisdiction_in(text) is not None


def _known(text: str) -> str | None:
    styled = _STYLE.match(text)
    name = _REGION.sub("", text[styled.end() if styled else 0 :])
    key = name.lower()
    if key not in _places():
        name, key = name.rstrip("."), key.rstrip(".")
    # The Republic of China is not China.
    if (republic := _REPUBLIC.match(key)) and key[republic.end() :] in _places() - {"china"}:
        name, key = name[republic.end() :], key[republic.end() :]
    if key in _places():
        is_one_case = name.islower() or (name.isupper() and len(name) > 4 and "." not in name)
        return _capitalised(name) if is_one_case else name
    country = countries_by_demonym().get(key)
    return country and _capitalised(country)


def _capitalised(name: str) -> str:
    return " ".join(it if it in _SMALL_WORDS else it.capitalize() for it in name.lower().split())


@cache
def _places() -> frozenset[str]:
    states = (name.lower() for name in _STATES.values())
    return words("countries", "regions", "jurisdictions").union(states)


def with_forms_apart(units: Units) -> Units:
    """The units, with a name such as that of "a Delaware Corporation" split into its parts."""
    if units.lacks({"a", "an"}):
        return units
    apart = Units()
    for unit in units:
        if unit.symbol != NAME or apart.symbol(len(apart) - 1) not in ("a", "an"):
            apart.append(unit)
            continue
        found = _LEGAL_TYPE.search(unit.text or "")
        place = found and (unit.text or "")[: found.start()]
        if not (found and place and is_jurisdiction(place)):
            apart.append(unit)
            continue
        end = unit.start + len(place)
        apart.append(Unit(NAME, place.lower(), unit.start, end, place))
        apart += [Unit(word, word, end, unit.end) for word in found[0].lower().split()]
        apart[-1].aside = unit.aside
    return apart

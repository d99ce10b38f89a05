"""The words by which business prose introduces a firm: "the online fashion retailer Norvane"."""

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_gerund, is_participle
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun
from claimledger.extract.grammar.syntax.chains import QUALIFYING
from claimledger.extract.grammar.syntax.phrases import is_open
from claimledger.extract.grammar.syntax.units import NAME, NATIONALITY, Units

_LONGEST = 11
_UNSURE = QUALIFYING | words("negators", "stand_ins") - {"regional"}
_MARKS = frozenset(["-based", "'s", NATIONALITY, "most"])
_DEGREES = frozenset(["privately", "publicly", "closely", "newly", "wholly", "rapidly"])


def described_firm(units: Units, start: int) -> int | None:
    """The index of the name that a description at `start` leads up to, or None.

    It takes more than `phrases.head_of` does, since the pattern has shown that a firm comes next.
    """
    for index in range(start, min(start + _LONGEST, len(units))):
        unit = units[index]
        if index > start and unit.has_article and unit.symbol != NAME:
            return None
        is_possessor = units.symbol(index + 1) in ("'s", "-based")
        if unit.symbol == NAME and unit.text and not is_possessor and _is_next(units, start, index):
            return index
        if not _describes(units, start, index):
            return None
    return None


def _is_next(units: Units, start: int, name: int) -> bool:
    """Whether the words from `start` make a whole description of the name."""
    link = units.symbol(name - 1)
    if link == ",":  # "a Dutch maker, Tarn, for $2m"
        is_one = units[start].has_article or units.symbol(start) in ("a", "an")
        is_one |= units.symbol(start + 1) == "'s"
        is_closed = units.symbol(name + 1) in (",", ".", "") and units.symbol(name + 2) != NAME
        return is_one and is_closed and name - 2 >= start and _is_firm(units.symbol(name - 2))
    if link == "'s":  # "Japan's Tarn"
        return name == start + 2 and units[start].word in words("countries", "regions", "cities")
    is_degree = units.symbol(name - 2) in _DEGREES and is_participle(link)
    return name > start and (_is_firm(link) or is_degree or link in words("firm_epithets"))


def _is_firm(noun: str) -> bool:
    is_listed = not words("callings", "outfits").isdisjoint([noun, noun.removesuffix("s")])
    return is_listed or "firm" in (kinds_of_noun(noun) or ())


def _describes(units: Units, start: int, index: int) -> bool:
    unit, before, following = units[index], units.symbol(index - 1), units.at(index + 1)
    symbol = unit.symbol
    if symbol in ("a", "an"):
        return index == start
    if symbol == NAME:
        # Any other name may be the one that is meant.
        return following.symbol == "-based" or (index == start and following.symbol == "'s")
    if symbol in (",", "and"):
        is_after_noun = _is_firm(before)
        return index > start and (symbol == "," if following.text else not is_after_noun)
    if is_gerund(symbol) and symbol not in words("sectors", "puffery"):
        return index > start and not _is_firm(before)
    is_adjective = is_participle(symbol) and (before in _DEGREES or unit.has_article)
    return (is_open(unit) or is_adjective or symbol in _MARKS) and symbol not in _UNSURE

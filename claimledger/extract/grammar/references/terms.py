"""Finds the terms that brackets define, and for which name: `Tarn Ltd (the "Company")`."""

from collections.abc import Iterator

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite
from claimledger.extract.grammar.syntax.units import NAME, Unit, Units
from claimledger.extract.kinds import PLACE

# What follows one of these is a term for several names at once.
_SHARED = frozenset(["together", "collectively", "jointly", "each", "individually"])
# These may stand in the description of a party: ", a company registered in Wales".
_IN_A_DESCRIPTION = frozenset("of in under at with by whose".split())
_PARTICIPLES = frozenset(
    "limited owned incorporated organized organised registered located situated established formed "
    "chartered headquartered based listed traded held is".split()
)
_LONGEST_DESCRIPTION = 45


def defined_in(aside: Units) -> Iterator[tuple[str, Unit]]:
    """Each term that brackets put in quotation marks for one name, with its last unit."""
    opening = None
    for index, unit in enumerate(aside):
        if unit.symbol in _SHARED:
            return
        if unit.symbol != '"':
            continue
        if opening is None:
            opening = index
            continue
        quoted = [each for each in aside[opening + 1 : index] if each.symbol not in (",", ".")]
        opening = None
        if len(quoted) == 1:
            # In quotation marks, "we" has been taken for someone else's.
            term = quoted[0].anaphor or quoted[0].word
            yield "we" if term == "you" else term, quoted[0]


def described(units: Units, host: int, term: str) -> Unit | None:
    """The name for which the brackets after the unit at `host` define a `term`, or None.

    A description may stand between the two: `Tarn Inc., a Delaware corporation ("Tarn")`.
    """
    own = units[host] if units[host].symbol == NAME else None
    if own and _shortens(term, own):
        return own
    is_apart = units.symbol(host - 1) not in _IN_A_DESCRIPTION | {",", NAME}
    if own and not (own.referent and own.referent.kinds == PLACE) and is_apart:
        return own
    for index in range(host, max(0, host - _LONGEST_DESCRIPTION), -1):
        unit = units[index]
        if unit.symbol in ("a", "an") and (head := _name_before(units, index)):
            return head
        if _ends_description(units, index) or (index < host and _defines(unit)):
            break
    return own


def _shortens(term: str, name: Unit) -> bool:
    return not set(term.split()).isdisjoint(name.word.replace(",", " ").split())


def _name_before(units: Units, article: int) -> Unit | None:
    """The name that the description at `article` is of, with or without a comma between."""
    has_comma = units.symbol(article - 1) == ","
    name = units.at(article - 1 - has_comma)
    return name if name.text and name.symbol == NAME and (has_comma or name.aside) else None


def _ends_description(units: Units, index: int) -> bool:
    symbol = units[index].symbol
    if symbol in ("and", "with", "by"):
        return units.symbol(index + 1) == NAME and bool(units[index + 1].text)
    is_foreign = symbol in words("prepositions") - _IN_A_DESCRIPTION or symbol in ";:"
    return is_foreign or (is_finite(symbol) and symbol not in _PARTICIPLES and symbol[-1] != "s")


def _defines(unit: Unit) -> bool:
    return any(each.symbol == '"' for each in unit.aside or ())

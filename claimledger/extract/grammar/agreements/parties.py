"""Reads the list of an agreement's parties, each with its description and its role."""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite
from claimledger.extract.grammar.syntax.units import DATE, NAME, Referent, Unit
from claimledger.extract.kinds import ORG, PERSON

_MARKS = frozenset(["(", ")", ":", ",", ".", '"', "between", "among", "amongst", "by"])
_ROLES = words("party_roles")


class Party(NamedTuple):
    """A party at a span. `roles` has what it is defined or said to be: "borrower", "agent"."""

    referent: Referent
    span: tuple[int, int]
    roles: set[str]


def parties_in(units: Sequence[Unit]) -> list[Party]:
    """The parties in a list that starts at the first unit.

    A name is one only where a party is due: at the start, or after "and", a semicolon, or a comma
    that closes the last party. So no town, parent or street in a description is taken.
    """
    found: list[Party] = []
    is_due, is_closed, is_role = True, False, False
    for index, unit in enumerate(units):
        symbol = unit.symbol
        if is_due and (referent := _party(unit)):
            found.append(Party(referent, (unit.start, unit.end), set()))
            is_due, is_closed, is_role = False, True, False
        elif symbol in ("and", ";") or (symbol == "," and (is_closed or is_role)):
            is_due, is_closed = True, False
        elif not (is_due and (symbol in _MARKS or len(symbol) == 1 or symbol in ("ii", "iii"))):
            if symbol in words("after_parties") or _opens_clause(units, index):
                break
            is_role = (
                is_role and symbol not in words("prepositions") - {"as", "for"}
            ) or symbol == "as"
            is_due = is_closed = False
            if found and is_role:
                found[-1].roles.update(unit.word.split())
        if found and any(each.symbol == '"' for each in unit.aside or ()):
            found[-1].roles.update(word for each in unit.aside or () for word in each.word.split())
            is_closed = True
    return found


def _party(unit: Unit) -> Referent | None:
    """The referent of a unit that may be a party. A role such as "the Lenders" is none."""
    referent = unit.referent
    if unit.symbol != NAME or referent is None or not referent.may_be(ORG | PERSON):
        return None
    said = set(referent.name.lower().split())
    is_role = referent.name.lower().split()[-1].removesuffix(
        "s"
    ) in _ROLES and not referent.is_known_as(ORG)
    is_heading = not said.isdisjoint(words("after_parties"))
    return (
        None if is_role or is_heading or unit.within or said <= words("column_words") else referent
    )


def _opens_clause(units: Sequence[Unit], index: int) -> bool:
    """Whether the unit at `index` is a verb that has the whole list for its subject."""
    is_verb = is_finite(units[index].symbol) and units[index].symbol in words("be", "modal_verbs")
    before = units[index - 1] if index else units[index]
    return is_verb and bool(before.aside) and before.symbol != DATE

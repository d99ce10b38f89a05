"""Reads the list of an agreement's parties, each with its description and its role."""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.syntax.units import NAME, Referent, Unit
from claimledger.extract.kinds import FIRM, ORG, PERSON

_MARKS = frozenset(["(", ")", ":", ",", ".", '"', "between", "among", "amongst", "by", "ii", "iii"])
# These close a party that has no name: "the lenders named therein".
_CLOSING = frozenset(["therein", "thereto", "herein", "hereto"])
_GOVERNMENTS = ("city of ", "county of ", "town of ", "village of ")
_AFTER_A_ROLE = words("prepositions") - {"for"}
_ROLES = words("party_roles")
_NO_NAMES = _ROLES | _CLOSING | words("unnamed_parties")


class Party(NamedTuple):
    """A party at a span. `roles` has what it is defined or said to be: "borrower", "agent"."""

    referent: Referent
    span: tuple[int, int]
    roles: set[str]

    @property
    def words(self) -> list[str]:
        return self.referent.name.lower().replace(",", " ").split()


def parties_in(units: Sequence[Unit]) -> list[Party]:
    """The parties in a list that starts at the first unit.

    A name is one only where a party is due: at the start, or after "and", a semicolon, or a comma
    that closes the last party. So no town, parent or street in a description is taken.
    """
    found: list[Party] = []
    is_due, is_closed, is_role = True, False, False
    for index, unit in enumerate(units):
        symbol = unit.symbol
        if is_due and (referent := _party(units, index, is_closed or not found)):
            found.append(Party(referent, (unit.start, unit.end), set()))
            is_due, is_closed, is_role = False, True, False
        elif symbol in ("and", ";") or (symbol == "," and (is_closed or is_role)):
            is_due = True
        elif not (is_due and (symbol in _MARKS or (len(symbol) == 1 and symbol != "a"))):
            if _ends_list(units, index):
                break
            is_role = symbol == "as" or (is_role and symbol not in _AFTER_A_ROLE)
            is_due, is_closed = False, symbol in _CLOSING
            if found and is_role:
                found[-1].roles.update(unit.word.split())
        if found and any(each.symbol == '"' for each in unit.aside or ()):
            found[-1].roles.update(word for each in unit.aside or () for word in each.word.split())
            is_closed = True
    return found


def distinct(parties: list[Party]) -> list[Party]:
    """Each party once, with all of its roles."""
    first: dict[Referent, Party] = {}
    for party in parties:
        first.setdefault(party.referent, party).roles.update(party.roles)
    return list(first.values())


def _party(units: Sequence[Unit], index: int, is_plain: bool) -> Referent | None:
    """The referent of a unit that may be a party. A role such as "the Lenders" is none.

    Unless its place in the list `is_plain`, it has to be known as a firm or a person.
    """
    unit = units[index]
    referent = unit.referent
    if unit.symbol != NAME or referent is None:
        return None
    if unit.word.startswith(_GOVERNMENTS):
        return referent if is_plain else None
    if unit.within or not referent.may_be(ORG | PERSON):
        return None
    if index + 1 < len(units) and units[index + 1].symbol == "'s":
        return None
    said = referent.name.lower().split()
    if all(word in _NO_NAMES or word[:-1] in _NO_NAMES for word in said):
        return None
    if referent.is_known_as(FIRM | PERSON):
        return referent
    is_role = said[-1].removesuffix("s") in _ROLES or words("column_words").issuperset(said)
    is_heading = not words("after_parties", "agreements").isdisjoint(said)
    is_after_name = index > 1 and units[index - 2].symbol == NAME and not is_plain
    return None if is_role or is_heading or is_after_name else referent


def _ends_list(units: Sequence[Unit], index: int) -> bool:
    """Whether the unit at `index` goes on with the sentence, and not with a party's description."""
    symbol, before = units[index].symbol, units[max(0, index - 1)]
    following = units[index + 1].symbol if index + 1 < len(units) else ""
    is_verb = symbol in words("be", "modal_verbs") and bool(before.aside) and index > 0
    is_relative = symbol == "which" and following not in ("expression", "has", "is")
    return is_verb or is_relative or units[index].word in words("after_parties")

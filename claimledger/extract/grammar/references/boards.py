"""Gives "the Board" its owner, so that a pattern for "Tarn's board" matches it too."""

from claimledger.extract.grammar.syntax.phrases import is_open
from claimledger.extract.grammar.syntax.units import NAME, Unit, Units

# The anaphor of the unit that stands for the owner.
BOARD = "board"
_COMMITTEES = ("committee", "committees")
_LONGEST_COMMITTEE = 8


def with_owners(units: Units) -> Units:
    """The units, with an owner and "'s" of no width before each board that names none."""
    if units.lacks({"board"}):
        return units
    owned = Units()
    for index, unit in enumerate(units):
        if unit.symbol == "board" and unit.has_article and _lacks_owner(units, index):
            unit.has_article = False
            owner = Unit(NAME, "company", unit.start, unit.start, anaphor=BOARD)
            owned += [owner, Unit("'s", "'s", unit.start, unit.start)]
        owned.append(unit)
    return owned


def _lacks_owner(units: Units, board: int) -> bool:
    is_full = (units.symbol(board + 1), units.symbol(board + 2)) == ("of", "directors")
    end = board + (3 if is_full else 1)
    following = units.at(end)
    # "Chairman of the Board" is one title, and "the board meeting" is no board.
    is_title = units.symbol(board - 1) == "of" and "chair" in units.symbol(board - 2)
    is_modifier = is_open(following) and following.symbol != "effective" and not is_full
    return not (is_title or is_modifier or _names_owner(units, end))


def _names_owner(units: Units, end: int) -> bool:
    """Whether the words after "board" say whose it is: "of Tarn", "and audit committee of Tarn"."""
    if units.symbol(end) == "and":
        ahead = range(end + 1, end + _LONGEST_COMMITTEE)
        last = next((at for at in ahead if units.at(at).word.endswith(_COMMITTEES)), None)
        return last is not None and _is_firm(units, last + 1)
    # In "told the Board of her plan", the plan is no owner.
    is_told = units.at(end + 1).anaphor in ("he", "she", "i", "they")
    return not is_told and (units.symbol(end) == "of" or _is_firm(units, end))


def _is_firm(units: Units, preposition: int) -> bool:
    return (
        units.symbol(preposition) in ("of", "at", "for") and units.symbol(preposition + 1) == NAME
    )

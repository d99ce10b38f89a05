"""Gives "the Board" its owner, so that a pattern for "Tarn's board" matches it too."""

from claimledger.extract.grammar.syntax.phrases import is_open
from claimledger.extract.grammar.syntax.units import NAME, Unit, Units

# The anaphor of the unit that stands for the owner.
BOARD = "board"


def with_owners(units: Units) -> Units:
    """The units, with an owner and "'s" of no width before each board that names none."""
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
    following = units.at(board + (3 if is_full else 1))
    # "Chairman of the Board" is one title, and "the board meeting" is no board.
    is_title = units.symbol(board - 1) == "of" and "chair" in units.symbol(board - 2)
    is_modifier = is_open(following) and following.symbol != "effective" and not is_full
    is_owned = following.symbol == "of" or (
        following.symbol == "at" and units.symbol(board + (4 if is_full else 2)) == NAME
    )
    return not (is_title or is_modifier or is_owned)

"""Lists of names that a word such as "including" announces.

That word shows that a list follows, so it needs no closing "and", and may have items that are not
understood: "including Tarn, 4Rope, the Tain firm Wexo and Norvane, among others".
"""

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite
from claimledger.extract.grammar.syntax.phrases import Item, head_of, is_whole, items
from claimledger.extract.grammar.syntax.units import NAME, Units

_ANNOUNCING = frozenset("including include includes included like notably".split())
_JOINTS = (",", "and", ";")
_LONGEST_ODD_ITEM = 4
_MOST_ITEMS = 40
_BREAKS = words("relatives", "subordinators", "negators", "excluding") | {"but", "with", "to", "a"}


def is_announced(units: Units, start: int) -> bool:
    """Whether the words before `start` say that a list begins there."""
    index = start - 1 - (units.symbol(start - 1) == ":")
    pair = (units.symbol(index - 1), units.symbol(index))
    return pair[1] in _ANNOUNCING or pair == ("such", "as")


def is_long_list(units: Units, head: int) -> bool:
    """Whether four names with only commas between start at `head`, in a list that never closes."""
    is_run = all(units.at(head + step).text for step in (2, 4, 6))
    is_run &= all(units.symbol(head + step) == "," for step in (1, 3, 5))
    return is_run and len(items(units, head, "")) == 1


def enumerated(units: Units, head: int) -> list[Item]:
    """The name at `head`, and each later name that is a whole item of the same list."""
    found = [Item(head, head + 1)]
    index, is_closed = head + 1, False
    while units.symbol(index) in _JOINTS and not is_closed and len(found) < _MOST_ITEMS:
        start = index + 1 + (units.symbol(index + 1) == "and")
        is_closed = units.symbol(start - 1) == "and"
        named = head_of(units, start)
        if named is not None and units[named].text and _ends_item(units, named, is_closed):
            found.append(Item(named, index := named + 1))
        elif (end := _odd_item_end(units, start)) is not None:
            index = end
        else:
            break
    # Of two names with only a comma between them, the second may say where the first is.
    return found if is_closed or len(found) > 2 else found[:1]


def _ends_item(units: Units, head: int, is_last: bool) -> bool:
    following = units.symbol(head + 1)
    if following in (*_JOINTS, ".", ""):
        return True
    is_plain = following not in ("of", "at", NAME) and not is_finite(following)
    return is_plain and is_whole(units, head) and (is_last or following == "among")


def _odd_item_end(units: Units, start: int) -> int | None:
    """The index of the comma or "and" after a short item that is no name. None if it is no item."""
    for index in range(start, start + _LONGEST_ODD_ITEM + 1):
        symbol = units.symbol(index)
        if symbol in _JOINTS:
            return index if index > start else None
        if not symbol or symbol in _BREAKS or is_finite(symbol):
            break
    return None

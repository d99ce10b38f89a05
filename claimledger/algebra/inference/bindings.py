"""The values that a pattern's variables and constants are bound to, and how they compare."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.shares import percentage
from claimledger.algebra.inference.spells import Portion
from claimledger.model.values import Value, typed_value
from claimledger.results import Status

ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Bound(NamedTuple):
    """The value that a variable or constant of a pattern is bound to.

    Two are the same if their nodes are equal. `range` is set for a derived share that is known only
    to lie between two percentages.
    """

    node: Node
    value: Value
    range: Portion | None = None


def value_of_share(share: Portion) -> Value:
    least, most = map(percentage, share)
    return (
        typed_value("number", least) if least == most else typed_value("text", f"{least} to {most}")
    )


def is_same(found: Bound, wanted: Bound) -> bool:
    """Whether a value found in the graph matches a wanted one. 1984-03-02 matches a wanted 1984."""
    if "entity" in (found.value.type, wanted.value.type):
        return found.node == wanted.node
    return wanted.value.includes(found.value) or (
        found.value.tolerance is not None and found.value.includes(wanted.value)
    )


def is_ordered(value: Value) -> bool:
    return value.quantity is not None or value.type == "date"


def compare(left: Bound, sign: str, right: Bound) -> Status | None:
    """The status of the comparison `left sign right`.

    None if it is false, and uncertain if it is true of only part of a range.
    """
    if sign not in ORDERS:
        if left.range and (amounts := _amounts(left, right)):
            (least, most), (low, high) = amounts
            if least <= high and low <= most:
                return "uncertain"
        return "supported" if is_same(left, right) == (sign == "=") else None
    ranges = ranges_of(left, right)
    outcomes = [ORDERS[sign](a, b) for a in ranges[0] for b in ranges[1]] if ranges else []
    return ("supported" if all(outcomes) else "uncertain") if any(outcomes) else None


def ranges_of(left: Bound, right: Bound) -> list[tuple[Any, Any]] | None:
    """A (least, most) pair for each of the two values, so that they can be ordered.

    None unless both are dates, or both are amounts in one unit.
    """
    return _amounts(left, right) or _dates(left.value, right.value)


def _amounts(*pair: Bound) -> list[tuple[Any, Any]] | None:
    units, ranges = set(), []
    for _, value, portion in pair:
        if portion:
            units.add("%")
            ranges.append((portion.least, portion.most))
        elif value.quantity:
            units.add(value.quantity.unit)
            ranges.append((value.quantity.amount, value.quantity.amount))
    return ranges if len(ranges) == 2 and len(units) == 1 else None


def _dates(*pair: Value) -> list[tuple[Any, Any]] | None:
    """Two dates as ranges to compare, or None if either is no date.

    They are cut to the precision of the vaguer, so March 2020 is neither before nor after 2020.
    """
    if not all(value.type == "date" or re.fullmatch(r"\d{4}", value.text) for value in pair):
        return None
    texts = [value.text.removesuffix("Z") for value in pair]
    width = min(map(len, texts))
    return [(text[:width], text[:width]) for text in texts]

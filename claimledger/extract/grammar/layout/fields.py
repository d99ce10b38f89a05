"""The values in one line of a form, each with its dates and its percentage."""

from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.english.lexicon import words
from claimledger.extract.grammar.dates import Role
from claimledger.extract.grammar.patterns.shapes import Label
from claimledger.extract.grammar.syntax import spans
from claimledger.extract.grammar.syntax.phrases import head_of
from claimledger.extract.grammar.syntax.units import (
    ADDRESS,
    DATE,
    NAME,
    NOTHING,
    Dropped,
    Unit,
    Units,
)
from claimledger.extract.kinds import ANY, PLACE, Kinds

_BOUNDS: dict[str, Role] = dict.fromkeys(["appointed", "elected", "joined", "started"], "from")
_BOUNDS |= dict.fromkeys(["resigned", "retired", "ceased", "left", "removed"], "until")
_JOINTS = frozenset([",", "and", ";", "/", "–", ":", "|", "."])


class FieldValue(NamedTuple):
    """One value in a line, and the dates and percentage that go with it."""

    units: list[Unit]
    details: list[Unit]


def values_in(given: Units, kinds: Kinds, label: Label) -> list[FieldValue]:
    """The values in a line, after its label.

    All of it has to be values, their details and punctuation, or this raises `Dropped`.
    """
    if (
        kinds == {"address"}
        and given.symbol(0) != ADDRESS
        and any(u.word[:1].isdigit() for u in given)
    ):
        return [FieldValue(given[: -1 if given[-1].symbol == "." else None], [])]
    values: list[FieldValue] = []
    leading: list[Unit] = []
    index = 0
    while index < len(given):
        unit = given[index]
        end = _value_end(given, index, kinds, label)
        if end and (not values or given.symbol(index - 1) in _JOINTS):
            values.append(FieldValue(given[index:end], leading))
            leading, index = [], end - 1
        elif unit.symbol in (DATE, "<percent>"):
            (values[-1].details if values else leading).append(unit)
        elif unit.symbol not in _JOINTS:
            raise Dropped("the line has more in it than a plain value")
        aside = given[index].aside or []
        if any(
            each.symbol in words("stand_ins", "hedges", "not_yet", "formerly", "negators")
            or each.symbol == "?"
            for each in aside
        ):
            raise Dropped("the brackets qualify it")
        if values:
            values[-1].details.extend(
                _as_bound(each, before.symbol)
                for before, each in pairwise([NOTHING, *aside])
                if each.when or each.symbol == "<percent>"
            )
        index += 1
    if not values:
        raise Dropped("the line has no value of the right kind")
    return values


def _as_bound(unit: Unit, before: str) -> Unit:
    """A date unit with the role "from" or "until", if the word `before` it implies one.

    In "(appointed 1 May 2020)" it is "from". Any other unit is returned unchanged.
    """
    if unit.when is None or before not in _BOUNDS:
        return unit
    return replace(unit, when=unit.when._replace(role=_BOUNDS[before]))


def _value_end(given: Units, index: int, kinds: Kinds, label: Label) -> int | None:
    unit = given[index]
    if label.packed.values:
        ends = spans.one_of(
            given, index, [w for each in label.packed.values.values() for w in each]
        )
    elif unit.symbol != NAME and (unit.symbol[1:-1] in kinds or (unit.referent and kinds >= PLACE)):
        ends = [index + 1]
    elif not kinds.isdisjoint(ANY):
        head = head_of(given, index)
        ends = [] if head is None else [head + 1]
    else:
        ends = [
            end
            for kind, find in spans.FINDERS.items()
            if kind in kinds
            for end in find(given, index)
        ]
    return max(ends, default=None)

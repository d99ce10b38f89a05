"""The ids of unread passages and discrepancies, which say where in the log their words are.

Neither is logged, so an id has to be enough to find it again: "12:0-45/address" is an unread
passage on that predicate, and "12:0-45/17:3-60" a discrepancy.
"""

from typing import NamedTuple

from claimledger import lazy
from claimledger.errors import InputError
from claimledger.model.checks import shown
from claimledger.model.predicates import check_predicate_name

_PLACE = r"([1-9][0-9]{0,17}):([0-9]{1,12})-([0-9]{1,12})"
_ID = lazy.pattern(rf"{_PLACE}/(?:{_PLACE}|(.+))")


class Place(NamedTuple):
    """A span of the source that entry number `source` logged."""

    source: int
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.source}:{self.start}-{self.end}"


class Doubt(NamedTuple):
    """One place with the `predicate` that it may bear on, or two places that disagree."""

    places: tuple[Place, ...]
    predicate: str | None = None

    @property
    def id(self) -> str:
        return "/".join(filter(None, [*map(str, sorted(self.places)), self.predicate]))


def unread_id(place: Place, predicate: str) -> str:
    return Doubt((place,), predicate).id


def discrepancy_id(one: Place, other: Place) -> str:
    """The same whichever side is given first."""
    return Doubt((one, other)).id


def read_doubt(given: object) -> Doubt:
    found = _ID.fullmatch(given.strip()) if isinstance(given, str) else None
    if found is None:
        raise InputError(
            f"{shown(given)} is no unread passage or discrepancy; give one, or its id as "
            "`get` or `discrepancies` shows it"
        )
    *numbers, predicate = found.groups()
    places = [Place(*map(int, numbers[at : at + 3])) for at in (0, 3) if numbers[at]]
    return Doubt(tuple(sorted(places)), predicate and check_predicate_name(predicate))

"""Checks on what callers pass in, so that both databases refuse the same things in one way."""

import re
import reprlib
from collections.abc import Collection, Iterable
from typing import TypeVar

from claimledger.errors import InputError

# The limits on any one text, a source's included; on any number, so that it fits a column; and on a
# token budget.
LONGEST_TEXT = 20_000_000
LARGEST_WHOLE = 2**62
LARGEST_BUDGET = 100_000_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_Choice = TypeVar("_Choice", bound=str)


class _Brief(reprlib.Repr):
    """Shortens a caller's value for an error message."""

    def repr_int(self, x: int, level: int) -> str:
        """The number, unless it is huge: Python refuses to spell out thousands of digits."""
        return super().repr_int(x, level) if x.bit_length() < 1000 else "a huge number"


_brief = _Brief()
_brief.maxstring = 60
shown = _brief.repr


def check_text(text: object, what: str, *, limit: int = LONGEST_TEXT) -> str:
    """Return `text` as a plain `str`.

    Raises `InputError` unless it is a string that is not blank, is within `limit` and can be stored
    in every database.
    """
    if not isinstance(text, str):
        raise InputError(f"{what} is {shown(text)}; give it as text")
    if not text or text.isspace():
        raise InputError(f"{what} is empty; give it some text")
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters; keep it to {limit:,}")
    if found := _UNSTORABLE.search(text):
        culprit = "a NUL" if found[0] == "\0" else "a lone surrogate"
        raise InputError(f"{what} has {culprit} at character {found.start()}; remove it")
    # A subclass, such as an enum member or a numpy string, cannot be encoded.
    return text if type(text) is str else str.__str__(text)


def check_choice(choice: object, what: str, choices: Collection[_Choice]) -> _Choice:
    for known in choices:
        if choice == known:
            return known
    raise InputError(f"{what} is {shown(choice)}; use one of: {', '.join(choices)}")


def check_fields(given: Iterable[object], known: Collection[str]) -> None:
    """Refuse any name that is not among the `known`."""
    for name in given:
        if name not in known:
            raise InputError(f"there is no field {shown(name)}; use any of: {', '.join(known)}")


def check_flag(flag: object, what: str) -> bool:
    if not isinstance(flag, bool):
        raise InputError(f"{what} is {shown(flag)}; use true or false")
    return flag


def check_whole(number: object, what: str, least: int, most: int | None = None) -> int:
    """`number` as an int. Raises `InputError` unless it is whole, and from `least` to `most`."""
    if isinstance(number, float) and number.is_integer() and number > 1:
        number = int(number)  # as data frames write 70; but 1.0 may be meant as "all"
    if type(number) is int and number > LARGEST_WHOLE and most is None:
        most = LARGEST_WHOLE
    if type(number) is int and least <= number and (most is None or number <= most):
        return number
    span = f"of {least} or more" if most is None else f"from {least} to {most}"
    raise InputError(f"{what} is {shown(number)}; use a whole number {span}")


def check_budget(tokens: object) -> int | None:
    return None if tokens is None else check_whole(tokens, "budget", 0, LARGEST_BUDGET)

"""Scopes: the names that keep one customer's entries from another's, and their numbers in the log.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Iterable
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.model.checks import shown

LONGEST_NAME = 200
# In a header, in place of a scope's number: only the unrestricted ledger sees the entry.
PRIVATE = 0


class Restriction(NamedTuple):
    """The `scope` in which a restricted ledger writes, and those that it may `also` read."""

    scope: str
    also: frozenset[str] = frozenset()

    @property
    def names(self) -> list[str]:
        return [self.scope, *sorted(self.also)]


def check_scope(name: object) -> str:
    """A scope's name, exactly as given. Nothing is trimmed, so two names never become one."""
    if not isinstance(name, str) or not name:
        raise InputError(f"the scope is {shown(name)}; give a name, such as 'user/8f3a'")
    if len(name) > LONGEST_NAME:
        raise InputError(f"the scope has {len(name):,} characters; give at most {LONGEST_NAME}")
    if name != name.strip() or not name.isprintable():
        raise InputError(
            f"the scope {shown(name)} has a space at one end, or a character that cannot be "
            "printed; leave that out"
        )
    return name


def read_restriction(scope: object, also: object) -> Restriction:
    if isinstance(also, str | bytes) or not isinstance(also, Iterable):
        raise InputError(f"also is {shown(also)}; give a list of scopes, such as ['policies']")
    own = check_scope(scope)
    return Restriction(own, frozenset(map(check_scope, also)) - {own})

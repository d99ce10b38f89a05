"""Someone whose credential has been checked, and the scopes in which they may act."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from claimledger import InputError
from claimledger.server.problems import Forbidden
from claimledger.server.roles import CALLS_OF, roles_for


class Restriction(NamedTuple):
    scope: str
    also: tuple[str, ...]


@dataclass(frozen=True)
class Caller:
    """The bearer of a token or a JWT. `name` is the actor of all that they log.

    `scopes` and `also` are patterns; with no `scopes`, the whole ledger is theirs. A token is only
    known to hold in the ledger that it was `checked_in`, and a JWT, which has None, holds in all
    its `ledgers`.
    """

    name: str
    roles: tuple[str, ...]
    ledgers: tuple[str, ...]
    scopes: tuple[str, ...]
    also: tuple[str, ...]
    checked_in: str | None
    secret: str = field(repr=False)

    def may(self, call: str) -> bool:
        return any(call in CALLS_OF[role] for role in self.roles)

    def check(self, call: str, what: str | None = None) -> None:
        """Raise unless they may make the call. `what` is the thing that needs it, if not itself."""
        if not self.may(call):
            raise Forbidden(
                f"{what or call} is for the role {' or '.join(roles_for(call))}, and yours is "
                f"{' and '.join(self.roles)}"
            )

    def restriction(self, scope: str | None, also: Sequence[str] | None) -> Restriction | None:
        """Where a request acts, given what it asked for. None is the whole ledger."""
        if pattern := next((it for it in (scope or "", *(also or ())) if "*" in it), None):
            raise InputError(f"{pattern[:200]!r} is a pattern; a request names each of its scopes")
        if not self.scopes:
            if scope is None and also:
                raise InputError("also needs a scope; give one, or leave it out")
            return None if scope is None else Restriction(scope, tuple(also or ()))
        if scope is None:
            if len(self.scopes) > 1 or not _plain(self.scopes):
                raise Forbidden(f"give a scope, within {', '.join(self.scopes)}")
            [scope] = self.scopes
        _check_within(scope, self.scopes)
        for each in also or ():
            _check_within(each, self.scopes + self.also)
        return Restriction(scope, _plain(self.also) if also is None else tuple(also))


def _plain(patterns: Iterable[str]) -> tuple[str, ...]:
    """The patterns that name one scope each."""
    return tuple(pattern for pattern in patterns if "*" not in pattern)


def _check_within(scope: str, patterns: Sequence[str]) -> None:
    # A scope's name is opaque, so of fnmatch's signs only the star is one here.
    starred = (pattern.replace("[", "[[]").replace("?", "[?]") for pattern in patterns)
    if not any(fnmatchcase(scope, pattern) for pattern in starred):
        raise Forbidden(f"the scope {scope[:200]!r} is outside yours: {', '.join(patterns)}")

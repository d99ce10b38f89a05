"""Keeps what only rare entries can change, such as a definition, from one transaction to the next.

Nothing is ever marked stale. A value is kept with the last entry that it depends on, which each
transaction reads with the `head`. After another writer's entry or a rollback, the two differ.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from sqlalchemy import Connection

from claimledger.ledger.db.database import kept_by
from claimledger.ledger.db.head import Head, Landmark
from claimledger.ledger.db.prefix import Prefix

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Function = Callable[Concatenate[Prefix, _P], _R]

# For each ledger. A scope in use takes about a dozen, of some 500 bytes each.
MOST_VALUES = 100_000
# As a kind, for `kept`: the definitions in the prefix's own sections. With many scopes, some other
# is defining something nearly all the time.
SEEN_DEFINITION = "seen definition"


def kept(*kinds: str) -> Callable[[_Function[_P, _R]], _Function[_P, _R]]:
    """Decorate a function of a prefix whose result only entries of these kinds, or erasure, change.

    The kinds cannot be source, claim, receipt or action. The other arguments must be hashable and
    given by position, and nobody may alter the result, since threads share it.
    """

    def decorate(function: _Function[_P, _R]) -> _Function[_P, _R]:
        compute: Callable[..., Any] = function

        @wraps(function)
        def keeping(prefix: Prefix, /, *arguments: Any) -> Any:
            if (head := prefix.head) is None or (values := head.kept) is None:
                return compute(prefix, *arguments)
            newest, leaf = max([_last(prefix, head, kind) for kind in kinds])
            if leaf is None:  # this write has added one, and may not have indexed it yet
                return compute(prefix, *arguments)
            when = (prefix.position if prefix.position < newest else None, prefix.version)
            key = (function, *when, prefix.sections, prefix.home, prefix.is_restricted, *arguments)
            known_at, value = values.get(key, (None, None))
            if known_at != leaf:
                value = compute(prefix, *arguments)
                if len(values) >= MOST_VALUES:
                    values.clear()
                values[key] = leaf, value
            return value

        return cast(_Function[_P, _R], keeping)

    return decorate


def _last(prefix: Prefix, head: Head, kind: str) -> Landmark:
    if kind != SEEN_DEFINITION:
        return head.last[kind]
    anywhere = head.last["definition"]
    if not head.defined or anywhere[1] is None:
        return anywhere
    return max([head.defined.get(section, anywhere) for section in (prefix.home, *prefix.sections)])


def values_since(connection: Connection, ledger_id: int, erasure: Landmark) -> dict[Hashable, Any]:
    """A ledger's kept values. An erasure empties them, so that none repeats what it took."""
    caches, key = kept_by(connection), (kept, ledger_id)
    era, values = caches.get(key) or (None, {})
    if era != erasure:
        _, values = caches[key] = (erasure, {})
    return values


def forget(prefix: Prefix) -> None:
    """Drop a ledger's kept values, which may have been read from tables that were damaged."""
    kept_by(prefix.connection).pop((kept, prefix.ledger_id), None)

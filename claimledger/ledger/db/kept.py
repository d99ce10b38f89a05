"""Keeps what only rare entries can change, such as a definition, from one transaction to the next.

Nothing is ever marked stale. A value is filed under the last entries that it depends on, which each
transaction reads with the `head`. After another writer's entry or a rollback, nobody asks for it.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from sqlalchemy import Connection

from claimledger.ledger.db.database import kept_by
from claimledger.ledger.db.head import Landmark
from claimledger.ledger.db.prefix import Prefix

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Function = Callable[Concatenate[Prefix, _P], _R]

# For each ledger. A scope in use takes about a dozen.
MOST_VALUES = 8192
_MISSING = object()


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
            newest, leaf = max(map(head.last.__getitem__, kinds))
            if leaf is None:  # this write has added one, and may not have indexed it yet
                return compute(prefix, *arguments)
            when = (leaf, min(prefix.position, newest), prefix.version)
            key = (function, when, prefix.sections, prefix.home, prefix.is_restricted, arguments)
            value = values.get(key, _MISSING)
            if value is _MISSING:
                value = compute(prefix, *arguments)
                if len(values) >= MOST_VALUES:
                    values.clear()
                values[key] = value
            return value

        return cast(_Function[_P, _R], keeping)

    return decorate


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

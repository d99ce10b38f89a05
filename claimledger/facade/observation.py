"""Which methods are calls, and the wrapper by which each emits `services.telemetry`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from claimledger.services import telemetry

# These say how and by whom calls are made, so each front has its own.
_NOT_CALLS = ("as_of", "within", "acting_as", "authenticate", "transaction", "once", "close")
_Class = TypeVar("_Class", bound=type)


def calls_of(owner: type) -> dict[str, Callable[..., Any]]:
    """The methods of `Ledger` or `View` that are calls, by name."""
    methods = inspect.getmembers(owner, inspect.isfunction)
    return {name: it for name, it in methods if not name.startswith("_") and name not in _NOT_CALLS}


def observed(owner: _Class) -> _Class:
    """A class decorator that wraps each call, its own or inherited."""
    for name, method in calls_of(owner).items():
        setattr(owner, name, _observed(name, method))
    return owner


def _observed(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not telemetry.is_wanted():
            return method(self, *args, **kwargs)
        ledger = self._own_store.ledger.name
        return telemetry.observe(name, ledger, lambda: method(self, *args, **kwargs))

    return call

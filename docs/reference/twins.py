"""The stub that gives type checkers the methods of `AsyncView` and `AsyncLedger`."""

from claimledger.facade.calls import LEDGER_CALLS, VIEW_CALLS

_HEAD = """\
# Generated from the table of calls by `python -m docs.reference`. Do not edit.

from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, TypeVar

from claimledger.facade.ledger import Ledger
from claimledger.facade.view import View

_P = ParamSpec("_P")
_R = TypeVar("_R")

def _twin(
    method: Callable[Concatenate[Any, _P], _R],
) -> Callable[Concatenate[Any, _P], Coroutine[Any, Any, _R]]: ...
"""


def stub() -> str:
    classes = (
        f"\nclass {owner}Twins:\n" + "".join(f"    {it} = _twin({owner}.{it})\n" for it in calls)
        for owner, calls in (("View", VIEW_CALLS), ("Ledger", LEDGER_CALLS))
    )
    return _HEAD + "".join(classes)

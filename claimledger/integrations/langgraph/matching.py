"""Filters on values, and conditions on namespaces, as LangGraph documents them."""

import operator
from collections.abc import Mapping
from typing import Any

from langgraph.store.base import MatchCondition

from claimledger import InputError

_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def passes(value: Mapping[str, Any], wanted: Mapping[str, Any] | None) -> bool:
    return all(_matches(value.get(key), each) for key, each in (wanted or {}).items())


def _matches(value: object, wanted: object) -> bool:
    if isinstance(wanted, Mapping):
        if any(str(key).startswith("$") for key in wanted):
            return all(_compares(value, *condition) for condition in wanted.items())
        return isinstance(value, Mapping) and passes(value, wanted)
    if isinstance(wanted, list | tuple):
        if not isinstance(value, list) or len(value) != len(wanted):
            return False
        return all(map(_matches, value, wanted))
    return value == wanted


def _compares(value: Any, name: str, bound: Any) -> bool:
    """Whether a value meets a condition. Numbers order as numbers, and dates as texts."""
    if name in _EQUALITIES:
        return bool(_EQUALITIES[name](value, bound))
    if name not in _ORDERINGS:
        known = ", ".join([*_EQUALITIES, *_ORDERINGS])
        raise InputError(f"the filter has the operator {name!r}; use one of: {known}")
    if isinstance(value, int | float) and isinstance(bound, int | float):
        return bool(_ORDERINGS[name](value, bound))
    try:
        return bool(_ORDERINGS[name](float(value), float(bound)))
    except (TypeError, ValueError, OverflowError):
        return isinstance(value, str) and isinstance(bound, str) and _ORDERINGS[name](value, bound)


def meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    if condition.match_type not in ("prefix", "suffix"):
        raise InputError(f"the match type is {condition.match_type!r}; use prefix or suffix")
    path = tuple(condition.path)
    if len(namespace) < len(path):
        return False
    start = 0 if condition.match_type == "prefix" else len(namespace) - len(path)
    return all(
        wanted in ("*", label) for wanted, label in zip(path, namespace[start:], strict=False)
    )

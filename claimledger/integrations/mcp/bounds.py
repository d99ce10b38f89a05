"""Keeping a result small enough for a model, and saying what that left out."""

import json
from typing import Any

MOST_CHARACTERS = 40_000
# Ever tighter: the most items of a list, and the most characters of a text.
_STEPS = ((50, 2000), (10, 1000), (5, 500), (3, 300), (2, 200))
# The caller's own limit or budget has bounded these.
_SPARED = ("items", "prompt")


def bounded(result: dict[str, Any]) -> dict[str, Any]:
    """The result, cut down until it fits.

    Beside a field that is cut, `FIELD_omitted` counts the items or characters that went.
    """
    if _fits(result):
        return result
    trials = [(step, _SPARED) for step in _STEPS] + [(step, ()) for step in _STEPS]
    for (items, characters), spared in trials:
        if _fits(cut := _cut(result, items, characters, spared) | {"truncated": True}):
            return cut
    frame = {key: it for key, it in result.items() if not isinstance(it, list | dict)}
    note = "The result is too large to show; ask about less."
    return {**_cut(frame, *_STEPS[-1]), "truncated": True, "note": note}


def _fits(result: dict[str, Any]) -> bool:
    return len(json.dumps(result, ensure_ascii=False)) <= MOST_CHARACTERS


def _cut(
    data: dict[str, Any], items: int, characters: int, spared: tuple[str, ...] = ()
) -> dict[str, Any]:
    def inner(part: Any) -> Any:
        if isinstance(part, list):
            return [inner(each) for each in part]
        return _cut(part, items, characters) if isinstance(part, dict) else part

    kept = {}
    for key, field in data.items():
        is_long = isinstance(field, list | str) and key not in spared
        # Rivals come last among an item's claims, and one side must never stand alone.
        if is_long and key == "claims" and data.get("contested") and len(field) > items:
            kept[key] = inner(_one_of_each_side_first(field)[:items])
            kept["claims_omitted"] = len(field) - items
        elif is_long and len(field) > (most := items if isinstance(field, list) else characters):
            kept[key], kept[f"{key}_omitted"] = inner(field[:most]), len(field) - most
        else:
            kept[key] = inner(field)
    return kept


def _one_of_each_side_first(claims: list[dict[str, Any]]) -> list[dict[str, Any]]:
    firsts: dict[object, dict[str, Any]] = {}
    for claim in claims:
        firsts.setdefault((claim["predicate"], claim["value"], claim["negated"]), claim)
    ids = {claim["id"] for claim in firsts.values()}
    leading = sorted(firsts.values(), key=lambda it: (it["state"] != "contested", it["predicate"]))
    return [*leading, *(claim for claim in claims if claim["id"] not in ids)]

"""The claims and passages in a logged result, as a replay and a report list them.

A result may be an earlier version's, so no key is counted on that some version lacks.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple


class Returned(NamedTuple):
    """A claim or passage that a read returned. An erased one has an empty `source`.

    Only a claim has an `entry`, a `statement` and a `state`. `warning` is what the reader was told
    of it, such as "outdated". `passage` is the quote of the item that it came with, if any.
    """

    source: str = ""
    source_id: str = ""
    quote: str = ""
    entry: int | None = None
    statement: str = ""
    state: str = ""
    warning: str = ""
    passage: str | None = None


def returned(data: Any, passage: str | None = None, field: str = "") -> Iterator[Returned]:
    """Everything that a result cites, in order. `field` is the name that `data` was found under."""
    if data == {"erased": True}:
        yield Returned()
    elif isinstance(data, list):
        for inner in data:
            yield from returned(inner, passage, field)
    elif isinstance(data, dict):
        if isinstance(cited := data.get("citation"), dict):
            place = cited["source"], cited["source_id"], cited["quote"] or ""
            claim = data.get("entry"), _statement(data), data.get("state", "")
            yield Returned(*place, *claim, _warning(data, field), passage)
            if field == "discrepancies":  # its sides are the item and this citation again
                return
            passage = place[-1]
        elif "source_id" in data and "text" in data:
            yield Returned(data["name"], data["source_id"], data["text"])
        for name, inner in data.items():
            yield from returned(inner, passage, name)


def _statement(data: dict[str, Any]) -> str:
    if "modality" not in data:
        return ""
    return f"{data['subject']}, {data['predicate']}: {'not ' * data['negated']}{data['value']}"


def _warning(data: dict[str, Any], field: str) -> str:
    if field == "unread":
        return f"unread passage on {data['predicate']}"
    if field == "discrepancies":
        return f"discrepancy in {data['reason']}"
    return ", ".join(data.get("labels", ()))

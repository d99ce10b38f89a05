"""The outcome of a logged result, and its claims and passages, as a replay and a report give them.

A result may be an earlier version's, so no key is counted on that some version lacks.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from claimledger.results.audit import Receipt


class Outcome(NamedTuple):
    """How a read came out. Its `status` outlives any erasure, and is empty if the read has none.

    That of a `require` is "granted", with its value as the `detail`, or else "refused", with a
    `cause` and the reason. If the result `is_erased`, in whole or in part, there is no detail.
    """

    status: str
    cause: str
    detail: str
    is_erased: bool


def outcome_of(receipt: Receipt, result: dict[str, Any]) -> Outcome:
    # A result's own `erased` only says that an erasure came before it. Any erasure of the result
    # takes its digest.
    is_erased, logged = receipt.digest is None, receipt.outcome or ""
    if receipt.operation != "require":
        status = logged or result.get("answer", {}).get("status", "")
        return Outcome(status, "", "", is_erased)
    detail = result.get("reason" if logged else "value") or ""
    return Outcome("refused" if logged else "granted", logged, detail, is_erased)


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

"""What a receipt's read returned, as it was logged."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from claimledger.report import bounds
from claimledger.results import Change, Replay, wording


class ShownItem(NamedTuple):
    """A claim or passage that a read returned.

    Only a claim has an `entry`. An erased item has an empty `source`.
    """

    entry: int | None
    statement: str
    source: str
    quote: str
    # It came with a passage. Its quote is left out if the passage has it.
    is_nested: bool = False


class ShownRead(NamedTuple):
    """A receipt's read as the page shows it: what was asked, returned, and has changed since."""

    replay: Replay
    arguments: list[tuple[str, str]]
    outcome: str | None
    returned: list[ShownItem]
    more_returned: int
    changes: list[tuple[str, str]]
    more_changes: int


def read_of(replay: Replay) -> ShownRead:
    """What the page shows of a replayed receipt.

    A result may be an earlier version's, so only the keys that every version has are read.
    """
    result, given = replay.result, replay.receipt.arguments or {}
    outcome = result.get("reason") if result.get("cause") else result.get("value")
    returned = list(_once_each(_returned(result)))
    asked = sorted(given.items(), key=lambda it: it[0] not in ("query", "subject"))
    changes = list(dict.fromkeys(map(_change, replay.changes)))
    return ShownRead(
        replay,
        [(name, _words(it)) for name, it in asked if it is not None and it != []],
        outcome or result.get("status") or result.get("digest"),
        returned[: bounds.RETURNED],
        len(returned[bounds.RETURNED :]),
        changes[: bounds.RETURNED],
        len(changes[bounds.RETURNED :]),
    )


def _words(argument: object) -> str:
    if isinstance(argument, dict) and "name" in argument:
        return wording.named(argument["name"], argument.get("id"))
    return ", ".join(map(_words, argument)) if isinstance(argument, list) else str(argument)


def _returned(data: Any, passage: str | None = None) -> Iterator[ShownItem]:
    if data == {"erased": True}:
        yield ShownItem(None, "", "", "")
    elif isinstance(data, dict):
        if isinstance(cited := data.get("citation"), dict):
            quote, is_nested = cited["quote"] or "", passage is not None
            own = "" if quote in (passage or "") else quote
            yield ShownItem(data.get("entry"), _statement(data), cited["source"], own, is_nested)
            passage = quote
        elif "source_id" in data and "text" in data:
            yield ShownItem(None, "", data["name"], data["text"])
        yield from _returned(list(data.values()), passage)
    elif isinstance(data, list):
        for inner in data:
            yield from _returned(inner, passage)


def _once_each(items: Iterator[ShownItem]) -> Iterator[ShownItem]:
    """The items, without repeats of a claim unless it is nested in a passage.

    An answer lists a claim under its value, and again in each conflict.
    """
    seen = set()
    for item in items:
        if item.is_nested or item.entry is None or item.entry not in seen:
            yield item
        seen.add(item.entry)


def _statement(data: dict[str, Any]) -> str:
    if "modality" not in data:
        return ""
    state = f" ({data['state']})" if "state" in data else ""
    return (
        f"{data['subject']}, {data['predicate']}: {'not ' * data['negated']}{data['value']}{state}"
    )


def _change(change: Change) -> tuple[str, str]:
    kind = change.kind + ", back-dated" * change.back_dated
    if claim := change.claim:
        cause = f", by {wording.value_of(change.cause)}" if change.cause else ""
        return kind, f"{wording.statement(claim)} ({wording.place_of(claim.citation)}){cause}"
    if conflict := change.conflict:
        return kind, f"conflict over {wording.topic(conflict)}, {wording.extent(conflict)}"
    if change.ruling:
        return kind, f"ruling {change.ruling.entry}, for {wording.ruled_for(change.ruling)}"
    return kind, wording.judged(change.judgement) if change.judgement else ""

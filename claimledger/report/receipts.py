"""What a receipt's read returned, as it was logged."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.report import bounds
from claimledger.results import Change, Replay, wording
from claimledger.results.returned import Returned, returned


class ShownRead(NamedTuple):
    """A receipt's read as the page shows it: what was asked, returned, and has changed since."""

    replay: Replay
    arguments: list[tuple[str, str]]
    outcome: str | None
    returned: list[Returned]
    more_returned: int
    changes: list[tuple[str, str]]
    more_changes: int


def read_of(replay: Replay) -> ShownRead:
    """What the page shows of a replayed receipt.

    A result may be an earlier version's, so only the keys that every version has are read.
    """
    result, given = replay.result, replay.receipt.arguments or {}
    outcome = result.get("reason") if result.get("cause") else result.get("value")
    items = list(_once_each(returned(result)))
    asked = sorted(given.items(), key=lambda it: it[0] not in ("query", "subject"))
    changes = list(dict.fromkeys(map(_change, replay.changes)))
    return ShownRead(
        replay,
        [(name, _words(it)) for name, it in asked if it is not None and it != []],
        outcome or result.get("status") or result.get("digest"),
        items[: bounds.RETURNED],
        len(items[bounds.RETURNED :]),
        changes[: bounds.RETURNED],
        len(changes[bounds.RETURNED :]),
    )


def _words(argument: object) -> str:
    if isinstance(argument, dict) and "name" in argument:
        return wording.named(argument["name"], argument.get("id"))
    return ", ".join(map(_words, argument)) if isinstance(argument, list) else str(argument)


def _once_each(items: Iterator[Returned]) -> Iterator[Returned]:
    """The items, without repeats of a claim unless it is nested in a passage.

    An answer lists a claim under its value, and again in each conflict.
    """
    seen = set()
    for item in items:
        if item.passage is not None or item.entry is None or item.entry not in seen:
            yield item
        seen.add(item.entry)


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

"""What a bundle of quotes leaves out, so that it holds no sentence that a read did not cite.

A passage is a sentence only as nearly as `log.passages` can tell. So `remainders` looks at each
again, and one that may hold more than was cited is left out too: a quote that cannot be proved to
be its source's is the lesser harm, and the check reports it.
"""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from claimledger.ledger.log.bodies.records import FRAME
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import StoredEntry
from claimledger.ledger.log.passages import spans
from claimledger.ledger.read.receipts import objects_in
from claimledger.ledger.verify.bundles.remainders import Span, holds_more
from claimledger.model.formats import FIRST

_WORD = re.compile(r"\w")


def uncited_parts(
    entries: Mapping[int, StoredEntry], quoted: Mapping[str, Collection[int]]
) -> dict[int, set[int]]:
    """By entry, the ordinals to leave out, where 0 is the body. `quoted` has sources by id."""
    cited: dict[int, set[Span]] = defaultdict(set)
    claims: dict[int, list[ClaimBody]] = defaultdict(list)
    found: dict[int, set[int]] = defaultdict(set)
    for number, entry in entries.items():
        if entry.header.kind == "claim" and isinstance(claim := entry.decoded(), ClaimBody):
            claims[claim.source].append(claim)
            cited[claim.source].update([claim.span] if claim.span else ())
        elif entry.header.kind == "receipt":
            for ordinal, part in enumerate(entry.parts[FRAME - 1 :], FRAME):
                objects = objects_in(json.loads(part.text or "null"))
                if any(map(_has_more_than_quotes, objects)):
                    found[number].add(ordinal)
                    continue
                for it in objects:
                    for source in (
                        quoted.get(it.get("source_id", ""), ()) if it.get("quote") else ()
                    ):
                        cited[source].add((it["start"], it["end"]))
    for number, entry in entries.items():
        if entry.header.kind == "source" and isinstance(body := entry.decoded(), SourceBody):
            shown = set(_passages_shown(body, cited[number], claims[number]))
            if body.passages:
                found[number] = set(range(1, len(entry.parts) + 1)) - shown
            elif body.text and (entry.header.version == FIRST or not shown):
                found[number] = {0}
    return found


def _has_more_than_quotes(shown: dict[str, Any]) -> bool:
    """Whether an object of a result has a whole text, a quote's context, or an entry's body."""
    if "source_id" in shown and shown.get("text"):
        return True
    if "claim" in shown and _WORD.search(f"{shown.get('before', '')}{shown.get('after', '')}"):
        return True
    return "leaf" in shown and shown.get("kind") in ("source", "claim", "original")


def _passages_shown(
    source: SourceBody, cited: Collection[Span], claims: Collection[ClaimBody]
) -> Iterator[int]:
    """The ordinals of the passages that are quoted, and that hold nothing else to speak of."""
    text, places = source.text or "", list(spans(source))
    starts = [start for start, _ in places]
    within: dict[int, list[Span]] = defaultdict(list)
    for start, end in cited:
        for place in range(bisect_left(starts, start + 1) - 1, bisect_left(starts, end)):
            within[place].append((max(start - starts[place], 0), end - starts[place]))
    names = {
        name for it in claims for name in (it.subject, it.subject_id, it.value, it.value_id) if name
    }
    for place, quotes in within.items():
        if not holds_more(text[slice(*places[place])], quotes, names):
            yield place + 1

"""Checks a bundle's quotes against its sources, and what a receipt shows against its claims."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import StoredEntry
from claimledger.ledger.log.passages import spans
from claimledger.model.claims import CORRECTION

_AS_LOGGED = (
    "subject subject_id predicate value value_id value_type negated modality confidence rule"
).split()
_TIMES = ("valid_from", "valid_to", "seen_at")


class BundledSource:
    """A source, of which a bundle may have all, some passages, or not even the `body`.

    `quoted` gathers the spans that it was found to have.
    """

    def __init__(self, entry: StoredEntry, body: SourceBody | None) -> None:
        self.body = body
        self.quoted: set[tuple[int, int]] = set()
        places = list(spans(body)) if body and body.passages else []
        pairs = zip(places, entry.parts, strict=False)
        self._gaps = [place for place, part in pairs if part.text is None]

    def says(self, quote: object, start: object, end: object) -> bool | None:
        """Whether this span of its text is the quote. None if the bundle lacks any of the span."""
        if self.body is None:
            return None
        text = self.body.text or ""
        if not (type(start) is int and type(end) is int and 0 <= start < end <= len(text)):
            return False
        before = bisect_left(self._gaps, (end,))
        if before and self._gaps[before - 1][1] > start:
            return None
        if is_there := text[start:end] == quote:
            self.quoted.add((start, end))
        return is_there


def agrees(shown: Mapping[str, Any], claim: ClaimBody, source: SourceBody | None) -> bool:
    """Whether a claim in a result says what its entry does."""
    cited = shown.get("citation")
    if not isinstance(cited, dict):
        return False
    logged = {name: getattr(claim, name) for name in _AS_LOGGED}
    logged |= {name: (it := getattr(claim, name)) and it.partition("@")[0] for name in _TIMES}
    logged["qualifiers"] = claim.qualifiers or {}
    logged["rule"] = CORRECTION if claim.corrects else claim.rule
    place = [cited.get(name) for name in ("start", "end", "quote")]
    return (
        all(shown.get(name) == value for name, value in logged.items())
        and place == [*(claim.span or (None, None)), claim.quote]
        and (source is None or source.name == cited.get("source"))
    )

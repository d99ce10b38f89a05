"""From a scored spot to a cited item, with its claims, their rivals and its cost."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache

from claimledger.algebra.claims import CitedClaim
from claimledger.ledger.claims import claims_numbered, claims_of
from claimledger.ledger.index.reading import Index
from claimledger.ledger.sources import read_source
from claimledger.results import Citation, Item
from claimledger.retrieve.context import Context
from claimledger.retrieve.lexical import Spot

_BYTES_PER_TOKEN = 4


class ItemMaker:
    def __init__(self, context: Context, index: Index) -> None:
        self._index = index
        self._context = context
        prefix = context.prefix
        self._spans: dict[int, list[tuple[int, int]]] = {}
        self._source = cache(lambda number: read_source(prefix, number))
        self._source_id = cache(lambda number: self._source(number).source.id)
        self._claims_of = cache(lambda number: claims_of(prefix, [number]))

    def spots_of(self, claims: Sequence[CitedClaim]) -> list[Spot]:
        """A claim belongs to the passage in which its quote starts."""
        self._load_spans(claim.source_entry for claim in claims if claim.span)
        return [
            Spot(claim.source_entry, self._passage(claim.source_entry, claim.span[0])[0])
            if claim.span
            else Spot(claim.source_entry, -1, claim.entry)
            for claim in claims
        ]

    def item(self, spot: Spot, score: int) -> Item | None:
        """None if the spot has claims and the valid time rules them all out."""
        context = self._context
        source, imported = self._source(spot.source)
        if spot.claim:
            found = claims_numbered(context.prefix, [spot.claim])
            citation = found[0].citation
        else:
            self._load_spans([spot.source])
            start, end = self._passage(spot.source, spot.start)
            quote = (source.text or "")[start:end]
            citation = Citation(source.name, self._source_id(spot.source), start, end, quote)
            in_source = self._claims_of(spot.source)
            spots = self.spots_of(in_source)
            found = [claim for claim, at in zip(in_source, spots, strict=True) if at == spot]
        # The words of a retracted claim are still in the passage, so say that it is retracted.
        own = [claim for claim in found if claim.retraction or context.admits(claim)]
        if found and not own:
            return None
        rivals = [rival for claim in own for rival in context.rivals(claim)]
        claims = list({claim.entry: claim for claim in (*own, *rivals)}.values())
        return Item(
            citation=citation,
            claims=tuple(context.reading_of(claim).viewed(claim) for claim in claims),
            contested=bool(rivals),
            title=source.title,
            speaker=source.speaker,
            time=source.time.text if source.time else None,
            origin=source.origin,
            score=score,
            tokens=_tokens(citation, claims, len(own)),
            imported=imported or any(claim.imported for claim in claims),
        )

    def _load_spans(self, sources: Iterable[int]) -> None:
        for source in set(sources) - self._spans.keys():
            self._spans[source] = list(map(self._index.span, self._index.ordinals_of(source)))

    def _passage(self, source: int, offset: int) -> tuple[int, int]:
        spans = self._spans[source]
        return spans[max(0, bisect_right(spans, offset, key=lambda span: span[0]) - 1)]


def _tokens(citation: Citation, claims: list[CitedClaim], own: int) -> int:
    """An estimate that needs no model: one token for every four bytes of what would be shown."""
    shown = [citation.source, citation.quote]
    for claim in claims:
        shown += [claim.subject.name, claim.predicate, claim.value.text]
    for rival in claims[own:]:
        shown += [rival.citation.source, rival.citation.quote]
    size = len(" ".join(filter(None, shown)).encode())
    return -(-size // _BYTES_PER_TOKEN)

"""Sources with the claims that cite them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import asdict, replace
from sqlalchemy import case, func, select

from claimledger.errors import InputError
from claimledger.ledger.db.prefix import AMONG, batched, indexed, live, written
from claimledger.ledger.db.schema import claims
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.model.checks import check_whole, shown
from claimledger.results import Citation, ViewedClaim
from claimledger.results.memory import Source, ViewedSource

_COUNTS = (
    select(claims.c.source, func.count(), func.count(case((live(claims), 1))))
    .where(indexed(claims), written(claims), claims.c.source.in_(AMONG))
    .group_by(claims.c.source)
)


def with_claims(reader: Reader, sources: Sequence[Source], *, in_full: bool) -> Iterator[Source]:
    """Each source with its counts of claims and, `in_full`, those claims, oldest first."""
    numbers = {source.entry for source in sources}
    counts = {number: rest for number, *rest in reader.prefix.among(_COUNTS, numbers)}
    cited = _viewed(reader, numbers) if in_full else {}
    for source in sources:
        logged, still = counts.get(source.entry, (0, 0))
        own = tuple(claim for _, claim in sorted(cited.get(source.entry, {}).items()))
        yield ViewedSource(
            **asdict(source), live_claims=still, retracted_claims=logged - still, claims=own
        )


def excerpts(sources: Iterable[Source], span: object) -> list[Source]:
    """Each source with only a span of its text, and the claims that quote any of that.

    Claims that quote nothing go with the start of the text.
    """
    if not isinstance(span, list | tuple) or len(span) != 2:
        raise InputError(f"span is {shown(span)}; give a start and an end")
    start = check_whole(span[0], "the span's start", 0)
    end = check_whole(span[1], "the span's end", start)

    def is_within(cited: Citation) -> bool:
        if cited.start is None or cited.end is None:
            return start == 0
        return cited.start < end and start < cited.end

    def cut(source: Source) -> Source:
        if isinstance(source, ViewedSource):
            kept = tuple(claim for claim in source.claims if is_within(claim.citation))
            source = replace(source, claims=kept)
        return replace(source, text=source.text[start:end])

    return list(map(cut, sources))


def _viewed(reader: Reader, sources: set[int]) -> dict[int, dict[int, ViewedClaim]]:
    """The claims that cite these sources, by the entries of the source and of the claim."""
    found: dict[int, dict[int, ViewedClaim]] = defaultdict(dict)
    for batch in batched(sorted(slots_by(reader.prefix, "source", sources)), 500):
        for timeline in timelines_of(read_slots(reader.prefix, batch).values()):
            reading = reader.reading(timeline)
            for claim in timeline.claims:
                if claim.source_entry in sources:
                    found[claim.source_entry][claim.entry] = reading.viewed(claim)
    return found

"""The evidence: each claim on the page, with its quote in the source's own words around it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.sources import read_source
from claimledger.model.claims import CitedClaim
from claimledger.model.sources import Source
from claimledger.report.passages import Passage, passage_at
from claimledger.results import Claim, Retraction


class Exhibit(NamedTuple):
    """A claim with its quote, and the text on either side of that.

    `before` and `after` start and end with "…" where the source goes on.
    """

    claim: Claim
    stops: list[int]
    before: str
    quote: str
    after: str
    retraction: Retraction | None
    # The stops by which it had been retracted.
    retracted_at: list[int]


class Document(NamedTuple):
    """A cited source's details, without its text, and the exhibits that quote it."""

    name: str
    scope: str | None
    title: str | None
    time: str | None
    speaker: str | None
    origin: str
    sha256: str | None
    stops: list[int]
    exhibits: list[Exhibit]


def documents(
    prefix: Prefix, cited: Mapping[int, list[int]], positions: Sequence[int]
) -> Iterator[Document]:
    """The sources that the page cites, each with its exhibits.

    `cited` maps each claim's entry number to the stops at which the claim is shown.
    """

    def exhibit(claim: CitedClaim, source: Source) -> Exhibit:
        gone = claim.retraction
        since = [stop for stop, position in enumerate(positions) if gone and gone.entry <= position]
        return Exhibit(claim.public(), cited[claim.entry], *_passage(claim, source), gone, since)

    claims = claims_numbered(prefix, list(cited))
    claims.sort(key=lambda claim: (claim.source_entry, claim.span or (0, 0), claim.entry))
    for number, own in groupby(claims, lambda claim: claim.source_entry):
        source = read_source(prefix, number).source
        exhibits = [exhibit(claim, source) for claim in own]
        yield Document(
            source.name,
            exhibits[0].claim.citation.scope,
            source.title,
            source.time.text if source.time else None,
            source.speaker,
            source.origin,
            source.sha256,
            sorted({stop for each in exhibits for stop in each.stops}),
            exhibits,
        )


def _passage(claim: CitedClaim, source: Source) -> Passage:
    if not (claim.span and source.text):
        return Passage()
    return passage_at(source.text, *claim.span, is_cell=bool(claim.cell and not claim.rule))

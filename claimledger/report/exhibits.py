"""The evidence: each claim on the page, with its quote in the source's own words around it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.sources import read_source
from claimledger.model.claims import CitedClaim
from claimledger.model.sources import FRONT_MATTER, Source
from claimledger.report import bounds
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


def _passage(claim: CitedClaim, source: Source) -> tuple[str, str, str]:
    """The text before the claim's quote, the quote, and the text after it."""
    if not (claim.span and source.text):
        return "", "", ""
    text, (start, end) = source.text, claim.span
    # The heading shows what the front matter says.
    front = FRONT_MATTER.match(text)
    top = front.end() if front and front.end() <= start else 0
    before = text[max(top, start - bounds.CONTEXT) : start]
    after = text[end : end + bounds.CONTEXT]
    # A cell's context is its row, since other rows are about others.
    is_cell = claim.cell and not claim.rule
    lines = 1 if is_cell else bounds.CONTEXT_LINES
    before, after = "\n".join(before.split("\n")[-lines:]), "\n".join(after.split("\n")[:lines])
    if start - len(before) > top and not is_cell:
        before = (
            "… " + (before.split(" ", 1)[-1] if len(before) == bounds.CONTEXT else before).lstrip()
        )
    if text[end + len(after) : end + 2 * bounds.CONTEXT].strip() and not is_cell:
        after = (after.rsplit(" ", 1)[0] if len(after) == bounds.CONTEXT else after).rstrip() + " …"
    if end - start > bounds.QUOTE:
        return before, text[start : start + bounds.QUOTE], " … (the quote goes on)"
    return before.lstrip(), text[start:end], after.rstrip()

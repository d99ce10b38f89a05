"""A quote in its document."""

from typing import NamedTuple

from claimledger import Citation, Source, ViewedClaim
from claimledger.report.passages import REACH, Passage, passage_at
from claimledger.server.console.prose import flowed
from claimledger.server.console.visit import Visit


class Quote(NamedTuple):
    """A citation, with its `claim` if it has one. With no span, it has no `source` or `passage`."""

    citation: Citation
    claim: ViewedClaim | None = None
    source: Source | None = None
    passage: Passage | None = None


def quote_of(visit: Visit, cited: Citation, claim: ViewedClaim | None = None) -> Quote:
    """This reads just the words around the quote, so its receipt is small."""
    if cited.start is None or cited.end is None:
        return Quote(cited, claim)
    top = max(0, cited.start - REACH)
    span = top, cited.end + REACH
    for source in visit.read("sources", names=[cited.source_id], retracted=True, span=span):
        is_cell = cited.row is not None and not (claim and claim.rule not in (None, "correction"))
        text = source.text if cited.row is not None else flowed(source.text)
        passage = passage_at(text, cited.start - top, cited.end - top, is_cell=is_cell)
        return Quote(cited, claim, source, passage)
    return Quote(cited, claim)

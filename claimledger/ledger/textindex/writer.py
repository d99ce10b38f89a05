"""Updates the search index in a write: counts new passages, and packs any block that they fill.

This decides stored bytes: see `vocabulary`.
"""

from collections.abc import Mapping

from sqlalchemy import select

from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import passages
from claimledger.ledger.textindex import BLOCK
from claimledger.ledger.textindex.terms import passage_spans
from claimledger.model.sources import Source

_TOTAL = Prepared(
    select(passages.c.upto).where(ours(passages)).order_by(passages.c.source.desc()).limit(1)
)


def count_passages(prefix: Prefix) -> int:
    """How many passages the whole log has, whatever the prefix's position."""
    return next((upto for (upto,) in prefix.fetch(_TOTAL)), 0)


def index_texts(prefix: Prefix, logged: Mapping[int, Source]) -> None:
    """Count the passages of new sources, given by entry, and pack any block that they fill."""
    add_passages(prefix, {number: passages_in(source.text) for number, source in logged.items()})


def passages_in(text: str | None) -> int:
    return sum(1 for _ in passage_spans(text)) if text else 0


def add_passages(prefix: Prefix, counts: Mapping[int, int]) -> None:
    """Give each of these sources so many ordinals, and pack any block that they fill."""
    if not any(counts.values()):
        return
    before = total = count_passages(prefix)
    rows = []
    for number, count in counts.items():
        if count:
            total += count
            rows.append({"source": number, "upto": total})
    prefix.insert(passages, rows)
    if before // BLOCK != total // BLOCK:
        from claimledger.ledger.textindex.blocks import pack_blocks

        pack_blocks(prefix, before - before % BLOCK, total)

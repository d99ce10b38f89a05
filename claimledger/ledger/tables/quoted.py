"""The sources that a result quotes, as its receipt's parcel may refer to them."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Select, case, func, literal_column, select

from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger, indexed, live, lookup_any
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import entries, parts, sources
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.parcels import Quotable
from claimledger.ledger.log.passages import has_its_parts, joined

# Whoever opens a parcel reads each source that it refers to, whole. So a long one is quoted afresh.
_MOST_PARTS = 64
_LONGEST_BODY = 8000
_SEPARATOR = "\x1f"


def _query(dialect: str) -> Select[Any]:
    first = (
        select(parts.c.text)
        .where(in_ledger(parts), parts.c.number == sources.c.number, parts.c.ordinal <= _MOST_PARTS)
        .order_by(parts.c.ordinal)
        .correlate(sources)
        .subquery()
    )
    join = func.group_concat if dialect == "sqlite" else func.string_agg
    texts = select(join(first.c.text, literal_column(f"'{_SEPARATOR}'"))).scalar_subquery()
    short = case((func.length(entries.c.body) <= _LONGEST_BODY, entries.c.body))
    body = lookup_any(short, entries, sources.c.number)
    return select(sources.c.id, sources.c.number, body, texts).where(
        indexed(sources), live(sources), sources.c.id.in_(AMONG)
    )


_QUOTED = Prepared(_query)


def quoted_sources(prefix: Prefix, ids: Collection[str]) -> dict[str, Quotable]:
    """The live sources that have these ids, by id, in one query.

    One that is long or redacted, or has the separator in its text, does not come back whole. It
    then has another id than its citations, or none, so nothing refers to it.
    """
    rows = prefix.fetch_among(_QUOTED, list(map(bytes.fromhex, ids)))
    return {raw_id.hex(): _quotable(*row) for raw_id, *row in rows}


def _quotable(number: int, encoded: str | None, texts: str | None) -> Quotable:
    if encoded is None:
        return Quotable(number)
    body, pieces = decode_body(encoded, SourceBody, number), (texts or "").split(_SEPARATOR)
    if body.passages and not has_its_parts(body, pieces):
        return Quotable(number)
    return Quotable.of(number, joined(body, pieces, number))

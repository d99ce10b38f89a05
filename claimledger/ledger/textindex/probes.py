"""Finds the sources that may have some words, reading only their part of the search index.

Unlike `reader.Index`, it loads nothing for the other passages, so a lookup can afford it.
"""

from collections.abc import Collection, Sequence
from struct import iter_unpack

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import Prefix, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import passages, sources
from claimledger.ledger.textindex import BLOCK
from claimledger.ledger.textindex.writer import count_passages, sections_of
from claimledger.model.time import ALWAYS

_LAST = Prepared(
    select(passages.c.source, passages.c.upto, lookup(sources.c.time, sources, passages.c.source))
    .where(ours(passages))
    .order_by(passages.c.source.desc())
    .limit(bindparam("count", type_=BigInteger))
)


def unpacked_sources(prefix: Prefix) -> dict[int, int]:
    """By entry, the time of each source that has a passage in no block yet, whatever the position.

    A source with no time has `ALWAYS`.
    """
    found: dict[int, int] = {}
    for section in sections_of(prefix):
        rows = section.fetch(_LAST, count=BLOCK)
        packed = rows[0][1] - rows[0][1] % BLOCK if rows else 0
        found |= {it: ALWAYS if time is None else time for it, upto, time in rows if upto > packed}
    return found


def packed_sources(prefix: Prefix, phrases: Collection[Sequence[int]]) -> dict[int, int]:
    """As `unpacked_sources`, for the sources in blocks that may have all of a phrase's terms.

    A phrase may lie across two passages, so a few that lack it are among them.
    """
    found: dict[int, int] = {}
    for section in sections_of(prefix):
        if (total := count_passages(section)) >= BLOCK:
            found |= _packed(section, total, phrases)
    return found


def _packed(prefix: Prefix, total: int, phrases: Collection[Sequence[int]]) -> dict[int, int]:
    # Imported here because they load numpy, which a small ledger never needs.
    import numpy as np

    from claimledger.ledger.textindex.blocks import read_blocks, read_pages
    from claimledger.ledger.textindex.features import COLUMNS
    from claimledger.ledger.textindex.segments import find, segments_of

    segments, terms = segments_of(total), {term for phrase in phrases for term in phrase}
    wanted = {segment.page_of(term) for segment in segments for term in terms}
    pages = read_pages(prefix, wanted)
    having = {
        term: {
            segment.first + ordinal
            for segment in segments
            for ordinal, _ in iter_unpack("<HB", find(pages[segment.page_of(term)], term))
        }
        for term in terms
    }
    ordinals: set[int] = set()
    for phrase in phrases:
        rarest, *rest = sorted((having[term] for term in phrase), key=len)
        ordinals |= {
            at for at in rarest if all(at in it or at - 1 in it or at + 1 in it for it in rest)
        }
    stored = read_blocks(prefix, {at - at % BLOCK for at in ordinals})
    size = COLUMNS.itemsize
    pieces = (stored[at - at % BLOCK][0][at % BLOCK * size :][:size] for at in ordinals)
    rows = np.frombuffer(b"".join(pieces), COLUMNS)
    return dict(zip(rows["source"].tolist(), rows["time"].tolist(), strict=True))

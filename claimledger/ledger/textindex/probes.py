"""Finds the sources that may have some words, reading only their part of the search index.

Unlike `reader.Index`, it loads nothing for the other passages, so a lookup can afford it.
"""

from collections.abc import Collection, Sequence
from struct import iter_unpack

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.textindex import BLOCK
from claimledger.ledger.textindex.memo import Memo
from claimledger.ledger.textindex.tails import tails
from claimledger.ledger.textindex.writer import sections_of


def packed_sources(memo: Memo, phrases: Collection[Sequence[int]]) -> dict[int, int]:
    """By entry, the time of each source in a block that may have all of a phrase's terms.

    That is whatever the position. A source with no time has `ALWAYS`. A phrase may lie across two
    passages, so a few that lack it are among them.
    """
    found: dict[int, int] = {}
    for section, tail in zip(sections_of(memo.prefix), tails(memo), strict=True):
        if tail.packed:
            found |= _packed(section, tail.total, phrases)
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

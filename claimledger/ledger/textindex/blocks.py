"""Analyses the log's passages, and stores each full block of them with its pages of postings.

This decides stored bytes: see `vocabulary`.
"""

from collections.abc import Collection, Iterator
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
from sqlalchemy import BigInteger, bindparam, delete, select

from claimledger.errors import StorageError
from claimledger.ledger.db.prefix import AMONG, Prefix, batched, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import SHARED, blocks, passages, postings
from claimledger.ledger.log.bodies.definitions import SettingsBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.definitions import in_force
from claimledger.ledger.textindex import BLOCK, vocabulary
from claimledger.ledger.textindex.features import COLUMNS, Analysis, analyse, tombstone
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.segments import Postings, Segment, merged, paged, segments_of

_LEAST, _MOST = bindparam("least", type_=BigInteger), bindparam("most", type_=BigInteger)
# Every source has a passage, so those after an ordinal are among so many of the last sources.
_LAST_SOURCES = (
    select(passages.c.source, passages.c.upto)
    .where(ours(passages))
    .order_by(passages.c.source.desc())
    .limit(bindparam("count"))
)
_IN_SEGMENT = (ours(postings), postings.c.page >= _LEAST, postings.c.page < _MOST)
_PAGES = select(postings.c.data).where(*_IN_SEGMENT).order_by(postings.c.page)
_DROP = delete(postings).where(*_IN_SEGMENT)
_SOME_PAGES = Prepared(
    select(postings.c.page, postings.c.data).where(ours(postings), postings.c.page.in_(AMONG))
)
_SOME_BLOCKS = Prepared(
    select(*blocks.c["first", "data", "vocabulary"]).where(ours(blocks), blocks.c.first.in_(AMONG))
)


def analyses(prefix: Prefix, first: int, total: int) -> Iterator[Analysis]:
    """The analysis of each passage from ordinal `first` on. `total` is how many the log has."""
    rows: list[Any] = list(prefix.run(_LAST_SOURCES, count=total - first + 1))[::-1]
    done = max((upto for _, upto in rows if upto <= first), default=0)
    zone = zone_at(prefix.at(rows[-1].source))
    for batch in batched((row for row in rows if row.upto > first), BLOCK):
        bodies = read_bodies(prefix, [number for number, _ in batch])
        for number, upto in batch:
            places = range(max(first - done, 0), upto - done)
            yield from analyses_of(number, bodies.get(number), zone, places)
            done = upto


def analyses_of(
    number: int, body: SourceBody | None, zone: str, places: range
) -> Iterator[Analysis]:
    """The analyses at these of a source's ordinals, from 0. Beyond its text they are tombstones."""
    found = analyse(number, body.source(), zone, skip=places.start) if body else ()
    return islice(chain(found, repeat(tombstone(number))), len(places))


def zone_at(prefix: Prefix) -> str:
    settings = in_force(prefix.section(SHARED), SettingsBody)
    return settings.body.zone if settings else "UTC"


def read_blocks(prefix: Prefix, firsts: Collection[int]) -> dict[int, tuple[bytes, str]]:
    """The rows and the vocabulary's mark of the blocks that start at these ordinals."""
    rows = prefix.fetch_among(_SOME_BLOCKS, sorted(firsts))
    if len(rows) != len(firsts):
        raise damaged()
    return {first: (data, mark) for first, data, mark in rows}


def read_pages(prefix: Prefix, numbers: Collection[int]) -> dict[int, bytes]:
    pages: dict[int, bytes] = dict(prefix.fetch_among(_SOME_PAGES, sorted(numbers)))
    if len(pages) != len(numbers):
        raise damaged()
    return pages


def damaged() -> StorageError:
    return StorageError("the search index does not match the log; run `verify`, then `rebuild`")


def pack_blocks(prefix: Prefix, packed: int, total: int) -> None:
    """Store the full blocks after the first `packed` passages, merging segments as they fill."""
    fresh = analyses(prefix, packed, total)
    for first in range(packed, total - BLOCK + 1, BLOCK):
        block = list(islice(fresh, BLOCK))
        columns = np.array([each.row for each in block], COLUMNS)
        row = {"first": first, "data": columns.tobytes(), "vocabulary": vocabulary.current()}
        prefix.insert(blocks, [row])
        segment = segments_of(first + BLOCK)[-1]
        absorbed = [each for each in segments_of(first) if each.first >= segment.first]
        parts = [(each.first - segment.first, _read(prefix, each)) for each in absorbed]
        parts.append((first - segment.first, Postings.of([each.terms for each in block])))
        if absorbed:
            prefix.run(_DROP, least=segment.first, most=first)
        pages = enumerate(paged(merged(parts), segment.pages), segment.first)
        for batch in batched(pages, 500):
            prefix.insert(postings, [{"page": page, "data": data} for page, data in batch])


def _read(prefix: Prefix, segment: Segment) -> Postings:
    rows = prefix.run(_PAGES, least=segment.first, most=segment.first + segment.pages)
    return Postings.unpacked(rows.scalars())

"""Takes erased text out of the stored index, touching only the blocks and pages that have it.

This decides stored bytes: see `vocabulary`.

A source keeps its ordinals, so that no other passage moves. What is left of its text, if anything,
is filed under the first of them, and the rest are tombstones. The erasure logs how many passages
there were, so `rebuild` makes the same.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np
from sqlalchemy import BigInteger, bindparam, select, update

from claimledger.ledger.db.prefix import Prefix, in_ledger, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import blocks, passages, postings
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.scopes import scopes_of
from claimledger.ledger.textindex import BLOCK, cache, vocabulary
from claimledger.ledger.textindex.blocks import analyses_of, read_blocks, read_pages, zone_at
from claimledger.ledger.textindex.features import COLUMNS, Analysis
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.rebuild import reindex
from claimledger.ledger.textindex.segments import Postings, Segment, paged, refiled, segments_of
from claimledger.ledger.textindex.writer import by_section, count_passages, passages_in

_UP_TO = Prepared(
    select(passages.c.upto)
    .where(ours(passages), passages.c.source <= bindparam("entry", type_=BigInteger))
    .order_by(passages.c.source.desc())
    .limit(2)
)
_SET_BLOCK, _SET_PAGE = (
    update(table).where(
        in_ledger(table), table.c.section == bindparam("of"), key == bindparam("at")
    )
    for table, key in ((blocks, blocks.c.first), (postings, postings.c.page))
)


def passage_counts(sources: Mapping[int, SourceBody]) -> tuple[tuple[int, int], ...]:
    """For an erasure to log: the entry of each of these that has a text, and its passages."""
    counts = ((entry, passages_in(body.text)) for entry, body in sorted(sources.items()))
    return tuple((entry, count) for entry, count in counts if count)


def remove_texts(prefix: Prefix, sources: Mapping[int, SourceBody]) -> None:
    """Bring the index into line with sources that have just been erased, wholly or in part.

    `sources` has their bodies, by entry, as they were before.
    """
    cache.clear(prefix)
    scopes = scopes_of(prefix, [entry for entry, body in sources.items() if body.text])
    for section, own in by_section(scopes).items():
        if not _refile(prefix.section(section), {entry: sources[entry] for entry in own}):
            reindex(prefix)
            return


def _refile(prefix: Prefix, before: Mapping[int, SourceBody]) -> bool:
    """Change one section in place. Returns False if what is left of a text needs more ordinals."""
    total, left = count_passages(prefix), read_bodies(prefix, before)
    packed, zone = total - total % BLOCK, zone_at(prefix)
    changes: dict[int, tuple[Analysis, Analysis]] = {}
    for entry, body in before.items():
        end, start = [*(upto for (upto,) in prefix.fetch(_UP_TO, entry=entry)), 0, 0][:2]
        rest = left.get(entry)
        if rest and passages_in(rest.text) > end - start:
            return False
        old, new = (analyses_of(entry, it, zone, range(end - start)) for it in (body, rest))
        changes.update(
            zip(range(start, min(end, packed)), zip(old, new, strict=True), strict=False)
        )
    outgrown = _refile_blocks(prefix, {at: new for at, (_, new) in changes.items()})
    for segment in segments_of(total):
        if own := {at: pair for at, pair in changes.items() if segment.has(at)}:
            _refile_pages(prefix, segment, own, is_whole=any(map(segment.has, outgrown)))
    return True


def _refile_blocks(prefix: Prefix, fresh: Mapping[int, Analysis]) -> Collection[int]:
    """Store these passages' rows. Returns those of their blocks that another version made."""
    ordinals = defaultdict(list)
    for at in fresh:
        ordinals[at - at % BLOCK].append(at)
    stored, updates = read_blocks(prefix, ordinals), []
    for first, (data, _) in stored.items():
        rows = np.frombuffer(data, COLUMNS).copy()
        for at in ordinals[first]:
            rows[at - first] = fresh[at].row
        updates.append({"of": prefix.home, "at": first, "data": rows.tobytes()})
    prefix.run_each(_SET_BLOCK, updates)
    return [first for first, (_, mark) in stored.items() if mark != vocabulary.current()]


def _refile_pages(
    prefix: Prefix,
    segment: Segment,
    changes: Mapping[int, tuple[Analysis, Analysis]],
    *,
    is_whole: bool,
) -> None:
    """Replace the postings of some passages, given each one's analysis before and after.

    Another version may have filed a passage under other terms, so `is_whole` looks in every page.
    """
    terms = {term for pair in changes.values() for each in pair for term in each.terms}
    every = range(segment.first, segment.first + segment.pages)
    numbers = every if is_whole else sorted(set(map(segment.page_of, terms)))
    stored = read_pages(prefix, numbers)
    fresh = {at - segment.first: new.terms for at, (_, new) in changes.items()}
    whole = refiled(Postings.unpacked(map(stored.__getitem__, numbers)), fresh)
    pages = paged(whole, segment.pages, [number - segment.first for number in numbers])
    changed = ((at, data) for at, data in zip(numbers, pages, strict=True) if data != stored[at])
    prefix.run_each(
        _SET_PAGE, [{"of": prefix.home, "at": at, "data": data} for at, data in changed]
    )

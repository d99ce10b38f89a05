"""Updates the search index in a write: counts new passages, and packs any block that they fill.

This decides stored bytes: see `vocabulary`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import select

from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import SCOPED, SHARED, passages
from claimledger.ledger.textindex import BLOCK
from claimledger.ledger.textindex.terms import passage_spans
from claimledger.model.sources import Source

_TOTAL = Prepared(
    select(passages.c.upto).where(ours(passages)).order_by(passages.c.source.desc()).limit(1)
)


def count_passages(prefix: Prefix) -> int:
    """How many ordinals the prefix's sections have in all, whatever its position."""
    return sum(totals_of(sections_of(prefix)))


def totals_of(sections: Sequence[Prefix]) -> list[int]:
    """How many ordinals each of these sections has, in one round trip."""
    asked = [section.ask(_TOTAL) for section in sections]
    return [sum(upto for (upto,) in rows()) for rows in asked]


def sections_of(prefix: Prefix) -> list[Prefix]:
    """A prefix for each of this one's sections, each of which is an index of its own."""
    return [prefix] if len(prefix.sections) == 1 else list(map(prefix.section, prefix.sections))


def by_section(scopes: Mapping[int, int | None]) -> dict[int, list[int]]:
    """The sources that each section indexes, given the scope of each source's entry."""
    found = defaultdict(list)
    for entry, scope in sorted(scopes.items()):
        for section in (scope, SCOPED) if scope else (SHARED,):
            found[section].append(entry)
    return found


def index_texts(prefix: Prefix, logged: Mapping[int, Source]) -> None:
    """Add new sources, given by entry, to the index of each section that the prefix files in."""
    add_passages(prefix, {number: passages_in(source.text) for number, source in logged.items()})


def passages_in(text: str | None) -> int:
    return sum(1 for _ in passage_spans(text)) if text else 0


def add_passages(prefix: Prefix, counts: Mapping[int, int]) -> None:
    """Give each of these sources so many ordinals, and pack any block that they fill.

    This is done in each section that the prefix files in.
    """
    if not any(counts.values()):
        return
    sections = list(map(prefix.section, prefix.filing))
    for section, before in zip(sections, totals_of(sections), strict=True):
        total, rows = before, []
        for number, count in counts.items():
            if count:
                total += count
                rows.append((prefix.ledger_id, number, total))
        section.load(passages, rows)
        if before // BLOCK != total // BLOCK:
            from claimledger.ledger.textindex.blocks import pack_blocks

            pack_blocks(section, before - before % BLOCK, total)

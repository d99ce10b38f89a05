"""Makes the whole search index from the log. This decides stored bytes: see `vocabulary`."""

from sqlalchemy import bindparam, delete, select

from claimledger.ledger.db.prefix import Prefix, batched, in_ledger
from claimledger.ledger.db.schema import blocks, entries, passages, postings
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import ErasureBody
from claimledger.ledger.textindex import cache
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.writer import add_passages, by_section, passages_in

TABLES = (passages, blocks, postings)

_BATCH = 2000
_OF_KIND = (in_ledger(entries), entries.c.kind == bindparam("kind"))
_SCOPES = select(entries.c.number, entries.c.scope).where(*_OF_KIND).order_by(entries.c.number)
_BODIES = select(entries.c.number, entries.c.body).where(*_OF_KIND)


def reindex(prefix: Prefix) -> None:
    """Remake the search index. Of the other derived tables, it needs only the definitions."""
    cache.clear(prefix)
    for table in TABLES:
        prefix.run(delete(table).where(in_ledger(table)))
    former = _former_counts(prefix)
    for batch in batched(prefix.run(_SCOPES, kind="source").all(), _BATCH):
        scopes = {row.number: row.scope for row in batch}
        counts = {it: passages_in(body.text) for it, body in read_bodies(prefix, scopes).items()}
        for section, own in by_section(scopes).items():
            room = {it: max(counts.get(it, 0), former.get(it, 0)) for it in own}
            add_passages(prefix.section(section), room)


def _former_counts(prefix: Prefix) -> dict[int, int]:
    """By entry, the most passages that a source had before an erasure, if one logged that."""
    counts: dict[int, int] = {}
    for row in prefix.run(_BODIES, kind="erasure").all():
        for entry, count in decode_body(row.body, ErasureBody, row.number).passages:
            counts[entry] = max(count, counts.get(entry, 0))
    return counts

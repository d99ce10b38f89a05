"""Fills the three indexes that only erasure and expiry read.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections.abc import Mapping, Sequence

from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.db.prepared import Row
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.entries import read_entries
from claimledger.ledger.tables.traces import rows_of, traces_in
from claimledger.ledger.tables.variants import variant_row

# By entry, the texts of its parts. One that has been erased is None.
Parts = Mapping[int, Sequence[str | None]]
LONGEST_CLASS = 100


def index_for_erasure(
    prefix: Prefix, logged: Sequence[tuple[int, Body | None]], parts: Parts
) -> None:
    """Index some entries of the scope for which `prefix` is filing. Claims need not be given."""
    audience, variants, retained = prefix.filing[0], [], []
    traces: list[Row] = []
    for number, body in logged:
        found = traces_in(body, parts.get(number, ()), audience)
        traces += rows_of(prefix, number, audience, found.values())
        if isinstance(body, PredicateBody):
            variants.append(variant_row(prefix, number, body))
        elif isinstance(body, SourceBody) and is_retained(body):
            retained.append((prefix.ledger_id, body.retention, number))
    prefix.load(schema.traces, sorted(traces))
    prefix.load(schema.variants, variants)
    prefix.load(schema.retained, retained)


def is_retained(source: SourceBody) -> bool:
    """Whether a source's label could name a retention class. A longer one would not fit a key."""
    return 0 < len(source.retention or "") <= LONGEST_CLASS


def index_first_format(prefix: Prefix) -> None:
    """Index a whole ledger that was written before these tables, and so before scopes."""
    others = (entry for entry in read_entries(prefix) if entry.header.kind != "claim")
    for batch in batched(others, 500):
        parts = {it.header.number: [part.text for part in it.parts] for it in batch}
        index_for_erasure(prefix, [(it.header.number, it.decoded()) for it in batch], parts)

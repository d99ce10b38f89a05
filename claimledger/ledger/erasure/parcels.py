"""Stores as rows the parts of each receipt that an erasure bears on, and destroys its parcel.

A parcel gives all its parts and their salts, and cannot be opened without the sources it quotes.
"""

from collections.abc import Collection

from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.db.prepared import delete_rows
from claimledger.ledger.log.entries import CommittedText, leaf_of, read_packed, store_parts
from claimledger.ledger.log.parcels import Parcels, damaged
from claimledger.ledger.tables.sources import sources_numbered
from claimledger.ledger.tables.traces import Trace, traced

_BATCH = 256


def unpack(
    prefix: Prefix, entries: Collection[int], going: Collection[tuple[int, int]]
) -> set[int]:
    """Unpack those of these entries that have a parcel, and the receipts that quote any of them.

    Call it before anything is blanked. The parts that are `going` are stored blank, so that their
    texts are never written out. Returns the numbers of the receipts that it unpacked.
    """
    # A parcel refers to a source only beside that source's id, which is traced.
    ids = [Trace("id", row.id) for row in sources_numbered(prefix, entries).values()]
    unpacked: set[int] = set()
    for batch in batched(sorted({*entries, *(it.number for it in traced(prefix, ids))}), _BATCH):
        packed, rows = Parcels(prefix, batch), {}
        for entry in read_packed(prefix, packed):
            number = entry.header.number
            # Its commitments are about to be all that is left of some parts.
            if leaf_of(entry.header, (entry.body, *entry.parts)) != entry.leaf:
                raise damaged(number)
            rows[number] = [
                CommittedText(None, None, part.commitment) if (number, ordinal) in going else part
                for ordinal, part in enumerate(entry.parts, 1)
            ]
        store_parts(prefix, rows)
        keys = [row[:-1] for number in rows for row in packed.rows[number]]
        delete_rows(prefix.connection, schema.parcels, keys)
        unpacked.update(rows)
    return unpacked

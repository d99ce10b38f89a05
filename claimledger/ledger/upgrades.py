"""What `upgrade` does for each ledger once the schema is current: remake what has been outgrown."""

from contextlib import closing

from sqlalchemy import inspect, select

from claimledger.algebra.characters import newer_characters
from claimledger.ledger import maintenance
from claimledger.ledger.catalog import read_ledger
from claimledger.ledger.database import Database
from claimledger.ledger.index import vocabulary
from claimledger.ledger.positions import last_number
from claimledger.ledger.prefix import Prefix, ours
from claimledger.ledger.schema import blocks, entries, ledgers

# Under this schema, names and the index went by the Unicode and zone data of whichever machine
# wrote them.
_UNFROZEN = "0001"
_NAMING = select(entries.c.body).where(ours(entries), entries.c.kind.in_(["claim", "judgement"]))


def refresh_ledgers(database: Database, earlier_revision: str) -> bool:
    """Returns whether any needed it. No more is remade than must be, so tampering still shows."""
    with database.reading() as connection:
        listed = connection.execute(select(*ledgers.c["ledger_id", "name"])).all()
    is_unfrozen = earlier_revision == _UNFROZEN
    return sum(_refresh(database, *ledger, is_unfrozen=is_unfrozen) for ledger in listed) > 0


def _refresh(database: Database, ledger_id: int, name: str, *, is_unfrozen: bool) -> bool:
    with database.writing(ledger_id) as connection:
        prefix = Prefix(connection, ledger_id, last_number(connection, ledger_id))
        if is_unfrozen and _has_newer_names(prefix) and (row := read_ledger(connection, name)):
            maintenance.rebuild(prefix, row)
        elif is_unfrozen or _has_other_blocks(prefix):
            maintenance.reindex(prefix)
        else:
            return False
    return True


def _has_other_blocks(prefix: Prefix) -> bool:
    return inspect(prefix.connection).has_table(blocks.name) and bool(vocabulary.others(prefix))


def _has_newer_names(prefix: Prefix) -> bool:
    with closing(prefix.stream(_NAMING)) as rows:
        return any(newer_characters(body or "") for (body,) in rows)

"""The steps of `upgrade` after the schema's migration: remaking out-of-date derived tables."""

from contextlib import closing, suppress

from sqlalchemy import Connection, inspect, select

from claimledger.errors import Error
from claimledger.ledger.db.database import Database
from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.schema import blocks, entries, ledgers
from claimledger.ledger.log.catalog import read_ledger
from claimledger.ledger.log.positions import last_number
from claimledger.ledger.tables.erasable import index_first_format
from claimledger.ledger.textindex import vocabulary
from claimledger.ledger.textindex.rebuild import reindex
from claimledger.ledger.verify import tables
from claimledger.model.characters import newer_characters

# Under this schema, names and the index went by the Unicode and zone data of whichever machine
# wrote them.
_UNFROZEN = "0001"
_LEDGERS = select(*ledgers.c["ledger_id", "name"])
_NAMING = select(entries.c.body).where(ours(entries), entries.c.kind.in_(["claim", "judgement"]))


def after_migration(connection: Connection, earlier_revision: str) -> None:
    """Remake the derived rows that an earlier schema computed otherwise.

    It runs in the migration's own transaction, since nothing afterwards shows that this was due. No
    more is remade than must be, so that tampering still shows.
    """
    if earlier_revision != _UNFROZEN:
        return
    for ledger_id, name in connection.execute(_LEDGERS).all():
        prefix = Prefix(connection, ledger_id, last_number(connection, ledger_id))
        # A damaged ledger must not hold the others back, and `verify` will name its fault.
        with suppress(Error, ValueError), connection.begin_nested():
            if _has_newer_names(prefix) and (row := read_ledger(connection, name)):
                tables.rebuild(prefix, row)
            else:
                reindex(prefix)
                index_first_format(prefix)


def reindex_outgrown(database: Database) -> bool:
    """Remake each search index that another version built. Returns whether there was one."""
    with database.reading() as connection:
        listed = connection.execute(_LEDGERS).all()
        is_whole = inspect(connection).has_table(blocks.name)
        outgrown = [
            it for it, _ in listed if is_whole and vocabulary.others(Prefix(connection, it, 0))
        ]
    for ledger_id in outgrown:
        with database.writing(ledger_id) as connection:
            reindex(Prefix(connection, ledger_id, last_number(connection, ledger_id)))
    return bool(outgrown)


def _has_newer_names(prefix: Prefix) -> bool:
    with closing(prefix.stream(_NAMING)) as rows:
        return any(newer_characters(body or "") for (body,) in rows)

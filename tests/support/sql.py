"""A SQL prompt on a ledger's database, with none of the product's settings."""

import re
import sqlite3
import zlib
from contextlib import closing, contextmanager, suppress

from sqlalchemy import NullPool, create_engine, make_url, text

from claimledger.ledger.db.schema import metadata, parcels
from claimledger.ledger.db.sqlite_handles import driver_of
from claimledger.ledger.log.parcel_dictionary import DICTIONARY

# How the query starts by which a view checks that the head is the one that it read before.
TIP = "SELECT claimledger_entries.number, claimledger_entries.leaf \n"


def queries(ledger, call):
    """The queries that a call makes of a ledger in SQLite."""
    made = []
    with ledger._store.database.reading() as connection:
        driver = driver_of(connection)
    driver.set_trace_callback(made.append)
    call()
    driver.set_trace_callback(None)
    return [it for it in made if it.startswith(("SELECT", "WITH"))]


def is_postgres(db):
    return "://" in db


def engine_for(db):
    url = (
        make_url(db).set(drivername="postgresql+psycopg") if is_postgres(db) else f"sqlite:///{db}"
    )
    return create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT")


def stored_bytes(db, tmp_path):
    """Every byte of SQLite's files, or every row of PostgreSQL's tables, in lower case.

    What is compressed in a parcel is added, even if that is only a remnant in a file.
    """
    if is_postgres(db):
        with engine_for(db).connect() as connection:
            tables = {it: connection.execute(it.select()).all() for it in metadata.tables.values()}
        plain = repr([tuple(row) for rows in tables.values() for row in rows]).encode()
        slices = [row.data for row in sorted(tables[parcels])]
    else:
        plain = b"".join(path.read_bytes() for path in tmp_path.glob("test.db*"))
        slices = [plain, *_slices_in(tmp_path / "test.db")]
    return b"".join([plain, *_inflated(b"".join(slices))]).lower()


def _slices_in(path):
    """The slices of the parcels, in order. They are not next to each other in the file."""
    if not path.exists():
        return []
    with closing(sqlite3.connect(path)) as connection, suppress(sqlite3.OperationalError):
        rows = connection.execute("SELECT * FROM claimledger_parcels ORDER BY 1, 2, 3")
        return [row[-1] for row in rows]
    return []


def _inflated(data):
    """As much as can be read of each stream that names the parcels' dictionary."""
    for found in re.finditer(re.escape(zlib.adler32(DICTIONARY).to_bytes(4)), data):
        stream, at = zlib.decompressobj(-15, zdict=DICTIONARY), found.end()
        with suppress(zlib.error):
            while not stream.eof and at < len(data):
                yield stream.decompress(data[at : (at := at + 256)])


@contextmanager
def prompt(db):
    with engine_for(db).connect() as connection:

        def run(statement, **parameters):
            result = connection.execute(text(statement), parameters)
            return result.all() if result.returns_rows else None

        yield run


@contextmanager
def unguarded(db):
    """A prompt for someone who has dropped the guard triggers."""
    with prompt(db) as sql:
        if is_postgres(db):
            for name in (
                "refuse",
                "ledgers_check",
                "entries_check",
                "parts_check",
                "parcels_check",
            ):
                sql(f"DROP FUNCTION IF EXISTS claimledger_{name} CASCADE")
        else:
            for (name,) in sql("SELECT name FROM sqlite_master WHERE type = 'trigger'"):
                sql(f"DROP TRIGGER {name}")
        yield sql

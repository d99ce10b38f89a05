"""A SQL prompt on a ledger's database, with none of the product's settings."""

from contextlib import contextmanager

from sqlalchemy import NullPool, create_engine, make_url, text

from claimledger.ledger.db.schema import metadata


def is_postgres(db):
    return "://" in db


def engine_for(db):
    url = (
        make_url(db).set(drivername="postgresql+psycopg") if is_postgres(db) else f"sqlite:///{db}"
    )
    return create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT")


def stored_bytes(db, tmp_path):
    """Every byte of SQLite's files, or every row of PostgreSQL's tables, in lower case."""
    if not is_postgres(db):
        return b"".join(path.read_bytes() for path in tmp_path.glob("test.db*")).lower()
    with engine_for(db).connect() as connection:
        rows = [connection.execute(table.select()).all() for table in metadata.tables.values()]
    return repr([tuple(row) for table in rows for row in table]).encode().lower()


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
            for name in ("refuse", "ledgers_check", "entries_check", "parts_check"):
                sql(f"DROP FUNCTION IF EXISTS claimledger_{name} CASCADE")
        else:
            for (name,) in sql("SELECT name FROM sqlite_master WHERE type = 'trigger'"):
                sql(f"DROP TRIGGER {name}")
        yield sql

"""From a path or URL to a database whose schema is this version's."""

from __future__ import annotations

import os
import re
import threading
from pathlib import Path

from sqlalchemy import URL, Connection, inspect, make_url, text
from sqlalchemy.exc import ArgumentError

from claimledger.errors import InputError, NotFoundError, VersionError
from claimledger.ledger import postgres, roles, schema, upgrades
from claimledger.ledger.database import SCHEMA_LOCK, Database
from claimledger.ledger.sqlite import SQLite

Location = str | os.PathLike[str] | URL
MIGRATIONS = Path(__file__).parent.with_name("migrations")

_EXAMPLE = "postgresql://user@host/database"
# Taken for a path, one of these would make a file with a password in its name.
_MEANT_FOR_A_SERVER = re.compile(
    r"^postgres(ql)?(\+\w+)?:|^[\w.-]{2,}:[^\\]*@|(^|\s)(password|dbname)\s*=", re.IGNORECASE
)


def connect(location: Location, *, create: bool, read_only: bool) -> Database:
    if isinstance(location, URL) or (isinstance(location, str) and "://" in location):
        url = _parse_url(location)
        if url.get_backend_name() in ("postgresql", "postgres"):
            return postgres.Postgres(url, read_only=read_only)
        if url.get_backend_name() != "sqlite":
            raise InputError(f"{url.drivername} is not supported; use SQLite or PostgreSQL")
        if url.query:
            raise InputError("a SQLite URL cannot have options here; give only the file's path")
        location = url.database or ":memory:"
    elif isinstance(location, str | os.PathLike) and _MEANT_FOR_A_SERVER.search(str(location)):
        raise InputError(f"the database is neither a path nor a URL; write it like {_EXAMPLE}")
    if not isinstance(location, str | os.PathLike) or location == "" or "\0" in str(location):
        raise InputError("the database is not named; give a path or a URL, as text")
    path = None if location == ":memory:" else Path(location).expanduser()
    return SQLite(path, create=create, read_only=read_only)


def _parse_url(location: str | URL) -> URL:
    """It is never echoed, since it may hold a password."""
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise InputError(f"the database URL cannot be read; write it like {_EXAMPLE}") from None
    # After an @ in a password, the rest of it would be shown, and looked up, as a host.
    if isinstance(location, str) and url.password is not None:
        from_password = location.split(":", 2)[2]
        if from_password.count("@") > 1 or "password=" in from_password.partition("@")[0]:
            raise InputError("the database URL has an @ in a password or option; write it as %40")
    return url


def ensure_schema(database: Database, *, create: bool) -> None:
    with database.reading() as connection:
        revision = _revision(connection, database)
        tables = inspect(connection).get_table_names() if revision is None else []
    if revision is None and create:
        database.prepare(tables)
        _migrate(database)
    elif revision is None:
        raise _no_ledger(database)
    elif revision != schema.REVISION:
        raise VersionError(
            f"{database.label} was written by an older claimledger; "
            "back it up and run `claimledger upgrade`"
        )


def upgrade(database: Database) -> bool:
    """Bring the schema, and then each search index, up to date. Returns whether any was behind."""
    revision = revision_of(database)
    _migrate(database)
    return upgrades.reindex_outgrown(database) or revision != schema.REVISION


def revision_of(database: Database) -> str:
    with database.reading() as connection:
        revision = _revision(connection, database)
    if revision is None:
        raise _no_ledger(database)
    return revision


def _no_ledger(database: Database) -> NotFoundError:
    return NotFoundError(f"{database.label} is not a ledger; check {database.address}")


def _revision(connection: Connection, database: Database) -> str | None:
    if not inspect(connection).has_table(schema.VERSION_TABLE):
        return None
    revision: str | None = connection.scalar(
        text(f"SELECT version_num FROM {schema.VERSION_TABLE}")
    )
    if revision not in (None, schema.REVISION, *schema.EARLIER_REVISIONS):
        raise VersionError(
            f"{database.label} was written by a newer claimledger (schema {revision}); "
            "install that version or a later one"
        )
    return revision


def _migrate(database: Database) -> None:
    # Imported here because Alembic is slow to load, and most programs never migrate.
    from alembic import command, config

    settings = config.Config()
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _MIGRATING, database.writing(SCHEMA_LOCK) as connection:
        settings.attributes["connection"] = connection
        revision = _revision(connection, database)
        with roles.keeping_duties(connection):
            command.upgrade(settings, "head")
        if revision is not None:
            upgrades.after_migration(connection, revision)


# Alembic keeps the running migration in module globals.
_MIGRATING = threading.Lock()

"""The revision of a database's schema: checking it on opening, and migrating to this version's."""

from __future__ import annotations

import threading
from pathlib import Path

from sqlalchemy import (
    Column,
    Connection,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    inspect,
    text,
)

from claimledger.errors import NotFoundError, VersionError
from claimledger.ledger import upgrades
from claimledger.ledger.db import guards, roles, schema, sqlview
from claimledger.ledger.db.database import SCHEMA_LOCK, Database

MIGRATIONS = Path(__file__).parent.with_name("migrations")
# As Alembic has it.
_VERSION = Table(
    schema.VERSION_TABLE,
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name=f"{schema.VERSION_TABLE}_pkc"),
)


def ensure_schema(database: Database, *, create: bool) -> None:
    """Check that the schema is this version's. With `create`, make it if there is none."""
    with database.reading() as connection:
        revision = _revision(connection, database)
        tables = inspect(connection).get_table_names() if revision is None else []
    if revision is None and create:
        database.prepare(tables)
        revision = _create(database)
    if revision is None:
        raise _no_ledger(database)
    if revision != schema.REVISION:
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


def _create(database: Database) -> str:
    """Make the tables as the migrations would leave them, which is far quicker than running those.

    Returns the revision, which is another process's if that got there first.
    """
    with database.writing(SCHEMA_LOCK) as connection:
        if revision := _revision(connection, database):
            return revision
        for tables in (schema.metadata, _VERSION.metadata):
            tables.create_all(connection, checkfirst=False)
        connection.execute(_VERSION.insert(), {"version_num": schema.REVISION})
        guards.install_guards(connection)
        sqlview.install_view(connection)
    return schema.REVISION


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

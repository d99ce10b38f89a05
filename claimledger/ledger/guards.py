"""Triggers that make the database itself refuse to change the log.

They stop accidents and casual edits. Whoever can drop them is caught by the hashes instead.
"""

from sqlalchemy import Connection, text

from claimledger.ledger.schema import APPEND_ONLY

_REFUSAL = "the claimledger log is append-only"
_REFUSE = "claimledger_refuse"
_REFUSE_SOURCE = f"BEGIN RAISE EXCEPTION '{_REFUSAL}'; END"
# pg_trigger.tgtype for BEFORE UPDATE OR DELETE OR TRUNCATE, FOR EACH STATEMENT.
_BEFORE_ANY_CHANGE = 2 | 8 | 16 | 32

_POSTGRES_GUARDS = text("""
    SELECT t.tgname FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid
    WHERE t.tgrelid = to_regclass(:table) AND t.tgenabled = 'A' AND t.tgtype = :events
      AND t.tgqual IS NULL AND t.tgattr = '' AND p.prosrc = :source
""")


def install_guards(connection: Connection) -> None:
    run = connection.exec_driver_sql
    if connection.dialect.name == "sqlite":
        for name, definition in _sqlite_triggers().items():
            run(f"DROP TRIGGER IF EXISTS {name}")
            run(definition)
        return
    run(
        f"CREATE OR REPLACE FUNCTION {_REFUSE}() RETURNS trigger LANGUAGE plpgsql "
        f"AS $${_REFUSE_SOURCE}$$"
    )
    for table in APPEND_ONLY:
        run(f"DROP TRIGGER IF EXISTS {table.name}_guard ON {table.name}")
        run(
            f"CREATE TRIGGER {table.name}_guard BEFORE UPDATE OR DELETE OR TRUNCATE "
            f"ON {table.name} FOR EACH STATEMENT EXECUTE FUNCTION {_REFUSE}()"
        )
        # Otherwise a session could skip it by calling itself a replica.
        run(f"ALTER TABLE {table.name} ENABLE ALWAYS TRIGGER {table.name}_guard")


def missing_guards(connection: Connection) -> list[str]:
    """The guards that are absent, disabled or altered."""
    if connection.dialect.name == "sqlite":
        present = set(connection.scalars(text("SELECT sql FROM sqlite_master")))
        return [name for name, sql in _sqlite_triggers().items() if sql not in present]
    expected = {"events": _BEFORE_ANY_CHANGE, "source": _REFUSE_SOURCE}
    return [
        f"{table.name}_guard"
        for table in APPEND_ONLY
        if not connection.scalar(_POSTGRES_GUARDS, {"table": table.name, **expected})
    ]


def _sqlite_triggers() -> dict[str, str]:
    triggers = {}
    for table in APPEND_ONLY:
        # REPLACE deletes without firing delete triggers, so refuse any insert that would collide.
        same_key = " AND ".join(f"{key.name} = NEW.{key.name}" for key in table.primary_key)
        unique = ["rowid", *(column.name for column in table.columns if column.unique)]
        collisions = [same_key, *(f"{column} = NEW.{column}" for column in unique)]
        collides = " OR ".join(f"EXISTS (SELECT 1 FROM {table.name} WHERE {c})" for c in collisions)
        for action, event in {
            "update": f"UPDATE ON {table.name}",
            "delete": f"DELETE ON {table.name}",
            "replace": f"INSERT ON {table.name} WHEN {collides}",
        }.items():
            name = f"{table.name}_no_{action}"
            refuse = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            triggers[name] = f"CREATE TRIGGER {name} BEFORE {event} {refuse}"
    return triggers

"""Triggers that make the database itself refuse to change the log.

They stop accidents and casual edits. Whoever can drop them is caught by the hashes instead.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, Table, text

from claimledger.ledger.db.schema import (
    APPEND_ONLY,
    SCOPED,
    SHARED,
    entries,
    erased,
    parcels,
    parts,
)

# Every erased row is listed in one of these.
_IN_WHOLE = f"section IN ({SHARED}, {SCOPED})"
_REFUSAL = "the claimledger log is append-only"
_REFUSE = "claimledger_refuse"
_REFUSE_SOURCE = f"BEGIN RAISE EXCEPTION '{_REFUSAL}'; END"
# Values of pg_trigger.tgtype: BEFORE, with these events.
_EVENTS = {"ROW": 1, "DELETE": 8, "UPDATE": 16, "TRUNCATE": 32}

_POSTGRES_GUARDS = text("""
    SELECT t.tgname FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid
    WHERE t.tgrelid = to_regclass(:table) AND t.tgenabled = 'A' AND t.tgtype = :events
      AND t.tgqual IS NULL AND t.tgattr = '' AND p.prosrc = :source
""")


class _Guard(NamedTuple):
    table: str
    name: str
    events: tuple[str, ...]
    function: str
    source: str


def erasable_columns(table: Table) -> tuple[str, ...]:
    """The columns of an append-only table that an erasure may set to NULL."""
    return {entries: ("salt", "body"), parts: ("salt", "text")}.get(table, ())


def _is_blanking(table: Table, same: str) -> str:
    """SQL that is true if an update only empties a text and its salt.

    That is the one update allowed, and only if an erasure has listed the row.
    """
    if not (blanked := erasable_columns(table)):
        return "1 = 0"
    kept = [f"NEW.{c.name} {same} OLD.{c.name}" for c in table.columns if c.name not in blanked]
    return " AND ".join([*(f"NEW.{name} IS NULL" for name in blanked), *kept])


def _listing(table: Table) -> dict[str, str]:
    """By column, SQL for the values of the `erased` row that must exist for a trigger to let `OLD`
    be blanked.
    """
    kind, ordinal = ("OLD.kind", "0") if table is entries else ("'part'", "OLD.ordinal")
    return {"ledger_id": "OLD.ledger_id", "kind": kind, "number": "OLD.number", "ordinal": ordinal}


def _sqlite_erasure(table: Table) -> str:
    """The condition under which SQLite's trigger lets an update through."""
    if not erasable_columns(table):
        return _is_blanking(table, "IS")
    same = " AND ".join(f"e.{name} = {value}" for name, value in _listing(table).items())
    listed = f"SELECT 1 FROM {erased.name} e WHERE {_IN_WHOLE} AND {same}"
    return f"{_is_blanking(table, 'IS')} AND EXISTS ({listed})"


def _postgres_erasure(table: Table) -> str:
    """The body of a trigger function that refuses every update but a listed erasure.

    It looks in the guarded table's own schema, not along the search path. A replication worker has
    no path, and any session can put a table of its own first on one.
    """
    if not erasable_columns(table):
        return _REFUSE_SOURCE
    listing = _listing(table)
    same = " AND ".join(f"{name} = ${place}" for place, name in enumerate(listing, 1))
    return (
        f"DECLARE listed boolean; BEGIN IF {_is_blanking(table, 'IS NOT DISTINCT FROM')} THEN "
        f"EXECUTE 'SELECT true FROM ' || quote_ident(TG_TABLE_SCHEMA) || '.{erased.name} "
        f"WHERE {_IN_WHOLE} AND {same}' INTO listed USING {', '.join(listing.values())}; END IF; "
        f"IF listed THEN RETURN NEW; END IF; RAISE EXCEPTION '{_REFUSAL}'; END"
    )


# A parcel is never changed, and may be deleted only once its parts have been stored as rows.
_SQLITE_UNPACKED = (
    f"EXISTS (SELECT 1 FROM {parts.name} WHERE ledger_id = OLD.ledger_id AND number = OLD.number)"
)
_POSTGRES_UNPACKED = (
    "DECLARE unpacked boolean; BEGIN "
    f"EXECUTE 'SELECT true FROM ' || quote_ident(TG_TABLE_SCHEMA) || '.{parts.name} "
    "WHERE ledger_id = $1 AND number = $2 AND ordinal = 1' "
    "INTO unpacked USING OLD.ledger_id, OLD.number; "
    f"IF unpacked THEN RETURN OLD; END IF; RAISE EXCEPTION '{_REFUSAL}'; END"
)


def _postgres_guards() -> Iterator[_Guard]:
    for table in APPEND_ONLY:
        name, check = table.name, f"{table.name}_check"
        if table is parcels:
            yield _Guard(name, f"{name}_guard", ("UPDATE", "TRUNCATE"), _REFUSE, _REFUSE_SOURCE)
            yield _Guard(name, f"{name}_no_delete", ("DELETE", "ROW"), check, _POSTGRES_UNPACKED)
            continue
        yield _Guard(name, f"{name}_guard", ("DELETE", "TRUNCATE"), _REFUSE, _REFUSE_SOURCE)
        yield _Guard(name, f"{name}_no_update", ("UPDATE", "ROW"), check, _postgres_erasure(table))


def install_guards(connection: Connection) -> None:
    """Create the guards that are missing or altered.

    The rest are left alone, since making a trigger locks out every reader of its table.
    """
    run, missing = connection.exec_driver_sql, missing_guards(connection)
    if connection.dialect.name == "sqlite":
        for name in missing:
            run(f"DROP TRIGGER IF EXISTS {name}")
            run(_sqlite_triggers()[name])
        return
    for table, name, events, function, source in _postgres_guards():
        if name not in missing:
            continue
        run(
            f"CREATE OR REPLACE FUNCTION {function}() RETURNS trigger "
            f"LANGUAGE plpgsql AS $${source}$$"
        )
        run(f"DROP TRIGGER IF EXISTS {name} ON {table}")
        when = " OR ".join(event for event in events if event != "ROW")
        each = "ROW" if "ROW" in events else "STATEMENT"
        run(
            f"CREATE TRIGGER {name} BEFORE {when} ON {table} "
            f"FOR EACH {each} EXECUTE FUNCTION {function}()"
        )
        # Otherwise a session could skip it by calling itself a replica.
        run(f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}")


def missing_guards(connection: Connection) -> list[str]:
    """The guards that are absent, disabled or altered."""
    if connection.dialect.name == "sqlite":
        present = set(connection.scalars(text("SELECT sql FROM sqlite_master")))
        return [name for name, sql in _sqlite_triggers().items() if sql not in present]
    return [
        name
        for table, name, events, _, source in _postgres_guards()
        for wanted in [
            {"table": table, "events": 2 + sum(map(_EVENTS.__getitem__, events)), "source": source}
        ]
        if not connection.scalar(_POSTGRES_GUARDS, wanted)
    ]


def _sqlite_triggers() -> dict[str, str]:
    triggers = {}
    for table in APPEND_ONLY:
        # REPLACE deletes without firing delete triggers, so refuse any insert that would collide.
        same_key = " AND ".join(f"{key.name} = NEW.{key.name}" for key in table.primary_key)
        unique = ["rowid", *(column.name for column in table.columns if column.unique)]
        collisions = [same_key, *(f"{column} = NEW.{column}" for column in unique)]
        collides = " OR ".join(f"EXISTS (SELECT 1 FROM {table.name} WHERE {c})" for c in collisions)
        unless_unpacked = f" WHEN NOT {_SQLITE_UNPACKED}" if table is parcels else ""
        for action, event in {
            "update": f"UPDATE ON {table.name} WHEN NOT ({_sqlite_erasure(table)})",
            "delete": f"DELETE ON {table.name}{unless_unpacked}",
            "replace": f"INSERT ON {table.name} WHEN {collides}",
        }.items():
            name = f"{table.name}_no_{action}"
            refuse = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            triggers[name] = f"CREATE TRIGGER {name} BEFORE {event} {refuse}"
    return triggers

"""Checks each table's columns, value types and ledger ids, where a replay would see no fault.

A replay would take a flag of 2 for true, and would never come to the rows of a ledger that is not
listed. Queries treat both otherwise.
"""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Boolean, Column, Connection, Table, delete, inspect, select, text
from sqlalchemy.types import TypeEngine

from claimledger.errors import VerificationError
from claimledger.ledger.db.prefix import Prefix, in_ledger
from claimledger.ledger.db.schema import APPEND_ONLY, DERIVED, ledgers, metadata

_STORAGE_CLASSES = {int: "integer", str: "text", bytes: "blob"}
_DEFINITION = text("SELECT sql FROM sqlite_master WHERE name = :name")


def check_tables(prefix: Prefix, after: int | None = None) -> None:
    """Raise if a table has an altered column, a value of the wrong type or an unlisted ledger.

    A derived table that is missing is left for the replay to name. With `after`, the only values
    that are looked at are those of the entries after that position.
    """
    connection = prefix.connection
    stored = inspect(connection).get_multi_columns(filter_names=list(metadata.tables))
    for table in (*APPEND_ONLY, *DERIVED):
        if (columns := stored.get((None, table.name))) is None and table in DERIVED:
            continue
        types = {each["name"]: _kind(each["type"]) for each in columns or ()}
        if name := next(_altered_columns(connection, table, types), None):
            raise _fault(
                table, f"has lost or redefined {name}", "drop it, and `rebuild` remakes it"
            )
        if connection.dialect.name == "sqlite" and _has_odd_value(prefix, table, after):
            raise _fault(table, "does not match the log", "`rebuild` remakes it")
        if unlisted := _unlisted(connection, table):
            fault = f"has rows of a ledger that is not listed (id {unlisted[0]!r})"
            raise _fault(table, fault, "`rebuild` removes them")


def remove_unlisted(connection: Connection, table: Table) -> None:
    """Delete the rows whose ledger id is not listed, or the next new ledger would inherit them."""
    for ledger_id in _unlisted(connection, table):
        # Asked again, since that ledger may have been created just now.
        listed = select(ledgers.c.ledger_id).where(ledgers.c.ledger_id == table.c.ledger_id)
        connection.execute(delete(table).where(table.c.ledger_id == ledger_id, ~listed.exists()))


def _fault(table: Table, fault: str, if_derived: str) -> VerificationError:
    remedy = if_derived if table in DERIVED else "it is part of the log, so compare a backup"
    return VerificationError(f"table {table.name} {fault}; {remedy}", table=table.name)


def _altered_columns(
    connection: Connection, table: Table, types: dict[str, object]
) -> Iterator[str]:
    for column in table.columns:
        if types.get(column.name) != _kind(column.type):
            yield f"its column {column.name}"
    # SQLite reports no collation, though one would change which names are equal.
    if connection.dialect.name == "sqlite":
        definition = connection.scalar(_DEFINITION, {"name": table.name})
        if "COLLATE" in definition.upper():
            yield "the collation of a column"


def _kind(of: TypeEngine[Any]) -> object:
    """The parts of a column's type that decide how values compare: its Python type and collation.

    The width of an integer does not.
    """
    return of.python_type, getattr(of, "collation", None)


def _has_odd_value(prefix: Prefix, table: Table, after: int | None) -> bool:
    """Whether any value is not of its column's type. SQLite lets any column hold anything."""
    odd = text(f"({' OR '.join(map(_is_odd, table.columns))})")
    query = select(table.c.ledger_id).where(in_ledger(table), odd).limit(1)
    if after is not None:
        if table is ledgers or table in DERIVED:
            return False
        query = query.where(table.c.number > after)
    return prefix.run(query).first() is not None


def _is_odd(column: Column[object]) -> str:
    if isinstance(column.type, Boolean):
        return f'"{column.name}" NOT IN (0, 1)'
    return (
        f"typeof(\"{column.name}\") NOT IN ('{_STORAGE_CLASSES[column.type.python_type]}', 'null')"
    )


def _unlisted(connection: Connection, table: Table) -> list[object]:
    """The ids in the table that no ledger has. It steps from id to id along the primary key."""
    query = f"""
        WITH RECURSIVE used (id) AS (
            SELECT min(ledger_id) FROM {table.name}
            UNION ALL
            SELECT (SELECT min(ledger_id) FROM {table.name} WHERE ledger_id > used.id)
            FROM used WHERE used.id IS NOT NULL
        )
        SELECT id FROM used WHERE id IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM {ledgers.name} WHERE ledger_id = used.id)
    """
    return list(connection.scalars(text(query)))

"""The privileges that a PostgreSQL auditor, writer or eraser needs, and granting them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Literal

from sqlalchemy import Connection, text

from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db import schema
from claimledger.ledger.db.guards import erasable_columns
from claimledger.model.checks import shown

Duty = Literal["auditor", "writer", "eraser"]
DUTIES: tuple[Duty, ...] = ("auditor", "writer", "eraser")

_READ_ONLY = (schema.VERSION_TABLE, "claimledger_facts")
# Only an erasure adds to these, so a writer cannot log one.
_OF_ERASURE = (schema.erased, schema.touched)
_LOG = f"to_regclass('{schema.entries.name}')"
_STANDING = text(f"""
    SELECT r.rolsuper OR pg_has_role(r.oid, c.relowner, 'MEMBER') AS is_above,
           pg_has_role(c.relowner, 'USAGE') AS may_grant,
           has_schema_privilege(r.oid, c.relnamespace, 'USAGE') AS sees_schema,
           CAST(CAST(c.relnamespace AS regnamespace) AS text) AS schema
    FROM pg_roles r, pg_class c WHERE r.rolname = :role AND c.oid = {_LOG}
""")
_HOLDERS = text(f"""
    SELECT r.rolname, CASE WHEN has_any_column_privilege(r.oid, c.oid, 'UPDATE') THEN 'eraser'
                           WHEN has_table_privilege(r.oid, c.oid, 'INSERT') THEN 'writer'
                           ELSE 'auditor' END
    FROM pg_class c, aclexplode(c.relacl) given JOIN pg_roles r ON r.oid = given.grantee
    WHERE c.oid = {_LOG} AND given.privilege_type = 'SELECT' AND r.oid <> c.relowner
""")


def privileges(duty: Duty) -> dict[str, str]:
    """What a duty needs on each table, as GRANT spells it. Each duty includes the one before."""
    found = {name: ["SELECT"] for name in (*schema.metadata.tables, *_READ_ONLY)}
    for table in schema.metadata.tables.values() if duty != "auditor" else ():
        if table in schema.APPEND_ONLY:
            found[table.name].append("INSERT")
            if duty == "eraser" and (columns := erasable_columns(table)):
                found[table.name].append(f"UPDATE ({', '.join(columns)})")
            if duty == "eraser" and table is schema.parcels:
                found[table.name].append("DELETE")
        elif duty == "eraser" or table not in _OF_ERASURE:
            found[table.name] += ["INSERT", "UPDATE", "DELETE"]
    return {name: ", ".join(each) for name, each in found.items()}


def grant(connection: Connection, duty: Duty, role: str) -> None:
    """Give a role a duty, and take away any other privilege that it was given on our tables."""
    standing = connection.execute(_STANDING, {"role": role}).first()
    if standing is None:
        raise NotFoundError(f"there is no role {shown(role)}; make it with CREATE ROLE")
    if not standing.may_grant:
        raise InputError("only the tables' owner can grant a duty; connect as that role")
    if standing.is_above:
        raise InputError(f"role {shown(role)} is an owner or a superuser; use one that is neither")
    if not standing.sees_schema:
        _run(connection, f"GRANT USAGE ON SCHEMA {standing.schema} TO", role)
        if not connection.execute(_STANDING, {"role": role}).one().sees_schema:
            raise InputError(f"schema {standing.schema} is another's; have them grant USAGE on it")
    _grant_on(connection, duty, role, privileges(duty))


@contextmanager
def keeping_duties(connection: Connection) -> Iterator[None]:
    """Wrap a migration, so that each role has its duty on whatever tables were made or remade."""
    if connection.dialect.name != "postgresql":
        yield
        return
    holders, before = connection.execute(_HOLDERS).all(), _oids(connection)
    yield
    made = [name for name, oid in _oids(connection).items() if oid != before[name]]
    for role, duty in holders:
        _grant_on(connection, duty, role, made)


def _oids(connection: Connection) -> dict[str, int | None]:
    query = text("SELECT CAST(to_regclass(:name) AS oid)")
    return {name: connection.scalar(query, {"name": name}) for name in privileges("auditor")}


def _grant_on(connection: Connection, duty: Duty, role: str, tables: Collection[str]) -> None:
    for table, wanted in privileges(duty).items():
        if table in tables:
            _run(connection, f"REVOKE ALL ON {table} FROM", role)
            _run(connection, f"GRANT {wanted} ON {table} TO", role)


def _run(connection: Connection, start: str, role: str) -> None:
    quoted = role.replace('"', '""')
    connection.exec_driver_sql(f'{start} "{quoted}"', execution_options={"no_parameters": True})

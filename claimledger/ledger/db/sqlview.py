"""The SQL view `claimledger_facts`, which shows analysts the rectangles with readable names, values
and times. docs/sql.md describes it.
"""

from contextlib import suppress
from functools import partial

from sqlalchemy import Connection, text
from sqlalchemy.exc import ProgrammingError

from claimledger.model.time import ALWAYS, FOREVER, SECOND

NAME = "claimledger_facts"

_TRIES = 40
_PLAIN = {"no_parameters": True}
_SQLITE_DEFINITION = text(f"SELECT sql FROM sqlite_master WHERE type = 'view' AND name = '{NAME}'")
_POSTGRES_KIND = text(f"SELECT relkind FROM pg_class WHERE oid = to_regclass('{NAME}')")


def drop_view(connection: Connection) -> None:
    """Drop the view, for a migration that alters a table that it reads. It is put back after."""
    connection.exec_driver_sql(f"DROP VIEW IF EXISTS {NAME}")


def install_view(connection: Connection) -> None:
    """Create the view, or replace one that was altered.

    It is dropped only if it must be, since PostgreSQL refuses while someone's own is built on it.
    """
    if is_intact(connection):
        return
    run = partial(connection.exec_driver_sql, execution_options=_PLAIN)
    if connection.dialect.name == "postgresql":
        # This fails if its columns are not the first of ours.
        with suppress(ProgrammingError), connection.begin_nested():
            run(f"CREATE OR REPLACE VIEW {NAME} AS {_query(connection)}")
            return
    drop_view(connection)
    run(_creation(connection))


def is_intact(connection: Connection) -> bool:
    """Whether the view is there, and defined as this version defines it."""
    if connection.dialect.name == "sqlite":
        stored = connection.scalar(_SQLITE_DEFINITION) or ""
        return stored.split() == _creation(connection).split()
    if connection.scalar(_POSTGRES_KIND) != "v":
        return False
    # PostgreSQL keeps no text, and each version prints a view in its own way. But queries with
    # the same columns and plan give the same rows, and a reader on a replica can ask for those.
    # One match is proof, and one difference is not: plans follow the tables' sizes as they grow.
    ours = f"({_query(connection)}) {NAME}"
    return any(
        _columns_and_plan(connection, NAME) == _columns_and_plan(connection, ours)
        for _ in range(_TRIES)
    )


def _columns_and_plan(connection: Connection, relation: str) -> list[object]:
    run = partial(connection.exec_driver_sql, execution_options=_PLAIN)
    with run(f"SELECT * FROM {relation} LIMIT 0") as empty:
        columns = list(empty.keys())
    plan = run(f"EXPLAIN (VERBOSE, COSTS OFF) SELECT * FROM {relation}").scalars()
    return [columns, [line for line in plan if not line.startswith("Query Identifier")]]


def _creation(connection: Connection) -> str:
    return f"CREATE VIEW {NAME} AS {_query(connection)}"


def _query(connection: Connection) -> str:
    if connection.dialect.name == "sqlite":
        time, field, claim_id = _sqlite_time, "json_extract(e.body, '$.{}')", "lower(hex(c.id))"
    else:
        time, field, claim_id = _postgres_time, "(e.body::json ->> '{}')", "encode(c.id, 'hex')"
    return f"""
        SELECT l.name AS ledger,
               {field.format("subject")} AS subject,
               {field.format("subject_id")} AS subject_id,
               r.subject_key,
               r.predicate,
               {field.format("value")} AS value,
               r.negated,
               r.certain,
               r.status,
               EXISTS (SELECT 1 FROM claimledger_touched t
                       WHERE t.ledger_id = r.ledger_id AND t.claim = r.claim) AS erased,
               {time("r.valid_from")} AS valid_from,
               {time("r.valid_to")} AS valid_to,
               {time("opened.recorded_at")} AS known_from,
               {time(f"coalesce(closed.recorded_at, {FOREVER})")} AS known_to,
               r.known_from AS from_position,
               coalesce(r.known_to, {FOREVER}) AS to_position,
               {claim_id} AS claim_id,
               s.name AS source,
               {field.format("quote")} AS quote,
               (SELECT n.name FROM claimledger_scopes n
                WHERE n.ledger_id = r.ledger_id AND n.number = e.scope) AS scope
        FROM claimledger_ledgers l
        JOIN claimledger_rectangles r ON r.ledger_id = l.ledger_id
        JOIN claimledger_entries e ON e.ledger_id = r.ledger_id AND e.number = r.claim
        JOIN claimledger_claims c
          ON c.ledger_id = r.ledger_id AND c.section = coalesce(e.scope, 0) AND c.number = r.claim
        JOIN claimledger_sources s
          ON s.ledger_id = r.ledger_id AND s.section = c.section AND s.number = c.source
        JOIN claimledger_entries opened
          ON opened.ledger_id = r.ledger_id AND opened.number = r.known_from
        LEFT JOIN claimledger_entries closed
          ON closed.ledger_id = r.ledger_id AND closed.number = r.known_to
    """


def _unbounded_or(instant: str, bounded: str) -> str:
    ends = f"WHEN {ALWAYS} THEN '-infinity' WHEN {FOREVER} THEN 'infinity'"
    return f"CASE {instant} {ends} ELSE {bounded} END"


def _postgres_time(instant: str) -> str:
    seconds = f"({instant} / {SECOND}) * interval '1 second'"
    rest = f"({instant} % {SECOND}) * interval '1 microsecond'"
    return _unbounded_or(instant, f"timestamp 'epoch' + {seconds} + {rest}")


def _sqlite_time(instant: str) -> str:
    """SQL for an instant as text that sorts as time does.

    A midnight is a bare date, so that it equals '2024-05-01'.
    """
    rest = f"(({instant} % {SECOND} + {SECOND}) % {SECOND})"
    clock = f"datetime(({instant} - {rest}) / {SECOND}, 'unixepoch')"
    exact = f"{clock} || printf('.%06d', {rest})"
    whole = f"replace({clock}, ' 00:00:00', '')"
    return _unbounded_or(instant, f"coalesce(iif({rest}, {exact}, {whole}), 'infinity')")

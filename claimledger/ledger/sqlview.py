"""`claimledger_facts`: the rectangles as an analyst wants them. docs/sql.md describes it."""

from sqlalchemy import Connection

from claimledger.algebra.time import ALWAYS, FOREVER, SECOND

_VIEW = "claimledger_facts"


def drop_view(connection: Connection) -> None:
    connection.exec_driver_sql(f"DROP VIEW IF EXISTS {_VIEW}")


def install_view(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        create, time, field = (
            "CREATE VIEW IF NOT EXISTS",
            _sqlite_time,
            "json_extract(e.body, '$.{}')",
        )
        claim_id = "lower(hex(c.id))"
    else:
        create, time, field = "CREATE OR REPLACE VIEW", _postgres_time, "(e.body::json ->> '{}')"
        claim_id = "encode(c.id, 'hex')"
    definition = f"""
        {create} {_VIEW} AS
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
               {field.format("quote")} AS quote
        FROM claimledger_ledgers l
        JOIN claimledger_rectangles r ON r.ledger_id = l.ledger_id
        JOIN claimledger_claims c ON c.ledger_id = r.ledger_id AND c.number = r.claim
        JOIN claimledger_entries e ON e.ledger_id = r.ledger_id AND e.number = r.claim
        JOIN claimledger_sources s ON s.ledger_id = r.ledger_id AND s.number = c.source
        JOIN claimledger_entries opened
          ON opened.ledger_id = r.ledger_id AND opened.number = r.known_from
        LEFT JOIN claimledger_entries closed
          ON closed.ledger_id = r.ledger_id AND closed.number = r.known_to
    """
    connection.exec_driver_sql(definition, execution_options={"no_parameters": True})


def _unbounded_or(instant: str, bounded: str) -> str:
    ends = f"WHEN {ALWAYS} THEN '-infinity' WHEN {FOREVER} THEN 'infinity'"
    return f"CASE {instant} {ends} ELSE {bounded} END"


def _postgres_time(instant: str) -> str:
    seconds = f"({instant} / {SECOND}) * interval '1 second'"
    rest = f"({instant} % {SECOND}) * interval '1 microsecond'"
    return _unbounded_or(instant, f"timestamp 'epoch' + {seconds} + {rest}")


def _sqlite_time(instant: str) -> str:
    """Text that sorts as time does. A midnight is a bare date, so that it equals '2024-05-01'."""
    rest = f"(({instant} % {SECOND} + {SECOND}) % {SECOND})"
    clock = f"datetime(({instant} - {rest}) / {SECOND}, 'unixepoch')"
    exact = f"{clock} || printf('.%06d', {rest})"
    whole = f"replace({clock}, ' 00:00:00', '')"
    return _unbounded_or(instant, f"coalesce(iif({rest}, {exact}, {whole}), 'infinity')")

"""PostgreSQL, through psycopg 3. Each ledger has its own advisory lock."""

import os

from sqlalchemy import URL, Connection, Pool, TextClause, create_engine, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from claimledger.errors import Error, InputError, StorageError
from claimledger.ledger.database import PATIENCE_SECONDS, SCHEMA_LOCK, Database, first_line
from claimledger.ledger.schema import ledgers


def _unless_set(setting: str, unset: str, value: object) -> str:
    """For one transaction, so that a pooler's other clients are not affected."""
    chosen = f"coalesce(nullif(current_setting('{setting}'), '{unset}'), '{value}')"
    return f"set_config('{setting}', {chosen}, true)"


# Each of our queries has an index, which a plan cached while its table was small would not use.
_PLANNING = "set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)"
# Either end gives up on a silent peer after a minute. The system's default is two hours, for which
# a host that lost power would keep its lock.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_CONNECT_SECONDS = 10
# Locks belong to a whole database. The catalogue's oid keeps one schema's apart from another's.
_FAMILY = f"CAST(CAST(to_regclass('{ledgers.name}') AS oid) AS integer)"
_BEFORE_ANY_TABLE = int.from_bytes(b"clmg")

_SNAPSHOT = text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")

_OUTAGE = "try again when the server is back"
_NO_DUTY = "use a role with that duty, which `claimledger grant` gives"
# By SQLSTATE, or by its class.
_REMEDIES = {
    "08": _OUTAGE,
    "25006": "this is a replica, or is set read-only: write to the primary, or read from a view",
    "3F000": f"check the URL's search_path, and {_NO_DUTY}",
    "40001": "try again, or on a replica turn on hot_standby_feedback",
    "42501": _NO_DUTY,
    "42P01": "run `claimledger rebuild` as the tables' owner",
    "53100": "make room on the server and try again",
    "55P03": "another writer kept its lock for too long, so try again",
    "57P": _OUTAGE,
    "XX001": "the database is damaged: restore it from a backup",
    "XX002": "an index is damaged: run REINDEX",
}
# A child must not even close these, since its parent is still using them.
_inherited: list[Pool] = []


class Postgres(Database):
    # A schema that a role may not use is passed over in silence.
    address = "the URL, and that its role has a duty"

    def __init__(self, url: URL, *, read_only: bool) -> None:
        # Any other option may be a secret, or a misspelling of one.
        hidden = [name for name in url.query if name not in ("host", "port", "dbname", "service")]
        label = url.difference_update_query(hidden).render_as_string(hide_password=True)
        timeouts = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", _CONNECT_SECONDS)}
        try:
            engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args={
                    name: value
                    for name, value in (timeouts | _KEEPALIVES).items()
                    if name not in url.query
                },
                # A writer must see the head as it is once it has the lock, not as it was before.
                isolation_level="READ COMMITTED",
                client_encoding="utf8",
                hide_parameters=True,
                max_overflow=-1,
            )
        except ImportError:
            raise InputError(
                f"{label} needs the PostgreSQL driver; install claimledger's `postgres` extra"
            ) from None
        except ArgumentError:
            raise InputError(f"{label} has a host or port that cannot be read; check it") from None
        super().__init__(engine, label, read_only)
        settings = [
            _PLANNING,
            _unless_set("synchronous_commit", "off", "on"),
            _unless_set("lock_timeout", "0", f"{PATIENCE_SECONDS}s"),
            *(f"set_config('tcp_{name}', '{n}', true)" for name, n in _KEEPALIVES.items()),
        ]
        self._lock = text(
            f"SELECT {', '.join(settings)}, pg_advisory_xact_lock(CASE WHEN :lock = {SCHEMA_LOCK} "
            f"THEN {_BEFORE_ANY_TABLE} ELSE {_FAMILY} END, CAST(:lock AS integer))"
        )

    def prepare(self, tables: list[str]) -> None:
        """The host's own tables may stand beside ours, but every text must be storable."""
        with self.reading() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise InputError(f"{self.label} is encoded in {encoding}; use a database in UTF8")

    def _begin_read(self, connection: Connection) -> None:
        _begin(connection, _SNAPSHOT, {})
        connection.exec_driver_sql(f"SELECT {_PLANNING}")

    def _begin_write(self, connection: Connection, lock: int) -> None:
        _begin(connection, self._lock, {"lock": lock})

    def _commit(self, connection: Connection) -> None:
        try:
            connection.commit()
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            raise StorageError(
                f"{self.label}: the connection was lost during a commit, so the write is there "
                f"whole or not at all; {_OUTAGE}"
            ) from error

    def _explain(self, cause: BaseException) -> Error:
        state = getattr(cause, "sqlstate", None) or ""
        for start, remedy in _REMEDIES.items():
            if state.startswith(start):
                return StorageError(f"{self.label}: {first_line(cause)}; {remedy}")
        return super()._explain(cause)

    def _after_fork(self) -> None:
        _inherited.append(self.engine.pool)
        self.engine.dispose(close=False)


def _begin(connection: Connection, first: TextClause, parameters: dict[str, int]) -> None:
    """A pooled connection may have died unused. Nothing has been done yet, so try a new one."""
    try:
        connection.execute(first, parameters)
    except DBAPIError as error:
        if not error.connection_invalidated:
            raise
        connection.rollback()
        connection.execute(first, parameters)

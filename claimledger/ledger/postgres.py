"""PostgreSQL, through psycopg 3. Each ledger has its own advisory lock."""

from sqlalchemy import URL, Connection, create_engine, text

from claimledger.errors import InputError
from claimledger.ledger.database import Database

# Each of our queries has an index, which a plan cached while its table was small would not use.
_PLANNING = "set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)"
# "clmg" in ASCII: keeps our advisory locks apart from the host application's.
_LOCK = text(f"SELECT pg_advisory_xact_lock(1668050279, CAST(:lock AS integer)), {_PLANNING}")


class Postgres(Database):
    def __init__(self, url: URL, *, read_only: bool) -> None:
        secrets = [name for name in url.query if "password" in name]
        label = url.difference_update_query(secrets).render_as_string(hide_password=True)
        try:
            engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                # A writer must see the head as it is once it has the lock, not as it was before.
                isolation_level="READ COMMITTED",
                client_encoding="utf8",
                hide_parameters=True,
                max_overflow=-1,
                pool_pre_ping=True,
            )
        except ImportError:
            raise InputError(
                f"{label} needs the PostgreSQL driver; install claimledger's `postgres` extra"
            ) from None
        super().__init__(engine, label, read_only)

    def prepare(self, tables: list[str]) -> None:
        """The host's own tables may stand beside ours, but every text must be storable."""
        with self.reading() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise InputError(f"{self.label} is encoded in {encoding}; use a database in UTF8")

    def _begin_read(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        connection.exec_driver_sql(f"SELECT {_PLANNING}")

    def _begin_write(self, connection: Connection, lock: int) -> None:
        connection.execute(_LOCK, {"lock": lock})

"""PostgreSQL, through psycopg 3. Each ledger has its own advisory lock."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sqlalchemy import URL, Connection, Engine, create_engine, event, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from claimledger.errors import Error, InputError, StorageError
from claimledger.ledger.db import pools
from claimledger.ledger.db.database import (
    PATIENCE_SECONDS,
    SCHEMA_LOCK,
    Database,
    First,
    first_line,
)
from claimledger.ledger.db.prepared import Prepared, ask
from claimledger.ledger.db.schema import ledgers
from claimledger.model.checks import shown

if TYPE_CHECKING:
    from claimledger.ledger.db.outbox import OutboxConnection

_T = TypeVar("_T")


def _unless_set(setting: str, unset: str, value: object) -> str:
    """SQL that sets `setting` to `value`, but only if its current value equals `unset`.

    That lasts for one transaction, so that a pooler's other clients are not affected.
    """
    chosen = f"coalesce(nullif(current_setting('{setting}'), '{unset}'), '{value}')"
    return f"set_config('{setting}', {chosen}, true)"


# Each of our queries has an index, which a plan cached while its table was small would not use.
_PLANNING = "set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)"
# Either end gives up on a silent peer after a minute. The system's default is two hours, for which
# a host that lost power would keep its lock.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_CONNECT_SECONDS = 10
_MOST_IDLE = 10
# A query is prepared once for each length of its lists, and each width of its integers.
_MOST_PREPARED = 400
# Locks belong to a whole database. The catalogue's oid keeps one schema's apart from another's.
_FAMILY = f"CAST(CAST(to_regclass('{ledgers.name}') AS oid) AS integer)"
_BEFORE_ANY_TABLE = int.from_bytes(b"clmg")
_KEY = (
    f"CASE WHEN :lock = {SCHEMA_LOCK} THEN {_BEFORE_ANY_TABLE} ELSE {_FAMILY} END, "
    "CAST(:lock AS integer)"
)
# Two URLs can lead to one server, so it is the server that says which lock a key stands for.
_NAME = (
    f"concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), current_database(), {_KEY})"
)
_PATIENCE = _unless_set("lock_timeout", "0", f"{PATIENCE_SECONDS}s")
_SETTINGS = [
    _PLANNING,
    _PATIENCE,
    _unless_set("synchronous_commit", "off", "on"),
    *(f"set_config('tcp_{name}', '{n}', true)" for name, n in _KEEPALIVES.items()),
]
_LOCK = Prepared(text(f"SELECT {_NAME}, {', '.join(_SETTINGS)}, pg_advisory_xact_lock({_KEY})"))
_LOCK_NAME = Prepared(text(f"SELECT {_NAME}"))
_AWAIT = Prepared(text(f"SELECT {_PATIENCE}, pg_advisory_xact_lock_shared({_KEY})"))
# The driver's own arguments, which take Python objects. As text, `autocommit` would be true.
_NOT_FOR_A_URL = ("autocommit", "context", "cursor_factory", "row_factory")

_BEGIN_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A writer must see the head as it is once it has the lock, not as it was before.
_BEGIN_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"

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
_inherited: list[object] = []


class _Stay(threading.local):
    """Whether this thread is `staying`, and its connection whose COMMIT is yet to be sent."""

    is_on = False
    connection: Connection | None = None

    def take(self) -> Connection | None:
        taken, self.connection = self.connection, None
        return None if taken is None or taken.closed else taken  # Ctrl-C can close it


class Postgres(Database):
    # A schema that a role may not use is passed over in silence.
    address = "the URL, and that its role has a duty"

    def __init__(self, url: URL, *, read_only: bool) -> None:
        # Any other option may be a secret, or a misspelling of one.
        hidden = [name for name in url.query if name not in ("host", "port", "dbname", "service")]
        label = url.difference_update_query(hidden).render_as_string(hide_password=True)
        # libpq fills in from the environment whatever the URL leaves out.
        environment = frozenset(it for it in os.environ.items() if it[0].startswith("PG"))
        key = (url, environment, read_only)
        self._pool = pools.join(self, key, lambda: pools.Pool(_engine(url, label)))
        super().__init__(self._pool.engine, label, read_only)
        self._stay = _Stay()

    def close(self) -> None:
        super().close()
        self._pool.leave(self)

    def prepare(self, tables: list[str]) -> None:
        """Refuse a database whose encoding cannot store every text.

        The host's own tables may stand beside ours.
        """
        with self.reading() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise InputError(f"{self.label} is encoded in {encoding}; use a database in UTF8")

    def _begin_read(self, first: First[_T], connection: Connection) -> _T:
        def begin() -> _T:
            ask(connection, _BEGIN_READ)
            ask(connection, f"SELECT {_PLANNING}")
            found = first(connection)
            _driver_of(connection).send()
            return found

        return self._starting(connection, begin)

    def _begin_glance(self, only: First[_T], connection: Connection) -> _T:
        def begin() -> _T:
            # The statements of one round trip are one transaction, for which these settings hold.
            ask(connection, f"SELECT {_PLANNING}")
            return only(connection)

        return self._starting(connection, begin)

    def _begin_write(
        self, first: First[_T], connection: Connection, lock: int
    ) -> tuple[Hashable, _T]:
        def begin() -> tuple[Hashable, _T]:
            ask(connection, _BEGIN_WRITE)
            locked = _LOCK.ask(connection, {"lock": lock})
            found = first(connection)
            return locked()[0][0], found

        return self._starting(connection, begin)

    def _lock_name(self, connection: Connection, lock: int) -> Hashable:
        rows = self._starting(connection, lambda: _LOCK_NAME.ask(connection, {"lock": lock})())
        return str(rows[0][0])

    def _await_writers(self, connection: Connection, ledger_id: int) -> None:
        self._starting(connection, lambda: _AWAIT.ask(connection, {"lock": ledger_id})())

    def _starting(self, connection: Connection, start: Callable[[], _T]) -> _T:
        """Make a call's first round trip, on another connection if this one proves dead.

        Each of the pool's may have died unused. Nothing has been done yet, so a new one is safe.
        """
        tries_left = _MOST_IDLE
        while True:
            try:
                found = start()
                break
            except self._driver_error as error:
                if not (tries_left and _driver_of(connection).is_lost(error)):
                    raise
            tries_left -= 1
            connection.invalidate()
            connection.rollback()
            self._lend(connection)
        # Unless it knows of a transaction, SQLAlchemy would replace a lost connection in silence.
        if not connection.in_transaction():
            connection.begin()
        return found

    @contextmanager
    def staying(self) -> Iterator[None]:
        stay, was_on = self._stay, self._stay.is_on
        try:
            stay.is_on = True
            yield
        finally:
            stay.is_on = was_on
            if not was_on:
                self.end_read()

    def end_read(self) -> None:
        if connection := self._stay.take():
            # The read has succeeded, and to lose the connection would end it as well.
            with suppress(DBAPIError), connection:
                connection.commit()

    def _borrow(self) -> Connection:
        return self._stay.take() or super()._borrow()

    def _end(self, connection: Connection) -> None:
        # Not by a rollback, after which psycopg would prepare every statement again.
        stay = self._stay
        if stay.is_on and not stay.connection and _driver_of(connection).is_in_transaction:
            ask(connection, "COMMIT")
            stay.connection = connection
        else:
            connection.commit()

    def _give_back(self, connection: Connection) -> None:
        if connection is not self._stay.connection:
            connection.close()

    def _commit(self, connection: Connection) -> None:
        driver = _driver_of(connection)
        try:
            driver.commit()
        except self._driver_error as error:
            if not driver.is_lost(error):
                raise
            connection.invalidate()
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
        _inherited.append((self.engine.pool, self._stay.connection))
        self._stay = _Stay()
        self.engine.dispose(close=False)


def _engine(url: URL, label: str) -> Engine:
    timeouts = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", _CONNECT_SECONDS)}
    defaults = {
        name: value for name, value in (timeouts | _KEEPALIVES).items() if name not in url.query
    }
    own = _driver_options(url, label)
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg").difference_update_query(own),
            connect_args=defaults | own,
            isolation_level="AUTOCOMMIT",  # which leaves BEGIN to us
            client_encoding="utf8",
            hide_parameters=True,
            pool_size=_MOST_IDLE,
            max_overflow=-1,
        )
    except ImportError:
        raise InputError(
            f"{label} needs the PostgreSQL driver; install claimledger's `postgres` extra"
        ) from None
    except ArgumentError:
        raise InputError(f"{label} has a host or port that cannot be read; check it") from None
    event.listen(engine, "do_connect", _connect)
    if not own:
        event.listen(engine, "connect", _prepare_only_if_direct, insert=True)
    return engine


def _connect(_: object, __: object, arguments: list[Any], options: dict[str, Any]) -> Any:
    # Imported here because the driver is optional.
    from claimledger.ledger.db.outbox import OutboxConnection

    driver = OutboxConnection.connect(*arguments, **options)
    driver.prepared_max = _MOST_PREPARED
    return driver


def _driver_options(url: URL, label: str) -> dict[str, int | None]:
    """The URL's `prepare_threshold`, parsed, since psycopg cannot take it as text.

    Raises `InputError` for psycopg's other options, which claimledger sets itself.
    """
    for name in _NOT_FOR_A_URL:
        if name in url.query:
            raise InputError(f"{label}: claimledger sets {name} itself; take it out of the URL")
    if (given := url.query.get("prepare_threshold")) is None:
        return {}
    if isinstance(given, str) and given.lower() == "none":
        return {"prepare_threshold": None}
    if isinstance(given, str) and given.isdecimal() and len(given) < 10:
        return {"prepare_threshold": int(given)}
    raise InputError(f"{label}: prepare_threshold is {shown(given)}; use a whole number or None")


def _prepare_only_if_direct(driver: Any, _: object) -> None:
    """Turn off prepared statements on a connection that goes through a pooler.

    Behind one, the next transaction may get a session that lacks our statements. A pooler has to
    make up the process id that it reports on connecting, which gives it away.
    """
    [(process,)] = driver.execute("SELECT pg_backend_pid()", prepare=False)
    driver.rollback()
    if process != driver.info.backend_pid:
        driver.prepare_threshold = None


def _driver_of(connection: Connection) -> "OutboxConnection":
    return cast("OutboxConnection", connection.connection.dbapi_connection)

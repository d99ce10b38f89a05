"""Statements that are compiled once, and then run on the driver's own cursor.

SQLAlchemy spends ten times as long around a small query as SQLite spends on it. So the queries on
the way of every read and write are still built with it, but not run through it.

On PostgreSQL they go through the `outbox`, so only waiting for rows costs a round trip.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, count
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, Dialect, Table, bindparam
from sqlalchemy.dialects import registry
from sqlalchemy.sql import ClauseElement
from sqlalchemy.sql.compiler import SQLCompiler

from claimledger.ledger.db.schema import NOWHERE

Row = tuple[Any, ...]
# The rows of a query that has been asked, but maybe not yet sent. Call it once.
Asked = Callable[[], list[Row]]
# Many rows go in one statement, so that the indexes are opened once for them all. For PostgreSQL it
# is as many as have 48 values, since psycopg parses a longer statement again each time.
_SQLITE_ROWS, _POSTGRES_VALUES = 32, 48
# Up to so many rows go in one statement of just their length.
_FEW_ROWS = 8
# Fewer values than this are not worth the round trips of a COPY.
_COPY_VALUES = 600
# What a prefix gives every query, in this order, and then its sections.
_BOUNDS = ("ledger", "position", "home_section", "sees_all")
_SEES_ALL = _BOUNDS.index("sees_all")


class _Plan(NamedTuple):
    sql: str
    constants: Row
    # Takes the bounds, the given values, `among` and the constants, and gives each placeholder's.
    arrange: Callable[[Row], Sequence[object]]


class Prepared:
    """A statement that is compiled once for each dialect. Its rows are as the driver has them.

    Give it a statement, or a function from a dialect's name to one. Its expanding parameters can be
    `among` and the lists of a prefix's sections.
    """

    def __init__(self, statement: ClauseElement | Callable[[str], ClauseElement]) -> None:
        self._statement = statement
        self._plans: dict[Row, _Plan] = {}

    def ask(
        self,
        connection: Connection,
        given: Mapping[str, object],
        among: Collection[object] = (),
        bounds: Row = (),
    ) -> Asked:
        """Run it, as `ask` does. `bounds` come from a prefix: see `_BOUNDS`."""
        if (size := len(among)) > 2:
            # Padded to a power of two, so that there are few statements to compile and cache.
            size = 1 << (size - 1).bit_length()
            among = [*among, *[next(iter(among))] * (size - len(among))]
        dialect = connection.dialect.name
        shape = (dialect, size, len(bounds), bounds and bounds[_SEES_ALL], *given)
        if (plan := self._plans.get(shape)) is None:
            made = self._statement
            statement = made if isinstance(made, ClauseElement) else made(dialect)
            plan = self._plans[shape] = _compile(statement, dialect, bounds, given, size)
        sql, constants, arrange = plan
        return ask(connection, sql, arrange((*bounds, *given.values(), *among, *constants)))


def ask(connection: Connection, sql: str, values: Sequence[object] = ()) -> Asked:
    """Run a statement: at once on SQLite, and on PostgreSQL when some answer is next needed."""
    driver: Any = connection.connection.dbapi_connection
    is_sqlite = connection.dialect.name == "sqlite"
    rows: Asked = (
        driver.execute(sql, values).fetchall().copy if is_sqlite else driver.ask(sql, values)
    )
    return rows


def _run_each(connection: Connection, sql: str, each: Iterable[Sequence[object]]) -> None:
    driver = _driver(connection)
    if connection.dialect.name == "sqlite":
        driver.executemany(sql, each)
    else:
        for values in each:
            driver.ask(sql, values)


def _compile(
    statement: ClauseElement, dialect: str, bounds: Row, given: Collection[str], size: int
) -> _Plan:
    compiled = statement.compile(dialect=_positional(dialect))
    assert isinstance(compiled, SQLCompiler)
    binds = {name: bind for bind, name in compiled.bind_names.items()}
    constants = {name: bind.value for name, bind in binds.items() if not bind.required}
    # Each parameter is given its place as its value, to see where that comes out.
    start = len(bounds) + len(given)
    nowhere = start + size
    places: dict[str, object] = dict(zip(constants, count(nowhere + 1)))
    places |= zip(given, count(len(bounds)))
    places["among"] = list(range(start, nowhere))
    if bounds:
        first, *later = range(len(_BOUNDS), len(bounds))
        places |= zip(_BOUNDS, count())
        places |= {"sections": [first, *later], "first_section": first}
        places["later_sections"] = later or [nowhere]
        if bounds[_SEES_ALL]:
            places["whole_ledger"] = places["ledger"]
    expanded = compiled.construct_expanded_state({name: places[name] for name in binds})
    order = expanded.positional_parameters
    # Of one place, `itemgetter` would give the value and not a sequence.
    alone = slice(order[0], order[0] + 1) if order else slice(0)
    arrange = itemgetter(*order) if len(order) > 1 else itemgetter(alone)
    return _Plan(expanded.statement, (NOWHERE, *constants.values()), arrange)


@cache
def _positional(dialect: str) -> Dialect:
    driver, style = ("sqlite", "qmark") if dialect == "sqlite" else ("postgresql.psycopg", "format")
    made: Dialect = registry.load(driver)(paramstyle=style)
    return made


def _driver(connection: Connection) -> Any:
    return connection.connection.dbapi_connection


def insert_rows(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Insert one or more rows in the database's fastest way. Each has every column, in order."""
    dialect, width = connection.dialect.name, len(rows[0])
    if dialect == "postgresql" and len(rows) * width >= _COPY_VALUES:
        columns = ", ".join(f'"{column.name}"' for column in table.columns)
        with _driver(connection).cursor().copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        return
    done, size = 0, _SQLITE_ROWS if dialect == "sqlite" else _POSTGRES_VALUES // width
    while (left := len(rows) - done) > min(size, _FEW_ROWS):
        while size > left:  # so that there are few lengths of statement
            size //= 2
        starts = range(done, done + left - left % size, size)
        runs = (list(chain.from_iterable(rows[n : n + size])) for n in starts)
        _run_each(connection, _insertion(table, dialect, size), runs)
        done = starts.stop
    if left:
        ask(connection, _insertion(table, dialect, left), sum(rows[done:], ()))


@cache
def _insertion(table: Table, dialect: str, rows: int) -> str:
    # OR FAIL spares SQLite a journal for each statement. A failed write is undone whole anyway.
    statement = table.insert().prefix_with("OR FAIL", dialect="sqlite")
    head, _, row = str(statement.compile(dialect=_positional(dialect))).partition(" VALUES ")
    return f"{head} VALUES {', '.join([row] * rows)}"


def update_rows(
    connection: Connection, table: Table, rows: Sequence[Row], changes: Mapping[str, object]
) -> None:
    """Set the columns in `changes` on each of these rows.

    Rows are given whole, and found by key.
    """
    sql, names, key_of = _update(table, connection.dialect.name, frozenset(changes))
    values = tuple(changes[name] for name in names)
    _run_each(connection, sql, [values + key_of(row) for row in rows])


def delete_rows(connection: Connection, table: Table, keys: Sequence[Row]) -> None:
    """Delete the rows that have these primary keys."""
    _run_each(connection, _deletion(table, connection.dialect.name), keys)


@cache
def _deletion(table: Table, dialect: str) -> str:
    statement = table.delete().where(*(key == bindparam(key.name) for key in table.primary_key))
    return str(statement.compile(dialect=_positional(dialect)))


@cache
def _update(
    table: Table, dialect: str, changed: frozenset[str]
) -> tuple[str, list[str], Callable[[Row], Row]]:
    """An UPDATE by primary key, the columns that it sets in order, and a getter of a row's key."""
    keys = {n: column for n, column in enumerate(table.columns) if column.primary_key}
    names = [column.name for column in table.columns if column.name in changed]
    statement = table.update().where(*(key == bindparam(f"at_{n}") for n, key in keys.items()))
    statement = statement.values({name: bindparam(f"to_{name}") for name in names})
    return str(statement.compile(dialect=_positional(dialect))), names, itemgetter(*keys)

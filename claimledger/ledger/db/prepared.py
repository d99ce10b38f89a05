"""Statements that are compiled once, and then run on the driver's own cursor.

SQLAlchemy spends ten times as long around a small query as SQLite spends on it. So the queries on
the way of every read and write are still built with it, but not run through it.

On PostgreSQL they go through the `outbox`, so only waiting for rows costs a round trip.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, Dialect, Table, bindparam
from sqlalchemy.dialects import registry
from sqlalchemy.sql import ClauseElement
from sqlalchemy.sql.compiler import SQLCompiler

Row = tuple[Any, ...]
# The rows of a query that has been asked, but maybe not yet sent. Call it once.
Asked = Callable[[], list[Row]]
# Fewer rows than this are not worth loading in bulk.
_BULK = 32
# Nor are fewer than this worth the round trips of a COPY.
_COPY = 200
SECTION_LISTS = ("sections", "later_sections")


class _Plan(NamedTuple):
    sql: str
    # The parameter's name for each placeholder, in order. A list appears once for all its values.
    names: list[str]
    constants: dict[str, object]


class Prepared:
    """A statement that is compiled once for each dialect. Its rows are as the driver has them.

    Give it a statement, or a function from a dialect's name to one. Its expanding parameters can be
    `among` and those of `SECTION_LISTS`.
    """

    def __init__(self, statement: ClauseElement | Callable[[str], ClauseElement]) -> None:
        self._statement = statement
        self._plans: dict[tuple[str, int, int], _Plan] = {}

    def ask(
        self, connection: Connection, given: Mapping[str, Any], among: Sequence[object] = ()
    ) -> Asked:
        if (size := len(among)) > 2:
            # Padded to a power of two, so that there are few statements to compile and cache.
            size = 1 << (size - 1).bit_length()
            among = [*among, *[among[-1]] * (size - len(among))]
        sections = len(given.get("sections", ()))
        sql, names, constants = self._plan(connection.dialect.name, size, sections)
        values: list[object] = []
        for name in names:
            if name in SECTION_LISTS:
                values += given[name]
            elif name in given:
                values.append(given[name])
            elif name == "among":
                values += among
            else:
                values.append(constants[name])
        return ask(connection, sql, values)

    def _plan(self, dialect: str, size: int, sections: int) -> _Plan:
        if (plan := self._plans.get((dialect, size, sections))) is None:
            made = self._statement
            statement = made if isinstance(made, ClauseElement) else made(dialect)
            sizes = {"among": size, "sections": sections, "later_sections": max(sections - 1, 1)}
            plan = self._plans[dialect, size, sections] = _compile(statement, dialect, sizes)
        return plan


def ask(connection: Connection, sql: str, values: Sequence[object] = ()) -> Asked:
    """Run a statement: at once on SQLite, and on PostgreSQL when some answer is next needed."""
    driver = _driver(connection)
    if connection.dialect.name == "sqlite":
        return cast(Asked, driver.execute(sql, values).fetchall().copy)
    return cast(Asked, driver.ask(sql, values))


def _run_each(connection: Connection, sql: str, each: Iterable[Sequence[object]]) -> None:
    driver = _driver(connection)
    if connection.dialect.name == "sqlite":
        driver.executemany(sql, each)
    else:
        for values in each:
            driver.ask(sql, values)


def _compile(statement: ClauseElement, dialect: str, sizes: Mapping[str, int]) -> _Plan:
    compiled = statement.compile(dialect=_positional(dialect))
    assert isinstance(compiled, SQLCompiler)
    binds = {name: bind for bind, name in compiled.bind_names.items()}
    constants = {name: bind.value for name, bind in binds.items() if not bind.required}
    # Each parameter is given its own name as its value, to see where that comes out.
    tracers = {it: [it] + [None] * (sizes[it] - 1) if it in sizes else it for it in binds}
    expanded = compiled.construct_expanded_state(tracers)
    return _Plan(expanded.statement, list(filter(None, expanded.positional_parameters)), constants)


@cache
def _positional(dialect: str) -> Dialect:
    driver, style = ("sqlite", "qmark") if dialect == "sqlite" else ("postgresql.psycopg", "format")
    made: Dialect = registry.load(driver)(paramstyle=style)
    return made


def _driver(connection: Connection) -> Any:
    return connection.connection.dbapi_connection


def insert_rows(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Insert rows in the database's fastest way. Each row has every column, in order."""
    dialect = connection.dialect.name
    if dialect == "postgresql" and len(rows) >= _COPY:
        columns = ", ".join(f'"{column.name}"' for column in table.columns)
        with _driver(connection).cursor().copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        return
    # Many rows to a statement, so that the indexes are opened once for them all.
    if whole := len(rows) - len(rows) % _BULK:
        runs = (list(chain.from_iterable(rows[n : n + _BULK])) for n in range(0, whole, _BULK))
        _run_each(connection, _insertion(table, dialect, _BULK), runs)
    _run_each(connection, _insertion(table, dialect, 1), rows[whole:])


@cache
def _insertion(table: Table, dialect: str, count: int) -> str:
    # OR FAIL spares SQLite a journal for each statement. A failed write is undone whole anyway.
    statement = table.insert().prefix_with("OR FAIL", dialect="sqlite")
    head, _, row = str(statement.compile(dialect=_positional(dialect))).partition(" VALUES ")
    return f"{head} VALUES {', '.join([row] * count)}"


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

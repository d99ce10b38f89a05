"""A prefix of one ledger's log, and the pieces from which queries on it are built."""

from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Self, TypeVar

import msgspec
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    CursorResult,
    Executable,
    FromClause,
    Integer,
    Table,
    and_,
    bindparam,
    literal_column,
    or_,
    select,
    true,
)

from claimledger.ledger.db.prepared import Prepared, Row, insert_rows, update_rows

_Item = TypeVar("_Item")

LEDGER = bindparam("ledger", type_=Integer)
POSITION = bindparam("position", type_=BigInteger)
# The values for `IN (...)`, as given to `Prefix.among`.
AMONG: Any = bindparam("among", expanding=True)
_AMONG_MOST = 512


class Prefix(msgspec.Struct, frozen=True):
    """The first `position` entries of a ledger. Queries get `LEDGER` and `POSITION` from it."""

    connection: Connection
    ledger_id: int
    position: int

    def run(self, statement: Executable, **parameters: object) -> CursorResult[Any]:
        bounds = {"ledger": self.ledger_id, "position": self.position}
        return self.connection.execute(statement, bounds | parameters)

    def run_each(self, statement: Executable, each: Sequence[Mapping[str, object]]) -> None:
        if each:
            bounds = {"ledger": self.ledger_id, "position": self.position}
            self.connection.execute(statement, [{**bounds, **parameters} for parameters in each])

    def among(self, query: Executable, values: Iterable[object], **others: object) -> list[Any]:
        """The rows for any number of `AMONG` values."""
        return [
            row
            for batch in batched(values, 500)
            for row in self.run(query, among=batch, **others).all()
        ]

    def stream(self, query: Executable) -> Generator[Any, None, None]:
        """The rows of a query of any size, in bounded memory."""
        with self.run(query.execution_options(yield_per=1000)) as rows:
            yield from rows

    def fetch(self, query: Prepared, **given: object) -> list[Row]:
        given["ledger"], given["position"] = self.ledger_id, self.position
        return query.rows(self.connection, given)

    def fetch_among(
        self, query: Prepared, values: Collection[object], **given: object
    ) -> list[Row]:
        given["ledger"], given["position"] = self.ledger_id, self.position
        if len(values) <= _AMONG_MOST:
            return query.rows(self.connection, given, list(values)) if values else []
        batches = batched(values, _AMONG_MOST)
        return [row for batch in batches for row in query.rows(self.connection, given, batch)]

    def insert(self, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            names = table.c.keys()[1:]
            self.load(table, [(self.ledger_id, *map(row.get, names)) for row in rows])

    def load(self, table: Table, rows: Sequence[Row]) -> None:
        """As `insert`, for rows that have every column in order."""
        if rows:
            insert_rows(self.connection, table, rows)

    def amend(self, table: Table, rows: Sequence[Row], **changes: object) -> None:
        """Change these rows, which are given whole and as they were."""
        if rows:
            update_rows(self.connection, table, rows, changes)

    def at(self, position: int) -> Self:
        return msgspec.structs.replace(self, position=position)


def ours(table: FromClause) -> ColumnElement[bool]:
    """Scopes a query that goes by the primary key."""
    return table.c.ledger_id == LEDGER


def indexed(table: FromClause) -> ColumnElement[bool]:
    """Scopes a query that goes by another index: see `schema.INDEXED_LEDGER`."""
    return table.c.ledger_id + literal_column("0") == LEDGER


def filtered(table: FromClause) -> ColumnElement[bool]:
    """Scopes a query for a long list of keys. By `indexed`, a planner may scan the ledger."""
    return table.c.ledger_id - literal_column("0") == LEDGER


def written(table: FromClause) -> ColumnElement[bool]:
    # Only a filter: as a range on the key, it would tempt a planner into scanning the ledger.
    return table.c.number + literal_column("0") <= POSITION


def live(table: FromClause) -> ColumnElement[bool]:
    return and_(written(table), or_(table.c.retracted.is_(None), table.c.retracted > POSITION))


def lookup(column: ColumnElement[Any], table: FromClause, number: ColumnElement[Any]) -> Any:
    """A column of the row with this entry number. Unlike a join, it has only one plan."""
    row = select(column).select_from(table).where(ours(table), table.c.number == number)
    return row.correlate_except(table).scalar_subquery()


def beside(
    left: FromClause, table: FromClause, number: ColumnElement[Any], dialect: str
) -> tuple[FromClause, FromClause]:
    """As `lookup`, for several columns: a join that has only one plan, and its right side."""
    row = table.alias()
    found = and_(ours(row), row.c.number == number)
    if dialect == "sqlite":  # which never reorders an outer join
        return left.outerjoin(row, found), row
    lateral = select(row).where(found).correlate_except(row).limit(literal_column("1")).lateral()
    return left.outerjoin(lateral, true()), lateral


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch

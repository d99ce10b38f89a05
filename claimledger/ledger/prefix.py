"""A prefix of one ledger's log, and the pieces from which queries on it are built."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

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
)

_Item = TypeVar("_Item")

LEDGER = bindparam("ledger", type_=Integer)
POSITION = bindparam("position", type_=BigInteger)
# The values for `IN (...)`, as given to `Prefix.among`.
AMONG: Any = bindparam("among", expanding=True)


class Prefix(NamedTuple):
    """The first `position` entries of a ledger. Queries get `LEDGER` and `POSITION` from it."""

    connection: Connection
    ledger_id: int
    position: int

    def run(self, statement: Executable, **parameters: object) -> CursorResult[Any]:
        scope = {"ledger": self.ledger_id, "position": self.position}
        return self.connection.execute(statement, scope | parameters)

    def run_each(self, statement: Executable, each: Sequence[Mapping[str, object]]) -> None:
        if each:
            scope = {"ledger": self.ledger_id, "position": self.position}
            self.connection.execute(statement, [{**scope, **parameters} for parameters in each])

    def among(self, query: Executable, values: Iterable[object], **others: object) -> list[Any]:
        """The rows for any number of `AMONG` values."""
        return [
            row
            for batch in batched(values, 500)
            for row in self.run(query, among=batch, **others).all()
        ]

    def stream(self, query: Executable) -> Iterator[Any]:
        """The rows of a query of any size, in bounded memory."""
        with self.run(query.execution_options(yield_per=1000)) as rows:
            yield from rows

    def insert(self, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            scoped = [{"ledger_id": self.ledger_id, **row} for row in rows]
            self.connection.execute(table.insert(), scoped)

    def at(self, position: int) -> "Prefix":
        return self._replace(position=position)


def ours(table: FromClause) -> ColumnElement[bool]:
    """Scopes a query that goes by the primary key."""
    return table.c.ledger_id == LEDGER


def indexed(table: FromClause) -> ColumnElement[bool]:
    """Scopes a query that goes by another index: see `schema.SCOPE`."""
    return table.c.ledger_id + literal_column("0") == LEDGER


def written(table: FromClause) -> ColumnElement[bool]:
    # Only a filter: as a range on the key, it would tempt a planner into scanning the ledger.
    return table.c.number + literal_column("0") <= POSITION


def live(table: FromClause) -> ColumnElement[bool]:
    return and_(written(table), or_(table.c.retracted.is_(None), table.c.retracted > POSITION))


def lookup(column: ColumnElement[Any], table: FromClause, number: ColumnElement[Any]) -> Any:
    """A column of the row with this entry number. Unlike a join, it has only one plan."""
    row = select(column).select_from(table).where(ours(table), table.c.number == number)
    return row.correlate_except(table).scalar_subquery()


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch

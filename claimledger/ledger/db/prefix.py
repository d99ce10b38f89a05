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
from claimledger.ledger.db.schema import entries
from claimledger.model.formats import FIRST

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
    # A cache of the format version at each position, shared with the prefixes that `at` makes.
    _versions: dict[int, int] = {}

    @property
    def version(self) -> int:
        """The version of the format at this position, which is that of its last entry."""
        if not self.position:
            return FIRST
        if self.position not in self._versions:
            [(self._versions[self.position],)] = self.fetch(_VERSION)
        return self._versions[self.position]

    def note_version(self, version: int) -> None:
        """Spare `version` its query, when the entry at this position is already at hand."""
        self._versions[self.position] = version

    def run(self, statement: Executable, **parameters: object) -> CursorResult[Any]:
        bounds = {"ledger": self.ledger_id, "position": self.position}
        return self.connection.execute(statement, bounds | parameters)

    def run_each(self, statement: Executable, each: Sequence[Mapping[str, object]]) -> None:
        """Run a statement once for each set of parameters."""
        if each:
            bounds = {"ledger": self.ledger_id, "position": self.position}
            self.connection.execute(statement, [{**bounds, **parameters} for parameters in each])

    def among(self, query: Executable, values: Iterable[object], **others: object) -> list[Any]:
        """The rows of a query for any number of `AMONG` values, which are sent in batches."""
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
        """The rows of a prepared query, as the driver's plain tuples."""
        given["ledger"], given["position"] = self.ledger_id, self.position
        return query.rows(self.connection, given)

    def fetch_among(
        self, query: Prepared, values: Collection[object], **given: object
    ) -> list[Row]:
        """As `fetch`, for any number of `AMONG` values. Order and limits hold only in a batch."""
        given["ledger"], given["position"] = self.ledger_id, self.position
        if len(values) <= _AMONG_MOST:
            return query.rows(self.connection, given, list(values)) if values else []
        batches = batched(values, _AMONG_MOST)
        return [row for batch in batches for row in query.rows(self.connection, given, batch)]

    def insert(self, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
        """Add rows given by column name. The ledger's id is filled in, and the rest are NULL."""
        if rows:
            names = table.c.keys()[1:]
            self.load(table, [(self.ledger_id, *map(row.get, names)) for row in rows])

    def load(self, table: Table, rows: Sequence[Row]) -> None:
        """Add rows that have every column in order, the ledger's id first."""
        if rows:
            insert_rows(self.connection, table, rows)

    def amend(self, table: Table, rows: Sequence[Row], **changes: object) -> None:
        """Set the columns in `changes` on these rows. Give each row whole, as it is stored now."""
        if rows:
            update_rows(self.connection, table, rows, changes)

    def at(self, position: int) -> Self:
        """The same ledger, on the same connection, at another position."""
        return msgspec.structs.replace(self, position=position)


def ours(table: FromClause) -> ColumnElement[bool]:
    """The condition that a row is this ledger's, for a query that goes by the primary key."""
    return table.c.ledger_id == LEDGER


def indexed(table: FromClause) -> ColumnElement[bool]:
    """As `ours`, for a query that goes by another index: see `schema.INDEXED_LEDGER`."""
    return table.c.ledger_id + literal_column("0") == LEDGER


def filtered(table: FromClause) -> ColumnElement[bool]:
    """As `ours`, for a long list of keys, where `indexed` may lead a planner to scan the ledger."""
    return table.c.ledger_id - literal_column("0") == LEDGER


def written(table: FromClause) -> ColumnElement[bool]:
    """The condition that a row's entry is within the prefix."""
    # Only a filter: as a range on the key, it would tempt a planner into scanning the ledger.
    return table.c.number + literal_column("0") <= POSITION


def live(table: FromClause) -> ColumnElement[bool]:
    """The condition that a row had been written, and not retracted, by the position."""
    return and_(written(table), or_(table.c.retracted.is_(None), table.c.retracted > POSITION))


def lookup(column: ColumnElement[Any], table: FromClause, number: ColumnElement[Any]) -> Any:
    """A subquery for a column of the row with this entry number.

    Unlike a join, it has only one query plan.
    """
    row = select(column).select_from(table).where(ours(table), table.c.number == number)
    return row.correlate_except(table).scalar_subquery()


def beside(
    left: FromClause, table: FromClause, number: ColumnElement[Any], dialect: str
) -> tuple[FromClause, FromClause]:
    """Outer-join `left` to the row of `table` with this entry number, allowing only one query plan.

    Returns the join, and the alias to select that row's columns from. For one column, use `lookup`.
    """
    row = table.alias()
    found = and_(ours(row), row.c.number == number)
    if dialect == "sqlite":  # which never reorders an outer join
        return left.outerjoin(row, found), row
    lateral = select(row).where(found).correlate_except(row).limit(literal_column("1")).lateral()
    return left.outerjoin(lateral, true()), lateral


_VERSION = Prepared(
    select(entries.c.version)
    .where(ours(entries), entries.c.number <= POSITION)
    .order_by(entries.c.number.desc())
    .limit(1)
)


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch

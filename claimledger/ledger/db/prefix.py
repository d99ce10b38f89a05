"""A prefix of one ledger's log, and the pieces from which queries on it are built.

Every query keeps to its ledger by `ours`, `indexed` or `filtered`. Those also keep it to what the
prefix may see, so a query needs no thought of scopes.
"""

from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any, Self, TypeVar

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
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

from claimledger.ledger.db.head import Head
from claimledger.ledger.db.prepared import Asked, Prepared, Row, insert_rows, update_rows
from claimledger.ledger.db.schema import (
    NOWHERE,
    SCOPED,
    SHARED,
    conflicts,
    entries,
    metadata,
    rectangles,
)
from claimledger.model.formats import FIRST

_Item = TypeVar("_Item")

LEDGER = bindparam("ledger", type_=Integer)
POSITION = bindparam("position", type_=BigInteger)
# The values for `IN (...)`, as given to `Prefix.among`.
AMONG: Any = bindparam("among", expanding=True)
_AMONG_MOST = 512
_SECTIONED = frozenset(table for table in metadata.tables.values() if "section" in table.c)
HOME = bindparam("home_section", type_=BigInteger)
# The sections again, in two parts: a query for the last of many rows is quick only in one section.
FIRST_SECTION = bindparam("first_section", type_=BigInteger)
LATER_SECTIONS: Any = bindparam("later_sections", expanding=True)
_SECTIONS: Any = bindparam("sections", expanding=True)
_SEES_ALL = bindparam("sees_all", type_=Boolean)
# The materialised view is of the whole ledger. A restricted prefix lacks this, so its query fails.
_WHOLE_LEDGER = bindparam("whole_ledger", type_=Integer)


class Prefix(msgspec.Struct, frozen=True):
    """The first `position` entries of a ledger. Queries get `LEDGER` and `POSITION` from it."""

    connection: Connection
    ledger_id: int
    position: int
    # The end of the whole log. A prefix without it takes nothing on trust, as `verify` must not.
    head: Head | None = None
    # A cache of the format version at each position, shared with the prefixes that `at` makes.
    _versions: dict[int, int] = {}
    # The sections of the derived tables that it reads.
    sections: tuple[int, ...] = (SHARED,)
    # The section in which its ledger writes, and looks up the name of a source.
    home: int = SHARED
    is_restricted: bool = False
    # The names of the scopes that it would read too, had anything been written in them.
    empty: tuple[str, ...] = ()
    # The sections in which `load` and `amend` store each row.
    filing: tuple[int, ...] = (SHARED,)

    @property
    def has_scopes(self) -> bool:
        return self.is_restricted or self.sections != (SHARED,)

    @property
    def own(self) -> Self:
        """The shared section and its home. What a write defines must not depend on any other."""
        return self._reading(SHARED, self.home) if self.home else self._reading(SHARED)

    @property
    def local(self) -> Self:
        """Its home alone, in which a source's name or a thread means one thing."""
        return self._reading(self.home)

    @property
    def writable(self) -> Self:
        """The sections whose entries its ledger may add to or withdraw."""
        return self.local if self.is_restricted else self

    def section(self, number: int) -> Self:
        """One section alone, to read and to store in. The caller must have the right to see it."""
        return msgspec.structs.replace(self, sections=(number,), home=number, filing=(number,))

    def with_scopes(self) -> Self:
        """The unrestricted prefix of a ledger that has scopes."""
        return msgspec.structs.replace(self, sections=(SHARED, SCOPED))

    def filing_for(self, scope: int | None) -> Self:
        """The same prefix, storing rows where those of an entry with this in its header go."""
        filing = (scope, SCOPED) if scope else (SHARED,)
        return self if filing == self.filing else msgspec.structs.replace(self, filing=filing)

    @property
    def version(self) -> int:
        """The version of the format at this position, which is that of its last entry."""
        if not self.position:
            return FIRST
        if self.head and self.position >= self.head.version_since:
            return self.head.version
        if self.position not in self._versions:
            [(self._versions[self.position],)] = self.fetch(_VERSION)
        return self._versions[self.position]

    def may_have(self, kind: str) -> bool:
        """False only if the ledger has no entry of this rare kind, which takes no query to tell.

        True may be due to a later entry, or a hidden one.
        """
        return self.head is None or self.head.last[kind][0] > 0

    def run(self, statement: Executable, **parameters: object) -> CursorResult[Any]:
        return self.connection.execute(statement, self._bound(parameters))

    def run_each(self, statement: Executable, each: Sequence[Mapping[str, object]]) -> None:
        """Run a statement once for each set of parameters. It must go by `in_ledger`."""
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
            for page in rows.partitions():
                yield from page

    def fetch(self, query: Prepared, **given: object) -> list[Row]:
        """The rows of a prepared query, as the driver's plain tuples."""
        return self._ask(query, given)()

    def fetch_among(
        self, query: Prepared, values: Collection[object], **given: object
    ) -> list[Row]:
        """As `fetch`, for any number of `AMONG` values. Order and limits hold only in a batch."""
        return self._ask(query, given, values)() if values else []

    def ask(self, query: Prepared, **given: object) -> Asked:
        """As `fetch`, but the rows are given later, so that several queries share a round trip."""
        return self._ask(query, given)

    def ask_among(self, query: Prepared, values: Collection[object], **given: object) -> Asked:
        """As `ask`, for `fetch_among`."""
        return self._ask(query, given, values) if values else list

    def insert(self, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
        """Add rows given by column name. The ledger's id is filled in, and the rest are NULL."""
        if rows:
            names = _named_columns(table)
            self.load(table, [(self.ledger_id, *map(row.get, names)) for row in rows])

    def load(self, table: Table, rows: Sequence[Row]) -> None:
        """Add rows that have every column but the section, in order, the ledger's id first."""
        if rows:
            self._insert(table, self._filed(table, rows))

    def amend(self, table: Table, rows: Sequence[Row], **changes: object) -> None:
        """Set the columns in `changes` on these rows. Give each as for `load`, as it is now."""
        if rows:
            self._update(table, self._filed(table, rows), changes)

    def at(self, position: int) -> Self:
        """The same ledger, on the same connection, at another position."""
        return msgspec.structs.replace(self, position=position)

    def _reading(self, *sections: int) -> Self:
        is_same = sections == self.sections
        return self if is_same else msgspec.structs.replace(self, sections=sections)

    def _ask(
        self, query: Prepared, given: Mapping[str, object], among: Collection[object] = ()
    ) -> Asked:
        if len(among) > _AMONG_MOST:
            asked = [self._ask(query, given, batch) for batch in batched(among, _AMONG_MOST)]
            return lambda: [row for rows in asked for row in rows()]
        bounds = (self.ledger_id, self.position, self.home, not self.is_restricted, *self.sections)
        return query.ask(self.connection, given, among, bounds)

    def _bound(self, given: dict[str, object]) -> dict[str, object]:
        given["ledger"], given["position"] = self.ledger_id, self.position
        given["sections"], given["home_section"] = self.sections, self.home
        given["first_section"] = self.sections[0]
        given["later_sections"] = self.sections[1:] or (NOWHERE,)
        given["sees_all"] = not self.is_restricted
        if not self.is_restricted:
            given["whole_ledger"] = self.ledger_id
        return given

    def _filed(self, table: Table, rows: Sequence[Row]) -> Sequence[Row]:
        if table not in _SECTIONED:
            return rows
        keys = [(self.ledger_id, section) for section in self.filing]
        return [key + row[1:] for key in keys for row in rows]

    def _insert(self, table: Table, rows: Sequence[Row]) -> None:
        insert_rows(self.connection, table, rows)

    def _update(self, table: Table, rows: Sequence[Row], changes: Mapping[str, object]) -> None:
        update_rows(self.connection, table, rows, changes)


def unsectioned(table: Table) -> list[Column[Any]]:
    """A table's columns, but for its section."""
    return [column for column in table.columns if column.name != "section"]


@cache
def _named_columns(table: Table) -> list[str]:
    return [column.name for column in unsectioned(table)[1:]]


# Nearly every query has these conditions, and building them is a good part of a short command.
_shared = lru_cache(maxsize=128)


@_shared
def in_ledger(table: FromClause) -> ColumnElement[bool]:
    """The condition that a row is this ledger's, whoever may see it. A read wants `ours`."""
    return table.c.ledger_id == LEDGER


def in_ledger_by_index(table: FromClause) -> ColumnElement[bool]:
    """As `in_ledger`, for a query that goes by another index."""
    return table.c.ledger_id + literal_column("0") == LEDGER


@_shared
def ours(table: FromClause) -> ColumnElement[bool]:
    """The condition that the prefix sees a row, for a query that goes by the primary key."""
    return _seen(table, table.c.ledger_id)


@_shared
def indexed(table: FromClause) -> ColumnElement[bool]:
    """As `ours`, for a query that goes by another index: see `schema.INDEXED_LEDGER`."""
    return _seen(table, table.c.ledger_id + literal_column("0"))


def filtered(table: FromClause) -> ColumnElement[bool]:
    """As `ours`, for a long list of keys, in a form that no index matches.

    Given `indexed`, a planner that takes the ledger or the section to be tiny would scan it.
    """
    ledger = table.c.ledger_id - literal_column("0")
    if "section" in table.c:
        return and_(ledger == LEDGER, (table.c.section + literal_column("0")).in_(_SECTIONS))
    return _seen(table, ledger)


def _seen(table: FromClause, ledger: ColumnElement[Any]) -> ColumnElement[bool]:
    if table is rectangles or table is conflicts:
        return ledger == _WHOLE_LEDGER
    if "section" in table.c:
        return and_(ledger == LEDGER, table.c.section.in_(_SECTIONS))
    if "scope" not in table.c:
        return ledger == LEDGER
    scope = table.c.scope
    return and_(
        ledger == LEDGER,
        or_(_SEES_ALL, scope.is_(None), scope.in_(_SECTIONS) & (scope != literal_column("0"))),
    )


def among_numbers(table: FromClause, dialect: str) -> ColumnElement[bool]:
    """The condition that a row's entry is in a long `AMONG`, from `least` to `most`.

    With no statistics, PostgreSQL scans all that the other conditions leave, so it is told the
    range. SQLite would scan that range, however wide.
    """
    listed = table.c.number.in_(AMONG)
    if dialect == "sqlite":
        return listed
    return listed & table.c.number.between(bindparam("least"), bindparam("most"))


@_shared
def written(table: FromClause) -> ColumnElement[bool]:
    """The condition that a row's entry is within the prefix."""
    # Only a filter: as a range on the key, it would tempt a planner into scanning the ledger.
    return table.c.number + literal_column("0") <= POSITION


@_shared
def live(table: FromClause) -> ColumnElement[bool]:
    """The condition that a row had been written, and not retracted, by the position."""
    return and_(written(table), or_(table.c.retracted.is_(None), table.c.retracted > POSITION))


def lookup(column: ColumnElement[Any], table: FromClause, number: ColumnElement[Any]) -> Any:
    """A subquery for a column of the row with this entry number.

    Unlike a join, it has only one query plan.
    """
    row = select(column).select_from(table).where(ours(table), table.c.number == number)
    return row.correlate_except(table).scalar_subquery()


def lookup_any(column: ColumnElement[Any], table: FromClause, number: ColumnElement[Any]) -> Any:
    """As `lookup`, for what a reader may know of an entry that it cannot see, such as its time."""
    row = select(column).select_from(table).where(in_ledger(table), table.c.number == number)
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
    .where(in_ledger(entries), entries.c.number <= POSITION)
    .order_by(entries.c.number.desc())
    .limit(1)
)


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch

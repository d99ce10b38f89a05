"""The tables. Every key starts with the ledger's id, and every query stays within one.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

The log is `entries`, `parts` and `parcels`. Each `DERIVED` table is a function of it. A derived row
is stamped with the entry that made it and the one that retired it, so any position can be read.

Most derived tables are divided into sections, and a reader is given only some. A shared entry has
its rows in `SHARED`. One in a scope has them twice: in the section that has the scope's number, and
in `SCOPED`. So every reader has few sections, and finds in them nothing that it must pass over.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    event,
    text,
)
from sqlalchemy.util import OrderedSet

REVISION = "0002"
EARLIER_REVISIONS: tuple[str, ...] = ("0001",)
VERSION_TABLE = "claimledger_version"

metadata = MetaData()

# The ledger's id, in a form that no primary key matches. A planner with no statistics on a ledger
# takes it to be tiny, and would scan all of it by key. With this in an index, a lookup has one
# plan. The first migration calls it `SCOPE`.
INDEXED_LEDGER = "(ledger_id + 0)"

SHARED, SCOPED = 0, -1
# The section of a scope that nothing has been written in yet.
NOWHERE = -2


def _table(name: str, *columns: Column[Any], wide: bool = False) -> Table:
    # SQLite clusters narrow rows by key. It compares whole rows to do so, which wide ones slow.
    ledger_id = _key("ledger_id", Integer)
    table = Table(f"claimledger_{name}", metadata, ledger_id, *columns, sqlite_with_rowid=wide)
    # Of two indexes that seem as good, SQLite takes the one made last, so the order must be fixed.
    table.indexes = OrderedSet()
    return table


def _sectioned(name: str, *columns: Column[Any], wide: bool = False) -> Table:
    return _table(name, _key("section", BigInteger), *columns, wide=wide)


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _index(
    table: Table, suffix: str, *columns: str, where: str | None = None, by_bytes: bool = False
) -> None:
    """`by_bytes` orders the first column as SQLite does, whatever PostgreSQL's collation."""
    if "section" in table.c:
        after = columns.index(INDEXED_LEDGER) + 1
        columns = (*columns[:after], "section", *columns[after:])
    keys = [text(name) if "(" in name else table.c[name] for name in columns]
    info = {"where": where, "ops": {columns[0]: "text_pattern_ops"} if by_bytes else None}
    table.append_constraint(Index(f"{table.name}_{suffix}", *keys, info=info))


@event.listens_for(Index, "before_create")
def _add_options(index: Index, connection: Connection, **_: object) -> None:
    """Give an index its condition and its order, just before it is created.

    It is not done sooner, because naming a dialect's option loads that dialect, which is slow.
    """
    if index.table is None or index.table.metadata is not metadata:
        return
    dialect = connection.dialect.name
    if index.info["where"]:
        index.dialect_options[dialect]["where"] = text(index.info["where"])
    if index.info["ops"] and dialect == "postgresql":
        index.dialect_options[dialect]["ops"] = index.info["ops"]


ledgers = _table(
    "ledgers",
    Column("name", Text, nullable=False, unique=True),
    _required("zone", Text),
    _required("importing", Boolean),
    wide=True,
)

entries = _table(
    "entries",
    _key("number", BigInteger),
    _required("version", SmallInteger),
    _required("kind", Text),
    _required("recorded_at", BigInteger),
    Column("imported_at", BigInteger),
    _required("ends_write", Boolean),
    _required("actor", BigInteger),
    _required("leaf", LargeBinary),
    _required("commitment", LargeBinary),
    Column("salt", LargeBinary),
    Column("body", Text),
    Column("scope", BigInteger),
    wide=True,
)
ENDS_WRITE = "ends_write"
_index(entries, "by_time", INDEXED_LEDGER, "recorded_at", "number", where=ENDS_WRITE)
# Not "> 0", which SQLite would take as the range to read, even to find one scope.
IN_A_SCOPE = "scope <> 0"
_index(entries, "by_scope", INDEXED_LEDGER, "scope", "number", where=IN_A_SCOPE)
# Most of a log is of these kinds, and the derived tables find them. Not "NOT IN", for which SQLite
# would build a table at each insert.
OF_A_RARE_KIND = "kind <> 'claim' AND kind <> 'source' AND kind <> 'receipt' AND kind <> 'action'"
_index(entries, "by_kind", INDEXED_LEDGER, "kind", "number", where=OF_A_RARE_KIND)
# The section that is an entry's own: that of its scope, or `SHARED`.
OWN_SECTION = "coalesce(scope, 0)"
# In a form that `by_kind` does not match, since a planner with no statistics would prefer that.
IS_DEFINITION = "kind || '' = 'definition'"
_index(entries, "defining", INDEXED_LEDGER, OWN_SECTION, "number", where=IS_DEFINITION)

parts = _table(
    "parts",
    _key("number", BigInteger),
    _key("ordinal", Integer),
    _required("commitment", LargeBinary),
    Column("salt", LargeBinary),
    Column("text", Text),
    wide=True,
)

# A receipt has its parts here instead, until an erasure bears on it: see `log.parcels`.
parcels = _table(
    "parcels",
    _key("number", BigInteger),
    _key("slice", Integer),
    _required("data", LargeBinary),
    wide=True,
)

nodes = _table(
    "nodes", _key("height", SmallInteger), _key("place", BigInteger), _required("hash", LargeBinary)
)

# A joint scope has no name. Its `home` is the first that it joins, and its `partner` the newest of
# the others.
scopes = _table(
    "scopes",
    _key("number", BigInteger),
    Column("name", Text),
    _required("home", BigInteger),
    Column("partner", BigInteger),
)
_index(scopes, "by_name", "name", INDEXED_LEDGER)
_index(scopes, "by_home", "home", INDEXED_LEDGER, "partner")

definitions = _sectioned(
    "definitions", _key("topic", Text), _key("name", Text), _key("number", BigInteger)
)

trusts = _sectioned(
    "trusts", _key("source", Text), _key("number", BigInteger), _required("trust", SmallInteger)
)

sources = _sectioned(
    "sources",
    _key("number", BigInteger),
    _required("id", LargeBinary),
    _required("name", Text),
    _required("origin", Text),
    _required("has_text", Boolean),
    Column("time", BigInteger),
    Column("speaker", Text),
    Column("snapshot", Text),
    Column("retracted", BigInteger),
    # The section in which its name is its own: that of its scope, or `SHARED`.
    _required("home", BigInteger),
)
RETRACTED = "retracted IS NOT NULL"
_index(sources, "by_id", "id", INDEXED_LEDGER)
# A thread's turns are found by how their names start.
_index(sources, "by_name", "name", INDEXED_LEDGER, by_bytes=True)
_index(sources, "retracted", INDEXED_LEDGER, "retracted", where=RETRACTED)

claims = _sectioned(
    "claims",
    _key("number", BigInteger),
    _required("id", LargeBinary),
    _required("source", BigInteger),
    _required("write", BigInteger),
    _required("subject_key", Text),
    _required("subject_id", Text),
    _required("subject_sex", Text),
    _required("predicate", Text),
    _required("value_key", Text),
    # Only for an assertion about an unmarked name that is placed in time by its stated start: the
    # earliest instant of that start, and if it states no end, the latest. But a duration, a time of
    # day, an update or a claim that `algebra.cohorts` may set aside `starts` at `ALWAYS`: it bears
    # on the rest of its slot, whatever its dates. From format 2, an attribute or a claim with no
    # `starts`, if it has no end, `settles` at its last time, or else at `ALWAYS`.
    Column("starts", BigInteger),
    Column("settles", BigInteger),
    Column("retracted", BigInteger),
)
MARKED = "(subject_id <> '' OR subject_sex <> '')"
_index(claims, "by_id", "id", INDEXED_LEDGER)
_index(claims, "by_slot", "subject_key", INDEXED_LEDGER, "predicate", "starts")
_index(claims, "by_source", "source", INDEXED_LEDGER)
_index(claims, "by_value", "value_key", INDEXED_LEDGER, "subject_key")
_index(claims, "marked", "subject_key", INDEXED_LEDGER, where=MARKED)

rectangles = _table(
    "rectangles",
    _key("subject_key", Text),
    _key("predicate", Text),
    _key("valid_from", BigInteger),
    _key("claim", BigInteger),
    _key("negated", Boolean),
    _key("known_from", BigInteger),
    Column("known_to", BigInteger),
    _required("valid_to", BigInteger),
    _required("certain", Boolean),
    _required("status", Text),
)
# See `tables.crowds`.
CROWDED = "crowded"
IS_CROWDED = f"status = '{CROWDED}'"
_index(rectangles, "crowded", INDEXED_LEDGER, "known_from", where=IS_CROWDED)

conflicts = _table(
    "conflicts",
    _key("subject_key", Text),
    _key("predicate", Text),
    _key("valid_from", BigInteger),
    _key("id", LargeBinary),
    _key("known_from", BigInteger),
    Column("known_to", BigInteger),
    _required("lineage", LargeBinary),
    _required("valid_to", BigInteger),
    _required("opened", BigInteger),
    _required("continued", Boolean),
)
_index(conflicts, "by_id", "id", INDEXED_LEDGER)

rulings = _sectioned(
    "rulings",
    _key("subject_key", Text),
    _key("predicate", Text),
    _key("number", BigInteger),
    Column("retracted", BigInteger),
)
_index(rulings, "by_number", "number", INDEXED_LEDGER)

judgements = _sectioned("judgements", _key("name_key", Text), _key("number", BigInteger))

receipts = _sectioned(
    "receipts",
    _key("number", BigInteger),
    Column("reference", Text),
    _required("position", BigInteger),
    _required("valid_at", BigInteger),
)
_index(receipts, "by_position", INDEXED_LEDGER, "position")

# A receipt relies on the claims that it showed, and an action on its receipts.
reliances = _sectioned("reliances", _key("basis", BigInteger), _key("number", BigInteger))

holds = _table("holds", _key("number", BigInteger), Column("retracted", BigInteger))

# An ordinal of 0 is the body.
erased = _sectioned(
    "erased",
    _key("kind", Text),
    _key("number", BigInteger),
    _key("ordinal", Integer),
    _required("erasure", BigInteger),
)

# With `until`, an answer given since the erasure is flagged only at valid times before that.
touched = _table(
    "touched",
    _key("claim", BigInteger),
    _key("erasure", BigInteger),
    _key("since", BigInteger),
    Column("until", BigInteger),
)

# What entries repeat of others: see `tables.traces`. `audience` is the entry's scope, or else 0.
traces = _table(
    "traces", _key("key", BigInteger), _key("audience", BigInteger), _key("number", BigInteger)
)

# Predicates' definitions, by a hash of what they say: see `tables.variants`.
variants = _table(
    "variants", _key("predicate", Text), _key("variant", BigInteger), _key("number", BigInteger)
)

# The sources that have a class of retention.
retained = _table("retained", _key("retention", Text), _key("number", BigInteger))

# The search index: see `textindex`. `upto` counts the passages of this source and all before it.
passages = _sectioned("passages", _key("source", BigInteger), _required("upto", BigInteger))

blocks = _sectioned(
    "blocks",
    _key("first", BigInteger),
    _required("data", LargeBinary),
    _required("vocabulary", Text),
    wide=True,
)

postings = _sectioned(
    "postings", _key("page", BigInteger), _required("data", LargeBinary), wide=True
)

embeddings = _sectioned(
    "embeddings", _key("model", Text), _key("number", BigInteger), _required("source", BigInteger)
)

feedback = _sectioned(
    "feedback",
    _key("number", BigInteger),
    _required("about", BigInteger),
    _required("worth", SmallInteger),
    Column("span_start", BigInteger),
    Column("span_end", BigInteger),
)

# Not of the log at all: see `tables.replies`. `seen` lists the sections that its writer could see.
replies = _table(
    "replies",
    _key("key", LargeBinary),
    _required("kept_at", BigInteger),
    _required("done_by", BigInteger),
    Column("seen", Text),
    Column("request", LargeBinary),
    Column("reply", Text),
    wide=True,
)
_index(replies, "by_time", INDEXED_LEDGER, "kept_at")

APPEND_ONLY = (ledgers, entries, parts, parcels)
DERIVED = tuple(it for it in metadata.tables.values() if it not in (*APPEND_ONLY, replies))

"""Scopes, the sections of the derived tables, the index's vocabulary, parcels and kept replies."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

from claimledger.ledger.db.sqlview import drop_view

revision = "0002"
down_revision = "0001"

_LEDGER = "(ledger_id + 0)"
_OWN_SECTION = "coalesce(scope, 0)"
# That of no version, so that `upgrade` goes on to remake these blocks.
_UNRECORDED = "0" * 16
# The tables that gain a section. Each has its other new columns, with the value for its old rows.
_SECTIONED: dict[str, dict[str, int | str]] = {
    "definitions": {},
    "trusts": {},
    "sources": {"home": 0},
    "claims": {},
    "rulings": {},
    "judgements": {},
    "receipts": {"position": 0, "valid_at": 0},
    "reliances": {},
    "erased": {"erasure": 0},
    "passages": {},
    "blocks": {"vocabulary": _UNRECORDED},
    "postings": {},
    "embeddings": {},
    "feedback": {},
}
# `*` stands for the ledger's id as an expression, and then the section.
_INDEXES = [
    ("sources", "by_id", "id *", None),
    ("sources", "by_name", "name *", None),
    ("sources", "retracted", "* retracted", "retracted IS NOT NULL"),
    ("claims", "by_id", "id *", None),
    ("claims", "by_slot", "subject_key * predicate starts", None),
    ("claims", "by_source", "source *", None),
    ("claims", "by_value", "value_key * subject_key", None),
    ("claims", "marked", "subject_key *", "(subject_id <> '' OR subject_sex <> '')"),
    ("rulings", "by_number", "number *", None),
]


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        drop_view(op.get_bind())
    op.add_column("claimledger_entries", sa.Column("scope", sa.BigInteger))
    _index("entries", "by_scope", [_LEDGER, "scope", "number"], "scope <> 0")
    is_rare = "kind <> 'claim' AND kind <> 'source' AND kind <> 'receipt' AND kind <> 'action'"
    _index("entries", "by_kind", [_LEDGER, "kind", "number"], is_rare)
    _index("entries", "defining", [_LEDGER, _OWN_SECTION, "number"], "kind || '' = 'definition'")
    op.create_table(
        "claimledger_parcels",
        _key("ledger_id", sa.Integer()),
        _key("number", sa.BigInteger()),
        _key("slice", sa.Integer()),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "claimledger_scopes",
        _key("ledger_id", sa.Integer()),
        _key("number", sa.BigInteger()),
        sa.Column("name", sa.Text),
        sa.Column("home", sa.BigInteger, nullable=False),
        sa.Column("partner", sa.BigInteger),
        sqlite_with_rowid=False,
    )
    _index("scopes", "by_name", ["name", _LEDGER])
    _index("scopes", "by_home", ["home", _LEDGER, "partner"])
    _index("rectangles", "crowded", [_LEDGER, "known_from"], "status = 'crowded'")
    for name, suffix, _, _ in _INDEXES:
        op.drop_index(f"claimledger_{name}_{suffix}", if_exists=True)
    for name, added in _SECTIONED.items():
        _divide(f"claimledger_{name}", added)
    for name, suffix, columns, where in _INDEXES:
        _index(name, suffix, columns.replace("*", "* section").split(), where)
    _index("receipts", "by_position", ["*", "section", "position"])
    _place_receipts()
    _date_erasures()
    _index_for_erasure()
    op.add_column("claimledger_touched", sa.Column("until", sa.BigInteger))
    op.create_table(
        "claimledger_replies",
        _key("ledger_id", sa.Integer()),
        _key("key", sa.LargeBinary()),
        sa.Column("kept_at", sa.BigInteger, nullable=False),
        sa.Column("done_by", sa.BigInteger, nullable=False),
        sa.Column("seen", sa.Text),
        sa.Column("request", sa.LargeBinary),
        sa.Column("reply", sa.Text),
    )
    _index("replies", "by_time", [_LEDGER, "kept_at"])


def _divide(table: str, added: dict[str, int | str]) -> None:
    """Put a section second in a table's key. All that it holds so far is shared, which is 0."""
    inspector = sa.inspect(op.get_bind())
    key = inspector.get_pk_constraint(table)
    old = inspector.get_columns(table)
    first, *others = key["constrained_columns"]
    if op.get_bind().dialect.name == "postgresql":
        # In place, so that the table stays in any publication that has it.
        for name, value in {"section": 0, **added}.items():
            op.add_column(table, _new(name, value, server_default=str(value)))
            op.alter_column(table, name, server_default=None)
        op.drop_constraint(key["name"] or "", table)
        op.create_primary_key(key["name"], table, [first, "section", *others])
        return
    # SQLite cannot change a key, so the table is made again.
    op.execute(f"CREATE TABLE claimledger_undivided AS SELECT * FROM {table}")
    op.drop_table(table)
    columns = [
        _key(it["name"], it["type"])
        if it["name"] in key["constrained_columns"]
        else sa.Column(it["name"], it["type"], nullable=it["nullable"])
        for it in old
    ]
    columns.insert(1, _key("section", sa.BigInteger()))
    is_wide = table in ("claimledger_blocks", "claimledger_postings")
    op.create_table(table, *columns, *map(_new, added, added.values()), sqlite_with_rowid=is_wide)
    names = ", ".join(f'"{name}"' for name in (*(it["name"] for it in old), "section", *added))
    values = ", ".join(map(repr, (0, *added.values())))
    op.execute(f"INSERT INTO {table} ({names}) SELECT *, {values} FROM claimledger_undivided")
    op.drop_table("claimledger_undivided")


def _place_receipts() -> None:
    """Note the position and the valid time that each receipt was read at."""
    connection = op.get_bind()
    logged = sa.text(
        "SELECT ledger_id, number, body FROM claimledger_entries "
        "WHERE kind = 'receipt' AND body IS NOT NULL"
    )
    noting = sa.text(
        "UPDATE claimledger_receipts SET position = :position, valid_at = :valid_at "
        "WHERE ledger_id = :ledger AND section = 0 AND number = :number"
    )
    for batch in connection.execute(logged.execution_options(yield_per=1000)).partitions():
        rows = []
        for ledger, number, encoded in batch:
            # A damaged entry must not hold the upgrade back, and `verify` will name it.
            with suppress(ValueError, LookupError, TypeError):
                body = json.loads(encoded)
                read = {name: int(body[name]) for name in ("position", "valid_at")}
                rows.append({"ledger": ledger, "number": number, **read})
        if rows:
            connection.execute(noting, rows)


def _date_erasures() -> None:
    """Note which erasure took each erased row."""
    connection = op.get_bind()
    erasures = "SELECT ledger_id, number, body FROM claimledger_entries WHERE kind = 'erasure'"
    noting = sa.text(
        "UPDATE claimledger_erased SET erasure = :erasure WHERE ledger_id = :ledger "
        "AND section = 0 AND number = :number AND ordinal = :ordinal AND kind IN ('part', "
        "(SELECT kind FROM claimledger_entries WHERE ledger_id = :ledger AND number = :number))"
    )
    for ledger, erasure, encoded in connection.execute(sa.text(erasures)).all():
        body = json.loads(encoded)
        pieces = [*((number, 0) for number in body.get("entries", ())), *body.get("parts", ())]
        rows = [
            {"ledger": ledger, "erasure": erasure, "number": number, "ordinal": ordinal}
            for number, ordinal in pieces
        ]
        if rows:
            connection.execute(noting, rows)


def _index_for_erasure() -> None:
    """Add the tables by which an erasure finds what goes. `upgrades.after_migration` fills them."""
    big = sa.BigInteger
    tables: dict[str, dict[str, Any]] = {
        "traces": {"key": big, "audience": big, "number": big},
        "variants": {"predicate": sa.Text, "variant": big, "number": big},
        "retained": {"retention": sa.Text, "number": big},
    }
    for name, keys in tables.items():
        _create(f"claimledger_{name}", keys)
    connection, touched = op.get_bind(), "claimledger_touched"
    if connection.dialect.name == "postgresql":
        key = sa.inspect(connection).get_pk_constraint(touched)
        op.drop_constraint(key["name"] or "", touched)
        op.create_primary_key(key["name"], touched, [*key["constrained_columns"], "since"])
        return
    op.execute(f"CREATE TABLE claimledger_untouched AS SELECT * FROM {touched}")
    op.drop_table(touched)
    _create(touched, dict.fromkeys(["claim", "erasure", "since"], big))
    op.execute(f"INSERT INTO {touched} SELECT * FROM claimledger_untouched")
    op.drop_table("claimledger_untouched")
    # Nothing says whether the last erasure's scrub was finished, so the next run does one.
    if connection.scalar(sa.text("SELECT 1 FROM claimledger_erased LIMIT 1")):
        op.execute("PRAGMA user_version = 1")


def _create(table: str, keys: Mapping[str, Any]) -> None:
    columns = map(_key, keys, keys.values())
    op.create_table(table, _key("ledger_id", sa.Integer()), *columns, sqlite_with_rowid=False)


def _key(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _new(name: str, value: int | str, **options: Any) -> sa.Column[Any]:
    kind = sa.BigInteger if isinstance(value, int) else sa.Text
    return sa.Column(name, kind, nullable=False, **options)


def _index(table: str, suffix: str, columns: list[str], where: str | None = None) -> None:
    condition = None if where is None else sa.text(where)
    keys = [_LEDGER if name == "*" else name for name in columns]
    op.create_index(
        f"claimledger_{table}_{suffix}",
        f"claimledger_{table}",
        [sa.text(key) if "(" in key else key for key in keys],
        sqlite_where=condition,
        postgresql_where=condition,
        postgresql_ops={"name": "text_pattern_ops"} if table == "sources" else {},
    )

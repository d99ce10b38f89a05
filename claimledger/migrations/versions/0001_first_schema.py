"""The log and its derived tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_TYPES: dict[str, Any] = {
    "small": sa.SmallInteger,
    "int": sa.Integer,
    "big": sa.BigInteger,
    "bool": sa.Boolean,
    "text": sa.Text,
    "bytes": sa.LargeBinary,
}


def upgrade() -> None:
    _table("ledgers", "", "name:text zone:text importing:bool", sa.UniqueConstraint("name"))
    _table(
        "entries",
        "number:big",
        "version:small kind:text recorded_at:big imported_at:big? ends_write:bool actor:big "
        "leaf:bytes commitment:bytes salt:bytes? body:text?",
    )
    _table("parts", "number:big ordinal:int", "commitment:bytes salt:bytes? text:text?")
    _table("nodes", "height:small place:big", "hash:bytes")
    _table("definitions", "topic:text name:text number:big", "")
    _table("trusts", "source:text number:big", "trust:small")
    _table(
        "sources",
        "number:big",
        "id:bytes name:text origin:text has_text:bool time:big? speaker:text? snapshot:text? "
        "retracted:big?",
    )
    _table(
        "claims",
        "number:big",
        "id:bytes source:big write:big subject_key:text subject_id:text subject_sex:text "
        "predicate:text value_key:text starts:big? settles:big? retracted:big?",
    )
    _table(
        "rectangles",
        "subject_key:text predicate:text valid_from:big claim:big negated:bool known_from:big",
        "known_to:big? valid_to:big certain:bool status:text",
    )
    _table(
        "conflicts",
        "subject_key:text predicate:text valid_from:big id:bytes known_from:big",
        "known_to:big? lineage:bytes valid_to:big opened:big continued:bool",
    )
    _table("rulings", "subject_key:text predicate:text number:big", "retracted:big?")
    _table("judgements", "name_key:text number:big", "")
    _table("receipts", "number:big", "reference:text?")
    _table("reliances", "basis:big number:big", "")
    _table("holds", "number:big", "retracted:big?")
    _table("erased", "kind:text number:big ordinal:int", "")
    _table("touched", "claim:big erasure:big", "since:big")
    _table("passages", "source:big", "upto:big")
    _table("blocks", "first:big", "data:bytes")
    _table("postings", "page:big", "data:bytes")
    _table("embeddings", "model:text number:big", "source:big")
    _table("feedback", "number:big", "about:big worth:small span_start:big? span_end:big?")

    _index("entries", "by_time", "* recorded_at number", "ends_write")
    _index("sources", "by_id", "id *")
    _index("sources", "by_name", "name *")
    _index("sources", "retracted", "* retracted", "retracted IS NOT NULL")
    _index("claims", "by_id", "id *")
    _index("claims", "by_slot", "subject_key * predicate starts")
    _index("claims", "by_source", "source *")
    _index("claims", "by_value", "value_key * subject_key")
    _index("claims", "marked", "subject_key *", "(subject_id <> '' OR subject_sex <> '')")
    _index("conflicts", "by_id", "id *")
    _index("rulings", "by_number", "number *")


def _table(name: str, key: str, others: str, *constraints: sa.Constraint) -> None:
    """Columns are written `name:type`, with `?` after one that may be null."""
    columns = [_column(spec, primary_key=True) for spec in f"ledger_id:int {key}".split()]
    columns += [_column(spec, primary_key=False) for spec in others.split()]
    wide = name in ("ledgers", "entries", "parts", "blocks", "postings")
    op.create_table(f"claimledger_{name}", *columns, *constraints, sqlite_with_rowid=wide)


def _column(spec: str, *, primary_key: bool) -> sa.Column[Any]:
    name, kind = spec.rstrip("?").split(":")
    nullable = spec.endswith("?")
    return sa.Column(
        name, _TYPES[kind], primary_key=primary_key, nullable=nullable, autoincrement=False
    )


def _index(table: str, suffix: str, columns: str, where: str | None = None) -> None:
    """`*` stands for the ledger's id as an expression: see `schema.SCOPE`."""
    condition = None if where is None else sa.text(where)
    op.create_index(
        f"claimledger_{table}_{suffix}",
        f"claimledger_{table}",
        [sa.text("(ledger_id + 0)") if name == "*" else name for name in columns.split()],
        sqlite_where=condition,
        postgresql_where=condition,
    )

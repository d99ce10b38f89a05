"""Each block of the search index says which vocabulary built it."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# That of no version, so that `upgrade` goes on to remake these blocks.
_UNRECORDED = "0" * 16


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        # In place, so that the table stays in any publication that has it.
        column = sa.Column("vocabulary", sa.Text, nullable=False, server_default=_UNRECORDED)
        op.add_column("claimledger_blocks", column)
        op.alter_column("claimledger_blocks", "vocabulary", server_default=None)
        return
    # SQLite can add such a column only with a default, and cannot drop that afterwards.
    op.execute("CREATE TABLE claimledger_unmarked AS SELECT * FROM claimledger_blocks")
    op.drop_table("claimledger_blocks")
    op.create_table(
        "claimledger_blocks",
        sa.Column("ledger_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("first", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.Column("vocabulary", sa.Text, nullable=False),
    )
    op.execute(
        f"INSERT INTO claimledger_blocks SELECT *, '{_UNRECORDED}' FROM claimledger_unmarked"
    )
    op.drop_table("claimledger_unmarked")

"""Runs the migrations inside the transaction that `claimledger upgrade` hands over."""

from alembic import context

from claimledger.ledger.db.guards import install_guards
from claimledger.ledger.db.schema import REVISION, VERSION_TABLE
from claimledger.ledger.db.sqlview import install_view

connection = context.config.attributes["connection"]
context.configure(connection=connection, version_table=VERSION_TABLE, transactional_ddl=True)

if context.get_context().get_current_revision() != REVISION:
    context.run_migrations()

# Not left to the migrations, since Alembic's batch mode drops triggers without a word.
install_guards(connection)
install_view(connection)

"""Looking after a whole database: its backups and its roles."""

from contextlib import closing

from claimledger.errors import InputError
from claimledger.ledger import backup as backups
from claimledger.ledger import revisions
from claimledger.ledger.db import connect, roles
from claimledger.ledger.db.database import SCHEMA_LOCK
from claimledger.ledger.db.postgres import Postgres
from claimledger.model.checks import check_choice, check_text
from claimledger.services.files import check_path
from claimledger.services.proofs import FilePath


def backup(database: connect.Location, path: FilePath) -> dict[str, int]:
    """Copy a SQLite database, which may be in use or await `upgrade`, to a new file.

    The copy has every ledger as it was at one moment. Returns their positions, by name.
    """
    with closing(connect.connect(database, create=False, read_only=True)) as opened:
        backups.check_copyable(opened)
        revisions.revision_of(opened)
        return backups.copy(opened, check_path(path))


def grant(database: connect.Location, duty: roles.Duty, role: str) -> None:
    """Give a PostgreSQL role what an "auditor", "writer" or "eraser" needs, and nothing more."""
    duty, role = check_choice(duty, "the duty", roles.DUTIES), check_text(role, "the role")
    with closing(connect.connect(database, create=False, read_only=False)) as opened:
        if not isinstance(opened, Postgres):
            raise InputError(f"{opened.label} is SQLite, which has no roles; use file permissions")
        revisions.ensure_schema(opened, create=False)
        with opened.writing(SCHEMA_LOCK) as connection:
            roles.grant(connection, duty, role)

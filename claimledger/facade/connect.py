"""Opening and upgrading a database."""

from __future__ import annotations

import getpass
from contextlib import ExitStack, closing

from claimledger.errors import InputError, located
from claimledger.facade.ledger import Ledger
from claimledger.ledger import revisions
from claimledger.ledger.db import connect
from claimledger.ledger.log.catalog import check_settings, find_ledger
from claimledger.ledger.store import Store
from claimledger.ledger.verify import export
from claimledger.model.checks import check_text
from claimledger.results import Verification
from claimledger.services import files, proofs


def open(
    database: connect.Location,
    name: str = "default",
    *,
    actor: str | None = None,
    create: bool = True,
    read_only: bool = False,
    zone: str | None = None,
    importing: bool = False,
) -> Ledger:
    """Open the ledger `name` in a SQLite file, at a SQLAlchemy URL, or in ":memory:".

    `actor` is logged with every write, and defaults to the login name. `read_only` refuses writes
    and creates nothing. `zone` (UTC by default) and `importing` are fixed at creation.
    """
    check_settings(name, zone, importing)
    actor = check_text(_login() if actor is None else actor, "actor", limit=200)
    create = create and not read_only
    with ExitStack() as on_failure:
        opened = connect.connect(database, create=create, read_only=read_only)
        on_failure.callback(opened.close)
        revisions.ensure_schema(opened, create=create)
        row = find_ledger(opened, name, create=create, zone=zone, importing=importing)
        ledger = Ledger(Store(opened, row, actor))
        ledger.position  # noqa: B018 - refuses a log in a newer format now, not at the first read
        on_failure.pop_all()
    return ledger


def upgrade(database: connect.Location) -> bool:
    """Migrate a database to this version, and put back any missing guard or SQL view.

    It also remakes any search index that another version built. Returns whether there was anything
    to migrate or remake. No hashed byte changes.
    """
    with closing(connect.connect(database, create=False, read_only=False)) as opened:
        return revisions.upgrade(opened)


def restore(
    path: proofs.FilePath, database: connect.Location, name: str = "default"
) -> Verification:
    """Load an export into a ledger that is new or empty. It is checked, and loads whole or not."""
    with located(str(path)), files.open_file(files.check_path(path)) as lines:
        head = export.read_export_head(lines)
        with open(database, name, zone=head.zone, importing=head.importing) as ledger:
            store = ledger._store
            with store.locked() as prefix:
                if prefix.position or store.ledger.settings.importing != head.importing:
                    raise InputError(f"ledger {name} is already in use; restore into a new one")
                return export.restore(prefix, store.ledger, head, filter(bytes.strip, lines))


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"

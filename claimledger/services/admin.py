"""Opening a ledger and looking after it: upgrades, rebuilds, backups, restores and roles."""

from __future__ import annotations

import getpass
from contextlib import ExitStack, closing

from claimledger.errors import InputError, located
from claimledger.ledger import backup as backups
from claimledger.ledger import revisions
from claimledger.ledger.db import connect, kept, postgres, roles
from claimledger.ledger.db.database import SCHEMA_LOCK
from claimledger.ledger.log.catalog import check_settings, find_ledger
from claimledger.ledger.log.positions import positions, whole_log
from claimledger.ledger.store import Store
from claimledger.ledger.tables.scopes import scope_sizes
from claimledger.ledger.verify import export, tables
from claimledger.ledger.write import definitions
from claimledger.model.checks import check_choice, check_text
from claimledger.results import Verification, Write
from claimledger.services import files


def open_store(
    database: connect.Location,
    name: str,
    actor: str | None,
    *,
    create: bool,
    read_only: bool,
    zone: str | None,
    importing: bool,
) -> Store:
    check_settings(name, zone, importing)
    actor = check_actor(_login() if actor is None else actor)
    create = create and not read_only
    with ExitStack() as on_failure:
        opened = connect.connect(database, create=create, read_only=read_only)
        on_failure.callback(opened.close)
        revisions.ensure_schema(opened, create=create)
        row = find_ledger(opened, name, create=create, zone=zone, importing=importing)
        with opened.reading() as connection:
            whole_log(connection, row.id)  # refuses a newer format now, not at the first read
        on_failure.pop_all()
    return Store(opened, row, actor)


def check_actor(actor: object) -> str:
    return check_text(actor, "actor", limit=200)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def ledgers(database: connect.Location) -> dict[str, int]:
    with closing(connect.connect(database, create=False, read_only=True)) as opened:
        revisions.revision_of(opened)
        with opened.reading() as connection:
            return positions(connection)


def scopes(store: Store, start: object) -> dict[str, int]:
    wanted = "" if start in (None, "") else check_text(start, "prefix")
    with store.reading() as prefix:
        return {name: size for name, size in scope_sizes(prefix).items() if name.startswith(wanted)}


def upgrade(database: connect.Location) -> bool:
    with closing(connect.connect(database, create=False, read_only=False)) as opened:
        return revisions.upgrade(opened)


def seal(store: Store) -> Write:
    with store.writes() as start:
        return definitions.seal(start(), store.ledger.settings).report()


def rebuild(store: Store) -> Verification:
    with store.locked() as prefix:
        kept.forget(prefix)
        return tables.rebuild(prefix, store.ledger)


def restore(path: object, database: connect.Location, name: str) -> Verification:
    with located(str(path)), files.open_file(files.check_path(path)) as lines:
        head = export.read_export_head(lines)
        store = open_store(
            database,
            name,
            None,
            create=True,
            read_only=False,
            zone=head.zone,
            importing=head.importing,
        )
        with closing(store.database), store.locked() as prefix:
            if prefix.position or store.ledger.settings.importing != head.importing:
                raise InputError(f"ledger {name} is already in use; restore into a new one")
            return export.restore(prefix, store.ledger, head, filter(bytes.strip, lines))


def backup(database: connect.Location, path: object) -> dict[str, int]:
    with closing(connect.connect(database, create=False, read_only=True)) as opened:
        backups.check_copyable(opened)
        revisions.revision_of(opened)
        return backups.copy(opened, files.check_path(path))


def grant(database: connect.Location, duty: roles.Duty, role: str) -> None:
    duty, role = check_choice(duty, "the duty", roles.DUTIES), check_text(role, "the role")
    with closing(connect.connect(database, create=False, read_only=False)) as opened:
        if not isinstance(opened, postgres.Postgres):
            raise InputError(f"{opened.label} is SQLite, which has no roles; use file permissions")
        revisions.ensure_schema(opened, create=False)
        with opened.writing(SCHEMA_LOCK) as connection:
            roles.grant(connection, duty, role)

"""The named ledgers of a database."""

from datetime import tzinfo
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db.database import SCHEMA_LOCK, Database
from claimledger.ledger.db.schema import ledgers
from claimledger.ledger.log.bodies.definitions import SettingsBody
from claimledger.model.checks import check_flag, check_text, shown
from claimledger.model.time import parse_zone

DEFAULT_SETTINGS = SettingsBody(zone="UTC", importing=False)


class LedgerRow(NamedTuple):
    """A ledger, as the database lists it.

    `settings` are those it was created with. Its first write logs any but the defaults.
    """

    id: int
    name: str
    settings: SettingsBody
    zone: tzinfo


def find_ledger(
    database: Database, name: str, *, create: bool, zone: str | None, importing: bool
) -> LedgerRow:
    """The ledger of this name. A missing one is made if `create` is set, or else raises.

    Also raises if `zone` or `importing` contradicts the settings that the ledger was created with.
    """
    with database.reading() as connection:
        found = read_ledger(connection, name)
        if found is None and not create:
            names = ", ".join(sorted(connection.scalars(select(ledgers.c.name)))[:10])
            raise NotFoundError(
                f"{database.label} has no ledger named {shown(name)}; it has: {names or 'none'}"
            )
    if found is None:
        with database.writing(SCHEMA_LOCK) as connection:
            settings = SettingsBody(zone or DEFAULT_SETTINGS.zone, importing)
            found = read_ledger(connection, name) or _create(connection, name, settings)
    place = f"{database.label}: ledger {shown(name)}"
    if zone not in (None, found.settings.zone):
        raise InputError(f"{place} keeps time in {found.settings.zone}; a new zone needs a new one")
    if importing and not found.settings.importing:
        raise InputError(f"{place} was not created as importing; import into a new one")
    return found


def check_settings(name: object, zone: str | None, importing: object) -> None:
    check_text(name, "the ledger's name", limit=100)
    check_flag(importing, "importing")
    if zone is not None:
        parse_zone(zone)


def read_ledger(connection: Connection, name: str) -> LedgerRow | None:
    row = connection.execute(select(ledgers).where(ledgers.c.name == name)).first()
    if row is None:
        return None
    settings = SettingsBody(row.zone, row.importing)
    return LedgerRow(row.ledger_id, name, settings, parse_zone(row.zone))


def _create(connection: Connection, name: str, settings: SettingsBody) -> LedgerRow:
    ledger_id = (connection.scalar(select(func.max(ledgers.c.ledger_id))) or 0) + 1
    row = {"ledger_id": ledger_id, "zone": settings.zone, "importing": settings.importing}
    connection.execute(ledgers.insert(), row | {"name": name})
    return LedgerRow(ledger_id, name, settings, parse_zone(settings.zone))

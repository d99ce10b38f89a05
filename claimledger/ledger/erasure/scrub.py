"""Clearing erased text from a SQLite file's free space, which several erasures can share.

The file's `user_version` counts the erasures since the last scrub. It is raised in the erasure's
own transaction, so a scrub that was put off or cut short is still owed after a crash.
"""

from sqlalchemy import Connection

from claimledger.ledger.db.database import SCHEMA_LOCK, Database


def owe(connection: Connection) -> None:
    """Note that the transaction erases something."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"PRAGMA user_version = {_owed(connection) + 1}")


def settle(database: Database) -> bool:
    """Scrub the file if an erasure, in any of its ledgers, awaits that. Returns whether one did."""
    with database.reading() as connection:
        owed = _owed(connection)
    if not owed:
        return False
    database.scrub()
    with database.writing(SCHEMA_LOCK) as connection:
        # An erasure that came meanwhile may have been too late for this scrub.
        if _owed(connection) == owed:
            connection.exec_driver_sql("PRAGMA user_version = 0")
    return True


def _owed(connection: Connection) -> int:
    if connection.dialect.name != "sqlite":
        return 0
    return int(connection.exec_driver_sql("PRAGMA user_version").scalar_one())

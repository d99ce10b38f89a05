"""Turns SQLite's errors into ours, which say what to do, and checks a file for damage."""

import sqlite3
from pathlib import Path

from claimledger.errors import Error, InputError, StorageError
from claimledger.ledger.db.database import first_line
from claimledger.ledger.db.live_files import may_be_live

_NO_ROOM = "check that its disk has room, and try again"
_NO_ACCESS = "check the permissions of the file and of its folder"
_REMEDIES = {
    sqlite3.SQLITE_BUSY: "another program has kept it for too long, so try again",
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_FULL: "make room and try again",
    sqlite3.SQLITE_IOERR: _NO_ROOM,
    sqlite3.SQLITE_PERM: _NO_ACCESS,
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
}


def code_of(error: BaseException) -> int:
    """An error's primary result code, or 0 if the error is the driver's own."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_out_of_room(error: BaseException) -> bool:
    """Whether the disk is full. A quota, or a limit on a file's size, shows as a failed write."""
    return getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE")


def explain(cause: BaseException, label: str, path: Path | None) -> Error | None:
    """Our error for one of SQLite's, or None if there is no particular advice to give."""
    code = code_of(cause)
    if code == sqlite3.SQLITE_NOTADB and not (path and _was_a_ledger(path)):
        return InputError(f"{label} is not a ledger, or any SQLite file; check the path")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return damaged(label, first_line(cause))
    if str(cause).startswith("Could not decode"):  # and it goes on to quote the text
        return damaged(label, "a text is not UTF-8")
    if code in _REMEDIES:
        return StorageError(f"{label}: {first_line(cause)}; {_REMEDIES[code]}")
    return None


def damaged(label: str, sign: str) -> StorageError:
    remedy = "use a backup, or `export` the log if it still reads and `restore` that"
    return StorageError(f"{label} is damaged ({sign}); {remedy}")


def check_pages(connection: sqlite3.Connection, label: str) -> None:
    """Raise unless every page is in its place, and every index agrees with its table."""
    (finding,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        raise damaged(label, finding.rpartition("***\n")[2].partition("\n")[0])


def _was_a_ledger(path: Path) -> bool:
    """Whether a file that SQLite does not recognise is a damaged ledger.

    With its first page gone, a ledger still has the rest of its tables' definitions.
    """
    if may_be_live(path):
        return Path(f"{path}-wal").exists()
    try:
        with path.open("rb") as file:
            return b"CREATE TABLE claimledger_" in file.read(2**20)
    except OSError:
        return False

"""Opens the SQLite or PostgreSQL database that a path or URL names."""

from __future__ import annotations

import os
import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from claimledger.errors import InputError
from claimledger.ledger.db import postgres
from claimledger.ledger.db.database import Database
from claimledger.ledger.db.sqlite import SQLite

Location = str | os.PathLike[str] | URL

_EXAMPLE = "postgresql://user@host/database"
# Taken for a path, one of these would make a file with a password in its name.
_MEANT_FOR_A_SERVER = re.compile(
    r"^postgres(ql)?(\+\w+)?:|^[\w.-]{2,}:[^\\]*@|(^|\s)(password|dbname)\s*=", re.IGNORECASE
)


def connect(location: Location, *, create: bool, read_only: bool) -> Database:
    """The database at a path or URL. A mistyped URL is refused, not taken for a file's name."""
    if isinstance(location, URL) or (isinstance(location, str) and "://" in location):
        url = _parse_url(location)
        if url.get_backend_name() in ("postgresql", "postgres"):
            return postgres.Postgres(url, read_only=read_only)
        if url.get_backend_name() != "sqlite":
            raise InputError(f"{url.drivername} is not supported; use SQLite or PostgreSQL")
        if url.query:
            raise InputError("a SQLite URL cannot have options here; give only the file's path")
        location = url.database or ":memory:"
    elif isinstance(location, str | os.PathLike) and _MEANT_FOR_A_SERVER.search(str(location)):
        raise InputError(f"the database is neither a path nor a URL; write it like {_EXAMPLE}")
    if not isinstance(location, str | os.PathLike) or location == "" or "\0" in str(location):
        raise InputError("the database is not named; give a path or a URL, as text")
    path = None if location == ":memory:" else Path(location).expanduser()
    return SQLite(path, create=create, read_only=read_only)


def _parse_url(location: str | URL) -> URL:
    """Parse a database URL. Errors never echo it, since it may hold a password."""
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise InputError(f"the database URL cannot be read; write it like {_EXAMPLE}") from None
    # After an @ in a password, the rest of it would be shown, and looked up, as a host.
    if isinstance(location, str) and url.password is not None:
        from_password = location.split(":", 2)[2]
        if from_password.count("@") > 1 or "password=" in from_password.partition("@")[0]:
            raise InputError("the database URL has an @ in a password or option; write it as %40")
    return url

"""The public functions: those that open a ledger, and those that need none."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta

from claimledger.facade.ledger import Ledger
from claimledger.ledger.db import roles
from claimledger.ledger.db.connect import Location
from claimledger.model.time import TimeLike
from claimledger.results import Verification
from claimledger.results.extraction import RulesReport
from claimledger.results.tokens import Role, Token
from claimledger.services import admin, tokens
from claimledger.services.arguments import FilePath, PackFile
from claimledger.services.ingest import packs as rule_packs


def open(
    database: Location,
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
    store = admin.open_store(
        database, name, actor, create=create, read_only=read_only, zone=zone, importing=importing
    )
    return Ledger(store)


def ledgers(database: Location) -> dict[str, int]:
    """The ledgers of a database, in order of name, each with its position."""
    return admin.ledgers(database)


def upgrade(database: Location) -> bool:
    """Migrate a database to this version, and put back any missing guard or SQL view.

    It also remakes any search index that another version built. Returns whether there was anything
    to migrate or remake. No hashed byte changes.
    """
    return admin.upgrade(database)


def restore(path: FilePath, database: Location, name: str = "default") -> Verification:
    """Load an export into a ledger that is new or empty. It is checked, and loads whole or not."""
    return admin.restore(path, database, name)


def backup(database: Location, path: FilePath) -> dict[str, int]:
    """Copy a SQLite database, which may be in use or await `upgrade`, to a new file.

    The copy has every ledger as it was at one moment. Returns their positions, by name.
    """
    return admin.backup(database, path)


def grant(database: Location, duty: roles.Duty, role: str) -> None:
    """Give a PostgreSQL role what an "auditor", "writer" or "eraser" needs, and nothing more."""
    admin.grant(database, duty, role)


def add_token(
    database: Location,
    name: str,
    *,
    role: Role,
    ledgers: Iterable[str] = ("default",),
    scopes: Iterable[str] = (),
    also: Iterable[str] = (),
    expires: TimeLike | timedelta | None = None,
    actor: str | None = None,
) -> Token:
    """Make a bearer token with which the server lets `name` act. Only its hash is logged.

    `scopes` and `also` are names, in which `*` stands for any characters. `expires` is a time, or
    a span such as "90d". A ledger that is missing is created. See docs/server.md.
    """
    return tokens.add(database, name, role, ledgers, (scopes, also), expires, actor)


def list_tokens(database: Location) -> tuple[Token, ...]:
    """The tokens of every ledger in a database, expired and revoked ones too."""
    return tokens.listed(database)


def revoke_token(
    database: Location,
    token: str,
    *,
    ledger: str | None = None,
    reason: str | None = None,
    actor: str | None = None,
) -> tuple[Token, ...]:
    """Revoke the token with this id or secret, or all with this name, in each of their ledgers.

    `ledger` tells apart the tokens of different ledgers that have one name.
    """
    return tokens.revoke(database, token, ledger, reason, actor)


def check_rules(*packs: PackFile) -> RulesReport:
    """Run the examples in these packs, or else in the built-in ones. It needs no ledger.

    A pack is a path or an open file. One that builds on another has to be given with it.
    """
    return rule_packs.check(packs)

"""What the operator of a server chooses, and the limits that nobody does."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from claimledger.server.checkpoints import CheckpointFolder

MEGABYTE = 1_000_000
DEFAULT_BODY = 25 * MEGABYTE
DEFAULT_RATE = "12000/minute"
# The most items in a reply.
PAGE = 1000
# How many calls run at once, and how many requests may be under way or waiting for a turn.
THREADS = 16
UNDER_WAY = 256
# How long a body may stall.
PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class IdentityProvider:
    """The issuer of the JWTs that a server accepts, with its keys at the address `jwks`.

    `claims` says where a JWT has its "name", "roles", "scopes", "also" or "ledgers", if not under
    that word (or for the name, "sub"). A dot goes into a nested object.
    """

    jwks: str
    issuer: str
    audience: str
    claims: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    """The arguments of `create_app`."""

    database: str | os.PathLike[str]
    ledger: str
    provider: IdentityProvider | None
    key: str | os.PathLike[str] | Callable[[bytes], bytes] | None
    public_key: str | None
    checkpoints: CheckpointFolder | None
    max_body: int
    rate: str

    @property
    def signing(self) -> dict[str, Any]:
        """The arguments by which a call signs with the server's key, if it has one."""
        given = {"key": self.key, "public_key": self.public_key}
        return {name: it for name, it in given.items() if it is not None}

"""A bearer token for the server."""

import base64
from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec

from claimledger.results.base import Result

Role = Literal["reader", "writer", "reviewer", "auditor", "admin"]
TokenState = Literal["active", "expired", "revoked"]

# The most ledgers that one token is for. Its secret lists them, and has to fit in a cookie.
MOST_LEDGERS = 20
_PREFIX = "clt_"
_NAMES = msgspec.json.Decoder(Annotated[tuple[str, ...], msgspec.Meta(max_length=MOST_LEDGERS)])


class Token(Result, frozen=True):
    """Whose token it is, and what it allows. Only `add_token` gives its `secret`.

    It acts in the scopes that match `scopes`, and can read those that match `also`. With neither,
    it sees the whole ledger. `actor` and `recorded_at` say who added it, and when.
    """

    id: str
    name: str
    role: Role
    ledgers: tuple[str, ...]
    scopes: tuple[str, ...]
    also: tuple[str, ...]
    expires: str | None
    state: TokenState
    actor: str
    recorded_at: str
    secret: str | None = None

    def __repr__(self) -> str:
        return f"<Token {self.id} of {self.name!r}, {self.role}, {self.state}>"

    @staticmethod
    def ledgers_of(secret: str) -> tuple[str, ...]:
        """The ledgers that a secret says it is for, or none if it is no token's.

        That only tells where to look: `Ledger.authenticate` says whether it is true.
        """
        start, _, names = secret.partition(".")
        try:
            listed = _NAMES.decode(base64.urlsafe_b64decode(f"{names}=="))
        except ValueError:
            return ()
        return listed if start.startswith(_PREFIX) else ()


def secret_for(ledgers: Sequence[str], random: str) -> str:
    """A token's secret: what is random, and then its ledgers, so that no server need search."""
    names = base64.urlsafe_b64encode(msgspec.json.encode(ledgers)).decode().rstrip("=")
    return f"{_PREFIX}{random}.{names}"

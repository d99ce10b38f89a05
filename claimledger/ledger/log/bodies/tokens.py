"""The body that admits a bearer token to a ledger, or revokes it.

This decides stored bytes: change it only as `model.formats` says.
"""

from claimledger.ledger.log.bodies.base import DefinitionShape
from claimledger.results.tokens import Role

# A token's id is this much of its hash.
ID_LENGTH = 12


class TokenBody(DefinitionShape, frozen=True, tag="token"):
    """A token, whose `name` is the SHA-256 of its secret. Its bearer acts as the `holder`.

    With no `role` it is a revocation. That has only the hash, so that no erasure of a person or a
    scope can take it and bring the token back.
    """

    name: str
    holder: str | None = None
    role: Role | None = None
    scopes: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    expires: int | None = None

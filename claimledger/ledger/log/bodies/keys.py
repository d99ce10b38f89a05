"""The body that says which key signs the checkpoints.

This decides stored bytes: change it only as `model.formats` says.
"""

from claimledger.ledger.log.bodies.base import DefinitionShape


class KeyBody(DefinitionShape, frozen=True, tag="key"):
    """The `public` key that signs checkpoints from here on."""

    public: str

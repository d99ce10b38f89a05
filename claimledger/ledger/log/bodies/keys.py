"""The body that says which key signs the checkpoints.

This decides stored bytes: change it only as `model.formats` says.
"""

from claimledger.ledger.log.bodies.base import DefinitionShape


class KeyBody(DefinitionShape, frozen=True, tag="key"):
    """A rotation: after `position`, the `public` key signs checkpoints, and `previous` does not.

    Both keys sign that, in base64. A key that is lost gives no `previous_signature`.
    """

    public: str
    previous: str
    position: int
    signature: str
    previous_signature: str | None = None

"""The body that says which key signs the checkpoints.

This decides stored bytes: change it only as `model.formats` says.
"""

from base64 import b64encode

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


def rotation_statement(previous: str, public: str, position: int, root: bytes) -> bytes:
    """What both keys sign. Its second line is no number, so it cannot pass for a checkpoint."""
    lines = "claimledger-rotation-1", previous, public, position, b64encode(root).decode()
    return "".join(f"{line}\n" for line in lines).encode()

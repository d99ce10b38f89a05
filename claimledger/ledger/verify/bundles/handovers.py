"""The rotations that a bundle carries, so that an examiner's older key still checks it."""

from base64 import b64decode
from contextlib import suppress

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.log.bodies.keys import KeyBody, rotation_statement
from claimledger.ledger.log.checkpoints import Note, Verifier
from claimledger.ledger.tables.definitions import ever_logged
from claimledger.ledger.verify.bundles.file import BundleFile, Handover


def handovers_in(prefix: Prefix) -> tuple[Handover, ...]:
    return tuple(
        Handover(
            it.previous,
            it.public,
            it.position,
            tree.root(prefix.at(it.position)).hex(),
            it.previous_signature,
        )
        for _, it in sorted(ever_logged(prefix, KeyBody, ""))
    )


def sealing_key(file: BundleFile, trusted: Verifier) -> Verifier:
    """The key to check a bundle with: the trusted one, or the last that it handed over to."""
    key = trusted
    for each in file.rotations:
        if each.previous != key.public:
            continue
        if each.signature is None:
            raise VerificationError(
                f"this key was reported lost, so it does not vouch for the next, {each.public}; "
                "confirm that key with its owner, and check with it"
            )
        if not _has_signed(key, each, each.signature):
            raise VerificationError("it has a rotation that the key before did not sign")
        key = Verifier(each.public)
    with suppress(InputError):  # the seal's own check says what is wrong with it
        if not (seal := Note.read(file.seal)).signed_as(key.name, key.id):
            other = seal.signatures[0]
            raise VerificationError(
                f"it is not signed by this key, but in the name of {other.name}+{other.id.hex()}; "
                "if the key has been rotated since, ask its owner for that one"
            )
    return key


def _has_signed(key: Verifier, rotation: Handover, signature: str) -> bool:
    root = bytes.fromhex(rotation.root)
    statement = rotation_statement(rotation.previous, rotation.public, rotation.position, root)
    try:
        return key.has_signed(statement, b64decode(signature, validate=True))
    except ValueError:
        return False

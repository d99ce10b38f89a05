"""Making a signing key, reading one, and rotating to another."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from claimledger.errors import InputError, located
from claimledger.ledger.db.new_files import check_free
from claimledger.ledger.store import Store
from claimledger.model.checks import check_text
from claimledger.results.proofs import Rotation
from claimledger.services import files, whole_files
from claimledger.services.arguments import FilePath

if TYPE_CHECKING:  # cryptography is slow to load
    from claimledger.ledger.log.checkpoints import Signer

_LONGEST_FILE = 1_000_000
# A private key's file, or a function that gives the Ed25519 signature of some bytes.
Key = FilePath | Callable[[bytes], bytes]


def keygen(path: object, name: str) -> str:
    from claimledger.ledger.log.checkpoints import generate_key

    private, public = generate_key(name)
    check_free(Path(f"{files.check_path(path)}.pub"))
    whole_files.create(files.check_path(path), [f"{private}\n".encode()], 0o600)
    whole_files.create(Path(f"{files.check_path(path)}.pub"), [f"{public}\n".encode()], 0o644)
    return public


def import_key(public: object, name: object) -> str:
    from claimledger.ledger.log import checkpoints

    return checkpoints.import_key(name, public)


def signer_of(key: object, public: object = None) -> "Signer":
    from claimledger.ledger.log.checkpoints import Signer, Verifier

    if callable(key):
        if public is None:
            raise InputError("a signing function needs its public key; give that too")
        return Signer(check_text(public, "the public key"), key)
    path = files.check_path(key)
    with located(str(path)):
        signer = Signer(whole_files.read_whole(path, _LONGEST_FILE).decode(errors="replace"))
        if os.name == "posix" and path.stat().st_mode & 0o077:
            raise InputError("others can read this private key; run chmod 600 on it")
        if public is not None and Verifier(public).public != signer.public:
            raise InputError("the public key given is not this key's; leave it out")
    return signer


def rotate_key(
    store: Store, key: object, public: object, old_key: object, old_public: object, note: object
) -> Rotation:
    from claimledger.ledger.log.checkpoints import Verifier
    from claimledger.ledger.verify.rotations import Keys
    from claimledger.ledger.verify.vouching import open_against

    if old_key is None and old_public is None:
        raise InputError(
            "a rotation retires a key; give the old key, or if it is lost its public key"
        )
    new = signer_of(key, public)
    old = Verifier(old_public) if old_key is None else signer_of(old_key, old_public)
    # Under the writer lock, so that the old key has signed no position later than this one.
    with store.own_write() as write:
        keys = Keys(write.before)
        size = 0
        if note is not None:
            size = open_against(write.before, store.ledger, keys, note, old.public, {}).size
        # Nothing shows that the old key is this ledger's, and its name will be the origin's.
        is_unproved = not (size or keys.is_rotated)
        if is_unproved and old.name != new.name:
            raise InputError(
                f"the old key is of {old.name} and the new one of {new.name}, and a first rotation "
                "fixes the old name in the origin for good; check the keys, and if they are right "
                "give an earlier checkpoint of this log's entries that the old key signed"
            )
        body = keys.rotation(new, old)
        entry = write.append(body)
        origin = Keys(write.finish()).origin(new.name, store.ledger.name)
    if is_unproved:
        warnings.warn(
            f"the origin is {origin} from here on; with no checkpoint of earlier entries, it was "
            "not checked that this is the origin in use, or that the old key was this ledger's",
            stacklevel=3,
        )
    return Rotation(entry, origin, body.public, body.previous, body.previous_signature is not None)

"""Ed25519 keys, and checkpoints in the C2SP signed-note and tlog-checkpoint formats.

This decides stored bytes: change it only as `model.formats` says.
"""

import re
from base64 import b64decode, b64encode
from hashlib import sha256
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from claimledger.errors import InputError, VerificationError
from claimledger.model.checks import check_text, shown

# Room for a hundred witnesses' signatures.
LONGEST_NOTE = 100_000

_ED25519 = b"\x01"
_PRIVATE = "PRIVATE+KEY+"
_NAME = r"[^\s+\x00-\x1f]+"
_KEY = re.compile(rf"({_NAME})\+([0-9a-f]{{8}})\+(A[A-Za-z0-9+/]{{43}})")
_SIGNATURE = re.compile(
    rf"— ({_NAME}) ((?:[A-Za-z0-9+/]{{4}})+(?:[A-Za-z0-9+/]{{2}}[A-Za-z0-9+/=]=)?)"
)
_CHECKPOINT = re.compile(r"([^\n]+)\n(0|[1-9][0-9]{0,17})\n([A-Za-z0-9+/]{43}=)\n(?:[^\n]+\n)*")


class Checkpoint(NamedTuple):
    """What is signed: the name of a log, its position (`size`) and its root there."""

    origin: str
    size: int
    root: bytes


def _key_id(name: str, public: bytes) -> bytes:
    return sha256(f"{name}\n".encode() + _ED25519 + public).digest()[:4]


def _spelt(name: str, public: bytes, material: bytes) -> str:
    """A key as text: its name, its id and its `material`, which is public or private."""
    return f"{name}+{_key_id(name, public).hex()}+{b64encode(_ED25519 + material).decode()}"


def _parts(text: str, what: str) -> tuple[str, bytes, bytes]:
    """The name, id and material in the text of a key."""
    found = _KEY.fullmatch(text)
    raw = b64decode(found[3]) if found else b""
    if found is None or raw[:1] != _ED25519:
        raise InputError(f"this is not an Ed25519 {what} key; use the one that `keygen` wrote")
    return found[1], bytes.fromhex(found[2]), raw[1:]


def generate_key(name: object) -> tuple[str, str]:
    """A private key and its public key, as text."""
    name = check_text(name, "the key's name", limit=200)
    if not re.fullmatch(_NAME, name):
        raise InputError(f"the key's name {shown(name)} has a space or a +; try bank.example/kyc")
    key = Ed25519PrivateKey.generate()
    public = key.public_key().public_bytes_raw()
    return _PRIVATE + _spelt(name, public, key.private_bytes_raw()), _spelt(name, public, public)


class Signer:
    """A private key, read from its text, that signs checkpoints."""

    def __init__(self, text: str) -> None:
        body = text.strip().removeprefix(_PRIVATE) if text.strip().startswith(_PRIVATE) else ""
        self.name, self._id, seed = _parts(body, "private")
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        public = self._key.public_key().public_bytes_raw()
        self.public = _spelt(self.name, public, public)
        if _key_id(self.name, public) != self._id:
            raise InputError("the private key does not match its own id; restore it from a copy")

    def sign(self, checkpoint: Checkpoint) -> str:
        text = f"{checkpoint.origin}\n{checkpoint.size}\n{b64encode(checkpoint.root).decode()}\n"
        signature = b64encode(self._id + self._key.sign(text.encode())).decode()
        return f"{text}\n— {self.name} {signature}\n"


class Verifier:
    """A public key, read from its text, that checks signed notes."""

    def __init__(self, text: object) -> None:
        self.name, self._id, public = _parts(check_text(text, "the public key").strip(), "public")
        if _key_id(self.name, public) != self._id:
            raise InputError("the public key does not match its own id; copy it again")
        self._key = Ed25519PublicKey.from_public_bytes(public)

    def text_of(self, note: object) -> str:
        """The text of a signed note. Raises unless this key signed it; other keys are ignored."""
        text, _, lines = check_text(note, "the checkpoint", limit=LONGEST_NOTE).rpartition("\n\n")
        signatures = [_SIGNATURE.fullmatch(line) for line in lines.rstrip("\n").split("\n")]
        if not text or not all(signatures):
            raise InputError("the checkpoint is not a signed note; use the file as it was written")
        for name, raw in ((each[1], b64decode(each[2])) for each in signatures if each):
            if (name, raw[:4]) == (self.name, self._id):
                try:
                    self._key.verify(raw[4:], f"{text}\n".encode())
                except InvalidSignature:
                    raise VerificationError("the checkpoint's signature is wrong") from None
                return f"{text}\n"
        raise VerificationError(f"the checkpoint is not signed by this key of {self.name}")

    def open(self, note: object) -> Checkpoint:
        """The checkpoint in a note, once its signature has been checked."""
        found = _CHECKPOINT.fullmatch(self.text_of(note))
        if found is None:
            raise InputError("the signed note is no checkpoint; make one with `checkpoint`")
        return Checkpoint(found[1], int(found[2]), b64decode(found[3]))

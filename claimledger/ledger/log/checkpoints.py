"""Ed25519 keys, and checkpoints in the C2SP signed-note and tlog-checkpoint formats.

This decides stored bytes: change it only as `model.formats` says.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_der_public_key, load_pem_public_key

from claimledger.errors import InputError, ThirdPartyError, VerificationError
from claimledger.model.checks import check_text, shown

# Room for a hundred witnesses' signatures.
LONGEST_NOTE = 100_000

ED25519 = b"\x01"
_KEY_BYTES = 32
_PRIVATE = "PRIVATE+KEY+"
_NAME = r"[^\s+\x00-\x1f]+"
_BASE64 = "(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?"
_KEY = re.compile(rf"({_NAME})\+([0-9a-f]{{8}})\+({_BASE64})")
_SIGNATURE = re.compile(rf"— ({_NAME}) ({_BASE64})")
_CHECKPOINT = re.compile(r"([^\n]+)\n(0|[1-9][0-9]{0,17})\n([A-Za-z0-9+/]{43}=)\n(?:[^\n]+\n)*")


class Checkpoint(NamedTuple):
    """What is signed: the name of a log, its position (`size`) and its root there."""

    origin: str
    size: int
    root: bytes

    @classmethod
    def read(cls, text: str) -> "Checkpoint":
        found = _CHECKPOINT.fullmatch(text)
        if found is None:
            raise InputError("the signed note is no checkpoint; make one with `checkpoint`")
        return cls(found[1], int(found[2]), b64decode(found[3]))

    @property
    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n"


class Signature(NamedTuple):
    """One signature line of a note: the name and id of a key, and the bytes that follow the id."""

    name: str
    id: bytes
    data: bytes

    @classmethod
    def read(cls, line: str) -> "Signature | None":
        found = _SIGNATURE.fullmatch(line)
        raw = b64decode(found[2]) if found else b""
        return cls(found[1], raw[:4], raw[4:]) if found else None

    @property
    def line(self) -> str:
        return f"— {self.name} {b64encode(self.id + self.data).decode()}\n"


class Note(NamedTuple):
    """A signed note, of which nothing has been checked but its form."""

    text: str
    signatures: tuple[Signature, ...]

    @classmethod
    def read(cls, note: object) -> "Note":
        whole = check_text(note, "the checkpoint", limit=LONGEST_NOTE)
        # Mail and Windows change a text's line ends, and a note has no carriage return of its own.
        whole = whole.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n")
        text, _, lines = whole.rpartition("\n\n")
        signatures = [Signature.read(line) for line in lines.split("\n")]
        if not text or not all(signatures):
            raise InputError("the checkpoint is not a signed note; use the file as it was written")
        return cls(f"{text}\n", tuple(filter(None, signatures)))

    @property
    def written(self) -> str:
        return f"{self.text}\n" + "".join(each.line for each in self.signatures)

    def signed_as(self, name: str, key_id: bytes) -> list[Signature]:
        return [each for each in self.signatures if (each.name, each.id) == (name, key_id)]


def key_id(name: str, kind: bytes, public: bytes) -> bytes:
    return sha256(f"{name}\n".encode() + kind + public).digest()[:4]


class KeyText(NamedTuple):
    """The parts of a key's text. `kind` is the byte for its type of signature."""

    name: str
    id: bytes
    kind: bytes
    material: bytes

    @classmethod
    def read(cls, text: str) -> "KeyText | None":
        found = _KEY.fullmatch(text)
        raw = b64decode(found[3]) if found else b""
        return cls(found[1], bytes.fromhex(found[2]), raw[:1], raw[1:]) if found else None

    @property
    def written(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(self.kind + self.material).decode()}"


def _ed25519(text: str, what: str) -> KeyText:
    key = KeyText.read(text)
    if key is None or (key.kind, len(key.material)) != (ED25519, _KEY_BYTES):
        raise InputError(f"this is not an Ed25519 {what} key; use the one that `keygen` wrote")
    return key


def _public(name: object, public: bytes) -> KeyText:
    name = check_text(name, "the key's name", limit=200)
    if not re.fullmatch(_NAME, name):
        raise InputError(f"the key's name {shown(name)} has a space or a +; try bank.example/kyc")
    return KeyText(name, key_id(name, ED25519, public), ED25519, public)


def generate_key(name: object) -> tuple[str, str]:
    """A private key and its public key, as text."""
    key = Ed25519PrivateKey.generate()
    public = _public(name, key.public_key().public_bytes_raw())
    return _PRIVATE + public._replace(material=key.private_bytes_raw()).written, public.written


def import_key(name: object, given: object) -> str:
    """The text of an Ed25519 public key that is given as its 32 bytes, or in DER or PEM."""
    data = given.encode(errors="replace") if isinstance(given, str) else given
    if not isinstance(data, bytes):
        raise InputError(f"the public key is {shown(given)}; give its bytes, or its PEM")
    if isinstance(given, bytes) and len(data) == _KEY_BYTES:
        return _public(name, data).written
    try:
        key = load_pem_public_key(data) if b"-----BEGIN" in data else load_der_public_key(data)
    except (ValueError, UnsupportedAlgorithm):
        raise InputError("this is no public key; give its 32 bytes, its DER or its PEM") from None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError("this public key is not Ed25519; make a key of that type")
    return _public(name, key.public_bytes_raw()).written


class Verifier:
    """A public key, read from its text, that checks signed notes."""

    def __init__(self, text: object) -> None:
        key = _ed25519(check_text(text, "the public key").removeprefix("\ufeff").strip(), "public")
        if key_id(key.name, key.kind, key.material) != key.id:
            raise InputError("the public key does not match its own id; copy it again")
        self.name, self.id, self.public = key.name, key.id, key.written
        self._key = Ed25519PublicKey.from_public_bytes(key.material)

    def has_signed(self, message: bytes, signature: bytes) -> bool:
        try:
            self._key.verify(signature, message)
        except InvalidSignature:
            return False
        return True

    def text_of(self, note: object) -> str:
        """The text of a signed note. Raises unless this key signed it; other keys are ignored."""
        read = Note.read(note)
        ours = read.signed_as(self.name, self.id)
        if not ours:
            raise VerificationError(f"the checkpoint is not signed by this key of {self.name}")
        if not all(self.has_signed(read.text.encode(), each.data) for each in ours):
            raise VerificationError("the checkpoint's signature is wrong")
        return read.text

    def open(self, note: object) -> Checkpoint:
        """The checkpoint in a note, once its signature has been checked."""
        return Checkpoint.read(self.text_of(note))


class Signer:
    """Signs with a private key, or with a `function` of the bytes to sign.

    `text` is the private key, or with a function the public one.
    """

    def __init__(self, text: str, function: Callable[[bytes], object] | None = None) -> None:
        if function is None:
            body = text.strip().removeprefix(_PRIVATE) if text.strip().startswith(_PRIVATE) else ""
            private = _ed25519(body, "private")
            key = Ed25519PrivateKey.from_private_bytes(private.material)
            public = _public(private.name, key.public_key().public_bytes_raw())
            if public.id != private.id:
                raise InputError(
                    "the private key does not match its own id; restore it from a copy"
                )
            text, function = public.written, key.sign
        self._verifier, self._function = Verifier(text), function
        self.name, self.public = self._verifier.name, self._verifier.public

    def signature(self, message: bytes) -> bytes:
        """The signature of a message, once it has been checked against the public key."""
        try:
            made = self._function(message)
        except ThirdPartyError:
            raise
        except Exception as error:  # each KMS's client has errors of its own
            cause = f"{type(error).__name__}: {error}"
            raise ThirdPartyError(f"the signing function failed ({cause}); try again") from error
        signature = bytes(made) if isinstance(made, bytes | bytearray | memoryview) else b""
        if self._verifier.has_signed(message, signature):
            return signature
        raise ThirdPartyError(
            f"the signer gave {shown(made)}, which is no signature by this key of {self.name}; "
            "it must give the 64 bytes of Ed25519 over the message itself, not over a hash of it"
        )

    def sign(self, checkpoint: Checkpoint) -> str:
        text = checkpoint.text
        signature = Signature(self.name, self._verifier.id, self.signature(text.encode()))
        return Note(text, (signature,)).written

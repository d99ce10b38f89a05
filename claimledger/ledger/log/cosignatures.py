"""Witnesses' keys, and their cosignatures of a checkpoint, as C2SP tlog-cosignature has them."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PublicKey

from claimledger.errors import InputError
from claimledger.ledger.log.checkpoints import ED25519, Checkpoint, KeyText, Note, Signature, key_id
from claimledger.model.checks import check_text, shown
from claimledger.model.time import SECOND

_TIMED_ED25519, _ML_DSA_44 = b"\x04", b"\x06"
_KEY_BYTES = {ED25519: 32, _TIMED_ED25519: 32, _ML_DSA_44: 1312}
_TIME_BYTES = 8
_COSIGNATURE_BYTES = (_TIME_BYTES + 64, _TIME_BYTES + 2420)
_LONGEST_NAME = 255
# The end of the year 9999, after which a time cannot be written.
_LAST_SECOND = 253_402_300_799


def stated_time(signature: Signature) -> int | None:
    """The instant in a cosignature, unchecked, or None if the line is not in the form of one.

    It is 0 if the witness says nothing of the time.
    """
    seconds = int.from_bytes(signature.data[:_TIME_BYTES])
    is_one = len(signature.data) in _COSIGNATURE_BYTES and seconds <= _LAST_SECOND
    return seconds * SECOND if is_one else None


class WitnessKey:
    """A witness's public key, read from its text."""

    def __init__(self, text: object) -> None:
        key = KeyText.read(check_text(text, "a witness's key").removeprefix("\ufeff").strip())
        if key is None or _KEY_BYTES.get(key.kind) != len(key.material):
            raise InputError(
                f"{shown(text)} is not a witness's Ed25519 or ML-DSA-44 key; "
                "give the verifier key that the witness publishes, as NAME+ID+KEY"
            )
        if key_id(key.name, key.kind, key.material) != key.id:
            raise InputError(f"the key of {key.name} does not match its own id; copy it again")
        # Some witnesses publish their key as a plain Ed25519 one, and cosign with it all the same.
        self._kind = _TIMED_ED25519 if key.kind == ED25519 else key.kind
        self.name, self.material, self.text = key.name, key.material, key.written
        self.id = key_id(key.name, self._kind, key.material)

    def cosigned_at(self, note: Note) -> int | None:
        """When it first cosigned the note, or None if it has not. It is 0 if it gave no time.

        A line in its name that it did not sign is passed over: anyone can add one.
        """
        times = [stated_time(each) for each in note.signatures if self.has_signed(note.text, each)]
        return min(filter(None, times), default=0) if times else None

    def has_signed(self, text: str, signature: Signature) -> bool:
        time = stated_time(signature)
        if time is None or (signature.name, signature.id) != (self.name, self.id):
            return False
        seconds, data = time // SECOND, signature.data[_TIME_BYTES:]
        try:
            if self._kind == _TIMED_ED25519:
                message = f"cosignature/v1\ntime {seconds}\n{text}".encode()
                Ed25519PublicKey.from_public_bytes(self.material).verify(data, message)
                return True
            origin, size, root = Checkpoint.read(text)
            if max(len(self.name.encode()), len(origin.encode())) > _LONGEST_NAME:
                return False
            named = _sized(self.name) + seconds.to_bytes(8) + _sized(origin)
            message = b"subtree/v1\n\0" + named + bytes(8) + size.to_bytes(8) + root
            MLDSA44PublicKey.from_public_bytes(self.material).verify(data, message)
        except InvalidSignature:
            return False
        return True


def _sized(text: str) -> bytes:
    return bytes([len(text.encode())]) + text.encode()

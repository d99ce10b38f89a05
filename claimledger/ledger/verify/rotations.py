"""A ledger's keys and its origin: which key may sign at which position, and under what name."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from hashlib import sha256
from urllib.parse import quote

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.log.bodies.keys import KeyBody, rotation_statement
from claimledger.ledger.log.checkpoints import Note, Signer, Verifier
from claimledger.ledger.tables.definitions import ever_logged
from claimledger.model.formats import FIRST


class Keys:
    """The rotations in a log. Making it checks each, and raises `VerificationError` at a fault.

    `also` has rotations by their numbers, for a caller that does not trust the index to have all.
    """

    def __init__(self, prefix: Prefix, also: Iterable[tuple[int, KeyBody]] = ()) -> None:
        self._prefix = prefix
        self._rotations: list[KeyBody] = []
        # The last position that each retired key may sign.
        self._retired: dict[str, int] = {}
        logged = {each.number: each.body for each in ever_logged(prefix, KeyBody, "")}
        after = 0
        for number, body in sorted((logged | dict(also)).items()):
            if not (after <= body.position < number and self._follows(body)):
                message = f"entry {number} is a rotation that the ledger's keys did not sign"
                raise VerificationError(message, entry=number)
            self._rotations.append(body)
            self._retired[body.previous], after = body.position, number

    @property
    def is_rotated(self) -> bool:
        """Whether the log names its keys. Until a first rotation, it cannot know them."""
        return bool(self._rotations)

    def origin(self, key_name: str, ledger_name: str) -> str:
        """The first line of a checkpoint. It keeps the first key's name through any rotation."""
        name = Verifier(self._rotations[0].previous).name if self._rotations else key_name
        return origin_of(self._prefix, name, ledger_name)

    def check_signer(self, public: str) -> None:
        """Raise `InputError` unless this key may sign now. Before any rotation, any key may."""
        if self._rotations and public != (current := self._rotations[-1].public):
            until = self._retired.get(public)
            why = "is not the ledger's" if until is None else f"was retired at position {until}"
            raise InputError(f"this key {why}; sign with the key of {current}")

    def check_tenure(self, public: str, size: int) -> None:
        """Raise if a key had been retired before the log had this size."""
        if size > self._retired.get(public, size):
            raise VerificationError(
                f"the checkpoint is of position {size}, but its key was retired at "
                f"{self._retired[public]}; someone is still signing with that key"
            )

    def signer_of(self, note: Note, trusted: Verifier) -> Verifier:
        """The key to check a note with: the trusted one, or one that rotations tie to it.

        A key vouches for all before it, and for the next only if it signed that rotation.
        """
        keys = [each.previous for each in self._rotations] + [
            it.public for it in self._rotations[-1:]
        ]
        if trusted.public not in keys or _has_signed(trusted, note):
            return trusted
        for place, key in enumerate(map(Verifier, keys)):
            if _has_signed(key, note):
                between = self._rotations[keys.index(trusted.public) : place]
                if not all(each.previous_signature for each in between):
                    raise VerificationError(
                        f"the checkpoint is signed by {key.public}, which followed a lost key, so "
                        "this key does not vouch for it; confirm the new one with its owner"
                    )
                return key
        return trusted

    def rotation(self, new: Signer, old: Signer | Verifier) -> KeyBody:
        """The signed body of a rotation at this position. `old` is a `Verifier` if it is lost."""
        self.check_signer(old.public)
        if new.public == old.public or new.public in self._retired:
            raise InputError("the new key has been this ledger's already; make one with `keygen`")
        position = self._prefix.position
        statement = self._statement(old.public, new.public, position)
        signers = [each for each in (new, old) if isinstance(each, Signer)]
        signatures = [b64encode(each.signature(statement)).decode() for each in signers]
        return KeyBody(new.public, old.public, position, *signatures)

    def _follows(self, body: KeyBody) -> bool:
        current = self._rotations[-1].public if self._rotations else body.previous
        if body.previous != current or body.public in (current, *self._retired):
            return False
        statement = self._statement(body.previous, body.public, body.position)
        pairs = (body.public, body.signature), (body.previous, body.previous_signature)
        try:
            return all(
                (key := Verifier(text)).public == text
                and (signature is None or key.has_signed(statement, b64decode(signature)))
                for text, signature in pairs
            )
        except ValueError:
            return False

    def _statement(self, previous: str, public: str, position: int) -> bytes:
        return rotation_statement(previous, public, position, tree.root(self._prefix.at(position)))


def _has_signed(key: Verifier, note: Note) -> bool:
    # Its name on a line is not enough: whoever answered as a witness could have put that there.
    lines = note.signed_as(key.name, key.id)
    return any(key.has_signed(note.text.encode(), each.data) for each in lines)


def origin_of(prefix: Prefix, key_name: str, ledger_name: str) -> str:
    """The origin of a log under a key's name.

    A log begun in format 1, or empty, goes by its ledger's name. Any other goes by its first leaf,
    which is salted, and so is like no other log's.
    """
    first = prefix.at(min(1, prefix.position))
    if first.version > FIRST:
        mark = sha256(b"claimledger-origin-1\n" + tree.root(first)).hexdigest()[:32]
        return f"{key_name}/{mark}"
    return key_name if ledger_name == "default" else f"{key_name}/{quote(ledger_name, safe='')}"

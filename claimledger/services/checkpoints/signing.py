"""Signs a checkpoint, and adds what third parties say of it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from claimledger.errors import InputError
from claimledger.ledger.log import tree
from claimledger.ledger.log.positions import head_of, now
from claimledger.ledger.store import Store
from claimledger.ledger.verify.attestations import CheckingOptions, written_at
from claimledger.services.keys import signer_of


class SigningOptions(TypedDict, total=False):
    """Who is to vouch for a checkpoint, and how to check what they say."""

    public_key: str | None
    timestamp: str | None
    witnesses: Sequence[str]
    authority: str | bytes | None
    witness_keys: Sequence[str]
    quorum: int | None
    timeout: float | None


class Signed(NamedTuple):
    """A checkpoint's whole text, its position, and the public key that signed it.

    `checking` has the options under which it is known to pass.
    """

    note: str
    position: int
    public: str
    checking: CheckingOptions


def make_checkpoint(store: Store, key: object, options: Mapping[str, Any]) -> Signed:
    """Sign the log as it is now. This may wait on the network, so hold no transaction."""
    # cryptography is slow to load
    from claimledger.ledger.log.checkpoints import Checkpoint, Note
    from claimledger.ledger.verify.rotations import Keys
    from claimledger.services.checkpoints.parties import Parties
    from claimledger.services.checkpoints.subject import Subject

    parties, signer = Parties.of(options), signer_of(key, options.get("public_key"))
    with store.reading() as prefix:
        keys, head = Keys(prefix), head_of(prefix)
        keys.check_signer(signer.public)
        origin = keys.origin(signer.name, store.ledger.name)
        checkpoint, clock = Checkpoint(origin, prefix.position, tree.root(prefix)), now(prefix).time
    if parties.witnesses and not checkpoint.size:
        raise InputError("an empty ledger has no origin of its own yet; write to it first")
    note = Note.read(signer.sign(checkpoint))
    words = parties.ask(Subject(store, note, signer.public, written_at(head), clock))
    checking = CheckingOptions(authority=options.get("authority"))
    if parties.keys:
        checking |= {"witness_keys": [key.text for key in parties.keys], "quorum": parties.quorum}
    written = Note(note.text, (*note.signatures, *words)).written
    return Signed(written, checkpoint.size, signer.public, checking)

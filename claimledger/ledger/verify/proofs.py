"""Proofs as they travel, in JSON or as a C2SP tlog-proof, and checking them with no ledger."""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.log.checkpoints import Note, Verifier
from claimledger.ledger.log.entries import StoredEntry, leaf_data
from claimledger.ledger.log.merkle import is_consistent, is_included, leaf_hash
from claimledger.ledger.log.validation import check_form
from claimledger.ledger.verify.attestations import Opened, listed, open_checkpoint
from claimledger.ledger.verify.export import Hash, Line, Strict, read_json
from claimledger.model.checks import check_text, shown
from claimledger.results.proofs import Proof, VerifiedProof

_HEADING = "c2sp.org/tlog-proof@v1"
_TLOG_PROOF = re.compile(
    re.escape(_HEADING) + r"\n(?:extra ([A-Za-z0-9+/=]*)\n)?index (0|[1-9][0-9]{0,17})\n"
    r"((?:[A-Za-z0-9+/]{43}=\n){0,63})\n(.+)",
    re.DOTALL,
)
_LEAF = re.compile("[0-9a-f]{64}")
_Position = Annotated[int, msgspec.Meta(ge=1, le=2**62)]


class _Written(Strict):
    kind: Literal["inclusion", "consistency"]
    number: _Position
    start: Hash
    position: _Position
    root: Hash
    hashes: list[Hash]
    tlog_proof: str | None = None


class _Read(NamedTuple):
    """A proof in either form. A tlog-proof brings its `note`, and may lack its `start`."""

    kind: str
    number: int
    start: bytes | None
    hashes: list[bytes]
    note: str | None
    stated: tuple[int, bytes] | None


def tlog_proof(entry: StoredEntry, hashes: Sequence[bytes], note: object) -> str:
    """The proof of an entry. Its extra data is what the leaf is the hash of, and has no content."""
    extra = leaf_data(entry.header, [entry.body, *entry.parts])
    head = [_HEADING, f"extra {b64encode(extra).decode()}", f"index {entry.header.number - 1}"]
    return "\n".join(
        [*head, *(b64encode(each).decode() for each in hashes), "", Note.read(note).written]
    )


def verify_proof(given: object, key: object, options: Mapping[str, Any]) -> VerifiedProof:
    """Check a proof against signed checkpoints. Nothing that it says of itself is believed."""
    proof, keys = _read(given), list(map(Verifier, listed(key, "the public keys")))
    note = proof.note if options.get("checkpoint") is None else options["checkpoint"]
    if note is None or not keys:
        raise InputError("a proof is checked against a checkpoint and its public key; give both")
    opened = _open(note, keys, options)
    if proof.stated and proof.stated[0] != opened.size:
        raise VerificationError(
            f"the proof is for position {proof.stated[0]}, and the checkpoint of {opened.size}; "
            "ask for a proof against this checkpoint"
        )
    if proof.kind == "inclusion":
        start, holds = _included(proof, opened, options)
    else:
        start, holds = _consistent(proof, opened, keys, options)
    # A caller may go on to use what a proof in JSON states, so that must be true as well.
    if (
        not holds
        or proof.stated not in (None, (opened.size, opened.root))
        or (proof.stated and proof.start != start)
    ):
        raise VerificationError(
            f"entry {proof.number} is not shown to be in the signed log"
            if proof.kind == "inclusion"
            else f"the log at {opened.size} is not shown to extend the log at {proof.number}"
        )
    found = proof.kind, proof.number, start.hex(), opened.size, opened.root.hex(), opened.origin
    reported = opened.reported
    if proof.kind == "inclusion" and options.get("entry") is None:
        reported["unchecked"] += ("what the entry says, of which a proof has only hashes",)
    return VerifiedProof(*found, **reported)


def _included(proof: _Read, opened: Opened, options: Mapping[str, Any]) -> tuple[bytes, bool]:
    if options.get("since") is not None:
        raise InputError("this is a proof that an entry is included; leave out since")
    leaf = proof.start
    if (given := options.get("entry")) is not None:
        if isinstance(given, str) and _LEAF.fullmatch(given.strip()):
            leaf = bytes.fromhex(given.strip())
        else:
            entry = _entry(given)
            opened.check_time(entry.header)
            leaf = entry.leaf
    if leaf is None:
        raise InputError("this proof does not say what it is of; give the entry, or its leaf")
    return leaf, is_included(leaf, proof.number - 1, opened.size, proof.hashes, opened.root)


def _consistent(
    proof: _Read, opened: Opened, keys: Sequence[Verifier], options: Mapping[str, Any]
) -> tuple[bytes, bool]:
    if options.get("since") is None or options.get("entry") is not None:
        raise InputError(
            "this is a proof of growth; give the earlier checkpoint as since, and no entry"
        )
    old = _open(options["since"], keys, {"origin": opened.origin})
    holds = is_consistent(old.size, old.root, opened.size, opened.root, proof.hashes)
    return old.root, holds and old.size == proof.number


def _open(note: object, keys: Sequence[Verifier], options: Mapping[str, Any]) -> Opened:
    read = Note.read(note)
    key = next((each for each in keys if read.signed_as(each.name, each.id)), keys[0])
    return open_checkpoint(note, key.public, options)


def _entry(given: object) -> StoredEntry:
    entry = read_json(_json(given, "the entry"), Line, "an entry, as an export has it").entry()
    if not all(each.is_intact() or each.is_erased() for each in (entry.body, *entry.parts)):
        number = entry.header.number
        raise VerificationError(f"entry {number} does not match its commitments", entry=number)
    check_form(entry)
    return entry


def _read(given: object) -> _Read:
    if isinstance(given, str) and given.removeprefix("\ufeff").startswith("c2sp.org/"):
        return _read_tlog_proof(given)
    data = _json(given.to_dict() if isinstance(given, Proof) else given, "the proof")
    it = read_json(data, _Written, "a proof")
    note = it.tlog_proof and _read_tlog_proof(it.tlog_proof).note
    hashes, stated = list(map(bytes.fromhex, it.hashes)), (it.position, bytes.fromhex(it.root))
    return _Read(it.kind, it.number, bytes.fromhex(it.start), hashes, note, stated)


def _read_tlog_proof(given: str) -> _Read:
    text = check_text(given, "the proof").removeprefix("\ufeff")
    found = _TLOG_PROOF.fullmatch(text.replace("\r\n", "\n"))
    try:
        extra = b64decode(found[1] or "", validate=True) if found else b""
    except ValueError:
        found = None
    if found is None:
        raise InputError("this is not a tlog-proof of version 1; use the file as it was written")
    hashes = [b64decode(line) for line in found[3].split()]
    return _Read(
        "inclusion", int(found[2]) + 1, leaf_hash(extra) if extra else None, hashes, found[4], None
    )


def _json(given: object, what: str) -> bytes:
    if not isinstance(given, Mapping):
        return check_text(given, what).removeprefix("\ufeff").encode()
    try:
        return msgspec.json.encode(dict(given))
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"{what} is {shown(given)}; give JSON data") from None

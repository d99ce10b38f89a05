"""Verifying a ledger, proving things of it, and exporting it."""

import json
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from claimledger.errors import InputError, VerificationError, VersionError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.log.entries import read_entry
from claimledger.ledger.read.prov import provenance
from claimledger.ledger.store import Store
from claimledger.ledger.verify import tables
from claimledger.ledger.verify.attestations import CheckingOptions, ProofOptions
from claimledger.ledger.verify.export import export_lines
from claimledger.model.checks import check_choice, check_fields, check_whole
from claimledger.results import FrozenMap, Proof, Verification
from claimledger.results.proofs import VerifiedProof
from claimledger.services.checkpoints import SigningOptions, make_checkpoint
from claimledger.services.files import check_path
from claimledger.services.whole_files import create


def checkpoint(store: Store, key: object, options: Mapping[str, Any]) -> str:
    check_fields(options, SigningOptions.__annotations__)
    return make_checkpoint(store, key, options).note


def verify(
    store: Store,
    note: object,
    key: object,
    since: object = None,
    options: Mapping[str, Any] = FrozenMap(),
) -> Verification:
    """Check the whole ledger, or else what follows the checkpoint `since`; and then any `note`."""
    # cryptography is slow to load
    from claimledger.ledger.verify import recent, vouching
    from claimledger.ledger.verify.rotations import Keys

    check_fields(options, CheckingOptions.__annotations__)
    if (note is None and since is None) != (key is None):
        raise InputError("a checkpoint is checked with a public key; give both")
    if key is None and (
        asked := [name for name, it in options.items() if it not in (None, (), [])]
    ):
        raise InputError(f"{asked[0]} is for checking a checkpoint; give one, and its public key")
    opened, is_outgrown = None, False
    with store.verifying() as prefix:
        if since is None:
            store.database.check_pages(prefix.connection)
            result, is_outgrown = tables.verify(prefix, store.ledger)
            keys = Keys(prefix)
        else:
            demands = options if note is None else {}
            result, opened, keys = recent.verify(prefix, store.ledger, since, key, demands)
        if note is not None:
            opened = vouching.open_against(prefix, store.ledger, keys, note, key, options)
            if result.since is not None and opened.size < result.since:
                raise InputError(
                    "the checkpoint is earlier than since; give them the other way round"
                )
    # Last, so that it never stands in for a real fault.
    if is_outgrown:
        raise VersionError(
            "this ledger needs re-indexing: a version that knew other words built its search "
            "index, so that cannot be checked, though the log and all else are sound; "
            "run `upgrade` or `rebuild`, and verify again"
        )
    if opened is None:
        return result
    reported = opened.reported | {"unchecked": result.unchecked + opened.unchecked}
    return replace(result, checkpoint=opened.size, **reported)


def prove(store: Store, entry: object, since: object, position: object, note: object) -> Proof:
    if (entry is None) == (since is None):
        raise InputError(
            "give an entry to prove included, or a position since which to prove growth"
        )
    if note is not None and position is not None:
        raise InputError("a checkpoint has its own position; give one or the other")
    with store.reading() as whole:
        size = whole.position if position is None else position
        size = size if note is None else _position_of(whole, note)
        prefix = whole.at(check_whole(size, "position", 1, whole.position))
        asked = _position_of(whole, since) if isinstance(since, str) else entry or since
        number, text = check_whole(asked, "the entry or position", 1, prefix.position), None
        if entry and (found := read_entry(prefix, number)):
            start, hashes = found.leaf, tree.prove_inclusion(prefix, number)
            if note is not None:
                from claimledger.ledger.verify.proofs import tlog_proof

                text = tlog_proof(found, hashes, note)
        else:
            start, hashes = tree.root(prefix.at(number)), tree.prove_consistency(prefix, number)
        kind, root = "inclusion" if entry else "consistency", tree.root(prefix).hex()
        path = tuple(each.hex() for each in hashes)
        return Proof(kind, number, start.hex(), prefix.position, root, path, text)


def _position_of(prefix: Prefix, note: object) -> int:
    """The position of a checkpoint of this log. Its signatures are not checked."""
    from claimledger.ledger.log.checkpoints import Checkpoint, Note

    _, size, root = Checkpoint.read(Note.read(note).text)
    if size > prefix.position or tree.root(prefix.at(size)) != root:
        raise VerificationError(
            "the checkpoint is not of this log as it now is; run `verify` with it"
        )
    return size


def verify_proof(proof: object, key: object, options: Mapping[str, Any]) -> VerifiedProof:
    from claimledger.ledger.verify import proofs

    check_fields(options, ProofOptions.__annotations__)
    return proofs.verify_proof(proof, key, options)


def export(store: Store, path: object, form: object) -> Verification:
    is_prov = check_choice(form, "format", ("jsonl", "prov")) == "prov"
    with store.reading() as prefix:
        if is_prov:
            document = provenance(prefix, store.ledger.name)
            create(check_path(path), [json.dumps(document, indent=1).encode()])
        else:
            create(check_path(path), export_lines(prefix, store.ledger))
        return Verification(prefix.position, tree.root(prefix).hex())

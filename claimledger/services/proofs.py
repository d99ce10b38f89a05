"""Keys, checkpoints, proofs and exports."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from claimledger.errors import InputError, VerificationError, VersionError, located
from claimledger.extract.readers.limits import MEGABYTE
from claimledger.ledger.db.new_files import check_free, new_file
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.log.entries import read_entry
from claimledger.ledger.read.prov import provenance
from claimledger.ledger.store import Store
from claimledger.ledger.verify import tables
from claimledger.ledger.verify.export import export_lines
from claimledger.model.checks import check_choice, check_whole
from claimledger.results import Proof, Verification
from claimledger.services.files import check_path, open_file

if TYPE_CHECKING:
    from claimledger.ledger.log.checkpoints import Signer


def keygen(path: object, name: str) -> str:
    from claimledger.ledger.log.checkpoints import generate_key  # cryptography is slow to load

    private, public = generate_key(name)
    check_free(Path(f"{check_path(path)}.pub"))
    create(check_path(path), [f"{private}\n".encode()], 0o600)
    create(Path(f"{check_path(path)}.pub"), [f"{public}\n".encode()], 0o644)
    return public


def read_whole(path: Path, most_bytes: int) -> bytes:
    with open_file(path) as file:
        if os.fstat(file.fileno()).st_size > most_bytes:
            raise InputError(f"it is over {most_bytes // MEGABYTE:,} MB; check that it is the one")
        return file.read()


def create(path: Path, chunks: Iterable[bytes], mode: int = 0o600) -> None:
    with new_file(path, mode) as partial, partial.open("wb") as file:
        file.writelines(chunks)


def signer_of(given: object) -> "Signer":
    from claimledger.ledger.log.checkpoints import Signer

    path = check_path(given)
    with located(str(path)):
        signer = Signer(read_whole(path, MEGABYTE).decode(errors="replace"))
        if os.name == "posix" and path.stat().st_mode & 0o077:
            raise InputError("others can read this private key; run chmod 600 on it")
    return signer


def _origin(key_name: str, store: Store) -> str:
    name = store.ledger.name
    return key_name if name == "default" else f"{key_name}/{quote(name, safe='')}"


def sign(store: Store, prefix: Prefix, key: object) -> str:
    from claimledger.ledger.log.checkpoints import Checkpoint

    signer = signer_of(key)
    return signer.sign(Checkpoint(_origin(signer.name, store), prefix.position, tree.root(prefix)))


def checkpoint(store: Store, key: object) -> str:
    with store.reading() as prefix:
        return sign(store, prefix, key)


def verify(store: Store, note: object, key: object) -> Verification:
    """Check the database's pages, then the log and its tables, and then any checkpoint."""
    if (note is None) != (key is None):
        raise InputError("a checkpoint is checked with a public key; give both")
    with store.verifying() as prefix:
        store.database.check_pages(prefix.connection)
        result, is_outgrown = tables.verify(prefix, store.ledger)
        vouched = None if note is None else _check_checkpoint(store, prefix, note, key)
    # Last, so that it never stands in for a real fault.
    if is_outgrown:
        raise VersionError(
            "this ledger needs re-indexing: a version that knew other words built its search "
            "index, so that cannot be checked, though the log and all else are sound; "
            "run `upgrade` or `rebuild`, and verify again"
        )
    return Verification(result.position, result.root, vouched)


def _check_checkpoint(store: Store, prefix: Prefix, note: object, key: object) -> int:
    """Check a signed checkpoint against the log. Returns the position that it vouches for."""
    from claimledger.ledger.log.checkpoints import Verifier

    verifier = Verifier(key)
    origin, size, root = verifier.open(note)
    if origin != _origin(verifier.name, store):
        raise VerificationError(f"the checkpoint is of {origin}, which is not this ledger")
    if size > prefix.position:
        cut = f"the log has been cut short: it had {size} entries and has {prefix.position}"
        raise VerificationError(cut, entry=prefix.position + 1)
    if tree.root(prefix.at(size)) != root:
        raise VerificationError(f"the log has been rewritten within its first {size} entries")
    return size


def prove(store: Store, entry: object, since: object, position: object) -> Proof:
    if (entry is None) == (since is None):
        raise InputError(
            "give an entry to prove included, or a position since which to prove growth"
        )
    with store.reading() as whole:
        size = whole.position if position is None else position
        prefix = whole.at(check_whole(size, "position", 1, whole.position))
        number = check_whole(entry or since, "the entry or position", 1, prefix.position)
        if entry and (found := read_entry(prefix, number)):
            start, hashes = found.leaf, tree.prove_inclusion(prefix, number)
        else:
            start, hashes = tree.root(prefix.at(number)), tree.prove_consistency(prefix, number)
        kind = "inclusion" if entry else "consistency"
        path = tuple(each.hex() for each in hashes)
        return Proof(kind, number, start.hex(), prefix.position, tree.root(prefix).hex(), path)


def export(store: Store, path: object, form: object) -> Verification:
    is_prov = check_choice(form, "format", ("jsonl", "prov")) == "prov"
    with store.reading() as prefix:
        if is_prov:
            document = provenance(prefix, store.ledger.name)
            create(check_path(path), [json.dumps(document, indent=1).encode()])
        else:
            create(check_path(path), export_lines(prefix, store.ledger))
        return Verification(prefix.position, tree.root(prefix).hex())

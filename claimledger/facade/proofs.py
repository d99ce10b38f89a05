"""The public functions that make a key and check a proof. They need no ledger."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from claimledger.results.proofs import Proof, VerifiedProof
from claimledger.services import keys, proofs
from claimledger.services.arguments import FilePath
from claimledger.services.checkpoints import ProofOptions


def keygen(path: FilePath, name: str) -> str:
    """Write a private key to `path`, and its public key, which is returned, to `path`.pub."""
    return keys.keygen(path, name)


def import_key(public: bytes | str, name: str) -> str:
    """The text of an Ed25519 public key that a KMS or HSM gives as 32 bytes, DER or PEM."""
    return keys.import_key(public, name)


def verify_proof(
    proof: Proof | Mapping[str, Any] | str,
    key: str | Sequence[str],
    **options: Unpack[ProofOptions],
) -> VerifiedProof:
    """Check a `Proof`, its JSON or a tlog-proof, with no database. Raises `VerificationError`.

    It needs the `checkpoint` that it leads to, unless it carries that, and a proof of growth also
    the one that it starts from, as `since`. `key` is their public key, or a list of keys. `entry`
    is what must be included: a line of an export, or a leaf in hex. The rest are as for `verify`.
    """
    return proofs.verify_proof(proof, key, options)

"""The public functions that make a key and check a proof. They need no ledger."""

from __future__ import annotations

from claimledger.services import proofs
from claimledger.services.arguments import FilePath


def keygen(path: FilePath, name: str) -> str:
    """Write a private key to `path`, and its public key, which is returned, to `path`.pub."""
    return proofs.keygen(path, name)

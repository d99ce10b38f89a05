"""The public function that checks a bundle. It needs no ledger."""

from __future__ import annotations

from claimledger.results import Bundle
from claimledger.services import bundles
from claimledger.services.arguments import FilePath


def verify_bundle(path: FilePath, key: str) -> Bundle:
    """Check a bundle against a public key, with no database. Raises `VerificationError`."""
    return bundles.verify_bundle(path, key)

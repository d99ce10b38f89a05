"""The public function that checks a bundle. It needs no ledger."""

from __future__ import annotations

from typing import Unpack

from claimledger.results import Bundle
from claimledger.services import bundles
from claimledger.services.arguments import FilePath


def verify_bundle(
    path: FilePath | bytes, key: str, **options: Unpack[bundles.ReadingOptions]
) -> Bundle:
    """Check a bundle or a case's page against a public key, with no database.

    Raises `VerificationError`. `path` may be the file's bytes. If it passes, its kept files are
    written to the folder `extract`, and a new `page` that carries it with this version's checker.
    Without `page`, a page whose checker is not this version's fails.
    The other options are those of `Ledger.verify`. See docs/bundles.md.
    """
    return bundles.verify_bundle(path, key, options)

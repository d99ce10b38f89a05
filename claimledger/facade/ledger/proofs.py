"""The calls that verify, sign, prove and export."""

from __future__ import annotations

from claimledger.facade.ledger.base import Base
from claimledger.results import Proof, Verification
from claimledger.services import proofs
from claimledger.services.arguments import FilePath


class Proofs(Base):
    def verify(self, *, checkpoint: str | None = None, key: str | None = None) -> Verification:
        """Check the log, what is derived from it, and the guards. Raises `VerificationError`.

        Given the text of a `checkpoint` and of its public `key`, it also catches a log that was
        cut short or rewritten whole. It raises `VersionError` if all that is wrong is that another
        version built the search index.
        """
        return proofs.verify(self._committed("verify"), checkpoint, key)

    def checkpoint(self, key: FilePath) -> str:
        """The log's size and root, signed with the private key in that file."""
        return proofs.checkpoint(self._committed("checkpoint"), key)

    def prove(
        self, *, entry: int | None = None, since: int | None = None, position: int | None = None
    ) -> Proof:
        """That the log at `position` includes an `entry`, or has only grown `since` a position."""
        return proofs.prove(self._committed("prove"), entry, since, position)

    def export(self, path: FilePath, *, format: str = "jsonl") -> Verification:
        """Write the log to a new file, for `restore`; or with "prov", as PROV-JSON."""
        return proofs.export(self._committed("export"), path, format)

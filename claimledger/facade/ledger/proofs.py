"""The calls that verify, sign, prove and export."""

from __future__ import annotations

from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.results import Proof, Verification
from claimledger.results.proofs import Rotation
from claimledger.services import keys, proofs
from claimledger.services.arguments import FilePath
from claimledger.services.checkpoints import CheckingOptions, Key, SigningOptions


class Proofs(Base):
    def verify(
        self,
        *,
        checkpoint: str | None = None,
        key: str | None = None,
        since: str | None = None,
        **options: Unpack[CheckingOptions],
    ) -> Verification:
        """Check the log, what is derived from it, and the guards. Raises `VerificationError`.

        Given the text of a `checkpoint` and of its public `key`, it also catches a log that was
        cut short or rewritten whole. Given one as `since`, it reads only the entries after that.

        The checkpoint must have a timestamp from the `authority` (its certificate), cosignatures
        from a `quorum` of the `witness_keys` (by default all), their word that it `existed_by` a
        time, and this `origin`, if those are given. It raises `VersionError` if all that is wrong
        is that another version built the search index.
        """
        return proofs.verify(self._committed("verify"), checkpoint, key, since, options)

    def checkpoint(self, key: Key, **options: Unpack[SigningOptions]) -> str:
        """The log's size and root, signed with a private key's file or by a function.

        A function takes bytes and gives their Ed25519 signature, and needs its `public_key`.
        `timestamp` is the address of an RFC 3161 authority, and `witnesses` those of witnesses. Who
        answered is checked only against an `authority` (its certificate) and `witness_keys`, with
        which a `quorum` may stand for all the witnesses. They have `timeout` seconds, or else 10.

        Raises `ThirdPartyError` if one fails, and `VerificationError` if a witness has seen another
        history. It writes nothing.
        """
        return proofs.checkpoint(self._committed("checkpoint"), key, options)

    def rotate_key(
        self,
        key: Key,
        *,
        old_key: Key | None = None,
        public_key: str | None = None,
        old_public_key: str | None = None,
        checkpoint: str | None = None,
    ) -> Rotation:
        """Log that `key` signs from here on, and that `old_key` no longer does. Both sign that.

        Either may be a function, with its public key. If the old key is lost, give only its public
        key: those who hold that must then be told of the new one in some other way.

        A first rotation fixes the old key's name in the origin. Give an earlier `checkpoint`, which
        the old key must verify. With none it warns, and refuses keys whose names differ.
        """
        store = self._committed("rotate_key")
        return keys.rotate_key(store, key, public_key, old_key, old_public_key, checkpoint)

    def prove(
        self,
        *,
        entry: int | None = None,
        since: int | str | None = None,
        position: int | None = None,
        checkpoint: str | None = None,
    ) -> Proof:
        """That the log at `position` includes an `entry`, or has only grown `since` a position.

        The text of a checkpoint can stand for either position. An entry that is proved against a
        `checkpoint` gets a `tlog_proof`, which carries it.
        """
        return proofs.prove(self._committed("prove"), entry, since, position, checkpoint)

    def export(self, path: FilePath, *, format: str = "jsonl") -> Verification:
        """Write the log to a new file, for `restore`; or with "prov", as PROV-JSON."""
        return proofs.export(self._committed("export"), path, format)

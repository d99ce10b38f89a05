"""The calls that replay, report, prove, keep and erase."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.model.time import TimeLike
from claimledger.results import Bundle, Disclosure, Erasure, Proof, Replay, Verification, Write
from claimledger.results.report import Report
from claimledger.services import disclosure, erasure, proofs, report
from claimledger.services.arguments import FilePath, Name, ReportOptions
from claimledger.services.receipts import record, replay


class Compliance(Base):
    def record(
        self,
        action: str,
        *,
        receipts: Iterable[int | None] = (),
        reference: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Log what was done, with the receipts that it relied on."""
        return record(self._store, action, receipts, reference, recorded_at)

    def replay(self, receipt: int | None) -> Replay:
        """What a read returned, whether it recomputes alike, and what has changed since."""
        return replay(self._store, receipt)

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

    def bundle(self, receipt: int, path: FilePath, *, key: FilePath) -> Bundle:
        """Write a receipt, all that it cited, and their proofs to a file for `verify_bundle`."""
        return proofs.bundle(self._committed("bundle"), receipt, path, key)

    def export(self, path: FilePath, *, format: str = "jsonl") -> Verification:
        """Write the log to a new file, for `restore`; or with "prov", as PROV-JSON."""
        return proofs.export(self._committed("export"), path, format)

    def disclose(self, *, scope: str | None = None, entity: Name | None = None) -> Disclosure:
        """All that is held in a scope or on an entity, for a subject access request.

        Of a document that is about others too, it has only the passages that concern the entity.
        It leaves out other people's conversations, and logs nothing.
        """
        return disclosure.disclose(self._whole("disclose"), scope, entity)

    def preview_erasure(
        self,
        *,
        source: str | None = None,
        entity: Name | None = None,
        scope: str | None = None,
        redact: bool = False,
        only_free: bool = False,
    ) -> Erasure:
        """What `erase` would take, and what would block it."""
        store = self._whole("preview_erasure")
        return erasure.preview(store, erasure.Request.of(source, entity, scope, redact, only_free))

    def erase(
        self,
        *,
        source: str | None = None,
        entity: Name | None = None,
        scope: str | None = None,
        redact: bool = False,
        only_free: bool = False,
        reason: str,
        preview: Erasure | None = None,
        scrub: bool = True,
    ) -> Erasure:
        """Destroy a source, a scope, or an entity's conversations and all that names it.

        With a `source`, the `scope` is the one that has it. An `Entity` with an id spares its
        namesakes. With `redact`, a document loses only the passages that concern the entity, and
        their claims. `matched` is False in the result if there was no such thing.

        If a hold or a retention class protects any of it, this raises `ErasureBlockedError`. With
        `only_free` it erases the rest, and the result lists what was `kept`.

        Given a `preview`, it refuses if what it would take has changed since. For a batch, pass
        `scrub=False` and then call `scrub` once.
        """
        store = self._committed("erase")
        request = erasure.Request.of(source, entity, scope, redact, only_free)
        return erasure.erase(store, request, reason, preview, scrub)

    def expire(
        self,
        *,
        reason: str = "its retention period is over",
        dry_run: bool = False,
        scrub: bool = True,
    ) -> Erasure:
        """Erase the sources that have been kept as long as their class allows, and are not held."""
        return erasure.expire(self._committed("expire"), reason, dry_run, scrub)

    def scrub(self) -> bool:
        """Clear erased text from a SQLite file's free space. Returns whether any awaited that.

        It rewrites the whole file. `erase` and `expire` end with it, unless given `scrub=False`.
        """
        return erasure.scrub_file(self._committed("scrub"))

    def retain(
        self, name: str, *, at_least: int | None = None, at_most: int | None = None
    ) -> Write:
        """Say for how many days the sources of a retention class are kept."""
        return erasure.retain(self._whole("retain"), name, at_least, at_most)

    def hold(
        self,
        *,
        source: str | None = None,
        entity: str | None = None,
        scope: str | None = None,
        reason: str,
    ) -> Write:
        """Bar the erasure of a source, an entity, a scope, or else everything.

        With a `source`, the `scope` is the one that has it. The hold's number is `position`.
        """
        return erasure.hold(self._whole("hold"), erasure.Target.of(source, entity, scope), reason)

    def release(self, hold: int, *, reason: str) -> Write:
        """Lift a legal hold."""
        return erasure.release(self._whole("release"), hold, reason)

    def report(
        self,
        path: FilePath,
        entity: Name | None = None,
        **options: Unpack[ReportOptions],
    ) -> Report:
        """Write one self-contained HTML page on an entity, a `receipt`, or else the whole ledger.

        Its history ends at `known_at`. It shows the result of `verify`, which runs unless `verify`
        is False; a failure is on the page and in the result, and is not raised. It replaces an
        earlier report, but no other file. See docs/report.md.
        """
        return report.write_report(self._store, path, entity, options)

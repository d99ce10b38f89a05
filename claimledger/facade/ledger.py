"""The ledger as callers see it. Every method delegates."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Self, Unpack

from claimledger.algebra.checks import check_text
from claimledger.algebra.time import TimeLike
from claimledger.algebra.values import ValueLike
from claimledger.errors import InputError
from claimledger.facade import (
    auditing,
    claiming,
    forgetting,
    importing,
    ingesting,
    naming,
    proving,
    ruling,
)
from claimledger.facade.arguments import (
    ClaimDetails,
    Definition,
    Name,
    SourceDetails,
    TableLayout,
    Weighing,
)
from claimledger.facade.view import View
from claimledger.ledger import deciding, maintenance, writes
from claimledger.ledger.store import Store
from claimledger.results import (
    Answer,
    Bundle,
    Conflict,
    Erasure,
    Evidence,
    ImportReport,
    IngestReport,
    Proof,
    Receipted,
    Replay,
    Ruling,
    Side,
    Verification,
    Write,
)


class Ledger:
    """One named ledger. Threads may share it. Get one from `claimledger.open`.

    A write is durable when it returns, and writes nothing if it raises. While a ledger is
    importing, every write needs `recorded_at`; otherwise none may have it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def name(self) -> str:
        return self._store.ledger.name

    @property
    def position(self) -> int:
        """How many entries the log has now."""
        with self._store.reading() as prefix:
            return prefix.position

    def ingest(self, text: str, source: str, **details: Unpack[SourceDetails]) -> Write:
        """Log a text under the name `source`, with the claims that the rules find in it.

        New text under an old name stands beside the old. To make it a correction, pass `replaces`:
        the name or id of the source that it withdraws, or True for its own name.
        """
        return ingesting.ingest_text(self._store, text, source, details)

    def ingest_path(
        self,
        *paths: str | os.PathLike[str],
        progress: Callable[[int, int], object] | None = None,
        **details: Unpack[SourceDetails],
    ) -> IngestReport:
        """Ingest .txt, .md and .jsonl files, or folders of them. Each source is one write.

        A bad file or line is listed in the report's `refused` and stops nothing, but a lone path
        that cannot be read at all raises. `details` fill in what a file does not give. `progress`
        is called with the bytes done and the bytes in all.
        """
        return ingesting.ingest_paths(self._store, paths, details, progress)

    def import_table(
        self,
        path: str | os.PathLike[str],
        *,
        source: str | None = None,
        snapshot: TimeLike | None = None,
        trust: int | None = None,
        replace: bool = False,
        recorded_at: TimeLike | None = None,
        **layout: Unpack[TableLayout],
    ) -> ImportReport:
        """Log a CSV, TSV, JSON Lines or xlsx file: a claim a row or, with `key`, a claim a cell.

        With `snapshot`, it is the whole table of `source` on that day. A bad row is listed in the
        report's `refused`. See docs/tables.md.
        """
        giving = importing.Giving(source, snapshot, trust, replace, recorded_at)
        return importing.import_table(self._store, path, giving, layout)

    def claim(
        self,
        subject: Name,
        predicate: str,
        value: ValueLike,
        *,
        source: str,
        recorded_at: TimeLike | None = None,
        **details: Unpack[ClaimDetails],
    ) -> Write:
        """Log one claim on the word of `source`. A `quote` must be in that source's text."""
        row = {"subject": subject, "predicate": predicate, "value": value, "source": source}
        return claiming.claim(self._store, [(None, row | details)], recorded_at)

    def claim_many(
        self,
        rows: Iterable[Mapping[str, object]],
        *,
        source: str | None = None,
        recorded_at: TimeLike | None = None,
        **details: Unpack[ClaimDetails],
    ) -> Write:
        """Log rows of `claim`'s arguments as one write. The other arguments fill in their gaps."""
        placed = claiming.numbered(rows, {"source": source, **details})
        return claiming.claim(self._store, placed, recorded_at)

    def retract(
        self,
        claim_id: str | None = None,
        *,
        reason: str,
        source: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Withdraw a claim, or a `source` and all its claims. Earlier positions still show them."""
        return claiming.retract(self._store, claim_id, source, reason, recorded_at)

    def define(
        self, predicate: str, *, recorded_at: TimeLike | None = None, **changes: Unpack[Definition]
    ) -> Write:
        """Say, from this position on, how the claims under a predicate bear on each other.

        What is left out stays as it was. A predicate that is new has cardinality "one".
        """
        return claiming.define(self._store, predicate, changes, recorded_at)

    def decide(
        self,
        conflict: str | Conflict,
        winner: str | Side | None = None,
        *,
        reason: str | None = None,
        judge: ruling.Judge | None = None,
        judge_id: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Rule for the `winner`, for a `reason`; or ask a `judge`, known as `judge_id`, just once.

        No side is removed. Raises `ConflictChangedError` if the conflict is no longer as it was.
        """
        if judge is None and judge_id is None:
            return ruling.decide(self._store, conflict, winner, reason, recorded_at)
        if winner is not None or reason is not None:
            raise InputError("a judge gives its own winner and reason; leave those out")
        return ruling.ask(self._store, conflict, judge, judge_id, recorded_at)

    def revoke(
        self, ruling: int | Ruling, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Withdraw a ruling, given as itself or as its entry's number."""
        with self._store.write(recorded_at) as write:
            return deciding.revoke(write, ruling, check_text(reason, "the reason"))

    def link(
        self, one: Name, other: Name, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Judge that two names are one entity. No claim changes."""
        return naming.judge(self._store, "same", (one, other), reason, recorded_at)

    def distinguish(
        self, one: Name, other: Name, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Judge that two names differ, so that they are neither proposed nor linked."""
        return naming.judge(self._store, "different", (one, other), reason, recorded_at)

    def unlink(
        self, one: Name, other: Name, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Withdraw the judgement on two names, whichever it was."""
        return naming.judge(self._store, "unsure", (one, other), reason, recorded_at)

    def seal(self) -> Write:
        """End importing for good. From here on the ledger alone sets transaction time."""
        with self._store.writes() as start:
            return writes.seal(start(), self._store.ledger.settings).report()

    def as_of(
        self,
        known_at: TimeLike | int | None = None,
        valid_at: TimeLike | None = None,
        *,
        receipts: bool | None = None,
        reference: str | None = None,
    ) -> View:
        """What held at `valid_at`, as known at a time or position. `valid_at` defaults to that.

        With `receipts`, which a `reference` implies, each of its reads logs a receipt.
        """
        is_audited = reference is not None if receipts is None else receipts
        audit = auditing.Audit(auditing.check_reference(reference)) if is_audited else None
        return View(self._store, self._store.locate(known_at, valid_at), audit)

    def get(
        self,
        subject: Name,
        predicate: str,
        *,
        reference: str | None = None,
        **weighing: Unpack[Weighing],
    ) -> Answer:
        """`View.get`, now, with a receipt."""
        return self.as_of(receipts=True, reference=reference).get(subject, predicate, **weighing)

    def require(
        self,
        subject: Name,
        predicate: str,
        *,
        max_age: timedelta | str | None = None,
        min_trust: int | None = None,
        reference: str | None = None,
    ) -> Receipted:
        """`View.require`, now, with a receipt."""
        view = self.as_of(receipts=True, reference=reference)
        return view.require(subject, predicate, max_age=max_age, min_trust=min_trust)

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        budget: int | None = 2000,
        reference: str | None = None,
    ) -> Evidence:
        """`View.search`, now, with a receipt."""
        view = self.as_of(receipts=True, reference=reference)
        return view.search(query, limit=limit, budget=budget)

    def record(
        self,
        action: str,
        *,
        receipts: Iterable[int | None] = (),
        reference: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Log what was done, with the receipts that it relied on."""
        return auditing.record(self._store, action, receipts, reference, recorded_at)

    def replay(self, receipt: int | None) -> Replay:
        """What a read returned, whether it recomputes alike, and what has changed since."""
        return auditing.replay(self._store, receipt)

    def verify(self, *, checkpoint: str | None = None, key: str | None = None) -> Verification:
        """Check the log, what is derived from it, and the guards. Raises `VerificationError`.

        Given the text of a `checkpoint` and of its public `key`, it also catches a log that was
        cut short or rewritten whole.
        """
        return proving.verify(self._store, checkpoint, key)

    def checkpoint(self, key: proving.FilePath) -> str:
        """The log's size and root, signed with the private key in that file."""
        return proving.checkpoint(self._store, key)

    def prove(
        self, *, entry: int | None = None, since: int | None = None, position: int | None = None
    ) -> Proof:
        """That the log at `position` includes an `entry`, or has only grown `since` a position."""
        return proving.prove(self._store, entry, since, position)

    def bundle(self, receipt: int, path: proving.FilePath, *, key: proving.FilePath) -> Bundle:
        """Write a receipt, all that it cited, and their proofs to a file for `verify_bundle`."""
        return proving.bundle(self._store, receipt, path, key)

    def export(self, path: proving.FilePath, *, format: str = "jsonl") -> Verification:
        """Write the log to a new file, for `restore`; or with "prov", as PROV-JSON."""
        return proving.export(self._store, path, format)

    def preview_erasure(self, *, source: str | None = None, entity: str | None = None) -> Erasure:
        """What `erase` would take, and what would block it."""
        return forgetting.preview(self._store, source, entity)

    def erase(
        self,
        *,
        source: str | None = None,
        entity: str | None = None,
        reason: str,
        preview: Erasure | None = None,
    ) -> Erasure:
        """Destroy a source, or all that names an entity. A `preview` must still hold."""
        return forgetting.erase(self._store, source, entity, reason, preview)

    def expire(
        self, *, reason: str = "its retention period is over", dry_run: bool = False
    ) -> Erasure:
        """Erase the sources that have been kept as long as their class allows."""
        return forgetting.expire(self._store, reason, dry_run)

    def retain(
        self, name: str, *, at_least: int | None = None, at_most: int | None = None
    ) -> Write:
        """Say for how many days the sources of a retention class are kept."""
        return forgetting.retain(self._store, name, at_least, at_most)

    def hold(self, *, source: str | None = None, entity: str | None = None, reason: str) -> Write:
        """Bar the erasure of a source, an entity, or else everything. Its number is `position`."""
        return forgetting.hold(self._store, source, entity, reason)

    def release(self, hold: int, *, reason: str) -> Write:
        """Lift a legal hold."""
        return forgetting.release(self._store, hold, reason)

    def rebuild(self) -> Verification:
        """Remake every derived table from the log, in one transaction."""
        with self._store.locked() as prefix:
            return maintenance.rebuild(prefix, self._store.ledger)

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Ledger {self.name!r} in {self._store.database.label}>"

"""The calls that take in texts and files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import BinaryIO, Unpack

import claimledger
from claimledger.facade.ledger.base import Base
from claimledger.model.time import TimeLike
from claimledger.results import ImportReport, IngestReport, Write
from claimledger.results.originals import OriginalFile
from claimledger.services import files
from claimledger.services.arguments import SourceDetails, TableLayout
from claimledger.services.ingest import manifests, originals, sources, tables, workers


class Sources(Base):
    def ingest(
        self,
        text: str,
        source: str,
        *,
        extractors: Iterable[claimledger.Extractor] = (),
        **details: Unpack[SourceDetails],
    ) -> Write:
        """Log a text under the name `source`, with the claims that the rules find in it.

        New text under an old name stands beside the old. To make it a correction, pass `replaces`:
        the name or id of the source that it withdraws, or True for its own name. Your own
        `extractors` run beside the rules. `about` names the entity that the text is about, which is
        the subject of whatever names no other. `tags` are your own labels, which a search can
        filter by. A document that is given no `time` takes the date that it states for itself.
        """
        runner = workers.ExtractionRunner(self._store, extractors)
        return sources.ingest_text(self._store, runner, text, source, details)

    def ingest_path(
        self,
        *paths: str | os.PathLike[str],
        manifest: str | os.PathLike[str] | None = None,
        progress: Callable[[int, int], object] | None = None,
        encoding: str | None = None,
        day_first: bool | None = None,
        extractors: Iterable[claimledger.Extractor] = (),
        executor: Executor | None = None,
        keep_original: bool = False,
        **details: Unpack[SourceDetails],
    ) -> IngestReport:
        """Ingest files, or folders of them. Each source is one write. See docs/files.md.

        A bad file or line is listed in the report's `refused` and stops nothing, but a lone path
        that cannot be read at all raises. `details` fill in what a file does not give. `progress`
        is called with the bytes done and the bytes in all. `encoding` is for files that are not
        Unicode. With an `executor`, extraction runs on that, and the ledger is the same.

        `manifest` is a CSV with a `file` column and each file's own details. With no paths, the
        files that it lists are ingested. `day_first` says how to read 03/04/2025 there, or in a
        chat. `keep_original` also logs each file's bytes, even a duplicate's: see `original`.
        """
        given = manifests.input_of(self._store, paths, encoding, day_first, manifest)
        runner = workers.ExtractionRunner(self._store, extractors, executor)
        return sources.ingest_files(self._store, runner, given, details, keep_original, progress)

    def ingest_bytes(
        self,
        content: bytes | BinaryIO,
        source: str,
        *,
        encoding: str | None = None,
        day_first: bool | None = None,
        extractors: Iterable[claimledger.Extractor] = (),
        executor: Executor | None = None,
        keep_original: bool = False,
        **details: Unpack[SourceDetails],
    ) -> IngestReport:
        """Ingest an upload or a stream as if it were a file named `source`.

        With no extension, its first bytes tell its format, or else it is plain text.
        """
        given = files.Input.of_bytes(content, source, encoding, day_first)
        runner = workers.ExtractionRunner(self._store, extractors, executor)
        return sources.ingest_files(self._store, runner, given, details, keep_original)

    def import_table(
        self,
        path: str | os.PathLike[str] | BinaryIO,
        *,
        source: str | None = None,
        snapshot: TimeLike | None = None,
        trust: int | None = None,
        retention: str | None = None,
        replace: bool = False,
        recorded_at: TimeLike | None = None,
        encoding: str | None = None,
        keep_original: bool = False,
        **layout: Unpack[TableLayout],
    ) -> ImportReport:
        """Log a CSV, TSV, JSON Lines or xlsx file: a claim a row or, with `key`, a claim a cell.

        `path` may be an open binary file, whose format goes by its `name`, or else by `source`.
        With `snapshot`, it is the whole table of `source` on that day. A bad row is listed in the
        report's `refused`. `keep_original` also logs the file's bytes. See docs/tables.md.
        """
        options = tables.ImportOptions(
            source, snapshot, trust, replace, recorded_at, encoding, keep_original, retention
        )
        return tables.import_table(self._store, path, options, layout)

    def original(self, source: str, path: str | os.PathLike[str] | None = None) -> OriginalFile:
        """The file that a source was read from, byte for byte, if `keep_original` kept it.

        Give the source's name, for its latest version, or its id; or the file's name or SHA-256.
        With `path`, it is also written to that new file. Raises `VerificationError` if the bytes do
        not have the logged hash. See docs/originals.md.
        """
        return originals.original(self._store, source, path)

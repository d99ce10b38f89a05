"""The calls that take in texts and files."""

import os
from collections.abc import Callable
from typing import BinaryIO, Unpack

from claimledger.algebra.time import TimeLike
from claimledger.facade import (
    importing,
    ingesting,
)
from claimledger.facade.arguments import (
    SourceDetails,
    TableLayout,
)
from claimledger.facade.ledger.base import Base
from claimledger.results import (
    ImportReport,
    IngestReport,
    Write,
)


class Sources(Base):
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
        encoding: str | None = None,
        **details: Unpack[SourceDetails],
    ) -> IngestReport:
        """Ingest files, or folders of them. Each source is one write. See docs/files.md.

        A bad file or line is listed in the report's `refused` and stops nothing, but a lone path
        that cannot be read at all raises. `details` fill in what a file does not give. `progress`
        is called with the bytes done and the bytes in all. `encoding` is for files that are not
        Unicode.
        """
        return ingesting.ingest_paths(self._store, paths, details, encoding, progress)

    def ingest_bytes(
        self,
        content: bytes | BinaryIO,
        source: str,
        *,
        encoding: str | None = None,
        **details: Unpack[SourceDetails],
    ) -> IngestReport:
        """Ingest an upload or a stream as if it were a file named `source`.

        With no extension, its first bytes tell its format, or else it is plain text.
        """
        return ingesting.ingest_bytes(self._store, content, source, details, encoding)

    def import_table(
        self,
        path: str | os.PathLike[str],
        *,
        source: str | None = None,
        snapshot: TimeLike | None = None,
        trust: int | None = None,
        replace: bool = False,
        recorded_at: TimeLike | None = None,
        encoding: str | None = None,
        **layout: Unpack[TableLayout],
    ) -> ImportReport:
        """Log a CSV, TSV, JSON Lines or xlsx file: a claim a row or, with `key`, a claim a cell.

        With `snapshot`, it is the whole table of `source` on that day. A bad row is listed in the
        report's `refused`. See docs/tables.md.
        """
        giving = importing.Giving(source, snapshot, trust, replace, recorded_at, encoding)
        return importing.import_table(self._store, path, giving, layout)

"""Tries a first ingest or import in memory, so that no database is created for one that fails.

The work is then done again on the real ledger, so each trial stops as early as it can.
"""

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from claimledger import IngestReport, Ledger

# A table or a stream cannot be stopped part way, so of a larger one only the options are tried.
MOST_BYTES = 2**20


class _Taken(Exception):
    """A source has been logged, so the trial need not go on."""


def of_paths(
    empty: Ledger, paths: Sequence[str], details: Mapping[str, Any]
) -> IngestReport | None:
    """Try ingesting files until one is accepted. Returns the report if all are refused, or None."""

    def stop_once_taken(*_: int) -> None:
        if empty.position:
            raise _Taken

    with suppress(_Taken):
        return _if_refused(empty.ingest_path(*paths, progress=stop_once_taken, **details))
    return None


def of_stream(
    empty: Ledger, stream: "io.BufferedReader[Any]", name: str, details: Mapping[str, Any]
) -> IngestReport | None:
    """Try ingesting a stream without consuming it. Returns the report if it is refused, or None.

    The stream's buffer must hold `MOST_BYTES`. For a longer stream, only the options are tried.
    """
    if len(content := stream.peek()) < MOST_BYTES:
        return _if_refused(empty.ingest_bytes(content, name, **details))
    empty.ingest_bytes(b"trial", "trial.txt", **details)
    return None


def of_table(empty: Ledger, file: str, given: Mapping[str, Any]) -> None:
    """Try importing a table, or only the options if it is large. Raises if it is refused."""
    size = 0
    with suppress(OSError, ValueError):  # importing it will say what is wrong
        size = Path(file).expanduser().stat().st_size
    if size < MOST_BYTES:
        empty.import_table(file, **given)
    else:
        shared = {name: given[name] for name in ("trust", "recorded_at")}
        empty.claim("Trial", "trial", "trial", source="trial", **shared)


def _if_refused(report: IngestReport) -> IngestReport | None:
    return report if report.refused and not report.position else None

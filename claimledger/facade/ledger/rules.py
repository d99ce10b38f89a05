"""The calls that change the rules of extraction, try them, and apply them again."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import BinaryIO, Unpack

import claimledger
from claimledger.facade.ledger.base import Base
from claimledger.model.checks import check_flag
from claimledger.model.time import TimeLike
from claimledger.results import Write
from claimledger.results.extraction import Extraction, ReextractReport
from claimledger.services import files
from claimledger.services.arguments import PackFile, SourceDetails
from claimledger.services.ingest import dry_run, manifests, reextract, workers
from claimledger.services.ingest import packs as rule_packs


class Rules(Base):
    def adopt_rules(self, *packs: PackFile, recorded_at: TimeLike | None = None) -> Write:
        """Log rule packs, each a path or an open file, and define their predicates.

        A pack takes the place of one with its name. It reads new sources; `reextract` is for those
        already logged. Raises `InputError` if one of its examples fails. See docs/rule-packs.md.
        """
        return rule_packs.adopt(self._whole("adopt_rules"), packs, recorded_at)

    def drop_rules(self, *names: str, recorded_at: TimeLike | None = None) -> Write:
        """Stop using these packs. Their claims stay until `reextract`."""
        return rule_packs.drop(self._whole("drop_rules"), names, recorded_at)

    def extract(
        self,
        content: str | bytes | BinaryIO,
        source: str = "text",
        *,
        packs: Iterable[PackFile] = (),
        extractors: Iterable[claimledger.Extractor] = (),
        encoding: str | None = None,
        day_first: bool | None = None,
        **details: Unpack[SourceDetails],
    ) -> Extraction:
        """What `ingest` would find in a text, or `ingest_bytes` in a file. It writes nothing.

        `packs` are tried as if they were adopted.
        """
        run = dry_run.DryRun(self._store, packs, extractors)
        if isinstance(content, str):
            return run.of_text(content, source, details)
        return run.of_files(files.Input.of_bytes(content, source, encoding, day_first), details)

    def extract_path(
        self,
        *paths: str | os.PathLike[str],
        manifest: str | os.PathLike[str] | None = None,
        packs: Iterable[PackFile] = (),
        extractors: Iterable[claimledger.Extractor] = (),
        encoding: str | None = None,
        day_first: bool | None = None,
        **details: Unpack[SourceDetails],
    ) -> Extraction:
        """What `ingest_path` would find. It writes nothing."""
        given = manifests.input_of(self._store, paths, encoding, day_first, manifest)
        return dry_run.DryRun(self._store, packs, extractors).of_files(given, details)

    def reextract(
        self,
        *sources: str,
        extractors: Iterable[claimledger.Extractor] = (),
        executor: Executor | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], object] | None = None,
        recorded_at: TimeLike | None = None,
    ) -> ReextractReport:
        """Apply the rules in force to the live sources, or to those with these names or ids.

        It appends the claims that are new, and retracts those that the rules no longer make. It
        leaves alone what a call, a table or an extractor that is not given here has claimed, and
        never brings back a claim that someone retracted.
        """
        runner = workers.ExtractionRunner(self._store, extractors, executor)
        run = reextract.Reextraction(
            self._store, runner, recorded_at, check_flag(dry_run, "dry_run")
        )
        return run.run(sources, progress)

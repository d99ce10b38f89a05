"""The calls that write a file for an examiner."""

from __future__ import annotations

from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.results import Bundle
from claimledger.results.report import Report
from claimledger.services import bundles, report
from claimledger.services.arguments import FilePath, Name


class Evidence(Base):
    def bundle(self, receipt: int, path: FilePath, *, key: FilePath) -> Bundle:
        """Write a receipt, all that it cited, and their proofs to a file for `verify_bundle`."""
        return bundles.bundle(self._committed("bundle"), receipt, path, key)

    def report(
        self,
        path: FilePath,
        entity: Name | None = None,
        **options: Unpack[report.ReportOptions],
    ) -> Report:
        """Write one self-contained HTML page on an entity, a `receipt`, or else the whole ledger.

        Its history ends at `known_at`. It shows the result of `verify`, which runs unless `verify`
        is False; a failure is on the page and in the result, and is not raised. It replaces an
        earlier report, but no other file. See docs/report.md.
        """
        return report.write_report(self._store, path, entity, options)

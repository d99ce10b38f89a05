"""The call that writes a page for an examiner."""

from __future__ import annotations

from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.results.report import Report
from claimledger.services import proofs, report
from claimledger.services.arguments import Name


class Reports(Base):
    def report(
        self,
        path: proofs.FilePath,
        entity: Name | None = None,
        **options: Unpack[report.ReportOptions],
    ) -> Report:
        """Write one self-contained HTML page on an entity, a `receipt`, or else the whole ledger.

        Its history ends at `known_at`. It shows the result of `verify`, which runs unless `verify`
        is False; a failure is on the page and in the result, and is not raised. It replaces an
        earlier report, but no other file. See docs/report.md.
        """
        return report.write_report(self._store, path, entity, options)

"""The call that writes a page for an examiner."""

from __future__ import annotations

from typing import Unpack

from claimledger.facade import proving, reporting
from claimledger.facade.arguments import Name
from claimledger.facade.ledger.base import Base
from claimledger.results.report import Report


class Reports(Base):
    def report(
        self,
        path: proving.FilePath,
        entity: Name | None = None,
        **options: Unpack[reporting.ReportOptions],
    ) -> Report:
        """Write one self-contained HTML page on an entity, a `receipt`, or else the whole ledger.

        Its history ends at `known_at`. It shows the result of `verify`, which runs unless `verify`
        is False; a failure is on the page and in the result, and is not raised. It replaces an
        earlier report, but no other file. See docs/report.md.
        """
        return reporting.write_report(self._store, path, entity, options)

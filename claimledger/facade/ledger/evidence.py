"""The calls that write a file for an examiner."""

from __future__ import annotations

from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.results import Bundle
from claimledger.results.report import Report
from claimledger.services import bundles, report
from claimledger.services.arguments import FilePath, Name
from claimledger.services.keys import Key


class Evidence(Base):
    def bundle(
        self,
        receipt: int | None = None,
        path: bundles.Output | None = None,
        *,
        key: Key,
        reference: str | None = None,
        **options: Unpack[bundles.BundleOptions],
    ) -> Bundle:
        """Write a receipt, or the case that has a `reference`, to a new file for `verify_bundle`.

        It has the reads and actions, what they rest on, and their proofs. It discloses the whole of
        each source cited, or with `quotes_only` just the cited passages. The proofs lead to an
        earlier `checkpoint`, or to a new one made with the options of `Ledger.checkpoint`. `path`
        may be an open binary file. See docs/bundles.md.
        """
        return bundles.bundle(self._committed("bundle"), receipt, reference, path, key, options)

    def report(
        self,
        path: FilePath,
        entity: Name | None = None,
        **options: Unpack[report.ReportOptions],
    ) -> Report:
        """Write one self-contained HTML page on an entity, a `receipt`, or else the whole ledger.

        Its history ends at `known_at`. It shows the result of `verify`, which runs unless `verify`
        is False; a failure is on the page and in the result, and is not raised. It replaces an
        earlier report, but no other file. If `doubts` is False, it does not sweep the texts for
        unread passages and discrepancies, and says so. See docs/report.md.

        With a `reference`, the page carries that case's bundle, and checks it in the browser. The
        options are then those of `bundle`, so `key` is the private key. With none, the page says
        that it proves nothing. See docs/bundles.md.
        """
        if options.get("reference") is not None:
            return report.write_case(self._committed("report a case"), path, entity, options)
        return report.write_report(self._store, path, entity, options)

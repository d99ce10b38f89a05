"""One self-contained page for an examiner. docs/report.md describes it.

The ledger is asked each question at each stop, and every distinct answer is written into the page.
Its script only chooses which are hidden, so the page cannot disagree with the ledger.
"""

from claimledger.report.markup import OPENING, render
from claimledger.report.page import Check, Page

__all__ = ["OPENING", "Check", "Page", "render"]

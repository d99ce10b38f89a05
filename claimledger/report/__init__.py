"""Builds the report: one self-contained HTML page for an examiner. See docs/report.md.

A stop is a position of the log that the page can show, and a topic is a subject and predicate.
The ledger is asked each question at each stop, and every distinct answer is written into the page.
Its script only chooses which are hidden, so the page cannot disagree with the ledger.

Start with `page`, which gathers the rest. `markup` renders it with templates/.

    topics, stops    which timelines the page is about, and at which positions, within `bounds`
    frames           one topic at one stop, with its `bars` and `conflicts`
    charts           one topic over all stops, on an `axis`
    graph, exhibits  the drawing of entities, and the quotes
    doubts           the unread passages and discrepancies
    receipts         what a receipt's read returned
    versions         each distinct piece once, with the stops at which it shows
"""

from claimledger.report.markup import OPENING, render
from claimledger.report.page import Check, Page

__all__ = ["OPENING", "Check", "Page", "render"]

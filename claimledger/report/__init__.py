"""Builds the report: one self-contained HTML page for an examiner. See docs/report.md.

A stop is a position of the log that the page can show, an era is a stretch of valid time with one
answer, and a topic is a subject and predicate. The ledger is asked each question at each stop and
in each era, and every distinct answer is written into the page. Its script only chooses which are
hidden, so the page cannot disagree with the ledger.

Start with `page`, which gathers the rest. `markup` renders it with templates/.

    topics, stops    which timelines the page is about, and at which positions, within `bounds`
    eras             valid time, cut wherever an answer may change
    frames           one topic at one stop, with its `verdicts`, `bars` and `cells`
    charts           one topic over all stops, on an `axis`
    conflicts        every conflict at one stop; `summary` has the totals of a whole ledger
    gaps             what that list cannot show: undefined predicates, and shares over 100%
    graph, exhibits  the drawing of entities, and the quotes, each in its `passages`
    doubts           the unread passages and discrepancies
    receipts         what a receipt's read returned, as an `outline`, and the `changes` since
    versions         each distinct piece once, with the stops at which it shows

The console has the same `templating`, and shows some of a report's `sections` as they are.
case/ is another page, which carries a bundle and is built from that in the browser.
"""

from claimledger.report.markup import OPENING, render
from claimledger.report.page import Check, Page

__all__ = ["OPENING", "Check", "Page", "render"]

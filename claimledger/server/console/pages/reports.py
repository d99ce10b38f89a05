"""The parts of a report that a page shows as its own."""

from typing import Any

from claimledger.report.sections import Sections
from claimledger.server.console.visit import Visit


def sections_of(visit: Visit, **about: Any) -> Sections:
    """The report on an entity or a receipt, with each citation leading to its claim's page."""
    with visit.call("report", verify=False, doubts=False, **about).file as file:
        return Sections(file.read().decode(), lambda claim: visit.url("/claim", id=claim))

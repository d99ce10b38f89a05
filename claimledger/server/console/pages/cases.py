"""Cases: what each receipt returned, what has undermined it, and the file for an examiner."""

import re
from pathlib import PurePath
from typing import Any, NamedTuple

from starlette.responses import Response

from claimledger import Impact, InputError, Receipt, VersionError
from claimledger.report.receipts import Brief, brief_of
from claimledger.server.console.pages.entries import entries_numbered
from claimledger.server.console.pages.reports import sections_of
from claimledger.server.console.visit import Visit
from claimledger.server.downloads import sending

_PAGE = 20
_ACTIONS = 30
# How many of an action's receipts are looked at for a reference.
_READS = 3


class ShownReceipt(NamedTuple):
    """It has no `brief` if the caller may not replay it, or this version cannot."""

    receipt: Receipt
    brief: Brief | None
    impact: Impact | None


def show_recent(visit: Visit) -> Response:
    """The latest actions, each with its own case or else that of a read on which it relied."""
    logged = visit.call("log", kind="action", limit=_ACTIONS)
    actions = [it for it in reversed(logged) if not it.erased]
    cases = {it.number: it.body.get("reference") for it in actions}
    relied = {it.number: it.body["receipts"][:_READS] for it in actions if not cases[it.number]}
    reads = entries_numbered(visit, "receipt", {it: it for own in relied.values() for it in own})
    for action, numbers in relied.items():
        references = (reads[it].body.get("reference") for it in numbers if it in reads)
        cases[action] = next(filter(None, references), None)
    return visit.page("cases.html", actions=actions, cases=cases)


def show_undermined(visit: Visit) -> Response:
    offset = visit.number("offset")
    found = visit.call("impact", limit=_PAGE, offset=offset, **visit.given("since"))
    return visit.page("undermined.html", impacts=found, offset=offset, size=_PAGE)


def show(visit: Visit) -> Response:
    """A case as it is known now, whatever the visit's times."""
    case, offset = visit["reference"], visit.number("offset")
    if not case.strip():
        return visit.redirect(visit.url("/cases"))
    receipts = visit.call("receipts", case=case, limit=_PAGE, offset=offset)
    if not (receipts or offset) and case != case.strip():  # it was pasted with a space
        return visit.redirect(visit.here(reference=case.strip()))
    impacts = visit.call("impact", reference=case)
    by_receipt = {it.receipt: it for it in impacts}
    shown = [ShownReceipt(it, _brief(visit, it), by_receipt.get(it.id)) for it in receipts]
    content = {"case": case, "receipts": receipts, "impacts": impacts, "shown": shown}
    return visit.page("case.html", offset=offset, size=_PAGE, **content)


def show_receipt(visit: Visit) -> Response:
    number = visit.number("id")
    report, receipt = (
        sections_of(visit, receipt=number),
        visit.call("replay", receipt=number).receipt,
    )
    cases = dict.fromkeys(filter(None, (it.reference for it in (receipt, *receipt.actions))))
    return visit.page("read.html", number=number, report=report, cases=list(cases))


def send_file(visit: Visit) -> Response:
    """The page or the bundle of a case, or the report on a receipt."""
    call = "bundle" if visit["bundle"] else "report"
    about: dict[str, Any]
    if case := visit["reference"]:
        about = {"reference": case, "quotes_only": not visit["whole"]}
        name = "case-" + re.sub(r"[^A-Za-z0-9]+", "-", case)[:80].strip("-")
    elif number := visit.number("receipt"):
        about, name = {"receipt": number}, f"receipt-{number}"
    else:
        raise InputError("there is nothing to send; give a case's reference, or a receipt")
    download = visit.call(call, **about)
    kind = download.kind._replace(name=name.rstrip("-") + PurePath(download.kind.name).suffix)
    return sending(download._replace(kind=kind))


def _brief(visit: Visit, receipt: Receipt) -> Brief | None:
    if not visit.caller.may("replay"):
        return None
    try:
        return brief_of(visit.call("replay", receipt=receipt.id))
    except VersionError:  # its own page says so
        return None

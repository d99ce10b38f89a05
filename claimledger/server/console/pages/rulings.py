"""The rulings that have been made, and revoking one."""

from starlette.responses import Response

from claimledger import ConflictChangedError
from claimledger.results import wording
from claimledger.server.console.pages import queue
from claimledger.server.console.pages.entries import scopes_of_rulings
from claimledger.server.console.visit import Done, Visit

_PAGE = 25


def show(visit: Visit) -> Response:
    filters, offset = visit.given("subject", "predicate", "actor", "state"), visit.number("offset")
    found = visit.read("rulings", limit=_PAGE, offset=offset, **filters)
    content = {"rulings": found, "offset": offset, "size": _PAGE, "seen": found.position}
    content["scopes"] = scopes_of_rulings(visit, found)
    return visit.page("rulings.html", selection=queue.selection(visit), **content)


def revoke(visit: Visit) -> Response:
    number, was_pending = visit.number("ruling"), visit.form["state"] == "pending"
    done = visit.once("revoke", lambda: revoked(visit, number, was_pending=was_pending))
    return visit.redirect(visit.here(), done.news)


def revoked(visit: Visit, number: int, *, was_pending: bool) -> Done:
    """Revoke a ruling, within `Visit.once`. To reject one is never to undo another's approval."""
    write = visit.call("revoke", ruling=number, reason=visit.form["reason"])
    ruling = write.ruling
    if write.duplicate:
        raise ConflictChangedError(f"it has been revoked already, by {ruling.revocation.actor}")
    if was_pending and ruling.approval:
        raise ConflictChangedError(f"it has been approved meanwhile, by {ruling.approval.actor}")
    verb = "Rejected" if was_pending else "Revoked"
    return Done(f"{verb} the ruling for {wording.ruled_for(ruling)}.")

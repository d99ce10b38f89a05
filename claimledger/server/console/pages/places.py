"""Choosing a ledger and a scope."""

from starlette.responses import Response

from claimledger.server.console.visit import Visit
from claimledger.server.problems import Forbidden, problem_of


def show(visit: Visit) -> Response:
    return visit.page("place.html")


def enter(visit: Visit) -> Response | None:
    """Open the visit's ledger. If it names none that is the caller's, give the page that asks."""
    try:
        visit.access  # noqa: B018
    except Forbidden as error:
        caller = visit.caller
        is_unsaid = not visit["ledger"] and len(caller.ledgers) > 1
        is_unsaid |= not visit["scope"] and bool(caller.scopes) and not visit["ledger"]
        if not is_unsaid or visit.request.method == "POST":
            visit.refusal = problem_of(error)
        return show(visit)
    return None

"""Choosing a ledger and a scope."""

from starlette.responses import Response

from claimledger import InputError
from claimledger.server.console.visit import Visit
from claimledger.server.problems import Forbidden, problem_of


def show(visit: Visit) -> Response:
    return visit.page("place.html")


def enter(visit: Visit) -> Response | None:
    """Open the visit's ledger. If it names none that is the caller's, give the page that asks."""
    try:
        visit.access  # noqa: B018
    except InputError as error:  # no scope could have that name
        visit.refusal = problem_of(error)
        return show(visit)
    except Forbidden as error:
        caller, ledger = visit.caller, visit["ledger"]
        lacks_ledger = not ledger and len(caller.ledgers) > 1
        lacks_scope = caller.scopes and not visit["scope"] and ledger in ("", *caller.ledgers)
        if not (lacks_ledger or lacks_scope) or visit.request.method == "POST":
            visit.refusal = problem_of(error)
        return show(visit)
    return None

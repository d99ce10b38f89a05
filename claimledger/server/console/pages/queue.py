"""The list of what is open, a tab at a time."""

from typing import Any

from starlette.responses import Response

from claimledger import InputError, Queue
from claimledger.server.console.visit import Visit

# A receipt copies each item in full, with all its claims.
PAGE = 20
# The kinds under each tab. The last three take a sweep of every text, so none is on the first.
TABS = {
    "conflicts": ["conflict", "approval"],
    "approvals": ["approval"],
    "discrepancies": ["discrepancy"],
    "unread": ["unread"],
    "duplicates": ["duplicate"],
}
_FILTERS = ("subject", "predicate", "assignee", "sort")


def show(visit: Visit) -> Response:
    found = _read(visit, visit.number("offset"), PAGE)
    tab = visit["tab"] or "conflicts"
    return visit.page("queue.html", queue=found, tab=tab, size=PAGE, selection=selection(visit))


def go_on(visit: Visit) -> Response:
    """Lead to the item that is `at` a place in the list, or to the list if it ends before that."""
    return visit.redirect(address_at(visit, visit.number("at")))


def address_at(visit: Visit, place: int, skipping: str = "") -> str:
    """The address of the item at a place, or of the next if it has the id `skipping`."""
    found = _read(visit, place, 2 if skipping else 1)
    for at, item in enumerate(found, place):
        if item.id != skipping:
            return visit.url("/item", **selection(visit), id=item.id, at=at, seen=found.position)
    return visit.url("/", **selection(visit))


def selection(visit: Visit) -> dict[str, str]:
    """The parameters that say which list this is. An item's address carries them."""
    return visit.given("tab", *_FILTERS)


def _read(visit: Visit, offset: int, limit: int) -> Queue:
    filters: dict[str, Any] = visit.given(*_FILTERS)
    if (kinds := TABS.get(visit["tab"] or "conflicts")) is None:
        raise InputError(f"the queue has no such tab; use one of: {', '.join(TABS)}")
    found: Queue = visit.read("queue", kind=kinds, offset=offset, limit=limit, **filters)
    return found

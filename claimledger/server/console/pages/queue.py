"""The list of what is open, a tab at a time."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from starlette.responses import Response

from claimledger import InputError, NotFoundError, Queue, QueueItem
from claimledger.server.console.visit import Visit

# A receipt copies each item in full, with all its claims.
PAGE = 20
# How far from its old place an item is first looked for.
_NEAR = 2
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
    content = {"queue": found, "scopes": {item.id: scopes_of(item) for item in found}}
    return visit.page("queue.html", tab=tab, size=PAGE, selection=selection(visit), **content)


def go_on(visit: Visit) -> Response:
    """Lead to the item after the one with this `id`, or `back` to the one before."""
    beside = neighbours(visit, visit["id"], is_back=bool(visit["back"]))
    return visit.redirect(address_of_first(visit, beside))


def neighbours(visit: Visit, item: str, *, is_back: bool = False) -> list[tuple[int, str]]:
    """The places and ids of some items that follow this one in the list, the nearest first.

    Others' work shifts the list, so `at` only says where to look for it. If it has left the list,
    they are those that followed it when it was `seen`.
    """
    if not (item and visit["at"]):  # it was not opened from a list
        return []
    searches: list[tuple[int, dict[str, int]]] = [(_NEAR, {}), (PAGE, {})]
    if seen := visit.number("seen"):
        searches.append((PAGE, {"known_at": seen}))
    for reach, times in searches:
        start = max(0, visit.number("at") - reach)
        found = _read(visit, start, visit.number("at") + reach + 1 - start, **times)
        ids = [it.id for it in found]
        if item in ids:
            places, own = list(enumerate(ids, start)), ids.index(item)
            beside = places[:own][::-1] if is_back else places[own + 1 :]
            if beside or not (start if is_back else found.truncated):
                return beside
    return []


def address_of_first(visit: Visit, items: Iterable[tuple[int, str]]) -> str:
    """The address of the first of these `neighbours` that is still open, or else of the list."""
    for at, item in items:
        with suppress(NotFoundError):
            found = visit.read("queue", item=item)
            return visit.url(
                "/item", **selection(visit), id=found[0].id, at=at, seen=found.position
            )
    return visit.url("/", **selection(visit))


def selection(visit: Visit) -> dict[str, str]:
    """The parameters that say which list this is. An item's address carries them."""
    return visit.given("tab", *_FILTERS)


def scopes_of(item: QueueItem) -> list[str]:
    """The scopes of the sources that an item quotes. A likely duplicate quotes none."""
    cited = [item.unread.citation] if item.unread else []
    if item.conflict:
        cited += [claim.citation for side in item.conflict.values for claim in side.claims]
    if item.discrepancy:
        cited += [side.citation for side in item.discrepancy.sides]
    return sorted({it.scope for it in cited if it.scope})


def _read(visit: Visit, offset: int, limit: int, **times: int) -> Queue:
    filters: dict[str, Any] = {**visit.given(*_FILTERS), **times}
    if (kinds := TABS.get(visit["tab"] or "conflicts")) is None:
        raise InputError(f"the queue has no such tab; use one of: {', '.join(TABS)}")
    found: Queue = visit.read("queue", kind=kinds, offset=offset, limit=limit, **filters)
    return found

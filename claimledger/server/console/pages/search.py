"""Searching the passages and the names."""

from starlette.responses import Response

from claimledger.server.console.visit import Visit

_FIRST, _MOST = 10, 50
_NAMES = 60
# A longer question is not taken for a name.
_LONGEST_NAME = 100


def show(visit: Visit) -> Response:
    """With no question, it lists the entities."""
    if not (query := visit["q"].strip()):
        offset = visit.number("offset")
        names = visit.read("entities", limit=_NAMES, offset=offset)
        return visit.page("search.html", found=None, names=names, offset=offset, size=_NAMES)
    limit = _MOST if visit["more"] else _FIRST
    found = visit.read(
        "search", query=query, limit=limit, budget=None, abstain=not visit["nearest"]
    )
    may_be_name = len(query) <= _LONGEST_NAME and any(map(str.isalnum, query))
    names = visit.read("entities", like=" ".join(query.split())) if may_be_name else ()
    return visit.page("search.html", found=found, names=names)

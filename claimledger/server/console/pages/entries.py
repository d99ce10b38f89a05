"""Entries of the log by their numbers, for what no other read tells, such as a ruling's scope."""

from collections.abc import Iterable, Mapping

from claimledger import Entry, Ruling
from claimledger.server.console.visit import Visit

_PAGE = 100


def entries_numbered(visit: Visit, kind: str, ends: Mapping[int, int | str]) -> dict[int, Entry]:
    """Those of some entries that the visit can see. Neighbours share one read.

    `ends` maps each entry's number to the position or the time at which its write ended.
    """
    wanted = set(ends)
    found: dict[int, Entry] = {}
    while wanted:
        last = max(wanted)
        limit, offset = 1 + last - min(it for it in wanted if it > last - _PAGE), 0
        while True:  # its write may have gone on to log many more
            page = visit.call("log", kind=kind, known_at=ends[last], limit=limit, offset=offset)
            found |= {it.number: it for it in page if it.number in wanted}
            if len(page) < limit or page[0].number <= last:
                break
            limit, offset = _PAGE, offset + limit
        wanted -= {last, *found}
    return found


def scopes_of_rulings(visit: Visit, rulings: Iterable[Ruling]) -> dict[int, tuple[str, ...]]:
    """By its entry, the scopes that a view must see for each to count, with its own first."""
    found = entries_numbered(visit, "ruling", {it.entry: it.recorded_at for it in rulings})
    return {number: it.scopes for number, it in found.items()}

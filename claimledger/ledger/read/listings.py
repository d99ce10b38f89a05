"""Rows as a `Listing`, whole or by the page."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from claimledger.ledger.read.reader import Reader
from claimledger.model.checks import check_whole
from claimledger.model.time import format_instant
from claimledger.results import Listing, Row

_Item = TypeVar("_Item")
_MOST_ROWS = 2**31 - 1


def listing_of(reader: Reader, rows: Iterable[Row], *, timed: bool = False) -> Listing[Row]:
    """The rows as a `Listing` with the reader's position and time.

    It has a `valid_at` only if it is `timed`, meaning that the rows depend on the valid time.
    """
    viewpoint = reader.viewpoint
    valid_at = format_instant(viewpoint.valid_at) if timed else None
    items, known_at = tuple(rows), format_instant(viewpoint.known_at)
    return Listing(items, valid_at, known_at, viewpoint.position, reader.truncated)


def page_of(
    reader: Reader, rows: Iterable[Row], limit: object = None, offset: object = 0, *, timed: bool
) -> Listing[Row]:
    """A listing of `limit` rows from `offset` on, marked as truncated if more follow."""
    items, has_more = sliced(rows, limit, offset)
    page = listing_of(reader, items, timed=timed)
    return replace(page, truncated=True) if has_more else page


def sliced(
    rows: Iterable[_Item], limit: object = None, offset: object = 0
) -> tuple[tuple[_Item, ...], bool]:
    """`limit` rows from `offset` on, and whether more follow."""
    rest = islice(rows, check_whole(offset, "offset", 0, _MOST_ROWS), None)
    most = None if limit is None else check_whole(limit, "limit", 1, _MOST_ROWS)
    return tuple(islice(rest, most)), next(rest, None) is not None

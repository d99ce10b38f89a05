"""The reads that search, in the form that a receipt repeats."""

from collections.abc import Callable
from typing import Any

from claimledger.ledger.reads import Reader
from claimledger.results import Evidence


def _search(reader: Reader, query: object, limit: int, budget: int | None) -> Evidence:
    from claimledger.retrieve.search import search  # numpy is slow to load

    return search(reader.prefix, reader.viewpoint, query, limit, budget)


SEARCHES: dict[str, Callable[..., Any]] = {"search": _search}

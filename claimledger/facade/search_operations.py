"""The reads that search, in the form that a receipt repeats."""

from collections.abc import Callable
from typing import Any

from claimledger.retrieve.search import search

SEARCHES: dict[str, Callable[..., Any]] = {
    "search": lambda r, query, limit, budget: search(r.prefix, r.viewpoint, query, limit, budget),
}

"""The reads that search, in the form that a receipt repeats."""

from collections.abc import Callable
from typing import Any

from claimledger.ledger.read.reader import Reader
from claimledger.results import Evidence


def _search(reader: Reader, **arguments: Any) -> Evidence:
    from claimledger.retrieve.search.evidence import search  # numpy is slow to load

    return search(reader.prefix, reader.viewpoint, **arguments)


SEARCHES: dict[str, Callable[..., Any]] = {"search": _search}

"""Search: routes that score passages, fused and cut to a budget. No model, and no floats."""

from typing import TYPE_CHECKING

from claimledger import lazy
from claimledger.model.checks import check_text

# Raised whenever a read could give another result for the same log, so that replay knows.
RANKER = 1

_LONGEST_QUERY = 10_000


def check_query(query: object) -> str:
    return check_text(query, "the query", limit=_LONGEST_QUERY)


if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)

"""Finding things with no language model: `search`, the `graph`, an agent's `memory`, like names."""

from typing import TYPE_CHECKING

from claimledger import lazy
from claimledger.model.checks import check_text

_LONGEST_QUERY = 10_000


def check_query(query: object) -> str:
    return check_text(query, "the query", limit=_LONGEST_QUERY)


if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)

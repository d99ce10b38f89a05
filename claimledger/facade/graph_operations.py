"""The reads of the graph, in the form that a receipt repeats."""

from collections.abc import Callable
from typing import Any

from claimledger.retrieve.graph import gaps, neighbours, overview, paths, queries

WALKS: dict[str, Callable[..., Any]] = {
    "show": neighbours.profile,
    "path": paths.paths,
    "query": queries.query,
    "graph": neighbours.subgraph,
    "overview": overview.overview,
    "gaps": gaps.gaps,
    "stats": gaps.stats,
}

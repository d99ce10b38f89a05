"""The reads of the graph, in the form that a receipt repeats."""

from collections.abc import Callable
from typing import Any

from claimledger.retrieve.graph import gaps, neighbours, overview, paths, queries

# Each is looked up when it is called, since that loads its module.
WALKS: dict[str, Callable[..., Any]] = {
    "show": lambda reader, **asked: neighbours.profile(reader, **asked),
    "path": lambda reader, **asked: paths.paths(reader, **asked),
    "query": lambda reader, **asked: queries.query(reader, **asked),
    "graph": lambda reader, **asked: neighbours.subgraph(reader, **asked),
    "overview": lambda reader, **asked: overview.overview(reader, **asked),
    "gaps": lambda reader, **asked: gaps.gaps(reader, **asked),
    "stats": lambda reader, **asked: gaps.stats(reader, **asked),
}

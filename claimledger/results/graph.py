"""Edges between entities, the paths along them, and the rows that a pattern matches."""

from collections.abc import Mapping

from claimledger.results.answers import Answer, Conflict, Entity, ViewedClaim
from claimledger.results.base import Cut, Result, Status


class Bounded(Result, frozen=True, kw_only=True):
    """The base of results that a bound can cut short.

    If it is `truncated`, `cuts` names the bounds that left something out. `valid_at` is None if it
    covers every valid time.
    """

    truncated: bool
    cuts: tuple[Cut, ...]
    valid_at: str | None
    known_at: str
    position: int
    imported: bool
    erased: bool = False
    receipt: int | None = None


class Period(Result, frozen=True):
    """A half-open interval of valid time with one status. None is unbounded."""

    valid_from: str | None
    valid_to: str | None
    status: Status


class Edge(Result, frozen=True):
    """That one entity stands in some relation to another.

    `periods` has all its times. The rest is about those that the read concerns. If it was derived,
    `rules` says by which, and `claims` has the premises.
    """

    subject: Entity
    predicate: str
    value: Entity
    status: Status
    periods: tuple[Period, ...]
    claims: tuple[ViewedClaim, ...]
    rivals: tuple[ViewedClaim, ...]
    rules: tuple[str, ...]


class Path(Result, frozen=True):
    """`edges[i]` joins `entities[i]` and the next, one way or the other.

    `periods` are the times at which all held together, unless a valid time or chronological order
    was asked for. `status` is the weakest on the way, and `claims` are those of the edges in turn.
    """

    entities: tuple[Entity, ...]
    status: Status
    contested: bool
    periods: tuple[Period, ...]
    edges: tuple[Edge, ...]
    claims: tuple[ViewedClaim, ...]


class Paths(Bounded, frozen=True):
    """The shortest paths, firmest first."""

    paths: tuple[Path, ...]


class Match(Result, frozen=True):
    """One row of a query. `ids` has the identifiers of those `values` that have one.

    `provenance` is its polynomial: any one of these sets of claim ids gives the row.
    """

    values: Mapping[str, str]
    ids: Mapping[str, str]
    status: Status
    periods: tuple[Period, ...]
    provenance: tuple[tuple[str, ...], ...]
    claims: tuple[ViewedClaim, ...]
    rivals: tuple[ViewedClaim, ...]
    rules: tuple[str, ...]


class Matches(Bounded, frozen=True):
    """`notes` point at parts of the pattern that may have left out more than was meant."""

    variables: tuple[str, ...]
    rows: tuple[Match, ...]
    notes: tuple[str, ...]


class Profile(Bounded, frozen=True):
    """One entity. `history` has its claims that do not hold, and `neighbours` its edges that do."""

    name: str
    aliases: tuple[str, ...]
    ids: tuple[str, ...]
    facts: tuple[Answer, ...]
    history: tuple[ViewedClaim, ...]
    conflicts: tuple[Conflict, ...]
    neighbours: tuple[Edge, ...]


class Graph(Bounded, frozen=True):
    """Entities and the edges between them. An entity is spelt alike wherever it is in them."""

    entities: tuple[Entity, ...]
    edges: tuple[Edge, ...]

    def to_graphml(self) -> str:
        from claimledger.results.graphml import graphml  # few programs want it

        return graphml(self.to_dict())

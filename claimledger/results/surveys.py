"""The results of `overview`, `gaps` and `stats`, and the gaps that come with `conflicts`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from claimledger.results.accounts import LikelyDuplicate
from claimledger.results.answers import Citation, Conflict, ViewedClaim
from claimledger.results.base import Result
from claimledger.results.graph import Bounded
from claimledger.results.listing import Listing

GapKind = Literal["conflict", "stale", "weak", "duplicate", "no_claim", "undefined", "shares"]


class Community(Result, frozen=True):
    """Names that are linked more among themselves than with others. `parts` divide it further.

    `entities` are its most central, out of `size`. `conflicts` are some of its `open_conflicts`.
    `passages` are quoted where it has too few claims.
    """

    size: int
    sources: int
    entities: tuple[str, ...]
    terms: tuple[str, ...]
    earliest: str | None
    latest: str | None
    open_conflicts: int
    conflicts: tuple[Conflict, ...]
    claims: tuple[ViewedClaim, ...]
    passages: tuple[Citation, ...]
    parts: "tuple[Community, ...]"


class Overview(Bounded, frozen=True):
    """`communities` are the largest of the `found`, among that many `sources` and `entities`."""

    topic: str | None
    sources: int
    entities: int
    found: int
    tokens: int
    communities: tuple[Community, ...]


class Gap(Result, frozen=True):
    """Something to check, with the `claims`, `conflict`, `proposal` or `source` at issue."""

    kind: GapKind
    reason: str
    claims: tuple[ViewedClaim, ...] = ()
    conflict: Conflict | None = None
    proposal: LikelyDuplicate | None = None
    source: Citation | None = None


class PredicateGap(Gap, frozen=True, kw_only=True):
    """A gap of the kind "undefined": a `predicate` worth defining, and the `command` to do it."""

    predicate: str
    command: str


class ShareGap(Gap, frozen=True, kw_only=True):
    """A gap of the kind "shares": over an interval, the shares of `subject` add up to `total`."""

    subject: str
    subject_id: str | None
    predicate: str
    total: str
    valid_from: str | None
    valid_to: str | None


@dataclass(frozen=True)
class Conflicts(Listing[Conflict]):
    """A listing of conflicts, with the `gaps` that it would otherwise give false comfort about.

    They are undefined predicates with rival values, and shares that add up to over 100%.
    """

    gaps: tuple[Gap, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        del data["gaps"]  # unless there are any, so that receipts from before them still replay
        return data | ({"gaps": [gap.to_dict() for gap in self.gaps]} if self.gaps else {})


class Gaps(Bounded, frozen=True):
    """`counts` has how many of each kind were found, whether or not they are among the `items`."""

    counts: Mapping[str, int]
    items: tuple[Gap, ...]


class Stats(Bounded, frozen=True):
    """Of what is live. `facts` counts subjects' predicates by their status at the valid time."""

    sources: int
    sources_without_claims: int
    claims: int
    retracted_claims: int
    entities: int
    open_conflicts: int
    decided_conflicts: int
    facts: Mapping[str, int]
    predicates: Mapping[str, int]

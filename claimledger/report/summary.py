"""The totals with which the page of a whole ledger opens, at one stop."""

from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.graph import corpus, index
from claimledger.ledger.tables.slots import read_outline
from claimledger.report import bounds
from claimledger.report.conflicts import Register, Tally
from claimledger.report.gaps import ShownGap


class PredicateTotals(NamedTuple):
    """One predicate's live claims and conflicts.

    Unless it `excludes`, its values never clash. It `has_rivals` if they would, were it defined.
    """

    name: str
    claims: int
    contested: int
    decided: int
    excludes: bool
    has_rivals: bool


class Summary(NamedTuple):
    """`sources` and `claims` count those that are live. `predicates` are the most disputed."""

    sources: int
    claims: int
    retracted: int
    tally: Tally
    predicates: tuple[PredicateTotals, ...]
    more_predicates: int
    gaps: tuple[ShownGap, ...]


def summary_of(prefix: Prefix, register: Register, gaps: tuple[ShownGap, ...]) -> Summary:
    claims, conflicts = index.predicate_counts(prefix), register.by_predicate
    counts = {
        it: (claims[it], conflicts[it, "contested"], conflicts[it, "decided"]) for it in claims
    }
    rivalled = {gap.label for gap in gaps if gap.kind == "undefined"}
    ranked = sorted(
        counts,
        key=lambda it: (-counts[it][1], it not in rivalled, -counts[it][2], -counts[it][0], it),
    )
    return Summary(
        sources=corpus.count_sources(prefix),
        claims=sum(claims.values()),
        retracted=corpus.count_retracted(prefix),
        tally=register.tally,
        predicates=tuple(
            PredicateTotals(
                name, *counts[name], read_outline(prefix, name).predicate.excludes, name in rivalled
            )
            for name in ranked[: bounds.PREDICATES]
        ),
        more_predicates=len(ranked[bounds.PREDICATES :]),
        gaps=gaps,
    )

"""The totals with which the page of a whole ledger opens, at one stop."""

from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.graph import corpus, index
from claimledger.ledger.tables.slots import read_outline
from claimledger.report import bounds
from claimledger.report.conflicts import Register, Tally


class PredicateTotals(NamedTuple):
    """One predicate's live claims and conflicts. Unless it `excludes`, its values never clash."""

    name: str
    claims: int
    contested: int
    decided: int
    excludes: bool


class Summary(NamedTuple):
    """`sources` and `claims` count those that are live. `predicates` are the most disputed."""

    sources: int
    claims: int
    retracted: int
    tally: Tally
    predicates: tuple[PredicateTotals, ...]
    more_predicates: int


def summary_of(prefix: Prefix, register: Register) -> Summary:
    claims, conflicts = index.predicate_counts(prefix), register.by_predicate
    counts = {
        it: (claims[it], conflicts[it, "contested"], conflicts[it, "decided"]) for it in claims
    }
    ranked = sorted(counts, key=lambda it: (-counts[it][1], -counts[it][2], -counts[it][0], it))
    return Summary(
        sources=corpus.count_sources(prefix),
        claims=sum(claims.values()),
        retracted=corpus.count_retracted(prefix),
        tally=register.tally,
        predicates=tuple(
            PredicateTotals(name, *counts[name], read_outline(prefix, name).predicate.excludes)
            for name in ranked[: bounds.PREDICATES]
        ),
        more_predicates=len(ranked[bounds.PREDICATES :]),
    )

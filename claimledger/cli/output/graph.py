"""Profiles, paths and the rows of a query, laid out for 80 columns."""

from collections.abc import Iterable, Sequence
from typing import Any

from claimledger import Edge, Match, Matches, Paths, Period, Profile, ViewedClaim
from claimledger.cli.output import answers, wording
from claimledger.cli.output.terminal import count, say, styled
from claimledger.cli.output.wording import coloured, minute, named, short
from claimledger.results.graph import Bounded

CUTS = {
    "limit": "There are more; raise --limit to see them.",
    "depth": "It stopped at the greatest depth; there may be more beyond it.",
    "size": "It stopped at the bound on its work; there may be more. Ask something narrower.",
    "budget": "The budget left some out; raise --budget to see them.",
    "alternatives": "Some facts have more derivations than are listed.",
}
_MOST_TERMS = 4


def footer(result: Bounded) -> None:
    for cut in result.cuts:
        say()
        say(CUTS[cut], "yellow")
    framed: Any = result
    wording.footer(framed)


def section(title: str, items: Sequence[object]) -> bool:
    """Print a title if there are items to go under it, and return whether there are."""
    if items:
        say()
        say(title, "bold")
    return bool(items)


def profile(result: Profile) -> None:
    say(named(result.name, ", ".join(result.ids)), "bold")
    if result.aliases:
        say(f"Also written: {'; '.join(result.aliases)}")
    if section("Facts", result.facts):
        answers.fact_table(result.facts, with_subject=False)
    section("History", result.history)
    for claim in result.history:
        said = styled(f"{claim.predicate}: {wording.value_of(claim)}, ") + coloured(claim.state)
        say(said + styled(f", {wording.provenance(claim)}", "dim"), indent=2)
    section("Conflicts", result.conflicts)
    for conflict in result.conflicts:
        say(answers.in_brief(conflict), indent=2)
        answers.likely_links(conflict, 4)
    among_facts = {c.id for fact in result.facts for side in fact.values for c in side.claims}
    others = [
        edge
        for edge in result.neighbours
        if edge.rules or among_facts.isdisjoint(claim.id for claim in edge.claims)
    ]
    section("Neighbours", others)
    for edge in others:
        derived = ", derived" * bool(edge.rules)
        cited = styled(f"{derived}, {answers.sources_of(edge.claims)}", "dim")
        say(styled(f"{_statement(edge)}, ") + coloured(edge.status) + cited, indent=2)
        _rivals((claim for claim in edge.rivals if claim.id not in among_facts), 4)
    footer(result)


def paths(result: Paths) -> None:
    for number, path in enumerate(result.paths):
        if number:
            say()
        names = " — ".join(named(each.name, each.id) for each in path.entities)
        say(styled(f"{names}: ", "bold") + coloured(path.status))
        if not path.edges:
            say("The two are one entity.")
        if path.periods:
            say(f"All hold {_times(path.periods)}.")
        for edge in path.edges:
            say(styled(f"{_statement(edge)}, ") + coloured(edge.status), indent=2)
            for claim in edge.claims:
                say(answers.backing(claim), "dim", indent=4)
                answers.quote(claim, 6)
            _rivals(edge.rivals, 4)
    if not result.paths:
        say("No path was found." if result.truncated else "There is no path.")
    footer(result)


def matches(result: Matches) -> None:
    for row in result.rows:
        bound = (f"{name} = {named(text, row.ids.get(name))}" for name, text in row.values.items())
        say(styled(f"{'; '.join(bound) or 'It holds'}: ", "bold") + coloured(row.status))
        if row.periods:
            say(_times(row.periods), indent=2)
        if row.rules:
            say(f"derived by {'; '.join(row.rules)}", indent=2)
        say(f"provenance: {_polynomial(row)}", "dim", indent=2)
        _rivals(row.rivals, 2)
        say()
    say(f"{count(len(result.rows), 'row')}." if result.rows else "No rows.")
    section("Claims", result.rows)
    for claim in {claim.id: claim for row in result.rows for claim in row.claims}.values():
        say(f"{short(claim.id)}  {wording.statement(claim)}, {wording.source_of(claim)}", indent=2)
    for note in result.notes:
        say()
        say(f"In {note}.", "yellow")
    footer(result)


def _polynomial(row: Match) -> str:
    terms = [" × ".join(map(short, term)) for term in row.provenance]
    more = [f"{len(terms) - _MOST_TERMS} more"] * (len(terms) > _MOST_TERMS)
    return " + ".join(terms[:_MOST_TERMS] + more)


def _statement(edge: Edge) -> str:
    subject, value = (named(end.name, end.id) for end in (edge.subject, edge.value))
    return f"{subject}, {edge.predicate}: {value}"


def _rivals(claims: Iterable[ViewedClaim], indent: int) -> None:
    for claim in claims:
        say(f"against: {answers.cited(claim)}", indent=indent)


def _times(periods: Sequence[Period]) -> str:
    def said(period: Period) -> str:
        bounds = [("from", period.valid_from), ("to", period.valid_to)]
        when = " ".join(f"{word} {minute(time)}" for word, time in bounds if time)
        return (when or "at all times") + f" ({period.status})" * (period.status != "supported")

    return "; ".join(map(said, periods))

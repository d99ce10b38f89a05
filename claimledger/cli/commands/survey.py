"""The commands that survey a whole ledger, and their layout."""

from collections.abc import Mapping
from typing import Any

import click

from claimledger import Community, Gap, Gaps, Overview, Stats, View
from claimledger.cli.commands.read import infer_flag
from claimledger.cli.options import example, show, with_view
from claimledger.cli.output import answers, wording
from claimledger.cli.output.graph import footer, section
from claimledger.cli.output.terminal import count, say, styled, table
from claimledger.cli.output.wording import day, named

_TITLES = {
    "conflict": "Open conflicts",
    "stale": "Facts not confirmed for a long time",
    "weak": "Facts that rest on one weak source",
    "duplicate": "Likely duplicates",
    "no_claim": "Sources that gave no claim",
    "undefined": "Predicates worth defining",
    "shares": "Shares that add up to over 100%",
}


@click.command(epilog=example("overview", 'overview "silent film" --depth 1 --budget 800'))
@click.argument("topic", required=False)
@click.option("--depth", default=2, show_default=True, help="How many levels of communities.")
@click.option("--limit", default=12, show_default=True, help="The most communities at the top.")
@click.option("--budget", default=4000, show_default=True, help="The most tokens, estimated.")
@with_view
def overview(view: View, as_json: bool, **asked: Any) -> None:
    """Say what is in the corpus, as communities of entities.

    Entities belong together if claims join them or passages name them together. With TOPIC, only
    the passages and claims that have most of its words count.
    """
    show(view.overview(**asked), as_json, _overview)


@click.command(epilog=example("gaps", "gaps stale --max-age 90d --limit 50"))
@click.argument("kind", required=False)
@click.option(
    "--max-age", metavar="AGE", default="1y", show_default=True, help="Older than this is stale."
)
@click.option("--min-trust", default=50, show_default=True, help="A lone voice below it is weak.")
@click.option("--limit", default=10, show_default=True, help="The most to list of each kind.")
@infer_flag
@with_view
def gaps(view: View, as_json: bool, **asked: Any) -> None:
    """List what to go and check.

    KIND is conflict, stale, weak, duplicate, no_claim, undefined or shares. Without it, all are
    listed.
    """
    show(view.gaps(**asked), as_json, _gaps)


@click.command(epilog=example("stats", "stats --known-at 2025-04-30 --json"))
@with_view
def stats(view: View, as_json: bool) -> None:
    """Count the sources, claims, entities, facts and conflicts."""
    show(view.stats(), as_json, _stats)


def _overview(result: Overview) -> None:
    if result.found:
        entities = count(result.entities, "entity", "entities")
        found = count(result.found, "community", "communities")
        say(f"{entities} from {count(result.sources, 'source')}, in {found}.")
    else:
        say(
            "Nothing on that topic names an entity." if result.topic else "Nothing names an entity."
        )
    for number, community in enumerate(result.communities, 1):
        say()
        _community(community, f"{number}.", 0)
    footer(result)


def _community(community: Community, number: str, indent: int) -> None:
    say(f"{number} {'; '.join(community.entities)}", "bold", indent)
    inner = indent + 3
    counts = [count(community.size, "entity", "entities"), count(community.sources, "source")]
    counts += [count(community.open_conflicts, "open conflict")] * bool(community.open_conflicts)
    span = dict.fromkeys(day(time) for time in (community.earliest, community.latest) if time)
    say(", ".join(filter(None, [*counts, " to ".join(span)])), "dim", inner)
    if community.terms:
        say(f"Terms: {', '.join(community.terms)}", indent=inner)
    for conflict in community.conflicts:
        say(answers.in_brief(conflict), indent=inner)
    for claim in community.claims:
        say(answers.cited(claim), indent=inner)
        answers.quote(claim, inner + 2)
    for passage in community.passages:
        say(styled(f"“{passage.quote}”", "italic") + styled(f" {passage.source}"), indent=inner)
    for place, part in enumerate(community.parts, 1):
        _community(part, f"{number}{place}.", inner)


def _gaps(result: Gaps) -> None:
    found = sum(result.counts.values())
    say(f"{count(found, 'thing')} to check." if found else "Nothing to check.")
    for kind, total in result.counts.items():
        items = [gap for gap in result.items if gap.kind == kind]
        section(f"{_TITLES[kind]} ({total:,})", items)
        for gap in items:
            _gap(gap)
    footer(result)


def _gap(gap: Gap) -> None:
    if gap.kind in ("undefined", "shares"):
        answers.caution(gap)
    elif gap.conflict:
        say(answers.in_brief(gap.conflict), indent=2)
        answers.likely_links(gap.conflict, 4)
    elif gap.proposal:
        names = " and ".join(named(each.name, each.id) for each in gap.proposal.names)
        say(f"{names}: {gap.reason}", indent=2)
    elif gap.source:
        say(styled(f"{gap.source.source} ") + styled(f"“{gap.source.quote}”", "dim"), indent=2)
    else:
        cited = f"{gap.reason}, {answers.sources_of(gap.claims)}"
        say(styled(wording.statement(gap.claims[0])) + styled(f"; {cited}", "dim"), indent=2)


def _stats(result: Stats) -> None:
    say(f"Sources: {result.sources:,}; {result.sources_without_claims:,} gave no claim.")
    say(f"Claims: {result.claims:,} live, {result.retracted_claims:,} retracted.")
    say(f"Entities: {result.entities:,}.")
    say(f"Facts: {_counted(result.facts)}.")
    say(f"Conflicts: {result.open_conflicts:,} open, {result.decided_conflicts:,} decided.")
    if result.predicates:
        say()
        rows = [[name, f"{number:,}"] for name, number in result.predicates.items()]
        table(["Predicate", "Claims"], rows, "Claims")
    footer(result)


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items()) or "0"

"""The commands that read the claims as a graph."""

from typing import Any

import click

from claimledger import View
from claimledger.cli import options
from claimledger.cli.commands.read import infer_flag
from claimledger.cli.options import entity, example, with_view
from claimledger.cli.output.graph import CUTS, matches, paths, profile
from claimledger.cli.output.terminal import warn


@click.command(epilog=example('show "Kelpworks Ltd"', 'show "Ana Roe" --id C-17 --infer'))
@click.argument("name", metavar="ENTITY")
@click.option("--limit", default=50, show_default=True, help="The most to list in each part.")
@options.subject_id
@infer_flag
@with_view
def show(view: View, name: str, subject_id: str | None, as_json: bool, **asked: Any) -> None:
    """Give an entity's aliases, facts, history and neighbours."""
    options.show(view.show(entity(name, subject_id), **asked), as_json, profile)


@click.command(
    epilog=example(
        'path "Imara Doyle" "Norvane Holdings"',
        'path "Imara Doyle" "Norvane Holdings" --valid-at 2025-04-30 --depth 3',
    )
)
@click.argument("start")
@click.argument("end")
@click.option("--depth", default=6, show_default=True, help="The most steps in a path.")
@click.option("--limit", default=10, show_default=True, help="The most paths to list.")
@click.option("--chronological", is_flag=True, help="The steps hold in turn, not at one time.")
@click.option("--start-id", metavar="ID", help="START's identifier, if it has namesakes.")
@click.option("--end-id", metavar="ID", help="END's identifier, if it has namesakes.")
@with_view
def path(view: View, as_json: bool, **asked: Any) -> None:
    """Find the shortest chains of claims between two entities.

    A claim is followed either way. All the steps hold at --valid-at or, without it, at some common
    time, which is shown.
    """
    ends = [entity(asked.pop(end), asked.pop(f"{end}_id")) for end in ("start", "end")]
    options.show(view.path(*ends, **asked), as_json, paths)


@click.command(
    epilog=example(
        """query '?f parent_organization "Norvane Holdings", ?f ceo ?who'""",
        "query '?firm beneficial_owner ?who [share: ?s], ?s > 25%' --infer",
    )
)
@click.argument("pattern")
@click.option("--select", metavar="NAME,...", help="The variables to list. Default: all.")
@click.option("--limit", default=100, show_default=True, help="The most rows to list.")
@infer_flag
@with_view
def query(view: View, select: str | None, as_json: bool, **asked: Any) -> None:
    """List the rows that match a pattern, with their provenance.

    A pattern is clauses parted by commas. Each is SUBJECT PREDICATE VALUE, perhaps with [QUALIFIER:
    VALUE], or else a comparison. ?x is a variable. Quote a name of several words, and put @ID after
    one that has namesakes. A row's clauses all hold at one time.
    """
    names = None if select is None else select.replace(",", " ").split()
    options.show(view.query(select=names, **asked), as_json, matches)


@click.command(epilog=example("graph", 'graph "Kelpworks Ltd" --depth 2 --valid-at 2025-04-30'))
@click.argument("around", metavar="[ENTITY]", required=False)
@click.option("--depth", default=1, show_default=True, help="How many steps from ENTITY.")
@click.option("--limit", default=10_000, show_default=True, help="The most edges.")
@options.subject_id
@infer_flag
@with_view
def graph(view: View, around: str | None, subject_id: str | None, **asked: Any) -> None:
    """Print the graph, or an entity's part of it, as GraphML.

    Covers every valid time, unless --valid-at picks one.
    """
    if around is None and subject_id is not None:
        raise click.UsageError("--id needs an ENTITY.")
    as_json = asked.pop("as_json")
    found = view.graph(around and entity(around, subject_id), **asked)
    options.show(found, as_json, lambda _: click.echo(found.to_graphml(), nl=False))
    for cut in () if as_json else found.cuts:
        warn(CUTS[cut])

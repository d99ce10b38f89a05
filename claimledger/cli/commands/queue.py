"""The commands that list what awaits a person, and log notes on it."""

from functools import partial
from typing import Any

import click

from claimledger import View
from claimledger.cli import options
from claimledger.cli.options import Target, example, show, with_view
from claimledger.cli.output import queue as output
from claimledger.cli.output.csv import write_sheet
from claimledger.cli.output.terminal import say, warn

_PAGE = 20


@click.command(
    epilog=example(
        "queue --kind conflict --assignee ana --sort oldest",
        "queue --item 7be01c4a",
        "queue --csv > queue.csv",
    )
)
@options.with_selection
@click.option("--item", metavar="ID", help="Show one item in full, with its notes.")
@click.option(
    "--kind",
    metavar="KIND",
    multiple=True,
    help="conflict, approval, discrepancy, unread or duplicate. Repeat it for more.",
)
@click.option("--assignee", metavar="NAME", help="Only what is theirs, or what is with nobody.")
@click.option(
    "--sort",
    metavar="ORDER",
    default="relied",
    help="First what decisions have relied on (relied, the default), the oldest, or what has most "
    "sources.",
)
@click.option("--limit", type=int, metavar="N", help=f"Show so many. Default: {_PAGE}.")
@click.option("--offset", type=int, default=0, metavar="N", help="Skip this many first.")
@click.option("--all", "is_whole", is_flag=True, help="Show every item.")
@options.policy_flags
@click.option("--csv", "as_csv", is_flag=True, help="Print every item as a sheet to fill in.")
@with_view
def queue(
    view: View, selection: options.Selection, as_json: bool, as_csv: bool, **asked: Any
) -> None:
    """List what is open and awaits a person, one line each.

    That is conflicts, rulings that await approval, discrepancies, unread passages and likely
    duplicates. To settle many, fill in the sheet that --csv writes, and give it to `decide --from`.
    """
    is_whole, limit = asked.pop("is_whole"), asked.pop("limit")
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    if is_whole and limit is not None:
        raise click.UsageError("Give --all or --limit, not both.")
    if limit is None and not (is_whole or as_csv):
        limit = _PAGE
    asked["kind"] = asked["kind"] or None
    found = view.queue(*selection, limit=limit, **asked)
    is_filtered = any(it is not None for it in (*selection, asked["kind"], asked["assignee"]))
    listed = output.in_full if asked["item"] else partial(output.listing, is_filtered=is_filtered)
    show(found, as_json, write_sheet if as_csv else listed)
    if as_csv and found.gaps:
        warn("note: there may be conflicts that the sheet cannot list; `queue` says where")
    if isinstance(selection.subject, str) and not (found.total or as_json):
        output.hint_at_item(selection.subject)
        options.suggest(selection.subject, selection.predicate)
    elif selection.predicate and not (found.total or found.gaps or as_json):
        output.hint_at_predicate(selection.predicate, options.plain_view().stats().predicates)


@click.command(
    epilog=example('note 7be01c4a "asked the registry" --assign bo', "note 7be01c4a --unassign")
)
@click.argument("item", metavar="ID")
@click.argument("text", required=False)
@click.option("--assign", metavar="NAME", help="Who is to work on it.")
@click.option("--unassign", is_flag=True, help="Leave it to nobody in particular.")
@options.recorded_at
@options.json_flag
@click.pass_obj
def note(target: Target, /, unassign: bool, as_json: bool, **given: Any) -> None:
    """Log a note on an item of the queue, or assign it.

    Both stay with a conflict when a new claim changes its id. `queue --item` shows them.
    """
    if unassign and given["assign"] is not None:
        raise click.UsageError("Give --assign or --unassign, not both.")
    if unassign:
        given["assign"] = ""
    write = target.open(create=False).note(**given)
    assignee = given["assign"]
    done = ["noted"] * (given["text"] is not None)
    done += [] if assignee is None else [f"assigned to {assignee}" if assignee else "unassigned"]
    said = "already " * write.duplicate + " and ".join(done)
    show(write, as_json, lambda _: say(f"{said[0].upper()}{said[1:]}. Position {write.position}."))

"""The command that finds the decisions which later changes have undermined."""

import click

from claimledger import Impact, Listing, View
from claimledger.cli.options import example, plain_view, show, with_view
from claimledger.cli.output.receipts import asked_for
from claimledger.cli.output.terminal import count, say, warn
from claimledger.cli.output.wording import footer, minute


@click.command(epilog=example("impact", "impact --since 2025-06-30", "impact --case loan-881"))
@click.option("--since", metavar="TIME", help="Only by changes from then on.")
@click.option("--since-position", type=int, metavar="N", help="Only by changes after this one.")
@click.option("--case", metavar="REFERENCE", help="Only the reads and actions with this reference.")
@click.option("--limit", type=int, help="The most to list.")
@click.option("--offset", type=int, default=0, help="Skip this many first.")
@with_view
def impact(
    view: View,
    since: str | None,
    since_position: int | None,
    case: str | None,
    as_json: bool,
    limit: int | None,
    offset: int,
) -> None:
    """List the past reads that would now be answered otherwise.

    Each is judged by what is known now about the time that it asked about, and comes with the
    actions that relied on it and the changes that did it. If there are any, the exit code is 1.
    """
    if None not in (since, since_position):
        raise click.UsageError("Give --since or --since-position, not both.")
    start = since if since_position is None else since_position
    found = view.impact(start, case, limit=limit, offset=offset)
    show(found, as_json, _impacts)
    if found:
        raise click.exceptions.Exit(1)
    if case is not None and not plain_view().receipts(case=case):
        warn("note: no receipt has that reference; `receipts` lists the cases")


def _impacts(listing: Listing[Impact]) -> None:
    for item in listing:
        _impact(item)
        say()
    if listing:
        actions = {action.entry for item in listing for action in item.actions}
        more = " There are more: use --offset." * listing.truncated
        relied = (
            f"{count(len(actions), 'action')} relied on {'it' if len(listing) == 1 else 'them'}"
        )
        say(f"{count(len(listing), 'read')} undermined, and {relied}.{more}", "bold red")
    else:
        say("No read has been undermined.")
    say(f"For what is new next time, give --since-position {listing.position}.", "dim")
    footer(listing)


def _impact(item: Impact) -> None:
    say(f"Receipt {item.receipt}: {asked_for(item)}", "bold")
    case = f", for {item.reference}" if item.reference else ""
    scope = f", in scope {item.scopes[0]}" if item.scopes else ""
    when, about = minute(item.recorded_at), minute(item.valid_at)
    asked = f", about {about}" * (about != when)
    say(f"By {item.actor}{case}{scope}, at {when}{asked}.", indent=2)
    for action in item.actions:
        say(f"Then {action.actor}: {action.action} (entry {action.entry})", "bold", indent=2)
    for each in item.differences:
        say(each.about, indent=2)
        say(f"was {each.before}", indent=4)
        say(f"now {each.after}", indent=4)
    if not item.differences:
        say("What it cited no longer stands.", indent=2)
    for change in item.changes:
        say(f"{change.kind.capitalize()}: {change.text}", indent=2)
        reason = f": {change.reason}" if change.reason else ""
        made = f"by {change.actor} at {minute(change.recorded_at)}, entry {change.entry}"
        say(made + reason, indent=4)

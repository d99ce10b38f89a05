"""The commands for actions, receipts and replays."""

from typing import Any

import click

import claimledger
from claimledger import Listing, Receipt, Replay, View
from claimledger.cli import options
from claimledger.cli.options import Target, example, show, with_view
from claimledger.cli.output import accounts
from claimledger.cli.output.receipts import asked_for, print_returned
from claimledger.cli.output.terminal import say, table
from claimledger.cli.output.wording import footer, minute


@click.command(epilog=example('record "approved the loan" --receipt 45 --reference case-881'))
@click.argument("action")
@click.option("--receipt", "receipts", type=int, multiple=True, help="One that it relied on.")
@click.option("--reference", metavar="CASE", help="Your case or trace id.")
@options.retention
@options.json_flag
@click.pass_obj
def record(target: Target, /, action: str, as_json: bool, **given: Any) -> None:
    """Log what was done, with the receipts that it relied on."""
    write = target.open(create=False).record(action, **given)
    show(write, as_json, lambda _: say(f"Recorded. Position {write.position}."))


@click.command(epilog=example("receipts --case case-881", "receipts --claim 2b769c02"))
@click.option("--by", "actor", metavar="ACTOR", help="Only this actor's.")
@click.option("--case", metavar="REFERENCE", help="Only those with this reference.")
@click.option("--since", metavar="TIME", help="Only from then on. --known-at gives the end.")
@click.option("--claim", metavar="ID", help="Only those that showed this claim.")
@with_view
def receipts(view: View, case: str | None, as_json: bool, **wanted: Any) -> None:
    """List receipts, and the actions that relied on them."""
    show(view.receipts(reference=case, **wanted), as_json, _receipts)


def _receipts(listing: Listing[Receipt]) -> None:
    rows = [
        [
            str(r.id),
            minute(r.recorded_at),
            r.actor,
            r.reference or "",
            asked_for(r),
            "; ".join(a.action for a in r.actions),
        ]
        for r in listing
    ]
    table(["#", "When", "Actor", "Case", "Read", "Then"], rows, "#", "No receipts.")
    footer(listing)


@click.command(epilog=example("replay 45", "replay 45 --json"))
@click.argument("receipt", type=int)
@click.option("--prompt", is_flag=True, help="Print only the text that a model was given.")
@options.json_flag
@click.pass_obj
def replay(target: Target, /, receipt: int, prompt: bool, as_json: bool) -> None:
    """Show what a read returned, and what has changed since.

    The read is also done again at its position. If that gives anything else, the exit code is 1.
    """
    if prompt and as_json:
        raise click.UsageError("Give --prompt or --json, not both.")
    result = target.open(read_only=True).replay(receipt)
    show(result, as_json, _prompt if prompt else _replayed)
    if result.matches is False:
        raise click.exceptions.Exit(1)


def _prompt(result: Replay) -> None:
    if (text := result.to_prompt()) is None:
        raise claimledger.InputError(
            f"receipt {result.receipt.id} is of `{result.receipt.operation}`, which has no prompt; "
            "leave out --prompt"
        )
    click.echo(text)


def _replayed(result: Replay) -> None:
    receipt = result.receipt
    case = f", for {receipt.reference}" if receipt.reference else ""
    say(f"Receipt {receipt.id}: {asked_for(receipt)}", "bold")
    say(
        f"By {receipt.actor}{case}, at {minute(receipt.recorded_at)} (position {receipt.position})."
    )
    print_returned(result.result, receipt.outcome)
    for action in receipt.actions:
        say(f"Then {action.actor}, at {minute(action.recorded_at)}: {action.action}")
    if result.matches is not None:
        say("Recomputed: it matches." if result.matches else "Recomputed: it DIFFERS.", "bold")
    else:
        changed = "the ranker, its vocabulary or the zone's rules may have changed"
        say(f"Not recomputed: {'something was erased' if result.erased else changed}.")
    say()
    unchanged = "Nothing that remains of it" if result.erased else "Nothing about it"
    accounts.changes(result.changes, f"{unchanged} has changed since.")

"""The commands by which a person rules on conflicts and on identity."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from claimledger import Ledger, View, Write
from claimledger.cli import options
from claimledger.cli.commands.bulk import or_in_bulk
from claimledger.cli.options import Target, entity, example, show, with_view
from claimledger.cli.output import rulings as output
from claimledger.cli.output.terminal import say
from claimledger.cli.output.wording import ruled_for


@click.command(
    epilog=example(
        'decide 7be01c4a "Dana Royle" --reason "confirmed by the registry"',
        "decide --from queue.csv",
        "decide --policy evidence --predicate ceo --dry-run",
    )
)
@click.argument("conflict_id", required=False)
@click.argument("winner", required=False)
@or_in_bulk
def decide(target: Target, /, conflict_id: str, winner: str, as_json: bool, **given: Any) -> None:
    """Rule for one side of a conflict, or settle many at once.

    Give the id that `conflicts` showed. If the conflict has changed since, nothing is written and
    the exit code is 1. WINNER is a value ("not VALUE" for a denial), the holder of a unique value,
    the id of one of the side's claims, or its letter in the queue. The other sides stay on record.
    If the predicate has --four-eyes, the ruling counts only once another actor approves it.

    --from loads a sheet of the queue: a row that is bad, or has changed, is reported by line, the
    rest go through, and the exit code is 2. --policy accepts its preference in each open conflict.
    """
    write = target.open(create=False).decide(conflict_id, winner, **given)
    _report(write, as_json, "Already ruled" if write.duplicate else "Ruled")
    if write.ruling and write.ruling.state == "pending" and not as_json:
        say(f"It counts once an actor other than {write.ruling.actor} runs:")
        output.approval_command(write.ruling, 2)


@click.command(epilog=example('--actor bo approve 45 --reason "checked against the filing"'))
@click.argument("ruling", type=int)
@options.reasoned
def approve(target: Target, /, ruling: int, as_json: bool, **given: Any) -> None:
    """Make another actor's pending ruling count.

    `rulings --state pending` lists them, and `revoke` rejects one. If the ruling has lapsed, or its
    conflict has been decided meanwhile, nothing is written and the exit code is 1.
    """
    write = target.open(create=False).approve(ruling, **given)
    _report(write, as_json, f"{'Already approved' if write.duplicate else 'Approved'} the ruling")


@click.command(epilog=example("rulings --state pending", 'rulings "Kelpworks Ltd" ceo --by ana'))
@options.with_selection
@click.option(
    "--state", metavar="STATE", help="standing, pending, lapsed, moot, revoked or abstained."
)
@click.option("--by", "actor", metavar="ACTOR", help="Who made, approved or revoked it.")
@click.option("--limit", type=int, metavar="N", help="Show at most this many.")
@click.option("--offset", type=int, default=0, metavar="N", help="Skip this many first.")
@with_view
def rulings(view: View, selection: options.Selection, as_json: bool, **asked: Any) -> None:
    """List what was ruled, by whom and why, oldest first."""
    show(view.rulings(*selection, **asked), as_json, partial(output.listing, asked["offset"]))


@click.command(epilog=example('revoke 45 --reason "the registry was out of date"'))
@click.argument("ruling", type=int)
@options.reasoned
def revoke(target: Target, /, ruling: int, as_json: bool, **given: Any) -> None:
    """Withdraw a ruling, or reject a pending one."""
    write = target.open(create=False).revoke(ruling, **given)
    _report(
        write, as_json, "Already revoked the ruling" if write.duplicate else "Revoked the ruling"
    )


def _report(write: Write, as_json: bool, verb: str) -> None:
    if ruling := write.ruling:
        done = f"{verb} for {ruled_for(ruling)} (ruling {ruling.entry}). Position {write.position}."
        show(write, as_json, lambda _: say(done))


def _on_names(method: Callable[..., Write], done: str, sample: str, help: str) -> click.Command:
    """Make the command for a method of `Ledger` that judges two names."""

    @click.command(method.__name__, help=help, epilog=example(f"{method.__name__} {sample}"))
    @click.argument("one")
    @click.argument("other")
    @click.option("--id", "one_id", metavar="ID", help="The first name's identifier.")
    @click.option("--other-id", metavar="ID", help="The second name's identifier.")
    @options.reasoned
    def command(target: Target, /, as_json: bool, **given: Any) -> None:
        names = [entity(given.pop(name), given.pop(f"{name}_id")) for name in ("one", "other")]
        write = method(target.open(create=False), *names, **given)
        said = f"Already {done}" if write.duplicate else done.capitalize()
        show(write, as_json, lambda _: say(f"{said}. Position {write.position}."))

    return command


link = _on_names(
    Ledger.link,
    "linked",
    '"D. Royle" "Dana Royle" --reason "same passport"',
    "Judge that two names are one entity.\n\nNo claim changes, but conflicts may open or close.",
)
distinguish = _on_names(
    Ledger.distinguish,
    "told apart",
    '"Ana Roe" "Anna Roe" --reason "sisters"',
    "Judge that two names differ, so they are not proposed again.",
)
unlink = _on_names(
    Ledger.unlink,
    "withdrawn",
    '"D. Royle" "Dana Royle" --reason "wrong file"',
    "Withdraw the judgement on two names, whichever it was.",
)

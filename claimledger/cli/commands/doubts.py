"""The commands for what the text says and no claim does: discrepancies and unread passages."""

from typing import Any

import click

from claimledger import View
from claimledger.cli import options
from claimledger.cli.options import Target, entity, example, show, with_view
from claimledger.cli.output import doubts
from claimledger.cli.output.terminal import count, say


@click.command(epilog=example("discrepancies", "discrepancies --limit 20 --offset 20"))
@click.option("--limit", type=int, help="Show no more than this many.")
@click.option("--offset", type=int, default=0, help="Skip this many first.")
@with_view
def discrepancies(view: View, as_json: bool, **page: Any) -> None:
    """List sentences that say nearly the same, and disagree.

    These are hints from the text, where the rules read no conflict. Answer one with `dismiss` or
    `contest`.
    """
    show(view.discrepancies(**page), as_json, doubts.discrepancies)


@click.command(epilog=example('dismiss 12:0-45/address --reason "that was her office"'))
@click.argument("doubt_id", metavar="ID")
@options.reasoned
def dismiss(target: Target, /, doubt_id: str, as_json: bool, **given: Any) -> None:
    """Set aside an unread passage or a discrepancy.

    Give the id that `get` or `discrepancies` showed. The text stays, and so do earlier views.
    """
    write = target.open(create=False).dismiss(doubt_id, **given)
    said = "Already dismissed" if write.duplicate else "Dismissed"
    show(write, as_json, lambda _: say(f"{said}. Position {write.position}."))


@click.command(epilog=example('contest 12:0-45/17:3-60 Harlow term "30 days" "45 days"'))
@click.argument("discrepancy", metavar="ID")
@click.argument("subject")
@click.argument("predicate")
@click.argument("values", metavar="VALUE VALUE", nargs=2)
@options.subject_id
@options.recorded_at
@options.json_flag
@click.pass_obj
def contest(target: Target, /, as_json: bool, **given: Any) -> None:
    """Turn a discrepancy into two claims, each quoting its side.

    Each VALUE is in the words of one side. The claims can then conflict, and be ruled on.
    """
    subject = entity(given.pop("subject"), given.pop("subject_id"))
    write = target.open(create=False).contest(subject=subject, **given)
    lines = [f"Logged {count(write.added, 'claim')}. Position {write.position}."]
    lines += [f"Note: {note.text}." for note in write.notes]
    show(write, as_json, lambda _: say(" ".join(lines)))

"""The commands for what the text says and no claim does: discrepancies and unread passages."""

from typing import Any

import click

from claimledger.cli import options
from claimledger.cli.options import Target, entity, example, show
from claimledger.cli.output.terminal import count, say


@click.command(epilog=example('dismiss 12:0-45/address --reason "that was her office"'))
@click.argument("doubt_id", metavar="ID")
@options.reasoned
def dismiss(target: Target, /, doubt_id: str, as_json: bool, **given: Any) -> None:
    """Judge that an unread passage or a discrepancy changes nothing.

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

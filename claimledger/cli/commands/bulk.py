"""The options by which `decide` settles many items of the queue at once."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import click

from claimledger.cli import options
from claimledger.cli.options import Target, entity, show
from claimledger.cli.output import queue as output
from claimledger.cli.output.terminal import warn

_IN_BULK = ("rows", "policy", "precedence", "subject", "subject_id", "predicate", "encoding")


def or_in_bulk(decide_one: Callable[..., None]) -> Callable[..., None]:
    """Decorate `decide`, which is then called only for one conflict, with its winner and reason."""

    @click.option("--reason", help="Why. It is logged. With --from, for rows that give none.")
    @click.option(
        "--from", "rows", metavar="FILE", help="A filled-in `queue --csv`, as CSV or xlsx, or -."
    )
    @click.option("--encoding", metavar="NAME", help="Of a sheet that is not Unicode.")
    @click.option(
        "--policy", help="Accept what evidence, latest or precedence prefers.", metavar="POLICY"
    )
    @click.option(
        "--precedence", metavar="SOURCE", multiple=True, help="Repeat it for each, first to last."
    )
    @click.option("--subject", metavar="NAME", help="With a policy: only this one's conflicts.")
    @options.subject_id
    @click.option("--predicate", metavar="NAME", help="With a policy: only those on this.")
    @click.option("--dry-run", is_flag=True, help="Say what --from or a policy would do.")
    @options.recorded_at
    @options.json_flag
    @click.pass_obj
    @functools.wraps(decide_one)
    def run(target: Target, /, conflict_id: str | None, winner: str | None, **given: Any) -> None:
        given["precedence"] = given["precedence"] or None
        bulk, is_dry = {name: given.pop(name) for name in _IN_BULK}, given.pop("dry_run")
        is_bulk = any(bulk[name] is not None for name in ("rows", "policy", "precedence"))
        if conflict_id is None and is_bulk:
            _decide_many(target, dry_run=is_dry, **bulk, **given)
        elif winner is None and not is_bulk:
            raise click.UsageError("Give a CONFLICT_ID and a WINNER, or --from, or --policy.")
        elif is_dry or any(each is not None for each in bulk.values()):
            raise click.UsageError("With a CONFLICT_ID, give only its WINNER and a --reason.")
        elif given["reason"] is None:
            raise click.UsageError("Missing option '--reason'.")
        else:
            decide_one(target, conflict_id=conflict_id, winner=winner, **given)

    return run


def _decide_many(target: Target, as_json: bool, subject_id: str | None, **given: Any) -> None:
    if given["subject"] is not None:
        given["subject"] = entity(given["subject"], subject_id)
    elif subject_id is not None:
        raise click.UsageError("--id needs a --subject.")
    if given["rows"] == "-":
        given["rows"] = sys.stdin.buffer.read()
    report = target.open(create=False).decide_many(**given)
    for note in report.notes:
        warn(f"note: {note.place}: {note.text}")
    for refusal in report.refused:
        warn(f"refused: {refusal.place}: {refusal.reason}")
    show(report, as_json, output.decided)
    if report.refused:
        raise click.exceptions.Exit(2)

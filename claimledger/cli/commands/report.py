"""The command that writes a page for an examiner."""

from typing import Any

import click

from claimledger.cli import options
from claimledger.cli.options import Target, entity, example, show
from claimledger.cli.output.terminal import count, say, warn


@click.command(
    epilog=example('report "Kelpworks Ltd" -o kelpworks.html', "report --receipt 45 -o loan.html")
)
@click.argument("subject", metavar="[ENTITY]", required=False)
@click.option("-o", "--output", metavar="FILE.html", required=True, help="Where to write it.")
@options.subject_id
@click.option("--receipt", type=int, metavar="ID", help="Report on this logged read instead.")
@click.option("--known-at", metavar="TIME", help="End its history then. A date means its end.")
@click.option("--position", type=int, metavar="N", help="End it after the first N entries.")
@click.option("--valid-at", metavar="TIME", help="What held then. Default: each time known at.")
@click.option("--verify/--no-verify", default=True, help="Check the whole ledger, or skip that.")
@click.option("--checkpoint", metavar="FILE", help="Check it against this signed checkpoint too.")
@click.option("--key", metavar="PUBLIC", help="Its public key, or that key's file.")
@options.json_flag
@click.pass_obj
def report(
    target: Target, /, subject: str | None, output: str, as_json: bool, **given: Any
) -> None:
    """Write a page that an examiner can open offline and print.

    It has timelines, conflicts with their rulings, each quote in its source, and a control that
    moves through history. If the ledger or the receipt fails its check, the page says so and the
    exit code is 1.
    """
    identifier, position = given.pop("subject_id"), given.pop("position")
    if subject is None and identifier is not None:
        raise click.UsageError("--id needs an ENTITY.")
    if position is not None:
        if given["known_at"] is not None:
            raise click.UsageError("Give --known-at or --position, not both.")
        given["known_at"] = position
    given["checkpoint"] = given["checkpoint"] and options.text_of(given["checkpoint"])
    given["key"] = given["key"] and options.public_key(given["key"])
    ledger = target.open(create=False, read_only=True)
    written = ledger.report(output, subject and entity(subject, identifier), **given)
    for omission in written.omissions:
        warn(f"note: {omission}")
    contents = f"{count(written.timelines, 'timeline')} at {count(len(written.stops), 'position')}"
    checked = {True: "verified", False: "FAILED verification", None: "not verified"}
    standing = f"Position {written.position}, {checked[written.verified]}."
    show(written, as_json, lambda _: say(f"Wrote {output}: {contents}. {standing}"))
    if written.fault:
        warn(f"failed: {written.fault}")
    if written.matches is False:
        warn("failed: the receipt's read gives something else when it is done again")
    if written.fault or written.matches is False:
        raise click.exceptions.Exit(1)
